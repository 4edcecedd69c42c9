swivel_add_test(query main.c lists.c random.c)
target_link_libraries(test_query PRIVATE swivel_geometry Threads::Threads)
