// The narrow phase: its kernels against the core's exact distances, and what it remembers of pairs.
#include "grid_tests.h"

#include "geometry/vec.h"

enum {
    PAIRS = 600,
    KINDS = 7,
    BOX = 1
};

static sw_geometry random_geometry(uint32_t *seed, int kind, sw_vec2 *points)
{
    float size = random_in(seed, 0.1f, 1);
    uint32_t count = 3 + (uint32_t)random_in(seed, 0, 5.99f);
    for (uint32_t i = 0; i < count; i++) {
        float angle = 6.2831853f * ((float)i + random_in(seed, 0, 0.4f)) / (float)count;
        points[i] = sw_v2(size * cosf(angle), 0.6f * size * sinf(angle));
    }
    const sw_geometry kinds[KINDS] = {sw_circle(size),
                                      sw_box(size, random_in(seed, 0.1f, 2)),
                                      sw_capsule(points[0], points[1], size / 3),
                                      sw_polygon(points, count),
                                      sw_rounded_polygon(points, count, size / 4),
                                      sw_rounded_box(size, 0.3f, 0.1f),
                                      sw_segment(points[0], points[1])};
    return WITH(kinds[kind], .offset = sw_v2(random_in(seed, -0.3f, 0.3f), 0.2f));
}

typedef struct near_pair {
    sw_hit exact;
    sw_substep_contact contact;
    uint32_t contacts;
    bool is_two_boxes;
} near_pair;

// Puts two random shapes from 1 cm inside each other to 1.5 cm apart. Half are square to the axes,
// since sides that are parallel and corners that are level are the hard cases.
static near_pair add_near_pair(sw_world *world, uint32_t *seed, uint32_t index)
{
    sw_vec2 at = sw_v2(10 * (float)(index % 25), 10 * floorf((float)index / 25));
    sw_body_id bodies[2];
    sw_shape_id shapes[2];
    float angles[2];
    int kinds[2] = {(int)(index % KINDS), (int)(index / KINDS % (KINDS - 1))};
    for (int i = 0; i < 2; i++) {
        sw_vec2 points[8];
        angles[i] = index % 2 ? random_in(seed, -3, 3) : 0;
        bodies[i] = add_body_with(world, i ? SW_BODY_DYNAMIC : SW_BODY_KINEMATIC, at.x, at.y,
                                  NO_SHAPE, .body.angle = angles[i], .body.user_data = index);
        shapes[i] = add_shape(world, bodies[i], random_geometry(seed, kinds[i], points));
    }
    float bearing = random_in(seed, 0, 6.3f);
    at = sw_v2(at.x + 4 * cosf(bearing), at.y + 4 * sinf(bearing));
    float gap = random_in(seed, -0.01f, 0.015f);
    near_pair pair = {.is_two_boxes = kinds[0] == BOX && kinds[1] == BOX};
    for (int i = 0; i < 2; i++) {
        must(sw_body_teleport(world, bodies[1], at, angles[1]));
        must(sw_query_distance(world, shapes[1], shapes[0], &pair.exact, sizeof pair.exact));
        at.x += pair.exact.normal.x * (gap - pair.exact.distance);
        at.y += pair.exact.normal.y * (gap - pair.exact.distance);
    }
    return pair;
}

static void keep_first_contacts(void *context, sw_substep *substep, uint32_t index, float dt)
{
    (void)dt;
    near_pair *pairs = context;
    for (uint32_t i = 0; index == 0 && i < sw_substep_contact_count(substep); i++) {
        sw_substep_contact contact;
        must(sw_substep_get_contact(substep, i, &contact, sizeof contact));
        pairs[contact.body_data_a].contact = contact;
        pairs[contact.body_data_a].contacts++;
    }
}

// A face stands in for a corner that is up to 0.5 mm nearer, and A's face for one of B's that is up
// to 0.25 mm further out. Two sharp boxes have no contact between their corners.
static bool is_right(const near_pair *pair)
{
    const float tolerance = 0.0008f;
    float gap = pair->exact.distance;
    if (pair->is_two_boxes && gap > 0) {
        return pair->contacts == 0 || -pair->contact.depth > gap - tolerance;
    }
    float cosine = swg_dot(pair->contact.normal, pair->exact.normal);
    return pair->contacts == 1 && fabsf(pair->contact.depth + gap) < tolerance &&
           (gap < 0.005f || cosine > gap / (gap + tolerance));
}

START_TEST(contacts_have_the_exact_distance_and_the_same_bits_at_every_width)
{
    static const char *const widths[] = {"grid:vector=0", "grid:vector=1", "grid:vector=2", "grid"};
    uint64_t checksums[4];
    for (int width = 0; width < 4; width++) {
        static near_pair pairs[PAIRS];
        uint32_t seed = 1 + (uint32_t)_i;
        sw_world *world = make_world(widths[width], 0);
        for (uint32_t i = 0; i < PAIRS; i++) {
            pairs[i] = add_near_pair(world, &seed, i);
        }
        assert_ok(sw_world_set_mid_step(world, keep_first_contacts, pairs));
        run_ticks(world, 1, 0);
        for (uint32_t i = 0; i < PAIRS; i++) {
            if (!is_right(&pairs[i])) {
                ck_abort_msg("pair %u is %g apart, but has %u contacts of depth %g", i,
                             (double)pairs[i].exact.distance, pairs[i].contacts,
                             (double)pairs[i].contact.depth);
            }
        }
        checksums[width] = sw_world_checksum(world);
        ck_assert_uint_eq(checksums[width], checksums[0]);
        sw_world_destroy(world);
    }
}
END_TEST

