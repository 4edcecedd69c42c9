swivel_add_test(forces main.c floating.c zones.c explosions.c previews.c)
