// The physics components: their defaults, and which watches each one marks.
#include "schema/fields.h"
#include "systems/physics.h"

#include <string.h>

#define WATCH(name) (1U << SWI_WATCH_##name)

// A component's size now and in the first release, at which programs built then still pass it.
// `last` was then its last member.
#define GROWS(type, last) sizeof(type), SWI_SIZE_THROUGH(type, last)
#define FROZEN(type) sizeof(type), sizeof(type)

enum {
    LIST = SW_COMPONENT_LIST,
    PRIVATE = SWI_COMPONENT_PRIVATE
};

static const struct entry {
    sw_component component;
    char name[20];
    uint32_t size, first_size, flags, watches;
} entries[] = {
    {SW_PHYSICS_READY, "physics ready", 0, 0, 0, 0},
    {SW_TRANSFORM, "transform", FROZEN(sw_transform), 0, WATCH(POSES) | WATCH(AREAS)},
    {SW_VELOCITY, "velocity", FROZEN(sw_velocity), 0, WATCH(VELOCITIES)},
    {SW_RIGID_BODY, "rigid body", GROWS(sw_rigid_body, angular_damping), 0, WATCH(BODIES)},
    {SW_COLLIDER, "collider", GROWS(sw_collider, flags), LIST, WATCH(BODIES) | WATCH(SHAPES)},
    {SW_MATERIAL, "material", FROZEN(sw_material), 0, WATCH(BODIES) | WATCH(SHAPES)},
    {SW_APPLY_FORCE, "apply force", GROWS(sw_apply_force, angular_impulse), 0, WATCH(FORCES)},
    {SW_GRAVITY_OVERRIDE, "gravity override", FROZEN(sw_vec2), 0, WATCH(BODIES)},
    {SW_JOINT, "joint", GROWS(sw_joint, reserved), 0, WATCH(JOINTS)},
    {SW_CHARACTER, "character", GROWS(sw_character_controller, mass), 0, WATCH(BODIES)},
    {SW_TILEMAP, "tile map", GROWS(sw_tilemap, hex_side), 0, WATCH(BODIES)},
    {SW_INTERPOLATION, "interpolation", 0, 0, SW_COMPONENT_COSMETIC, 0},
    {SW_CONTACTS, "contacts", GROWS(sw_entity_event, fraction), LIST, 0},
    {SW_TRIGGER_AREA, "trigger area", GROWS(sw_trigger_area, reserved), LIST,
     WATCH(AREAS) | WATCH(AREA_VALUES)},
    {SW_ACTIVATOR, "activator", GROWS(sw_activator, reserved), 0,
     WATCH(AREAS) | WATCH(AREA_VALUES)},
    {SW_FOCUS, "focus", FROZEN(sw_vec2), 0, 0},
    {SW_ZONE, "zone", GROWS(sw_zone, priority), 0, WATCH(BODIES)},
    {SWI_BODY_LINK, "body link", FROZEN(swi_body_link), PRIVATE, WATCH(BODIES)},
    {SWI_SHAPE_LINKS, "shape links", FROZEN(sw_shape_id), PRIVATE | LIST, 0},
    {SWI_JOINT_LINK, "joint link", FROZEN(swi_joint_link), PRIVATE, 0},
    {SWI_MAP_LINK, "map link", FROZEN(sw_tilemap), PRIVATE, 0},
    {SWI_EVENTS, "events", FROZEN(sw_entity_event), PRIVATE | LIST, 0},
    {SWI_VISITS, "visits", FROZEN(swi_visit), PRIVATE | LIST, 0},
    // The names are part of the layout that a snapshot is checked against.
    {SWI_PENDING_MOVE, "aim", FROZEN(swi_pending_move), PRIVATE | SW_COMPONENT_COSMETIC, 0},
};

/// Room for any component's value.
typedef union any_value {
    sw_transform transform;
    sw_rigid_body body;
    sw_collider collider;
    sw_material material;
    sw_joint joint;
    sw_character_controller character;
    sw_tilemap map;
    sw_zone zone;
    sw_trigger_area area;
    sw_activator activator;
    sw_entity_event event;
} any_value;

static void write_defaults(sw_component component, any_value *value)
{
    memset(value, 0, sizeof *value);
    switch (component) {
    case SW_TRANSFORM:
        value->transform = sw_transform_at(0, 0);
        break;
    case SW_RIGID_BODY:
        swi_schema_reset(&swi_body_schema, SWI_IN_COMPONENT, value, 1);
        value->body.type = SW_BODY_DYNAMIC;
        break;
    case SW_COLLIDER:
        swi_schema_reset(&swi_shape_schema, SWI_IN_COMPONENT, value, 1);
        value->collider.geometry = sw_circle(0);
        break;
    case SW_MATERIAL:
        value->material = sw_shape_def_default(sw_circle(0)).material;
        break;
    case SW_JOINT:
        swi_schema_reset(&swi_joint_schema, SWI_IN_COMPONENT, value, 1);
        break;
    case SW_CHARACTER:
        swi_schema_reset(&swi_character_schema, SWI_IN_COMPONENT, value, 1);
        break;
    case SW_TILEMAP:
        swi_schema_reset(&swi_tilemap_schema, SWI_IN_COMPONENT, value, 1);
        break;
    case SW_ZONE:
        swi_schema_reset(&swi_zone_schema, SWI_IN_COMPONENT, value, 1);
        break;
    case SW_TRIGGER_AREA:
        value->area.mask = SW_ALL_LAYERS;
        break;
    case SW_ACTIVATOR:
        value->activator.layers = SW_LAYER(0);
        break;
    default:
        break;
    }
}

void sw_physics_defaults(sw_component component, void *value, size_t size)
{
    if (value) {
        any_value defaults;
        write_defaults(component, &defaults);
        swi_write_sized(value, size, &defaults, sizeof defaults);
    }
}

static sw_result define(sw_ecs *ecs, const struct entry *entry)
{
    any_value defaults;
    write_defaults(entry->component, &defaults);
    sw_component_def def = sw_component_def_default(entry->name, entry->size);
    def.flags = entry->flags;
    def.defaults = &defaults;
    if (entry->component == SW_COLLIDER) {
        def.array_item_size = sizeof(sw_vec2);
        def.array_offset = offsetof(sw_collider, geometry.points);
        def.array_count_offset = offsetof(sw_collider, geometry.point_count);
    } else if (entry->component == SW_TRIGGER_AREA) {
        def.array_item_size = sizeof(sw_vec2);
        def.array_offset = offsetof(sw_trigger_area, points);
        def.array_count_offset = offsetof(sw_trigger_area, point_count);
    }
    return swi_ecs_define(ecs, entry->component, &def);
}

sw_result swi_define_physics(sw_ecs *ecs)
{
    uint32_t first_watch = ecs->watch_count;
    for (uint32_t i = 0; i < SWI_WATCH_COUNT; i++) {
        SWI_TRY(swi_ecs_watch(ecs));
    }
    for (uint32_t i = 0; i < SWI_LENGTH(entries); i++) {
        SWI_TRY(define(ecs, &entries[i]));
        swi_type *type = &ecs->types.items[entries[i].component];
        type->watches = (uint64_t)entries[i].watches << first_watch;
        type->first_size = entries[i].first_size;
    }
    return SW_OK;
}

void swi_undefine_physics(sw_ecs *ecs)
{
    for (uint32_t i = 0; i < SWI_LENGTH(entries); i++) {
        swi_ecs_undefine(ecs, entries[i].component);
    }
}
