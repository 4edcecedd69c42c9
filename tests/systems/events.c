// Events, contact lists and trigger areas, in terms of entities.
#include "stage.h"

#include <math.h>

static bool is_between(const sw_entity_event *event, sw_entity a, sw_entity b)
{
    return event && ((event->a.bits == a.bits && event->b.bits == b.bits) ||
                     (event->a.bits == b.bits && event->b.bits == a.bits));
}

START_TEST(despawn_gives_an_exit_that_names_the_old_entity)
{
    sw_ecs *ecs = make_stage(providers[_i], -10);
    sw_entity floor = add_ground(ecs);
    sw_entity box = add_entity(ecs, SW_BODY_DYNAMIC, 0, 0.5f, sw_box(1, 1));
    tick(ecs, 1, 0);
    ck_assert(is_between(event_of(ecs, SW_EVENT_COLLISION_ENTER), floor, box));
    must(sw_ecs_despawn(ecs, box));
    add_entity(ecs, SW_BODY_DYNAMIC, 0, 9, sw_box(1, 1));
    tick(ecs, 1, 0);
    ck_assert(is_between(event_of(ecs, SW_EVENT_COLLISION_EXIT), floor, box));
    ck_assert_uint_eq(counts_of(ecs).bodies, 2);
    sw_ecs_destroy(ecs);
}
END_TEST

START_TEST(contacts_component_lists_what_touches_from_its_side)
{
    sw_ecs *ecs = make_stage(providers[_i], -10);
    sw_entity floor = add_ground(ecs);
    sw_entity plank = add_entity(ecs, SW_BODY_DYNAMIC, 0, 0.5f, sw_box(30, 1));
    must(sw_ecs_set(ecs, plank, SW_CONTACTS, NULL, 0));
    for (int i = 0; i < 12; i++) {
        add_entity(ecs, SW_BODY_DYNAMIC, (float)(2 * i - 11), 1.5f, sw_box(1, 1));
    }
    tick(ecs, 90, 0);
    sw_span contacts = sw_ecs_get_list(ecs, plank, SW_CONTACTS);
    ck_assert_uint_eq(contacts.count, 13);
    for (uint32_t i = 0; i < contacts.count; i++) {
        const sw_entity_event *contact = SW_AT(sw_entity_event, contacts, i);
        assert_entity(contact->b, plank);
        ck_assert_float_eq_tol(contact->normal.y, contact->a.bits == floor.bits ? 1 : -1, 1e-3f);
    }
    ck_assert(!sw_ecs_has(ecs, floor, SW_CONTACTS));
    must(sw_physics_teleport(ecs, plank, sw_v2(0, 50), 0));
    tick(ecs, 1, 0);
    ck_assert_uint_eq(sw_ecs_get_list(ecs, plank, SW_CONTACTS).count, 0);
    sw_ecs_destroy(ecs);
}
END_TEST

START_TEST(broken_joint_names_its_entity_and_loses_its_component)
{
    sw_ecs *ecs = make_stage(providers[_i], -10);
    sw_entity hook = add_entity(ecs, SW_BODY_STATIC, 0, 0, sw_circle(0.1f));
    sw_entity bob = add_entity(ecs, SW_BODY_DYNAMIC, 0, -2, sw_box(1, 1));
    sw_joint joint = sw_joint_default(SW_JOINT_DISTANCE, hook, bob);
    joint.break_force = 5;
    must(SW_SET(ecs, hook, SW_JOINT, joint));
    for (int i = 0; i < 30 && !tick(ecs, 1, SW_EVENT_JOINT_BROKEN); i++) {
    }
    ck_assert_ptr_nonnull(event_of(ecs, SW_EVENT_JOINT_BROKEN));
    assert_entity(event_of(ecs, SW_EVENT_JOINT_BROKEN)->a, hook);
    ck_assert(!sw_ecs_has(ecs, hook, SW_JOINT));
    ck_assert_int_eq(tick(ecs, 30, SW_EVENT_JOINT_BROKEN), 0);
    sw_ecs_destroy(ecs);
}
END_TEST

START_TEST(body_out_of_bounds_disables_its_entity)
{
    sw_ecs *ecs = make_stage(providers[_i], 0);
    sw_entity ball = add_entity(ecs, SW_BODY_DYNAMIC, 49990, 0, sw_circle(1));
    sw_velocity away = {{100, 0}, 0};
    must(SW_SET(ecs, ball, SW_VELOCITY, away));
    ck_assert_int_eq(tick(ecs, 20, SW_EVENT_OUT_OF_BOUNDS), 1);
    ck_assert(!sw_ecs_enabled(ecs, ball) && place_of(ecs, ball).x <= 50000);
    EDIT(sw_transform, ecs, ball, SW_TRANSFORM)->position.x = 0;
    must(sw_ecs_set_enabled(ecs, ball, true));
    assert_entity(look_down(ecs, 0).entity, ball);
    sw_ecs_destroy(ecs);
}
END_TEST

