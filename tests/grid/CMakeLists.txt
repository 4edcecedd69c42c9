swivel_add_test(grid main.c scenes.c bits.c bounces.c contacts.c detail.c direct.c drives.c hard.c hook.c
    joints.c memory.c rolling.c sleep.c solver.c)
target_link_libraries(test_grid PRIVATE swivel_geometry)

# These call the provider's table with no core in between.
if(UNIX)
    target_sources(test_grid PRIVATE damage.c)
    target_compile_definitions(test_grid PRIVATE HAS_DLOPEN)
    target_link_libraries(test_grid PRIVATE ${CMAKE_DL_LIBS})
endif()
