#include "stage.h"

Suite *test_suite(void)
{
    Suite *suite = suite_create("systems");
    add_body_tests(suite);
    add_kinematic_tests(suite);
    add_event_tests(suite);
    add_pipeline_tests(suite);
    add_rollback_tests(suite);
    add_world_call_tests(suite);
    return suite;
}
