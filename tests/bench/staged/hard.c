// Small scenes with a known right answer, in which iterative solvers go wrong. Each reports one
// error, which is 0 for ideal rigid bodies. Sleep is off, so that nothing hides a creep.
#include "sets.h"

#include <math.h>

static part watched;
static sw_vec2 home;
static float extreme;

static void track_drift(int step)
{
    (void)step;
    extreme = fmaxf(extreme, distance_between(position_of(watched), home));
}

static void track_gap(int step)
{
    (void)step;
    extreme = fmaxf(extreme, widest_gap());
}

static void track_height(int step)
{
    (void)step;
    extreme = fmaxf(extreme, position_of(watched).y);
}

static void should_stay(part body, int steps)
{
    watched = body;
    home = position_of(body);
    run_steps(steps, NULL, track_drift);
    report("drift_mm", MM * extreme);
}

static void should_stay_joined(void)
{
    run_steps(600, NULL, track_gap);
    report("gap_mm", MM * extreme);
}

// After `waited` steps, the body's highest point in the next `steps` should be where it started.
static void should_keep_height(part body, float lowest, int waited, int steps)
{
    float start = position_of(body).y;
    watched = body;
    extreme = lowest;
    run_steps(waited, NULL, NULL);
    run_steps(steps, NULL, track_height);
    report("height_percent", 100 * fabsf(extreme - start) / (start - lowest));
}

static void should_be(const char *key, float value, float expected)
{
    report(key, 100 * fabsf(1 - value / expected));
}

static bench_material weighing(float kg, float area)
{
    return (bench_material){.density = kg / area, .friction = 0.6f};
}

static void open_with_ground(void)
{
    open_world(GRAVITY, false);
    add_ground(sw_v2(0, -1), 100, 2);
}

// ---- Loads ----

static void load_on_two_crates(float kg)
{
    open_with_ground();
    add_dynamic(sw_v2(-1.5f, 0.5f), sw_box(1, 1), WOOD);
    add_dynamic(sw_v2(1.5f, 0.5f), sw_box(1, 1), WOOD);
    should_stay(add_dynamic(sw_v2(0, 2), sw_box(4, 2), weighing(kg * stage_size(), 8)), 600);
}

static void load_100(void)
{
    load_on_two_crates(100);
}

static void load_1000(void)
{
    load_on_two_crates(1000);
}

// 200 kg tops a pyramid of crates of 1 kg.
static void loaded_pyramid(void)
{
    open_with_ground();
    part top = 0;
    for (int row = 0; row < 10; row++) {
        for (int i = 0; i < 10 - row; i++) {
            top = add_dynamic(sw_v2((float)i + 0.5f * (float)row, (float)row + 0.5f), sw_box(1, 1),
                              row == 9 ? weighing(200 * stage_size(), 1) : WOOD);
        }
    }
    should_stay(top, 600);
}

// One column of crates, up to 1 cm out of line.
static void tower(void)
{
    open_with_ground();
    part top = 0;
    for (int i = 0; i < scaled(30); i++) {
        top = add_dynamic(sw_v2(0.01f * (float)(i % 3 - 1), (float)i + 0.5f), sw_box(1, 1), WOOD);
    }
    should_stay(top, 1200);
}

// A sled of 1 kg under 300 kg should slide v²/2µg = 4 m, which it does only if all the weight
// reaches the ground. The pair's friction is sqrt(0.04 × 1).
static void loaded_slide(void)
{
    open_world(GRAVITY, false);
    add_box(add_level(), sw_v2(0, -1), 100, 2, (bench_material){.density = 1, .friction = 0.04f});
    part sled = add_dynamic(sw_v2(0, 0.25f), sw_box(4, 0.5f),
                            (bench_material){.density = 0.5f, .friction = 1});
    part load = add_dynamic(sw_v2(0, 0.75f), sw_box(2, 0.5f),
                            (bench_material){.density = 300 * stage_size(), .friction = 1});
    run_steps(60, NULL, NULL);
    set_velocity(sled, sw_v2(4, 0));
    set_velocity(load, sw_v2(4, 0));
    run_steps(240, NULL, NULL);
    should_be("distance_percent", position_of(sled).x, 4);
}

