// Random moves through random levels. SWIVEL_TEST_LEVELS=N tries more of them.
#include "stage.h"

#include <stdlib.h>

#define COLUMNS 20
#define ROWS 14
#define CELL 0.6f
#define MOVES 250

static bool chance(uint32_t *seed, float share)
{
    return random_in(seed, 0, 1) < share;
}

// The middle is left clear for the character.
static bool is_reserved(float x, float y, float margin)
{
    return fabsf(x - COLUMNS * CELL / 2) < margin && fabsf(y - ROWS * CELL / 2) < margin + 0.5f;
}

static void add_random_tiles(stage *s, uint32_t *seed)
{
    char text[ROWS][COLUMNS + 1] = {0};
    const char *rows[ROWS + 1] = {0};
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            bool border = row % (ROWS - 1) == 0 || column % (COLUMNS - 1) == 0;
            bool clear = is_reserved(((float)column + 0.5f) * CELL, ((float)row + 0.5f) * CELL, 1);
            text[row][column] = border || (chance(seed, 0.06f) && !clear) ? '#' : '.';
        }
        rows[row] = text[row];
    }
    add_tiles(s, CELL, rows);
}

static void add_random_shape(stage *s, uint32_t *seed, int kind)
{
    float x = random_in(seed, 1, COLUMNS * CELL - 1);
    float y = random_in(seed, 1, ROWS * CELL - 1);
    sw_vec2 points[3];
    for (int i = 0; i < 3; i++) {
        float angle = 2.1f * (float)i + random_in(seed, 0, 1.5f);
        float reach = random_in(seed, 0.2f, 1) * s->meter;
        points[i] = sw_v2(reach * cosf(angle), reach * sinf(angle));
    }
    float size = random_in(seed, 0.01f, 0.5f) * s->meter;
    sw_geometry kinds[] = {sw_polygon(points, 3), sw_box(size, 1.5f * s->meter), sw_circle(size),
                           sw_capsule(points[0], points[1], size / 2),
                           sw_segment(points[0], points[2])};
    kinds[kind].rotation = random_in(seed, -3, 3);
    if (!is_reserved(x, y, 1.7f)) {
        sw_vec2 at = to_world(s, x, y);
        add_body(s->world, SW_BODY_STATIC, at.x, at.y, kinds[kind]);
    }
}

static stage open_level(int variant, uint32_t *seed)
{
    stage s = open_stage(variant);
    add_random_tiles(&s, seed);
    for (int i = 0; i < 15; i++) {
        add_random_shape(&s, seed, i % 5);
    }
    s.def.flags = chance(seed, 0.3f) ? SW_CHARACTER_TOP_DOWN : 0;
    s.def.slope_limit = random_in(seed, 10, 80) * DEGREES;
    s.def.step_offset = chance(seed, 0.5f) ? random_in(seed, 0, 0.7f) : 0;
    s.def.ground_snap = chance(seed, 0.5f) ? random_in(seed, 0, 0.5f) : SW_AUTO;
    s.def.corner_nudge = s.def.ceiling_nudge = random_in(seed, 0, 0.3f);
    add_hero(&s, COLUMNS * CELL / 2, ROWS * CELL / 2 - hero_height(&s) / 2);
    return s;
}

// Whether a solid reaches deeper into the character than its skin. It asks the overlap query, which
// shares no rules with the character's own code.
static bool is_inside_a_solid(const stage *s)
{
    sw_shape_id shapes[2];
    uint32_t shape_count = 0;
    sw_body_list_shapes(s->world, s->hero, SW_BUFFER(shapes, 2), &shape_count);
    sw_query_filter filter = sw_query_filter_default();
    filter.mask = SW_LAYER(0);
    filter.ignore = SW_SPAN(&s->hero, 1);
    for (uint32_t i = 0; i < shape_count; i++) {
        sw_geometry core = shape_def_of(s->world, shapes[i]).geometry;
        if (core.type == SW_GEOMETRY_BOX) {
            core.a = sw_v2(core.a.x - 2 * SKIN * s->meter, core.a.y - 2 * SKIN * s->meter);
        } else {
            core.radius -= SKIN * s->meter;
        }
        sw_hit hit;
        uint32_t count = 0;
        if (sw_query_overlap(s->world, &core, s->state.position, &filter, SW_BUFFER(&hit, 1),
                             &count) != SW_OK ||
            count > 0) {
            return true;
        }
    }
    sw_vec2 at = feet(s);
    return !(at.x > 0 && at.x < COLUMNS * CELL && at.y > 0 && at.y < ROWS * CELL);
}

// Repeats a random move a few times and then picks another: 3 mm to 10 m long, and often along an
// axis or a diagonal.
static void wander(stage *s, uint32_t *seed, uint32_t level)
{
    sw_vec2 stride = {0, 0};
    for (int i = 0; i < MOVES; i++) {
        if (i == 0 || chance(seed, 0.2f)) {
            float length = powf(10, random_in(seed, -2.5f, 1));
            float angle = random_in(seed, 0, 8);
            angle = 45 * DEGREES * (chance(seed, 0.4f) ? floorf(angle) : angle);
            stride = sw_v2(length * cosf(angle), length * sinf(angle));
        }
        uint32_t flags = i % 4 ? move(s, stride.x, stride.y) : walk(s, 1, stride.x, stride.y);
        if (is_inside_a_solid(s) || (flags & SW_CHARACTER_CRUSHED)) {
            ck_abort_msg("level %u, move %d by (%g, %g): at (%g, %g) with flags %u", level, i,
                         stride.x, stride.y, feet(s).x, feet(s).y, flags);
        }
    }
}

