// A scene as loaded, and as spawned.
#ifndef SWI_ASSETS_SCENE_H
#define SWI_ASSETS_SCENE_H

#include "assets/text_map.h"

#include <swivel/detail.h>
#include <swivel/scene.h>
#include <swivel/tiled.h>

/// One entry of "bodies", "zones", "tilemaps" or "joints", numbered in that order. A zone is a
/// short way to write a body, and counts as one.
typedef struct swi_entry {
    const char *name;  ///< NULL if it has none.
    const char *list;  ///< The key of its list in the file.
    uint32_t position; ///< In that list.
    uint32_t kind;     ///< An SW_SCENE_ value.
    uint32_t line;
    uint32_t copies;
    bool repeats; ///< It has a "repeat" key, so its copies are named "NAME.0", "NAME.1"...
} swi_entry;

/// What a name stands for: one copy of an entry, or all its copies if `copy` is SWI_NONE.
typedef struct swi_reference {
    uint32_t entry, copy;
} swi_reference;

/// What differs between the copies of a body.
typedef struct swi_scene_copy {
    sw_transform transform;
    sw_velocity velocity;
    sw_vec2 goal;
} swi_scene_copy;

typedef struct swi_scene_body {
    swi_scene_copy *placements;
    sw_span colliders;
    sw_rigid_body rigid_body;
    sw_character_controller character;
    sw_zone zone;
    sw_activator activator;
    sw_vec2 gravity;
    float steer_speed, steer_slow_within;
    bool is_character, is_zone, is_activator, has_gravity, steers, disabled;
} swi_scene_body;

/// Exactly one of `text` and `tiled` is set.
typedef struct swi_scene_map {
    sw_text_map *text;
    sw_tiled_map *tiled;
    sw_tiled_build_def build;
    bool is_edited, gets_one_way; ///< Whether actions set any cell, and a Tiled map's to one-way.
} swi_scene_map;

typedef struct swi_scene_joint {
    sw_joint joint;
    swi_reference a, b;    ///< Of the first copy. A target joint's `a` may have the entry SWI_NONE.
    bool holds_b_in_place; ///< A target joint that is given no target holds `b` where it is.
} swi_scene_joint;

/// What an action does. Those before SWI_DO_GRAVITY act on a named entry, and those from SWI_DO_RAY
/// on are queries.
typedef enum swi_verb {
    SWI_DO_DESTROY,
    SWI_DO_DISABLE,
    SWI_DO_ENABLE,
    SWI_DO_TELEPORT,
    SWI_DO_MOVE_TO,
    SWI_DO_VELOCITY,
    SWI_DO_FORCE,
    SWI_DO_IMPULSE,
    SWI_DO_ACCELERATION,
    SWI_DO_ANGULAR_VELOCITY,
    SWI_DO_TORQUE,
    SWI_DO_ANGULAR_IMPULSE,
    SWI_DO_WAKE,
    SWI_DO_SLEEP,
    SWI_DO_MOVE,
    SWI_DO_DROP_THROUGH,
    SWI_DO_FILTER,
    SWI_DO_IGNORE,
    SWI_DO_RESTORE,
    SWI_DO_MOTOR,
    SWI_DO_TARGET,
    SWI_DO_SPRING_TARGET,
    SWI_DO_SET_CELL,
    SWI_DO_GRAVITY,
    SWI_DO_FOCUS,
    SWI_DO_SHIFT_ORIGIN,
    SWI_DO_EXPLODE,
    SWI_DO_RAY,
    SWI_DO_CAST,
    SWI_DO_OVERLAP,
} swi_verb;

typedef struct swi_scene_query {
    const char *name;
    uint32_t kind; ///< Of its answer.
    sw_ray ray;    ///< An overlap uses only the origin.
    sw_geometry geometry;
    sw_query_filter filter;
    swi_reference *ignored;
    uint32_t ignored_count;
    uint32_t index;  ///< Into the instance's `query_buffers`.
    uint32_t answer; ///< Into the instance's `answers`.
} swi_scene_query;

typedef struct swi_action {
    swi_verb verb;
    uint32_t position, line; ///< In the file.
    uint32_t step, until, every;
    swi_reference target; ///< Its entry is SWI_NONE if the verb has none.
    swi_reference other;  ///< Of an ignore or a restore.
    sw_vec2 vector, point, direction;
    float number, max_force, max_torque;
    bool has_vector, has_number, has_point, has_max_force, has_max_torque, has_layers, has_mask;
    uint32_t mode; ///< An SW_IGNORE_ or SW_TEXT_MAP_ value.
    sw_filter filter;
    sw_cell cell;
    const swi_scene_query *query; ///< An explosion has one if it has a name.
    const sw_explosion *explosion;
} swi_action;

