// A scene's actions and steering, on every provider.
#include "assets_tests.h"

#include <stdio.h>

/// A scene in metres and without gravity, from its other keys.
#define WEIGHTLESS(...) \
    "{\"physics\": {\"unitsPerMeter\": 1, \"gravity\": [0, 0]}, " #__VA_ARGS__ "}"

// Sums of a few floats, through an engine.
#define assert_near(value, expected) ck_assert_float_eq_tol(value, expected, 2e-3f)

START_TEST(actions_keep_file_order_and_their_period)
{
    staged it;
    assert_ok(stage(WEIGHTLESS("bodies": [
            {"name": "a", "type": "dynamic", "mass": 1, "repeat": {"count": [3, 1], "spacing": [0, 9]}}],
        "actions": [
            {"step": 4, "do": "velocity", "body": "a.0", "value": [10, 0]},
            {"step": 1, "until": 8, "every": 3, "do": "impulse", "body": "a", "value": [1, 0]},
            {"step": 4, "do": "velocity", "body": "a.1", "value": [10, 0]},
            {"step": 2, "do": "destroy", "body": "a.2"}]),
                        providers[_i], &it));
    tick(&it, 12);
    assert_near(state_named(&it, "a.0").velocity.x, 12);
    assert_near(state_named(&it, "a.1").velocity.x, 11);
    strike(&it);
}
END_TEST

START_TEST(turning_actions_follow_the_inertia)
{
    // Each square has a mass of 6 and an inertia of 1.
    staged it;
    assert_ok(stage(WEIGHTLESS("bodies": [
            {"name": "a", "type": "dynamic", "shapes": [{"box": [1, 1], "density": 6}],
             "repeat": {"count": [4, 1], "spacing": [5, 0]}}],
        "actions": [
            {"step": 1, "until": 30, "do": "torque", "body": "a.0", "value": 4},
            {"step": 1, "do": "angularImpulse", "body": "a.1", "value": 3},
            {"step": 1, "do": "angularVelocity", "body": "a.2", "value": -1},
            {"step": 1, "do": "impulse", "body": "a.3", "value": [0, 3], "point": [15.5, 0]}]),
                                    providers[_i], &it));
    tick(&it, 40);
    assert_near(state_named(&it, "a.0").angular_velocity, 2);
    assert_near(state_named(&it, "a.1").angular_velocity, 3);
    assert_near(state_named(&it, "a.2").angular_velocity, -1);
    assert_near(state_named(&it, "a.3").angular_velocity, 1.5f);
    assert_near(state_named(&it, "a.3").velocity.y, 0.5f);
    strike(&it);
}
END_TEST

START_TEST(a_pose_keeps_what_the_action_leaves_out)
{
    staged it;
    assert_ok(stage(WEIGHTLESS("bodies": [{"name": "s", "angle": 1},
                                               {"name": "k", "type": "kinematic", "position": [2, 0]}],
        "actions": [{"step": 1, "do": "teleport", "body": "s", "position": [3, 4]},
                    {"step": 1, "do": "moveTo", "body": "k", "angle": 0.25}]),
                      providers[_i], &it));
    tick(&it, 3);
    ck_assert(state_named(&it, "s").pose.position.y == 4 && state_named(&it, "s").angle == 1);
    assert_near(state_named(&it, "k").pose.position.x, 2);
    assert_near(state_named(&it, "k").angle, 0.25f);
    strike(&it);
}
END_TEST

START_TEST(motors_and_targets_can_be_changed)
{
    staged it;
    assert_ok(stage(WEIGHTLESS("bodies": [{"name": "pin"},
            {"name": "wheel", "type": "dynamic", "shapes": [{"circle": 0.5}]},
            {"name": "held", "type": "dynamic", "position": [5, 0], "shapes": [{"circle": 0.5}]}],
        "joints": [{"name": "drive", "type": "revolute", "a": "pin", "b": "wheel", "motor": {"speed": 1, "max": 100}},
                   {"name": "grip", "type": "target", "b": "held"}],
        "actions": [{"step": 5, "do": "motor", "joint": "drive", "speed": -2},
                    {"step": 5, "do": "target", "joint": "grip", "value": [6, 1]}]),
                                   providers[_i], &it));
    tick(&it, 120);
    assert_near(state_named(&it, "wheel").angular_velocity, -2);
    assert_near(state_named(&it, "held").pose.position.y, 1);
    strike(&it);
}
END_TEST

