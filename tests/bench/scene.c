// Layout is computed in double, and rounded when it is stored.
#include "scene.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_BODIES 1000000
#define WIDEST_PYRAMID 1000
#define CROWD_SPEED 2.0f
#define TILE 0.5
#define BUMP_SPACING 4

void *bench_allocate(size_t count, size_t item_size)
{
    void *memory = calloc(count ? count : 1, item_size);
    if (!memory) {
        fputs("out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

double bench_random(uint32_t *seed)
{
    *seed = *seed * 1664525U + 1013904223U;
    return (*seed >> 8) / 16777216.0;
}

static double random_signed(bench_scene *scene)
{
    return 2 * bench_random(&scene->seed) - 1;
}

// Less a small hole, so that the point has a direction.
static void random_in_disc(bench_scene *scene, double *x, double *y)
{
    double squared;
    do {
        *x = random_signed(scene);
        *y = random_signed(scene);
        squared = *x * *x + *y * *y;
    } while (squared > 1 || squared < 1e-6);
}

static sw_vec2 rounded(double x, double y)
{
    return sw_v2((float)x, (float)y);
}

static uint32_t square_side(uint32_t count)
{
    return (uint32_t)ceil(sqrt(count));
}

static void reserve(bench_scene *scene, uint32_t bodies, uint32_t walls)
{
    scene->bodies = bench_allocate(bodies, sizeof *scene->bodies);
    scene->walls = bench_allocate(walls, sizeof *scene->walls);
}

static void add_body(bench_scene *scene, double x, double y, double half, bool is_square)
{
    scene->bodies[scene->body_count++] =
        (bench_body){.position = rounded(x, y), .half = (float)half, .is_square = is_square};
}

static void add_wall(bench_scene *scene, double x, double y, double half_x, double half_y)
{
    scene->walls[scene->wall_count++] = (bench_wall){rounded(x, y), rounded(half_x, half_y)};
}

// A game does not create its bodies in spatial order.
static void shuffle(bench_scene *scene)
{
    for (uint32_t count = scene->body_count; count > 1; count--) {
        uint32_t other = (uint32_t)(bench_random(&scene->seed) * count);
        bench_body body = scene->bodies[count - 1];
        scene->bodies[count - 1] = scene->bodies[other];
        scene->bodies[other] = body;
    }
}

// Circles at rest in a closed square, each with `room` clear round its centre. Returns half the
// square's side.
static double make_arena(bench_scene *scene, uint32_t count, double radius, double room,
                         double fill)
{
    uint32_t side = square_side(count);
    double half = sqrt(count * BENCH_PI * radius * radius / fill) / 2;
    double pitch = 2 * half / side;
    double jitter = 0.9 * (pitch / 2 - room);
    reserve(scene, count, 4);
    add_wall(scene, 0, -half - 0.5, half + 1, 0.5);
    add_wall(scene, 0, half + 0.5, half + 1, 0.5);
    add_wall(scene, -half - 0.5, 0, 0.5, half + 1);
    add_wall(scene, half + 0.5, 0, 0.5, half + 1);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / side;
        double x = -half + (i % side + 0.5) * pitch + jitter * random_signed(scene);
        double y = -half + (row + 0.5) * pitch + jitter * random_signed(scene);
        add_body(scene, x, y, radius, false);
    }
    shuffle(scene);
    return half;
}

void bench_scene_stir(bench_scene *scene)
{
    scene->restitution = 1;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        double x, y;
        random_in_disc(scene, &x, &y);
        scene->bodies[i].velocity.linear = rounded(5 * x, 5 * y);
    }
}

static void make_swarm(bench_scene *scene, uint32_t count)
{
    make_arena(scene, count, 0.25, 0.25, 0.10);
    bench_scene_stir(scene);
}

static void make_mixed(bench_scene *scene, uint32_t count)
{
    make_arena(scene, count, 0.25, 0.375, 0.10);
    bench_scene_stir(scene);
    for (uint32_t i = 0; i < count; i++) {
        bench_body *body = &scene->bodies[i];
        body->half = (float)(0.125 + 0.25 * bench_random(&scene->seed));
        body->is_square = i % 2 == 1;
        body->velocity.angular = body->is_square ? (float)(3 * random_signed(scene)) : 0;
    }
}

static void make_crowd(bench_scene *scene, uint32_t count)
{
    double half = make_arena(scene, count, 0.3, 0.3, 0.40);
    scene->fixed_rotation = true;
    scene->goals = bench_allocate(count, sizeof *scene->goals);
    for (uint32_t i = 0; i < count; i++) {
        scene->goals[i].x = (float)((half - 1) * random_signed(scene));
        scene->goals[i].y = (float)((half - 1) * random_signed(scene));
    }
}

sw_vec2 bench_crowd_velocity(sw_vec2 goal, sw_vec2 position)
{
    sw_vec2 way = {goal.x - position.x, goal.y - position.y};
    float distance = sqrtf(way.x * way.x + way.y * way.y);
    float scale = CROWD_SPEED / (distance > 1 ? distance : 1);
    return sw_v2(scale * way.x, scale * way.y);
}

static void make_heavy(bench_scene *scene)
{
    scene->gravity = -10;
    scene->friction = 0.6f;
}

static void make_bin(bench_scene *scene, uint32_t count, bool tiled)
{
    uint32_t columns = 2 * square_side(count);
    uint32_t rows = (count + columns - 1) / columns;
    double span = 0.3 * columns + 0.15;
    double half = tiled ? ceil(span) : span;
    double height = tiled ? ceil(0.6 * rows + 2 + TILE) : 0.6 * rows + 2;
    uint32_t bumps = tiled ? (uint32_t)(2 * half / BUMP_SPACING) : 0;
    reserve(scene, count, 3 + bumps);
    add_wall(scene, 0, -0.5, half + 1, 0.5);
    add_wall(scene, -half - 0.5, height / 2, 0.5, height / 2);
    add_wall(scene, half + 0.5, height / 2, 0.5, height / 2);
    for (uint32_t i = 0; i < bumps; i++) {
        add_wall(scene, -half + 2.5 + BUMP_SPACING * i, TILE / 2, TILE, TILE / 2);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t column = i % columns;
        uint32_t row = i / columns;
        double x = -span + 0.3 + 0.6 * column + 0.3 * (row % 2) + 0.04 * random_signed(scene);
        add_body(scene, x, 0.3 + 0.6 * row + (tiled ? TILE : 0), 0.25, (column + row) % 2 == 0);
    }
    make_heavy(scene);
    scene->tile_size = tiled ? (float)TILE : 0;
    scene->warm_steps = 360;
}

static void make_pile(bench_scene *scene, uint32_t count)
{
    make_bin(scene, count, false);
}

static void make_tiles(bench_scene *scene, uint32_t count)
{
    make_bin(scene, count, true);
}

// The last body is the top box.
static void make_pyramid(bench_scene *scene, uint32_t base)
{
    reserve(scene, base * (base + 1) / 2, 1);
    add_wall(scene, 0, -0.5, 2.0 * base, 0.5);
    for (uint32_t row = 0; row < base; row++) {
        for (uint32_t i = 0; i < base - row; i++) {
            add_body(scene, 1.05 * (i - (base - row - 1) / 2.0), 0.5 + row, 0.5, true);
        }
    }
    make_heavy(scene);
    scene->warm_steps = 120;
    scene->timed_steps = BENCH_MAX_STEPS;
}

// Shelves, since one row of 40,000 boxes would outrun a float's precision.
static void make_sleeping(bench_scene *scene, uint32_t count)
{
    uint32_t side = square_side(count);
    uint32_t shelves = (count + side - 1) / side;
    reserve(scene, count, shelves);
    for (uint32_t i = 0; i < shelves; i++) {
        add_wall(scene, 0, 3.0 * i - 0.5, 0.75 * side, 0.5);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t shelf = i / side;
        add_body(scene, 1.5 * (i % side - (side - 1) / 2.0), 3.0 * shelf + 0.5, 0.5, true);
    }
    shuffle(scene);
    make_heavy(scene);
    scene->sleep = true;
}

static bool is_near_a_body(const bench_scene *scene, double x, double y)
{
    for (uint32_t i = 0; i < scene->body_count; i++) {
        double dx = scene->bodies[i].position.x - x;
        double dy = scene->bodies[i].position.y - y;
        if (dx * dx + dy * dy < 0.26 * 0.26) {
            return true;
        }
    }
    return false;
}

// No ray starts inside a circle, so every engine should give the same answers.
static void make_rays(bench_scene *scene, uint32_t count)
{
    double half = make_arena(scene, 4000, 0.25, 0.25, 0.10);
    scene->warm_steps = 2;
    scene->batch_size = count;
    scene->rays = bench_allocate((size_t)count * BENCH_RAY_BATCHES, sizeof *scene->rays);
    for (uint32_t i = 0; i < count * BENCH_RAY_BATCHES;) {
        double x = (half - 1) * random_signed(scene);
        double y = (half - 1) * random_signed(scene);
        if (!is_near_a_body(scene, x, y)) {
            double dx, dy;
            random_in_disc(scene, &dx, &dy);
            double scale = BENCH_RAY_LENGTH / sqrt(dx * dx + dy * dy);
            scene->rays[i++] = (bench_ray){rounded(x, y), rounded(scale * dx, scale * dy)};
        }
    }
}

bool bench_scene_make(bench_scene *scene, const char *name, long count)
{
    static const struct {
        const char *name;
        void (*make)(bench_scene *scene, uint32_t count);
        long most;
    } scenes[] = {
        {"swarm", make_swarm, MOST_BODIES},       {"mixed", make_mixed, MOST_BODIES},
        {"crowd", make_crowd, MOST_BODIES},       {"pile", make_pile, MOST_BODIES},
        {"tiles", make_tiles, MOST_BODIES},       {"pyramid", make_pyramid, WIDEST_PYRAMID},
        {"sleeping", make_sleeping, MOST_BODIES}, {"rays", make_rays, MOST_BODIES},
        {"churn", make_swarm, MOST_BODIES},
    };
    *scene = (bench_scene){.name = name, .warm_steps = 60, .timed_steps = 120, .seed = 12345};
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        if (strcmp(name, scenes[i].name) == 0 && count >= 1 && count <= scenes[i].most) {
            scenes[i].make(scene, (uint32_t)count);
            return true;
        }
    }
    return false;
}

void bench_scene_free(bench_scene *scene)
{
    free(scene->bodies);
    free(scene->walls);
    free(scene->goals);
    free(scene->rays);
}
