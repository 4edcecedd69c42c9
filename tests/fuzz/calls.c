#include "calls.h"

#include <math.h>

uint32_t fuzz_byte(fuzz_caller *caller)
{
    if (caller->size == 0) {
        return 0;
    }
    caller->size--;
    return *caller->data++;
}

// Mostly small and ordinary, and sometimes at or past a limit.
static float number(fuzz_caller *caller)
{
    static const float extremes[] = {1e-40f, 1e-6f,    0.001f, 0.011f,   30,    399,
                                     999,    2000,     49999,  1e6f,     1e12f, 1e20f,
                                     3e38f,  INFINITY, NAN,    0.785398f};
    uint32_t byte = fuzz_byte(caller);
    if (byte < 224) {
        return (float)((int)((byte + 48) % 96) - 48) / 16;
    }
    return byte % 2 ? -extremes[(byte - 224) / 2] : extremes[(byte - 224) / 2];
}

static float size(fuzz_caller *caller)
{
    float value = number(caller);
    return value == 0 ? 0.5f : fabsf(value);
}

static sw_vec2 vector(fuzz_caller *caller)
{
    float x = number(caller);
    return sw_v2(x, number(caller));
}

static sw_body_id *body(fuzz_caller *caller)
{
    return &caller->bodies[fuzz_byte(caller) % FUZZ_SLOTS];
}
static sw_shape_id *shape(fuzz_caller *caller)
{
    return &caller->shapes[fuzz_byte(caller) % FUZZ_SLOTS];
}
static sw_joint_id *joint(fuzz_caller *caller)
{
    return &caller->joints[fuzz_byte(caller) % FUZZ_SLOTS];
}

// Overwrites a few of the given floats.
static void edit(fuzz_caller *caller, float *const *fields, size_t count)
{
    for (uint32_t edits = fuzz_byte(caller) % 4; edits > 0; edits--) {
        float *field = fields[fuzz_byte(caller) % count];
        *field = number(caller);
    }
}

#define EDIT(caller, ...)                                       \
    do {                                                        \
        float *const fields[] = {__VA_ARGS__};                  \
        edit(caller, fields, sizeof fields / sizeof fields[0]); \
    } while (0)

static sw_geometry geometry(fuzz_caller *caller)
{
    sw_geometry made = sw_box(1, 1);
    made.type = fuzz_byte(caller) % 14;
    float radius = size(caller);
    bool is_round = made.type == SW_GEOMETRY_CIRCLE || made.type == SW_GEOMETRY_CAPSULE ||
                    made.type == SW_GEOMETRY_RING || made.type > SW_GEOMETRY_TILES;
    made.radius = is_round ? radius : 0;
    made.a.x = size(caller);
    made.a.y = size(caller);
    if (made.type == SW_GEOMETRY_POLYGON || made.type == SW_GEOMETRY_CHAIN ||
        made.type == SW_GEOMETRY_LOOP || made.type >= SW_GEOMETRY_ROUNDED_POLYGON) {
        made.point_count = fuzz_byte(caller) % 13;
        made.points = caller->points;
        for (uint32_t i = 0; i < made.point_count; i++) {
            caller->points[i] = vector(caller);
        }
    }
    EDIT(caller, &made.b.x, &made.b.y, &made.offset.x, &made.offset.y, &made.rotation,
         &made.scale.x, &made.scale.y, &made.radius);
    return made;
}

static void edit_body(fuzz_caller *caller, sw_body_def *def)
{
    uint32_t choice = fuzz_byte(caller);
    def->type = choice % 4 == 3 ? SW_BODY_DYNAMIC : 2 - choice % 4;
    def->flags ^= choice & 4 ? 1U << fuzz_byte(caller) % 12 : 0;
    EDIT(caller, &def->position.x, &def->position.y, &def->angle, &def->velocity.x,
         &def->velocity.y, &def->angular_velocity, &def->mass, &def->gravity_scale, &def->gravity.y,
         &def->linear_damping, &def->angular_damping, &def->center.x, &def->inertia,
         &def->sleep_speed, &def->constant_force.y, &def->constant_torque);
}

