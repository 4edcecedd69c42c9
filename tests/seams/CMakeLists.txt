swivel_add_test(seams floors.c main.c random.c)
