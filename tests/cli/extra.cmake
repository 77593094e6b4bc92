cmake_minimum_required(VERSION 3.25) # For VALIDATOR.

# The first python3 on PATH may be a virtual environment without the packages that the system's has.
function(check_python_packages usable candidate)
    execute_process(COMMAND ${candidate} -c "import numpy, PIL" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
    if(failed)
        set(${usable} FALSE PARENT_SCOPE)
    endif()
endfunction()
find_program(SCREE_PYTHON python3 VALIDATOR check_python_packages REQUIRED DOC "Python with NumPy and Pillow")

# Each tests/cli/test_NAME.py is the test cli_NAME.
file(GLOB cli_tests CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/test_*.py)
foreach(script IN LISTS cli_tests)
    string(REGEX REPLACE ".*/test_(.*)\\.py" "\\1" name ${script})
    add_test(NAME cli_${name} COMMAND ${SCREE_PYTHON} -B -m unittest test_${name}
             WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})
    set_tests_properties(cli_${name} PROPERTIES TIMEOUT 300
                         ENVIRONMENT "SCREE=$<TARGET_FILE:scree_cli>;SCREE_SANITIZE=${SCREE_SANITIZE}")
endforeach()
