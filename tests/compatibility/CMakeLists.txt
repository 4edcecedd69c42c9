set(samples ${CMAKE_CURRENT_SOURCE_DIR}/v1)

# Built against that release's headers, not today's.
add_library(first_template MODULE v1/provider.c)
target_include_directories(first_template PRIVATE v1)
target_link_libraries(first_template PRIVATE m)

swivel_add_test(compatibility_of_programs first_game.c)
target_include_directories(test_compatibility_of_programs BEFORE PRIVATE v1)

swivel_add_test(compatibility stored.c every_field.c sample.c everyday.c same_world.c)
target_compile_definitions(test_compatibility PRIVATE
    SAMPLE_ROOT="${CMAKE_CURRENT_SOURCE_DIR}" SAMPLES="${samples}"
    FIRST_TEMPLATE="$<TARGET_FILE:first_template>")
add_dependencies(test_compatibility first_template)

add_executable(write_samples write_samples.c sample.c everyday.c)
swivel_common_settings(write_samples)
target_link_libraries(write_samples PRIVATE swivel::swivel)
add_dependencies(write_samples swivel_providers)

if(NOT TARGET swivel_command OR NOT TARGET swivel_conformance)
    swivel_skip_test(compatibility_of_text "it needs the swivel command")
    swivel_skip_test(compatibility_of_keys "it needs the swivel command")
    return()
endif()
add_test(NAME compatibility_of_plugins
    COMMAND swivel_command check $<TARGET_FILE:first_template> --timeout 300)

swivel_add_test(compatibility_of_text text.c)
target_link_libraries(test_compatibility_of_text PRIVATE swivel::assets)
target_compile_definitions(test_compatibility_of_text PRIVATE SAMPLES="${samples}")

swivel_add_test(compatibility_of_keys every_key.c)
target_link_libraries(test_compatibility_of_keys PRIVATE swivel::assets)
target_compile_definitions(test_compatibility_of_keys PRIVATE SAMPLES="${samples}")
