swivel_add_test(debug draw.c)
