swivel_add_test(landing landing.c)
