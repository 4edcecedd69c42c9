swivel_add_test(veto main.c glass.c state.c)
