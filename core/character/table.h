// Private to `core/character`: what is stored of each character.
#ifndef SWI_CHARACTER_TABLE_H
#define SWI_CHARACTER_TABLE_H

#include "character/mover.h"
#include "world/tables.h"

#include <swivel/character.h>

// Recordings hold these numbers.
enum {
    SWI_OP_CHARACTER_SET = 64,
    SWI_OP_CHARACTER_REMOVE = 65,
    SWI_OP_CHARACTER_MOVE = 66,
};

enum {
    SWI_MAX_MOVE_HITS = 6,
    SWI_MAX_LISTED_HITS = 8,
    SWI_MAX_SURFACES = 6
};

#define SWI_MAX_LOAD 2.0f ///< Times its weight. It bears over 1 on ground that accelerates upward.

/// Bits of a character's `status`.
enum {
    SWI_CHARACTER_PLACED = 1 << 0,  ///< It is new or teleported, and has not looked for ground.
    SWI_CHARACTER_MOVED = 1 << 1,   ///< Its touches must be updated after the next step.
    SWI_CHARACTER_LEAVING = 1 << 2, ///< Its last move was away from the ground.
    SWI_CHARACTER_WEIGHT_MOVED = 1 << 3, ///< It stands on a new spot, so its ground must wake.
    SWI_CHARACTER_DIRTY = 1 << 4,        ///< Its surroundings may have changed. See idle.h.
    // The way that a moving body presses it against something solid. See crush.h.
    SWI_CHARACTER_PINNED_UP = 1 << 5,
    SWI_CHARACTER_PINNED_ACROSS = 1 << 6, ///< Along swg_perp() of `up`.
    SWI_CHARACTER_PINNED_DOWN = 1 << 7,
    SWI_CHARACTER_PINNED_BACK = 1 << 8,
    SWI_CHARACTER_PINNED = 0xF << 5,
    SWI_CHARACTER_STATUS_MASK = 0x1FF,
};

/// A weak reference: the shape may have been destroyed since. Check it with swi_shape_ref_body().
typedef struct swi_shape_ref {
    uint32_t index, generation;
} swi_shape_ref;

/// Something that a move ran into since the last step. The next step pushes it and raises its
/// event.
typedef struct swi_move_hit {
    swi_shape_ref own, other;
    sw_vec2 point;
    sw_vec2 normal;       ///< Out of the other shape.
    sw_vec2 displacement; ///< Of the move, as the game asked for it.
} swi_move_hit;

/// Something that the game's last move ran into, for sw_character_list_hits(). It outlasts a step.
typedef struct swi_listed_hit {
    swi_shape_ref shape;
    sw_cell cell;
    sw_vec2 point, normal;
    float distance;
} swi_listed_hit;

typedef struct swi_ground {
    swi_shape_ref own, other; ///< The other's index is SWI_NONE in the air.
    sw_vec2 point, normal;
    sw_vec2 anchor; ///< `point` in the ground's frame, which shows where the ground has taken it.
} swi_ground;

#define SWI_NO_GROUND ((swi_ground){.own = {SWI_NONE, 0}, .other = {SWI_NONE, 0}})

/// Something that a character touched or ran into in the last step. Meeting it again is no hit.
typedef struct swi_surface {
    uint32_t body;  ///< SWI_NONE stands for every static body, so that joins do not count.
    sw_vec2 normal; ///< Out of it.
} swi_surface;

typedef struct swi_character {
    sw_character_def def;
    uint32_t body;
    uint32_t status;
    uint32_t flags; ///< These three are as in sw_character_state.
    sw_vec2 motion, side_normal;
    swi_ground ground;
    uint32_t ignored_ground; ///< The body for which swi_character_stands_on() holds, or SWI_NONE.
    float load;              ///< The share of its weight that dynamic ground bears.
    float sinking;           ///< That ground's speed along gravity as the step began. Not stored.
    uint64_t surroundings;   ///< A hash of what was near it when it last stood still, or 0.
    uint32_t hit_count;
    swi_move_hit hits[SWI_MAX_MOVE_HITS];
    /// For each hit: the other body's velocity there as the step began. Not stored.
    sw_vec2 hit_velocities[SWI_MAX_MOVE_HITS];
    /// SWI_NONE while they are not known: after a teleport, or a load, since saves leave them out.
    uint32_t surface_count;
    swi_surface surfaces[SWI_MAX_SURFACES];
    uint32_t listed_count;
    swi_listed_hit listed[SWI_MAX_LISTED_HITS];
} swi_character;

struct swi_characters {
    SWI_ARRAY(swi_character) all;
    uint64_t cells; ///< A hash of the tile maps, as the last step began.
};

static inline uint32_t swi_character_count(const sw_world *world)
{
    return world->characters ? world->characters->all.count : 0;
}

/// NULL if the body is not a character.
static inline swi_character *swi_character_of(const sw_world *world, uint32_t body)
{
    return swi_is_character(world, body)
               ? &world->characters->all.items[swi_body_at(world, body)->role]
               : NULL;
}

static inline swi_shape_ref swi_shape_ref_to(const sw_world *world, uint32_t shape)
{
    return (swi_shape_ref){shape, swi_shape_at(world, shape)->generation};
}

/// The shape's body, or SWI_NONE if the shape is gone, or it or the body is disabled.
uint32_t swi_shape_ref_body(const sw_world *world, swi_shape_ref ref);

/// The body that it stands on, or SWI_NONE.
static inline uint32_t swi_ground_body(const sw_world *world, const swi_character *character)
{
    return swi_shape_ref_body(world, character->ground.other);
}

static inline bool swi_is_top_down(const swi_character *character)
{
    return character->def.flags & SW_CHARACTER_TOP_DOWN;
}

/// Whether its casts pass through the body that pins it, which must be neither its ground nor a
/// wall. A body that presses it upward is its ground.
static inline bool swi_passes_its_press(const swi_character *character)
{
    return character->status & SWI_CHARACTER_PINNED & ~(uint32_t)SWI_CHARACTER_PINNED_UP;
}

/// Whether it pushes this body, which may be SWI_NONE, when it runs into it.
static inline bool swi_character_pushes(const sw_world *world, const swi_character *character,
                                        uint32_t body)
{
    return character->def.push_strength > 0 && body != SWI_NONE && swi_is_dynamic(world, body) &&
           body != swi_ground_body(world, character);
}

/// With its `up` and its skin resolved. It passes through nothing.
swi_mover swi_character_mover(const sw_world *world, const swi_character *character);

sw_result swi_check_character_def(const sw_world *world, const sw_character_def *def);

/// `def` is checked, and the body is kinematic and not yet a character.
sw_result swi_character_add(sw_world *world, uint32_t body, const sw_character_def *def);

/// Has the provider let the character and `ground` pass through each other. SWI_NONE ends that.
void swi_character_ignore_ground(sw_world *world, swi_character *character, uint32_t ground);

void swi_character_leave_ground(swi_character *character);

/// A conveyor's surface velocity, where its outward normal is `normal`.
sw_vec2 swi_belt_velocity(const sw_world *world, uint32_t shape, sw_vec2 normal);

#endif
