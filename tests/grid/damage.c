// Refused memory and damaged snapshots, given straight to the provider's table. The core would
// catch the damage by its checksum, and retry in its own way after a refusal.
#include "grid_tests.h"

#include <swivel/provider.h>

#include <dlfcn.h>

enum {
    BODIES = 14,
    TICKS = 75,
    ROOM = 1 << 15,
};

typedef struct rig {
    test_heap heap;
    sw_host host;
    const IPhysicsProvider *table;
    const sw_snapshot_extension *snapshots;
    const sw_joints_extension *joints;
    const sw_sleep_extension *sleep;
    sw_backend *backend;
    int refusals;
} rig;

static sw_result pass_on(void *context, sw_result code, const char *message)
{
    (void)context;
    (void)message;
    return code;
}

static double no_time(void *context)
{
    (void)context;
    return 0;
}

static bool all_collide(void *context, uint32_t a, uint32_t b)
{
    (void)context;
    return a != b;
}

static bool all_hold(void *context, uint32_t a, uint32_t b, sw_vec2 normal)
{
    (void)normal;
    return all_collide(context, a, b);
}

// Makes a call again if memory was refused, which must have changed nothing.
#define INSIST(r, call)               \
    while ((call) == SW_ERR_MEMORY) { \
        (r)->refusals++;              \
    }

static void open_rig(rig *r, long fail_at)
{
    static const sw_task_runner alone = {NULL, NULL, NULL, 1};
    static const double options[] = {0, 2};
    sw_provider_info info;
    assert_ok(sw_provider_find("grid", &info, sizeof info));
    sw_provider_entry_fn *entry;
    void *symbol = dlsym(dlopen(info.path, RTLD_NOW), "sw_provider_entry");
    memcpy(&entry, &symbol, sizeof entry);
    *r = (rig){.table = entry(SW_PROVIDER_ABI_MAJOR)};
    test_heap_init(&r->heap);
    r->heap.fail_at = fail_at;
    r->host = (sw_host){sizeof r->host, 0,       NULL,        &r->heap.allocator, &alone, NULL,
                        pass_on,        no_time, all_collide, all_hold,           NULL};
    r->snapshots = r->table->get_extension(SW_SNAPSHOT_ID);
    r->joints = r->table->get_extension(SW_JOINTS_ID);
    r->sleep = r->table->get_extension(SW_SLEEP_ID);
    INSIST(r, r->table->create_world(&r->host, options, &r->backend));
    sw_provider_settings settings = {
        sizeof settings, SW_WORLD_SLEEP | SW_WORLD_CONTINUOUS, {0, -10}, 4, 0.2f, 1, 400};
    r->table->configure(r->backend, &settings);
}

static void close_rig(rig *r)
{
    r->table->destroy_world(r->backend);
    ck_assert_int_eq(r->heap.bytes, 0);
}