START_TEST(a_steered_body_walks_at_its_speed_and_slows_to_its_goal)
{
    staged it;
    assert_ok(stage(WEIGHTLESS("bodies": [
        {"name": "a", "type": "dynamic", "steer": {"goal": [3, 4], "speed": 5, "slowWithin": 0.5}}]),
                                           providers[_i], &it));
    tick(&it, 30);
    assert_near(state_named(&it, "a").pose.position.y, 2);
    tick(&it, 90);
    assert_near(state_named(&it, "a").pose.position.x, 3);
    strike(&it);
}
END_TEST

START_TEST(a_map_can_be_refiltered_and_an_overlap_finds_any_number)
{
    staged it;
    assert_ok(stage(WEIGHTLESS("tilemaps": [{"name": "m", "cellSize": [1, 1], "rows": ["####", "####"]}],
        "actions": [{"step": 1, "do": "overlap", "name": "before", "shape": {"circle": 9}, "mask": [2]},
                    {"step": 1, "do": "filter", "body": "m", "layer": 2},
                    {"step": 1, "do": "overlap", "name": "after", "shape": {"circle": 9}, "mask": [2]},
                    {"step": 1, "do": "overlap", "name": "ignoring", "shape": {"circle": 9}, "ignore": ["m"]},
                    {"step": 2, "do": "overlap", "name": "later", "shape": {"circle": 9}}]),
                                                      providers[_i], &it));
    tick(&it, 1);
    const sw_scene_answer *answers = sw_scene_answers(it.instance).items;
    ck_assert(answers[0].hits.count == 0 && answers[1].hits.count == 8 &&
              answers[2].hits.count == 0);
    ck_assert(answers[2].step == 1 && answers[3].step == 0);
    strike(&it);
}
END_TEST

START_TEST(an_action_with_nothing_to_act_on_does_nothing)
{
    staged it;
    assert_ok(stage(WEIGHTLESS("bodies": [{"name": "wall"}, {"name": "gone", "type": "dynamic"},
            {"name": "off", "character": {}, "velocity": [1, 0], "shapes": [{"circle": 1}]}],
        "actions": [{"step": 1, "do": "destroy", "body": "gone"},
                    {"step": 2, "do": "destroy", "body": "gone"},
                    {"step": 2, "do": "impulse", "body": "gone", "value": [1, 0]},
                    {"step": 1, "do": "velocity", "body": "wall", "value": [1, 0]},
                    {"step": 1, "do": "disable", "body": "off"},
                    {"step": 1, "until": 3, "do": "move", "body": "off", "value": [1, 0]}]),
                                                        providers[_i], &it));
    tick(&it, 3);
    ck_assert_float_eq(state_named(&it, "wall").pose.position.x, 0);
    ck_assert_float_eq(state_named(&it, "off").pose.position.x, 0);
    ck_assert_float_eq(state_named(&it, "off").velocity.x, 0);
    strike(&it);
}
END_TEST

START_TEST(characters_walk_and_static_bodies_arrive)
{
    staged it;
    assert_ok(stage(WEIGHTLESS("bodies": [{"name": "s"},
            {"name": "c", "character": {}, "shapes": [{"circle": 1}], "repeat": {"count": [1, 2], "spacing": [0, 9]}}],
        "actions": [{"step": 1, "do": "moveTo", "body": "s", "position": [7, 0]},
                    {"step": 1, "until": 3, "do": "velocity", "body": "c.0", "value": [60, 0]},
                    {"step": 1, "until": 3, "do": "moveTo", "body": "c.1", "position": [2, 9]}]),
                                                   providers[_i], &it));
    tick(&it, 5);
    assert_near(state_named(&it, "s").pose.position.x, 7);
    assert_near(state_named(&it, "c.0").pose.position.x, 3);
    assert_near(state_named(&it, "c.1").pose.position.x, 2);
    strike(&it);
}
END_TEST

START_TEST(a_target_joint_pulls_toward_its_first_anchor)
{
    staged it;
    assert_ok(stage(
        WEIGHTLESS("bodies": [{"name": "pin", "position": [1, 0]},
            {"name": "held", "type": "dynamic", "shapes": [{"circle": 0.5}]}],
        "joints": [{"type": "target", "a": "pin", "b": "held", "anchorA": [1, 1], "motor": {"max": 1000}}]),
                                            providers[_i], &it));
    tick(&it, 120);
    assert_near(state_named(&it, "held").pose.position.x, 2);
    assert_near(state_named(&it, "held").pose.position.y, 1);
    strike(&it);
}
END_TEST

