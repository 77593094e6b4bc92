# Compiles the shaders to lists of words, which pipelines.c includes. Sets shader_words.
find_program(GLSLC glslc REQUIRED)
find_program(SPIRV_AS spirv-as REQUIRED)
find_path(VULKAN_HEADERS vulkan/vulkan_core.h REQUIRED)
set(SCREE_GLSLC ${GLSLC} --target-env=vulkan1.2 -Werror -I ${PROJECT_SOURCE_DIR}/src CACHE INTERNAL "")

# Not optimized here: drivers do that, and Debian 12's spirv-opt makes invalid code of arrays in structs.
function(add_shader name source)
    set(base ${CMAKE_CURRENT_BINARY_DIR}/shaders/${name})
    set(source ${CMAKE_CURRENT_LIST_DIR}/${source})
    set(assemble ${CMAKE_CURRENT_LIST_DIR}/assemble.cmake)
    add_custom_command(OUTPUT ${base}.inc DEPFILE ${base}.d DEPENDS ${source} ${assemble} VERBATIM
        COMMAND ${SCREE_GLSLC} -S ${ARGN} -MD -MF ${base}.d -MT ${base}.inc -o ${base}.spvasm ${source}
        COMMAND ${CMAKE_COMMAND} -DBASE=${base} -DSPIRV_AS=${SPIRV_AS} -P ${assemble})
    set(shader_words ${shader_words} ${base}.inc PARENT_SCOPE)
    string(APPEND shader_arrays "static const uint32_t ${name}_words[] = {\n#include \"shaders/${name}.inc\"\n};\n")
    set(shader_arrays "${shader_arrays}" PARENT_SCOPE)
endfunction()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS kernels/kernel_list.h)
file(STRINGS kernels/kernel_list.h kernel_lines REGEX "^ +X\\(")
string(REGEX MATCHALL "X\\([a-z_]+" kernels "${kernel_lines}")
list(TRANSFORM kernels REPLACE "X\\(" "")
foreach(kernel IN LISTS kernels)
    add_shader(${kernel} kernel.comp -DKERNEL_NAME=${kernel})
endforeach()

file(GLOB raster_shaders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_LIST_DIR} ${CMAKE_CURRENT_LIST_DIR}/raster_*.*)
foreach(source IN LISTS raster_shaders)
    get_filename_component(name ${source} NAME_WE)
    add_shader(${name} ${source})
endforeach()
file(CONFIGURE OUTPUT shaders/arrays.inc CONTENT "${shader_arrays}")
