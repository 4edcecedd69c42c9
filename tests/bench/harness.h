// Runs the scenes that are plain data.
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include "driver.h"

/// Prints the scene's line. False if there is no such scene, or the count is out of range.
bool bench_run_scene(const bench_program *program, bench_run run, const char *name, long count);

#endif
