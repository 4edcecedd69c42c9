// Zones, explosions, sleep and the origin: what changes the world must show in the components.
#include "stage.h"

#include <math.h>

// Sums of a few floats, through an engine.
#define assert_at(vector, wanted_x, wanted_y) \
    ck_assert_float_lt(hypotf((vector).x - (wanted_x), (vector).y - (wanted_y)), 2e-3f)

static sw_entity add_puck(sw_ecs *ecs, float x, float y)
{
    sw_entity puck = add_entity(ecs, SW_BODY_DYNAMIC, x, y, sw_circle(0.25f));
    EDIT(sw_rigid_body, ecs, puck, SW_RIGID_BODY)->mass = 2;
    return puck;
}

static sw_entity add_bare(sw_ecs *ecs, sw_component component, const void *value, size_t size)
{
    sw_entity entity;
    must(sw_ecs_spawn(ecs, &entity));
    must(sw_ecs_set(ecs, entity, component, value, size));
    return entity;
}

START_TEST(zone_acts_while_its_component_is_there)
{
    sw_ecs *ecs = make_stage(providers[_i], 0);
    sw_entity room = add_entity(ecs, SW_BODY_STATIC, 0, 0, sw_box(40, 40));
    sw_entity puck = add_puck(ecs, 0, 0);
    EDIT(sw_collider, ecs, room, SW_COLLIDER)->flags = SW_SHAPE_TRIGGER;
    sw_zone zone = WITH(sw_zone_default(), .flags = SW_ZONE_OWN_GRAVITY, .gravity.x = 6);
    tick(ecs, 2, 0);
    must(SW_SET(ecs, room, SW_ZONE, zone));
    tick(ecs, 10, 0);
    assert_at(velocity_of(ecs, puck), 1, 0);

    EDIT(sw_zone, ecs, room, SW_ZONE)->gravity = sw_v2(0, 6);
    tick(ecs, 10, 0);
    assert_at(velocity_of(ecs, puck), 1, 1);

    must(sw_ecs_remove(ecs, room, SW_ZONE));
    tick(ecs, 10, 0);
    assert_at(velocity_of(ecs, puck), 1, 1);

    zone.drag = -1;
    must(sw_ecs_set_name(ecs, room, "room"));
    must(SW_SET(ecs, room, SW_ZONE, zone));
    assert_refused(sw_ecs_tick(ecs), SW_ERR_INVALID, "the zone of \"room\": drag is -1");
    sw_ecs_destroy(ecs);
}
END_TEST

START_TEST(explosion_updates_every_velocity_whatever_room_it_is_given)
{
    sw_ecs *ecs = make_stage(providers[_i], 0);
    sw_entity pucks[] = {add_puck(ecs, 1, 0), add_puck(ecs, 0, -2), add_puck(ecs, -3, 0)};
    sw_entity far = add_puck(ecs, 9, 0);
    sw_explosion blast = sw_explosion_default(sw_v2(0, 0), 4, 6);
    sw_entity_hit hits[2] = {0};
    uint32_t count;
    must(sw_physics_explode(ecs, &blast, SW_BUFFER(hits, 1), &count));
    ck_assert(count == 3 && hits[1].flags == 0);
    assert_entity(hits[0].entity, sw_physics_entity(ecs, hits[0].body));
    must(sw_physics_explode(ecs, &blast, (sw_buffer){0}, NULL));
    assert_at(velocity_of(ecs, pucks[0]), 6, 0);
    assert_at(velocity_of(ecs, pucks[1]), 0, -6);
    assert_at(velocity_of(ecs, far), 0, 0);

    // A game that then writes one part of a velocity keeps the other.
    EDIT(sw_velocity, ecs, pucks[2], SW_VELOCITY)->linear.y = 1;
    tick(ecs, 1, 0);
    assert_at(velocity_of(ecs, pucks[2]), -6, 1);

    assert_refused(sw_physics_explode(ecs, &blast, sw_buffer_make(hits, 2, 4), NULL),
                   SW_ERR_INVALID, "stride");
    blast.radius = NAN;
    assert_refused(sw_physics_explode(ecs, &blast, (sw_buffer){0}, NULL), SW_ERR_INVALID, "radius");
    tick(ecs, 1, 0);
    assert_at(velocity_of(ecs, pucks[2]), -6, 1);
    sw_ecs_destroy(ecs);
}
END_TEST

