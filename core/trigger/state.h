// Private to `core/trigger`: what the module keeps. Only `overlaps` and `timers` are stored; the
// rest is a cache that follows from the world.
//
// The triggers run one pass after each step. In a pass, a body is dirty if one of its shapes is in
// SWI_SHAPES_FOR_TRIGGERS or is a trigger whose timer is due. It is active if it is dirty or has
// moved. Only an active body can begin or end an overlap, so a pass:
// 1. updates the proxies of active bodies, which are the triggers' broad phase (proxies.c);
// 2. tests active bodies against all proxies, and their proxies against the other bodies
//    (detect.c);
// 3. ends the overlaps of active bodies that it did not find again, and begins new ones (events.c).
//
// Records carry the number of the last pass that did something to them, so no pass clears flags.
#ifndef SWI_TRIGGER_STATE_H
#define SWI_TRIGGER_STATE_H

#include "base/groups.h"
#include "forest/forest.h"
#include "query/nearby.h"
#include "trigger/trigger.h"
#include "world/body.h"
#include "world/id_pool.h"

/// One of the other body's shapes that is in a trigger, and the cell if either is a tile kind.
typedef struct swi_overlap_part {
    uint32_t shape;
    sw_cell cell;
} swi_overlap_part;

/// A trigger shape, and a body that is in it; with SW_SHAPE_PAIR_EVENTS, one shape that is. It
/// raises one enter and one exit.
typedef struct swi_overlap {
    uint64_t key;
    swi_tie tie;               ///< Side 0 is the trigger's body.
    swi_overlap_part reported; ///< What its events name. The shape is SWI_NONE once destroyed.
    swi_overlap_part found;    ///< The best part that pass `found_pass` found.
    uint32_t found_pass, reviewed_pass, stay_pass;
    uint32_t is_inside; ///< It holds at the end of the step, and did not only pass through.
    uint64_t lost_shape, lost_data; ///< The portable handle and user data of a destroyed shape.
} swi_overlap;

/// A new overlap, which has not raised its enter yet.
typedef struct swi_arrival {
    swi_overlap overlap;
    swg_hit entry; ///< The earliest of all its parts.
} swi_arrival;

// From the low bits up, a key is the other body or shape, a bit set for a shape, and the trigger.
// Events are in the order of keys, after that of time for enters.
enum {
    SWI_KEY_BY_SHAPE = SWI_MAX_IDS + 1,
    SWI_KEY_TRIGGER_SHIFT = 25,
    SWI_KEY_BITS = 49
};

static inline uint64_t swi_overlap_key(uint32_t trigger, bool by_shape, uint32_t body,
                                       uint32_t shape)
{
    return (uint64_t)trigger << SWI_KEY_TRIGGER_SHIFT |
           (by_shape ? SWI_KEY_BY_SHAPE | shape : body);
}
static inline uint32_t swi_overlap_trigger(const swi_overlap *overlap)
{
    return (uint32_t)(overlap->key >> SWI_KEY_TRIGGER_SHIFT);
}
static inline bool swi_overlap_is_by_shape(const swi_overlap *overlap)
{
    return overlap->key & SWI_KEY_BY_SHAPE;
}

/// Marks a value in `by_key` as an index into `arrivals`, and not into `overlaps`.
#define SWI_ARRIVAL 0x80000000U

/// What this module keeps of a body.
typedef struct swi_trigger_body {
    uint32_t first_overlap, first_proxy;
    uint32_t dirty_pass; ///< The last pass in which it was dirty.
    uint32_t epoch;      ///< `radius` and `has_one_shape` hold while this is the module's epoch.
    float radius;        ///< Of a circle round its origin that holds all its pieces.
    bool has_one_shape;
    bool has_trigger_kinds; ///< It is a tile map, and some of its kinds are triggers.
    bool has_dirty_kinds;   ///< In `dirty_pass`, such a kind was one of its dirty shapes.
} swi_trigger_body;

/// A piece of a trigger, whose swept box is in the forest under the proxy's id. Tile kinds have
/// none.
typedef struct swi_proxy {
    uint32_t piece, body; ///< SWI_NONE in a free slot.
    uint32_t next;        ///< On its body; in a free slot, the next free one.
} swi_proxy;

/// Counts down to the next sample of a trigger that has a `trigger_interval`.
typedef struct swi_timer {
    uint32_t shape;
    float wait;      ///< In seconds.
    bool is_due;     ///< The trigger is sampled in this pass.
    bool is_stopped; ///< The next pass removes it, so that stopping many shifts the array once.
} swi_timer;

