// Bodies of many shapes, which lose them one by one.
#include "builder.h"

#include <stdlib.h>

enum {
    SHAPES = 24,
    ENTERS = SW_EVENT_COLLISION_ENTER | SW_EVENT_TRIGGER_ENTER,
    EXITS = SW_EVENT_COLLISION_EXIT | SW_EVENT_TRIGGER_EXIT
};

static uint32_t count_contacts(const sw_world *world, sw_body_id body)
{
    uint32_t count;
    must(sw_body_list_contacts(world, body, (sw_buffer){0}, &count));
    return count;
}

// A row of unit boxes, 2 m apart.
static sw_body_id add_comb(sw_world *world, uint32_t type, float y, uint32_t flags,
                           sw_shape_id shapes[SHAPES])
{
    sw_body_id body = add_body(world, type, 0, y, NO_SHAPE);
    for (int i = 0; i < SHAPES; i++) {
        shapes[i] = add_shape(world, body, sw_box(1, 1), .geometry.offset.x = 2 * (float)i,
                              .flags = flags, .user_data = (uint64_t)i);
    }
    return body;
}

START_TEST(each_destroyed_shape_ends_only_its_own_pair_or_overlap)
{
    for (int is_trigger = 0; is_trigger < 2; is_trigger++) {
        sw_world *world = make_world(providers[_i], 0);
        sw_shape_id shapes[SHAPES];
        add_comb(world, SW_BODY_STATIC, 0, is_trigger ? SW_SHAPE_TRIGGER : 0, shapes);
        for (int i = 0; i < SHAPES; i++) {
            add_body(world, SW_BODY_DYNAMIC, 2 * (float)i, is_trigger ? 0 : 1, sw_box(1, 1));
        }
        ck_assert_int_eq(run_ticks(world, 2, ENTERS), SHAPES);
        for (int first = 0; first < 3; first++) {
            for (int i = first; i < SHAPES; i += 3) {
                must(sw_shape_destroy(world, shapes[i]));
            }
            ck_assert_int_eq(run_ticks(world, 1, EXITS), SHAPES / 3);
            for (int i = 0; i < SHAPES / 3; i++) {
                const sw_event *event = SW_AT(sw_event, sw_world_events(world), (uint32_t)i);
                ck_assert_uint_eq(event->shape_data_a, (uint64_t)(first + 3 * i));
            }
        }
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(a_shape_that_is_added_after_one_was_destroyed_loses_its_pair_too)
{
    for (int is_trigger = 0; is_trigger < 2; is_trigger++) {
        sw_world *world = make_world(providers[_i], 0);
        sw_shape_id shapes[SHAPES];
        uint32_t flags = is_trigger ? SW_SHAPE_TRIGGER : 0;
        sw_body_id comb = add_comb(world, SW_BODY_STATIC, 0, flags, shapes);
        add_body(world, SW_BODY_DYNAMIC, 0, is_trigger ? 0 : 1, sw_box(1, 1));
        run_ticks(world, 2, 0);
        must(sw_shape_destroy(world, shapes[5]));
        sw_shape_id added =
            add_shape(world, comb, sw_box(1, 1), .geometry.offset.x = -9, .flags = flags);
        add_body(world, SW_BODY_DYNAMIC, -9, is_trigger ? 0 : 1, sw_box(1, 1));
        ck_assert_int_eq(run_ticks(world, 2, ENTERS), 1);
        must(sw_shape_destroy(world, added));
        ck_assert_int_eq(run_ticks(world, 1, EXITS), 1);
        sw_world_destroy(world);
    }
}
END_TEST

START_TEST(two_compound_bodies_touch_until_the_last_two_shapes_part)
{
    for (uint32_t seed = 1; seed <= 8; seed++) {
        sw_world *world = make_world(providers[_i], 0);
        sw_shape_id shapes[2][SHAPES];
        add_comb(world, SW_BODY_STATIC, 0, 0, shapes[0]);
        sw_body_id upper = add_comb(world, SW_BODY_DYNAMIC, 1, 0, shapes[1]);
        ck_assert_int_eq(run_ticks(world, 2, ENTERS), 1);
        uint32_t random = seed;
        for (int left = SHAPES; left > 0; left--) {
            ck_assert_uint_eq(count_contacts(world, upper), 1);
            int at = (int)random_in(&random, 0, (float)left), side = random_in(&random, 0, 2) < 1;
            must(sw_shape_destroy(world, shapes[side][at]));
            shapes[0][at] = shapes[0][left - 1];
            shapes[1][at] = shapes[1][left - 1];
            if (left % 7 == 0) {
                blob save = take_save(world);
                must(sw_world_load(world, save.data, save.size));
                free(save.data);
                ck_assert_int_eq(run_ticks(world, 1, ENTERS | EXITS), 0);
            }
        }
        ck_assert_uint_eq(count_contacts(world, upper), 0);
        ck_assert_int_eq(run_ticks(world, 2, EXITS), 1);
        sw_world_destroy(world);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("compound");
    TCase *tcase = add_case(suite, "compound");
    add_provider_test(tcase, each_destroyed_shape_ends_only_its_own_pair_or_overlap);
    add_provider_test(tcase, a_shape_that_is_added_after_one_was_destroyed_loses_its_pair_too);
    add_provider_test(tcase, two_compound_bodies_touch_until_the_last_two_shapes_part);
    return suite;
}