// 100 kg on a slab of 1 kg outweighs 98 kg. After half a second, the spin is torque × time over the
// inertia about the pivot.
static void seesaw(void)
{
    open_world(GRAVITY, false);
    float kg = 100 * stage_size();
    sw_geometry slab = sw_box(1, 0.2f);
    part beam = add_dynamic(sw_v2(0, 0), sw_box(8, 0.2f), weighing(10, 1.6f));
    add_joint(add_level(), beam, sw_v2(0, 0.1f), FREE_HINGE);
    add_dynamic(sw_v2(-3, 0.2f), slab, weighing(1, 0.2f));
    add_dynamic(sw_v2(-3, 0.4f), slab, weighing(kg, 0.2f));
    add_dynamic(sw_v2(3, 0.2f), slab, weighing(0.98f * kg, 0.2f));
    float own = 1.04f / 12; // A slab's inertia for each kg, about its centre.
    float inertia =
        10 * (64.04f / 12 + 0.01f) + (1 + 0.98f * kg) * (9.01f + own) + kg * (9.09f + own);
    float torque = 30 * (1 + 0.02f * kg);
    run_steps(30, NULL, NULL);
    should_be("spin_percent", velocity_of(beam).angular, 0.5f * torque / inertia);
}

// ---- Joints ----

// Welded links are held out level from a wall.
static void cantilever(void)
{
    open_world(GRAVITY, false);
    part last = add_level();
    for (int i = 0; i < scaled(8); i++) {
        part link = add_dynamic(sw_v2((float)i + 0.5f, 0), sw_box(1, 0.25f), weighing(5, 0.25f));
        add_joint(last, link, sw_v2((float)i, 0), (bench_joint){.is_weld = true});
        last = link;
    }
    should_stay(last, 600);
}

// Links of 1 kg, held out level from the origin. Returns the last.
static part open_with_rope(int links, float length)
{
    open_world(GRAVITY, false);
    bench_material iron = weighing(1, length * 0.1f);
    iron.is_ghost = true;
    part last = add_level();
    for (int i = 0; i < links; i++) {
        part link = add_dynamic(sw_v2(((float)i + 0.5f) * length, 0), sw_box(length, 0.1f), iron);
        add_joint(last, link, sw_v2((float)i * length, 0), FREE_HINGE);
        last = link;
    }
    return last;
}

// 20 links hold 500 kg out level.
static part open_with_wrecking_ball(void)
{
    part last = open_with_rope(20, 0.5f);
    bench_material iron = weighing(500 * stage_size(), PI);
    iron.is_ghost = true;
    part ball = add_dynamic(sw_v2(11, 0), sw_circle(1), iron);
    add_joint(last, ball, sw_v2(10, 0), FREE_HINGE);
    return ball;
}

static void wrecking_ball(void)
{
    open_with_wrecking_ball();
    should_stay_joined();
}

// The first swing, which shows whether the gaps were closed by damping.
static void wrecking_swing(void)
{
    should_keep_height(open_with_wrecking_ball(), -11, 120, 240);
}

static void long_rope(void)
{
    open_with_rope(scaled(150), 0.2f);
    should_stay_joined();
}

// 200 kg is lowered onto a slack bridge of 1 kg planks.
static void loaded_bridge(void)
{
    open_world(GRAVITY, false);
    part level = add_level();
    part last = level;
    sw_vec2 from = {-10, 0};
    for (int i = 1; i <= 20; i++) {
        float x = (float)i - 10;
        sw_vec2 to = {x, 0.02f * (x * x - 100)};
        part plank = add_link(from, to, 0.1f, weighing(1, 0.23f));
        add_joint(last, plank, from, FREE_HINGE);
        last = plank;
        from = to;
    }
    add_joint(level, last, from, FREE_HINGE);
    add_dynamic(sw_v2(0, -0.8f), sw_box(2, 2), weighing(200 * stage_size(), 4));
    should_stay_joined();
}

