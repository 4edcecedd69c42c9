// Heavy scenes, of the kinds and sizes on which Box2D measures itself.
#include "sets.h"

#include <math.h>

static void add_pyramid(sw_vec2 foot, int rows)
{
    for (int row = 0; row < rows; row++) {
        for (int i = 0; i < rows - row; i++) {
            float x = foot.x + (float)i - 0.5f * (float)(rows - row - 1);
            add_dynamic(sw_v2(x, foot.y + (float)row + 0.5f), sw_box(1, 1), WOOD);
        }
    }
}

static void settle(int steps)
{
    float start = mean_height();
    run_steps(steps, NULL, NULL);
    report("sink_mm", MM * fabsf(start - mean_height()));
}

static void tall_pyramid(void)
{
    open_world(GRAVITY, false);
    add_ground(sw_v2(0, -1), 300, 2);
    add_pyramid(sw_v2(0, 0), scaled(100));
    settle(300);
}

static void many_pyramids(void)
{
    open_world(GRAVITY, false);
    for (int shelf = 0; shelf < scaled(20); shelf++) {
        float y = 12 * (float)shelf;
        add_ground(sw_v2(0, y - 0.25f), 240, 0.5f);
        for (int i = 0; i < 20; i++) {
            add_pyramid(sw_v2(11 * ((float)i - 9.5f), y), 10);
        }
    }
    settle(100);
}

// Discs that are hinged to their neighbours, hung from seven pegs.
static void net(void)
{
    open_world(GRAVITY, false);
    bench_material cord = WOOD;
    cord.is_ghost = true;
    int side = scaled(100);
    for (int x = 0; x < side; x++) {
        for (int y = 0; y < side; y++) {
            sw_vec2 at = {(float)x, (float)-y};
            bool is_peg = y == 0 && x >= side / 2 - 3 && x <= side / 2 + 3;
            part knot = add_part((bench_body_def){.type = is_peg ? SW_BODY_STATIC : SW_BODY_DYNAMIC,
                                                  .position = at});
            add_shape(knot, sw_circle(0.4f), cord);
            if (y > 0) {
                add_joint(knot - 1, knot, sw_v2(at.x, at.y + 0.5f), FREE_HINGE);
            }
            if (x > 0) {
                add_joint(knot - side, knot, sw_v2(at.x - 0.5f, at.y), FREE_HINGE);
            }
        }
    }
    run_jointed_steps(250, NULL);
}

// ---- Ragdolls ----

enum {
    BONES = 11,
    SHELVES = 5,
    DOLLS_IN_A_GROUP = 5,
    DOLL_COLUMNS = 40,
    STEPS_BETWEEN_DROPS = 8,
    MIN_DOLL_LIFE = 192 ///< In steps. It lands after about 170.
};

/// An upright capsule, hinged at `near` to its parent.
typedef struct bone {
    float x, near, far, radius;
    int parent;
    float lower, upper;
} bone;

static const bone skeleton[BONES] = {
    {0, 1.00f, 0.92f, 0.10f, -1, 0, 0},            // Hips.
    {0, 1.08f, 1.36f, 0.09f, 0, -0.8f, 0.1f},      // Chest.
    {0, 1.50f, 1.57f, 0.08f, 1, -0.9f, 0.3f},      // Head.
    {-0.08f, 0.86f, 0.60f, 0.06f, 0, -0.2f, 1.2f}, // Legs.
    {-0.08f, 0.50f, 0.15f, 0.05f, 3, -1.5f, 0},    //
    {0.08f, 0.86f, 0.60f, 0.06f, 0, -0.2f, 1.2f},  //
    {0.08f, 0.50f, 0.15f, 0.05f, 5, -1.5f, 0},     //
    {-0.17f, 1.35f, 1.12f, 0.04f, 1, -0.3f, 2.5f}, // Arms.
    {-0.17f, 1.05f, 0.84f, 0.03f, 7, -0.6f, 1},    //
    {0.17f, 1.35f, 1.12f, 0.04f, 1, -0.3f, 2.5f},  //
    {0.17f, 1.05f, 0.84f, 0.03f, 9, -0.6f, 1},
};

