// `swivel check` must fail each broken provider, for the right reason; and `swivel new`.
#define _XOPEN_SOURCE 700
#include "scratch.h"
#include "support.h"

#include <swivel/plugins.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static char output[1 << 16];

// Returns the exit status, and leaves both streams in `output`.
SW_PRINTF(1, 2) static int shell(const char *format, ...)
{
    char command[4096] = "exec 2>&1; ulimit -c 0; ";
    size_t used = strlen(command);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command + used, sizeof command - used, format, arguments);
    va_end(arguments);
    FILE *pipe = popen(command, "r");
    ck_assert_ptr_nonnull(pipe);
    output[fread(output, 1, sizeof output - 1, pipe)] = '\0';
    int status = pclose(pipe);
    ck_assert(WIFEXITED(status));
    return WEXITSTATUS(status);
}

static int check(const char *fault, const char *arguments)
{
    return shell("FAULT=%s '" SWIVEL "' check '" FAULTY "' %s", fault, arguments);
}

#define assert_output(words) \
    ck_assert_msg(strstr(output, words), "no \"%s\" in:\n%.1500s", words, output)

static const struct {
    const char *fault, *arguments, *cause;
} faults[] = {
    {"friction", "--case friction", "wanted 2.5 within 0.1, got 4.9"},
    {"lost-exits", "--case events", "collision exit events: wanted 1, got 0"},
    {"lost-exits", "--case sequences", "FAILED   enters and exits pair up"},
    {"flipped-normal", "--case events", "the normal: wanted (0, 1)"},
    {"nan-pose", "", "wanted a finite pose"},
    {"bad-body", "", "wanted success"},
    {"print", "--case printed", "bytes on standard output"},
    {"leak", "", "bytes still allocated"},
    {"crash", "", "crashed"},
    {"crash-on-load", "", "FAILED   loading"},
    {"exit", "", "crashed"},
};

START_TEST(broken_provider_fails_the_check)
{
    char arguments[128];
    snprintf(arguments, sizeof arguments, "--stop %s", faults[_i].arguments);
    ck_assert_int_eq(check(faults[_i].fault, arguments), 1);
    assert_output(faults[_i].cause);
}
END_TEST

// What the cases of a capability also need, lest they all be skipped.
static uint64_t needed_with(uint64_t claim)
{
    switch (claim) {
    case SW_CAP_TIME_TO_SLEEP:
    case SW_CAP_SLEEP_CONTROL:
        return SW_CAP_SLEEP;
    case SW_CAP_FAST_ROTATION:
    case SW_CAP_ROLLING_RESISTANCE:
        return SW_CAP_ROTATION | SW_CAP_CIRCLE;
    case SW_CAP_ROUNDED:
        return SW_CAP_POLYGON;
    case SW_CAP_WINCH:
        return SW_CAP_DISTANCE_JOINT;
    case SW_CAP_SPRING_TARGET:
        return SW_CAP_PRISMATIC_JOINT;
    case SW_CAP_WORLD_JOINT:
        return SW_CAP_REVOLUTE_JOINT | SW_CAP_WHEEL_JOINT;
    default:
        return 0;
    }
}

// The template really is repeatable on one machine, which is all that one machine can check.
START_TEST(false_claim_fails_the_check)
{
    uint64_t claim = UINT64_C(1) << _i;
    if (claim == SW_CAP_DETERMINISTIC) {
        return;
    }
    char fault[64];
    char arguments[64];
    snprintf(fault, sizeof fault, "claim-%llu", (unsigned long long)(claim | needed_with(claim)));
    snprintf(arguments, sizeof arguments, "--stop --case %s", sw_capability_name(claim));
    ck_assert_int_eq(check(fault, arguments), 1);
    assert_output(strstr(output, "FAILED") ? "1 failed" : "add the extension or drop the claim");
}
END_TEST

