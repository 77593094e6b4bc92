pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(scree_cli ${sources})
set_target_properties(scree_cli PROPERTIES OUTPUT_NAME scree RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_include_directories(scree_cli PRIVATE .)
target_link_libraries(scree_cli PRIVATE scree::scree PkgConfig::JANSSON m)
