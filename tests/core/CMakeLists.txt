swivel_add_test(input input.c)
swivel_add_test(stepping stepping.c)
swivel_add_test(listeners listeners.c)
swivel_add_test(memory memory.c)
