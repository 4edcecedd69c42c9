#include "joints.h"

Suite *test_suite(void)
{
    Suite *suite = suite_create("joints");
    add_motor_cases(suite);
    add_change_cases(suite);
    return suite;
}
