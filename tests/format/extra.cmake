target_link_options(test_format_failures PRIVATE LINKER:--wrap=pread,--wrap=pwrite,--wrap=fwrite)

# This shares the command line tests' Python and their support module.
add_test(NAME format_document COMMAND ${SCREE_PYTHON} -B -m unittest test_document
         WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})
set_property(TEST format_document PROPERTY ENVIRONMENT
    SCREE=$<TARGET_FILE:scree_cli> PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)
