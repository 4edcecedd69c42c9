swivel_add_test(bodies main.c locks.c sleeping.c shifting.c short_forms.c)
