// Private to `core/systems`: what the physics systems share. They reach the world only through its
// public API and api/managed.h.
//
// All that later ticks depend on is in components and watches, so the ECS's snapshots hold it.
// Handles are stored as SW_PORTABLE(), and so restore into any world.
#ifndef SWI_PHYSICS_H
#define SWI_PHYSICS_H

#include "base/float_mode.h"
#include "base/map.h"
#include "ecs/ecs.h"
#include "forest/forest.h"
#include "geometry/geometry.h"

#include <swivel/physics.h>

/// The private components.
enum {
    SWI_BODY_LINK = 48,    ///< swi_body_link.
    SWI_SHAPE_LINKS = 49,  ///< A list of sw_shape_id, one for each collider.
    SWI_JOINT_LINK = 50,   ///< swi_joint_link.
    SWI_MAP_LINK = 51,     ///< The sw_tilemap as last imported.
    SWI_EVENTS = 52,       ///< A singleton list of sw_entity_event.
    SWI_VISITS = 53,       ///< A singleton list of swi_visit, by activator and then by area.
    SWI_PENDING_MOVE = 54, ///< swi_pending_move.
};

enum {
    SWI_LINK_TYPE = 3, ///< The bits of the body's SW_BODY_ type.
    SWI_LINK_CHARACTER = 1 << 2,
    SWI_LINK_ADOPTED = 1 << 3,
    SWI_LINK_JOINTED = 1 << 4,    ///< It has had a joint.
    SWI_LINK_TELEPORTED = 1 << 5, ///< Teleported since it last moved, so not to be interpolated.
    SWI_LINK_ZONE = 1 << 6,
};

/// An entity's body, and what Swivel last stored in its components.
typedef struct swi_body_link {
    sw_body_id body;
    sw_transform transform;
    sw_velocity velocity;
    sw_rot rotation; ///< While the body has this one, the angle stays exactly as it was written.
    uint32_t flags;
    uint32_t reserved;
} swi_body_link;

/// A kinematic body has it while its transform is a target that no step has reached.
typedef struct swi_pending_move {
    sw_aabb bounds;    ///< Round the body, where it is and where it will be.
    uint32_t measured; ///< 0 until a query needs the bounds.
} swi_pending_move;

typedef struct swi_joint_link {
    sw_joint_id joint; ///< Zero while the entity is disabled.
    sw_entity a, b;
    uint32_t type;
    uint32_t reserved;
} swi_joint_link;

/// An activator that is inside an area.
typedef struct swi_visit {
    sw_entity activator, area;
} swi_visit;

/// The watches. The import takes those before SWI_WATCH_FORCES.
enum {
    SWI_WATCH_BODIES,
    SWI_WATCH_SHAPES,
    SWI_WATCH_POSES,
    SWI_WATCH_VELOCITIES,
    SWI_WATCH_JOINTS, ///< A mark on slot 0 says that a body with joints is gone.
    SWI_WATCH_AREA_VALUES,
    SWI_WATCH_FORCES,
    SWI_WATCH_AREAS,
    SWI_WATCH_COUNT
};

/// What interpolation put in a transform.
typedef struct swi_shown {
    sw_entity entity;
    sw_vec2 position;
    float angle;
} swi_shown;

/// The bounds of the trigger areas. It is a cache, which follows SWI_WATCH_AREAS.
typedef struct swi_area_index {
    swi_forest forest; ///< By an area's place in `slots`.
    swi_ids slots;
    swi_map places;  ///< By slot.
    bool is_current; ///< If not, it is built again when it is next needed.
} swi_area_index;

typedef struct swi_physics {
    sw_ecs *ecs;
    sw_world *world;
    uint64_t tag; ///< Of the world's handles; 0 until one is asked for.
    uint32_t first_watch;
    bool stepping;
    bool failed_late; ///< This tick's step was taken, though it failed.
    bool unexported;  ///< The components do not show the last step's motion yet.
    bool showing;     ///< Transforms are interpolated, by `alpha`.
    float alpha;
    SWI_ARRAY(swi_shown) shown;
    sw_debug_draw draw;
    swi_area_index areas;

    // Room that is kept between uses.
    SWI_ARRAY(sw_body_id) ignored, previewed;
    SWI_ARRAY(sw_event) contacts;
    SWI_ARRAY(sw_hit) reached;
    SWI_ARRAY(uint64_t) near_areas;
    SWI_ARRAY(swi_visit) visits;
    SWI_ARRAY(swi_visit) inside;
} swi_physics;

