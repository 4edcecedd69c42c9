// What a driver gives to the harness, which does all timing and judging. A program runs one scene
// on one driver, so a driver keeps its state in its own file.
#ifndef BENCH_DRIVER_H
#define BENCH_DRIVER_H

#include "scene.h"

SW_BEGIN_DECLS

typedef struct bench_run {
    const bench_scene *scene;
    const char *provider; ///< For a driver that takes one.
    uint32_t threads;
    bool by_wall_clock;
    char *const *options; ///< Ends with NULL.
    void *handles;        ///< Room for 8 bytes a body, which is not counted as the engine's heap.
} bench_run;

/// Arrays have one element for each of the scene's bodies.
typedef struct bench_driver {
    /// Makes the world and its walls, and returns the engine's name.
    const char *(*open)(const bench_run *run);
    void (*close)(void);
    void (*create_bodies)(void);
    void (*destroy_bodies)(void);
    void (*step)(void);
    void (*set_velocities)(const sw_vec2 *velocities);
    void (*get_velocities)(bench_velocity *velocities);
    /// One body at a time.
    void (*get_poses)(sw_pose *poses);
    /// Only those that the last step moved. NULL if the engine keeps no such list.
    void (*get_moved_poses)(sw_pose *poses);
    /// The closest hit, with its normal. Gives the fraction of the ray, or a negative for a miss.
    float (*cast_ray)(bench_ray ray);
    uint32_t (*count_contacts)(void);
    uint32_t (*count_awake)(void);
    /// These may be NULL. A NULL `buffer` only measures.
    size_t (*snapshot)(void *buffer, size_t capacity);
    void (*restore)(const void *buffer, size_t size);
    uint64_t (*checksum)(void);
} bench_driver;

typedef struct bench_rig bench_rig;

typedef struct bench_program {
    bool takes_provider;
    /// Its own, beside the harness's; ends with NULL. One that ends in "=" takes a value.
    const char *const *options;
    const bench_driver *(*choose)(const bench_run *run);
    const bench_rig *rig; ///< NULL if it has no staged scenes.
} bench_program;

/// The whole program.
int bench_main(int argc, char **argv, const bench_program *program);

bool bench_has_option(const bench_run *run, const char *option);
double bench_now_ms(const bench_run *run);

/// Ends the line of figures, with the checksum unless that is NULL.
void bench_end_line(uint64_t (*checksum)(void));

SW_END_DECLS
#endif
