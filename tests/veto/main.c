#include "veto.h"

static bool is_too_slow_to_break(void *context, const sw_event *contact)
{
    game *it = context;
    it->questions++;
    it->last_question = *contact;
    return contact->speed <= it->breaking_speed;
}

static void shatter(sw_world *world, const sw_event *event)
{
    if (event->flags & SW_EVENT_HAS_CELL) {
        fill_cells(world, event->body_a, event->cell, 1, 1, 0);
    } else if (sw_body_exists(world, event->body_a)) {
        must(sw_body_destroy(world, event->body_a));
    }
    if (sw_body_exists(world, event->body_b)) {
        sw_vec2 velocity = velocity_of(world, event->body_b);
        must(sw_body_set_velocity(world, event->body_b,
                                  sw_v2(0.8f * velocity.x, 0.8f * velocity.y)));
    }
}

static void listen(void *context, sw_world *world, const sw_event *event)
{
    game *it = context;
    it->enters += event->kind == SW_EVENT_COLLISION_ENTER;
    it->exits += event->kind == SW_EVENT_COLLISION_EXIT;
    if (event->kind == SW_EVENT_VETO) {
        it->vetoes++;
        it->last_veto = *event;
        if (it->shatters) {
            shatter(world, event);
        }
    }
}

void start_game(game *it, sw_world *world)
{
    *it = (game){.world = world, .breaking_speed = BREAKING_SPEED};
    must(sw_world_set_pre_solve(world, is_too_slow_to_break, it));
    must(sw_world_listen(world, SW_EVENT_CHANGES, listen, it, NULL));
}

void play(game *it, int steps)
{
    run_ticks(it->world, steps, 0);
}

sw_body_id add_pane(sw_world *world, uint32_t type, float x)
{
    return add_body_with(world, type, x, 0, sw_box(0.1f, 6), .shape.flags = SW_SHAPE_PRE_SOLVE);
}

sw_body_id add_bird(sw_world *world, float x, float speed, uint32_t flags)
{
    return add_body_with(world, SW_BODY_DYNAMIC, x, 0, sw_circle(0.25f), .body.velocity.x = speed,
                         .body.flags |= flags, .shape.material.restitution = 0.5f);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("veto");
    add_glass_tests(suite);
    add_random_tests(suite);
    add_state_tests(suite);
    return suite;
}
