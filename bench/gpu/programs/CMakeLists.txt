# What the GPU pack's benchmark cannot do in sh.
find_package(ZLIB REQUIRED)

add_executable(compare_images compare_images.c)
target_link_libraries(compare_images PRIVATE m)

add_executable(expand expand.c)
target_link_libraries(expand PRIVATE ZLIB::ZLIB)
