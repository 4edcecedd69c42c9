// From a Tiled map to entities. The layer "collision" is the terrain, and each object of the layer
// "things" becomes what its class names.
#include "game.h"

#include <math.h>
#include <string.h>

#define BRIDGE_SAG 14.0f
#define MOST_PLANKS 256.0f

static const unsigned char built_in_level[] = {
#include "level.inc"
};

static sw_result read_built_in(void *context, const char *path, const void **bytes, size_t *size)
{
    (void)context, (void)path;
    *bytes = built_in_level;
    *size = sizeof built_in_level;
    return SW_OK;
}

static float number_of(sw_span properties, const char *name, float fallback)
{
    const sw_tiled_property *property = sw_tiled_find_property(properties, name);
    return property ? (float)property->number : fallback;
}

static void pick_tile(void *context, sw_tiled_item *item)
{
    (void)context;
    if (item->role != SW_TILED_SOLID || !item->tile) {
        return;
    }
    item->material.surface_speed = number_of(item->tile->properties, "speed", 0);
    if (strcmp(item->tile->class_name, "ladder") == 0) {
        item->role = SW_TILED_TRIGGER;
        item->filter.layers = SW_LAYER(LAYER_LADDER);
    }
}

static sw_result spawn(game *play, prop what, uint32_t body_type, sw_collider collider,
                       sw_entity *out)
{
    sw_transform transform = sw_transform_at(what.home.x, what.home.y);
    sw_rigid_body body = sw_rigid_body_default(body_type);
    TRY(sw_ecs_spawn(play->ecs, out));
    TRY(SW_SET(play->ecs, *out, play->prop, what));
    TRY(SW_SET(play->ecs, *out, SW_TRANSFORM, transform));
    TRY(SW_SET(play->ecs, *out, SW_RIGID_BODY, body));
    TRY(SW_SET(play->ecs, *out, SW_COLLIDER, collider));
    return sw_ecs_set(play->ecs, *out, SW_INTERPOLATION, NULL, 0);
}

static sw_collider box_of(prop what, float density)
{
    sw_collider collider = sw_collider_default(sw_box(what.size.x, what.size.y));
    collider.material.density = density;
    return collider;
}

static sw_result spawn_hero(game *play, sw_vec2 feet)
{
    float spine = HERO_HEIGHT / 2 - HERO_RADIUS;
    sw_collider collider =
        sw_collider_default(sw_capsule(sw_v2(0, -spine), sw_v2(0, spine), HERO_RADIUS));
    collider.filter.layers = SW_LAYER(LAYER_HERO);
    prop what = {.kind = PROP_HERO, .home = {feet.x, feet.y - HERO_HEIGHT / 2}};
    TRY(spawn(play, what, SW_BODY_KINEMATIC, collider, &play->player));

    sw_character_controller controller = sw_character_controller_default();
    controller.step_offset = 10;
    controller.ground_snap = 10;
    controller.push_strength = 8 * GRAVITY;
    controller.mass = 10;
    TRY(SW_SET(play->ecs, play->player, SW_CHARACTER, controller));
    hero state = {.facing = 1};
    return SW_SET(play->ecs, play->player, play->hero, state);
}

static sw_result spawn_pickup(game *play, prop what, sw_geometry geometry)
{
    sw_collider collider = sw_collider_default(geometry);
    collider.flags = SW_SHAPE_TRIGGER;
    collider.filter = (sw_filter){SW_LAYER(LAYER_PICKUP), SW_LAYER(LAYER_HERO)};
    sw_entity entity;
    return spawn(play, what, SW_BODY_STATIC, collider, &entity);
}

static sw_result hinge(game *play, sw_entity a, sw_entity b, sw_vec2 point)
{
    sw_joint joint = sw_joint_default(SW_JOINT_REVOLUTE, a, b);
    sw_vec2 *anchors[] = {&joint.anchor_a, &joint.anchor_b};
    const sw_entity ends[] = {a, b};
    for (int i = 0; i < 2; i++) {
        const sw_transform *end = sw_ecs_get(play->ecs, ends[i], SW_TRANSFORM);
        sw_rot turn = sw_rot_from_angle(end->angle);
        sw_vec2 arm = {point.x - end->position.x, point.y - end->position.y};
        *anchors[i] = sw_v2(turn.c * arm.x + turn.s * arm.y, turn.c * arm.y - turn.s * arm.x);
    }
    sw_entity entity;
    TRY(sw_ecs_spawn(play->ecs, &entity));
    return SW_SET(play->ecs, entity, SW_JOINT, joint);
}

