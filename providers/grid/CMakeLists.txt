file(GLOB grid_sources CONFIGURE_DEPENDS *.c)
swivel_bundled_provider(grid ${grid_sources})
target_link_libraries(swivel_grid PRIVATE swivel_geometry)
