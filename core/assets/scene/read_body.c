// One entry of a scene's "bodies" or "zones", and where its copies go.
#include "assets/scene/scene.h"
#include "schema/fields.h"

#include <float.h>

#define RADIANS_PER_DEGREE (3.14159265358979323846 / 180)

// These are part of the file format.
#define DISC_HOLE_SQUARED 1e-6    ///< Of a unit disc: no draw lies this near its centre.
#define MAX_SIZE_SCATTER 0.99     ///< So that no copy shrinks to nothing.
#define MIN_SLOWING_DISTANCE 1e-6 ///< In world units. Steering divides by it.

static const sw_vec2 zero = {0, 0};

static sw_span read_colliders(sw_scene *scene, swi_json json)
{
    size_t count = swi_json_count(&json);
    sw_collider *colliders = swi_json_allocate(&json, &scene->arena, count, sizeof *colliders);
    for (size_t i = 0; colliders && i < count; i++) {
        colliders[i] = swi_scene_read_collider(scene, swi_json_at(&json, i));
    }
    return SW_SPAN(colliders, count);
}

static sw_character_controller read_character(swi_json json)
{
    swi_allow_fields(&json, &swi_character_schema, "", "slopeLimitDegrees");
    sw_character_def def = sw_character_def_default();
    swi_read_fields(&json, &swi_character_schema, &def);
    swi_json slope = swi_json_get(&json, "slopeLimitDegrees");
    if (swi_json_given(&slope)) {
        def.slope_limit = (float)(swi_json_number(slope, 0, 0, 90) * RADIANS_PER_DEGREE);
    }
    sw_character_controller controller = sw_character_controller_default();
    swi_schema_copy(&swi_character_schema, SWI_IN_COMPONENT, &controller, SWI_IN_DEF, &def);
    return controller;
}

static sw_body_def read_body_def(const swi_json *json, bool is_character)
{
    sw_body_def def = sw_body_def_default();
    swi_json type = swi_json_get(json, "type");
    def.type = swi_json_choice(type, is_character ? SW_BODY_KINEMATIC : SW_BODY_STATIC,
                               "static kinematic dynamic");
    swi_json_expect(&type, !is_character || def.type == SW_BODY_KINEMATIC,
                    "\"kinematic\" for a character");
    def.flags = swi_json_has(json, "centerOfMass") ? SW_BODY_OWN_CENTER : 0;
    swi_read_fields(json, &swi_body_schema, &def);
    return def;
}

/// `others` are the keys that the object may have beside a zone's.
static sw_zone read_zone_fields(const swi_json *json, const char *others)
{
    swi_allow_fields(json, &swi_zone_schema, "", others);
    sw_zone zone = sw_zone_default();
    sw_zone_def def;
    swi_schema_reset(&swi_zone_schema, SWI_IN_DEF, &def, 1);
    def.flags = swi_json_has(json, "gravity") ? SW_ZONE_OWN_GRAVITY : 0;
    swi_read_fields(json, &swi_zone_schema, &def);
    swi_schema_copy(&swi_zone_schema, SWI_IN_COMPONENT, &zone, SWI_IN_DEF, &def);
    return zone;
}

static void read_bodys_zone(swi_json json, swi_scene_body *body)
{
    body->is_zone = swi_json_given(&json);
    body->zone = read_zone_fields(&json, "");
    bool has_trigger = false;
    for (uint32_t i = 0; swi_json_ok(&json) && i < body->colliders.count; i++) {
        has_trigger |= (SW_AT(sw_collider, body->colliders, i)->flags & SW_SHAPE_TRIGGER) != 0;
    }
    if (body->is_zone && !has_trigger) {
        swi_json_fail(&json, SW_ERR_FORMAT,
                      "a zone acts within its body's triggers; give a shape \"trigger\": true");
    }
}

static void read_activator(const sw_scene *scene, swi_json json, swi_scene_body *body)
{
    swi_json_allow(&json, "radius layer");
    body->is_activator = swi_json_given(&json);
    body->activator = sw_activator_default(swi_read_nonnegative(swi_json_get(&json, "radius"), 0));
    body->activator.layers = swi_read_filter(&json, scene->config).layers;
}

/// A random number in [0, 1), from the top 24 bits of a linear congruential generator with the
/// constants of Numerical Recipes. The generator and the order of its draws are part of the file
/// format.
static double draw_fraction(uint32_t *state)
{
    *state = *state * 1664525U + 1013904223U;
    return (*state >> 8) / 0x1p24;
}

/// Within ±reach. A reach of 0 draws nothing.
static double draw_within(uint32_t *state, double reach)
{
    return reach == 0 ? 0 : reach * (2 * draw_fraction(state) - 1);
}

