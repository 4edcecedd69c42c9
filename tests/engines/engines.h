// Tests of the providers that wrap a third-party engine.
#ifndef TEST_ENGINES_H
#define TEST_ENGINES_H

#include "builder.h"

#include <math.h>

extern const char *const engines[];
extern const int engine_count;

/// In the test, `engines[_i]` is the provider.
#define add_engine_test(tcase, test) tcase_add_loop_test(tcase, test, 0, engine_count)

void add_emulation_cases(Suite *suite);
void add_joint_cases(Suite *suite);
void add_motion_cases(Suite *suite);
void add_process_cases(Suite *suite);
void add_scale_cases(Suite *suite);
void add_stress_cases(Suite *suite);
void add_substep_cases(Suite *suite);

/// From now until captured_output(), all that the process prints goes to a file.
void capture_output(void);
/// The number of bytes that were printed, of which the first go to `text`.
long captured_output(char *text, size_t size);

#endif