START_TEST(sleepers_show_no_velocity_and_hang_until_it_is_written)
{
    sw_ecs *ecs = make_stage(providers[_i], -10);
    sw_entity early = add_puck(ecs, 0, 5), twin = add_puck(ecs, 1, 5), late = add_puck(ecs, 9, 5);
    EDIT(sw_rigid_body, ecs, early, SW_RIGID_BODY)->flags = SW_BODY_START_ASLEEP;
    EDIT(sw_rigid_body, ecs, twin, SW_RIGID_BODY)->flags = SW_BODY_START_ASLEEP;
    sw_velocity ignored = {{3, 0}, 0};
    sw_joint rod = sw_joint_default(SW_JOINT_DISTANCE, early, twin);
    must(SW_SET(ecs, early, SW_VELOCITY, ignored));
    must(SW_SET(ecs, early, SW_JOINT, rod));
    tick(ecs, 10, 0);
    must(sw_physics_sleep(ecs, late));
    sw_vec2 stopped = place_of(ecs, late);
    assert_at(velocity_of(ecs, late), 0, 0);
    tick(ecs, 10, 0);
    assert_at(velocity_of(ecs, early), 0, 0);
    assert_at(place_of(ecs, early), 0, 5);
    assert_at(place_of(ecs, late), stopped.x, stopped.y);

    EDIT(sw_velocity, ecs, late, SW_VELOCITY)->linear.x = 1;
    tick(ecs, 6, 0);
    assert_at(velocity_of(ecs, late), 1, -1);
    sw_ecs_destroy(ecs);
}
END_TEST

START_TEST(cast_finds_every_entity_in_order_and_platforms_where_they_are_written)
{
    sw_ecs *ecs = make_stage(providers[_i], 0);
    sw_entity last = add_puck(ecs, 6, 0), ignored = add_puck(ecs, 1, 0);
    sw_entity platform = add_entity(ecs, SW_BODY_KINEMATIC, 3, 50, sw_box(1, 1));
    tick(ecs, 1, 0);
    EDIT(sw_transform, ecs, platform, SW_TRANSFORM)->position.y = 8;
    const sw_vec2 blade[] = {{0, 0}, {0.1f, 8}, {-0.1f, 8}};
    sw_geometry hull = sw_hull(blade, 3, 0.1f);
    sw_query_filter filter = WITH(sw_query_filter_default(), .ignore = SW_SPAN(&ignored, 1));
    sw_entity_hit hits[3];
    uint32_t count;
    must(sw_physics_query_cast_all(ecs, &hull, sw_ray_make(sw_v2(0, 0), sw_v2(1, 0), 9), &filter,
                                   SW_BUFFER(hits, 3), &count));
    ck_assert_uint_eq(count, 2);
    assert_entity(hits[0].entity, platform);
    assert_entity(hits[1].entity, last);
    sw_ecs_destroy(ecs);
}
END_TEST

START_TEST(trigger_enter_says_when_and_where)
{
    sw_ecs *ecs = make_stage(providers[_i], 0);
    sw_entity gate = add_entity(ecs, SW_BODY_STATIC, 0, 0, sw_box(0.5f, 4));
    EDIT(sw_collider, ecs, gate, SW_COLLIDER)->flags = SW_SHAPE_TRIGGER;
    sw_velocity two_a_tick = {{120, 0}, 0};
    must(SW_SET(ecs, add_puck(ecs, -3, 1), SW_VELOCITY, two_a_tick));
    ck_assert_int_eq(tick(ecs, 2, SW_EVENT_TRIGGER_ENTER), 1);
    const sw_entity_event *enter = event_of(ecs, SW_EVENT_TRIGGER_ENTER);
    // A sweep stops within about a centimetre.
    ck_assert_float_eq_tol(enter->fraction, 0.25f, 0.01f);
    ck_assert_float_lt(hypotf(enter->point.x + 0.25f, enter->point.y - 1), 0.02f);
    sw_ecs_destroy(ecs);
}
END_TEST

