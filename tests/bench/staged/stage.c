#include "stage.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A body higher than this has been thrown up, and has not gone through a bin's wall.
#define ABOVE_BIN 40

enum {
    STEPS_BETWEEN_GAPS = 7 ///< A prime, so that it meets every phase of a scene that repeats.
};

typedef struct body_record {
    bench_handle handle;
    bool is_dynamic; ///< And not removed.
} body_record;

typedef struct joint_record {
    part a, b;
    sw_vec2 on_a, on_b;
} joint_record;

static struct {
    const bench_rig *rig;
    const bench_run *run;
    const char *name;
    float size, bin_half_width;
    body_record *bodies;
    joint_record *joints;
    int body_count, joint_count, steps, gap_count;
    double total_ms, worst_ms, gap_sum;
    float worst_gap;
} stage;

void stage_play(const staged_scene *scene, float size, const bench_rig *rig, const bench_run *run)
{
    stage.rig = rig;
    stage.run = run;
    stage.name = scene->name;
    stage.size = size;
    scene->play();
    // The mean, where the other scenes give the median, since these change as they run.
    printf(" step_ms=%.5f step_max_ms=%.4f bodies=%d", stage.total_ms / (stage.steps - 1),
           stage.worst_ms, stage.body_count);
    bench_end_line(rig->checksum);
    rig->close();
    free(stage.bodies);
    free(stage.joints);
}

float stage_size(void)
{
    return stage.size;
}

int scaled(int count)
{
    long result = lroundf((float)count * stage.size);
    return result > 1 ? (int)result : 1;
}

// ---- Building ----

// Makes room for one more item. An array is full when its count is 0 or a power of two.
static void *with_room(void *items, int count, size_t item_size)
{
    if (count & (count - 1)) {
        return items;
    }
    void *larger = bench_allocate(2 * (size_t)count, item_size);
    if (items) {
        memcpy(larger, items, (size_t)count * item_size);
    }
    free(items);
    return larger;
}

void open_world(float gravity, bool sleep)
{
    const bench_scene settings = {.gravity = gravity, .sleep = sleep};
    bench_run run = *stage.run;
    run.scene = &settings;
    printf("engine=%s", stage.rig->open(&run));
    printf(" scene=%s size=%g", stage.name, (double)stage.size);
}

part add_part(bench_body_def def)
{
    stage.bodies = with_room(stage.bodies, stage.body_count, sizeof *stage.bodies);
    stage.bodies[stage.body_count] =
        (body_record){stage.rig->add_body(def), def.type == SW_BODY_DYNAMIC};
    return stage.body_count++;
}

void remove_part(part body)
{
    stage.rig->remove_body(stage.bodies[body].handle);
    stage.bodies[body].is_dynamic = false;
}

void add_shape(part body, sw_geometry geometry, bench_material material)
{
    stage.rig->add_shape(stage.bodies[body].handle, geometry, material);
}

void add_box(part body, sw_vec2 center, float width, float height, bench_material material)
{
    sw_geometry box = sw_box(width, height);
    box.offset = center;
    add_shape(body, box, material);
}

static bench_anchor anchor_at(part body, sw_vec2 pivot)
{
    sw_vec2 origin = position_of(body);
    return (bench_anchor){stage.bodies[body].handle, {pivot.x - origin.x, pivot.y - origin.y}};
}

void add_joint(part a, part b, sw_vec2 pivot, bench_joint joint)
{
    bench_anchor on_a = anchor_at(a, pivot);
    bench_anchor on_b = anchor_at(b, pivot);
    stage.rig->add_joint(on_a, on_b, joint);
    stage.joints = with_room(stage.joints, stage.joint_count, sizeof *stage.joints);
    stage.joints[stage.joint_count++] = (joint_record){a, b, on_a.point, on_b.point};
}

part add_level(void)
{
    return add_part((bench_body_def){.type = SW_BODY_STATIC});
}

void add_ground(sw_vec2 center, float width, float height)
{
    add_box(add_level(), center, width, height, WOOD);
}

void add_bin(int half_width, int height)
{
    part level = add_level();
    for (int x = -half_width; x <= half_width; x++) {
        add_box(level, sw_v2((float)x, 0), 1.1f, 1, WOOD);
    }
    for (int y = 1; y <= height; y++) {
        add_box(level, sw_v2((float)-half_width, (float)y), 1, 1.1f, WOOD);
        add_box(level, sw_v2((float)half_width, (float)y), 1, 1.1f, WOOD);
    }
    stage.bin_half_width = (float)half_width;
}

