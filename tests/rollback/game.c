#include "rollback.h"

#define TRY(call)                 \
    do {                          \
        sw_result tried = (call); \
        if (tried != SW_OK) {     \
            return tried;         \
        }                         \
    } while (0)

// ---- Choosing what to act on. With nothing to choose, the handle is zero and the call fails. ----

body_list bodies_of(const sw_world *world)
{
    body_list list;
    must(sw_world_list_bodies(world, SW_BUFFER(list.ids, MOST_LISTED), &list.count));
    list.count = list.count < MOST_LISTED ? list.count : MOST_LISTED;
    return list;
}

typedef bool body_test(const sw_world *world, sw_body_id body);

// One body, which changes every few ticks, and those that it touches.
static body_list cluster_of(const sw_world *world, const dice *it)
{
    body_list list = bodies_of(world);
    if (list.count == 0) {
        return list;
    }
    dice slow = dice_for(it->game, it->tick / 4, 3);
    sw_event contacts[4];
    list.ids[0] = list.ids[roll(&slow, list.count)];
    must(sw_body_list_contacts(world, list.ids[0], SW_BUFFER(contacts, 4), &list.count));
    list.count = 1 + (list.count < 4 ? list.count : 4);
    for (uint32_t i = 1; i < list.count; i++) {
        list.ids[i] = contacts[i - 1].body_a;
    }
    return list;
}

// Half the time from one cluster, since the hard cases are edits that meet.
static sw_body_id pick_where(const sw_world *world, dice *it, body_test *test)
{
    body_list list = one_in(it, 2) ? cluster_of(world, it) : bodies_of(world);
    uint32_t count = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        if (test(world, list.ids[i])) {
            list.ids[count++] = list.ids[i];
        }
    }
    return count ? list.ids[roll(it, count)] : (sw_body_id){0};
}

static bool is_movable(const sw_world *world, sw_body_id body)
{
    return body_def_of(world, body).type != SW_BODY_STATIC;
}

// Mostly one that can move, so that the scenery lasts.
static sw_body_id pick_body(const sw_world *world, dice *it)
{
    return pick_where(world, it, one_in(it, 4) ? sw_body_exists : is_movable);
}

static sw_shape_id pick_shape(const sw_world *world, dice *it)
{
    sw_shape_id shapes[MOST_LISTED];
    uint32_t count = 0;
    sw_body_list_shapes(world, pick_where(world, it, sw_body_exists),
                        SW_BUFFER(shapes, MOST_LISTED), &count);
    return count ? shapes[roll(it, count) % MOST_LISTED] : (sw_shape_id){0};
}

static sw_joint_id pick_joint(const sw_world *world, dice *it)
{
    sw_joint_id joints[MOST_LISTED];
    uint32_t count;
    must(sw_world_list_joints(world, SW_BUFFER(joints, MOST_LISTED), &count));
    return count ? joints[roll(it, count) % MOST_LISTED] : (sw_joint_id){0};
}

// ---- Bodies ----

static sw_result create_body(sw_world *world, dice *it)
{
    sw_body_id body;
    sw_body_def def = roll_body(it);
    TRY(sw_body_create(world, &def, &body));
    do {
        sw_shape_def shape = roll_shape(it, def.type);
        TRY(sw_shape_create(world, body, &shape, NULL));
    } while (one_in(it, 4));
    return SW_OK;
}

static sw_result destroy_body(sw_world *world, dice *it)
{
    return sw_body_destroy(world, pick_body(world, it));
}

static sw_result set_body(sw_world *world, dice *it)
{
    sw_body_id body = pick_body(world, it);
    sw_body_def other = roll_body(it), def = other;
    TRY(sw_body_get(world, body, &def));
    switch (roll(it, 6)) {
    case 0:
        return sw_body_set(world, body, &other);
    case 1:
        def.type = other.type;
        break;
    case 2:
        def.mass = other.mass;
        def.linear_damping = other.linear_damping;
        def.center = other.center;
        def.constant_force = other.constant_force;
        break;
    case 3:
        // Off and on again before a step.
        def.flags |= SW_BODY_DISABLED;
        TRY(sw_body_set(world, body, &def));
        def.flags &= ~(uint32_t)SW_BODY_DISABLED;
        break;
    default:
        def.flags ^= 1U << roll(it, 11);
    }
    return sw_body_set(world, body, &def);
}