static uint32_t level_count(void)
{
    const char *asked = getenv("SWIVEL_TEST_LEVELS");
    return asked ? (uint32_t)strtoul(asked, NULL, 10) : 12;
}

START_TEST(never_ends_inside_a_solid)
{
    for (uint32_t level = 0; level < level_count(); level++) {
        uint32_t seed = 7919 * level + 104729 * (uint32_t)_i;
        stage s = open_level(_i, &seed);
        wander(&s, &seed, level);
        close_stage(&s);
    }
}
END_TEST

START_TEST(ends_on_the_same_bits_on_every_provider)
{
    for (int variant = 0; variant < 2; variant++) {
        sw_vec2 ends[2];
        for (int run = 0; run < 2; run++) {
            uint32_t seed = 99 + (uint32_t)variant;
            stage s = open_level(variant * provider_count + (run ? _i : 0), &seed);
            wander(&s, &seed, 0);
            ends[run] = s.state.position;
            close_stage(&s);
        }
        ck_assert(memcmp(&ends[0], &ends[1], sizeof *ends) == 0);
    }
}
END_TEST

// Hills that start level at x = `left`: either one chain, or a polygon under each stretch.
static void add_hills(stage *s, uint32_t *seed, float left, bool as_chain)
{
    enum {
        STRETCHES = 40
    };
    float points[2 * (STRETCHES + 1)] = {left - 1, 0, left + 1, 0};
    for (float *end = points + 4; end < points + 2 * (STRETCHES + 1); end += 2) {
        float width = random_in(seed, 0.2f, 1.2f);
        float slope = chance(seed, 0.3f) ? 0 : random_in(seed, -49, 49) * DEGREES;
        end[0] = end[-2] + width;
        end[1] = end[-1] + width * tanf(slope);
    }
    if (as_chain) {
        add_chain(s, points, STRETCHES + 1);
    }
    for (const float *a = points; !as_chain && a < points + 2 * STRETCHES; a += 2) {
        add_polygon(s, (const float[]){a[0], a[1], a[2], a[3], a[2], -40, a[0], -40}, 4);
    }
}

static void cross_hills(int variant, uint32_t level)
{
    uint32_t seed = 31 * level + 104729 * (uint32_t)variant;
    stage s = open_stage(variant);
    float left = level % 3 == 2 ? 1900 : 0;
    add_hills(&s, &seed, left, level % 2);
    add_hero(&s, left, 0);
    float pace = powf(10, random_in(&seed, -1.5f, 0));
    float fall = chance(&seed, 0.3f) ? 0 : random_in(&seed, 0, 0.2f);
    while (feet(&s).x < left + 15) {
        uint32_t flags = move(&s, pace, -fall);
        // A slope may reach into the character's skin, so a move can be off by that much.
        float made = in_meters(&s, s.state.motion).x;
        if (flags != (SW_CHARACTER_GROUNDED | SW_CHARACTER_BELOW) || fabsf(made - pace) > SKIN) {
            ck_abort_msg("level %u at %g: flags %u, and %g of (%g, %g)", level, feet(&s).x, flags,
                         made, pace, -fall);
        }
    }
    close_stage(&s);
}

START_TEST(crosses_any_walkable_hills_at_full_pace_and_on_the_ground)
{
    for (uint32_t level = 0; level < level_count(); level++) {
        cross_hills(_i, level);
    }
}
END_TEST

// On level 157, a corner of the character's box lands exactly on a crest.
START_TEST(gains_no_ground_by_passing_a_corner)
{
    cross_hills(0, 157);
}
END_TEST

// Pistons and crates may trap the character, but never push it into a static shape.
START_TEST(is_never_shoved_through_the_level)
{
    for (uint32_t level = 0; level < level_count() / 4; level++) {
        uint32_t seed = 613 * level + 104729 * (uint32_t)_i;
        stage s = open_level(_i, &seed);
        for (int i = 0; i < 8; i++) {
            float x = random_in(&seed, 1, 10);
            float y = random_in(&seed, 1, 6.5f);
            sw_body_id body =
                add_block(&s, i % 2 ? SW_BODY_DYNAMIC : SW_BODY_KINEMATIC, x, y, x + 1, y + 0.5f);
            change_shape(s.world, first_shape(s.world, body), .filter.layers = SW_LAYER(1),
                         .flags = i == 0 ? SW_SHAPE_ONE_WAY : 0);
            set_velocity(&s, body, (6 - x) / 2, (3 - y) / 2);
        }
        sw_vec2 stride = {0, 0};
        for (int tick = 0; tick < MOVES; tick++) {
            if (tick % 20 == 0) {
                stride.x = random_in(&seed, -0.05f, 0.05f);
                stride.y = random_in(&seed, -0.1f, 0.05f);
            }
            walk(&s, 1, stride.x, stride.y);
            if (is_inside_a_solid(&s)) {
                ck_abort_msg("level %u, tick %d: flags %u", level, tick, s.state.flags);
            }
        }
        close_stage(&s);
    }
}
END_TEST

void add_wandering_tests(Suite *suite)
{
    TCase *tcase = add_case(suite, "wandering");
    add_outline_test(tcase, never_ends_inside_a_solid);
    add_outline_test(tcase, crosses_any_walkable_hills_at_full_pace_and_on_the_ground);
    tcase_add_test(tcase, gains_no_ground_by_passing_a_corner);
    add_outline_test(tcase, is_never_shoved_through_the_level);
    add_provider_test(tcase, ends_on_the_same_bits_on_every_provider);
}
