swivel_add_test(systems suite.c stage.c bodies.c events.c pipeline.c rollback.c)

swivel_add_test(many_worlds many_worlds.c stage.c)
target_link_libraries(test_many_worlds PRIVATE Threads::Threads)
