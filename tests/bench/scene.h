// The benchmark's scenes as plain data, in metres with Y up. README.md says the same in words.
#ifndef BENCH_SCENE_H
#define BENCH_SCENE_H

#include <swivel/base.h>

SW_BEGIN_DECLS

#define BENCH_DT (1.0f / 60.0f)
#define BENCH_PI 3.14159265358979323846
#define BENCH_RAY_LENGTH 10.0f
#define BENCH_SCENES "swarm|mixed|crowd|pile|tiles|pyramid|sleeping|rays|churn"

enum {
    BENCH_RAY_BATCHES = 20,
    BENCH_MAX_STEPS = 480
};

/// A static box along the axes.
typedef struct bench_wall {
    sw_vec2 center, half;
} bench_wall;

typedef struct bench_velocity {
    sw_vec2 linear;
    float angular;
} bench_velocity;

/// Of density 1.
typedef struct bench_body {
    sw_vec2 position;
    bench_velocity velocity;
    float half; ///< A circle's radius, or half a square's side.
    bool is_square;
} bench_body;

typedef struct bench_ray {
    sw_vec2 origin, translation;
} bench_ray;

typedef struct bench_scene {
    const char *name;
    bench_body *bodies;
    bench_wall *walls; ///< The first is the floor.
    sw_vec2 *goals;    ///< Of a crowd: one for each body.
    bench_ray *rays;   ///< BENCH_RAY_BATCHES batches.
    uint32_t body_count, wall_count, batch_size;
    float gravity;               ///< Along Y.
    float friction, restitution; ///< Of every pair, after mixing.
    float tile_size;             ///< If not 0, the walls fill cells of this size.
    bool fixed_rotation, sleep;
    uint32_t warm_steps, timed_steps;
    uint32_t seed;
} bench_scene;

/// False if there is no such scene, or the count is out of range.
bool bench_scene_make(bench_scene *scene, const char *name, long count);
void bench_scene_free(bench_scene *scene);

/// Gives every body a swarm's velocity, and makes them bounce.
void bench_scene_stir(bench_scene *scene);

/// What a member of a crowd is given before every step.
sw_vec2 bench_crowd_velocity(sw_vec2 goal, sw_vec2 position);

/// From 0 up to 1.
double bench_random(uint32_t *seed);

/// As calloc, but the program ends if memory runs out.
void *bench_allocate(size_t count, size_t item_size);

SW_END_DECLS
#endif
