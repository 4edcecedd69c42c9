#include "judge.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct solid {
    double x, y, c, s;
    double half_x, half_y;
    double reach;
    bool is_box;
} solid;

// Half a box's width along an axis.
static double extent(const solid *box, double x, double y)
{
    return box->half_x * fabs(box->c * x + box->s * y) +
           box->half_y * fabs(box->c * y - box->s * x);
}

static double circle_in_box(const solid *circle, const solid *box)
{
    double dx = circle->x - box->x;
    double dy = circle->y - box->y;
    double u = fabs(box->c * dx + box->s * dy) - box->half_x;
    double v = fabs(box->c * dy - box->s * dx) - box->half_y;
    return circle->half_x - hypot(fmax(u, 0), fmax(v, 0)) - fmin(fmax(u, v), 0);
}

static double depth_of(const solid *a, const solid *b)
{
    double dx = b->x - a->x;
    double dy = b->y - a->y;
    if (a->is_box != b->is_box) {
        return a->is_box ? circle_in_box(b, a) : circle_in_box(a, b);
    }
    if (!a->is_box) {
        return a->half_x + b->half_x - hypot(dx, dy);
    }
    const double axes[4][2] = {{a->c, a->s}, {-a->s, a->c}, {b->c, b->s}, {-b->s, b->c}};
    double least = INFINITY;
    for (int i = 0; i < 4; i++) {
        double x = axes[i][0];
        double y = axes[i][1];
        least = fmin(least, extent(a, x, y) + extent(b, x, y) - fabs(dx * x + dy * y));
    }
    return least;
}

static void add_pair(const solid *a, const solid *b, bench_overlaps *overlaps)
{
    if (fabs(a->y - b->y) >= a->reach + b->reach) {
        return;
    }
    double depth = depth_of(a, b);
    if (depth > 0) {
        overlaps->deepest = fmax(overlaps->deepest, depth);
        overlaps->sum += depth;
        overlaps->count++;
    }
}

static int by_left_edge(const void *first, const void *second)
{
    const solid *a = first;
    const solid *b = second;
    return (a->x - a->reach > b->x - b->reach) - (a->x - a->reach < b->x - b->reach);
}

void bench_add_overlaps(const bench_scene *scene, const sw_pose *poses, bench_overlaps *overlaps)
{
    uint32_t count = scene->body_count;
    solid *solids = bench_allocate(count, sizeof *solids);
    for (uint32_t i = 0; i < count; i++) {
        const bench_body *body = &scene->bodies[i];
        solids[i] = (solid){.x = poses[i].position.x,
                            .y = poses[i].position.y,
                            .c = poses[i].rotation.c,
                            .s = poses[i].rotation.s,
                            .half_x = body->half,
                            .half_y = body->half,
                            .reach = body->is_square ? body->half * sqrt(2) : body->half,
                            .is_box = body->is_square};
    }
    qsort(solids, count, sizeof *solids, by_left_edge);
    for (uint32_t i = 0; i < count; i++) {
        const solid *a = &solids[i];
        for (const bench_wall *w = scene->walls; w < scene->walls + scene->wall_count; w++) {
            solid wall = {w->center.x, w->center.y, 1, 0, w->half.x, w->half.y, w->half.y, true};
            add_pair(&wall, a, overlaps);
        }
        for (const solid *b = a + 1; b < solids + count && b->x - b->reach < a->x + a->reach; b++) {
            add_pair(a, b, overlaps);
        }
    }
    free(solids);
}

uint32_t bench_count_escaped(const bench_scene *scene, const sw_pose *poses)
{
    const bench_wall *ground = &scene->walls[0];
    uint32_t count = 0;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        sw_vec2 at = poses[i].position;
        count += !(fabsf(at.x) < ground->half.x && at.y > ground->center.y &&
                   (scene->gravity != 0 || at.y < -ground->center.y));
    }
    return count;
}

static double squared_speed(sw_vec2 velocity)
{
    return (double)velocity.x * velocity.x + (double)velocity.y * velocity.y;
}

static double energy_of(const bench_body *body, bench_velocity velocity)
{
    double square = (double)body->half * body->half;
    double mass = square * (body->is_square ? 4 : BENCH_PI);
    double gyration = square * (body->is_square ? 2.0 / 3 : 0.5);
    return mass * (squared_speed(velocity.linear) + gyration * velocity.angular * velocity.angular);
}

static double distance(sw_vec2 a, sw_vec2 b)
{
    return hypot((double)a.x - b.x, (double)a.y - b.y);
}

void bench_print_outcome(const bench_scene *scene, const sw_pose *poses,
                         const bench_velocity *velocities)
{
    double before = 0, after = 0, speeds = 0, progress = 0;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const bench_body *body = &scene->bodies[i];
        before += energy_of(body, body->velocity);
        after += energy_of(body, velocities[i]);
        speeds += squared_speed(velocities[i].linear);
        if (scene->goals) {
            progress += distance(scene->goals[i], body->position) -
                        distance(scene->goals[i], poses[i].position);
        }
    }
    if (before > 0) {
        printf(" energy_kept=%.4f", after / before);
    } else if (scene->goals) {
        printf(" progress_m=%.3f", progress / scene->body_count);
    } else {
        printf(" rms_speed=%.4f", sqrt(speeds / scene->body_count));
    }
    if (strcmp(scene->name, "pyramid") == 0) {
        sw_vec2 from = scene->bodies[scene->body_count - 1].position;
        sw_vec2 to = poses[scene->body_count - 1].position;
        printf(" top_drift_mm=%.1f top_sink_mm=%.1f", 1e3 * (to.x - from.x), 1e3 * (from.y - to.y));
    }
}
