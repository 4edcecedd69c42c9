// The provider asks may_collide(), and asks again after refilter().
#include "scene.h"

#include <swivel/layers.h>

static void expect_held(scene *s, sw_body_id crate, bool held)
{
    expect_near(s, held ? "the height of a body that is held" : "the height of a body let through",
                position(s, crate).y, held ? 0.5f : -4.5f, held ? CONTACT : FALL(1) + CONTACT);
}

static void both_masks_must_admit_the_other(scene *s)
{
    FLOOR(s, .layer = 1, .mask = SW_LAYER(2) | SW_LAYER(3));
    sw_body_id mutual = CRATE(s, .at = {0, 0.5f}, .layer = 2, .mask = SW_LAYER(1));
    sw_body_id unwilling = CRATE(s, .at = {2, 0.5f}, .layer = 3, .mask = SW_LAYER(2));
    sw_body_id unwanted = CRATE(s, .at = {4, 0.5f}, .layer = 4);
    run(s, 60);
    expect_held(s, mutual, true);
    expect_held(s, unwilling, false);
    expect_held(s, unwanted, false);
}

static void all_64_layers_are_distinct(scene *s)
{
    FLOOR(s, .layer = 63);
    sw_body_id held = CRATE(s, .at = {0, 0.5f}, .mask = SW_LAYER(63));
    sw_body_id dropped = CRATE(s, .at = {2, 0.5f}, .mask = ~SW_LAYER(63));
    run(s, 60);
    expect_held(s, held, true);
    expect_held(s, dropped, false);
}

static void each_shape_has_its_own_filter(scene *s)
{
    FLOOR(s, .layer = 1);
    sw_body_id body = CRATE(s, .at = {0, 1.5f});
    add_shape(s, body, SPEC(.shape = moved(sw_box(1, 1), 0, -1), .mask = ~SW_LAYER(1)));
    run(s, 120);
    expect_held(s, body, true);
}

static void mask_change_drops_a_resting_body(scene *s)
{
    WALL(s, .at = {-5, -0.5f}, .shape = sw_box(4, 1));
    sw_body_id east = WALL(s, .at = {5, -0.5f}, .shape = sw_box(4, 1));
    sw_body_id changed = CRATE(s, .at = {-5, 0.5f});
    sw_body_id betrayed = CRATE(s, .at = {5, 0.5f});
    run(s, 120);
    SET_SHAPE(s, changed, filter.mask, 0);
    SET_SHAPE(s, east, filter.mask, 0);
    run(s, 60);
    expect_held(s, changed, false);
    expect_held(s, betrayed, false);
    expect_event_in(s, SW_EVENT_COLLISION_EXIT, east, betrayed, 121, 122);
}

static void mask_change_makes_an_overlapping_pair_solid(scene *s)
{
    start(s, 0);
    sw_body_id floor = add_floor(s);
    sw_body_id crate = CRATE(s, .at = {0, 0.4f}, .mask = 0);
    run(s, 90);
    expect_at(s, crate, 0, 0.4f, 0.001f);
    SET_SHAPE(s, crate, filter.mask, SW_ALL_LAYERS);
    run(s, 30);
    expect_event_in(s, SW_EVENT_COLLISION_ENTER, floor, crate, 91, 92);
    expect_between(s, "the height", position(s, crate).y, 0.5f - CONTACT, 2);
}

static void mask_change_from_afar_is_not_forgotten(scene *s)
{
    start(s, 0);
    WALL(s, .at = {3, 0}, .shape = sw_box(1, 10));
    sw_body_id stopped = CRATE(s, .velocity = {2, 0}, .mask = 0);
    sw_body_id freed = CRATE(s, .at = {0, 2}, .velocity = {2, 0});
    run(s, 10);
    SET_SHAPE(s, stopped, filter.mask, SW_ALL_LAYERS);
    SET_SHAPE(s, freed, filter.mask, 0);
    run(s, 110);
    expect_at(s, stopped, 2, 0, 0.04f);
    expect_at(s, freed, 4, 2, 0.005f);
}

static void change_that_alters_no_outcome_raises_no_event(scene *s)
{
    sw_body_id floor = add_floor(s);
    sw_body_id crate = CRATE(s, .at = {0, 0.5f});
    for (uint32_t layer = 1; layer < 20; layer++) {
        run(s, 3);
        SET_SHAPE(s, crate, filter.layers, SW_LAYER(layer));
        MUST(sw_layer_set_collides(s->world, layer, 40, false));
    }
    expect_held(s, crate, true);
    expect_events(s, SW_EVENT_COLLISION_ENTER, floor, crate, 1);
    expect_events(s, SW_EVENT_COLLISION_EXIT, floor, crate, 0);
}

static void losing_one_partner_keeps_the_others(scene *s)
{
    sw_body_id floor = add_floor(s);
    sw_body_id lower = CRATE(s, .at = {0, 0.5f});
    sw_body_id upper = CRATE(s, .at = {0, 1.5f}, .layer = 5);
    run(s, 20);
    SET_SHAPE(s, lower, filter.mask, ~SW_LAYER(5));
    run(s, 100);
    expect_held(s, lower, true);
    expect_held(s, upper, true);
    expect_events(s, SW_EVENT_COLLISION_EXIT, floor, lower, 0);
    expect_event_in(s, SW_EVENT_COLLISION_EXIT, lower, upper, 21, 22);
}