part add_dynamic(sw_vec2 position, sw_geometry geometry, bench_material material)
{
    part body = add_part((bench_body_def){.type = SW_BODY_DYNAMIC, .position = position});
    add_shape(body, geometry, material);
    return body;
}

part add_link(sw_vec2 from, sw_vec2 to, float radius, bench_material material)
{
    sw_vec2 half = {(to.x - from.x) / 2, (to.y - from.y) / 2};
    return add_dynamic(sw_v2((from.x + to.x) / 2, (from.y + to.y) / 2),
                       sw_capsule(sw_v2(-half.x, -half.y), half, radius), material);
}

sw_vec2 polar(float radius, float degrees)
{
    float angle = degrees * PI / 180;
    return sw_v2(radius * cosf(angle), radius * sinf(angle));
}

// ---- Stepping and measuring ----

void run_steps(int count, void (*before)(int step), void (*after)(int step))
{
    static volatile double read;
    for (int step = 0; step < count; step++) {
        double start = bench_now_ms(stage.run);
        if (before) {
            before(step);
        }
        read = read + stage.rig->step();
        double took = bench_now_ms(stage.run) - start;
        // The first step builds the engine's world.
        if (stage.steps++ > 0) {
            stage.total_ms += took;
            stage.worst_ms = fmax(stage.worst_ms, took);
        }
        if (after) {
            after(step);
        }
    }
}

// NaN would pass every comparison by which an error is found, and so would count as none.
static bench_state state_of(part body)
{
    bench_state state = stage.rig->get_state(stage.bodies[body].handle);
    if (!isfinite(state.pose.position.x + state.pose.position.y + state.pose.rotation.c +
                  state.velocity.linear.x + state.velocity.linear.y + state.velocity.angular)) {
        fprintf(stderr, "%s: body %d is not finite after %d steps\n", stage.name, body,
                stage.steps);
        exit(1);
    }
    return state;
}

void set_velocity(part body, sw_vec2 velocity)
{
    stage.rig->set_velocity(stage.bodies[body].handle, velocity);
}

bench_velocity velocity_of(part body)
{
    return state_of(body).velocity;
}

sw_vec2 position_of(part body)
{
    return state_of(body).pose.position;
}

float distance_between(sw_vec2 a, sw_vec2 b)
{
    return hypotf(a.x - b.x, a.y - b.y);
}

static sw_vec2 to_world(part body, sw_vec2 point)
{
    sw_pose pose = state_of(body).pose;
    return sw_v2(pose.position.x + pose.rotation.c * point.x - pose.rotation.s * point.y,
                 pose.position.y + pose.rotation.s * point.x + pose.rotation.c * point.y);
}

float widest_gap(void)
{
    float widest = 0;
    for (int i = 0; i < stage.joint_count; i++) {
        const joint_record *joint = &stage.joints[i];
        if (stage.bodies[joint->b].is_dynamic) {
            widest = fmaxf(widest, distance_between(to_world(joint->a, joint->on_a),
                                                    to_world(joint->b, joint->on_b)));
        }
    }
    return widest;
}

static void sample_gap(int step)
{
    if (step % STEPS_BETWEEN_GAPS == 0) {
        float gap = widest_gap();
        stage.gap_sum += gap;
        stage.worst_gap = fmaxf(stage.worst_gap, gap);
        stage.gap_count++;
    }
}

void run_jointed_steps(int count, void (*before)(int step))
{
    run_steps(count, before, sample_gap);
    float last = widest_gap();
    report("gap_mm", MM * last);
    report("gap_mean_mm", MM * stage.gap_sum / stage.gap_count);
    report("gap_max_mm", MM * fmaxf(stage.worst_gap, last));
}

float mean_height(void)
{
    double sum = 0;
    int count = 0;
    for (part body = 0; body < stage.body_count; body++) {
        if (stage.bodies[body].is_dynamic) {
            sum += position_of(body).y;
            count++;
        }
    }
    return (float)(sum / count);
}

void report(const char *key, double value)
{
    printf(" %s=%.5g", key, value);
}

void report_escaped(bool (*is_inside)(sw_vec2 point))
{
    int count = 0;
    for (part body = 0; body < stage.body_count; body++) {
        count += stage.bodies[body].is_dynamic && !is_inside(position_of(body));
    }
    report("escaped", count);
}

bool is_in_bin(sw_vec2 point)
{
    return point.y > 0 && (fabsf(point.x) < stage.bin_half_width || point.y > ABOVE_BIN);
}
