swivel_add_test(trigger main.c random.c)
