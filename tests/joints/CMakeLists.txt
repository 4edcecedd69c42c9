swivel_add_test(joints main.c motors.c changes.c)