static sw_result teleport(sw_world *world, dice *it)
{
    sw_body_id body = pick_body(world, it);
    sw_vec2 place = roll_place(it);
    if (sw_body_exists(world, body) && one_in(it, 2)) {
        // Only a little way, into or off what it touches.
        sw_vec2 from = position_of(world, body), by = roll_vector(it, 1);
        return sw_body_teleport(world, body, sw_v2(from.x + by.x / 8, from.y + by.y / 8),
                                state_of(world, body).angle);
    }
    if (one_in(it, 16)) {
        // It leaves the world's bounds in a few steps.
        TRY(sw_body_teleport(world, body, in_units(it, 49999, 0), 0));
        return sw_body_set_velocity(world, body, in_units(it, 30, 0));
    }
    return sw_body_teleport(world, body, place, one_in(it, 2) ? roll_between(it, -4, 4) : 0);
}

static sw_result push(sw_world *world, dice *it)
{
    sw_body_id body = pick_where(world, it, is_movable);
    sw_vec2 vector = roll_vector(it, 8), place = roll_place(it);
    const sw_vec2 *point = one_in(it, 2) ? &place : NULL;
    float twist = roll_between(it, -2, 2) * it->game.meter * it->game.meter;
    switch (roll(it, 11)) {
    case 0:
        return sw_body_apply_force(world, body, vector, point);
    case 1:
        return sw_body_apply_acceleration(world, body, vector, point);
    case 2:
        return sw_body_apply_impulse(world, body, vector, point);
    case 3:
        return sw_body_apply_torque(world, body, twist);
    case 4:
        return sw_body_apply_angular_impulse(world, body, twist);
    case 5:
        return sw_body_set_velocity(world, body, point ? vector : sw_v2(0, 0));
    case 6:
        return sw_body_set_angular_velocity(world, body, roll_between(it, -60, 60));
    case 7:
        return sw_body_move_to(world, body, place, roll_between(it, -1, 1));
    case 8:
        return sw_body_sleep(world, body);
    case 9: {
        const sw_body_velocity entry = {body, vector, roll_between(it, -4, 4), 0};
        return sw_world_set_velocities(world, SW_SPAN(&entry, 1));
    }
    default:
        return sw_body_wake(world, body);
    }
}

// All of them, since few stand on a one-way shape.
static sw_result drop_through(sw_world *world, dice *it)
{
    (void)it;
    body_list list = bodies_of(world);
    for (uint32_t i = 0; i < list.count; i++) {
        TRY(sw_body_drop_through(world, list.ids[i]));
    }
    return SW_OK;
}

// ---- Shapes ----

static sw_result create_shape(sw_world *world, dice *it)
{
    sw_body_id body = pick_body(world, it);
    sw_shape_def def = roll_shape(it, SW_BODY_KINEMATIC);
    def.flags |= one_in(it, 3) ? SW_SHAPE_TRIGGER : 0;
    return sw_shape_create(world, body, &def, NULL);
}

static sw_result destroy_shape(sw_world *world, dice *it)
{
    return sw_shape_destroy(world, pick_shape(world, it));
}

static sw_result set_shape(sw_world *world, dice *it)
{
    sw_shape_id shape = pick_shape(world, it);
    sw_shape_def other = roll_shape(it, SW_BODY_KINEMATIC), def = other;
    TRY(sw_shape_get(world, shape, &def));
    uint32_t flag = 1U << roll(it, 7);
    switch (roll(it, 7)) {
    case 0:
        def.geometry = other.geometry;
        break;
    case 1:
        def.material = other.material;
        def.rolling_resistance = other.rolling_resistance;
        break;
    case 2:
        if (one_in(it, 2)) {
            return sw_shape_set_filter(world, shape, other.filter);
        }
        def.filter = other.filter;
        def.group = other.group;
        break;
    case 3:
        def.one_way_up = other.one_way_up;
        def.trigger_interval = other.trigger_interval;
        break;
    case 4:
        // There and back before a step.
        def.flags ^= flag;
        TRY(sw_shape_set(world, shape, &def));
        TRY(sw_shape_get(world, shape, &def));
        def.flags ^= flag;
        break;
    default:
        def.flags ^= flag;
    }
    return sw_shape_set(world, shape, &def);
}