static void edit_shape(fuzz_caller *caller, sw_shape_def *def)
{
    uint32_t choice = fuzz_byte(caller);
    def->flags ^= choice & 1 ? 1U << fuzz_byte(caller) % 8 : 0;
    def->group = choice & 8 ? (int32_t)(choice / 16 % 3) - 1 : 0;
    def->friction_combine = def->restitution_combine = choice & 64 ? fuzz_byte(caller) % 6 : 0;
    def->filter.layers ^= choice & 2 ? fuzz_byte(caller) : 0;
    def->filter.mask ^= choice & 4 ? fuzz_byte(caller) : 0;
    EDIT(caller, &def->material.friction, &def->material.restitution, &def->material.density,
         &def->material.surface_speed, &def->one_way_up.x, &def->trigger_interval,
         &def->geometry.scale.x, &def->geometry.offset.y, &def->rolling_resistance);
}

static void edit_joint(fuzz_caller *caller, sw_joint_def *def)
{
    def->flags ^= fuzz_byte(caller) % 17;
    EDIT(caller, &def->anchor_a.x, &def->anchor_b.y, &def->axis.y, &def->target.x, &def->length,
         &def->lower, &def->upper, &def->motor_speed, &def->max_force, &def->hertz,
         &def->damping_ratio, &def->break_force, &def->break_torque, &def->spring_target,
         &def->stiffness, &def->motor_velocity.x, &def->max_torque);
}

static sw_result create_shape(fuzz_caller *caller, sw_body_id owner)
{
    sw_shape_def def = sw_shape_def_default(geometry(caller));
    edit_shape(caller, &def);
    return sw_shape_create(caller->world, owner, &def, shape(caller));
}

static sw_result create_body(fuzz_caller *caller, sw_body_id *out)
{
    sw_body_def def = sw_body_def_default();
    def.position = vector(caller);
    edit_body(caller, &def);
    sw_result result = sw_body_create(caller->world, &def, out);
    if (result == SW_OK) {
        create_shape(caller, *out);
    }
    return result;
}

static sw_result call_body(fuzz_caller *caller)
{
    sw_world *world = caller->world;
    sw_body_id id = *body(caller);
    sw_body_def def = sw_body_def_default();
    uint32_t choice = fuzz_byte(caller) % 16;
    sw_vec2 v = vector(caller), point = sw_v2(1, v.x);
    switch (choice) {
    case 0:
        return sw_body_destroy(world, id);
    case 1:
        return sw_body_teleport(world, id, v, number(caller));
    case 2:
        return sw_body_move_to(world, id, v, number(caller));
    case 3:
        return sw_body_set_velocity(world, id, v);
    case 4:
        return sw_body_set_angular_velocity(world, id, v.x);
    case 5:
        return sw_body_apply_force(world, id, v, &point);
    case 6:
        return sw_body_apply_acceleration(world, id, v, NULL);
    case 7:
        return sw_body_apply_impulse(world, id, v, &point);
    case 8:
        return v.y > 0 ? sw_body_apply_torque(world, id, v.x)
                       : sw_body_apply_angular_impulse(world, id, v.x);
    case 9:
        return v.y > 0 ? sw_body_wake(world, id) : sw_body_drop_through(world, id);
    case 10:
        return sw_body_set_ignored(world, id, *body(caller), v.x > 0 ? 2 : v.y > 0);
    case 11:
        return create_shape(caller, id);
    case 12:
        return sw_body_sleep(world, id);
    default:
        sw_body_get(world, id, &def);
        edit_body(caller, &def);
        return sw_body_set(world, id, &def);
    }
}

static sw_result call_shape(fuzz_caller *caller)
{
    sw_shape_id id = *shape(caller);
    sw_shape_def def = sw_shape_def_default(sw_circle(1));
    uint32_t choice = fuzz_byte(caller) % 4;
    if (choice == 0) {
        return sw_shape_destroy(caller->world, id);
    }
    sw_shape_get(caller->world, id, &def);
    def.geometry = choice == 1 ? geometry(caller) : def.geometry;
    edit_shape(caller, &def);
    return sw_shape_set(caller->world, id, &def);
}