// Returns the first of its BONES bodies.
static part add_ragdoll(sw_vec2 feet)
{
    const bench_material flesh = {.density = 1, .friction = 0.2f};
    // A motor that holds still is the joint's friction.
    bench_joint joint = {.motor_torque = 0.025f, .hertz = 5, .damping_ratio = 0.5f};
    part first = 0;
    for (const bone *it = skeleton; it < skeleton + BONES; it++) {
        sw_vec2 pivot = {feet.x + it->x, feet.y + it->near};
        float half = (it->near - it->far) / 2;
        part body = add_dynamic(sw_v2(pivot.x, pivot.y - half),
                                sw_capsule(sw_v2(0, -half), sw_v2(0, half), it->radius), flesh);
        if (it->parent < 0) {
            first = body;
        } else {
            joint.lower = it->lower;
            joint.upper = it->upper;
            add_joint(first + it->parent, body, pivot, joint);
        }
    }
    return first;
}

// Drops a column of ragdolls, in place of those that fell there before. With few columns the drops
// are rarer, or none would ever land.
static void drop_ragdolls(int step)
{
    static part dolls[STAGE_LARGEST_SIZE * DOLL_COLUMNS][SHELVES][DOLLS_IN_A_GROUP];
    int columns = scaled(DOLL_COLUMNS);
    int interval = STEPS_BETWEEN_DROPS;
    while (interval * columns < MIN_DOLL_LIFE) {
        interval *= 2;
    }
    if (step % interval != 0) {
        return;
    }
    int drop = step / interval;
    int column = drop % columns;
    for (int shelf = 0; shelf < SHELVES; shelf++) {
        for (int i = 0; i < DOLLS_IN_A_GROUP; i++) {
            part *doll = &dolls[column][shelf][i];
            for (int k = 0; drop > column && k < BONES; k++) {
                remove_part(*doll + k);
            }
            *doll =
                add_ragdoll(sw_v2(6 * (float)column + 3 + 0.5f * (float)i, 40 + 45 * (float)shelf));
        }
    }
}

static void ragdoll_rain(void)
{
    open_world(GRAVITY, true);
    part level = add_level();
    for (int shelf = 0; shelf < SHELVES; shelf++) {
        for (int i = 0; i <= 12 * scaled(DOLL_COLUMNS) + 20; i++) {
            add_box(level, sw_v2(0.5f * (float)i, 45 * (float)shelf), 0.5f, 0.5f, WOOD);
        }
    }
    run_jointed_steps(600, drop_ragdolls);
}

// ---- Loose bodies ----

// A heavy block at 40 m/s hits small ones that float.
static void smash(void)
{
    open_world(0, true);
    for (int x = 0; x < scaled(120); x++) {
        for (int y = -40; y < 40; y++) {
            add_dynamic(sw_v2(30 + 0.4f * (float)x, 0.4f * (float)y), sw_box(0.4f, 0.4f), WOOD);
        }
    }
    const bench_material iron = {.density = 8, .friction = 0.6f};
    set_velocity(add_dynamic(sw_v2(-20, 0), sw_box(8, 8), iron), sw_v2(40, 0));
    run_steps(250, NULL, NULL);
}

static struct {
    sw_vec2 center;
    float radius;
} drum_bounds;

static bool is_in_drum(sw_vec2 point)
{
    return distance_between(point, drum_bounds.center) < drum_bounds.radius;
}

static void turn_drum(int steps, sw_vec2 center, float radius)
{
    drum_bounds.center = center;
    drum_bounds.radius = radius;
    run_steps(steps, NULL, NULL);
    report_escaped(is_in_drum);
}

// A driven blade stirs capsules, balls and boxes in a round chain.
static void blender(void)
{
    open_world(GRAVITY, true);
    sw_vec2 wall[360];
    for (int i = 0; i < 360; i++) {
        sw_vec2 spoke = polar(40, (float)i);
        wall[i] = sw_v2(spoke.x, 32 - spoke.y); // Clockwise, so that it faces in.
    }
    part level = add_level();
    add_shape(level, sw_loop(wall, 360), (bench_material){.density = 1, .friction = 0.1f});
    const sw_vec2 hub = {0, 12.2f};
    part blade = add_dynamic(hub, sw_box(1.2f, 40), (bench_material){.density = 1});
    add_joint(level, blade, hub, (bench_joint){.motor_speed = 5, .motor_torque = 40000});

    const bench_material light = {.density = 0.25f, .friction = 0.1f, .restitution = 0.1f};
    const sw_geometry kinds[] = {sw_capsule(sw_v2(-0.25f, 0), sw_v2(0.25f, 0), 0.25f),
                                 sw_circle(0.35f), sw_box(0.7f, 0.7f)};
    for (int i = 0; i < scaled(2900); i++) {
        int column = i % 48 - 24;
        int row = i / 48;
        add_dynamic(sw_v2((float)column + (column < 0 ? -0.2f : 1.2f), 2 + (float)row),
                    kinds[i % 3], light);
    }
    turn_drum(500, sw_v2(0, 32), 40);
}

