// Bodies that touch nothing.
#define _POSIX_C_SOURCE 200809L
#include "scene.h"

#include <stdio.h>
#include <unistd.h>

static void free_fall_depends_on_gravity_alone(scene *s)
{
    sw_body_id light = CRATE(s, .mass = 0.01f);
    sw_body_id heavy = CRATE(s, .at = {3, 0}, .mass = 500);
    run(s, 60);
    expect_at(s, light, 0, -5, FALL(1));
    expect_velocity(s, light, 0, -10, 0.01f);
    expect_at(s, heavy, 3, position(s, light).y, 0.001f);
}

static void gravity_can_be_scaled_or_replaced(scene *s)
{
    sw_body_id feather = CRATE(s, .gravity_scale = 0.5f);
    sw_body_id balloon = CRATE(s, .at = {3, 0}, .gravity_scale = -1);
    sw_body_id kite = CRATE(s, .at = {6, 0}, .flags = SW_BODY_OWN_GRAVITY);
    SET_BODY(s, kite, gravity, sw_v2(4, 0));
    run(s, 60);
    expect_velocity(s, feather, 0, -5, 0.01f);
    expect_velocity(s, balloon, 0, 10, 0.01f);
    expect_velocity(s, kite, 4, 0, 0.01f);
    SET_BODY(s, feather, gravity_scale, 0);
    run(s, 30);
    expect_velocity(s, feather, 0, -5, 0.01f);
}

static void gravity_can_change(scene *s)
{
    sw_body_id crate = CRATE(s, .mass = 2);
    run(s, 30);
    SET_WORLD(s, gravity, sw_v2(6, 0));
    run(s, 30);
    expect_velocity(s, crate, 3, -5, 0.01f);
}

static void projectile_follows_a_parabola(scene *s)
{
    sw_body_id crate = CRATE(s, .velocity = {6, 8});
    expect_near(s, "the peak, v²/2g", run_tracking(s, crate, 96).max.y, 3.2f, FALL(0.8f));
    expect_near(s, "the range", position(s, crate).x, 9.6f, 0.005f);
    expect_near(s, "the height", position(s, crate).y, 0, FALL(1.6f));
}

static void velocity_is_updated_before_position(scene *s)
{
    start(s, 0);
    sw_body_id crate = CRATE(s, .mass = 1);
    MUST(sw_body_apply_force(s->world, crate, sw_v2(60, 0), NULL));
    run(s, 1);
    expect_between(s, "the first step's move", position(s, crate).x, 0.49f * TICK, 1.01f * TICK);
}

static void forces_add_up_and_last_one_step(scene *s)
{
    start(s, 0);
    sw_body_id forced = CRATE(s, .mass = 4);
    sw_body_id accelerated = CRATE(s, .at = {0, 3}, .mass = 4);
    for (int i = 0; i < 30; i++) {
        MUST(sw_body_apply_force(s->world, forced, sw_v2(5, 0), NULL));
        MUST(sw_body_apply_force(s->world, forced, sw_v2(3, 0), NULL));
        MUST(sw_body_apply_acceleration(s->world, accelerated, sw_v2(3, 0), NULL));
        run(s, 1);
    }
    run(s, 30);
    expect_velocity(s, forced, 1, 0, 0.005f);
    expect_at(s, forced, 0.75f, 0, 0.015f);
    expect_velocity(s, accelerated, 1.5f, 0, 0.005f);
}

static void impulse_acts_at_once(scene *s)
{
    start(s, 0);
    sw_body_id crate = CRATE(s, .mass = 4);
    run(s, 10);
    MUST(sw_body_apply_impulse(s->world, crate, sw_v2(6, 0), NULL));
    expect_velocity(s, crate, 1.5f, 0, 1e-6f);
    run(s, 50);
    expect_at(s, crate, 1.25f, 0, 0.005f);
}