// ---- The origin ----

static const sw_vec2 origin = {1024, -512};

START_TEST(shift_moves_every_place_and_disturbs_nothing)
{
    static const sw_vec2 square[] = {{-4, -1}, {4, -1}, {4, 4}, {-4, 4}};
    sw_ecs *ecs = make_stage(providers[_i], -10);
    add_ground(ecs);
    sw_entity sleeper = add_puck(ecs, 2, 0.25f), held = add_puck(ecs, -2, 3);
    sw_joint hand =
        WITH(sw_joint_default(SW_JOINT_TARGET, (sw_entity){0}, held), .target = sw_v2(-2, 3));
    sw_trigger_area area = sw_trigger_area_default(square, 4);
    sw_transform prop_place = sw_transform_at(7, 8);
    sw_entity prop = add_bare(ecs, SW_TRANSFORM, &prop_place, sizeof prop_place);
    sw_entity room = add_bare(ecs, SW_TRIGGER_AREA, &area, sizeof area);
    must(SW_SET(ecs, held, SW_JOINT, hand));
    must(sw_ecs_set(ecs, sleeper, SW_ACTIVATOR, NULL, 0));
    must(sw_ecs_set(ecs, sleeper, SW_CONTACTS, NULL, 0));
    tick(ecs, 120, 0);

    sw_vec2 rest = place_of(ecs, sleeper), hang = place_of(ecs, held);
    must(sw_physics_shift_origin(ecs, origin));
    assert_at(place_of(ecs, prop), 7 - origin.x, 8 - origin.y);
    assert_at(place_of(ecs, room), -origin.x, -origin.y);
    const sw_entity_event *contact = sw_ecs_get(ecs, sleeper, SW_CONTACTS);
    ck_assert_float_eq_tol(contact->point.x, 2 - origin.x, 0.01f);

    // Writing a component sends all of it, so each must agree with the world.
    EDIT(sw_joint, ecs, held, SW_JOINT);
    EDIT(sw_transform, ecs, sleeper, SW_TRANSFORM);
    ck_assert_int_eq(tick(ecs, 30, SW_EVENT_CHANGES & ~SW_EVENT_SLEEP), 0);
    ck_assert(!state_of(sw_physics_world(ecs), body_of(ecs, sleeper)).awake);
    assert_at(place_of(ecs, sleeper), rest.x - origin.x, rest.y - origin.y);
    assert_at(place_of(ecs, held), hang.x - origin.x, hang.y - origin.y);

    must(sw_physics_teleport(ecs, sleeper, sw_v2(9 - origin.x, 0.25f - origin.y), 0));
    ck_assert_int_eq(tick(ecs, 1, SW_EVENT_AREA_EXIT), 1);
    must(sw_physics_teleport(ecs, sleeper, sw_v2(3 - origin.x, 0.25f - origin.y), 0));
    ck_assert_int_eq(tick(ecs, 1, SW_EVENT_AREA_ENTER), 1);
    sw_ecs_destroy(ecs);
}
END_TEST

START_TEST(shift_carries_what_is_on_its_way)
{
    sw_ecs *ecs = make_stage(providers[_i], 0);
    sw_entity lift = add_entity(ecs, SW_BODY_KINEMATIC, 0, 0, sw_box(1, 1));
    sw_entity runner = add_puck(ecs, 0, 5), deferred = add_puck(ecs, 0, 9);
    sw_velocity one_a_tick = {{60, 0}, 0};
    must(SW_SET(ecs, runner, SW_VELOCITY, one_a_tick));
    must(sw_ecs_set(ecs, runner, SW_INTERPOLATION, NULL, 0));
    must(sw_ecs_frame(ecs, 1.5 * TICK));

    sw_transform later = sw_transform_at(3, 9);
    must(sw_ecs_defer_set(ecs, deferred, SW_TRANSFORM, &later, sizeof later));
    EDIT(sw_transform, ecs, lift, SW_TRANSFORM)->position.x = 2;
    must(sw_physics_shift_origin(ecs, origin));
    assert_at(place_of(ecs, runner), 0.5f - origin.x, 5 - origin.y);
    sw_entity_hit hit;
    sw_ray up = sw_ray_make(sw_v2(2 - origin.x, -3 - origin.y), sw_v2(0, 1), 4);
    must(sw_physics_query_ray(ecs, up, NULL, &hit, sizeof hit));
    assert_entity(hit.entity, lift);

    must(sw_ecs_frame(ecs, TICK));
    assert_at(place_of(ecs, runner), 1.5f - origin.x, 5 - origin.y);
    assert_at(place_of(ecs, lift), 2 - origin.x, -origin.y);
    assert_at(place_of(ecs, deferred), 3 - origin.x, 9 - origin.y);
    sw_ecs_destroy(ecs);
}
END_TEST