static sw_vec2 draw_near(uint32_t *state, double x, double y, sw_vec2 reach)
{
    x += draw_within(state, reach.x);
    y += draw_within(state, reach.y);
    return sw_v2((float)x, (float)y);
}

/// A uniform random point of a disc, by rejection sampling.
static sw_vec2 draw_in_disc(uint32_t *state, sw_vec2 center, double radius)
{
    while (radius > 0) {
        double x = draw_within(state, 1);
        double y = draw_within(state, 1);
        if (x * x + y * y >= DISC_HOLE_SQUARED && x * x + y * y <= 1) {
            return sw_v2((float)(center.x + radius * x), (float)(center.y + radius * y));
        }
    }
    return center;
}

typedef struct layout {
    uint64_t columns, copies;
    uint64_t taper; ///< Each row has this many fewer than the one before.
    double dx, dy, stagger;
    bool shuffles;
} layout;

static layout read_layout(swi_json json)
{
    if (!swi_json_given(&json)) {
        return (layout){.columns = 1, .copies = 1};
    }
    swi_json_allow(&json, "count spacing total taper stagger shuffle");
    swi_json count = swi_json_need(&json, "count");
    swi_json_expect(&count, json_array_size(count.value) == 2, "columns and rows, as in [10, 1]");
    layout it = {.columns = (uint64_t)swi_json_integer(swi_json_at(&count, 0), 1, 1, INT32_MAX)};
    uint64_t rows = (uint64_t)swi_json_integer(swi_json_at(&count, 1), 1, 1, INT32_MAX);
    it.taper = (uint64_t)swi_json_integer(swi_json_get(&json, "taper"), 0, 0, INT32_MAX);
    if (it.taper * (rows - 1) >= it.columns) {
        swi_json_fail(&json, SW_ERR_FORMAT, "the taper leaves the last row empty; use fewer rows");
        return (layout){.columns = 1, .copies = 1};
    }
    int64_t places = (int64_t)(it.columns * rows - it.taper * (rows - 1) * rows / 2);
    it.copies = (uint64_t)swi_json_integer(swi_json_get(&json, "total"), places, 1, places);

    // In double, so that the thousandth copy is as exact as the first.
    swi_json spacing = swi_json_get(&json, "spacing");
    swi_json_vec2(spacing, zero);
    it.dx = swi_json_number(swi_json_at(&spacing, 0), 0, -FLT_MAX, FLT_MAX);
    it.dy = swi_json_number(swi_json_at(&spacing, 1), 0, -FLT_MAX, FLT_MAX);
    it.stagger = swi_json_float(swi_json_get(&json, "stagger"), 0);
    it.shuffles = swi_json_bool(swi_json_get(&json, "shuffle"), false);
    return it;
}

static void lay_out(uint32_t *random, const layout *grid, sw_vec2 reach, swi_scene_copy first,
                    swi_scene_copy *out)
{
    uint64_t column = 0;
    uint64_t row = 0;
    for (uint64_t i = 0; i < grid->copies; i++) {
        double columns = (double)column + (double)(row * grid->taper) / 2;
        double x =
            first.transform.position.x + columns * grid->dx + (double)(row % 2) * grid->stagger;
        double y = first.transform.position.y + (double)row * grid->dy;
        out[i] = first;
        out[i].transform.position = draw_near(random, x, y, reach);
        if (++column == grid->columns - row * grid->taper) {
            column = 0;
            row++;
        }
    }
    // A Fisher-Yates shuffle.
    for (uint64_t left = grid->copies; grid->shuffles && left > 1; left--) {
        uint64_t other = (uint64_t)(draw_fraction(random) * (double)left);
        swi_scene_copy held = out[left - 1];
        out[left - 1] = out[other];
        out[other] = held;
    }
}

static void scatter_motion(uint32_t *random, const swi_json *json, swi_scene_copy *placements,
                           uint32_t count)
{
    float speed = swi_read_nonnegative(swi_json_get(json, "speed"), 0);
    float angle = swi_read_nonnegative(swi_json_get(json, "angle"), 0);
    float spin = swi_read_nonnegative(swi_json_get(json, "angularVelocity"), 0);
    double size = swi_json_number(swi_json_get(json, "size"), 0, 0, MAX_SIZE_SCATTER);
    for (swi_scene_copy *it = placements; it < placements + count; it++) {
        it->velocity.linear = draw_in_disc(random, it->velocity.linear, speed);
        it->transform.angle += (float)draw_within(random, angle);
        it->velocity.angular += (float)draw_within(random, spin);
        float factor = (float)(1 + draw_within(random, size));
        it->transform.scale = sw_v2(it->transform.scale.x * factor, it->transform.scale.y * factor);
    }
}