static void mass_can_change(scene *s)
{
    start(s, 0);
    sw_body_id crate = CRATE(s, .velocity = {0, 1}, .density = 2);
    run(s, 30);
    add_shape(s, crate, SPEC(.shape = moved(sw_box(1, 1), 2, 0), .density = 4));
    MUST(sw_body_apply_force(s->world, crate, sw_v2(360, 0), NULL));
    run(s, 1);
    expect_velocity(s, crate, 1, 1, 0.005f);
    expect_at(s, crate, 0, 31 * TICK, 0.02f);
}

static void damping_decays_exponentially(scene *s)
{
    start(s, 0);
    sw_body_id puck = CRATE(s, .velocity = {10, 0}, .damping = 2.6f);
    sw_body_id later = CRATE(s, .at = {0, 3}, .velocity = {10, 0});
    run(s, 30);
    expect_velocity(s, puck, 10 * expf(-1.3f), 0, 0.01f);
    SET_BODY(s, later, linear_damping, 4);
    run(s, 30);
    expect_velocity(s, puck, 10 * expf(-2.6f), 0, 0.004f);
    expect_at(s, puck, 10 * (1 - expf(-2.6f)) / 2.6f, 0, 0.09f);
    expect_velocity(s, later, 10 * expf(-2), 0, 0.01f);
}

static void step_length_can_vary(scene *s)
{
    sw_body_id crate = CRATE(s, .velocity = {2, 0});
    sw_body_id puck = CRATE(s, .at = {0, 5}, .velocity = {8, 0}, .gravity_scale = 0, .damping = 2);
    const float lengths[] = {1e-6f, 0.004f, 0.096f, 0.02f, 0.38f, 0.5f};
    for (size_t i = 0; i < SWI_LENGTH(lengths); i++) {
        step_by(s, lengths[i]);
    }
    expect_velocity(s, crate, 2, -10, 0.01f);
    expect_near(s, "the distance", position(s, crate).x, 2, 0.005f);
    expect_velocity(s, puck, 8 * expf(-2), 0, 0.01f);
}

static void substeps_do_not_change_the_laws(scene *s)
{
    const uint32_t substeps[] = {1, 3, 16};
    for (size_t i = 0; i < SWI_LENGTH(substeps); i++) {
        sw_settings settings = metric(GRAVITY);
        settings.substeps = substeps[i];
        start_with(s, settings);
        add_floor(s);
        sw_body_id resting = CRATE(s, .at = {0, 0.5f});
        sw_body_id falling = CRATE(s, .at = {3, 10});
        sw_body_id puck =
            CRATE(s, .at = {6, 3}, .velocity = {5, 0}, .gravity_scale = 0, .damping = 2);
        run(s, 60);
        expect_at(s, resting, 0, 0.5f, CONTACT);
        expect_at(s, falling, 3, 5, FALL(1));
        expect_velocity(s, puck, 5 * expf(-2), 0, 0.005f);
    }
}

static void kinematic_body_keeps_its_velocity(scene *s)
{
    WALL(s, .at = {2, 0});
    sw_body_id creeper = MOVER(s, .at = {0, 5}, .velocity = {0.003f, 0});
    sw_body_id ghost = MOVER(s, .velocity = {2, 0}, .damping = 3);
    run(s, 180);
    expect_at(s, creeper, 0.009f, 5, 0.0005f);
    expect_at(s, ghost, 6, 0, 0.002f);
    expect_events(s, SW_EVENT_COLLISION_ENTER, ANY, ANY, 0);
}

static void kinematic_body_reaches_its_target_and_stops(scene *s)
{
    sw_body_id lift = MOVER(s, .at = {1, 1});
    run(s, 60);
    MUST(sw_body_move_to(s->world, lift, sw_v2(4, -2), 0));
    run(s, 1);
    expect_at(s, lift, 4, -2, 0.001f);
    run(s, 5);
    expect_at(s, lift, 4, -2, 0.001f);
}

