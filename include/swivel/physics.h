// Physics for the ECS: its components, its systems, and events and queries in terms of entities.
//
// An entity with a collider, a rigid body, a character controller or a tile map has a body, whose
// user data is the entity. A value counts as written only if it differs from what Swivel last
// stored there. One that the world refuses is reported once, by the tick or call that finds it.
#ifndef SWIVEL_PHYSICS_H
#define SWIVEL_PHYSICS_H

#include <swivel/body.h>
#include <swivel/character.h>
#include <swivel/debug.h>
#include <swivel/ecs.h>
#include <swivel/event.h>
#include <swivel/force.h>
#include <swivel/joint.h>
#include <swivel/query.h>
#include <swivel/tilemap.h>
#include <swivel/world.h>

SW_BEGIN_DECLS

// ---- The systems. Name them in `after` and `before`. ----

#define SW_SYSTEM_READY "swivel.ready"             ///< First in Initialize.
#define SW_SYSTEM_PICK_UP "swivel.pick_up"         ///< First in BeforeUpdate.
#define SW_SYSTEM_IMPORT "swivel.import"           ///< Last in PrePhysics.
#define SW_SYSTEM_STEP "swivel.step"               ///< Last in Physics.
#define SW_SYSTEM_EXPORT "swivel.export"           ///< First in PostPhysics.
#define SW_SYSTEM_INTERPOLATE "swivel.interpolate" ///< First in Frame.
#define SW_SYSTEM_DEBUG_DRAW "swivel.debug_draw"   ///< Last in Render.

/// Loads the provider that `def` names, creates the world, and adds the components and systems.
/// `def` may be NULL; without an allocator the world uses the ECS's. Once for each ECS. [writes]
SW_API sw_result sw_physics_install(sw_ecs *ecs, const sw_world_def *def);

/// The ECS's world, or NULL: for settings, layers, gravity sources, level of detail, the mid-step
/// hook, listeners and recording. Only the ECS steps, restores and destroys it. [reads]
SW_API sw_world *sw_physics_world(const sw_ecs *ecs);

/// As sw_world_switch(), after importing what was written. [writes]
SW_API sw_result sw_physics_switch(sw_ecs *ecs, const char *provider);

/// Has the Render phase call sw_world_draw() with a copy of `draw`, and then draw the trigger areas
/// and activators. NULL stops it. [writes]
SW_API sw_result sw_physics_set_debug_draw(sw_ecs *ecs, const sw_debug_draw *draw);

// ---- Components ----

enum {
    SW_PHYSICS_READY = 8,     ///< A singleton tag, set in Initialize.
    SW_TRANSFORM = 9,         ///< sw_transform. A body without one gets one.
    SW_VELOCITY = 10,         ///< sw_velocity. A body that can move gets one.
    SW_RIGID_BODY = 11,       ///< sw_rigid_body. Without it a body is static.
    SW_COLLIDER = 12,         ///< A list of sw_collider, one for each shape.
    SW_MATERIAL = 13,         ///< sw_material, in place of each collider's own.
    SW_APPLY_FORCE = 14,      ///< sw_apply_force.
    SW_GRAVITY_OVERRIDE = 15, ///< sw_vec2, in place of the world's gravity and its sources.
    SW_JOINT = 16,            ///< sw_joint.
    SW_CHARACTER = 17,        ///< sw_character_controller.
    SW_TILEMAP = 18,          ///< sw_tilemap.
    SW_INTERPOLATION = 19,    ///< A tag: in frames, the transform lies between the last two ticks.
    SW_CONTACTS = 20,         ///< A list of sw_entity_event. Add it empty; each tick fills it.
    SW_TRIGGER_AREA = 21,     ///< A list of sw_trigger_area, which act as one.
    SW_ACTIVATOR = 22,        ///< sw_activator.
    SW_FOCUS = 23, ///< sw_vec2, a view's direction or zero: a focus for the level of detail.
    SW_ZONE = 24,  ///< sw_zone.
};

/// Writes a physics component's defaults into at most `size` bytes. [any-thread]
SW_API void sw_physics_defaults(sw_component component, void *value, size_t size);