static void despawn_and_lift(void *context, sw_world *world, const sw_event *event)
{
    (void)world;
    sw_ecs *ecs = context;
    must(sw_ecs_despawn(ecs, sw_entity_from(event->body_data_a)));
    must(sw_physics_teleport(ecs, sw_entity_from(event->body_data_b), sw_v2(3, 30), 0));
}

START_TEST(listener_may_despawn_and_teleport)
{
    sw_ecs *ecs = make_stage(providers[_i], -10);
    sw_entity floor = add_ground(ecs);
    sw_entity box = add_entity(ecs, SW_BODY_DYNAMIC, 0, 0.5f, sw_box(1, 1));
    must(sw_body_listen(sw_physics_world(ecs), body_of(ecs, box), SW_EVENT_COLLISION_ENTER,
                        despawn_and_lift, ecs, NULL));
    tick(ecs, 1, 0);
    ck_assert(!sw_ecs_exists(ecs, floor) && place_of(ecs, box).y == 30);
    sw_ecs_destroy(ecs);
}
END_TEST

// ---- Trigger areas ----

static const sw_vec2 square[] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};

static sw_entity add_marker(sw_ecs *ecs, float x, float y, bool is_area)
{
    sw_entity entity;
    sw_transform transform = sw_transform_at(x, y);
    sw_trigger_area area = sw_trigger_area_default(square, 4);
    must(sw_ecs_spawn(ecs, &entity));
    must(SW_SET(ecs, entity, SW_TRANSFORM, transform));
    must(is_area ? SW_SET(ecs, entity, SW_TRIGGER_AREA, area)
                 : sw_ecs_set(ecs, entity, SW_ACTIVATOR, NULL, 0));
    return entity;
}

START_TEST(area_sees_only_activators_with_or_without_a_collider)
{
    sw_ecs *ecs = make_stage(providers[_i], -10);
    sw_entity area = add_marker(ecs, 0, 0, true);
    sw_entity ghost = add_marker(ecs, 0, 0, false);
    add_entity(ecs, SW_BODY_DYNAMIC, -0.5f, 2, sw_circle(0.2f));
    sw_entity ball = add_entity(ecs, SW_BODY_DYNAMIC, 0.5f, 2, sw_circle(0.2f));
    must(sw_ecs_set(ecs, ball, SW_ACTIVATOR, NULL, 0));

    tick(ecs, 1, 0);
    assert_entity(event_of(ecs, SW_EVENT_AREA_ENTER)->a, area);
    assert_entity(event_of(ecs, SW_EVENT_AREA_ENTER)->b, ghost);
    ck_assert_int_eq(tick(ecs, 35, ~0U), 1);
    ck_assert_int_eq(tick(ecs, 30, SW_EVENT_AREA_EXIT), 1);

    EDIT(sw_activator, ecs, ghost, SW_ACTIVATOR)->layers = SW_LAYER(3);
    EDIT(sw_trigger_area, ecs, area, SW_TRIGGER_AREA)->mask = SW_LAYER(0);
    ck_assert_int_eq(tick(ecs, 1, SW_EVENT_AREA_EXIT), 1);
    EDIT(sw_trigger_area, ecs, area, SW_TRIGGER_AREA)->point_count = 2;
    assert_refused(sw_ecs_tick(ecs), SW_ERR_INVALID, "2 points");
    sw_ecs_destroy(ecs);
}
END_TEST

enum {
    MARKERS = 24 ///< Even ones are areas.
};

// For a square turned and scaled, from the geometry alone.
static bool is_inside(const sw_ecs *ecs, sw_entity area, sw_entity activator)
{
    const sw_transform *frame = sw_ecs_get(ecs, area, SW_TRANSFORM);
    float radius = ((const sw_activator *)sw_ecs_get(ecs, activator, SW_ACTIVATOR))->radius;
    double x = place_of(ecs, activator).x - frame->position.x;
    double y = place_of(ecs, activator).y - frame->position.y;
    double angle = frame->angle;
    double across = fabs(cos(angle) * x + sin(angle) * y) - fabsf(frame->scale.x);
    double along = fabs(cos(angle) * y - sin(angle) * x) - fabsf(frame->scale.y);
    return sw_ecs_enabled(ecs, area) && sw_ecs_enabled(ecs, activator) &&
           hypot(fmax(across, 0), fmax(along, 0)) <= radius;
}

