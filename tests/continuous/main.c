#include "continuous.h"

#include <stdlib.h>

uint32_t seed_count(uint32_t usual)
{
    const char *given = getenv("SWIVEL_TEST_SEEDS");
    return given ? (uint32_t)strtoul(given, NULL, 10) : usual;
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("continuous");
    add_static_tests(suite);
    add_bullet_tests(suite);
    return suite;
}
