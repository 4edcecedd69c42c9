// The part of Check's interface that the tests use, for cross builds, where there is no Check.
// Tests run as they are added, in one process, and the first failure ends it.
#ifndef BARE_CHECK_H
#define BARE_CHECK_H

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Suite Suite;
typedef struct TCase TCase;
typedef struct SRunner SRunner;
typedef void bare_test(int index);
typedef void bare_fixture(void);

void bare_run(bare_test *test, int first, int end);
void bare_set_fixture(bare_fixture *set_up, bare_fixture *tear_down);
int bare_count(void);

#define START_TEST(name) static void name(int _i __attribute__((unused)))
#define END_TEST

#define suite_create(name) ((void)(name), (Suite *)NULL)
#define suite_add_tcase(suite, tcase) ((void)(suite), (void)(tcase))
#define tcase_create(name) ((void)(name), bare_set_fixture(NULL, NULL), (TCase *)NULL)
#define tcase_set_timeout(tcase, seconds) ((void)(tcase))
#define tcase_add_checked_fixture(tcase, set_up, tear_down) bare_set_fixture(set_up, tear_down)
#define tcase_add_loop_test(tcase, test, first, end) ((void)(tcase), bare_run(test, first, end))
#define tcase_add_test(tcase, test) tcase_add_loop_test(tcase, test, 0, 1)
#define srunner_create(suite) ((void)(suite), (SRunner *)NULL)
#define srunner_run_all(runner, mode) printf("%d tests passed\n", bare_count())
#define srunner_ntests_run(runner) bare_count()
#define srunner_ntests_failed(runner) 0
#define srunner_free(runner) ((void)(runner))

#define ck_abort_msg(...) \
    (printf("%s:%d: ", __FILE__, __LINE__), printf(__VA_ARGS__), puts(""), exit(EXIT_FAILURE))
#define ck_assert_msg(holds, ...) ((holds) ? (void)0 : ck_abort_msg(__VA_ARGS__))
#define ck_assert(holds) ck_assert_msg(holds, "%s", #holds)

#define BARE_COMPARE(type, a, op, b) ck_assert((type)(a)op(type)(b))
#define ck_assert_int_eq(a, b) BARE_COMPARE(intmax_t, a, ==, b)
#define ck_assert_int_ne(a, b) BARE_COMPARE(intmax_t, a, !=, b)
#define ck_assert_int_lt(a, b) BARE_COMPARE(intmax_t, a, <, b)
#define ck_assert_int_le(a, b) BARE_COMPARE(intmax_t, a, <=, b)
#define ck_assert_int_gt(a, b) BARE_COMPARE(intmax_t, a, >, b)
#define ck_assert_int_ge(a, b) BARE_COMPARE(intmax_t, a, >=, b)
#define ck_assert_uint_eq(a, b) BARE_COMPARE(uintmax_t, a, ==, b)
#define ck_assert_uint_ne(a, b) BARE_COMPARE(uintmax_t, a, !=, b)
#define ck_assert_uint_lt(a, b) BARE_COMPARE(uintmax_t, a, <, b)
#define ck_assert_uint_le(a, b) BARE_COMPARE(uintmax_t, a, <=, b)
#define ck_assert_uint_gt(a, b) BARE_COMPARE(uintmax_t, a, >, b)
#define ck_assert_uint_ge(a, b) BARE_COMPARE(uintmax_t, a, >=, b)
#define ck_assert_float_eq(a, b) BARE_COMPARE(float, a, ==, b)
#define ck_assert_float_ne(a, b) BARE_COMPARE(float, a, !=, b)
#define ck_assert_float_lt(a, b) BARE_COMPARE(float, a, <, b)
#define ck_assert_float_le(a, b) BARE_COMPARE(float, a, <=, b)
#define ck_assert_float_gt(a, b) BARE_COMPARE(float, a, >, b)
#define ck_assert_float_ge(a, b) BARE_COMPARE(float, a, >=, b)
#define ck_assert_float_eq_tol(a, b, within) ck_assert(fabsf((float)(a) - (float)(b)) < (within))
#define ck_assert_double_lt(a, b) BARE_COMPARE(double, a, <, b)
#define ck_assert_double_eq_tol(a, b, within) ck_assert(fabs((double)(a) - (double)(b)) < (within))
#define ck_assert_ptr_eq(a, b) BARE_COMPARE(const void *, a, ==, b)
#define ck_assert_ptr_null(a) BARE_COMPARE(const void *, a, ==, NULL)
#define ck_assert_ptr_nonnull(a) BARE_COMPARE(const void *, a, !=, NULL)
#define ck_assert_str_eq(a, b) ck_assert(strcmp(a, b) == 0)
#define ck_assert_mem_eq(a, b, size) ck_assert(memcmp(a, b, size) == 0)
#define ck_assert_mem_ne(a, b, size) ck_assert(memcmp(a, b, size) != 0)

#endif