static void teleport_keeps_the_velocity(scene *s)
{
    start(s, 0);
    WALL(s, .at = {10, 0}, .shape = sw_box(1, 20));
    sw_body_id crate = CRATE(s, .velocity = {3, 0});
    run(s, 10);
    MUST(sw_body_teleport(s->world, crate, sw_v2(20, 1), 0));
    run(s, 60);
    expect_at(s, crate, 23, 1, 0.005f);
    expect_events(s, SW_EVENT_COLLISION_ENTER, ANY, ANY, 0);
}

static void disabled_body_waits_with_its_velocity(scene *s)
{
    sw_body_id crate = CRATE(s, .mass = 1);
    run(s, 30);
    sw_vec2 left_at = position(s, crate);
    set_enabled(s, crate, false);
    run(s, 30);
    expect_at(s, crate, left_at.x, left_at.y, 0);
    set_enabled(s, crate, true);
    run(s, 30);
    expect_at(s, crate, 0, -5, FALL(1));
}

static void body_can_change_type(scene *s)
{
    sw_body_id body = WALL(s, .at = {0, 5});
    run(s, 10);
    SET_BODY(s, body, type, SW_BODY_DYNAMIC);
    run(s, 30);
    expect_velocity(s, body, 0, -5, 0.01f);
    SET_BODY(s, body, type, SW_BODY_KINEMATIC);
    run(s, 30);
    expect_at(s, body, 0, 5 - 1.25f - 2.5f, FALL(0.5f));
}

static void body_without_shapes_still_falls(scene *s)
{
    add_floor(s);
    sw_body_id crate = CRATE(s, .at = {0, 1});
    MUST(sw_shape_destroy(s->world, shape_of(s, crate)));
    run(s, 60);
    expect_at(s, crate, 0, -4, FALL(1));
}

static void speed_has_no_hidden_cap(scene *s)
{
    start(s, 0);
    sw_body_id crate = CRATE(s, .velocity = {300, -200});
    run(s, 60);
    expect_at(s, crate, 300, -200, 0.05f);
}

static void speed_stops_at_the_maximum(scene *s)
{
    sw_settings settings = metric(GRAVITY);
    settings.max_speed = 5;
    start_with(s, settings);
    sw_body_id crate = CRATE(s, .mass = 1);
    run(s, 60);
    expect_velocity(s, crate, 0, -5, 0.01f);
    expect_at(s, crate, 0, -1.25f - 2.5f, FALL(1));
    SET_WORLD(s, max_speed, 8);
    run(s, 60);
    expect_velocity(s, crate, 0, -8, 0.01f);
}

static void default_world_is_pixels_with_y_down(scene *s)
{
    start_with(s, sw_settings_default(100));
    sw_body_id crate = CRATE(s, .shape = sw_box(100, 100), .density = 2);
    MUST(sw_body_apply_impulse(s->world, crate, sw_v2(300, 0), NULL));
    run(s, 60);
    expect_at(s, crate, 150, 490, 9);
    expect_velocity(s, crate, 150, 980, 1);
}

static void orbit_gains_no_energy(scene *s)
{
    start(s, 0);
    // At twice the radius the pull is a quarter, so this speed makes a circle in 4 s.
    const float speed = 2 * PI;
    sw_gravity_source source = {{0, 0}, 2, speed * speed};
    MUST(sw_world_set_gravity_sources(s->world, SW_SPAN(&source, 1)));
    sw_body_id moon = CRATE(s, .at = {4, 0}, .velocity = {0, speed}, .shape = sw_box(0.2f, 0.2f));
    run(s, 4 * 240);
    sw_aabb lap = run_tracking(s, moon, 240);
    expect_near(s, "the fifth lap's width", lap.max.x - lap.min.x, 8, 0.12f);
}

