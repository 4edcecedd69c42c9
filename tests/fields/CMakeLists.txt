add_library(swivel_test_fields STATIC table.c definitions.c)
swivel_common_settings(swivel_test_fields)
target_link_libraries(swivel_test_fields PUBLIC swivel_test_support)

swivel_add_test(fields paths.c checksums.c components.c ranges.c)
target_link_libraries(test_fields PRIVATE swivel_test_fields)

if(NOT TARGET swivel_assets)
    swivel_skip_test(fields_in_scenes "needs the assets library")
    return()
endif()
swivel_add_test(fields_in_scenes scenes.c)
target_link_libraries(test_fields_in_scenes PRIVATE swivel_test_fields swivel::assets)
