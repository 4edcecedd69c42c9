// Characters: kinematic bodies that walk. The game passes a displacement and owns the velocity,
// gravity included. Swivel moves them itself, so they act the same on every provider.
#ifndef SWIVEL_CHARACTER_H
#define SWIVEL_CHARACTER_H

#include <swivel/query.h>

SW_BEGIN_DECLS

enum {
    /// No slope, step or snap: every surface is a side. Its only ground is an SW_SHAPE_PLATFORM.
    SW_CHARACTER_TOP_DOWN = 1 << 0
};

/// Start from sw_character_def_default().
typedef struct sw_character_def {
    uint32_t struct_size;
    uint32_t flags;
    sw_vec2 up;        ///< Default zero: the world's.
    float slope_limit; ///< The steepest ground, inclusive, in radians. Default 50°.
    float step_offset; ///< The highest ledge that it walks onto. Default 0.
    /// How far inside its shapes an obstacle may reach, so that it fits a gap of exactly its width.
    /// Default SW_AUTO: 5 mm.
    float skin_width;
    /// The deepest drop that it follows to stay on the ground. Default SW_AUTO: what the slope
    /// limit allows over the move.
    float ground_snap;
    float corner_nudge;  ///< Top-down: how far it sidesteps a corner that stops it. Default 0.
    float push_strength; ///< The force with which it pushes dynamic bodies. Default 0: they block.
    float mass;          ///< In kg, with which it weighs on dynamic ground. Default 0.
    uint32_t reserved;
    float ceiling_nudge; ///< How far it sidesteps a ceiling's corner that stops a rise. Default 0.
    uint32_t reserved2;
} sw_character_def;

/// Writes defaults into at most `size` bytes. [any-thread]
SW_API void sw_character_def_init(sw_character_def *def, size_t size);

static inline sw_character_def sw_character_def_default(void)
{
    sw_character_def def;
    sw_character_def_init(&def, sizeof def);
    return def;
}

/// Makes a kinematic body a character, or changes one. Copies `def`. The body's solid circles,
/// boxes, capsules and polygons are the character's outline. [writes]
SW_API sw_result sw_character_set(sw_world *world, sw_body_id body, const sw_character_def *def);

/// Fills `*out`, which comes from sw_character_def_default(), with what was set. [reads]
SW_API sw_result sw_character_get(const sw_world *world, sw_body_id body, sw_character_def *out);

/// Makes it a plain kinematic body again. Its exits come with the next step. [writes]
SW_API sw_result sw_character_remove(sw_world *world, sw_body_id body);

/// [reads]
SW_API bool sw_character_exists(const sw_world *world, sw_body_id body);

enum {
    SW_CHARACTER_BELOW = 1 << 0,    ///< The move met something underneath, however steep.
    SW_CHARACTER_SIDES = 1 << 1,    ///< It met a wall, or a slope past its limit.
    SW_CHARACTER_ABOVE = 1 << 2,    ///< It met a ceiling.
    SW_CHARACTER_GROUNDED = 1 << 3, ///< It is on walkable ground, or wedged between slopes.
    SW_CHARACTER_CRUSHED = 1 << 4,  ///< It overlaps something, and has no way out.
    SW_CHARACTER_STEPPED = 1 << 5,  ///< It walked onto a ledge.
};

/// What the last move did, and where the character stands now. Ground fields are zero unless it is
/// grounded.
typedef struct sw_character_state {
    sw_body_id ground_body;
    sw_shape_id ground_shape;
    uint32_t flags;
    sw_vec2 position;
    sw_vec2 motion; ///< What the last move made of its displacement. Riding is not in it.
    sw_vec2 ground_point;
    sw_vec2 ground_normal;   ///< Out of the ground. Top-down it is zero.
    sw_vec2 ground_velocity; ///< At that point, with a conveyor's speed: what a jump inherits.
    sw_vec2 side_normal;     ///< With SW_CHARACTER_SIDES: out of the last wall met.
    uint32_t reserved;
} sw_character_state;

/// Gets out of any overlap, and moves by `displacement`, sliding along what is in the way. Queries
/// see the move at once; bodies and events follow in the next step. `out` may be NULL. [writes]
SW_API sw_result sw_character_move(sw_world *world, sw_body_id body, sw_vec2 displacement,
                                   sw_character_state *out, size_t out_size);

/// [reads]
SW_API sw_result sw_character_get_state(const sw_world *world, sw_body_id body,
                                        sw_character_state *out, size_t out_size);

/// Fills `out` with an sw_hit for each thing that the last move ran into, in that order. There
/// are at most 8. `distance` is from where the move began to where the character then was. [reads]
SW_API sw_result sw_character_list_hits(const sw_world *world, sw_body_id body, sw_buffer out,
                                        uint32_t *count);

/// Whether the character would be clear of all that stops it, were `geometry` its outline: "is
/// there room to stand up?". The geometry is in the body's frame, as a shape's is. [reads]
SW_API sw_result sw_character_fits(const sw_world *world, sw_body_id body,
                                   const sw_geometry *geometry, bool *out);

SW_END_DECLS
#endif
