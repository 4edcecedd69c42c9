#include "bodies.h"

Suite *test_suite(void)
{
    Suite *suite = suite_create("bodies");
    add_lock_tests(suite);
    add_sleeping_tests(suite);
    add_shifting_tests(suite);
    add_short_form_tests(suite);
    return suite;
}
