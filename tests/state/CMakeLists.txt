swivel_add_test(snapshot snapshot.c)
swivel_add_test(save save.c)
swivel_add_test(recording recording.c)
