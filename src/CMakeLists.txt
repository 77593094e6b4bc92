pkg_check_modules(SCREE_CODECS REQUIRED IMPORTED_TARGET libzstd libxxhash zlib libpng libjpeg)

# Only OpenEXR's C core is linked: the package's C++ libraries would slow every start.
pkg_check_modules(OPENEXR REQUIRED OpenEXR>=3.1)
list(FILTER OPENEXR_LINK_LIBRARIES INCLUDE REGEX OpenEXRCore)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)

# A file named for an instruction set is compiled for it, and called only on a processor that has it.
set(avx2_flags -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
set(avx512_flags ${avx2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512)
foreach(source IN LISTS sources)
    if(source MATCHES "_(avx2|avx512)\\.c$")
        set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${${CMAKE_MATCH_1}_flags}")
    endif()
endforeach()
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(FILTER sources EXCLUDE REGEX "_(avx2|avx512)\\.c$")
endif()

include(device/vulkan/shaders/shaders.cmake)

add_library(scree ${sources} ${shader_words})
add_library(scree::scree ALIAS scree)
target_include_directories(scree PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(scree PRIVATE SCREE_VERSION="${PROJECT_VERSION}"
    SCREE_SANITIZED=$<BOOL:$<1:${SCREE_SANITIZE}>>)
target_include_directories(scree SYSTEM PRIVATE ${OPENEXR_INCLUDE_DIRS} ${VULKAN_HEADERS})
target_link_libraries(scree PRIVATE PkgConfig::SCREE_CODECS ${OPENEXR_LINK_LIBRARIES} Threads::Threads ${CMAKE_DL_LIBS} m)
