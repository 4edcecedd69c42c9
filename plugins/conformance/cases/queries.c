// The core answers queries. They must agree with where the provider put the bodies.
#include "scene.h"

#include <swivel/query.h>
#include <swivel/state.h>

static sw_hit shoot(scene *s, sw_vec2 from, sw_vec2 direction, const sw_query_filter *filter)
{
    sw_hit hit;
    MUST(sw_query_ray(s->world, sw_ray_make(from, direction, 20), filter, &hit, sizeof hit));
    return hit;
}

static void ray_follows_a_moving_body(scene *s)
{
    sw_body_id crate = CRATE(s, .at = {0, 5});
    for (int i = 0; i < 60; i++) {
        run(s, 1);
        sw_hit hit = shoot(s, sw_v2(0.2f, 10), sw_v2(0, -1), NULL);
        expect(s, hit.body.bits == crate.bits, "the ray to hit the crate");
        expect_vec(s, "the point", hit.point, 0.2f, position(s, crate).y + 0.5f, 0.001f);
        expect_vec(s, "the normal", hit.normal, 0, 1, 0.001f);
    }
}

static void answers_are_current_without_a_step(scene *s)
{
    start(s, 0);
    sw_body_id crate = CRATE(s, .shape = sw_box(2, 2));
    sw_body_id gone = WALL(s, .at = {-10, 0});
    run(s, 2);
    MUST(sw_body_teleport(s->world, crate, sw_v2(10, 0), 0));
    MUST(sw_body_destroy(s->world, gone));
    expect_near(s, "the distance", shoot(s, sw_v2(10, 5), sw_v2(0, -1), NULL).distance, 4, 0.001f);
    expect(s, !shoot(s, sw_v2(5, 0), sw_v2(-1, 0), NULL).flags, "nothing at the old places");
}

static void ray_skips_the_shape_it_starts_in(scene *s)
{
    start(s, 0);
    CRATE(s, .shape = sw_box(2, 2));
    WALL(s, .at = {4.5f, 0});
    run(s, 1);
    expect_near(s, "the distance", shoot(s, sw_v2(0, 0), sw_v2(1, 0), NULL).distance, 4, 0.001f);
}

static void filter_picks_layers_triggers_and_bodies(scene *s)
{
    start(s, 0);
    ZONE(s, .at = {2, 0}, .layer = 1);
    sw_body_id first = WALL(s, .at = {4, 0}, .layer = 1);
    CRATE(s, .at = {6, 0}, .layer = 2);
    MOVER(s, .at = {8, 0}, .layer = 1);
    run(s, 1);
    const sw_vec2 from = {0, 0};
    const sw_vec2 east = {1, 0};
    sw_query_filter filter = sw_query_filter_default();
    expect_near(s, "by default", shoot(s, from, east, &filter).distance, 3.5f, 0.001f);
    filter.ignore = SW_SPAN(&first, 1);
    expect_near(s, "ignoring a body", shoot(s, from, east, &filter).distance, 5.5f, 0.001f);
    filter.mask = SW_LAYER(1);
    expect_near(s, "on one layer", shoot(s, from, east, &filter).distance, 7.5f, 0.001f);
    filter.flags = SW_QUERY_TRIGGERS;
    expect_near(s, "with triggers", shoot(s, from, east, &filter).distance, 1.5f, 0.001f);
}

static void any_shape_can_be_cast_on_any_provider(scene *s)
{
    start(s, 0);
    CRATE(s, .at = {4, 0}, .velocity = {1, 0}, .shape = sw_box(2, 2));
    run(s, 60);
    sw_geometry ball = sw_circle(0.5f);
    sw_hit hit;
    MUST(sw_query_cast(s->world, &ball, sw_ray_make(sw_v2(0, 1.3f), sw_v2(1, 0), 20), NULL, &hit,
                       sizeof hit));
    expect_near(s, "the distance to the corner", hit.distance, 4 - 0.4f, 0.005f);
    uint32_t count;
    MUST(sw_query_overlap(s->world, &ball, sw_v2(3.6f, 1.4f), NULL, SW_BUFFER(&hit, 1), &count));
    expect_count(s, "overlaps where only the bounding boxes do", count, 0);
}

static void lists_and_distances_follow_a_moving_body(scene *s)
{
    start(s, 0);
    sw_body_id post = WALL(s, .at = {9, 0});
    sw_body_id cart = CRATE(s, .velocity = {2, 0});
    add_shape(s, cart, SPEC(.shape = moved(sw_box(1, 1), 2, 0)));
    run(s, 60);

    sw_geometry ball = sw_circle(0.5f);
    sw_ray path = sw_ray_make(sw_v2(0, 0), sw_v2(1, 0), 20);
    sw_query_filter filter = sw_query_filter_default();
    sw_hit hits[3];
    uint32_t count;
    MUST(sw_query_cast_all(s->world, &ball, path, &filter, SW_BUFFER(hits, 3), &count));
    expect_count(s, "shapes on the path", count, 3);
    filter.flags = SW_QUERY_PER_BODY | SW_QUERY_DEPTH;
    MUST(sw_query_cast_all(s->world, &ball, path, &filter, SW_BUFFER(hits, 3), &count));
    expect_count(s, "bodies on the path", count, 2);
    expect_near(s, "the distance to the second", hits[1].distance, 8, 0.001f);

    MUST(sw_query_overlap(s->world, &ball, sw_v2(2, 0.8f), &filter, SW_BUFFER(hits, 3), &count));
    expect_count(s, "overlaps", count, 1);
    expect_near(s, "the depth", -hits[0].distance, 0.2f, 0.001f);
    expect_vec(s, "the way out", hits[0].normal, 0, 1, 0.001f);

    MUST(sw_query_distance(s->world, hits[0].shape, shape_of(s, post), hits, sizeof *hits));
    expect_near(s, "the gap", hits[0].distance, 6, 0.002f);
}

static uint64_t run_heap(scene *s, bool asking)
{
    start(s, GRAVITY);
    sw_body_id last = add_heap(s, 4, 4);
    for (int i = 0; i < 60; i++) {
        run(s, 1);
        if (asking) {
            sw_event contacts[8];
            uint32_t count;
            MUST(sw_body_list_contacts(s->world, last, SW_BUFFER(contacts, 8), &count));
            shoot(s, sw_v2(0, 10), sw_v2(0, -1), NULL);
        }
    }
    return sw_world_checksum(s->world);
}

static void queries_never_alter_the_simulation(scene *s)
{
    uint64_t undisturbed = run_heap(s, false);
    expect(s, run_heap(s, true) == undisturbed, "the same checksum with queries as without");
}

static const scene_case cases[] = {
    CASE(ray_follows_a_moving_body, 0),
    CASE(answers_are_current_without_a_step, 0),
    CASE(ray_skips_the_shape_it_starts_in, 0),
    CASE(filter_picks_layers_triggers_and_bodies, 0),
    CASE(any_shape_can_be_cast_on_any_provider, 0),
    CASE(lists_and_distances_follow_a_moving_body, 0),
    CASE(queries_never_alter_the_simulation, 0),
};

const topic query_topic = {"queries", cases, SWI_LENGTH(cases)};
