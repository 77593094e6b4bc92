# A project of its own, so that building Scree never needs the peers. `make bench` configures it.
cmake_minimum_required(VERSION 3.22)
project(scree_peers LANGUAGES C)

set(PEERS_PREFIX "" CACHE PATH "Holds include/ and lib/ of Embree 4 and meshoptimizer 1")
set(CMAKE_BUILD_TYPE Release)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
include(../../cmake/options.cmake)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
# The system's copies may be older major versions.
find_library(EMBREE embree4 PATHS ${PEERS_PREFIX}/lib NO_DEFAULT_PATH REQUIRED)
find_library(MESHOPTIMIZER meshoptimizer PATHS ${PEERS_PREFIX}/lib NO_DEFAULT_PATH REQUIRED)
include_directories(SYSTEM ${PEERS_PREFIX}/include)

# The peers run where they are built, so their glue may use all that the processor has.
add_compile_options(-march=native)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_compile_options(-mprefer-vector-width=512)
endif()

add_library(support STATIC support.c)
target_link_libraries(support PUBLIC Threads::Threads m)
add_library(embree_scene STATIC embree_scene.c)
target_link_libraries(embree_scene PUBLIC support ${EMBREE})

add_executable(embree_frames embree_frames.c)
target_link_libraries(embree_frames PRIVATE embree_scene)
add_executable(surface_distance surface_distance.c)
target_link_libraries(surface_distance PRIVATE embree_scene)
add_executable(meshopt_lod meshopt_lod.c meshopt_hierarchy.c)
target_link_libraries(meshopt_lod PRIVATE support ${MESHOPTIMIZER} PkgConfig::ZSTD)
