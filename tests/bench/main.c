#include "swivel_driver.h"

static const bench_driver *choose(const bench_run *run)
{
#ifdef HAS_ECS_DRIVER
    if (bench_has_option(run, "ecs")) {
        return &bench_ecs_driver;
    }
#else
    (void)run;
#endif
    return &bench_world_driver;
}

int main(int argc, char **argv)
{
    static const char *const options[] = {
        "no-ccd",   "threads=",         "snapshot",        "reuse",           "map=",
        "statics=", "bodies-per-cell=", "cells-per-body=", "pairs-per-body=", "contacts-per-body=",
#ifdef HAS_ECS_DRIVER
        "ecs",
#endif
        NULL};
    static const bench_program program = {true, options, choose, &bench_world_rig};
    return bench_main(argc, argv, &program);
}