// A long, jagged slab, or else a dent in the one that is there.
static sw_result dig(sw_world *world, dice *it)
{
    enum {
        POINTS = 24
    };
    sw_vec2 points[POINTS] = {in_units(it, 3, -0.5f), in_units(it, -3, -0.5f)};
    for (int i = 2; i < POINTS; i++) {
        points[i] = in_units(it, 6 * (float)(i - 2) / (POINTS - 3) - 3, roll_between(it, 0, 0.25f));
    }
    body_list list = bodies_of(world);
    for (uint32_t i = 0; i < list.count; i++) {
        sw_shape_id shape;
        uint32_t count;
        sw_shape_def def = sw_shape_def_default(sw_circle(1));
        must(sw_body_list_shapes(world, list.ids[i], SW_BUFFER(&shape, 1), &count));
        if (count > 0 && sw_shape_get(world, shape, &def) == SW_OK &&
            def.geometry.point_count == POINTS) {
            uint32_t at = 2 + roll(it, POINTS - 2);
            sw_vec2 dent = points[at];
            memcpy(points, def.geometry.points, sizeof points);
            points[at] = dent;
            def.geometry.points = points;
            return sw_shape_set(world, shape, &def);
        }
    }
    add_body(world, SW_BODY_STATIC, 0, 0,
             one_in(it, 3) ? sw_loop(points, POINTS) : sw_polygon(points, POINTS));
    return SW_OK;
}

// ---- Joints ----

static sw_result create_joint(sw_world *world, dice *it)
{
    sw_joint_def def = roll_joint(it);
    def.body_a = pick_body(world, it);
    def.body_b = pick_where(world, it, is_movable);
    if (sw_body_exists(world, def.body_a) && !one_in(it, 8)) {
        // Near enough not to be torn across the level.
        sw_vec2 place = position_of(world, def.body_a);
        TRY(sw_body_teleport(world, def.body_b, sw_v2(place.x + it->game.meter / 2, place.y), 0));
    }
    return sw_joint_create(world, &def, NULL);
}

static sw_result set_or_destroy_joint(sw_world *world, dice *it)
{
    sw_joint_id joint = pick_joint(world, it);
    sw_joint_def other = roll_joint(it), def = other;
    TRY(sw_joint_get(world, joint, &def));
    switch (roll(it, 5)) {
    case 0:
        return sw_joint_destroy(world, joint);
    case 1:
        def.anchor_a = other.anchor_a;
        break;
    case 2:
        def.flags ^= 1U << roll(it, 4);
        break;
    case 3:
        def.break_force = other.break_force;
        break;
    default:
        def.motor_speed = other.motor_speed;
        def.target = other.target;
        def.stiffness = other.stiffness;
    }
    return sw_joint_set(world, joint, &def);
}

// ---- Characters and platforms ----

static sw_result create_character(sw_world *world, dice *it)
{
    sw_vec2 place = roll_place(it);
    sw_body_id body = add_body_with(world, SW_BODY_KINEMATIC, place.x, place.y, roll_convex(it),
                                    .body.user_data = roll(it, 100));
    sw_character_def def = roll_character(it);
    TRY(sw_character_set(world, body, &def));
    return sw_character_move(world, body, in_units(it, 0, -5), NULL, 0);
}

static sw_result edit_character(sw_world *world, dice *it)
{
    sw_body_id body = pick_where(world, it, one_in(it, 3) ? is_movable : sw_character_exists);
    sw_character_def def = roll_character(it);
    switch (roll(it, 6)) {
    case 0:
        return sw_character_remove(world, body);
    case 1:
    case 2:
        return sw_character_set(world, body, &def);
    case 3:
        return sw_body_drop_through(world, body);
    default:
        return sw_character_move(world, body, roll_vector(it, 2), NULL, 0);
    }
}

