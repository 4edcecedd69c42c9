#include "floors.h"

#include <math.h>

enum {
    MAX_PARTS = 200
};

static int random_below(uint32_t *seed, int count)
{
    return (int)random_in(seed, 0, (float)count);
}

trial random_trial(uint32_t seed)
{
    static const float meters[] = {1, 1, 32, 100}, speeds[] = {0.3f, 1, 3, 8, 20, 45};
    trial t = {.seed = seed, .floor = (int)(seed % FLOOR_KINDS)};
    // Neighbouring seeds would start with nearly the same numbers.
    seed *= 2654435761U;
    seed ^= seed >> 15;
    t.mover = random_below(&seed, MOVER_KINDS);
    t.meter = meters[random_below(&seed, 4)];
    t.angle = random_below(&seed, 2) ? random_in(&seed, -3.14f, 3.14f)
                                     : 1.5707964f * (float)random_below(&seed, 4);
    float far = random_below(&seed, 3) ? 2 : 300;
    t.origin.x = random_in(&seed, -far, far);
    t.origin.y = random_in(&seed, -far, far);
    t.one_body = random_below(&seed, 2);
    t.size = random_in(&seed, 0.2f, 1.5f);
    t.speed = speeds[random_below(&seed, 6)];
    t.length = t.speed * TRIAL_TICKS * TICK;
    t.part_width = fmaxf(t.length * random_in(&seed, 0.04f, 0.3f), 0.1f);
    t.speed *= random_below(&seed, 2) ? 1.0f : -1.0f;
    return t;
}

sw_vec2 to_world_vector(const trial *t, float x, float y)
{
    double c = cos((double)t->angle), s = sin((double)t->angle), meter = (double)t->meter;
    return sw_v2((float)(meter * (c * (double)x - s * (double)y)),
                 (float)(meter * (s * (double)x + c * (double)y)));
}

sw_vec2 to_world(const trial *t, float x, float y)
{
    sw_vec2 arm = to_world_vector(t, x, y);
    return sw_v2(t->origin.x * t->meter + arm.x, t->origin.y * t->meter + arm.y);
}

sw_vec2 to_frame(const trial *t, sw_vec2 point)
{
    float x = (point.x - t->origin.x * t->meter) / t->meter;
    float y = (point.y - t->origin.y * t->meter) / t->meter;
    return sw_v2(cosf(t->angle) * x + sinf(t->angle) * y, cosf(t->angle) * y - sinf(t->angle) * x);
}

typedef struct layer {
    sw_world *world;
    const trial *trial;
    uint32_t seed;
    sw_body_id shared; ///< With `one_body`.
} layer;

// The geometry is in metres, about the point `x` of the floor's top.
static void lay(layer *to, float x, sw_geometry geometry)
{
    const trial *t = to->trial;
    sw_body_id body = to->shared;
    if (t->one_body) {
        geometry.offset.x += x;
    } else {
        sw_vec2 at = to_world(t, x, 0);
        body =
            add_body_with(to->world, SW_BODY_STATIC, at.x, at.y, NO_SHAPE, .body.angle = t->angle);
    }
    geometry.scale = sw_v2(t->meter, t->meter);
    add_shape(to->world, body, geometry);
}

static void lay_box(layer *to, float from, float width, float thickness)
{
    lay(to, from + width / 2, WITH(sw_box(width, thickness), .offset.y = -thickness / 2));
}

static void lay_map(layer *to, float from, float width)
{
    const trial *t = to->trial;
    float cell = t->meter * width / 2;
    sw_body_id map = add_map(to->world, sw_v2(cell, cell), .body.angle = t->angle,
                             .body.position = to_world(t, from, -width / 2));
    fill_cells(to->world, map, (sw_cell){0, 0}, 2, 1, 1);
}

// `slants` say how far the bottom of each end is shifted.
static void lay_part(layer *to, int kind, float from, float width, const float slants[2])
{
    float thickness = random_in(&to->seed, 0.1f, 1), overlap = random_in(&to->seed, 0, width);
    const sw_vec2 top[] = {{width, 0}, {0, 0}, {slants[0], -1}, {width + slants[1], -1}};
    float radius = thickness / 2;
    switch (kind) {
    case OVERLAPPING_BOXES:
        lay_box(to, from - overlap, width + overlap, thickness);
        break;
    case SLANTED_POLYGONS:
        lay(to, from, sw_polygon(top, 4));
        break;
    case CAPSULES:
        lay(to, from, sw_capsule(sw_v2(0, -radius), sw_v2(width, -radius), radius));
        break;
    case SEGMENTS:
        lay(to, from, sw_segment(top[0], top[1]));
        break;
    case CHAINS:
        lay(to, from, sw_chain(top, 2));
        break;
    case MAPS_AND_BOXES:
        if (random_below(&to->seed, 3) > 0) {
            lay_map(to, from, width);
            break;
        }
        // fall through
    default:
        lay_box(to, from, width, thickness);
    }
}