START_TEST(each_capability_has_cases_that_are_skipped_by_name)
{
    char arguments[1024] = "";
    for (uint64_t bit = 1; sw_capability_name(bit); bit <<= 1) {
        size_t used = strlen(arguments);
        snprintf(arguments + used, sizeof arguments - used, " --case %s", sw_capability_name(bit));
    }
    ck_assert_int_eq(check("none", arguments), 0);
    for (uint64_t bit = 1; sw_capability_name(bit); bit <<= 1) {
        char start[64];
        snprintf(start, sizeof start, "\n%s ", sw_capability_name(bit));
        assert_output(start);
        const char *line = strstr(output, start) + 1;
        const char *lack = strstr(line, " skipped (lacks ");
        const char *name = lack ? strstr(lack, sw_capability_name(bit)) : NULL;
        ck_assert_msg(name && name < strchr(line, '\n'), "%.80s", line);
    }
}
END_TEST

START_TEST(failure_does_not_end_the_check)
{
    ck_assert_int_eq(check("crash", "--case triggers"), 1);
    const char *total = "faulty: 0 passed, ";
    assert_output(total);
    ck_assert_int_gt(strtol(strstr(output, total) + strlen(total), NULL, 10), 2);
    ck_assert_ptr_null(strstr(output, "Stopped early"));
}
END_TEST

START_TEST(check_gives_up_on_a_provider_that_keeps_hanging)
{
    ck_assert_int_eq(check("hang", "--timeout 1"), 1);
    assert_output("hung: wanted an end within 1 s");
    assert_output("Stopped early");
    assert_output("0 passed, 2 failed");
}
END_TEST

START_TEST(mistaken_arguments_are_bad_usage)
{
    ck_assert_int_eq(shell("'" SWIVEL "' check gird"), 2);
    assert_output("did you mean \"grid\"");
    ck_assert_int_eq(check("none", "--case nonesuch"), 2);
    assert_output("nonesuch");
    ck_assert_int_eq(check("wrong-abi", ""), 2);
    assert_output("faulty.so");
}
END_TEST

START_TEST(new_project_is_named_after_its_folder)
{
    ck_assert_int_eq(shell("'" SWIVEL "' new 'games/rock solid/'"), 0);
    ck_assert_int_eq(shell("cat games/*/provider.c games/*/CMakeLists.txt games/*/README.md"), 0);
    assert_output(".name = \"rock_solid\"");
    assert_output("swivel_add_provider(rock_solid ");
    ck_assert_ptr_null(strstr(output, "my_provider"));
}
END_TEST

START_TEST(new_overwrites_nothing)
{
    ck_assert_int_eq(shell("mkdir mine && echo precious >mine/provider.c"), 0);
    ck_assert_int_eq(shell("'" SWIVEL "' new mine"), 2);
    assert_output("not empty");
    ck_assert_int_eq(shell("'" SWIVEL "' new mine/provider.c"), 2);
    ck_assert_int_eq(shell("cat mine/*"), 0);
    ck_assert_str_eq(output, "precious\n");
}
END_TEST

Suite *test_suite(void)
{
    int capability_count = 0;
    while (sw_capability_name(UINT64_C(1) << capability_count)) {
        capability_count++;
    }
    Suite *suite = suite_create("commands");
    TCase *checking = add_case(suite, "check");
    tcase_add_loop_test(checking, broken_provider_fails_the_check, 0,
                        sizeof faults / sizeof *faults);
    tcase_add_loop_test(checking, false_claim_fails_the_check, 0, capability_count);
    tcase_add_test(checking, each_capability_has_cases_that_are_skipped_by_name);
    tcase_add_test(checking, failure_does_not_end_the_check);
    tcase_add_test(checking, check_gives_up_on_a_provider_that_keeps_hanging);
    tcase_add_test(checking, mistaken_arguments_are_bad_usage);

    TCase *starting = add_case(suite, "new");
    tcase_add_checked_fixture(starting, enter_scratch, remove_scratch);
    tcase_add_test(starting, new_project_is_named_after_its_folder);
    tcase_add_test(starting, new_overwrites_nothing);
    return suite;
}
