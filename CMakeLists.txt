cmake_minimum_required(VERSION 3.22)
project(scree VERSION 0.1.0 DESCRIPTION "Virtualized geometry on a CPU" LANGUAGES C)

option(SCREE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SCREE_WERROR "Treat warnings as errors" OFF)
set(SCREE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
    endif()
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

include(cmake/options.cmake)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(src)
add_subdirectory(apps/cli)
if(SCREE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
