// The list of providers only grows, so these tests rely on each having a process of its own.
#include "loader_tests.h"

sw_provider_info find(const char *provider)
{
    sw_provider_info info;
    assert_ok(sw_provider_find(provider, &info, sizeof info));
    return info;
}

void assert_not_found(const char *provider, sw_result code, const char *words, const char *more)
{
    sw_provider_info info;
    assert_refused(sw_provider_find(provider, &info, sizeof info), code, words);
    ck_assert_msg(strstr(sw_last_error(), more), "\"%s\" lacks \"%s\"", sw_last_error(), more);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("loader");
    add_discovery_tests(suite);
    add_table_tests(suite);
    return suite;
}
