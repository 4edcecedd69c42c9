// A library that is no plugin, and must never run.
#include <stdlib.h>

__attribute__((constructor)) static void object_to_being_loaded(void)
{
    abort();
}