// Planks hinged end to end along a parabola, and to the terrain at both banks.
static sw_result spawn_bridge(game *play, prop span, sw_entity terrain)
{
    int planks = (int)fminf(span.size.x / TILE + 2, MOST_PLANKS);
    sw_vec2 from = {span.home.x - span.size.x / 2, span.home.y};
    sw_entity previous = terrain;
    for (int i = 1; i <= planks; i++) {
        float along = (float)i / (float)planks - 0.5f;
        sw_vec2 to = {span.home.x + along * span.size.x,
                      span.home.y + BRIDGE_SAG * (1 - 4 * along * along)};
        sw_vec2 side = {to.x - from.x, to.y - from.y};
        float length = sqrtf(side.x * side.x + side.y * side.y);
        prop what = {.kind = PROP_PLANK,
                     .size = {length, span.size.y},
                     .home = {from.x + side.x / 2, from.y + side.y / 2}};
        sw_entity plank;
        TRY(spawn(play, what, SW_BODY_DYNAMIC, box_of(what, 20), &plank));
        sw_transform *transform = sw_ecs_edit(play->ecs, plank, SW_TRANSFORM);
        transform->angle = sw_rot_angle((sw_rot){side.x / length, side.y / length});
        ((sw_rigid_body *)sw_ecs_edit(play->ecs, plank, SW_RIGID_BODY))->linear_damping = 1;
        TRY(hinge(play, previous, plank, from));
        previous = plank;
        from = to;
    }
    return hinge(play, previous, terrain, from);
}

static sw_result spawn_thing(game *play, const sw_tiled_part *part, sw_entity terrain)
{
    const char *name = part->object->class_name;
    sw_vec2 size = part->object->size;
    prop what = {.size = size,
                 .home = {part->position.x + size.x / 2, part->position.y + size.y / 2}};
    sw_entity entity;
    if (strcmp(name, "start") == 0 && !play->player.bits) {
        return spawn_hero(play, what.home);
    }
    if (strcmp(name, "crate") == 0) {
        what.kind = PROP_CRATE;
        return spawn(play, what, SW_BODY_DYNAMIC, box_of(what, 5), &entity);
    }
    if (strcmp(name, "bridge") == 0) {
        return spawn_bridge(play, what, terrain);
    }
    if (strcmp(name, "shuttle") == 0) {
        what.kind = PROP_SHUTTLE;
        what.travel = sw_v2(number_of(part->object->properties, "travelX", 0),
                            number_of(part->object->properties, "travelY", 0));
        what.period = fmaxf(number_of(part->object->properties, "period", 4), 0.5f);
        sw_collider collider = box_of(what, 1);
        collider.flags = SW_SHAPE_ONE_WAY;
        return spawn(play, what, SW_BODY_KINEMATIC, collider, &entity);
    }
    if (strcmp(name, "coin") == 0) {
        what.kind = PROP_COIN;
        play->coin_total++;
        return spawn_pickup(play, what, sw_circle(COIN_RADIUS));
    }
    if (strcmp(name, "checkpoint") == 0) {
        what.kind = PROP_CHECKPOINT;
        return spawn_pickup(play, what, sw_box(TILE / 2, 8 * TILE));
    }
    if (strcmp(name, "goal") == 0) {
        what.kind = PROP_GOAL;
        return spawn_pickup(play, what, sw_box(size.x, size.y));
    }
    return SW_OK;
}

static sw_result spawn_parts(game *play, const sw_tiled_level *level)
{
    if (level->bodies.count == 0) {
        return sw_fail(SW_ERR_FORMAT, "%s: the layer \"collision\" is empty", play->map->path);
    }
    sw_entity terrain;
    TRY(sw_ecs_spawn(play->ecs, &terrain));
    TRY(sw_physics_adopt(play->ecs, terrain, *SW_AT(sw_body_id, level->bodies, 0)));
    for (uint32_t i = 0; i < level->parts.count; i++) {
        const sw_tiled_part *part = SW_AT(sw_tiled_part, level->parts, i);
        if (part->role == SW_TILED_SPAWN && part->object) {
            TRY(spawn_thing(play, part, terrain));
        }
    }
    if (!play->player.bits) {
        return sw_fail(SW_ERR_FORMAT, "%s: the layer \"things\" needs a point of class \"start\"",
                       play->map->path);
    }
    return sw_physics_import(play->ecs);
}

sw_result level_load(game *play, const char *path)
{
    static const char *const terrain[] = {"collision"};
    static const char *const things[] = {"things"};
    sw_load_def load = sw_load_def_default();
    load.read = path ? NULL : read_built_in;
    TRY(sw_tiled_load(path ? path : "level.tmx", &load, &play->map));

    sw_tiled_build_def build = sw_tiled_build_def_default();
    build.solid.layers = SW_SPAN(terrain, 1);
    build.spawns.layers = SW_SPAN(things, 1);
    build.pick = pick_tile;
    sw_tiled_level *level;
    TRY(sw_tiled_build(play->map, sw_physics_world(play->ecs), &build, &level));
    sw_result result = spawn_parts(play, level);
    sw_tiled_level_destroy(level);
    return result;
}
