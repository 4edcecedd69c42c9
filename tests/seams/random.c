// A floor that is cut at random joins behaves as the uncut floor does. SWIVEL_TEST_SEEDS=N tries
// more floors.
#include "floors.h"

#include <math.h>
#include <stdlib.h>

// In metres: shapes this near are touching.
#define SLOP 0.005f

static uint32_t trial_count(void)
{
    const char *text = getenv("SWIVEL_TEST_SEEDS");
    return text ? (uint32_t)strtoul(text, NULL, 10) : 10 * FLOOR_KINDS;
}

// Like must(), it tells Check nothing while it holds.
#define assert_trial(t, holds, format, ...)                                                       \
    ((holds) ? (void)0                                                                            \
             : ck_abort_msg("seed %u (floor %d, mover %d, %g m/s): " format, (t).seed, (t).floor, \
                            (t).mover, (double)(t).speed, __VA_ARGS__))

// Of the mover's underside, in the trial's frame.
typedef struct journey {
    float distance, lowest, highest;
    float braking; ///< The largest share of its speed that a body was without.
} journey;

static void note_place(journey *way, const trial *t, sw_vec2 position)
{
    sw_vec2 at = to_frame(t, position);
    way->distance = t->speed > 0 ? at.x : -at.x;
    way->lowest = fminf(way->lowest, at.y - t->size / 2);
    way->highest = fmaxf(way->highest, at.y - t->size / 2);
}

// A ball rolls, and the others slide without friction. Those that can stand are free to tip in
// every other trial. Some are bullets, some have ten times their weight, and some are steered into
// the floor in every step, as a top-down game steers along a wall. A diamond is not pressed in,
// since a tip that is right on a join falls freely for one step.
static journey send_body(sw_world *world, const trial *t)
{
    bool rolls = t->mover == BALL && fabsf(t->speed) * TICK < t->size / 3;
    bool turns = rolls || (t->seed % 2 && t->mover != UPRIGHT_CAPSULE && t->mover != DIAMOND);
    bool is_loaded = t->seed % 8 < 2 && t->mover != DIAMOND;
    bool is_steered = (t->seed % 8 == 2 || t->seed % 8 == 4) && !rolls && t->mover != DIAMOND;
    bool is_bullet = t->seed % 5 == 0 && !is_loaded;
    sw_vec2 start = to_world(t, 0, t->size / 2);
    sw_body_id body = add_body_with(
        world, SW_BODY_DYNAMIC, start.x, start.y, mover_geometry(t),
        .body.flags = SW_BODY_NEVER_SLEEP | (is_bullet ? SW_BODY_BULLET : 0) |
                      (turns ? 0 : SW_BODY_FIXED_ROTATION),
        .body.gravity_scale = is_loaded ? 10 : 1, .shape.material.friction = rolls ? 0.5f : 0);
    run_ticks(world, 10, 0);
    must(sw_body_set_velocity(world, body, to_world_vector(t, t->speed, 0)));
    must(sw_body_set_angular_velocity(world, body, rolls ? -2 * t->speed / t->size : 0));
    journey way = {0};
    for (int tick = 0; tick < TRIAL_TICKS; tick++) {
        if (is_steered) {
            must(sw_body_set_velocity(world, body,
                                      to_world_vector(t, t->speed, -fminf(fabsf(t->speed), 20))));
        }
        must(sw_world_step(world, TICK));
        note_place(&way, t, position_of(world, body));
        sw_vec2 velocity = state_of(world, body).velocity;
        sw_vec2 ahead = to_world_vector(t, 1 / (t->speed * t->meter * t->meter), 0);
        way.braking = fmaxf(way.braking, 1 - velocity.x * ahead.x - velocity.y * ahead.y);
    }
    sw_world_destroy(world);
    return way;
}

static void compare_with_whole_floor(const char *provider, uint32_t seed)
{
    trial t = random_trial(seed);
    journey cut = send_body(make_floor_world(provider, &t, true), &t);
    journey whole = send_body(make_floor_world(provider, &t, false), &t);
    // A catch takes all of the speed.
    assert_trial(t, cut.braking < whole.braking + 0.2f, "lost %g of its speed",
                 (double)cut.braking);
    assert_trial(t,
                 fabsf(cut.distance - whole.distance) < 0.02f * t.length + CONTACT &&
                     cut.highest < whole.highest + CONTACT && cut.lowest > whole.lowest - CONTACT,
                 "went %g m for %g, at heights from %g to %g for %g to %g", (double)cut.distance,
                 (double)whole.distance, (double)cut.lowest, (double)cut.highest,
                 (double)whole.lowest, (double)whole.highest);
}

START_TEST(bodies_cross_a_cut_floor_as_a_whole_one)
{
    for (uint32_t seed = 0; seed < trial_count(); seed++) {
        compare_with_whole_floor(providers[_i], seed);
    }
}
END_TEST