// Body 0 is the floor, the last falls on the sleeping row between, and every third is a capsule.
static void add_row(rig *r)
{
    for (uint32_t id = 0; id < BODIES; id++) {
        sw_vec2 at = id == BODIES - 1 ? sw_v2(2, 4) : sw_v2((float)id, id ? 0.5f : -50);
        sw_provider_body body = {sizeof body,
                                 id ? SW_BODY_DYNAMIC : SW_BODY_STATIC,
                                 .pose = {at, {1, 0}},
                                 .mass = id ? 1.0f : 0,
                                 .inertia = id % 2 ? 0.1f : 0,
                                 .gravity_scale = 1,
                                 .sleep_speed = id == 5 ? 0.1f : -1};
        sw_provider_shape shape = {sizeof shape,
                                   id,
                                   .material = {0.5f, 0, 1, 0},
                                   .primitive = {SW_PRIMITIVE_CIRCLE, 1, .radius = 0.5f},
                                   .rolling_resistance = id == 7 ? 0.1f : 0,
                                   .friction_combine = id == 4 ? SW_COMBINE_MIN : 0};
        if (id == 0) {
            shape.primitive =
                (sw_primitive){SW_PRIMITIVE_PLANE, 1, 0, {{0, 50}}, {{0, 1}}, {{0, 0}}};
        } else if (id % 3 == 0) {
            shape.primitive =
                (sw_primitive){SW_PRIMITIVE_CAPSULE, 2,       0.3f, {{0, -0.2f}, {0, 0.2f}},
                               {{1, 0}, {-1, 0}},    {{0, 0}}};
        }
        INSIST(r, r->table->create_body(r->backend, id, &body));
        INSIST(r, r->table->create_shape(r->backend, id, &shape));
    }
    for (uint32_t id = 0; id < 3; id++) {
        sw_provider_joint joint = {sizeof joint, SW_JOINT_DISTANCE, 0, id + 1, id + 2, .length = 1};
        INSIST(r, r->joints->create_joint(r->backend, id, &joint));
    }
    const sw_provider_joint drives[] = {
        {sizeof *drives, SW_JOINT_MOTOR_JOINT, 0, 0, 1, .max_force = 1, .max_torque = 1},
        {sizeof *drives, SW_JOINT_WHEEL, 0, SW_NO_ID, 2, .anchor_a = {2, 0.5f}, .axis = {0, 1}},
        {sizeof *drives, SW_JOINT_DISTANCE, SW_JOINT_MOTOR, 4, 5, .max_force = 10},
    };
    for (uint32_t i = 0; i < 3; i++) {
        INSIST(r, r->joints->create_joint(r->backend, 3 + i, &drives[i]));
    }
    // Destroy one of each, so that every free list holds something.
    r->table->destroy_shape(r->backend, 9);
    r->table->destroy_body(r->backend, 9);
    r->joints->destroy_joint(r->backend, 1);
    static const uint32_t sleepers[] = {10, 11, 12};
    INSIST(r, r->sleep->put_to_sleep(r->backend, SW_SPAN(sleepers, 3)));
}

static uint32_t run_rig(rig *r, int ticks)
{
    uint32_t reported = 0;
    for (int tick = 0; tick < ticks; tick++) {
        sw_provider_force force = {BODIES - 1, {0, -1}, 0, {0, -0.01f}};
        sw_provider_report report = {.struct_size = sizeof report};
        INSIST(r, r->table->step(r->backend, TICK, SW_SPAN(&force, 1), &report));
        reported =
            reported * 31 + report.moved.count + 5 * report.began.count + 7 * report.ended.count;
    }
    return reported;
}

static uint32_t whole_life(rig *r, char *bytes, size_t *size)
{
    add_row(r);
    uint32_t reported = run_rig(r, TICKS / 2);
    *size = r->snapshots->save(r->backend, bytes, ROOM);
    INSIST(r, r->snapshots->restore(r->backend, bytes, *size));
    reported ^= run_rig(r, TICKS / 2);
    *size = r->snapshots->save(r->backend, bytes, ROOM);
    return reported;
}

START_TEST(any_refused_allocation_changes_nothing)
{
    static char clean[ROOM];
    static char hindered[ROOM];
    size_t clean_size;
    size_t size;
    rig r;
    open_rig(&r, 0);
    uint32_t reported = whole_life(&r, clean, &clean_size);
    long calls = r.heap.calls;
    close_rig(&r);
    ck_assert_uint_le(clean_size, ROOM);
    for (long fail_at = 1; fail_at <= calls; fail_at++) {
        open_rig(&r, fail_at);
        ck_assert_uint_eq(whole_life(&r, hindered, &size), reported);
        ck_assert_int_eq(r.refusals, 1);
        ck_assert_msg(size == clean_size && memcmp(hindered, clean, size) == 0,
                      "refusing allocation %ld changed the outcome", fail_at);
        close_rig(&r);
    }
}
END_TEST