// Just before the crest, the box's base and the ramp separate the two almost equally, and the crest
// is level with the base. Each start meets it at another distance, with either shape as A.
START_TEST(box_slides_over_the_crest_of_a_gentle_ramp)
{
    const float slope = (const float[]){0.005f, 0.05f, 0.3f}[_i];
    const sw_vec2 ramp[] = {{-4, -4 * slope}, {-4, -3}, {8, -3}, {8, 0}, {0, 0}};
    for (int start = 0; start < 200; start++) {
        sw_world *world = make_world("grid", -10);
        float front = -0.5f - 0.00025f * (float)start;
        sw_body_id box = {0};
        for (int turn = 0; turn < 2; turn++) {
            if (turn == start % 2) {
                add_body_with(world, SW_BODY_STATIC, 0, 0, sw_polygon(ramp, 5),
                              .shape.material.friction = 0);
            } else {
                box = add_body_with(world, SW_BODY_DYNAMIC, front - 0.25f, front * slope + 0.25f,
                                    sw_box(0.5f, 0.5f), .body.flags = SW_BODY_FIXED_ROTATION,
                                    .body.velocity = sw_v2(3, 3 * slope));
            }
        }
        run_ticks(world, 20, 0);
        ck_assert_float_gt(state_of(world, box).velocity.x, 2);
        sw_world_destroy(world);
    }
}
END_TEST

// Floats cannot tell which of two sides that are nearly in line a body is over, nor which of them
// faces it more directly.
START_TEST(shapes_slide_smoothly_over_sides_that_are_nearly_in_line)
{
    const sw_geometry shapes[] = {
        sw_circle(0.25f), sw_capsule(sw_v2(-0.25f, 0), sw_v2(0.25f, 0), 0.25f), sw_box(0.5f, 0.5f)};
    const float length = _i ? 3 : 200;
    uint32_t seed = 1;
    for (int round = 0; round < 40; round++) {
        float drop = length * random_in(&seed, 1e-5f, 1e-4f);
        const sw_vec2 ground[] = {
            {-length, -drop}, {-length, -2}, {length, -2}, {length, 0}, {0, 0}};
        float angle = round % 2 ? random_in(&seed, -3, 3) : 0;
        sw_pose frame = {{0, 0}, {cosf(angle), sinf(angle)}};
        sw_vec2 start = swg_to_world(frame, sw_v2(random_in(&seed, -1, -0.9f), 0.25f));
        sw_vec2 velocity = swg_to_world(frame, sw_v2(2, 0));
        sw_world *world =
            make_world_with("grid", 0, .settings.gravity = swg_to_world(frame, sw_v2(0, -10)));
        sw_body_id body =
            add_body_with(world, SW_BODY_DYNAMIC, start.x, start.y, shapes[_i], .body.angle = angle,
                          .body.velocity = velocity, .body.flags = SW_BODY_FIXED_ROTATION);
        add_body_with(world, SW_BODY_STATIC, 0, 0, sw_polygon(ground, 5), .body.angle = angle,
                      .shape.material.friction = 0);
        for (int tick = 0; tick < 55; tick++) {
            run_ticks(world, 1, 0);
            ck_assert_float_lt(swg_length(swg_sub(state_of(world, body).velocity, velocity)),
                               0.06f);
        }
        sw_world_destroy(world);
    }
}
END_TEST

enum {
    BY_ENDING_THE_JOINT,
    BY_A_NEW_BODY_UNDER_THE_SAME_ID,
    BY_RESTORING,
    WAYS
};

// Grid remembers that two joined bodies may not collide, and must forget that when they may again.
START_TEST(pair_that_was_refused_collides_once_it_may)
{
    sw_world *world = make_world("grid", 0);
    sw_body_id a = add_body(world, SW_BODY_DYNAMIC, 0, 0, sw_box(1, 1));
    sw_body_id b = add_body(world, SW_BODY_DYNAMIC, 0.9f, 0, sw_box(1, 1));
    blob before = take_snapshot(world);
    sw_joint_id joint = add_joint(world, SW_JOINT_REVOLUTE, a, b, .anchor_a.x = 0.9f);
    run_ticks(world, 5, 0);
    ck_assert_uint_eq(contacts_of(world, a), 0);
    if (_i == BY_ENDING_THE_JOINT) {
        assert_ok(sw_joint_destroy(world, joint));
    } else if (_i == BY_A_NEW_BODY_UNDER_THE_SAME_ID) {
        assert_ok(sw_body_destroy(world, b));
        add_body(world, SW_BODY_DYNAMIC, 0.9f, 0, sw_box(1, 1));
    } else {
        assert_ok(sw_world_restore(world, before.data, before.size));
    }
    run_ticks(world, 1, 0);
    ck_assert_uint_eq(contacts_of(world, a), 1);
    free(before.data);
    sw_world_destroy(world);
}
END_TEST

void add_contact_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "contacts");
    tcase_add_loop_test(tcase, contacts_have_the_exact_distance_and_the_same_bits_at_every_width, 0,
                        8);
    tcase_add_loop_test(tcase, box_slides_over_the_crest_of_a_gentle_ramp, 0, 3);
    tcase_add_loop_test(tcase, shapes_slide_smoothly_over_sides_that_are_nearly_in_line, 0, 3);
    tcase_add_loop_test(tcase, pair_that_was_refused_collides_once_it_may, 0, WAYS);
}
