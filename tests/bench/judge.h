// Quality, worked out from poses and velocities alone, so that all engines get one judge.
#ifndef BENCH_JUDGE_H
#define BENCH_JUDGE_H

#include "scene.h"

typedef struct bench_overlaps {
    double deepest, sum;
    long count;
} bench_overlaps;

/// Adds every pair that overlaps, walls included.
void bench_add_overlaps(const bench_scene *scene, const sw_pose *poses, bench_overlaps *overlaps);

/// Bodies whose centre has left the walls. The top is open under gravity.
uint32_t bench_count_escaped(const bench_scene *scene, const sw_pose *poses);

/// Prints what the scene is judged by at its end: energy, progress, or rest.
void bench_print_outcome(const bench_scene *scene, const sw_pose *poses,
                         const bench_velocity *velocities);

#endif