static void matrix_switches_off_pairs_of_layers(scene *s)
{
    FLOOR(s, .layer = 1);
    sw_body_id ghost = CRATE(s, .at = {0, 0.5f}, .layer = 2);
    sw_body_id solid = CRATE(s, .at = {2, 0.5f}, .layer = 3);
    run(s, 120);
    MUST(sw_layer_set_collides(s->world, 2, 1, false));
    run(s, 60);
    expect_held(s, ghost, false);
    expect_held(s, solid, true);
}

static void ignored_pair_passes_until_restored(scene *s)
{
    start(s, 0);
    sw_body_id wall = WALL(s, .at = {2, 0}, .shape = sw_box(1, 10));
    sw_body_id ghost = CRATE(s, .velocity = {4, 0});
    sw_body_id other = CRATE(s, .at = {0, 2}, .velocity = {2, 0});
    MUST(sw_body_set_ignored(s->world, ghost, wall, SW_IGNORE_ALWAYS));
    run(s, 60);
    expect_at(s, ghost, 4, 0, 0.005f);
    expect_at(s, other, 1, 2, 0.04f);
    MUST(sw_body_set_ignored(s->world, ghost, wall, SW_IGNORE_NEVER));
    MUST(sw_body_set_velocity(s->world, ghost, sw_v2(-2, 0)));
    run(s, 60);
    expect_at(s, ghost, 3, 0, 0.04f);
}

static void pair_ignored_until_separated_is_solid_on_return(scene *s)
{
    start(s, 0);
    sw_body_id walker = CRATE(s, .velocity = {2, 0});
    sw_body_id bomb = WALL(s, .at = {0, 0});
    MUST(sw_body_set_ignored(s->world, walker, bomb, SW_IGNORE_UNTIL_SEPARATED));
    // It turns back 7 cm clear, so near that an engine may still cache the filter's refusal.
    run(s, 32);
    expect_at(s, walker, 64 * TICK, 0, 0.005f);
    MUST(sw_body_set_velocity(s->world, walker, sw_v2(-1, 0)));
    run(s, 60);
    expect_at(s, walker, 1, 0, 0.025f);
}

static void triggers_obey_masks_and_the_matrix(scene *s)
{
    start(s, 0);
    sw_body_id gate =
        ZONE(s, .at = {2, 3}, .shape = sw_box(1, 10), .layer = 1, .mask = ~SW_LAYER(3));
    sw_body_id seen = CRATE(s, .velocity = {3, 0}, .layer = 2);
    CRATE(s, .at = {0, 2}, .velocity = {3, 0}, .layer = 3);
    CRATE(s, .at = {0, 4}, .velocity = {3, 0}, .layer = 4, .mask = ~SW_LAYER(1));
    CRATE(s, .at = {0, 6}, .velocity = {3, 0}, .layer = 5);
    MUST(sw_layer_set_collides(s->world, 1, 5, false));
    run(s, 90);
    expect_events(s, SW_EVENT_TRIGGER_ENTER, gate, seen, 1);
    expect_events(s, SW_EVENT_TRIGGER_ENTER, ANY, ANY, 1);
}

static void groups_overrule_masks(scene *s)
{
    sw_body_id floor = add_floor(s);
    sw_body_id held = CRATE(s, .at = {0, 0.5f}, .mask = 0);
    sw_body_id dropped = CRATE(s, .at = {3, 0.5f});
    SET_SHAPE(s, floor, group, 1);
    SET_SHAPE(s, held, group, 1);
    SET_SHAPE(s, dropped, group, -1);
    run(s, 60);
    expect_at(s, held, 0, 0.5f, CONTACT);
    expect_at(s, dropped, 3, 0.5f, CONTACT);
    SET_SHAPE(s, floor, group, -1);
    run(s, 60);
    expect_at(s, held, 0, -4.5f, FALL(1) + CONTACT);
    expect_at(s, dropped, 3, -4.5f, FALL(1) + CONTACT);
    expect_events(s, SW_EVENT_COLLISION_EXIT, floor, ANY, 2);
}

static void disabled_shape_holds_nothing_until_it_is_enabled(scene *s)
{
    add_floor(s);
    sw_body_id shelf = WALL(s, .at = {0, 3});
    sw_body_id first = CRATE(s, .at = {0, 4});
    run(s, 60);
    SET_SHAPE(s, shelf, flags, SW_SHAPE_DISABLED);
    run(s, 120);
    expect_at(s, first, 0, 0.5f, CONTACT);
    expect_events(s, SW_EVENT_COLLISION_EXIT, shelf, first, 1);
    SET_SHAPE(s, shelf, flags, 0);
    sw_body_id second = CRATE(s, .at = {0, 4.2f});
    run(s, 60);
    expect_at(s, second, 0, 4, CONTACT);
}

static const scene_case cases[] = {
    CASE(both_masks_must_admit_the_other, 0),
    CASE(all_64_layers_are_distinct, 0),
    CASE(each_shape_has_its_own_filter, 0),
    CASE(mask_change_drops_a_resting_body, 0),
    CASE(mask_change_makes_an_overlapping_pair_solid, 0),
    CASE(mask_change_from_afar_is_not_forgotten, 0),
    CASE(change_that_alters_no_outcome_raises_no_event, 0),
    CASE(losing_one_partner_keeps_the_others, 0),
    CASE(matrix_switches_off_pairs_of_layers, 0),
    CASE(ignored_pair_passes_until_restored, 0),
    CASE(pair_ignored_until_separated_is_solid_on_return, 0),
    CASE(triggers_obey_masks_and_the_matrix, 0),
    CASE(groups_overrule_masks, 0),
    CASE(disabled_shape_holds_nothing_until_it_is_enabled, 0),
};

const topic layer_topic = {"layers", cases, SWI_LENGTH(cases)};
