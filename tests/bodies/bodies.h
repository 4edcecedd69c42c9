#ifndef TEST_BODIES_H
#define TEST_BODIES_H

#include "builder.h"

void add_lock_tests(Suite *suite);
void add_sleeping_tests(Suite *suite);
void add_shifting_tests(Suite *suite);
void add_short_form_tests(Suite *suite);

#endif
