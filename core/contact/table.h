// Private to `core/contact`: the table of pairs and their touches.
//
// A provider reports contacts between convex pieces, and reports them early, while there is still a
// gap. A game wants one enter and one exit for two bodies. So the table has two levels:
// - A touch is one contact between two pieces, or one that a character found.
// - A pair holds all the touches between two bodies; with SW_SHAPE_PAIR_EVENTS, two shapes. It
//   enters with its first confirmed touch, and exits when it has none left.
//
// Touching has hysteresis, as a Schmitt trigger does. A touch is confirmed once it takes an impulse
// or its gap is within SWI_SLOP. It then lasts until the provider ends it, which is at about
// SWI_PARTED. So a resting body that jitters between the two raises no events.
//
// A confirmed touch is carried over if it loses its pieces (they are rebuilt, or the provider is
// switched), or if the provider ends it before the gap is SWI_PARTED. The core then measures the
// gap itself after each step, until the shapes part or the provider reports them again.
#ifndef SWI_CONTACT_TABLE_H
#define SWI_CONTACT_TABLE_H

#include "base/groups.h"
#include "world/dirty.h"
#include "world/events.h"

enum {
    SWI_TOUCH_CONFIRMED = 1 << 0, ///< It has taken an impulse, or come within SWI_SLOP.
    SWI_TOUCH_CARRIED = 1 << 1,   ///< It has no pieces, and the core measures its gap.
    SWI_TOUCH_CHARACTER = 1 << 2, ///< A character found it; `pieces[0]` is its body.
    SWI_TOUCH_HASHED = 1 << 3,    ///< It is in `by_pieces`.
    /// The origin has moved since it began, and the provider's point for it may be the old one.
    SWI_TOUCH_SHIFTED = 1 << 4,
};

/// Sides 0 and 1 are those of its pair.
typedef struct swi_touch {
    uint32_t pieces[2];
    uint32_t shapes[2];
    swi_link link; ///< In its pair. In a free slot, `next` is the next free one.
    uint32_t flags;
    uint32_t begins; ///< Reported begins less ends: one step may report an end and a new begin.
} swi_touch;

enum {
    SWI_PAIR_ENTERED = 1 << 0,   ///< Its last event was an enter.
    SWI_PAIR_OF_SHAPES = 1 << 1, ///< It is between `shapes`, not two whole bodies.
};

/// What raises one enter and one exit. The body with the lower index is A.
typedef struct swi_pair {
    swi_tie tie;
    uint32_t flags;
    uint32_t first_touch; ///< The carried touches come before all others.
    uint32_t shapes[2];   ///< Those that its exit event will name.
    sw_cell cell;         ///< Likewise, if one body is a tile map.
    uint32_t impact;      ///< An index into `impacts`. SWI_NONE between steps.
    uint32_t hit_step;    ///< The low bits of the step of its last hit.
    sw_vec2 hit_normal;   ///< Of that hit, or zero if there has been none.
} swi_pair;

/// What a pair's enter and hit events will say.
typedef struct swi_pair_impact {
    swi_contact contact;
    bool is_hit;
} swi_pair_impact;

/// A point at which two touching pieces are apart, but may meet in this step. See pivots.h.
typedef struct swi_landing {
    uint32_t pair;
    swi_contact contact; ///< As the step began.
    sw_vec2 anchors[2];  ///< The point in each body's frame; if it is rounded, under the skin.
    float radii[2];      ///< From each anchor to the surface.
} swi_landing;

typedef struct swi_pairs {
    SWI_ARRAY(swi_pair) pairs;
    SWI_ARRAY(swi_touch) touches;
    swi_id_pool pair_ids, touch_ids;
    swi_map by_key;
    /// Two compound bodies may have thousands of touches, so those with pieces are hashed. Most
    /// pairs have only one, and are spared that: a pair's first touch with pieces need not be here.
    swi_map by_pieces;
    uint32_t entered_count;
    swi_marks dirty;  ///< Pairs that may owe an event, or have no touch left.
    swi_marks polled; ///< Awake pairs that may have an unconfirmed or carried touch to check.

    /// By body: at least how far apart two points of any one of its touches can be. It only lets
    /// pivots.c skip work, so it is lowered only once the body touches nothing.
    SWI_ARRAY(float) spans;
    bool has_spans; ///< Any of those is above 0.

    /// Between two steps: the touches of the bodies that are losing shapes. See review.c.
    swi_groups by_shape;

    // Used within one step.
    SWI_ARRAY(swi_pair_impact) impacts; ///< See swi_pair_add_impact().
    SWI_ARRAY(swi_landing) landings;
    SWI_ARRAY(sw_provider_pair) asked; ///< For the provider's read_contacts().
    SWI_ARRAY(sw_provider_contact) answers;
    SWI_ARRAY(uint64_t)
    order; ///< The touches that pivots.c measures; later, the pairs in the order of their events.
} swi_pairs;