// A body's user data says when it rests, and it keeps a heading for 16 ticks.
void steer(sw_world *world, dice *it, uint32_t tick)
{
    body_list list = bodies_of(world);
    for (uint32_t i = 0; i < list.count; i++) {
        sw_body_def def = body_def_of(world, list.ids[i]);
        dice whim = dice_for(it->game, tick / 16, (uint32_t)def.user_data + 1000);
        if (def.type != SW_BODY_KINEMATIC || one_in(&whim, 2)) {
            continue;
        }
        sw_vec2 stride = roll_stride(&whim);
        if (sw_character_exists(world, list.ids[i])) {
            sw_character_move(world, list.ids[i], stride, NULL, 0);
        } else if (def.user_data % 2 && !one_in(it, 8)) {
            sw_vec2 to =
                sw_v2(def.position.x + stride.x / 2, def.position.y + roll_vector(&whim, 1).y / 32);
            sw_body_move_to(world, list.ids[i], to, def.angle + (one_in(&whim, 3) ? 0.03f : 0));
        }
    }
}

// ---- Tile maps ----

static sw_result add_kind(sw_world *world, dice *it, sw_body_id map)
{
    sw_shape_def shape = roll_shape(it, SW_BODY_KINEMATIC);
    sw_tile_def def = sw_tile_def_default();
    // This reaches too far out of its cell, and is refused.
    shape.geometry.offset.x += one_in(it, 16) ? 100 * it->game.meter : 0;
    def.flags = shape.flags;
    def.geometries = SW_SPAN(&shape.geometry, roll(it, 2));
    def.filter = &shape.filter;
    def.material = &shape.material;
    return sw_tilemap_add_kind(world, map, &def, NULL);
}

static sw_result fill_block(sw_world *world, dice *it, sw_body_id map)
{
    sw_tilemap_info info;
    TRY(sw_tilemap_get_info(world, map, &info, sizeof info));
    uint16_t kinds[4 * 2];
    for (int i = 0; i < 4 * 2; i++) {
        kinds[i] = (uint16_t)(one_in(it, 2) ? 0 : roll(it, info.kinds + 1));
    }
    int32_t column = (int32_t)roll(it, 16) - 8;
    sw_cell first = {column, (int32_t)roll(it, 4) - 2};
    uint32_t columns = 1 + roll(it, 4);
    return sw_tilemap_set_cells(world, map, first, columns, 1 + roll(it, 2), kinds);
}

static sw_result create_map(sw_world *world, dice *it)
{
    float size = roll_between(it, 0.5f, 1);
    map_recipe recipe = plain_map(in_units(it, size, size));
    recipe.map.grid = one_in(it, 3) ? roll(it, SW_GRID_HEX_EVEN_COLUMNS + 1) : SW_GRID_SQUARE;
    recipe.body.angle = one_in(it, 4) ? 0.125f : 0;
    sw_body_id map = build_map(world, recipe);
    TRY(add_kind(world, it, map));
    return fill_block(world, it, map);
}

static sw_result edit_map(sw_world *world, dice *it)
{
    sw_body_id map = pick_where(world, it, sw_tilemap_exists);
    return one_in(it, 6) ? add_kind(world, it, map) : fill_block(world, it, map);
}

// ---- Rules ----

static sw_result set_ignored(sw_world *world, dice *it)
{
    sw_body_id a = pick_where(world, it, sw_body_exists), b = pick_body(world, it);
    // Mostly with something that it touches, so that it matters.
    sw_event contact;
    uint32_t count = 0;
    sw_body_list_contacts(world, b, SW_BUFFER(&contact, 1), &count);
    a = count > 0 && !one_in(it, 4) ? contact.body_a : a;
    return sw_body_set_ignored(world, a, b, roll(it, 3));
}

static sw_result set_layers(sw_world *world, dice *it)
{
    uint32_t a = roll(it, 3), b = roll(it, 3);
    return sw_layer_set_collides(world, a, b, !one_in(it, 3));
}

static sw_result set_settings(sw_world *world, dice *it)
{
    sw_settings settings = settings_for(it->game);
    if (one_in(it, 2)) {
        settings.flags ^= 1U << roll(it, 3);
        settings.substeps = 1 + roll(it, 6);
        settings.max_speed = it->game.meter * roll_between(it, 20, 400);
        settings.hit_threshold = it->game.meter * roll_between(it, 0, 2);
    }
    if (one_in(it, 4)) {
        settings.gravity = in_units(it, roll_between(it, -4, 4), -10);
    }
    settings.up = in_units(it, one_in(it, 4) ? roll_between(it, -2, 2) : 0, 1);
    return sw_world_set_settings(world, &settings);
}

