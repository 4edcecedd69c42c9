#include "playground.h"

#include <string.h>

#define TRY(call)                 \
    do {                          \
        sw_result tried = (call); \
        if (tried != SW_OK) {     \
            return tried;         \
        }                         \
    } while (0)

// Bodies are told apart by their user data.
enum {
    SCENERY = 0,
    LOOSE = 1,
    HERO = 2,
    LIFT = 3,
    MAP = 4,
    ROLES = 5
};
enum {
    MOST_BODIES = 1024,
    COLUMNS = 40
};

static uint32_t draw(uint32_t *seed, uint32_t count)
{
    *seed = *seed * 1664525U + 1013904223U;
    return (*seed >> 12) % count;
}

// In sixteenths, which are exact.
static float between(uint32_t *seed, int low, int high)
{
    return (float)(16 * low + (int)draw(seed, (uint32_t)(16 * (high - low)))) / 16;
}

static sw_vec2 somewhere(uint32_t *seed, int reach, int low, int high)
{
    float x = between(seed, -reach, reach);
    return sw_v2(x, between(seed, low, high));
}

static sw_result add(sw_world *world, sw_body_def def, sw_shape_def shape, sw_body_id *out)
{
    TRY(sw_body_create(world, &def, out));
    return sw_shape_create(world, *out, &shape, NULL);
}

static sw_body_def body_at(uint32_t type, uint64_t role, float x, float y)
{
    sw_body_def def = sw_body_def_default();
    def.type = type;
    def.user_data = role;
    def.position = sw_v2(x, y);
    return def;
}

static sw_result add_loose(sw_world *world, uint32_t *seed)
{
    static const sw_vec2 hook[] = {{-0.5f, -0.5f}, {0.5f, -0.5f}, {0.5f, 0},
                                   {0, 0},         {0, 0.5f},     {-0.5f, 0.5f}};
    const sw_geometry kinds[] = {sw_circle(0.25f), sw_box(0.5f, 0.75f), sw_polygon(hook, 6),
                                 sw_capsule(sw_v2(-0.25f, 0), sw_v2(0.25f, 0), 0.25f),
                                 sw_hull(hook, 6, 0.125f)};
    sw_vec2 place = somewhere(seed, 14, 2, 14);
    sw_body_def def = body_at(SW_BODY_DYNAMIC, LOOSE, place.x, place.y);
    sw_shape_def shape = sw_shape_def_default(kinds[draw(seed, 5)]);
    def.angle = between(seed, -3, 3);
    def.linear_damping = between(seed, 0, 1);
    def.angular_damping = 1;
    def.mass = draw(seed, 6) == 0 ? 100 : def.mass;
    shape.material.restitution = (float)draw(seed, 3) / 4;
    shape.filter.layers = SW_LAYER(draw(seed, 3));
    shape.flags = draw(seed, 8) == 0 ? SW_SHAPE_PAIR_EVENTS : 0;
    shape.rolling_resistance = draw(seed, 4) == 0 ? 0.125f : 0;
    shape.friction_combine = draw(seed, 4) == 0 ? SW_COMBINE_MULTIPLY : SW_COMBINE_DEFAULT;
    shape.group = draw(seed, 4) == 0 ? -1 : 0;
    if (draw(seed, 8) == 0) {
        def.flags = SW_BODY_BULLET | SW_BODY_STAY_EVENTS;
        def.velocity = somewhere(seed, 90, -90, 0);
    }
    sw_body_id body;
    return add(world, def, shape, &body);
}

