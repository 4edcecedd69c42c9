swivel_add_test(veto main.c glass.c random.c state.c)