/// Writing it teleports a static or dynamic body or a character, and sets a kinematic body's
/// target: a velocity written with that takes over once it is there. Frozen.
typedef struct sw_transform {
    sw_vec2 position;
    float angle;
    sw_vec2 scale; ///< Of the colliders and trigger areas, offsets included. Negative mirrors.
} sw_transform;

static inline sw_transform sw_transform_at(float x, float y)
{
    sw_transform transform = {{x, y}, 0, {1, 1}};
    return transform;
}

/// Writing it replaces the simulated one. Frozen.
typedef struct sw_velocity {
    sw_vec2 linear;
    float angular;
} sw_velocity;

/// Fields are as in sw_body_def.
typedef struct sw_rigid_body {
    uint32_t type;
    uint32_t flags; ///< Not SW_BODY_DISABLED or SW_BODY_OWN_GRAVITY, which follow the entity.
    float mass;
    float gravity_scale;
    float linear_damping, angular_damping;
    sw_vec2 center;
    float inertia;
    float sleep_speed;
    sw_vec2 constant_force;
    float constant_torque;
} sw_rigid_body;

static inline sw_rigid_body sw_rigid_body_default(uint32_t type)
{
    sw_rigid_body body;
    sw_physics_defaults(SW_RIGID_BODY, &body, sizeof body);
    body.type = type;
    return body;
}

/// Fields are as in sw_shape_def. Setting or appending one copies its points.
typedef struct sw_collider {
    sw_geometry geometry;
    uint64_t user_data; ///< Comes back in events and hits.
    sw_filter filter;
    sw_material material;
    sw_vec2 one_way_up;
    float trigger_interval;
    uint32_t flags;
    int32_t group;
    float rolling_resistance;
    uint32_t friction_combine, restitution_combine;
} sw_collider;

static inline sw_collider sw_collider_default(sw_geometry geometry)
{
    sw_collider collider;
    sw_physics_defaults(SW_COLLIDER, &collider, sizeof collider);
    collider.geometry = geometry;
    return collider;
}

/// Add to its fields. The next step applies them at the centre of mass, and zeroes them.
typedef struct sw_apply_force {
    sw_vec2 force;
    sw_vec2 acceleration;
    sw_vec2 impulse;
    float torque;
    float angular_impulse;
} sw_apply_force;

/// Fields are as in sw_joint_def. It may sit on any entity. It is removed when the joint breaks, or
/// when `a` or `b` loses its body.
typedef struct sw_joint {
    sw_entity a, b;
    uint32_t type;
    uint32_t flags;
    sw_vec2 anchor_a, anchor_b;
    sw_vec2 axis;
    sw_vec2 target;
    float length; ///< Swivel replaces SW_AUTO with the length as placed.
    float lower, upper;
    float motor_speed;
    float max_force;
    float hertz;
    float damping_ratio;
    float break_force, break_torque;
    uint32_t reserved;
    float spring_target;
    float stiffness;
    sw_vec2 motor_velocity;
    float max_torque;
    uint32_t reserved2;
} sw_joint;

static inline sw_joint sw_joint_default(uint32_t type, sw_entity a, sw_entity b)
{
    sw_joint joint;
    sw_physics_defaults(SW_JOINT, &joint, sizeof joint);
    joint.type = type;
    joint.a = a;
    joint.b = b;
    return joint;
}

/// Makes the body kinematic, and a character. Fields are as in sw_character_def.
typedef struct sw_character_controller {
    uint32_t flags;
    sw_vec2 up;
    float slope_limit;
    float step_offset;
    float skin_width;
    float ground_snap;
    float corner_nudge;
    float push_strength;
    float mass;
    float ceiling_nudge;
} sw_character_controller;

static inline sw_character_controller sw_character_controller_default(void)
{
    sw_character_controller controller;
    sw_physics_defaults(SW_CHARACTER, &controller, sizeof controller);
    return controller;
}