START_TEST(queries_of_one_name_keep_the_last_answer)
{
    staged it;
    assert_ok(stage(
        WEIGHTLESS("bodies": [{"name": "a", "shapes": [{"circle": 1}]}],
        "actions": [{"step": 2, "do": "overlap", "name": "q", "shape": {"circle": 1}, "ignore": ["a"]},
                    {"step": 1, "do": "ray", "name": "q", "origin": [5, 0], "direction": [-1, 0]}]),
                                                       "grid", &it));
    ck_assert_uint_eq(sw_scene_answers(it.instance).count, 1);
    const sw_scene_answer *answer = sw_scene_answers(it.instance).items;
    tick(&it, 1);
    ck_assert(answer->kind == SW_SCENE_RAY && answer->hits.count == 1);
    tick(&it, 1);
    ck_assert(answer->kind == SW_SCENE_OVERLAP && answer->hits.count == 0 && answer->step == 2);
    strike(&it);
}
END_TEST

START_TEST(a_tiled_map_of_several_bodies_is_teleported_whole)
{
    put_file("two.tmx",
             "<map orientation='orthogonal' width='1' height='1' tilewidth='16' tileheight='16'>"
             "<tileset firstgid='1' name='t' tilewidth='16' tileheight='16' tilecount='1'/>"
             "<layer name='collision' offsetx='4' width='1' height='1'>"
             "<data encoding='csv'>1</data></layer>"
             "<layer name='collision' offsetx='40' width='1' height='1'>"
             "<data encoding='csv'>1</data></layer></map>");
    staged it;
    assert_ok(stage(WEIGHTLESS("tilemaps": [{"name": "m", "file": "two.tmx", "position": [7, 50]}],
        "actions": [{"step": 1, "do": "teleport", "body": "m", "position": [100, 0]},
                    {"step": 1, "do": "ray", "name": "near", "origin": [0, 8], "direction": [1, 0]},
                    {"step": 1, "do": "ray", "name": "far", "origin": [200, 8], "direction": [-1, 0]}]),
                                  "grid", &it));
    tick(&it, 1);
    const sw_scene_answer *answers = sw_scene_answers(it.instance).items;
    ck_assert(answers[0].hits.count == 1 && answers[1].hits.count == 1);
    assert_near(SW_AT(sw_entity_hit, answers[0].hits, 0)->point.x, 104);
    assert_near(SW_AT(sw_entity_hit, answers[1].hits, 0)->point.x, 156);
    strike(&it);
}
END_TEST

START_TEST(a_refused_action_is_named)
{
    staged it;
    assert_ok(stage(WEIGHTLESS("bodies": [{"name": "a"}],
        "actions": [{"step": 2, "do": "teleport", "body": "a", "position": [1e30, 0]}]),
                                                                      "grid", &it));
    tick(&it, 1);
    assert_refused(sw_ecs_tick(it.ecs), SW_ERR_INVALID, "scene.json:1: actions[0], before step 2:");
    strike(&it);
}
END_TEST

START_TEST(a_tiled_maps_areas_see_activators_and_move_with_the_map)
{
    put_file("rooms.tmx",
             "<map width='1' height='1' tilewidth='1' tileheight='1'><objectgroup name='r'>"
             "<object id='4' name='hall' x='10' width='2' height='2'/>"
             "<object id='5' x='20' width='2' height='2'/></objectgroup></map>");
    staged it;
    assert_ok(stage(WEIGHTLESS("bodies": [{"name": "a", "position": [9.6, 1], "activator": {"radius": 0.5}},
                                          {"position": [11, 1], "activator": {"layer": 3}}],
        "tilemaps": [{"name": "m", "file": "rooms.tmx", "areas": ["r"], "mask": [0]}],
        "actions": [{"step": 1, "do": "filter", "body": "m", "layer": 1},
                    {"step": 1, "do": "ignore", "body": "a", "other": "m"},
                    {"step": 2, "do": "teleport", "body": "m", "position": [-11, 0]},
                    {"step": 3, "do": "destroy", "body": "m"}]),
                                          "grid", &it));
    const char *const wanted[] = {"+m.hall ", "-m.hall +m.5 ", "- "};
    for (int step = 0; step < COUNT_OF(wanted); step++) {
        tick(&it, 1);
        char seen[64] = "";
        sw_span events = sw_physics_events(it.ecs);
        for (uint32_t i = 0; i < events.count; i++) {
            const sw_entity_event *event = SW_AT(sw_entity_event, events, i);
            (void)snprintf(seen + strlen(seen), sizeof seen - strlen(seen), "%c%s ",
                           event->kind == SW_EVENT_AREA_ENTER ? '+' : '-',
                           sw_ecs_exists(it.ecs, event->a) ? sw_ecs_name(it.ecs, event->a) : "");
        }
        ck_assert_str_eq(seen, wanted[step]);
    }
    strike(&it);
}
END_TEST

