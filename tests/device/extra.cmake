# Each kernel header compiles as GLSL on its own, whether or not a shader includes it.
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/kernels/*.h)
list(FILTER headers EXCLUDE REGEX /lanes_) # The two sides of lanes.h.
foreach(header IN LISTS headers)
    get_filename_component(name ${header} NAME_WE)
    set(shader ${CMAKE_CURRENT_BINARY_DIR}/glsl/${name}.comp)
    file(CONFIGURE OUTPUT ${shader} CONTENT "#version 460\n#include \"kernels/${name}.h\"\nvoid main() {}\n")
    list(APPEND header_shaders ${shader})
endforeach()
add_test(NAME kernels_compile_as_glsl COMMAND ${SCREE_GLSLC} -c ${header_shaders}
         WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/glsl)