// A square of boxes round the origin.
static void add_block_of_boxes(int side, float spacing, float width)
{
    for (int y = -(side / 2); y < side - side / 2; y++) {
        for (int x = -(side / 2); x < side - side / 2; x++) {
            add_dynamic(sw_v2(spacing * (float)x, spacing * (float)y), sw_box(width, width), WOOD);
        }
    }
}

// A driven dynamic box turns small ones over.
static void tumbler(void)
{
    open_world(GRAVITY, true);
    const bench_material lead = {.density = 50, .friction = 0.6f};
    part level = add_level();
    part drum = add_part((bench_body_def){.type = SW_BODY_DYNAMIC});
    for (int side = -10; side <= 10; side += 20) {
        add_box(drum, sw_v2((float)side, 0), 1, 20, lead);
        add_box(drum, sw_v2(0, (float)side), 20, 1, lead);
    }
    add_joint(level, drum, sw_v2(0, 0), (bench_joint){.motor_speed = 0.44f, .motor_torque = 1e8f});
    add_block_of_boxes(scaled(45), 0.4f / stage_size(), 0.25f);
    turn_drum(600, sw_v2(0, 0), 14);
}

// Between two radii and two angles in degrees.
static void add_sector(part body, float inner, float outer, float from, float to)
{
    const sw_vec2 corners[] = {polar(inner, from), polar(outer, from), polar(outer, to),
                               polar(inner, to)};
    add_shape(body, sw_polygon(corners, 4), WOOD);
}

// A kinematic drum with four paddles turns small boxes over.
static void washer(void)
{
    open_world(GRAVITY, true);
    part drum = add_part((bench_body_def){.type = SW_BODY_KINEMATIC, .velocity.angular = 0.44f});
    for (int i = 0; i < 36; i++) {
        float from = 10 * (float)i;
        add_sector(drum, 16, 18, from - 1, from + 11);
        if (i % 9 == 0) {
            add_sector(drum, 14, 16, from, from + 10);
        }
    }
    add_block_of_boxes(scaled(90), 0.21f, 0.2f);
    turn_drum(350, sw_v2(0, 0), 16);
}

static part plough;

static void drive_plough(int step)
{
    set_velocity(plough, sw_v2(12 * cosf(0.2f * (float)step / 60), 0));
}

// A kinematic plough works through pentagons.
static void junkyard(void)
{
    open_world(GRAVITY, true);
    add_bin(80, 50);
    sw_vec2 pebble[5];
    for (int i = 0; i < 5; i++) {
        pebble[i] = polar(0.25f, 72 * (float)i + 9 * (float)(i % 3));
    }
    for (int i = 0; i < scaled(8000); i++) {
        int row = i / 200;
        float x = 0.75f * (float)(i % 200 - 100) + (row % 2 ? 0.1f : -0.1f);
        add_dynamic(sw_v2(x, 15 + (float)row), sw_polygon(pebble, 5), WOOD);
    }
    plough = add_part((bench_body_def){.type = SW_BODY_KINEMATIC});
    add_box(plough, sw_v2(0, 4), 4, 8, WOOD);
    run_steps(450, drive_plough, NULL);
    report_escaped(is_in_bin);
}

// Darts of two triangles each fall into a deep bin.
static void darts(void)
{
    static const sw_vec2 left[] = {{-1, 0}, {0.5f, 1}, {0, 2}};
    static const sw_vec2 right[] = {{1, 0}, {-0.5f, 1}, {0, 2}};
    open_world(GRAVITY, true);
    add_bin(40, 100);
    for (int i = 0; i < scaled(3000); i++) {
        int row = i / 20;
        float x = 2 * (float)(i % 20) - 19 + (row % 2 ? 0.25f : -0.25f);
        part dart = add_dynamic(sw_v2(x, 5.5f + 2.25f * (float)row), sw_polygon(left, 3), WOOD);
        add_shape(dart, sw_polygon(right, 3), WOOD);
    }
    run_steps(450, NULL, NULL);
    report_escaped(is_in_bin);
}

const staged_scene heavy_scenes[] = {
    {"tall_pyramid", tall_pyramid},
    {"many_pyramids", many_pyramids},
    {"net", net},
    {"ragdoll_rain", ragdoll_rain},
    {"smash", smash},
    {"blender", blender},
    {"tumbler", tumbler},
    {"washer", washer},
    {"junkyard", junkyard},
    {"darts", darts},
    {NULL, NULL},
};
