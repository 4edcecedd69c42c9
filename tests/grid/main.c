#include "grid_tests.h"

Suite *test_suite(void)
{
    Suite *suite = suite_create("grid");
    add_solver_tests(suite);
    add_contact_tests(suite);
    add_direct_tests(suite);
    add_bounce_tests(suite);
    add_drive_tests(suite);
    add_joint_tests(suite);
    add_rolling_tests(suite);
    add_sleep_tests(suite);
    add_bits_tests(suite);
    add_detail_tests(suite);
    add_hook_tests(suite);
    add_memory_tests(suite);
    add_hard_tests(suite);
#ifdef HAS_DLOPEN
    add_damage_tests(suite);
#endif
    return suite;
}
