pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_include_directories(test_support SYSTEM PUBLIC ${VULKAN_HEADERS})
target_link_libraries(test_support PUBLIC scree PkgConfig::CMOCKA m)

# Each tests/FOLDER/test_NAME.c is a program, and the test FOLDER_NAME.
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(source IN LISTS test_sources)
    string(REGEX REPLACE "(.*)/test_(.*)\\.c" "\\1_\\2" name ${source})
    add_executable(test_${name} ${source})
    target_link_libraries(test_${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND test_${name})
    # Rendering tests run again on Vulkan, with each way of drawing large triangles where that could matter.
    set(paths hardware compute)
    if(name MATCHES "^render_(edits|failures)")
        set(paths hardware)
    endif()
    if(name MATCHES "^render_" AND NOT name MATCHES "^render_cpu")
        foreach(path IN LISTS paths)
            add_test(NAME ${name}_vulkan_${path} COMMAND test_${name})
            set_property(TEST ${name}_vulkan_${path} PROPERTY ENVIRONMENT SCREE_TEST_VULKAN=${path})
        endforeach()
    endif()
endforeach()

# A folder whose tests need more says so in its own file.
file(GLOB extras CONFIGURE_DEPENDS */extra.cmake)
foreach(extra IN LISTS extras)
    include(${extra})
endforeach()

# Any use of Vulkan goes through the validation layers, which must stay silent. Caches stay in the build folder.
get_property(tests DIRECTORY PROPERTY TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT
    VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
    VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
    XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)
set_property(TEST ${tests} PROPERTY FAIL_REGULAR_EXPRESSION "Validation (Error|Warning|Performance)")