// In these trials a fast body is steered into the floor until it is as deep as a sweep allows.
START_TEST(sweep_does_not_stop_a_sunk_body_on_top_of_the_next_part)
{
    static const uint32_t seeds[] = {226, 1644, 2196, 2458, 3250};
    for (size_t i = 0; i < sizeof seeds / sizeof *seeds; i++) {
        compare_with_whole_floor(providers[_i], seeds[i]);
    }
}
END_TEST

START_TEST(step_of_two_centimetres_stops_a_crate)
{
    for (uint32_t seed = 0; seed < trial_count(); seed += 2) {
        trial t = random_trial(seed);
        t.mover = CRATE;
        sw_world *world = make_floor_world(providers[_i], &t, true);
        add_step(world, &t, t.length / 2 + t.size / 2, 0.02f);
        journey way = send_body(world, &t);
        assert_trial(t, way.distance < t.length / 2 + 2 * CONTACT, "went %g m past the step",
                     (double)(way.distance - t.length / 2));
    }
}
END_TEST

START_TEST(characters_cross_a_cut_floor_as_a_whole_one)
{
    for (uint32_t seed = 0; seed < trial_count(); seed++) {
        trial t = random_trial(seed);
        sw_world *world = make_floor_world(providers[_i], &t, true);
        sw_vec2 start = to_world(&t, 0, t.size / 2);
        sw_body_id body = add_body(world, SW_BODY_KINEMATIC, start.x, start.y, mover_geometry(&t));
        make_character(world, body, .up = to_world_vector(&t, 0, 1));
        journey way = {0};
        for (int tick = 0; tick < TRIAL_TICKS; tick++) {
            sw_character_state state;
            must(sw_character_move(world, body, to_world_vector(&t, t.speed * TICK, -0.01f), &state,
                                   sizeof state));
            note_place(&way, &t, state.position);
            sw_vec2 up = to_world_vector(&t, 0, 1 / t.meter);
            float lean = state.ground_normal.x * up.y - state.ground_normal.y * up.x;
            assert_trial(t,
                         state.flags == (SW_CHARACTER_BELOW | SW_CHARACTER_GROUNDED) &&
                             fabsf(lean) < 0.01f,
                         "flags %u and a lean of %g in tick %d", state.flags, (double)lean, tick);
        }
        assert_trial(
            t, fabsf(way.distance - t.length) < SLOP && way.highest < SLOP && way.lowest > -SLOP,
            "went %g m for %g, at heights from %g to %g", (double)way.distance, (double)t.length,
            (double)way.lowest, (double)way.highest);
        sw_world_destroy(world);
    }
}
END_TEST

// A volume that starts in the floor hits it at once if its path slopes in at all, even by rounding.
// So the path climbs by half the depth.
START_TEST(sunk_casts_cross_a_cut_floor_and_stop_at_a_step)
{
    for (uint32_t seed = 0; seed < 4 * trial_count(); seed++) {
        trial t = random_trial(seed);
        t.length = fminf(t.length, 2);
        t.part_width = fminf(t.part_width, 0.5f);
        uint32_t random = seed;
        float depth = random_in(&random, 0.004f, 0.015f), distance = t.length + t.size;
        sw_geometry volume = mover_geometry(&t);
        sw_ray path =
            sw_ray_make(to_world(&t, 0, t.size / 2 - depth),
                        to_world_vector(&t, copysignf(distance, t.speed), depth / 2), INFINITY);
        sw_world *world = make_floor_world(providers[_i], &t, true);
        sw_hit hit;
        must(sw_query_cast(world, &volume, path, NULL, &hit, sizeof hit));
        assert_trial(t, !hit.flags, "hit the floor after %g m", (double)(hit.distance / t.meter));

        add_step(world, &t, distance, 0.02f);
        must(sw_query_cast(world, &volume, path, NULL, &hit, sizeof hit));
        float x = fabsf(to_frame(&t, hit.point).x);
        assert_trial(t, hit.flags && fabsf(x - distance) < SLOP, "hit at %g m for %g", (double)x,
                     (double)distance);
        sw_world_destroy(world);
    }
}
END_TEST

void add_random_floors(Suite *suite)
{
    TCase *tcase = add_case(suite, "random floors");
    add_provider_test(tcase, bodies_cross_a_cut_floor_as_a_whole_one);
    add_provider_test(tcase, sweep_does_not_stop_a_sunk_body_on_top_of_the_next_part);
    add_provider_test(tcase, step_of_two_centimetres_stops_a_crate);
    // The core alone moves characters and answers casts.
    tcase_add_test(tcase, characters_cross_a_cut_floor_as_a_whole_one);
    tcase_add_test(tcase, sunk_casts_cross_a_cut_floor_and_stop_at_a_step);
}