static sw_result call_joint(fuzz_caller *caller)
{
    sw_joint_id *id = joint(caller);
    uint32_t choice = fuzz_byte(caller) % 12;
    sw_joint_def def = sw_joint_def_default(choice);
    sw_joint_state state;
    if (choice <= SW_JOINT_MOTOR_JOINT + 1) {
        def.body_a = *body(caller);
        def.body_b = *body(caller);
        def.upper = 1;
        edit_joint(caller, &def);
        return sw_joint_create(caller->world, &def, id);
    }
    if (choice <= 9) {
        return choice == 8 ? sw_joint_destroy(caller->world, *id)
                           : sw_joint_get_state(caller->world, *id, &state, sizeof state);
    }
    sw_joint_get(caller->world, *id, &def);
    edit_joint(caller, &def);
    return sw_joint_set(caller->world, *id, &def);
}

static sw_result call_character(fuzz_caller *caller)
{
    sw_body_id id = *body(caller);
    uint32_t choice = fuzz_byte(caller) % 8;
    sw_character_def def = sw_character_def_default();
    if (choice == 7) {
        return sw_character_remove(caller->world, id);
    }
    if (choice >= 3) {
        return sw_character_move(caller->world, id, vector(caller), NULL, 0);
    }
    def.flags = choice == 2 ? SW_CHARACTER_TOP_DOWN : 0;
    EDIT(caller, &def.up.x, &def.slope_limit, &def.step_offset, &def.skin_width, &def.ground_snap,
         &def.corner_nudge, &def.push_strength, &def.mass, &def.ceiling_nudge);
    return sw_character_set(caller->world, id, &def);
}

static sw_result call_map(fuzz_caller *caller)
{
    sw_body_id id = *body(caller);
    uint32_t choice = fuzz_byte(caller) % 16;
    if (choice <= SW_GRID_HEX_EVEN_COLUMNS) {
        sw_tilemap_def def = sw_tilemap_def_default(sw_v2(1, 1));
        def.grid = choice;
        EDIT(caller, &def.cell_size.x, &def.cell_size.y, &def.hex_side);
        sw_result result = sw_tilemap_create(caller->world, id, &def);
        return result == SW_OK ? sw_tilemap_add_kind(caller->world, id, NULL, NULL) : result;
    }
    if (choice <= 7) {
        sw_geometry part = geometry(caller);
        sw_tile_def def = sw_tile_def_default();
        uint16_t kind;
        def.flags = fuzz_byte(caller) % 128;
        def.geometries = SW_SPAN(&part, choice > 5);
        sw_result result = sw_tilemap_add_kind(caller->world, id, &def, &kind);
        *shape(caller) = sw_tilemap_kind_shape(caller->world, id, kind);
        return result;
    }
    uint16_t kinds[6];
    sw_cell cell = {(int32_t)(fuzz_byte(caller) % 8) - 4,
                    choice == 8 ? 1 << 19 : (int32_t)choice - 13};
    for (uint32_t i = 0, bits = fuzz_byte(caller) | 0x500; i < 6; i++, bits /= 4) {
        kinds[i] = (uint16_t)(bits % 3);
    }
    return sw_tilemap_set_cells(caller->world, id, cell, 3, 2, kinds);
}

static sw_result call_world(fuzz_caller *caller)
{
    sw_world *world = caller->world;
    uint32_t choice = fuzz_byte(caller), bits = fuzz_byte(caller);
    sw_settings settings = sw_settings_default(1);
    sw_gravity_source source = {{0, 0}, 1, 5};
    sw_focus focus = {0};
    sw_tier tiers[] = {{.distance = 1}, {2, 0, bits % 3, bits % 5, bits % 4, bits % 2}};
    sw_detail detail = sw_detail_default();
    switch (choice % 4) {
    case 0:
        return sw_layer_set_collides(world, bits % 4, bits == 255 ? 64 : bits / 4 % 4, choice & 4);
    case 1:
        EDIT(caller, &source.position.x, &source.radius, &source.strength);
        return sw_world_set_gravity_sources(world, SW_SPAN(&source, bits % 2));
    case 2:
        EDIT(caller, &focus.position.x, &focus.direction.y, &tiers[0].distance, &tiers[0].cone,
             &detail.region.max.x, &detail.region.max.y);
        detail.flags = choice / 4 % 2;
        detail.focuses = SW_SPAN(&focus, choice / 8 % 2);
        detail.tiers = SW_SPAN(tiers, choice / 16 % 3);
        return sw_world_set_detail(world, &detail);
    default:
        sw_world_get_settings(world, &settings);
        settings.flags = bits % 8;
        settings.substeps = bits / 32;
        EDIT(caller, &settings.gravity.x, &settings.gravity.y, &settings.up.x,
             &settings.time_to_sleep, &settings.restitution_threshold, &settings.hit_threshold,
             &settings.max_speed);
        return sw_world_set_settings(world, &settings);
    }
}