/// Gives a static body an empty map. Its kinds and cells are kept by the world: use tilemap.h on
/// sw_physics_body(). Fields are as in sw_tilemap_def. Changing the filter or material changes the
/// kinds that had the old one; the other fields are fixed.
typedef struct sw_tilemap {
    sw_filter filter;
    sw_material material;
    sw_vec2 cell_size;
    uint32_t grid;
    float hex_side;
} sw_tilemap;

static inline sw_tilemap sw_tilemap_default(sw_vec2 cell_size)
{
    sw_tilemap map;
    sw_physics_defaults(SW_TILEMAP, &map, sizeof map);
    map.cell_size = cell_size;
    return map;
}

/// Makes the entity's trigger colliders a zone. Fields are as in sw_zone_def.
typedef struct sw_zone {
    uint32_t flags;
    sw_vec2 gravity;
    sw_vec2 flow;
    float drag;
    float density;
    uint32_t priority;
} sw_zone;

static inline sw_zone sw_zone_default(void)
{
    sw_zone zone;
    sw_physics_defaults(SW_ZONE, &zone, sizeof zone);
    return zone;
}

/// A polygon, placed by the entity's transform, that sees only activators. It needs no body.
/// Setting or appending one copies its points.
typedef struct sw_trigger_area {
    uint64_t mask; ///< Of the activators' layers; default SW_ALL_LAYERS.
    const sw_vec2 *points;
    uint32_t point_count;
    uint32_t reserved;
} sw_trigger_area;

static inline sw_trigger_area sw_trigger_area_default(const sw_vec2 *points, uint32_t count)
{
    sw_trigger_area area;
    sw_physics_defaults(SW_TRIGGER_AREA, &area, sizeof area);
    area.points = points;
    area.point_count = count;
    return area;
}

/// Trigger areas see the entity as a disc at its transform's position, collider or not.
typedef struct sw_activator {
    uint64_t layers; ///< Default SW_LAYER(0).
    float radius;    ///< Default 0: a point.
    uint32_t reserved;
} sw_activator;

static inline sw_activator sw_activator_default(float radius)
{
    sw_activator activator;
    sw_physics_defaults(SW_ACTIVATOR, &activator, sizeof activator);
    activator.radius = radius;
    return activator;
}

// ---- Entities and bodies. These first import what was written. ----

/// The entity's body, for the rest of the world API; SW_ERR_NOT_FOUND if it has none. Its transform
/// and velocity show a change made that way after the body next moves. [writes]
SW_API sw_result sw_physics_body(sw_ecs *ecs, sw_entity entity, sw_body_id *out);

/// The same for the joint on an entity. [writes]
SW_API sw_result sw_physics_joint(sw_ecs *ecs, sw_entity entity, sw_joint_id *out);

/// The body's entity, or zero. Imports nothing. [reads]
SW_API sw_entity sw_physics_entity(const sw_ecs *ecs, sw_body_id body);

/// Gives an entity without a body a static one made with the world API, as by a map loader. The
/// entity gets its transform and its tile map, and destroys it when despawned. [writes]
SW_API sw_result sw_physics_adopt(sw_ecs *ecs, sw_entity entity, sw_body_id body);

/// Teleports any body, a kinematic one too, and updates its transform. [writes]
SW_API sw_result sw_physics_teleport(sw_ecs *ecs, sw_entity entity, sw_vec2 position, float angle);

/// As sw_body_apply_impulse(), and updates the velocity at once. [writes]
SW_API sw_result sw_physics_apply_impulse(sw_ecs *ecs, sw_entity entity, sw_vec2 impulse,
                                          const sw_vec2 *point);

/// As sw_character_move(), and updates the transform at once. `out` may be NULL. [writes]
SW_API sw_result sw_physics_move(sw_ecs *ecs, sw_entity entity, sw_vec2 displacement,
                                 sw_character_state *out, size_t out_size);

/// As sw_body_sleep(), and zeroes the velocity at once. [writes]
SW_API sw_result sw_physics_sleep(sw_ecs *ecs, sw_entity entity);

