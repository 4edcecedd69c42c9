// A world: all that a simulation is, apart from what its provider holds.
//
// This folder stores bodies, shapes, pieces and joints, in world units. It calls no provider and no
// module above it: it marks what changed as dirty, and those modules act on the marks.
#ifndef SWI_WORLD_H
#define SWI_WORLD_H

#include "base/map.h"
#include "base/marks.h"
#include "base/owned.h"
#include "base/sort.h"
#include "base/stream.h"
#include "geometry/geometry.h"
#include "loader/loader.h"
#include "schema/limits.h"
#include "schema/records.h"

#include <swivel/event.h>
#include <swivel/layers.h>

#define SWI_SLOP 0.005f       ///< In metres. Shapes with a gap this small are touching.
#define SWI_PARTED 0.02f      ///< In metres. Shapes with a gap this large have stopped touching.
#define SWI_MAX_IDS 0xFFFFFFU ///< Of bodies, shapes, pieces and joints, each.

/// Hands out the slots of an array. The free ones form a list through their own records. All
/// zero is an empty pool.
typedef struct swi_id_pool {
    uint32_t first_free; ///< Unless `free` is 0.
    uint32_t live, free; ///< A slot whose generations are used up is neither.
} swi_id_pool;

typedef SWI_ARRAY(sw_event) swi_events;
typedef SWI_ARRAY(sw_moved_body) swi_moves;
typedef SWI_ARRAY(sw_vec2) swi_points;
typedef SWI_ARRAY(swi_shape) swi_shapes;
typedef SWI_ARRAY(swi_piece) swi_pieces;

/// What one restore has found of the world that it replaces; see restore.h.
typedef struct swi_kept {
    swi_bytes bodies;
    bool statics;
    bool borrows_shapes; ///< Its own three tables wait here meanwhile.
    swi_shapes own_shapes;
    swi_pieces own_pieces;
    swi_points own_points;
} swi_kept;

/// Read these through tables.h.
typedef struct swi_tables {
    SWI_ARRAY(swi_motion) motions; ///< By body.
    SWI_ARRAY(swi_body) bodies;
    SWI_ARRAY(swi_body_traits) traits; ///< By body, as far as the last that has had any.
    swi_shapes shapes;
    swi_pieces pieces;
    swi_id_pool body_ids, shape_ids, piece_ids;
    uint32_t body_room, piece_room;     ///< How many ids fit in every array that goes by that id.
    swi_points points;                  ///< Of polygons and chains.
    uint32_t dead_points;               ///< How many of those no record uses.
    swi_points staged_points;           ///< A copy of the points of the shape being built.
    uint32_t sleeper_count, stay_count; ///< Bodies with each of those flags.
    uint32_t own_force_count;           ///< Bodies with their own gravity, or a constant force.
    uint32_t unsent_sleep_count;        ///< Bodies with SWI_BODY_SLEEP_UNSENT.
    uint32_t bullet_count;              ///< Bodies that swi_is_bullet() is true of.
    uint32_t trigger_count;             ///< Shapes that are triggers, tile kinds included.
    uint32_t pre_solve_count;           ///< Shapes with SW_SHAPE_PRE_SOLVE.
    uint32_t platform_count;            ///< Shapes with SW_SHAPE_PLATFORM.
    swi_kept kept;
} swi_tables;

typedef struct swi_joints {
    SWI_ARRAY(swi_joint) all;
    swi_id_pool ids;
    uint32_t breakable_count, lock_count;
} swi_joints;

typedef struct swi_ignores {
    SWI_ARRAY(struct swi_ignore) all;
    swi_id_pool ids;
    swi_map by_bodies;
} swi_ignores;

