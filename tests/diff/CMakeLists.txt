swivel_add_test(diff diff.c)
