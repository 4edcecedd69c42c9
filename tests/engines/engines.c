#define _POSIX_C_SOURCE 200809L
#include "engines.h"

#include <stdio.h>
#include <unistd.h>

const char *const engines[] = {TEST_ENGINES};
const int engine_count = (int)(sizeof engines / sizeof *engines);

static FILE *capture;
static int real_output, real_errors;

void capture_output(void)
{
    fflush(NULL);
    capture = tmpfile();
    ck_assert_ptr_nonnull(capture);
    real_output = dup(STDOUT_FILENO);
    real_errors = dup(STDERR_FILENO);
    dup2(fileno(capture), STDOUT_FILENO);
    dup2(fileno(capture), STDERR_FILENO);
}

long captured_output(char *text, size_t size)
{
    fflush(NULL);
    dup2(real_output, STDOUT_FILENO);
    dup2(real_errors, STDERR_FILENO);
    close(real_output);
    close(real_errors);
    fseek(capture, 0, SEEK_END);
    long length = ftell(capture);
    fseek(capture, 0, SEEK_SET);
    text[fread(text, 1, size - 1, capture)] = '\0';
    fclose(capture);
    return length;
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("engines");
    add_motion_cases(suite);
    add_joint_cases(suite);
    add_emulation_cases(suite);
    add_process_cases(suite);
    add_scale_cases(suite);
    add_stress_cases(suite);
    add_substep_cases(suite);
    return suite;
}