/// dirty.h says who marks and who clears each.
typedef enum swi_dirty_set {
    SWI_BODIES_TO_SEND,
    SWI_PIECES_TO_SEND,
    SWI_JOINTS_TO_SEND,
    SWI_BODIES_TO_INDEX,
    SWI_PIECES_TO_INDEX,
    SWI_SHAPES_FOR_TRIGGERS,
    SWI_IGNORES_TO_CHECK,
    SWI_JOINTS_TO_TUNE,
    SWI_DIRTY_SET_COUNT
} swi_dirty_set;

typedef struct swi_dirty {
    swi_marks sets[SWI_DIRTY_SET_COUNT];
    uint32_t body_bits; ///< Every body's `dirty` together, to skip passes with nothing to do.
    bool settings;      ///< The provider lacks the settings or the level of detail.
    bool tiles;         ///< A cell may have become solid since the last step.
} swi_dirty;

typedef struct swi_detail {
    uint32_t flags, focus_count, tier_count;
    sw_aabb region;
    sw_focus focuses[SW_MAX_FOCUSES];
    sw_tier tiers[SW_MAX_TIERS];
} swi_detail;

typedef struct swi_restless {
    SWI_ARRAY(struct swi_samples) samples; ///< Of the bodies that were slow at the last sample.
    swi_ids places;                        ///< Room to index those by body. All zero between steps.
    float since_sample;                    ///< In seconds.
} swi_restless;

/// Where a world's calls go while it is being recorded.
typedef struct swi_recording {
    swi_writer calls;
    struct swi_recorder *recorder; ///< NULL unless it is.
} swi_recording;

typedef enum swi_phase {
    SWI_IDLE,
    SWI_STEPPING,
    SWI_LISTENING
} swi_phase;

/// What belongs to the program rather than to the simulation. Loading and restoring keep it.
typedef struct swi_owner {
    sw_allocator heap;
    uint64_t tag; ///< The top bits of this world's handles, in place.
    swi_phase phase;
    bool managed; ///< An ECS steps and destroys it.
    bool lenient; ///< As in sw_world_def.
    bool gave_native_handles;
    bool validates;      ///< SWIVEL_VALIDATE is set.
    uintptr_t reused_at; ///< The memory that was given to sw_world_reuse_snapshots().
    size_t reused_size;
    /// Lets the query index make room too, after the body or piece table has grown.
    sw_result (*tables_grew)(sw_world *world);
    uint32_t listened_stays; ///< The kinds of stay event that listeners of the whole world take.
    swi_map body_stays;      ///< The same for single bodies, by portable handle.
    swi_choice provider;
    sw_backend *backend;
    struct swi_host *host;
    struct swi_listeners *listeners;
    sw_pre_solve_fn *pre_solve;
    void *pre_solve_context;
    struct sw_world *spare; ///< Restores are read into it, and then exchanged.
    /// Only in a spare that is being restored into: the world that it will replace. See restore.h.
    struct sw_world *outgoing;
    swi_recording recording;
    sw_profile profile;
} swi_owner;

/// Each member but `owner` belongs to one swi_module. .ci/layers.py keeps the private ones private.
struct sw_world {
    swi_owner owner;

    // settings.c
    sw_settings settings; ///< With `up` resolved.
    float meter;          ///< settings.units_per_meter.
    uint64_t step;        ///< Steps taken; parts of a long one count singly.
    float dt;             ///< Of the step in progress, or else of the last; 1/60 before any.
    uint64_t matrix[SW_LAYER_COUNT];
    char layer_names[SW_LAYER_COUNT][SW_LAYER_NAME_MAX + 1];
    swi_detail detail;
    SWI_ARRAY(sw_gravity_source) sources;

    // events.c: what a step leaves behind
    swi_ids awake;   ///< The dynamic bodies that the last step left awake. Stored with the tables.
    swi_moves moved; ///< In the last step.
    swi_events events;        ///< Of the last step, or of the one in progress.
    swi_events pending_exits; ///< Caused between steps; they come first in the next step's list.
    SWI_ARRAY(struct swi_waypoint) waypoints; ///< Empty between steps.
    swi_map first_waypoints;                  ///< By body.
    swi_bytes scratch;                        ///< Any function may overwrite it.