static sw_result add_level(sw_world *world)
{
    sw_body_id map, body;
    sw_body_def def = body_at(SW_BODY_STATIC, MAP, -COLUMNS / 2.0f, -1);
    sw_tilemap_def grid = sw_tilemap_def_default(sw_v2(1, 1));
    sw_tile_def ledge = sw_tile_def_default();
    ledge.flags = SW_SHAPE_ONE_WAY;
    TRY(sw_body_create(world, &def, &map));
    TRY(sw_tilemap_create(world, map, &grid));
    TRY(sw_tilemap_add_kind(world, map, NULL, NULL));
    TRY(sw_tilemap_add_kind(world, map, &ledge, NULL));
    for (int32_t column = 0; column < COLUMNS; column++) {
        TRY(sw_tilemap_set_cell(world, map, (sw_cell){column, 0}, 1));
        TRY(sw_tilemap_set_cell(world, map, (sw_cell){column, 4}, column % 10 < 3 ? 2 : 0));
    }
    TRY(add(world, body_at(SW_BODY_STATIC, SCENERY, 0, 8), sw_shape_def_default(sw_ring(20)),
            &body));

    sw_shape_def zone = sw_shape_def_default(sw_box(8, 3));
    zone.flags = SW_SHAPE_TRIGGER;
    TRY(add(world, body_at(SW_BODY_STATIC, SCENERY, -5, 1), zone, &body));
    zone.trigger_interval = 0.125f;
    TRY(add(world, body_at(SW_BODY_STATIC, SCENERY, 6, 1), zone, &body));
    sw_shape_def belt = sw_shape_def_default(sw_box(3, 0.5f));
    belt.material.surface_speed = 1;
    TRY(add(world, body_at(SW_BODY_KINEMATIC, LIFT, 8, 2), belt, &body));

    sw_character_def walker = sw_character_def_default();
    walker.push_strength = 20;
    walker.step_offset = 0.25f;
    TRY(add(world, body_at(SW_BODY_KINEMATIC, HERO, -8, 1),
            sw_shape_def_default(sw_capsule(sw_v2(0, -0.5f), sw_v2(0, 0.5f), 0.25f)), &body));
    return sw_character_set(world, body, &walker);
}

static sw_result add_joints(sw_world *world)
{
    sw_body_id pin, bob;
    for (uint32_t type = SW_JOINT_DISTANCE; type <= SW_JOINT_TARGET; type++) {
        float x = 4 * (float)type - 10;
        TRY(add(world, body_at(SW_BODY_STATIC, SCENERY, x, 8),
                sw_shape_def_default(sw_circle(0.125f)), &pin));
        TRY(add(world, body_at(SW_BODY_DYNAMIC, SCENERY, x + 1, 8),
                sw_shape_def_default(sw_box(1, 0.25f)), &bob));
        sw_joint_def joint = sw_joint_def_default(type);
        bool has_motor = type >= SW_JOINT_REVOLUTE && type <= SW_JOINT_WHEEL;
        joint.body_a = pin;
        joint.body_b = bob;
        joint.anchor_b = sw_v2(type == SW_JOINT_DISTANCE ? 0 : -1, 0);
        joint.target = sw_v2(x, 9);
        joint.flags = has_motor ? SW_JOINT_LIMIT | SW_JOINT_MOTOR : 0;
        joint.lower = type == SW_JOINT_DISTANCE ? 0 : -1;
        joint.upper = joint.motor_speed = 1;
        joint.max_force = 4;
        joint.break_force = type % 2 ? 1000 : 7;
        TRY(sw_joint_create(world, &joint, NULL));
    }
    return SW_OK;
}

// A pond, a pane that lets fast bodies pass, and a locked slab that starts asleep on a winch.
static sw_result add_toys(sw_world *world)
{
    sw_body_id pond, pane, slab;
    sw_shape_def shape = sw_shape_def_default(sw_box(5, 2));
    shape.flags = SW_SHAPE_TRIGGER;
    TRY(add(world, body_at(SW_BODY_STATIC, SCENERY, 13, 1), shape, &pond));
    sw_zone_def water = sw_zone_def_default();
    water.density = 2;
    water.drag = 3;
    water.flow.x = -1;
    TRY(sw_zone_set(world, pond, &water));
    shape = sw_shape_def_default(sw_box(6, 0.125f));
    shape.flags = SW_SHAPE_PRE_SOLVE;
    TRY(add(world, body_at(SW_BODY_STATIC, SCENERY, 0, 5), shape, &pane));

    sw_body_def def = body_at(SW_BODY_DYNAMIC, SCENERY, -13, 6);
    def.flags = SW_BODY_LOCK_X | SW_BODY_START_ASLEEP;
    TRY(add(world, def, sw_shape_def_default(sw_rounded_box(3, 0.25f, 0.125f)), &slab));
    sw_joint_def joint = sw_joint_def_default(SW_JOINT_DISTANCE);
    joint.body_a = pond;
    joint.body_b = slab;
    joint.anchor_a = sw_v2(-26, 9);
    joint.flags = SW_JOINT_MOTOR;
    joint.motor_speed = -0.25f;
    TRY(sw_joint_create(world, &joint, NULL));
    joint.type = SW_JOINT_MOTOR_JOINT;
    joint.flags = SW_JOINT_SPRING;
    joint.stiffness = joint.max_force = joint.max_torque = 4;
    return sw_joint_create(world, &joint, NULL);
}

static bool keeps_slow_contacts(void *context, const sw_event *contact)
{
    (void)context;
    return contact->speed < 6;
}