/// Checks the ECS, and that physics is installed in it.
sw_result swi_find_physics(const sw_ecs *ecs, swi_physics **out);

/// The same, and imports what was written.
sw_result swi_find_current(sw_ecs *ecs, swi_physics **physics);

static inline swi_bits *swi_marks_of(const swi_physics *physics, uint32_t watch)
{
    return &physics->ecs->store.marks[physics->first_watch + watch];
}

/// Takes a slot's mark after an import, and passes on its result. A refused value loses its mark,
/// so it is reported only once. After a lack of memory the mark stays, and the next import tries
/// again.
static inline sw_result swi_take_mark(swi_bits *marks, uint32_t slot, sw_result result)
{
    if (result != SW_ERR_MEMORY) {
        swi_bits_remove(marks, slot);
    }
    return result;
}

static inline swi_body_link *swi_link_of(const swi_physics *physics, uint32_t slot)
{
    return swi_column_find(swi_column_of(physics->ecs, SWI_BODY_LINK), slot, sizeof(swi_body_link));
}

/// The link of the entity that a body's user data names, if it is that body's; or NULL.
static inline swi_body_link *swi_link_to(const swi_physics *physics, sw_body_id body, uint64_t data)
{
    swi_body_link *link = swi_link_of(physics, (uint32_t)data);
    return link && link->body.bits == SW_PORTABLE(body) ? link : NULL;
}

static inline bool swi_same_pose(const sw_transform *a, const sw_transform *b)
{
    return swg_equal(a->position, b->position) && a->angle == b->angle;
}

// components.c
sw_result swi_define_physics(sw_ecs *ecs);
void swi_undefine_physics(sw_ecs *ecs);

// import.c. An import function takes one marked slot, and may be called again after a failure.
typedef sw_result swi_import_fn(swi_physics *physics, uint32_t slot);

/// Brings the world up to date with the components, forces aside.
sw_result swi_import(swi_physics *physics);

/// The system that imports everything, forces and focuses too.
sw_result swi_import_for_step(void *physics, sw_ecs *ecs);

// bodies.c
sw_result swi_import_body(swi_physics *physics, uint32_t slot);
sw_result swi_import_pose(swi_physics *physics, uint32_t slot);
sw_result swi_import_velocity(swi_physics *physics, uint32_t slot);

sw_result swi_release_body(swi_physics *physics, uint32_t slot);
sw_result swi_adopt_body(swi_physics *physics, uint32_t slot, sw_body_id body);

// shapes.c
sw_result swi_import_shapes(swi_physics *physics, uint32_t slot);
sw_result swi_import_tilemap(swi_physics *physics, uint32_t slot);

// joints.c
sw_result swi_import_joint(swi_physics *physics, uint32_t slot);
sw_result swi_release_joint(swi_physics *physics, uint32_t slot);

// export.c

/// Stores the last step's poses and velocities, unless that is done.
void swi_export_motion(swi_physics *physics);

/// The system that exports everything.
sw_result swi_export(void *context, sw_ecs *ecs);

/// These store a body's state in its components, without marking them for import. A value that the
/// game has written, and that is not imported yet, is left alone.
sw_result swi_fetch_pose(swi_physics *physics, uint32_t slot);
sw_result swi_fetch_velocity(swi_physics *physics, uint32_t slot);

/// Forgets a kinematic body's target, and marks for import a velocity that was written meanwhile.
void swi_end_move(swi_physics *physics, uint32_t slot);

// areas.c
sw_result swi_check_area(swi_physics *physics, uint32_t slot);

/// Adds the areas' enters and exits to the events.
sw_result swi_update_areas(swi_physics *physics);

/// Hands the trigger areas and activators in view to the debug drawing.
void swi_draw_areas(const sw_ecs *ecs, const sw_debug_draw *draw);

// interpolation.c

/// Puts the simulated poses back in the transforms, and then the interpolated ones again. `context`
/// is the swi_physics.
void swi_hide_interpolation(void *context);
void swi_show_interpolation(void *context);

#endif