static const sw_scene_answer *answer_at(const staged *it, uint32_t index)
{
    return SW_AT(sw_scene_answer, sw_scene_answers(it->instance), index);
}

static float distance_at(const sw_scene_answer *answer, uint32_t index)
{
    ck_assert_uint_eq(answer->kind, SW_SCENE_LIST);
    ck_assert_uint_lt(index, answer->hits.count);
    return SW_AT(sw_entity_hit, answer->hits, index)->distance;
}

START_TEST(queries_can_list_all_hits_and_their_depths)
{
    staged it;
    assert_ok(stage(WEIGHTLESS("bodies": [{"position": [3, 0], "repeat": {"count": [3, 1], "spacing": [4, 0]},
                                           "shapes": [{"box": [1, 1]}, {"circle": 0.25, "offset": [1, 0]}]}],
        "actions": [
            {"step": 1, "do": "ray", "name": "r", "origin": [0, 0], "direction": [1, 0], "all": true},
            {"step": 1, "do": "cast", "name": "c", "origin": [0, 0], "direction": [1, 0], "distance": 50,
             "shape": {"box": [0.5, 0.5], "round": 0.25}, "all": true, "perBody": true},
            {"step": 1, "do": "overlap", "name": "o", "position": [3, 0.75], "shape": {"circle": 0.5},
             "depth": true}]),
                                                     "grid", &it));
    tick(&it, 1);
    ck_assert(answer_at(&it, 0)->hits.count == 6 && answer_at(&it, 1)->hits.count == 3);
    assert_near(distance_at(answer_at(&it, 0), 5), 11.75f);
    assert_near(distance_at(answer_at(&it, 1), 2), 10);
    assert_near(distance_at(answer_at(&it, 2), 0), -0.25f);
    strike(&it);
}
END_TEST

START_TEST(an_explosion_pushes_what_is_not_shielded_and_may_name_it)
{
    staged it;
    assert_ok(stage(WEIGHTLESS("bodies": [
            {"name": "a", "type": "dynamic", "mass": 1, "position": [-4, 0], "shapes": [{"circle": 0.5}],
             "repeat": {"count": [2, 1], "spacing": [8, 0]}},
            {"position": [2, 0], "shapes": [{"box": [0.5, 9], "layer": 2}]}],
        "actions": [
            {"step": 1, "do": "explode", "name": "e", "position": [0, 0], "radius": 5, "impulse": 3,
             "mask": [0], "shields": [2]},
            {"step": 1, "do": "explode", "position": [4, -2], "radius": 1, "falloff": 1, "impulse": -2}]),
                                                               providers[_i], &it));
    tick(&it, 1);
    ck_assert(sw_scene_answers(it.instance).count == 1 && answer_at(&it, 0)->hits.count == 1);
    assert_near(distance_at(answer_at(&it, 0), 0), 3.5f);
    assert_near(state_named(&it, "a.0").velocity.x, -3);
    assert_near(state_named(&it, "a.1").velocity.x, 0);
    assert_near(state_named(&it, "a.1").velocity.y, -1);
    strike(&it);
}
END_TEST

START_TEST(a_shape_vetoes_only_what_is_faster_than_its_speed)
{
    staged it;
    assert_ok(stage(WEIGHTLESS("bodies": [
            {"shapes": [{"box": [0.2, 20], "vetoAbove": 5}]},
            {"name": "slow", "type": "dynamic", "position": [-1, 0], "velocity": [4, 0], "shapes": [{"circle": 0.25}]},
            {"name": "fast", "type": "dynamic", "position": [-1, 2], "velocity": [6, 0], "shapes": [{"circle": 0.25}]},
            {"name": "ghost", "type": "dynamic", "position": [-1, 4], "velocity": [4, 0],
             "shapes": [{"circle": 0.25, "vetoAbove": 3}]}]),
                                                               providers[_i], &it));
    // The rule belongs to the shapes, which outlive the script.
    assert_ok(sw_scene_instance_destroy(it.instance));
    it.instance = NULL;
    tick(&it, 40);
    ck_assert_float_lt(state_named(&it, "slow").pose.position.x, -0.3f);
    assert_near(state_named(&it, "fast").velocity.x, 6);
    assert_near(state_named(&it, "ghost").velocity.x, 4);
    strike(&it);
}
END_TEST

