// SWIVEL_ROLLBACK_SEEDS is how many games each test plays, and SWIVEL_ROLLBACK_FIRST the first
// seed.
#include "rollback.h"

#include <stdlib.h>

static int number_from(const char *variable, int otherwise)
{
    const char *text = getenv(variable);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

Suite *test_suite(void)
{
    int first = number_from("SWIVEL_ROLLBACK_FIRST", 0);
    int end = first + number_from("SWIVEL_ROLLBACK_SEEDS", 12);
    Suite *suite = suite_create("rollback");
    add_checksum_tests(add_case(suite, "checksum"));
    add_world_games(add_case(suite, "world"), first, end);
    add_travel_games(add_case(suite, "travel"), first, end);
    add_ecs_games(add_case(suite, "ecs"), first, end);
    return suite;
}