static void disturb(sw_ecs *ecs, sw_entity *marker, bool is_area, uint32_t *seed)
{
    float choice = random_in(seed, 0, 1), x = random_in(seed, -3, 3), y = random_in(seed, -3, 3);
    if (choice < 0.15f) {
        must(sw_ecs_despawn(ecs, *marker));
        *marker = add_marker(ecs, x, y, is_area);
    } else if (choice < 0.3f) {
        must(sw_ecs_set_enabled(ecs, *marker, x > -1));
    } else if (choice < 0.4f && !is_area) {
        EDIT(sw_activator, ecs, *marker, SW_ACTIVATOR)->radius = fabsf(x) / 3;
    } else {
        *EDIT(sw_transform, ecs, *marker, SW_TRANSFORM) = (sw_transform){{x, y}, x * y, {y, 1}};
    }
}

START_TEST(area_events_add_up_to_who_is_inside)
{
    sw_ecs *ecs = make_stage("grid", 0);
    sw_entity markers[MARKERS];
    for (int i = 0; i < MARKERS; i++) {
        markers[i] = add_marker(ecs, (float)i * 10, 0, i % 2 == 0);
    }
    uint32_t seed = 5;
    uint64_t told = 0; // A sum over the pairs that the events say are inside.
    int enters = 0;
    for (int round = 0; round < 1000; round++) {
        for (int i = 0; i < round % 4; i++) {
            int index = (int)random_in(&seed, 0, MARKERS);
            disturb(ecs, &markers[index], index % 2 == 0, &seed);
        }
        enters += tick(ecs, 1, SW_EVENT_AREA_ENTER);
        sw_span events = sw_physics_events(ecs);
        for (uint32_t i = 0; i < events.count; i++) {
            const sw_entity_event *event = SW_AT(sw_entity_event, events, i);
            uint64_t pair = event->a.bits * (event->b.bits + 977);
            told += event->kind == SW_EVENT_AREA_ENTER ? pair : -pair;
        }
        uint64_t truth = 0;
        for (int i = 0; i < MARKERS * MARKERS / 4; i++) {
            sw_entity area = markers[i / (MARKERS / 2) * 2];
            sw_entity activator = markers[i % (MARKERS / 2) * 2 + 1];
            truth += is_inside(ecs, area, activator) ? area.bits * (activator.bits + 977) : 0;
        }
        if (told != truth) {
            ck_abort_msg("the events are wrong in round %d", round);
        }
    }
    ck_assert_int_gt(enters, 500);
    sw_ecs_destroy(ecs);
}
END_TEST

START_TEST(area_is_found_after_it_fell_with_no_activator_about_and_after_a_restore)
{
    sw_ecs *ecs = make_stage("grid", -10);
    sw_entity crate = add_entity(ecs, SW_BODY_DYNAMIC, 0, 0, sw_box(1, 1));
    sw_trigger_area area = sw_trigger_area_default(square, 4);
    must(SW_SET(ecs, crate, SW_TRIGGER_AREA, area));
    sw_entity visitor = add_marker(ecs, 50, 0, false);
    tick(ecs, 1, 0);
    must(sw_ecs_despawn(ecs, visitor));
    tick(ecs, 60, 0);
    const sw_transform *fallen = sw_ecs_get(ecs, crate, SW_TRANSFORM);
    sw_vec2 place = fallen->position;
    add_marker(ecs, place.x, place.y, false);
    ck_assert_int_eq(tick(ecs, 1, SW_EVENT_AREA_ENTER), 1);

    static unsigned char snapshot[1 << 16];
    size_t size;
    must(sw_ecs_snapshot(ecs, snapshot, sizeof snapshot, &size));
    EDIT(sw_transform, ecs, crate, SW_TRANSFORM)->position.x = 30;
    ck_assert_int_eq(tick(ecs, 1, SW_EVENT_AREA_EXIT), 1);
    must(sw_ecs_restore(ecs, snapshot, size));
    add_marker(ecs, place.x, place.y, false);
    ck_assert_int_eq(tick(ecs, 1, SW_EVENT_AREA_ENTER), 1);
    sw_ecs_destroy(ecs);
}
END_TEST

void add_event_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "events");
    add_provider_test(tests, despawn_gives_an_exit_that_names_the_old_entity);
    add_provider_test(tests, contacts_component_lists_what_touches_from_its_side);
    add_provider_test(tests, broken_joint_names_its_entity_and_loses_its_component);
    add_provider_test(tests, body_out_of_bounds_disables_its_entity);
    add_provider_test(tests, listener_may_despawn_and_teleport);
    add_provider_test(tests, area_sees_only_activators_with_or_without_a_collider);
    tcase_add_test(tests, area_events_add_up_to_who_is_inside);
    tcase_add_test(tests, area_is_found_after_it_fell_with_no_activator_about_and_after_a_restore);
}