START_TEST(springs_and_motor_joints_can_be_steered_and_bodies_put_to_sleep)
{
    staged it;
    assert_ok(stage(WEIGHTLESS("bodies": [{"name": "post"},
            {"name": "a", "type": "dynamic", "shapes": [{"circle": 0.5}], "repeat": {"count": [1, 3], "spacing": [0, 5]}}],
        "joints": [{"name": "w", "type": "weld", "a": "post", "b": "a.0", "spring": {"stiffness": 20, "damping": 1}},
                   {"name": "m", "type": "motor", "a": "post", "b": "a.1", "maxForce": 100, "maxTorque": 0}],
        "actions": [{"step": 1, "do": "springTarget", "joint": "w", "value": 0.5},
                    {"step": 1, "do": "motor", "joint": "m", "velocity": [2, 0], "speed": 3},
                    {"step": 30, "do": "motor", "joint": "m", "maxTorque": 50},
                    {"step": 1, "do": "velocity", "body": "a.2", "value": [1, 0]},
                    {"step": 61, "do": "sleep", "body": "a.2"}]),
                                       providers[_i], &it));
    tick(&it, 20);
    assert_near(state_named(&it, "a.1").angular_velocity, 0);
    tick(&it, 100);
    // The spring sleeps once it is nearly there.
    ck_assert_float_eq_tol(state_named(&it, "a.0").angle, 0.5f, 0.01f);
    assert_near(state_named(&it, "a.1").velocity.x, 2);
    assert_near(state_named(&it, "a.1").angular_velocity, 3);
    assert_near(state_named(&it, "a.2").pose.position.x, 1);
    strike(&it);
}
END_TEST

START_TEST(a_goal_stays_in_its_place_when_the_origin_shifts)
{
    staged it;
    assert_ok(stage(WEIGHTLESS("bodies": [{"name": "a", "type": "kinematic",
                                           "steer": {"goal": [2, 0], "speed": 4, "slowWithin": 0.2}}],
        "actions": [{"step": 5, "until": 26, "every": 10, "do": "shiftOrigin", "value": [10, 1]},
                    {"step": 7, "do": "shiftOrigin", "value": [0, 4]}]), providers[_i], &it));
    tick(&it, 15);
    assert_near(state_named(&it, "a").pose.position.x, 1 - 20);
    tick(&it, 60);
    assert_near(state_named(&it, "a").pose.position.x, 2 - 30);
    assert_near(state_named(&it, "a").pose.position.y, -7);
    strike(&it);
}
END_TEST

START_TEST(a_body_can_carry_a_zone)
{
    staged it;
    assert_ok(stage(WEIGHTLESS("bodies": [
            {"type": "kinematic", "position": [-5, 0], "velocity": [5, 0],
             "shapes": [{"box": [4, 40], "trigger": true}], "zone": {"flow": [0, 3], "drag": 20}},
            {"name": "a", "type": "dynamic", "shapes": [{"circle": 0.1}]}]),
                                             providers[_i], &it));
    tick(&it, 30);
    assert_near(state_named(&it, "a").velocity.y, 0);
    tick(&it, 50);
    assert_near(state_named(&it, "a").velocity.y, 3);
    strike(&it);
}
END_TEST

void add_script_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "script");
    add_provider_test(tests, actions_keep_file_order_and_their_period);
    add_provider_test(tests, turning_actions_follow_the_inertia);
    add_provider_test(tests, a_pose_keeps_what_the_action_leaves_out);
    add_provider_test(tests, motors_and_targets_can_be_changed);
    add_provider_test(tests, a_steered_body_walks_at_its_speed_and_slows_to_its_goal);
    add_provider_test(tests, a_map_can_be_refiltered_and_an_overlap_finds_any_number);
    add_provider_test(tests, an_action_with_nothing_to_act_on_does_nothing);
    add_provider_test(tests, characters_walk_and_static_bodies_arrive);
    add_provider_test(tests, a_target_joint_pulls_toward_its_first_anchor);
    add_provider_test(tests, an_explosion_pushes_what_is_not_shielded_and_may_name_it);
    add_provider_test(tests, a_shape_vetoes_only_what_is_faster_than_its_speed);
    add_provider_test(tests, springs_and_motor_joints_can_be_steered_and_bodies_put_to_sleep);
    add_provider_test(tests, a_goal_stays_in_its_place_when_the_origin_shifts);
    add_provider_test(tests, a_body_can_carry_a_zone);
    tcase_add_test(tests, queries_can_list_all_hits_and_their_depths);
    tcase_add_test(tests, queries_of_one_name_keep_the_last_answer);
    tcase_add_test(tests, a_tiled_map_of_several_bodies_is_teleported_whole);
    tcase_add_test(tests, a_tiled_maps_areas_see_activators_and_move_with_the_map);
    tcase_add_test(tests, a_refused_action_is_named);
}
