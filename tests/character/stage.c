#include "stage.h"

#define MOST_POINTS 64

stage open_stage_with(int variant, const sw_allocator *allocator)
{
    int extra = variant - 2 * provider_count;
    bool pixels = extra < 0 ? variant >= provider_count : extra % 2;
    stage s = {.meter = pixels ? 100 : 1,
               .y_sign = pixels ? -1 : 1,
               .outline = extra < 0 ? BOX : CAPSULE + extra / 2,
               .def = sw_character_def_default()};
    s.world =
        make_default_world(s.meter, .def.provider = providers[variant % provider_count],
                           .def.allocator = allocator, .settings.gravity = to_world(&s, 0, -10));
    return s;
}

stage open_stage(int variant)
{
    return open_stage_with(variant, NULL);
}

void close_stage(stage *s)
{
    assert_ok(sw_world_destroy(s->world));
}

sw_vec2 to_world(const stage *s, float x, float y)
{
    return sw_v2(x * s->meter, y * s->meter * s->y_sign);
}

sw_vec2 in_meters(const stage *s, sw_vec2 v)
{
    return sw_v2(v.x / s->meter, v.y / s->meter * s->y_sign);
}

sw_body_id add_block(stage *s, uint32_t type, float left, float bottom, float right, float top)
{
    sw_vec2 center = to_world(s, (left + right) / 2, (bottom + top) / 2);
    return add_body(s->world, type, center.x, center.y,
                    sw_box((right - left) * s->meter, (top - bottom) * s->meter));
}

sw_body_id add_ground(stage *s)
{
    return add_block(s, SW_BODY_STATIC, -20, -1, 20, 0);
}

sw_body_id add_polygon(stage *s, const float *points, uint32_t count)
{
    sw_vec2 corners[MOST_POINTS];
    for (size_t i = 0; i < count; i++) {
        corners[i] = to_world(s, points[2 * i], points[2 * i + 1]);
    }
    return add_body(s->world, SW_BODY_STATIC, 0, 0, sw_polygon(corners, count));
}

sw_body_id add_chain(stage *s, const float *points, uint32_t count)
{
    sw_vec2 corners[MOST_POINTS];
    for (size_t i = 0; i < count; i++) {
        corners[s->y_sign < 0 ? i : count - 1 - i] = to_world(s, points[2 * i], points[2 * i + 1]);
    }
    return add_body(s->world, SW_BODY_STATIC, 0, 0, sw_chain(corners, count));
}

sw_body_id add_tiles(stage *s, float cell, const char *const *rows)
{
    sw_body_id map = add_map(s->world, to_world(s, cell, cell));
    add_tile_kind(s->world, map, .flags = SW_SHAPE_ONE_WAY);
    int height = 0;
    while (rows[height]) {
        height++;
    }
    for (int row = 0; row < height; row++) {
        draw_cells(s->world, map, (sw_cell){0, row}, ".#-", rows[height - 1 - row]);
    }
    return map;
}

void make_one_way(stage *s, sw_body_id body)
{
    change_shape(s->world, first_shape(s->world, body), .flags |= SW_SHAPE_ONE_WAY);
}

void set_velocity(stage *s, sw_body_id body, float x, float y)
{
    assert_ok(sw_body_set_velocity(s->world, body, to_world(s, x, y)));
}

float hero_height(const stage *s)
{
    return s->outline == CIRCLE ? 0.6f : 1.6f;
}

sw_body_id add_hero(stage *s, float x, float y)
{
    float m = s->meter;
    sw_geometry outlines[] = {sw_box(0.6f * m, 1.6f * m),
                              sw_capsule(sw_v2(0, -0.5f * m), sw_v2(0, 0.5f * m), 0.3f * m),
                              sw_circle(0.3f * m), sw_box(0.6f * m, 1.3f * m)};
    outlines[TWO_SHAPES].offset = to_world(s, 0, 0.15f);
    sw_vec2 at = to_world(s, x, y + hero_height(s) / 2);
    s->hero = add_body(s->world, SW_BODY_KINEMATIC, at.x, at.y, outlines[s->outline]);
    if (s->outline == TWO_SHAPES) {
        add_shape(s->world, s->hero, sw_circle(0.3f * m), .geometry.offset = to_world(s, 0, -0.5f));
    }
    sw_character_def def = s->def;
    def.step_offset *= m;
    def.corner_nudge *= m;
    def.ceiling_nudge *= m;
    def.push_strength *= m;
    def.ground_snap *= def.ground_snap == SW_AUTO ? 1 : m;
    def.up.y *= s->y_sign;
    return build_character(s->world, s->hero, def);
}

sw_vec2 place_of(const stage *s, sw_body_id body)
{
    return in_meters(s, position_of(s->world, body));
}

sw_vec2 feet(const stage *s)
{
    sw_vec2 at = place_of(s, s->hero);
    return sw_v2(at.x, at.y - hero_height(s) / 2);
}

uint32_t move(stage *s, float x, float y)
{
    must(sw_character_move(s->world, s->hero, to_world(s, x, y), &s->state, sizeof s->state));
    return s->state.flags;
}

uint32_t walk(stage *s, int ticks, float x, float y)
{
    uint32_t always = ~0U;
    for (int tick = 0; tick < ticks; tick++) {
        always &= move(s, x, y);
        must(sw_world_step(s->world, TICK));
        must(sw_character_get_state(s->world, s->hero, &s->state, sizeof s->state));
        always &= s->state.flags;
    }
    return always;
}

int count_events(const stage *s, uint32_t kind, sw_body_id other)
{
    int count = 0;
    sw_span events = sw_world_events(s->world);
    for (uint32_t i = 0; i < events.count; i++) {
        const sw_event *event = SW_AT(sw_event, events, i);
        uint64_t a = event->body_a.bits;
        uint64_t b = event->body_b.bits;
        count += event->kind == kind &&
                 ((a == other.bits && b == s->hero.bits) || (b == other.bits && a == s->hero.bits));
    }
    return count;
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("character");
    add_walking_tests(suite);
    add_riding_tests(suite);
    add_hitting_tests(suite);
    add_crushing_tests(suite);
    add_headroom_tests(suite);
    add_listing_tests(suite);
    add_platform_tests(suite);
    add_call_tests(suite);
    add_wandering_tests(suite);
    return suite;
}
