#ifndef TEST_BODIES_H
#define TEST_BODIES_H

#include "builder.h"

void add_lock_tests(Suite *suite);
void add_sleeping_tests(Suite *suite);
void add_shifting_tests(Suite *suite);
void add_short_form_tests(Suite *suite);

/// The provider after this one, in a circle.
static inline const char *next_provider(int index)
{
    return providers[(index + 1) % provider_count];
}

#endif
