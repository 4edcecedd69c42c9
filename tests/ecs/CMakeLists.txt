swivel_add_test(ecs suite.c components.c systems.c snapshots.c)
