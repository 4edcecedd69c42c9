# Static versions of grid and the assets library, for platforms without shared libraries.

# Only the file with the entry point is compiled again, to give that its own name.
set(grid_entry ${PROJECT_SOURCE_DIR}/providers/grid/provider.c)
add_library(swivel_grid_static STATIC ${grid_entry}
    $<FILTER:$<TARGET_OBJECTS:swivel_grid>,EXCLUDE,/provider\\.c\\.o>)
swivel_source_settings(swivel_grid_static)
set_target_properties(swivel_grid_static PROPERTIES OUTPUT_NAME swivel_grid)
target_compile_definitions(swivel_grid_static PRIVATE SW_PROVIDER_ENTRY_NAME=sw_grid_entry)
target_include_directories(swivel_grid_static PRIVATE ${PROJECT_SOURCE_DIR}/core)
target_link_libraries(swivel_grid_static PUBLIC swivel::static)
swivel_publish(swivel_grid_static grid_static)

if(TARGET swivel_assets)
    set_property(GLOBAL APPEND PROPERTY SWIVEL_PUBLISHED swivel_assets)
    swivel_static_twin(swivel_assets assets_static)
    target_link_libraries(swivel_assets_static PUBLIC swivel::static PRIVATE jansson expat z zstd)
endif()
