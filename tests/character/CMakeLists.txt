swivel_add_test(character stage.c walking.c riding.c hitting.c crushing.c headroom.c listing.c
    platforms.c calls.c wandering.c)
