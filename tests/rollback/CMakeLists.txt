swivel_add_test(rollback main.c checksum.c dice.c ecs.c game.c observe.c world.c)
