// What joints promise on every provider.
#ifndef TEST_JOINTS_H
#define TEST_JOINTS_H

#include "builder.h"

#include <math.h>

void add_motor_cases(Suite *suite);
void add_change_cases(Suite *suite);

#endif
