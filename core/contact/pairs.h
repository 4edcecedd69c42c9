// Touching pairs, as the rest of the core sees them. table.h defines the terms.
#ifndef SWI_PAIRS_H
#define SWI_PAIRS_H

#include "tilemap/tilemap.h"
#include "world/events.h"

/// Positive if A and B are closing. Subtracting from 0, unlike negating, never gives -0.
static inline float swi_approach_speed(const swi_contact *contact)
{
    return 0 - swg_dot(contact->relative_velocity, contact->normal);
}

/// Whether two normals are within about 45 degrees. For hits, they are then of one surface.
static inline bool swi_face_same_way(sw_vec2 a, sw_vec2 b)
{
    return swg_dot(a, b) > 0.7f;
}

// ---- From the provider's report ----

/// Takes in the contacts that began and ended, and asks the provider about unconfirmed touches.
/// Bodies still have their velocities from before the step. The caller has checked the report's
/// spans, but not their items.
sw_result swi_pairs_take_report(sw_world *world, const sw_provider_report *report);

/// Once bodies have their new poses: ends the carried touches that have parted.
void swi_pairs_measure_carried(sw_world *world);

/// The body has woken, so its unconfirmed and carried touches must be checked in each step again.
void swi_pairs_note_wake(sw_world *world, uint32_t body);

/// Converts to world units and to the pair's order, and adds the bodies' present velocities.
/// Returns false if the contact holds a number that is not finite.
bool swi_contact_from_provider(const sw_world *world, const sw_provider_contact *given,
                               swi_contact *out);

// ---- From impacts that the core resolves itself ----

/// What two parts did to each other, in world units.
typedef struct swi_impact {
    sw_vec2 point;
    sw_vec2 normal;            ///< From A to B.
    sw_vec2 relative_velocity; ///< B's less A's at the point, before the impact.
    float impulse;
} swi_impact;

/// Adds an impact that the provider never saw, with the events that its contact would have given.
/// Call it between swi_pairs_take_report() and swi_pairs_measure_carried(). The parts are solid and
/// may collide; either may be a tile. Their primitives are not read.
sw_result swi_pairs_add_impact(sw_world *world, const swi_found *a, const swi_found *b,
                               const swi_impact *impact);

// ---- From characters, which find their own contacts, even with static shapes ----

/// Whether the shape exists, is no trigger, and has an enabled body. It takes any number.
static inline bool swi_shape_can_touch(const sw_world *world, uint32_t shape)
{
    return swi_is_live_shape(world, shape) && !swi_is_trigger(world, shape) &&
           swi_is_enabled(world, swi_shape_at(world, shape)->body);
}

/// Whether the pair that two shapes belong to has raised an enter, and not yet an exit.
bool swi_shapes_have_entered(const sw_world *world, uint32_t shape_a, uint32_t shape_b);

typedef struct swi_character_touch {
    swi_contact contact;
    /// It has ended already: it gives an enter and an exit, unless another touch keeps the pair.
    bool is_brief;
    bool may_hit; ///< The character has just met this surface.
} swi_character_touch;

/// Adds a touch for the character `body`, which has one of the two shapes.
sw_result swi_add_character_touch(sw_world *world, uint32_t body, const swi_character_touch *touch);

/// Removes all that this character added. Adding the same again in this step raises no events.
/// Between steps, the exit events wait for the next step.
void swi_remove_character_touches(sw_world *world, uint32_t body);

// ---- To events ----

/// Appends this step's stay, enter, hit and exit events. `characters` holds the ids of the
/// characters' bodies, which get stay events even while they stand still.
sw_result swi_pairs_raise_events(sw_world *world, sw_span characters);

/// After a step that failed. An impact names shapes that may be destroyed before the next step.
void swi_pairs_drop_impacts(sw_world *world);

/// Calls `visit` with a stay event for each entered pair in which the body has the higher id. So a
/// walk over every body sees each pair once.
typedef void swi_contact_fn(void *context, const sw_event *contact);
void swi_visit_contacts(const sw_world *world, uint32_t body, swi_contact_fn *visit, void *context);

/// Fills a checked buffer with a stay event for each of the body's entered pairs, with the body as
/// B. Returns how many there are, even if not all fit.
uint32_t swi_list_contacts(const sw_world *world, uint32_t body, sw_buffer out);

// ---- From changes between steps. `pending_exits` has room for an event for each pair. ----

/// Of the body's pairs, entered or not.
uint32_t swi_pairs_count(const sw_world *world, uint32_t body);

/// Ends all the body's touches, and wakes both sides.
void swi_pairs_forget_body(sw_world *world, uint32_t body);

/// Call this before swi_pairs_forget_shape() for a shape of the body. It bounds the exits of that.
sw_result swi_pairs_prepare_to_forget(sw_world *world, uint32_t body, uint32_t *most_exits);

/// Ends the shape's touches, and wakes both sides. It does not look at the body's other touches.
void swi_pairs_forget_shape(sw_world *world, uint32_t shape);

/// Acts on the body's SWI_DIRTY_ bits: carries over the touches whose pieces are obsolete, ends
/// those that the collision rules forbid, and wakes both sides.
void swi_pairs_review(sw_world *world, uint32_t body, uint32_t changes);

/// How many pairs have raised an enter and not yet an exit.
uint32_t swi_touching_pair_count(const sw_world *world);

/// A save holds only the confirmed touches, which are read back as carried.
extern const swi_module swi_pairs_module;

#endif
