swivel_add_test(tilemap main.c cells.c bodies.c outlines.c state.c many.c)
target_link_libraries(test_tilemap PRIVATE ${CMAKE_DL_LIBS})
