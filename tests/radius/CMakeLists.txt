swivel_add_test(radius main.c)
target_compile_definitions(test_radius PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}")