// ---- Motion ----

// This and the next go by the last five seconds of a minute.
static void pendulum(void)
{
    open_world(GRAVITY, false);
    float length = 2 * stage_size();
    part bob = add_dynamic(sw_v2(length, 0), sw_circle(0.2f), WOOD);
    add_joint(add_level(), bob, sw_v2(0, 0), FREE_HINGE);
    should_keep_height(bob, -length, 3300, 300);
}

#define ELASTIC ((bench_material){.density = 1, .restitution = 1})

static void elastic_ball(void)
{
    open_with_ground();
    part ball = add_dynamic(sw_v2(0, 0.25f + 3 * stage_size()), sw_circle(0.25f), ELASTIC);
    should_keep_height(ball, 0.25f, 3300, 300);
}

// The last of five touching balls should get all the speed of a sixth.
static void cradle(void)
{
    open_world(0, false);
    float speed = 5 * stage_size();
    set_velocity(add_dynamic(sw_v2(-2, 0), sw_circle(0.25f), ELASTIC), sw_v2(speed, 0));
    part last = 0;
    for (int i = 0; i < 5; i++) {
        last = add_dynamic(sw_v2(0.5f * (float)i, 0), sw_circle(0.25f), ELASTIC);
    }
    run_steps(120, NULL, NULL);
    should_be("speed_percent", velocity_of(last).linear.x, speed);
}

// A wheel should keep rolling at 30 m/s.
static void fast_wheel(void)
{
    open_world(GRAVITY, false);
    add_ground(sw_v2(0, -1), 1000, 2);
    float speed = 30 * stage_size();
    float radius = 0.3f;
    part wheel = add_part((bench_body_def){.type = SW_BODY_DYNAMIC,
                                           .position = {0, radius},
                                           .velocity = {{speed, 0}, -speed / radius},
                                           .fast_spin = true});
    add_shape(wheel, sw_circle(radius), WOOD);
    run_steps(180, NULL, NULL);
    should_be("speed_percent", velocity_of(wheel).linear.x, speed);
}

enum {
    LANES = 40
};

static float speed_in(int lane)
{
    return 1 + 0.25f * (float)lane;
}

// Frictionless crates slide over floors of separate, level static boxes, and should not catch.
static void seams(void)
{
    open_world(GRAVITY, false);
    part crates[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        float y = 5 * (float)lane;
        float width = (0.4f + 0.03f * (float)lane) * stage_size();
        for (int i = -2; i < 60; i++) {
            bench_body_def tile = {.type = SW_BODY_STATIC, .position = {(float)i, y - 0.5f}};
            add_shape(add_part(tile), sw_box(1, 1), WOOD);
        }
        crates[lane] = add_dynamic(sw_v2(0, y + width / 2), sw_box(width, width),
                                   (bench_material){.density = 1});
    }
    run_steps(30, NULL, NULL);
    for (int lane = 0; lane < LANES; lane++) {
        set_velocity(crates[lane], sw_v2(speed_in(lane), 0));
    }
    run_steps(240, NULL, NULL);
    int caught = 0;
    for (int lane = 0; lane < LANES; lane++) {
        caught += velocity_of(crates[lane]).linear.x < 0.98f * speed_in(lane);
    }
    report("caught", caught);
}

const staged_scene hard_scenes[] = {
    {"load_100", load_100},
    {"load_1000", load_1000},
    {"loaded_pyramid", loaded_pyramid},
    {"tower", tower},
    {"loaded_slide", loaded_slide},
    {"seesaw", seesaw},
    {"cantilever", cantilever},
    {"wrecking_ball", wrecking_ball},
    {"wrecking_swing", wrecking_swing},
    {"long_rope", long_rope},
    {"loaded_bridge", loaded_bridge},
    {"pendulum", pendulum},
    {"elastic_ball", elastic_ball},
    {"cradle", cradle},
    {"fast_wheel", fast_wheel},
    {"seams", seams},
    {NULL, NULL},
};
