swivel_add_test(trigger main.c entries.c random.c)