static void moved_list_holds_each_moving_body_once(scene *s)
{
    WALL(s, .at = {9, 0});
    CRATE(s, .data = 1);
    MOVER(s, .at = {3, 0}, .velocity = {1, 0}, .data = 2);
    run(s, 5);
    sw_span list = sw_world_moved_bodies(s->world);
    expect_count(s, "moved bodies", list.count, 2);
    const sw_moved_body *first = SW_AT(sw_moved_body, list, 0);
    const sw_moved_body *second = SW_AT(sw_moved_body, list, 1);
    expect_count(s, "the sum of their user data", (long)(first->user_data + second->user_data), 3);
    const sw_moved_body *mover = first->user_data == 2 ? first : second;
    expect_vec(s, "the previous position", mover->previous.position, 3 + 4 * TICK, 0, 1e-4f);
    expect_vec(s, "the position", mover->pose.position, 3 + 5 * TICK, 0, 1e-4f);
}

static void body_past_the_bounds_is_disabled(scene *s)
{
    start(s, 0);
    s->allows_loss = true;
    sw_body_id crate = CRATE(s, .at = {49990, 0}, .velocity = {90, 0});
    run(s, 20);
    expect_event_in(s, SW_EVENT_OUT_OF_BOUNDS, crate, ANY, 6, 8);
    expect(s, body_def(s, crate).flags & SW_BODY_DISABLED, "the body to be disabled");
    expect_between(s, "its last good place", position(s, crate).x, 49990, 50000);
}

static void worlds_share_nothing(scene *s)
{
    scene other = {.provider = s->provider, .capabilities = s->capabilities};
    start(s, GRAVITY);
    start(&other, 2);
    add_floor(&other);
    sw_body_id falling = CRATE(s, .at = {0, 1});
    sw_body_id landing = CRATE(&other, .at = {0, 1});
    for (int i = 0; i < 60; i++) {
        run(s, 1);
        run(&other, 1);
    }
    expect_at(&other, landing, 0, 0.5f, CONTACT);
    finish(&other);
    run(s, 60);
    expect_at(s, falling, 0, -19, FALL(2));
}

static void nothing_is_printed(scene *s)
{
    // The first world may print a banner.
    start(s, GRAVITY);
    finish(s);
    FILE *trap = tmpfile();
    expect(s, trap, "a temporary file");
    int output = dup(STDOUT_FILENO);
    expect(s, output >= 0 && dup2(fileno(trap), STDOUT_FILENO) >= 0, "to watch standard output");
    start(s, GRAVITY);
    add_heap(s, 3, 3);
    run(s, 30);
    finish(s);
    (void)fflush(stdout);
    long printed = lseek(STDOUT_FILENO, 0, SEEK_CUR);
    dup2(output, STDOUT_FILENO);
    close(output);
    (void)fclose(trap);
    expect_count(s, "bytes on standard output", printed, 0);
}

static const scene_case cases[] = {
    CASE(free_fall_depends_on_gravity_alone, 0),
    CASE(gravity_can_be_scaled_or_replaced, 0),
    CASE(gravity_can_change, 0),
    CASE(projectile_follows_a_parabola, 0),
    CASE(velocity_is_updated_before_position, 0),
    CASE(forces_add_up_and_last_one_step, 0),
    CASE(impulse_acts_at_once, 0),
    CASE(mass_can_change, 0),
    CASE(damping_decays_exponentially, 0),
    CASE(step_length_can_vary, 0),
    CASE(substeps_do_not_change_the_laws, 0),
    CASE(kinematic_body_keeps_its_velocity, 0),
    CASE(kinematic_body_reaches_its_target_and_stops, 0),
    CASE(teleport_keeps_the_velocity, 0),
    CASE(disabled_body_waits_with_its_velocity, 0),
    CASE(body_can_change_type, 0),
    CASE(body_without_shapes_still_falls, 0),
    CASE(speed_has_no_hidden_cap, 0),
    CASE(speed_stops_at_the_maximum, 0),
    CASE(default_world_is_pixels_with_y_down, 0),
    CASE(orbit_gains_no_energy, 0),
    CASE(moved_list_holds_each_moving_body_once, 0),
    CASE(body_past_the_bounds_is_disabled, 0),
    CASE(worlds_share_nothing, 0),
    CASE(nothing_is_printed, 0),
};

const topic motion_topic = {"motion", cases, SWI_LENGTH(cases)};
