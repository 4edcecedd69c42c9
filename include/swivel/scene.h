// Scene files: bodies, joints, maps and a script, run through the ECS. Part of swivel::assets.
#ifndef SWIVEL_SCENE_H
#define SWIVEL_SCENE_H

#include <swivel/config.h>
#include <swivel/physics.h>

SW_BEGIN_DECLS

/// The system that runs a scene's actions, in BeforeUpdate.
#define SW_SYSTEM_SCENE "swivel.scene"

/// A loaded file. It can be spawned into any number of ECSs.
typedef struct sw_scene sw_scene;

/// The scene's `physics` applies over `base`, which is copied and may be NULL. On failure `*out` is
/// NULL. [any-thread]
SW_API sw_result sw_scene_load(const char *path, const sw_config *base, const sw_load_def *def,
                               sw_scene **out);

/// Destroy its instances first. NULL is allowed. [writes]
SW_API void sw_scene_destroy(sw_scene *scene);

/// What the pointers refer to is valid as long as the scene.
typedef struct sw_scene_info {
    const char *about;       ///< May be empty.
    const sw_config *config; ///< The provider and settings with which to install physics.
    uint32_t steps;
    float step; ///< Seconds in each.
} sw_scene_info;

/// [reads]
SW_API sw_result sw_scene_get_info(const sw_scene *scene, sw_scene_info *out, size_t out_size);

/// A scene in one ECS. It keeps nothing that affects later ticks, so ECS snapshots roll it back.
typedef struct sw_scene_instance sw_scene_instance;

/// Spawns the scene into an ECS that has physics and no other scene. Sets its tick length, layers,
/// gravity sources and level of detail, and its pre-solve callback if a shape has "vetoAbove".
/// Makes its next tick the scene's step 1. On failure no entity is left, and `*out` is NULL.
/// [reads] the scene, [writes] the ECS.
SW_API sw_result sw_scene_spawn(const sw_scene *scene, sw_ecs *ecs, sw_scene_instance **out);

/// Ends the script; the entities stay. Call it before the ECS is destroyed. NULL is allowed.
/// Refused inside a system. [writes]
SW_API sw_result sw_scene_instance_destroy(sw_scene_instance *instance);

enum {
    SW_SCENE_BODY = 0,    ///< Or a zone.
    SW_SCENE_TILEMAP = 1, ///< A Tiled map may take several entities, all with its name.
    SW_SCENE_JOINT = 2,
    SW_SCENE_AREA = 3, ///< A trigger area of a Tiled map, named as in "level.door". It has no body.
};

typedef struct sw_scene_entity {
    sw_entity entity;
    const char *name; ///< Without one of its own, its place in the file, as in "bodies[3]".
    uint32_t kind;
    uint32_t named; ///< 1 if the file gives it a name.
} sw_scene_entity;

/// An sw_scene_entity for each that was spawned, in file order: bodies, zones, tile maps with their
/// areas, joints. Valid as long as the instance. [reads]
SW_API sw_span sw_scene_entities(const sw_scene_instance *instance);

/// The sw_marker list (text_map.h) of the tile map `name`: its marked cells, or a Tiled map's spawn
/// points. Empty if there is no such map. Valid as long as the instance. [reads]
SW_API sw_span sw_scene_markers(const sw_scene_instance *instance, const char *name);

enum {
    SW_SCENE_RAY = 0,
    SW_SCENE_CAST = 1,
    SW_SCENE_OVERLAP = 2,
    /// Any number of hits, each with a point, a normal and a distance: of a ray or a cast with
    /// `all`, an overlap with `depth`, or an explosion.
    SW_SCENE_LIST = 3,
};

/// What one of the script's queries last found.
typedef struct sw_scene_answer {
    const char *name;
    sw_span hits; ///< Of sw_entity_hit: none for a miss, and at most one for a ray or a cast.
    uint32_t kind;
    uint32_t step; ///< Before which it was last asked; 0 if it has not been yet.
} sw_scene_answer;

/// An sw_scene_answer for each query, in file order. Valid until the next tick. [reads]
SW_API sw_span sw_scene_answers(const sw_scene_instance *instance);

SW_END_DECLS
#endif
