swivel_add_test(geometry main.c decompose.c pairs.c contacts.c)
target_link_libraries(test_geometry PRIVATE swivel_geometry)