    uint64_t digest; ///< See digest.h. It is 0 while the world has none.

    swi_tables tables;                 ///< Private to `core/world`.
    swi_joints joints;                 ///< Private to `core/world`.
    swi_ignores ignores;               ///< Private to `core/world/ignores`.
    SWI_ARRAY(struct swi_push) pushes; ///< Private to `core/world`.
    swi_dirty dirty;                   ///< Private to `core/world/dirty`.
    SWI_ARRAY(struct swi_drop) drops;  ///< Private to `core/contact/drops`.
    swi_restless restless;             ///< Private to `core/step/restless`.
    bool inherits_pairs;               ///< Private to `core/contact`. Within a restore.
    // Each of these is NULL until it is needed.
    struct swi_tilemaps *tilemaps;     ///< Private to `core/tilemap`.
    struct swi_index *index;           ///< Private to `core/query`.
    struct swi_pairs *pairs;           ///< Private to `core/contact`.
    struct swi_vetoes *vetoes;         ///< Private to `core/contact`.
    struct swi_zones *zones;           ///< Private to `core/force`.
    struct swi_characters *characters; ///< Private to `core/character`.
    struct swi_triggers *triggers;     ///< Private to `core/trigger`.
    struct swi_continuous *continuous; ///< Private to `core/continuous`.
};

#define SWI_HEAP(world) (&(world)->owner.heap)

/// How one module's part of a world is emptied, freed, stored and checked. state/contents.c lists
/// the modules. A module leaves out the functions that it has no use for.
typedef struct swi_module {
    /// The members of sw_world that hold its memory. A reset zeroes the whole world and gives it
    /// back only these, emptied, so no other member can be forgotten.
    const swi_owned *arrays;
    /// In place of `arrays`, for state that has a block of its own. `reset` takes over that of
    /// `old`; without it, it is freed.
    void (*reset)(sw_world *world, sw_world *old);
    void (*free)(sw_world *world);
    /// For a snapshot if `exact`, and else for a save. Reading follows a reset and the reading of
    /// the modules before it, and must not trust the bytes.
    void (*write)(const sw_world *world, swi_writer *writer, bool exact);
    sw_result (*read)(sw_world *world, swi_reader *reader, bool exact);
    /// Once a restore cannot fail, takes what is still true from `old`, the outgoing world. It
    /// cannot fail either, so `read` makes any room that it needs.
    void (*inherit)(sw_world *world, sw_world *old);
    /// Checks what must hold between any two public calls. It changes and allocates nothing.
    sw_result (*validate)(const sw_world *world);
    /// Adds `offset` to every position in world space that it holds. Those of the modules before it
    /// are moved already. It cannot fail.
    void (*shift)(sw_world *world, sw_vec2 offset);
} swi_module;

/// In a validator: fails, naming the condition and the id of the record, unless it holds.
#define SWI_VALIDATE(id, holds)                                                               \
    do {                                                                                      \
        if (!(holds)) {                                                                       \
            return sw_fail(SW_ERR_INVALID, "%s(%u): `%s` is false", __func__, (unsigned)(id), \
                           #holds);                                                           \
        }                                                                                     \
    } while (0)

static inline uint64_t swi_capabilities(const sw_world *world)
{
    return world->owner.provider.plugin->table.capabilities;
}

static inline const char *swi_provider_name(const sw_world *world)
{
    return world->owner.provider.plugin->table.name;
}

/// Fails unless the provider has the `needed` capabilities. `purpose` is for the message.
static inline sw_result swi_require(const sw_world *world, uint64_t needed, const char *purpose)
{
    return (needed & ~swi_capabilities(world))
               ? swi_plugin_require(world->owner.provider.plugin, needed, purpose)
               : SW_OK;
}

#endif