sw_result playground_build(sw_world *world, uint32_t seed, int loose_bodies)
{
    const sw_gravity_source source = {{0, -30}, 10, 2};
    TRY(sw_world_set_gravity_sources(world, SW_SPAN(&source, 1)));
    TRY(sw_layer_set_name(world, 2, "ghosts"));
    TRY(sw_layer_set_collides(world, 2, 2, false));
    TRY(add_level(world));
    TRY(add_joints(world));
    TRY(add_toys(world));
    for (int i = 0; i < loose_bodies; i++) {
        TRY(add_loose(world, &seed));
    }
    return SW_OK;
}

typedef struct cast {
    sw_body_id by_role[ROLES];
    sw_body_id loose[MOST_BODIES];
    uint32_t loose_count;
} cast;

static sw_result find_cast(const sw_world *world, cast *cast)
{
    uint32_t count;
    TRY(sw_world_list_bodies(world, SW_BUFFER(cast->loose, MOST_BODIES), &count));
    for (uint32_t i = 0; i < count && i < MOST_BODIES; i++) {
        sw_body_def def = sw_body_def_default();
        TRY(sw_body_get(world, cast->loose[i], &def));
        cast->by_role[def.user_data % ROLES] = cast->loose[i];
        if (def.user_data == LOOSE) {
            cast->loose[cast->loose_count++] = cast->loose[i];
        }
    }
    return SW_OK;
}

static sw_result change_shape(sw_world *world, uint32_t *seed, sw_body_id body)
{
    sw_shape_id shape;
    uint32_t count;
    sw_shape_def def = sw_shape_def_default(sw_circle(0.25f));
    TRY(sw_body_list_shapes(world, body, SW_BUFFER(&shape, 1), &count));
    if (count == 0) {
        return sw_shape_create(world, body, &def, NULL);
    }
    TRY(sw_shape_get(world, shape, &def));
    switch (draw(seed, 5)) {
    case 0:
        return sw_shape_destroy(world, shape);
    case 1:
        def.filter.layers = SW_LAYER(draw(seed, 3));
        break;
    case 2:
        def.geometry.scale.x = -def.geometry.scale.x;
        break;
    case 3:
        def.material.friction = between(seed, 0, 1);
        break;
    default:
        def.flags ^= SW_SHAPE_PAIR_EVENTS;
        break;
    }
    return sw_shape_set(world, shape, &def);
}

static sw_result meddle(sw_world *world, uint32_t *seed, const cast *cast)
{
    sw_body_id body = cast->loose[draw(seed, cast->loose_count)];
    sw_body_id other = cast->loose[draw(seed, cast->loose_count)];
    sw_body_def def = sw_body_def_default();
    sw_joint_def rope = sw_joint_def_default(SW_JOINT_DISTANCE);
    TRY(sw_body_get(world, body, &def));
    switch (draw(seed, 24)) {
    case 0:
        TRY(sw_body_destroy(world, body));
        return add_loose(world, seed);
    case 1:
        return sw_body_teleport(world, body, somewhere(seed, 14, 2, 14), 1);
    case 2:
        return sw_body_apply_impulse(world, body, somewhere(seed, 1, 0, 2), &def.position);
    case 3:
        return sw_body_apply_force(world, body, somewhere(seed, 20, 0, 20), NULL);
    case 4:
        def.flags ^= draw(seed, 2) ? SW_BODY_DISABLED : SW_BODY_OWN_GRAVITY;
        def.gravity = sw_v2(0, -4);
        return sw_body_set(world, body, &def);
    case 5:
        def.type =
            def.type == SW_BODY_DYNAMIC && draw(seed, 3) == 0 ? SW_BODY_STATIC : SW_BODY_DYNAMIC;
        return sw_body_set(world, body, &def);
    case 6:
        return change_shape(world, seed, body);
    case 7:
        return body.bits == other.bits ? SW_OK
                                       : sw_body_set_ignored(world, body, other, draw(seed, 3));
    case 8:
        return sw_body_drop_through(world, body);
    case 9: {
        sw_cell cell = {(int32_t)draw(seed, COLUMNS), 1};
        return sw_tilemap_set_cell(world, cast->by_role[MAP], cell, draw(seed, 4) == 0);
    }
    case 10:
        rope.body_a = body;
        rope.body_b = other;
        rope.break_force = 10;
        return body.bits == other.bits ? SW_OK : sw_joint_create(world, &rope, NULL);
    case 11:
        return sw_body_sleep(world, body);
    case 12: {
        sw_explosion blast = sw_explosion_default(def.position, 1, 0.5f);
        blast.falloff = 2;
        return sw_world_explode(world, &blast, (sw_buffer){0}, NULL);
    }
    default:
        return SW_OK;
    }
}

