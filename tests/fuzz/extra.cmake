# `make fuzz` links the targets with libFuzzer. Any other build replays their seeds as tests.
set(corpus ${CMAKE_CURRENT_BINARY_DIR}/corpus)
file(MAKE_DIRECTORY ${corpus})
add_executable(fuzz_seeds fuzz/seeds.c)
target_link_libraries(fuzz_seeds PRIVATE test_support)
add_custom_command(TARGET fuzz_seeds POST_BUILD COMMAND find . -name "seed-*" -delete COMMAND fuzz_seeds
                   WORKING_DIRECTORY ${corpus} VERBATIM)

foreach(target file page)
    add_executable(fuzz_${target} fuzz/${target}.c fuzz/entry.c)
    target_link_libraries(fuzz_${target} PRIVATE test_support)
    add_dependencies(fuzz_${target} fuzz_seeds)
    if(CMAKE_C_FLAGS MATCHES fuzzer-no-link)
        target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(fuzz_${target} PRIVATE fuzz/replay.c)
        add_test(NAME fuzz_${target}_seeds COMMAND fuzz_${target} "${corpus}/${target}/seed-*")
    endif()
endforeach()
