add_executable(example_render render.c)
target_link_libraries(example_render PRIVATE scree::scree)
add_test(NAME example_render COMMAND example_render ${CMAKE_CURRENT_SOURCE_DIR}/pyramid.obj pyramid.png)
set_property(TEST example_render PROPERTY ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)