// Whatever is accepted must then be safe to step and to take apart, which the sanitizers watch.
static bool survives_restore(rig *r, const char *bytes, size_t size)
{
    if (r->snapshots->restore(r->backend, bytes, size) != SW_OK) {
        return false;
    }
    run_rig(r, 1);
    static const uint32_t sleepers[] = {1, 2, 3, BODIES - 1};
    r->sleep->put_to_sleep(r->backend, SW_SPAN(sleepers, 4));
    run_rig(r, 1);
    for (uint32_t id = 0; id < BODIES; id++) {
        r->table->destroy_body(r->backend, id);
    }
    run_rig(r, 1);
    return true;
}

START_TEST(snapshot_with_any_word_damaged_is_refused_or_harmless)
{
    static const uint32_t words[] = {0, 1, 2, 13, 0x40000001, 0x7F800000, 0xFEFFFFFF, SW_NO_ID};
    static char good[ROOM];
    static char bad[ROOM];
    rig r;
    open_rig(&r, 0);
    add_row(&r);
    // While the row sleeps, and when it has just been woken.
    run_rig(&r, _i ? 47 : 30);
    size_t size = r.snapshots->save(r.backend, good, ROOM);
    int refused = 0;
    for (size_t at = 0; at < size; at += sizeof *words) {
        for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
            memcpy(bad, good, size);
            memcpy(bad + at, &words[i], sizeof *words);
            refused += !survives_restore(&r, bad, size);
        }
    }
    ck_assert_int_gt(refused, 1000);

    ck_assert_int_eq(r.snapshots->restore(r.backend, good, size), SW_OK);
    for (size_t cut = 0; cut < size; cut += 97) {
        ck_assert_int_eq(r.snapshots->restore(r.backend, good, cut), SW_ERR_FORMAT);
    }
    ck_assert_uint_eq(r.snapshots->save(r.backend, bad + 1, ROOM - 1), size);
    ck_assert_mem_eq(bad + 1, good, size);
    close_rig(&r);
}
END_TEST

// Each definition ends where release 1.0's did, and what lies beyond it is not the plugin's to
// read.
START_TEST(fields_past_an_old_hosts_structs_are_not_read)
{
    static char snapshots[2][ROOM];
    size_t size = 0;
    for (int i = 0; i < 2; i++) {
        float beyond = i ? 7 : 0;
        rig r;
        open_rig(&r, 0);
        for (uint32_t id = 0; id < 2; id++) {
            sw_provider_body body = {offsetof(sw_provider_body, sleep_speed), SW_BODY_DYNAMIC,
                                     .pose = {{(float)id, 0}, {1, 0}}, .mass = 1,
                                     .sleep_speed = beyond};
            sw_provider_shape shape = {offsetof(sw_provider_shape, rolling_resistance), id,
                                       .primitive = {SW_PRIMITIVE_CIRCLE, 1, .radius = 0.5f},
                                       .rolling_resistance = beyond,
                                       .friction_combine = (uint32_t)i};
            ck_assert_int_eq(r.table->create_body(r.backend, id, &body), SW_OK);
            ck_assert_int_eq(r.table->create_shape(r.backend, id, &shape), SW_OK);
        }
        sw_provider_joint joint = {offsetof(sw_provider_joint, spring_target),
                                   SW_JOINT_REVOLUTE,
                                   SW_JOINT_SPRING,
                                   0,
                                   1,
                                   .hertz = 1,
                                   .spring_target = beyond};
        ck_assert_int_eq(r.joints->create_joint(r.backend, 0, &joint), SW_OK);
        ck_assert_int_eq(r.joints->update_joint(r.backend, 0, &joint), SW_OK);
        size = r.snapshots->save(r.backend, snapshots[i], ROOM);
        close_rig(&r);
    }
    ck_assert_mem_eq(snapshots[0], snapshots[1], size);
}
END_TEST

void add_damage_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "damage");
    tcase_add_test(tcase, any_refused_allocation_changes_nothing);
    tcase_add_test(tcase, fields_past_an_old_hosts_structs_are_not_read);
    tcase_add_loop_test(tcase, snapshot_with_any_word_damaged_is_refused_or_harmless, 0, 2);
}