// Its underside is a saw, so it is split into pieces. Every other join is raised a little, or the
// top would be cleaned into one side.
static void lay_concave(layer *to, const float *joins, uint32_t parts)
{
    sw_vec2 points[3 * MAX_PARTS + 2];
    uint32_t count = 0;
    for (uint32_t i = 0; i <= parts; i++) {
        points[count++] = sw_v2(joins[i], -0.3f);
        if (i < parts) {
            points[count++] = sw_v2((joins[i] + joins[i + 1]) / 2, -1);
        }
    }
    for (uint32_t i = parts + 1; i-- > 0;) {
        points[count++] = sw_v2(joins[i], i % 2 ? 1e-4f * to->trial->part_width : 0);
    }
    lay(to, 0, sw_polygon(points, count));
}

static void lay_cut_floor(layer *to, float from, float end)
{
    const trial *t = to->trial;
    float joins[MAX_PARTS + 1] = {from};
    uint32_t parts = 0;
    for (; joins[parts] < end; parts++) {
        ck_assert_uint_lt(parts, MAX_PARTS);
        joins[parts + 1] = joins[parts] + t->part_width * random_in(&to->seed, 0.5f, 1.5f);
    }
    if (t->floor == CONCAVE_POLYGON) {
        lay_concave(to, joins, parts);
        return;
    }
    float slants[2] = {0, 0};
    for (uint32_t i = 0; i < parts; i++) {
        slants[0] = slants[1];
        slants[1] = t->part_width * random_in(&to->seed, -0.2f, 0.2f);
        int kind = t->floor == MIXTURE ? random_below(&to->seed, MIXTURE) : t->floor;
        lay_part(to, kind, joins[i], joins[i + 1] - joins[i], slants);
    }
}

sw_world *make_floor_world(const char *provider, const trial *t, bool cut)
{
    sw_world *world = make_default_world(t->meter, .def.provider = provider,
                                         .settings.gravity = to_world_vector(t, 0, -10));
    sw_vec2 origin = to_world(t, 0, 0);
    layer to = {
        world, t, t->seed,
        add_body_with(world, SW_BODY_STATIC, origin.x, origin.y, NO_SHAPE, .body.angle = t->angle)};
    float margin = 2 * t->size, ahead = 1.2f * t->length + margin;
    float from = t->speed > 0 ? -margin : -ahead, end = t->speed > 0 ? ahead : margin;
    if (cut) {
        lay_cut_floor(&to, from, end);
    } else {
        lay_box(&to, from, end - from, 1);
    }
    return world;
}

void add_step(sw_world *world, const trial *t, float distance, float height)
{
    sw_vec2 at = to_world(t, copysignf(distance + 1, t->speed), height - 0.5f);
    add_body_with(world, SW_BODY_STATIC, at.x, at.y, sw_box(2 * t->meter, t->meter),
                  .body.angle = t->angle);
}

sw_geometry mover_geometry(const trial *t)
{
    static const sw_vec2 hexagon[] = {{0.6f, 0},  {0.3f, 0.5f},   {-0.3f, 0.5f},
                                      {-0.6f, 0}, {-0.3f, -0.5f}, {0.3f, -0.5f}};
    static const sw_vec2 diamond[] = {{0.4f, 0}, {0, 0.5f}, {-0.4f, 0}, {0, -0.5f}};
    const sw_geometry kinds[] = {
        [CRATE] = sw_box(1, 1),
        [BALL] = sw_circle(0.5f),
        [UPRIGHT_CAPSULE] = sw_capsule(sw_v2(0, -0.25f), sw_v2(0, 0.25f), 0.25f),
        [LYING_CAPSULE] = sw_capsule(sw_v2(-0.4f, 0), sw_v2(0.4f, 0), 0.5f),
        [HEXAGON] = sw_polygon(hexagon, 6),
        [DIAMOND] = sw_polygon(diamond, 4),
    };
    float scale = t->size * t->meter;
    return WITH(kinds[t->mover], .scale = sw_v2(scale, scale), .rotation = t->angle);
}