typedef struct swi_triggers {
    SWI_ARRAY(swi_overlap) overlaps;
    SWI_ARRAY(swi_timer) timers; ///< In the order of their shapes.
    swi_map by_key;

    SWI_ARRAY(swi_trigger_body) bodies; ///< By id. One created since the last pass may be missing.
    SWI_ARRAY(swi_proxy) proxies;
    swi_id_pool proxy_ids;
    swi_forest forest;
    uint32_t trigger_map_count; ///< Bodies with `has_trigger_kinds`.
    uint32_t pass;              ///< Counts from 1, and skips 0 when it wraps.
    /// While a world has no trigger, changes to shapes are not marked dirty. Raising this when the
    /// last trigger goes has every body measured again.
    uint32_t epoch;
    bool is_current; ///< False after a load, shift or failure: the next pass takes all as dirty.

    /// Between two steps: the overlaps of the bodies that are losing shapes. See events.c.
    swi_groups by_shape;

    // Used within one pass.
    sw_result result; ///< Of the visitors, which can only return whether to go on.
    swi_ids dirty_bodies;
    swi_ids active_proxies;       ///< Those of active bodies.
    swi_ids to_review;            ///< Active bodies that have overlaps.
    SWI_ARRAY(uint64_t) starting; ///< Shapes that need a timer, with room to sort them.
    SWI_ARRAY(swi_arrival) arrivals;
    SWI_ARRAY(uint64_t) order; ///< Keys to sort. It always has room for twice `overlaps`.
} swi_triggers;

#define SWI_EACH_OVERLAP(state, body, id)                                           \
    for (uint32_t id = (state)->bodies.items[body].first_overlap; (id) != SWI_NONE; \
         (id) = swi_tie_next(&(state)->overlaps.items[id].tie, body))

static inline swi_ties swi_overlap_ties(const swi_triggers *state)
{
    return (swi_ties){SWI_MEMBERS(swi_overlap, state->overlaps, tie),
                      SWI_MEMBERS(swi_trigger_body, state->bodies, first_overlap)};
}

static inline bool swi_is_dirty_in_pass(const swi_triggers *state, uint32_t body)
{
    return state->bodies.items[body].dirty_pass == state->pass;
}

static inline bool swi_is_active_in_pass(const sw_world *world, uint32_t body)
{
    return swi_is_dirty_in_pass(world->triggers, body) || swi_has_moved(world, body);
}

// ---- store.c ----

/// Creates the state if there is none, and gives every body a record.
sw_result swi_triggers_prepare(sw_world *world);

// ---- overlaps.c ----

/// After this, adding that many overlaps cannot fail.
sw_result swi_overlaps_reserve(sw_world *world, size_t more);
void swi_overlap_add(swi_triggers *state, const swi_overlap *overlap);

/// The last overlap takes its index.
void swi_overlap_remove(swi_triggers *state, uint32_t index);
sw_event swi_overlap_event(const sw_world *world, uint32_t kind, const swi_overlap *overlap);

// ---- proxies.c ----

/// Finds the dirty bodies and rebuilds their proxies, runs the timers, and moves the proxies of the
/// bodies that moved.
sw_result swi_proxies_update(sw_world *world);

/// Removes all the body's proxies. Stops the timer of `shape`, or with SWI_NONE of all its shapes.
void swi_proxies_forget(sw_world *world, uint32_t body, uint32_t shape);

/// Whether the trigger is tested in this pass: it has no interval, or its timer is due.
bool swi_trigger_is_due(const sw_world *world, uint32_t trigger);

/// A box round the piece at the start and at the end of this step.
sw_aabb swi_swept_bounds(const sw_world *world, uint32_t piece);

// ---- sweep.c ----

/// For parts that do not overlap at the end of the step: whether they did during it.
bool swi_passed_through(const sw_world *world, const swi_found *trigger, const swi_found *other);

/// For parts that do, or did: when and where they met. The normal is out of the trigger, or zero if
/// they overlapped from the start or were not swept.
swg_hit swi_find_entry(const sw_world *world, swi_found trigger, swi_found other);

// ---- detect.c ----

/// Whether the rules let `trigger` see `shape`.
bool swi_trigger_sees(const sw_world *world, uint32_t trigger, uint32_t shape);

/// Sets `found` in each overlap that still holds, and fills `arrivals` and `to_review`.
sw_result swi_triggers_detect(sw_world *world);

#endif