static void read_steering(swi_scene_reader *reader, swi_json json, swi_scene_body *body,
                          uint32_t count)
{
    body->steers = swi_json_given(&json);
    if (!body->steers) {
        return;
    }
    swi_json_allow(&json, "goal scatter speed slowWithin");
    if (body->rigid_body.type == SW_BODY_STATIC || body->is_character) {
        swi_json_fail(&json, SW_ERR_FORMAT, "only a dynamic or a plain kinematic body can steer");
    }
    sw_vec2 goal = swi_json_vec2(swi_json_need(&json, "goal"), zero);
    sw_vec2 reach = swi_json_vec2(swi_json_get(&json, "scatter"), zero);
    body->steer_speed = swi_read_nonnegative(swi_json_need(&json, "speed"), 0);
    body->steer_slow_within = (float)swi_json_number(
        swi_json_get(&json, "slowWithin"), reader->scene->config->settings.units_per_meter,
        MIN_SLOWING_DISTANCE, FLT_MAX);
    for (uint32_t i = 0; i < count; i++) {
        body->placements[i].goal = draw_near(&reader->random, goal.x, goal.y, reach);
    }
}

static void read_copies(swi_scene_reader *reader, const swi_json *json, uint32_t entry,
                        swi_scene_copy first)
{
    sw_scene *scene = reader->scene;
    swi_scene_body *body = &scene->bodies[entry];
    swi_json repeat = swi_json_get(json, "repeat");
    layout grid = read_layout(repeat);
    swi_json_count_objects(&repeat, &reader->bodies, grid.copies, "bodies");
    swi_json_count_objects(&repeat, &reader->shapes, grid.copies * body->colliders.count, "shapes");
    body->placements =
        swi_json_allocate(json, &scene->arena, (size_t)grid.copies, sizeof *body->placements);
    if (!body->placements) {
        return;
    }
    uint32_t copies = (uint32_t)grid.copies;
    scene->entries[entry].copies = copies;
    scene->entries[entry].repeats = swi_json_given(&repeat);

    swi_json scatter = swi_json_get(json, "scatter");
    swi_json_allow(&scatter, "position speed angle angularVelocity size");
    sw_vec2 reach = swi_json_vec2(swi_json_get(&scatter, "position"), zero);
    lay_out(&reader->random, &grid, reach, first, body->placements);
    scatter_motion(&reader->random, &scatter, body->placements, copies);
    read_steering(reader, swi_json_get(json, "steer"), body, copies);
}

void swi_scene_read_body(swi_scene_reader *reader, const swi_json *json, uint32_t entry)
{
    swi_allow_fields(
        json, &swi_body_schema, "",
        "name type scale enabled shapes character zone activator repeat scatter steer");
    swi_scene_body *body = &reader->scene->bodies[entry];
    body->is_character = swi_json_has(json, "character");
    body->character = read_character(swi_json_get(json, "character"));
    sw_body_def def = read_body_def(json, body->is_character);
    swi_schema_copy(&swi_body_schema, SWI_IN_COMPONENT, &body->rigid_body, SWI_IN_DEF, &def);
    body->has_gravity = swi_json_has(json, "gravity");
    body->gravity = def.gravity;
    body->disabled = !swi_json_bool(swi_json_get(json, "enabled"), true);
    body->colliders = read_colliders(reader->scene, swi_json_get(json, "shapes"));
    read_bodys_zone(swi_json_get(json, "zone"), body);
    read_activator(reader->scene, swi_json_get(json, "activator"), body);
    sw_vec2 scale = swi_json_vec2(swi_json_get(json, "scale"), sw_v2(1, 1));
    read_copies(reader, json, entry,
                (swi_scene_copy){.transform = {def.position, def.angle, scale},
                                 .velocity = {def.velocity, def.angular_velocity}});
}

void swi_scene_read_zone(swi_scene_reader *reader, const swi_json *json, uint32_t entry)
{
    swi_scene_body *body = &reader->scene->bodies[entry];
    body->is_zone = true;
    body->zone = read_zone_fields(json, "name position angle enabled shape");
    body->rigid_body = sw_rigid_body_default(SW_BODY_STATIC);
    body->disabled = !swi_json_bool(swi_json_get(json, "enabled"), true);
    sw_collider *collider = swi_json_allocate(json, &reader->scene->arena, 1, sizeof *collider);
    if (!collider) {
        return;
    }
    *collider = swi_scene_read_collider(reader->scene, swi_json_need(json, "shape"));
    collider->flags |= SW_SHAPE_TRIGGER;
    body->colliders = SW_SPAN(collider, 1);
    sw_transform transform = {swi_json_vec2(swi_json_get(json, "position"), zero),
                              swi_json_float(swi_json_get(json, "angle"), 0), sw_v2(1, 1)};
    read_copies(reader, json, entry, (swi_scene_copy){.transform = transform});
}