static sw_result set_sources(sw_world *world, dice *it)
{
    sw_gravity_source sources[2];
    for (int i = 0; i < 2; i++) {
        sources[i].position = roll_place(it);
        sources[i].radius = it->game.meter * roll_between(it, 0.5f, 2);
        sources[i].strength = it->game.meter * roll_between(it, -4, 8);
    }
    return sw_world_set_gravity_sources(world, SW_SPAN(sources, roll(it, 3)));
}

static sw_result set_detail(sw_world *world, dice *it)
{
    sw_focus focus = {.position = roll_place(it)};
    focus.direction = roll_vector(it, 1);
    sw_tier tiers[2] = {{.distance = 3 * it->game.meter, .cone = roll_between(it, 0, 2)}};
    tiers[1].bodies_per_cell = roll(it, 4);
    tiers[1].cells_per_body = roll(it, 4);
    tiers[1].pairs_per_body = roll(it, 4);
    tiers[1].contacts_per_body = roll(it, 4);
    sw_detail detail = sw_detail_default();
    detail.focuses = SW_SPAN(&focus, 1);
    detail.tiers = SW_SPAN(tiers, roll(it, 3));
    detail.flags = one_in(it, 3) ? SW_DETAIL_REGION : 0;
    detail.region = (sw_aabb){sw_v2(-4 * it->game.meter, -4 * it->game.meter),
                              sw_v2(4 * it->game.meter, 4 * it->game.meter)};
    return sw_world_set_detail(world, &detail);
}

// ---- Forces, and the origin ----

static bool has_trigger(const sw_world *world, sw_body_id body)
{
    sw_shape_id shapes[4];
    uint32_t count;
    must(sw_body_list_shapes(world, body, SW_BUFFER(shapes, 4), &count));
    for (uint32_t i = 0; i < count && i < 4; i++) {
        if (shape_def_of(world, shapes[i]).flags & SW_SHAPE_TRIGGER) {
            return true;
        }
    }
    return false;
}

static sw_result edit_zone(sw_world *world, dice *it)
{
    sw_body_id body = pick_where(world, it, has_trigger);
    sw_zone_def def = roll_zone(it);
    return one_in(it, 4) ? sw_zone_remove(world, body) : sw_zone_set(world, body, &def);
}

static sw_result explode(sw_world *world, dice *it)
{
    sw_explosion blast = sw_explosion_default(roll_place(it), it->game.meter, 0);
    blast.impulse = it->game.meter * roll_between(it, -2, 6);
    blast.falloff = it->game.meter * roll_between(it, 0, 3);
    blast.shields = roll(it, 4);
    return sw_world_explode(world, &blast, (sw_buffer){0}, NULL);
}

// Only a little, so that new bodies still land on the scenery.
static sw_result shift_origin(sw_world *world, dice *it)
{
    return sw_world_shift_origin(world, roll_vector(it, 0.25f));
}

// It goes only by what it is given, as rollback needs.
static bool keeps_contact(void *context, const sw_event *contact)
{
    (void)context;
    return contact->speed <= 0 || (contact->shape_data_a + contact->shape_data_b) % 3 == 0;
}

void judge_contacts(sw_world *world)
{
    must(sw_world_set_pre_solve(world, keeps_contact, NULL));
}

// ---- Whole games ----

typedef sw_result edit_fn(sw_world *world, dice *it);

// An edit that is listed twice is twice as likely.
sw_result edit_rules(sw_world *world, dice *it)
{
    static edit_fn *const edits[] = {set_ignored, set_ignored,  set_layers, set_settings,
                                     set_sources, set_detail,   edit_map,   edit_map,
                                     edit_map,    drop_through, explode};
    return edits[roll(it, sizeof edits / sizeof *edits)](world, it);
}

sw_result edit_world(sw_world *world, dice *it)
{
    static edit_fn *const edits[] = {
        create_body,      create_body,   create_body, destroy_body,   destroy_body,
        set_body,         set_body,      teleport,    push,           push,
        create_shape,     destroy_shape, set_shape,   set_shape,      create_joint,
        edit_rules,       edit_rules,    edit_rules,  edit_rules,     set_or_destroy_joint,
        set_shape,        teleport,      push,        edit_character, edit_character,
        create_character, edit_zone,     dig};
    if (one_in(it, 50)) {
        return shift_origin(world, it);
    }
    if (one_in(it, 50)) {
        // A switch is a save and a load.
        return one_in(it, 2) ? create_map(world, it) : sw_world_switch(world, "grid");
    }
    return edits[roll(it, sizeof edits / sizeof *edits)](world, it);
}