struct sw_scene {
    swi_arena arena;
    const char *path;
    sw_scene_info info;
    sw_config *config;
    swi_entry *entries;
    swi_scene_body *bodies;
    swi_scene_map *maps;
    swi_scene_joint *joints;
    uint32_t body_count, map_count, joint_count; ///< Of entries.
    sw_span gravity_sources;
    sw_detail detail;
    bool has_detail, has_vetoes, has_shifts;
    /// Those that run once, by step, and then those that repeat; otherwise in file order.
    swi_action *actions;
    uint32_t action_count, once_count, query_count, answer_count;
    uint32_t physics_line, sources_line, detail_line;
};

// ---- Loading ----

typedef struct swi_scene_reader {
    sw_scene *scene;
    /// From a name to the index of its entry or answer.
    json_t *body_names, *joint_names, *query_names;
    uint32_t random;                 ///< The state of the random number generator.
    uint64_t bodies, shapes, joints; ///< Copies so far.
} swi_scene_reader;

/// Reads an entry's name, and refuses one that is taken.
void swi_scene_name_entry(swi_scene_reader *reader, const swi_json *json, uint32_t entry);

/// Refuses an entry whose name is also that of another's copy. Needs every entry of its kind.
void swi_scene_check_name(const swi_scene_reader *reader, const swi_json *json, uint32_t entry);

/// What a name stands for, among `names`. An absent one, or a failure, gives the entry SWI_NONE.
swi_reference swi_scene_find(const swi_scene_reader *reader, json_t *names, swi_json name);

#define SWI_GEOMETRY_KEYS \
    "circle box capsule polygon hull segment chain plane ring round offset rotation"

/// The caller checks for unknown keys.
sw_geometry swi_scene_read_geometry(sw_scene *scene, const swi_json *json);
sw_collider swi_scene_read_collider(sw_scene *scene, swi_json json);
void swi_scene_read_body(swi_scene_reader *reader, const swi_json *json, uint32_t entry);
void swi_scene_read_zone(swi_scene_reader *reader, const swi_json *json, uint32_t entry);
void swi_scene_read_actions(swi_scene_reader *reader, const swi_json *list);

// ---- Running ----

/// What one entry became.
typedef struct swi_spawned {
    uint32_t first, count; ///< Among the instance's entities.
    uint16_t solid_kind;   ///< Of a tile map; the next is its one-way kind.
    sw_span markers;
    const sw_vec2 *offsets; ///< Of a Tiled map's entities, from its `position`.
} swi_spawned;

typedef struct swi_query_buffers {
    sw_entity_hit *hits;
    uint32_t capacity;
    sw_span ignored; ///< Of sw_entity.
} swi_query_buffers;

struct sw_scene_instance {
    swi_arena arena;
    const sw_scene *scene;
    sw_ecs *ecs;
    uint64_t ticks_before; ///< The ECS's tick at the spawn; the scene's steps count from it.
    swi_spawned *spawned;  ///< One for each entry.
    SWI_ARRAY(sw_scene_entity) entities;
    sw_scene_answer *answers;
    swi_query_buffers *query_buffers; ///< One for each query.
};

/// The entities that a reference stands for.
static inline const sw_scene_entity *swi_scene_resolve(const sw_scene_instance *instance,
                                                       swi_reference target, uint32_t *count)
{
    assert(target.entry != SWI_NONE);
    const swi_spawned *spawned = &instance->spawned[target.entry];
    *count = target.copy == SWI_NONE ? spawned->count : 1;
    return &instance->entities.items[spawned->first + (target.copy == SWI_NONE ? 0 : target.copy)];
}

/// The pre-solve callback for shapes with "vetoAbove". It needs no context, so it may outlive the
/// scene, as they do.
bool swi_scene_keeps_contact(void *context, const sw_event *contact);

/// Makes room for the answers, once the entities exist.
sw_result swi_script_prepare(sw_scene_instance *instance);

/// These run the action, and keep its answer.
sw_result swi_script_query(sw_scene_instance *instance, const swi_action *action, uint32_t step);
sw_result swi_script_explode(sw_scene_instance *instance, const swi_action *action, uint32_t step);

/// The system; `context` is the instance.
sw_result swi_script_run(void *context, sw_ecs *ecs);

#endif
