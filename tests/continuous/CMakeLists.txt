swivel_add_test(continuous main.c statics.c bullets.c)
