// What the staged scenes share: building, stepping and measuring, on any engine's rig. A program
// runs one scene, so the stage keeps its state in its own file.
#ifndef BENCH_STAGE_H
#define BENCH_STAGE_H

#include "rig.h"

#define PI 3.14159265f
#define GRAVITY (-10.0f)
#define MM 1e3 // In a metre.
#define WOOD ((bench_material){.density = 1, .friction = 0.6f})
#define FREE_HINGE ((bench_joint){0})

enum {
    STAGE_LARGEST_SIZE = 2
};

typedef struct staged_scene {
    const char *name; ///< NULL ends a list.
    void (*play)(void);
} staged_scene;

/// Builds and runs the scene, and prints its figures.
void stage_play(const staged_scene *scene, float size, const bench_rig *rig, const bench_run *run);

/// Scales a scene's count, mass or speed.
float stage_size(void);

/// A count at that size; at least 1.
int scaled(int count);

// ---- Building ----

/// Bodies are numbered from 0 in the order of creation, and a number is never used again.
typedef int part;

void open_world(float gravity, bool sleep);
part add_part(bench_body_def def);
void remove_part(part body);
void add_shape(part body, sw_geometry geometry, bench_material material);
void add_box(part body, sw_vec2 center, float width, float height, bench_material material);

/// `pivot` is in world space.
void add_joint(part a, part b, sw_vec2 pivot, bench_joint joint);

/// A static body without shapes, at the origin.
part add_level(void);

/// A static box of WOOD.
void add_ground(sw_vec2 center, float width, float height);

/// An open bin of many small overlapping blocks, as levels are often made. Its floor is at y = 0.5.
void add_bin(int half_width, int height);

/// A dynamic body with one shape.
part add_dynamic(sw_vec2 position, sw_geometry geometry, bench_material material);

/// A dynamic capsule between two points in world space.
part add_link(sw_vec2 from, sw_vec2 to, float radius, bench_material material);

sw_vec2 polar(float radius, float degrees);

// ---- Stepping and measuring ----

/// `before` and `after` may be NULL, and get the step's index. `before` is timed with the step.
void run_steps(int count, void (*before)(int step), void (*after)(int step));

/// As run_steps(), and reports widest_gap() at the end. That is chance, so it also reports its mean
/// and its worst over the run.
void run_jointed_steps(int count, void (*before)(int step));

void set_velocity(part body, sw_vec2 velocity);
bench_velocity velocity_of(part body);
sw_vec2 position_of(part body);
float distance_between(sw_vec2 a, sw_vec2 b);

/// The widest gap between any joint's two anchors.
float widest_gap(void);

/// Of the dynamic bodies.
float mean_height(void);

/// Prints one of the scene's errors.
void report(const char *key, double value);

/// Reports as `escaped` how many dynamic bodies are not inside.
void report_escaped(bool (*is_inside)(sw_vec2 point));

/// For a scene with add_bin().
bool is_in_bin(sw_vec2 point);

#endif