#define SWI_EACH_PAIR(world, body, id)                                         \
    for (uint32_t id = swi_body_at(world, body)->first_pair; (id) != SWI_NONE; \
         (id) = swi_tie_next(&swi_pair_at(world, id)->tie, body))

#define SWI_EACH_TOUCH(table, pair, id)                                          \
    for (uint32_t id = (table)->pairs.items[pair].first_touch; (id) != SWI_NONE; \
         (id) = (table)->touches.items[id].link.next)

/// Creates the table if there is none, with room for `more` further pairs, touches and impacts.
sw_result swi_pairs_reserve(sw_world *world, size_t more);

static inline const swi_pair *swi_pair_at(const sw_world *world, uint32_t pair)
{
    assert(pair < world->pairs->pairs.count);
    return &world->pairs->pairs.items[pair];
}

/// These two start loading a record. They take SWI_NONE too.
static inline void swi_prefetch_pair(const swi_pairs *table, uint32_t pair)
{
    if (pair < table->pairs.count) {
        SWI_PREFETCH(&table->pairs.items[pair]);
    }
}
static inline void swi_prefetch_touch(const swi_pairs *table, uint32_t touch)
{
    if (touch < table->touches.count) {
        swi_prefetch(&table->touches.items[touch]);
    }
}

/// Whether the provider reported the touch, and still has pieces under its ids.
static inline bool swi_touch_has_pieces(const swi_touch *touch)
{
    return !(touch->flags & (SWI_TOUCH_CARRIED | SWI_TOUCH_CHARACTER));
}

/// Whether it has pieces, and the next step will destroy one.
static inline bool swi_touch_is_obsolete(const sw_world *world, const swi_touch *touch)
{
    return swi_touch_has_pieces(touch) && (swi_piece_is_obsolete(world, touch->pieces[0]) ||
                                           swi_piece_is_obsolete(world, touch->pieces[1]));
}

/// Whether the body is dynamic, and swi_pairs_note_wake() is not due to be called for it.
static inline bool swi_is_reported_awake(const sw_world *world, uint32_t body)
{
    return (swi_motion_at(world, body)->flags & (SWI_BODY_DYNAMIC | SWI_BODY_REPORTED_ASLEEP)) ==
           SWI_BODY_DYNAMIC;
}

/// The pair that two shapes belong to, or SWI_NONE.
uint32_t swi_pair_find(const sw_world *world, uint32_t shape_a, uint32_t shape_b);

/// Room is reserved. Shape A belongs to the body with the lower index.
uint32_t swi_pair_find_or_add(sw_world *world, uint32_t shape_a, uint32_t shape_b);

/// For a pair with no confirmed touch: adds its exit event, if it has entered, to `events`, which
/// has room. Removes the pair if it has no touch at all.
void swi_pair_exit(sw_world *world, uint32_t pair, swi_events *events);

/// Its key in `by_key`, which also orders the events.
uint64_t swi_pair_sort_key(const swi_pair *pair);

/// Whether it has a confirmed touch.
bool swi_pair_is_touching(const swi_pairs *table, uint32_t pair);

/// The provider's touch with these `pieces`, or SWI_NONE.
uint32_t swi_touch_find(const swi_pairs *table, uint32_t pair, uint32_t piece_a, uint32_t piece_b);

static inline uint64_t swi_touch_key(const swi_touch *touch)
{
    return swi_key(touch->pieces[0], touch->pieces[1]);
}

/// Room is reserved; for a touch with pieces, in `by_pieces` too unless the pair has no touch yet.
uint32_t swi_touch_add(swi_pairs *table, uint32_t pair, swi_touch touch);

/// Marks the pair dirty.
void swi_touch_remove(swi_pairs *table, uint32_t pair, uint32_t touch);

/// Carries a confirmed touch over: it forgets its pieces, and the core measures it from here on.
void swi_touch_carry(swi_pairs *table, uint32_t pair, uint32_t touch);

/// For a contact that has just closed. If it `may_hit`, its speed decides whether it is a hit. Of
/// those in one step the pair keeps the fastest hit, or else the fastest, and the sum of their
/// impulses. Room is reserved.
void swi_pair_add_impact(sw_world *world, uint32_t pair, const swi_contact *contact, bool may_hit);

/// B's velocity less A's, at a point in world space.
sw_vec2 swi_pair_velocity(const sw_world *world, uint32_t pair, sw_vec2 point);

/// Exchanges A and B.
void swi_contact_swap(swi_contact *contact);

/// All of an event but its cell.
sw_event swi_contact_event(const sw_world *world, uint32_t kind, const swi_contact *contact);

/// A stay event for a pair that has entered. It may run on many threads.
sw_event swi_pair_stay_event(const sw_world *world, uint32_t pair);

#endif