// There are pauses, in which bodies fall asleep and characters stand idle.
uint32_t roll_edit_count(dice *it, uint32_t tick)
{
    bool is_pause = tick % 64 >= 8 * it->game.busyness;
    return is_pause ? one_in(it, 12) : roll(it, it->game.busyness + 1);
}

sw_settings settings_for(game game)
{
    sw_settings settings = sw_settings_default(game.meter);
    settings.gravity = sw_v2(0, -10 * game.up * game.meter);
    settings.time_to_sleep = 0.1f;
    return settings;
}

static void add_static_box(sw_world *world, const dice *it, sw_vec2 at, sw_vec2 size,
                           uint32_t flags)
{
    sw_vec2 place = in_units(it, at.x, at.y);
    add_body_with(world, SW_BODY_STATIC, place.x, place.y,
                  sw_box(size.x * it->game.meter, size.y * it->game.meter), .shape.flags = flags);
}

void build_scenery(sw_world *world, game game)
{
    dice it = dice_for(game, 0, 1);
    // The left of the floor is separate bodies, the middle one body, and the right a map.
    for (int i = 0; i < 4; i++) {
        add_static_box(world, &it, sw_v2((float)i - 7.5f, -0.5f), sw_v2(1, 1), 0);
    }
    sw_body_id middle = add_body_with(world, SW_BODY_STATIC, 0, 0, NO_SHAPE, );
    for (int i = 0; i < 4; i++) {
        add_shape(world, middle, sw_box(game.meter * (i % 2 ? 1 : 1.5f), game.meter),
                  .geometry.offset = in_units(&it, (float)i - 3.5f, -0.5f));
    }
    // The core takes other paths while a world has no map, or no trigger.
    if (one_in(&it, 4)) {
        add_static_box(world, &it, sw_v2(4.5f, -0.5f), sw_v2(9, 1), 0);
    } else {
        sw_body_id map = add_map(world, in_units(&it, 1, 1));
        add_tile_kind(world, map, .flags = SW_SHAPE_ONE_WAY);
        add_tile_kind(world, map, .flags = one_in(&it, 2) ? SW_SHAPE_TRIGGER : 0);
        draw_cells(world, map, (sw_cell){0, -1}, ".#=~", "#########");
        draw_cells(world, map, (sw_cell){0, 0}, ".#=~", "..==.~~.#");
    }

    add_static_box(world, &it, sw_v2(-8.5f, 3), sw_v2(1, 8), 0);
    add_static_box(world, &it, sw_v2(-5, 1), sw_v2(2, 0.25f), SW_SHAPE_ONE_WAY);
    if (one_in(&it, 2)) {
        add_static_box(world, &it, sw_v2(-1, 1), sw_v2(6, 2), SW_SHAPE_TRIGGER);
    }
    sw_vec2 ramp[] = {in_units(&it, -3, 0), in_units(&it, -2, 0.5f), in_units(&it, -1, 0)};
    sw_geometry chain = WITH(sw_chain(ramp, 3), .scale.x = -game.up);
    add_shape(world, middle, chain);
    add_body(world, SW_BODY_STATIC, 0, 0, sw_ring(12 * game.meter));
}

void build_actors(sw_world *world, game game)
{
    dice it = dice_for(game, 0, 2);
    for (uint32_t left = roll(&it, 20); left > 0; left--) {
        create_body(world, &it);
    }
    for (uint32_t left = game.is_crowded ? 100 : 0; left > 0; left--) {
        sw_vec2 place = roll_place(&it);
        add_body(world, SW_BODY_DYNAMIC, place.x, place.y, sw_circle(game.meter / 4));
    }
    for (uint32_t left = roll(&it, 4); left > 0; left--) {
        create_joint(world, &it);
    }
    for (uint32_t left = 1 + roll(&it, 6); left > 0; left--) {
        create_character(world, &it);
    }
}
