// What the drivers that go through Swivel's public API share.
#ifndef BENCH_SWIVEL_DRIVER_H
#define BENCH_SWIVEL_DRIVER_H

#include "driver.h"

#include <swivel/shape.h>
#include <swivel/world.h>

extern const bench_driver bench_world_driver;
extern const bench_rig bench_world_rig;

/// In ecs_driver.c, for the option `ecs`.
extern const bench_driver bench_ecs_driver;

/// Ends the program with sw_last_error(), unless `result` is SW_OK.
void bench_check(sw_result result);

/// The definition points to `settings`, which it fills.
sw_world_def bench_world_def(const bench_run *run, sw_settings *settings);

/// Makes the world, with the caps that the options ask for. Returns the engine's name.
const char *bench_open_world(const bench_run *run, const sw_world_def *def, sw_world **out);

sw_shape_def bench_shape_def(const bench_scene *scene, const bench_body *body);

/// The walls, as boxes or as a tile map, and any scenery that the options ask for. All are on
/// static bodies with no user data.
void bench_add_level(sw_world *world, const bench_run *run);

#endif