START_TEST(refused_shift_changes_nothing)
{
    sw_ecs *ecs = make_stage("grid", 0);
    add_puck(ecs, -20000, 0);
    add_bare(ecs, SW_ACTIVATOR, NULL, 0);
    tick(ecs, 1, 0);
    uint64_t checksum = checksum_of(ecs);
    assert_refused(sw_physics_shift_origin(ecs, sw_v2(NAN, 0)), SW_ERR_INVALID, "origin");
    assert_refused(sw_physics_shift_origin(ecs, sw_v2(40000, 0)), SW_ERR_LIMIT, "new origin");
    assert_refused(sw_world_shift_origin(sw_physics_world(ecs), origin), SW_ERR_STATE,
                   "sw_physics_shift_origin");
    ck_assert_uint_eq(checksum_of(ecs), checksum);
    sw_ecs_destroy(ecs);
}
END_TEST

// ---- Programs built for the first release ----

START_TEST(components_of_their_first_size_get_defaults_for_the_rest)
{
    // What lies past that size is the program's other data.
    sw_rigid_body body = WITH(sw_rigid_body_default(SW_BODY_DYNAMIC), .inertia = NAN);
    sw_collider colliders[2] = {WITH(sw_collider_default(sw_circle(1)), .friction_combine = 99)};
    sw_character_controller walker = WITH(sw_character_controller_default(), .ceiling_nudge = -1);
    const size_t collider_size = offsetof(sw_collider, group);
    sw_ecs *ecs = make_stage("grid", 0);
    sw_entity a = add_bare(ecs, SW_RIGID_BODY, &body, offsetof(sw_rigid_body, center));
    sw_entity b =
        add_bare(ecs, SW_CHARACTER, &walker, offsetof(sw_character_controller, ceiling_nudge));
    sw_joint joint = WITH(sw_joint_default(SW_JOINT_WELD, a, b), .stiffness = NAN);
    must(sw_ecs_defer_set(ecs, a, SW_JOINT, &joint, offsetof(sw_joint, spring_target)));
    must(sw_ecs_append(ecs, b, SW_COLLIDER, colliders, collider_size));
    memmove((char *)colliders + collider_size, colliders, collider_size);
    must(sw_ecs_set_list(ecs, a, SW_COLLIDER, sw_span_make(colliders, 2, collider_size)));
    tick(ecs, 2, 0);
    ck_assert(counts_of(ecs).shapes == 3 && counts_of(ecs).joints == 1);
    ck_assert_float_eq(((const sw_rigid_body *)sw_ecs_get(ecs, a, SW_RIGID_BODY))->inertia,
                       SW_AUTO);
    sw_ecs_destroy(ecs);
}
END_TEST

void add_world_call_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "world calls");
    add_provider_test(tests, zone_acts_while_its_component_is_there);
    add_provider_test(tests, explosion_updates_every_velocity_whatever_room_it_is_given);
    add_provider_test(tests, sleepers_show_no_velocity_and_hang_until_it_is_written);
    add_provider_test(tests, cast_finds_every_entity_in_order_and_platforms_where_they_are_written);
    add_provider_test(tests, trigger_enter_says_when_and_where);
    add_provider_test(tests, shift_moves_every_place_and_disturbs_nothing);
    add_provider_test(tests, shift_carries_what_is_on_its_way);
    tcase_add_test(tests, refused_shift_changes_nothing);
    tcase_add_test(tests, components_of_their_first_size_get_defaults_for_the_rest);
}