static sw_result call_query(fuzz_caller *caller)
{
    const sw_world *world = caller->world;
    sw_query_filter filter = sw_query_filter_default();
    uint32_t choice = fuzz_byte(caller), count;
    filter.flags = fuzz_byte(caller) % 8;
    filter.ignore = SW_SPAN(caller->bodies, choice / 16 % 3);
    sw_ray ray = {.origin = vector(caller)};
    ray.direction = vector(caller);
    ray.distance = size(caller);
    sw_hit hits[3];
    sw_geometry probe;
    switch (choice % 8) {
    case 0:
        return sw_query_ray(world, ray, &filter, hits, sizeof *hits);
    case 1:
        return sw_query_ray_all(world, ray, &filter, SW_BUFFER(hits, 3), &count);
    case 2:
        return sw_query_aabb(world, (sw_aabb){ray.origin, ray.direction}, &filter,
                             SW_BUFFER(hits, 3), &count);
    case 3:
        return sw_query_closest(world, ray.origin, ray.distance, &filter, hits, sizeof *hits);
    case 4:
        probe = geometry(caller);
        return sw_query_cast(world, &probe, ray, &filter, hits, sizeof *hits);
    case 5:
        probe = geometry(caller);
        return sw_query_cast_all(world, &probe, ray, &filter, SW_BUFFER(hits, 3), &count);
    case 6: {
        sw_shape_id first = *shape(caller);
        return sw_query_distance(world, first, *shape(caller), hits, sizeof *hits);
    }
    default:
        probe = geometry(caller);
        return sw_query_overlap(world, &probe, ray.origin, &filter, SW_BUFFER(hits, 3), &count);
    }
}

static bool keeps_slow_contacts(void *context, const sw_event *contact)
{
    (void)context;
    return contact->speed < 1;
}

static sw_result call_force(fuzz_caller *caller)
{
    sw_world *world = caller->world;
    sw_body_id id = *body(caller);
    uint32_t choice = fuzz_byte(caller), count;
    sw_vec2 v = vector(caller);
    sw_zone_def zone = sw_zone_def_default();
    sw_explosion blast = sw_explosion_default(v, 2, 3);
    sw_pose path[4];
    sw_hit hits[3];
    switch (choice % 8) {
    case 0:
        return sw_zone_remove(world, id);
    case 1:
        blast.shields = choice / 8 % 2;
        EDIT(caller, &blast.impulse, &blast.radius, &blast.falloff);
        return sw_world_explode(world, &blast, SW_BUFFER(hits, 3), &count);
    case 2:
        return sw_body_predict(world, id, v, size(caller) / 16, SW_BUFFER(path, 4), &count, hits,
                               sizeof *hits);
    case 3:
        return sw_world_shift_origin(world, v);
    case 4:
        return sw_world_set_pre_solve(world, choice & 8 ? NULL : keeps_slow_contacts, NULL);
    default:
        zone.flags = choice / 8 % 2;
        zone.drag = zone.density = 2;
        EDIT(caller, &zone.gravity.y, &zone.flow.x, &zone.drag, &zone.density);
        return sw_zone_set(world, id, &zone);
    }
}

sw_result fuzz_call(fuzz_caller *caller)
{
    static sw_result (*const calls[])(fuzz_caller *) = {call_body,  call_body,      call_shape,
                                                        call_joint, call_character, call_map,
                                                        call_world, call_query,     call_force};
    uint32_t choice = fuzz_byte(caller) % 12;
    return choice < 3 ? create_body(caller, body(caller)) : calls[choice - 3](caller);
}
