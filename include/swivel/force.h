// Forces that act on many bodies, explosions and zones, and where they would take a thrown one.
#ifndef SWIVEL_FORCE_H
#define SWIVEL_FORCE_H

#include <swivel/query.h>

SW_BEGIN_DECLS

/// Start from sw_explosion_default().
typedef struct sw_explosion {
    uint32_t struct_size;
    sw_vec2 position;
    float impulse; ///< On each body within `radius`, in kg·units/s. Negative pulls.
    float radius;
    float falloff;    ///< The distance beyond `radius` over which it falls to nothing. Default 0.
    uint64_t mask;    ///< It reaches shapes on these layers. Default SW_ALL_LAYERS.
    uint64_t shields; ///< Shapes on these layers shelter what is behind them. Default 0: none.
} sw_explosion;

/// Writes defaults into at most `size` bytes. [any-thread]
SW_API void sw_explosion_init(sw_explosion *explosion, size_t size);

static inline sw_explosion sw_explosion_default(sw_vec2 position, float radius, float impulse)
{
    sw_explosion explosion;
    sw_explosion_init(&explosion, sizeof explosion);
    explosion.position = position;
    explosion.radius = radius;
    explosion.impulse = impulse;
    return explosion;
}

/// Gives each dynamic body that it reaches one impulse, at once. `out` gets an sw_hit for each body
/// reached, of any type, nearest first. It may be empty, and `count` may be NULL. [writes]
SW_API sw_result sw_world_explode(sw_world *world, const sw_explosion *explosion, sw_buffer out,
                                  uint32_t *count);

enum {
    SW_ZONE_OWN_GRAVITY = 1 << 0 ///< Inside, `gravity` replaces the world's and its sources.
};

/// Start from sw_zone_def_default(). Vectors are in world space.
typedef struct sw_zone_def {
    uint32_t struct_size;
    uint32_t flags;
    sw_vec2 gravity; ///< With SW_ZONE_OWN_GRAVITY.
    sw_vec2 flow;    ///< The velocity of its wind or current, which acts through `drag`.
    /// Afloat or wholly inside, a body's speed through the flow decays as exp(-drag·t), and so does
    /// its spin. One that is pushed under is dragged harder, by the fluid displaced over its mass.
    float drag;
    float density;     ///< Of its fluid, in kg/m². Bodies less dense than this float. Default 0.
    uint32_t priority; ///< Where zones with gravity overlap, the highest applies.
    uint32_t reserved;
} sw_zone_def;

/// Writes defaults into at most `size` bytes. [any-thread]
SW_API void sw_zone_def_init(sw_zone_def *def, size_t size);

static inline sw_zone_def sw_zone_def_default(void)
{
    sw_zone_def def;
    sw_zone_def_init(&def, sizeof def);
    return def;
}

/// Makes a body a zone, or changes one. It acts on the dynamic bodies in the body's trigger shapes,
/// as their filters allow, by the area inside. The body's own motion adds to the flow. [writes]
SW_API sw_result sw_zone_set(sw_world *world, sw_body_id body, const sw_zone_def *def);

/// Fills `*out`, which comes from sw_zone_def_default(). SW_ERR_NOT_FOUND if it is no zone. [reads]
SW_API sw_result sw_zone_get(const sw_world *world, sw_body_id body, sw_zone_def *out);

/// Leaves its shapes as plain triggers. [writes]
SW_API sw_result sw_zone_remove(sw_world *world, sw_body_id body);

/// Previews a throw, as this world's provider would simulate it. Fills `out` with the sw_pose that
/// the body would have after each step of `dt`, were it dynamic and given `velocity` now. It ends
/// when `out` is full, or where the body first touches something; all else stands still. `*count`
/// is the number written. `hit` may be NULL. Unlike a query, it allocates. [reads]
SW_API sw_result sw_body_predict(const sw_world *world, sw_body_id body, sw_vec2 velocity, float dt,
                                 sw_buffer out, uint32_t *count, sw_hit *hit, size_t hit_size);

SW_END_DECLS
#endif