/// As sw_world_explode(), and updates the velocities at once. `out` gets sw_entity_hit. [writes]
SW_API sw_result sw_physics_explode(sw_ecs *ecs, const sw_explosion *explosion, sw_buffer out,
                                    uint32_t *count);

/// As sw_world_shift_origin(). It also moves every transform, with a body or not, the targets of
/// joints, and such values as are deferred. A game shifts its own components itself. [writes]
SW_API sw_result sw_physics_shift_origin(sw_ecs *ecs, sw_vec2 origin);

// ---- Events ----

/// Kinds beside those of event.h. A is the area, and B the activator.
enum {
    SW_EVENT_AREA_ENTER = 1 << 16,
    SW_EVENT_AREA_EXIT = 1 << 17,
};

/// As sw_event. The entities of an exit may be gone, and a body without one gives zero.
typedef struct sw_entity_event {
    uint32_t kind;
    uint32_t flags;
    sw_entity a, b; ///< For SW_EVENT_JOINT_BROKEN, `a` is the entity that had the joint.
    uint64_t shape_data_a, shape_data_b;
    sw_vec2 point;
    sw_vec2 normal;
    sw_vec2 relative_velocity;
    float depth;
    float impulse;
    float speed;
    sw_cell cell;
    float fraction;
} sw_entity_event;

/// The last tick's sw_entity_event list, unchanged until the next export. Snapshots hold it.
/// [reads]
SW_API sw_span sw_physics_events(const sw_ecs *ecs);

// ---- Queries ----
//
// As in query.h, but they first import what was written, a filter's `ignore` holds sw_entity, and
// results are sw_entity_hit. They find a kinematic body at its written transform. For many threads
// at once, call sw_physics_import() and query the world, which has it there only after the step.

/// Brings the world up to date with the components, forces aside. [writes]
SW_API sw_result sw_physics_import(sw_ecs *ecs);

/// As sw_hit.
typedef struct sw_entity_hit {
    sw_body_id body;
    sw_shape_id shape;
    sw_entity entity;
    uint64_t shape_data;
    sw_vec2 point;
    sw_vec2 normal;
    float distance;
    uint32_t flags;
    sw_cell cell;
} sw_entity_hit;

/// [writes]
SW_API sw_result sw_physics_query_ray(sw_ecs *ecs, sw_ray ray, const sw_query_filter *filter,
                                      sw_entity_hit *out, size_t out_size);
SW_API sw_result sw_physics_query_ray_any(sw_ecs *ecs, sw_ray ray, const sw_query_filter *filter,
                                          bool *out);
SW_API sw_result sw_physics_query_ray_all(sw_ecs *ecs, sw_ray ray, const sw_query_filter *filter,
                                          sw_buffer out, uint32_t *count);
SW_API sw_result sw_physics_query_rays(sw_ecs *ecs, sw_span rays, const sw_query_filter *filter,
                                       sw_buffer out);
SW_API sw_result sw_physics_query_cast(sw_ecs *ecs, const sw_geometry *geometry, sw_ray path,
                                       const sw_query_filter *filter, sw_entity_hit *out,
                                       size_t out_size);
SW_API sw_result sw_physics_query_cast_all(sw_ecs *ecs, const sw_geometry *geometry, sw_ray path,
                                           const sw_query_filter *filter, sw_buffer out,
                                           uint32_t *count);
SW_API sw_result sw_physics_query_point(sw_ecs *ecs, sw_vec2 point, const sw_query_filter *filter,
                                        sw_buffer out, uint32_t *count);
SW_API sw_result sw_physics_query_aabb(sw_ecs *ecs, sw_aabb box, const sw_query_filter *filter,
                                       sw_buffer out, uint32_t *count);
SW_API sw_result sw_physics_query_overlap(sw_ecs *ecs, const sw_geometry *geometry,
                                          sw_vec2 position, const sw_query_filter *filter,
                                          sw_buffer out, uint32_t *count);
SW_API sw_result sw_physics_query_closest(sw_ecs *ecs, sw_vec2 point, float reach,
                                          const sw_query_filter *filter, sw_entity_hit *out,
                                          size_t out_size);

SW_END_DECLS
#endif