sw_result playground_tick(sw_world *world, uint32_t seed, uint32_t tick)
{
    cast cast = {0};
    seed += tick * 2654435761U;
    // Here, since a world that was loaded or restored has no callback of its own.
    TRY(sw_world_set_pre_solve(world, keeps_slow_contacts, NULL));
    TRY(find_cast(world, &cast));
    // It leaves the world in peace for a while, so that bodies fall asleep.
    if (cast.loose_count > 0 && tick % 200 < 120) {
        TRY(meddle(world, &seed, &cast));
    }
    uint32_t phase = tick % 128 < 64 ? tick % 64 : 64 - tick % 64;
    if (cast.by_role[LIFT].bits && tick % 16 != 0) {
        TRY(sw_body_move_to(world, cast.by_role[LIFT], sw_v2(8 + (float)phase / 32, 2), 0));
    }
    if (sw_character_exists(world, cast.by_role[HERO])) {
        TRY(sw_character_move(
            world, cast.by_role[HERO],
            sw_v2(tick % 256 < 128 ? 0.0625f : -0.0625f, tick % 64 < 8 ? 0.25f : -0.125f), NULL,
            0));
    }
    return sw_world_step(world, 1.0f / 64);
}

static uint64_t mix(uint64_t hash, const void *bytes, size_t size)
{
    for (const unsigned char *byte = bytes; size > 0; size--) {
        hash = (hash ^ *byte++) * UINT64_C(0x100000001B3);
    }
    return hash;
}

static uint64_t mix_event(uint64_t hash, sw_event event)
{
    event.body_a.bits = SW_PORTABLE(event.body_a);
    event.body_b.bits = SW_PORTABLE(event.body_b);
    event.shape_a.bits = SW_PORTABLE(event.shape_a);
    event.shape_b.bits = SW_PORTABLE(event.shape_b);
    event.joint.bits = SW_PORTABLE(event.joint);
    return mix(hash, &event, sizeof event);
}

static uint64_t mix_queries(uint64_t hash, const sw_world *world)
{
    enum {
        ROOM = 12
    };
    sw_hit hits[4 + 2 * ROOM];
    uint32_t counts[2] = {0};
    sw_geometry probe = sw_box(3, 1);
    memset(hits, 0, sizeof hits);
    sw_result results[] = {
        sw_query_ray(world, sw_ray_make(sw_v2(-3, 15), sw_v2(1, -4), 30), NULL, &hits[0],
                     sizeof *hits),
        sw_query_cast(world, &probe, sw_ray_make(sw_v2(4, 15), sw_v2(-1, -3), 30), NULL, &hits[1],
                      sizeof *hits),
        sw_query_closest(world, sw_v2(1, 2), 10, NULL, &hits[2], sizeof *hits),
        sw_query_ray_all(world, sw_ray_make(sw_v2(-15, 0.25f), sw_v2(1, 0), 30), NULL,
                         SW_BUFFER(&hits[4], ROOM), &counts[0]),
        sw_query_overlap(world, &probe, sw_v2(0, 0.75f), NULL, SW_BUFFER(&hits[4 + ROOM], ROOM),
                         &counts[1]),
    };
    for (size_t i = 0; i < sizeof hits / sizeof *hits; i++) {
        hits[i].body.bits = SW_PORTABLE(hits[i].body);
        hits[i].shape.bits = SW_PORTABLE(hits[i].shape);
    }
    return mix(mix(mix(hash, hits, sizeof hits), counts, sizeof counts), results, sizeof results);
}

uint64_t playground_hash(const sw_world *world)
{
    uint64_t hash = sw_world_checksum(world);
    sw_span events = sw_world_events(world), moved = sw_world_moved_bodies(world);
    for (uint32_t i = 0; i < events.count; i++) {
        hash = mix_event(hash, *SW_AT(sw_event, events, i));
    }
    for (uint32_t i = 0; i < moved.count; i++) {
        sw_moved_body body = *SW_AT(sw_moved_body, moved, i);
        sw_event contacts[4];
        uint32_t count = 0;
        sw_body_list_contacts(world, body.body, SW_BUFFER(contacts, 4), &count);
        for (uint32_t contact = 0; contact < count && contact < 4; contact++) {
            hash = mix_event(hash, contacts[contact]);
        }
        body.body.bits = SW_PORTABLE(body.body);
        hash = mix(hash, &body, sizeof body);
    }
    return mix_queries(hash, world);
}
