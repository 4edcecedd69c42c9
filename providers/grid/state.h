// The state that lasts from step to step, and so goes into a snapshot. Records hold only 32-bit
// words, and their layout is the snapshot's format. They refer to each other by index, and SW_NO_ID
// ends a list.
//
// Three terms are grid's own:
// - A ball is a dynamic body whose one shape is a circle on its origin and centre of mass, and is
//   neither one-way nor a conveyor. Balls have SIMD paths of their own.
// - A parked contact belongs to a sleeping island. It is kept in a table that no step walks.
// - An arm is the scalar cross(r, d), where r runs from a centre of mass to the point at which an
//   impulse acts, and d is the impulse's direction. It is the angular term of a Jacobian row.
#ifndef GRID_STATE_H
#define GRID_STATE_H

#include "tree.h"

#include "geometry/geometry.h"

/// Metres. A pair this close is touching. It is too small to see, and far above rounding error.
/// This and the next have Box2D's values.
#define GRID_LINEAR_SLOP 0.005f
/// Metres. A pair this close has a contact, so that the solver can stop it before it overlaps.
#define GRID_SPECULATIVE_DISTANCE 0.02f
/// Metres a second. By default a body may sleep while no point of it is faster, as in Box2D.
#define GRID_SLEEP_SPEED 0.05f
/// Sequential impulses take about as many passes to stop a body through a lighter one as the ratio
/// of their masses, and a step has eight.
#define GRID_UNEVEN_RATIO 6.0f

enum {
    GRID_BODY_ALIVE = 1 << 0,
    GRID_BODY_DYNAMIC = 1 << 1,
    GRID_BODY_KINEMATIC = 1 << 2,
    GRID_BODY_AWAKE = 1 << 3, ///< Never static; a kinematic body is awake while it moves.
    GRID_BODY_BULLET = 1 << 4,
    GRID_BODY_NEVER_SLEEP = 1 << 5,
    GRID_BODY_DAMPED = 1 << 6,        ///< Either damping is above 0.
    GRID_BODY_EXTENTS_DIRTY = 1 << 7, ///< Its extents and GRID_BODY_BALL are out of date.
    GRID_BODY_WAKING = 1 << 8,        ///< Only within a step: that step wakes its island.
    GRID_BODY_BALL = 1 << 9,          ///< A ball, whose radius is `min_extent`.
    GRID_BODY_FAST_ROTATION = 1 << 10,
    GRID_BODY_BOUNCY_BALL = 1 << 11, ///< A ball whose own restitution is above 0.
    /// The direct solver last held its joints, or grid_warn_joined() has marked it for one step.
    GRID_BODY_LOOKS_AHEAD = 1 << 12,
    GRID_BODY_PLAIN_BALL = 1 << 13,   ///< A ball with no combine rules, which a kernel can collide.
    GRID_BODY_PUT_TO_SLEEP = 1 << 14, ///< The host has it sleep. Waking looks for new ground.
    GRID_BODY_BALL_FLAGS = GRID_BODY_BALL | GRID_BODY_BOUNCY_BALL | GRID_BODY_PLAIN_BALL,
    /// A number: the time that it has lost to sweeps, and is to make up in the next step.
    GRID_BODY_LATENESS = 0xFFF << 18,
    GRID_BODY_LATENESS_UNIT = 1 << 18,
    GRID_BODY_LATENESS_STEP = 1 << 28, ///< The lateness of one whole step.
};

/// The part of a body that every step reads: one cache line. The kernels load it four words at a
/// time, so the order of the fields matters.
typedef struct grid_body {
    sw_pose pose;     ///< Of the origin.
    sw_vec2 velocity; ///< Of the centre of mass.
    float angular_velocity;
    uint32_t flags;
    float min_extent; ///< Half the thickness of its thinnest shape.
    float max_extent; ///< How far its shapes reach from its centre of mass.
    float gravity_scale;
    float sleep_time; ///< Seconds for which it has been slow enough to sleep.
    sw_vec2 center;   ///< Of mass, in the body's frame.
    float inverse_mass, inverse_inertia;
} grid_body;

/// The part of a body that most steps do not read.
typedef struct grid_body_cold {
    float linear_damping, angular_damping;
    union {
        uint32_t awake_index; ///< If awake: its index in `awake`.
        uint32_t island_next; ///< If not: the next body in its island's circular list.
    };
    uint32_t first_shape;
    uint32_t first_joint;  ///< A joint end: twice the joint's id, plus 1 if this body is its B.
    uint32_t first_parked; ///< If asleep: the list of its share of the island's contacts.
} grid_body_cold;

/// A proxy is a shape's entry in the broad phase. The first two types also index `trees`.
enum {
    GRID_PROXY_STATIC = 0,   ///< A leaf in the tree of static shapes.
    GRID_PROXY_SLEEPING = 1, ///< A leaf in the tree of sleeping and resting kinematic shapes.
    GRID_PROXY_AWAKE = 2,    ///< An entry in `awake_shapes`, which each step sorts into cells.
    GRID_PROXY_NONE = 3,     ///< The shape does not exist.
};

/// A shape's flags hold SW_SHAPE_ONE_WAY, and two SW_COMBINE_ values.
enum {
    GRID_FRICTION_RULE_SHIFT = 8,
    GRID_RESTITUTION_RULE_SHIFT = 16,
    GRID_RULE_MASK = 0xFF,
    GRID_SHAPE_RULES =
        GRID_RULE_MASK << GRID_FRICTION_RULE_SHIFT | GRID_RULE_MASK << GRID_RESTITUTION_RULE_SHIFT,
};

/// A circle or a box is described by `center` and `half_size` alone. Other kinds also have an entry
/// in `primitives`, and those two fields describe a circle that fits inside it.
typedef struct grid_shape {
    uint32_t body;
    uint32_t generation; ///< Raised when the shape is destroyed, which makes its contacts stale.
    float sqrt_friction; ///< By default, two of these multiply to the pair's friction.
    float restitution;
    sw_vec2 center;    ///< In the body's frame.
    sw_vec2 half_size; ///< A circle has its radius in both parts.
    uint32_t kind;     ///< An SW_PRIMITIVE_ kind.
    uint32_t primitive;
    uint32_t flags;
    float surface_speed;
    uint32_t proxy_type, proxy; ///< `proxy` is a leaf, or an index in `awake_shapes`.
    uint32_t previous, next;    ///< In its body's list of shapes.
} grid_shape;

enum {
    GRID_CONTACT_BEGUN = 1 << 0,       ///< The host has been told that the pair began.
    GRID_CONTACT_REMOVED = 1 << 1,     ///< A live entry that was parked, or a free parked one.
    GRID_CONTACT_TOUCHING = 1 << 2,    ///< Within GRID_LINEAR_SLOP at the start of the step.
    GRID_CONTACT_MAY_SLEEP = 1 << 3,   ///< It may be parked at the end of this step.
    GRID_CONTACT_HAS_SLEEPER = 1 << 4, ///< One of its bodies sleeps, and must wake.
    GRID_CONTACT_DYNAMIC_A = 1 << 5,
    GRID_CONTACT_DYNAMIC_B = 1 << 6,
    GRID_CONTACT_MOVES_A = 1 << 7, ///< Dynamic, or kinematic and moving.
    GRID_CONTACT_MOVES_B = 1 << 8,
    GRID_CONTACT_TWO_POINTS = 1 << 9,
    GRID_CONTACT_ANGULAR = 1 << 10,   ///< It has friction or an arm, so it can exert a torque.
    GRID_CONTACT_PREDICTED = 1 << 11, ///< It was taken at an impact later in the step.
    GRID_CONTACT_UNEVEN = 1 << 12,    ///< Its bodies' masses differ by GRID_UNEVEN_RATIO or more.
    GRID_CONTACT_CRUSHING = 1 << 13,  ///< Its kinematic body has met more than it can move.
    GRID_CONTACT_DIRECT = 1 << 14,    ///< Only in a grid_constraint: it is in no batch.
    GRID_CONTACT_BOUNCY = 1 << 15,    ///< Its restitution is above 0.
    GRID_STRAIN_SHIFT = 16,
    GRID_MAX_STRAIN = 0xFF,
    GRID_CONTACT_STRAIN = GRID_MAX_STRAIN << GRID_STRAIN_SHIFT, ///< A number; see strain.h.
    GRID_CONTACT_ROLLING = 1 << 24, ///< It resists rolling. It is then GRID_CONTACT_ANGULAR too.
    GRID_CONTACT_ONE_WAY = 1 << 25, ///< Only until the host has been asked whether to keep it.
};

/// One point of a contact. The arms are for the normal.
typedef struct grid_point {
    float arm_a, arm_b;
    float separation;
    float impulse; ///< Of the last substep, for warm starting.
} grid_point;

/// The part of a contact that exists only with GRID_CONTACT_ANGULAR.
typedef struct grid_contact_angular {
    float arm_a, arm_b; ///< Of the first point.
    float friction, surface_speed;
    float tangent_arm_a, tangent_arm_b, tangent_impulse, rolling_impulse;
    grid_point second; ///< Further along the tangent than the first.
} grid_contact_angular;

/// One cache line, which the kernels load and store four words at a time.
typedef struct grid_contact {
    uint32_t shape_a, shape_b; ///< The lower id first.
    uint32_t generations; ///< The sum of the shapes' generations, which changes if either does.
    uint32_t flags;
    uint32_t body_a, body_b;
    union {
        uint32_t previous;    ///< If not parked: its index in the last step, or SW_NO_ID.
        uint32_t next_parked; ///< If parked: the next in its list.
    };
    union {
        uint32_t next_in_bucket;
        uint32_t hash; ///< Of its shapes, until it is in a bucket.
    };
    sw_vec2 normal;            ///< From A to B.
    float separation, impulse; ///< Of the first point.
    sw_vec2 point;             ///< In world space; the mean, if there are two.
    float restitution;
    float total_impulse; ///< The normal impulse of the whole step.
} grid_contact;

/// Contacts, and a chained hash table to find them by their shapes.
///
/// It is not a swi_map, because it is rebuilt in every step and probed for every pair. The chain
/// runs through the contacts and their keys are already there, so a bucket is 4 bytes where a map's
/// slot is 12, and a look-up is inlined and can be prefetched in two stages.
typedef struct grid_contacts {
    SWI_ARRAY(grid_contact) all;
    SWI_ARRAY(grid_contact_angular) angulars; ///< Parallel to `all`.
    swi_ids buckets;                          ///< Each is the first contact of a chain.
} grid_contacts;

enum {
    GRID_JOINT_ROWS = 3 ///< The most rigid rows in a joint: a weld's x, y and angle.
};

/// Inertia or mass that the direct solver has lent, and how fast it moves; see direct_loans.c.
typedef struct grid_loan {
    float mass, speed;
} grid_loan;

/// Three cache lines. The first ends with the anchors, and so has all that a step needs of a plain
/// hinge. The kernels load it four words at a time, so the order of the fields matters.
typedef struct grid_joint {
    float rigid[GRID_JOINT_ROWS];      ///< Impulses of the last substep.
    uint32_t strain;                   ///< In the last step; see strain.h.
    float force, torque;               ///< The reaction in the last step.
    sw_provider_joint def;             ///< `struct_size` is 0 where there is no joint.
    float spring, motor, lower, upper; ///< Impulses of the last substep.
    uint32_t previous[2], next[2];     ///< Joint ends, in the lists of bodies A and B.
    grid_loan spins[2];                ///< To bodies A and B.
    grid_loan sway;                    ///< Across a distance joint.
    uint32_t unused[3];
} grid_joint;

typedef struct grid_settings {
    uint32_t flags;
    uint32_t substeps;
    sw_vec2 gravity;
    float time_to_sleep, restitution_threshold, max_speed;
    float cell_size; ///< 0 is automatic.
} grid_settings;

typedef struct grid_detail {
    uint32_t flags, focus_count, tier_count;
    sw_aabb region;
    sw_focus focuses[SW_MAX_FOCUSES];
    sw_tier tiers[SW_MAX_TIERS];
} grid_detail;

/// The state that is not in arrays.
typedef struct grid_scalars {
    grid_settings settings;
    grid_detail detail;
    float substep;              ///< The length of the last substep, which stored impulses are for.
    float usual_substep;        ///< A running mean of their lengths; 0 before the first.
    uint32_t filters_dirty;     ///< The next step asks may_collide() about old pairs too.
    uint32_t any_extents_dirty; ///< Some awake body has GRID_BODY_EXTENTS_DIRTY.
    uint32_t damped;            ///< Some body is damped, or once was.
    uint32_t bouncy;            ///< Some shape has restitution, or once had.
    uint32_t joint_count;
    uint32_t first_free_primitive; ///< Free ones are linked by their `count`.
    uint32_t first_free_parked;
    uint32_t first_unparked; ///< Lists parked contacts whose bodies woke; the next step frees them.
    uint32_t parked_count;
} grid_scalars;

/// A value by id that few bodies or shapes have. It ends at the last id that ever had one, so a
/// world without any pays nothing.
typedef SWI_ARRAY(float) grid_rare_values;

typedef struct grid_state {
    grid_scalars scalars;
    SWI_ARRAY(grid_body) bodies;
    SWI_ARRAY(grid_body_cold) cold_bodies; ///< Parallel to `bodies`.
    /// What rounding has left out of each body's position, which the next step adds to its motion.
    /// At 2 km floats are 0.12 mm apart, so without it a body slower than 3.6 mm/s would not move.
    SWI_ARRAY(sw_vec2) remainders;
    SWI_ARRAY(grid_shape) shapes;
    SWI_ARRAY(sw_primitive) primitives;
    SWI_ARRAY(grid_joint) joints;
    grid_rare_values sleep_speeds;        ///< By body; usually GRID_SLEEP_SPEED.
    grid_rare_values rolling_resistances; ///< By shape; usually 0.
    swi_ids awake;        ///< Body ids. It has room for every body, so waking cannot fail.
    swi_ids awake_shapes; ///< Their shapes' ids. It has room for every shape.
    /// The body of each of those, so that bounding a ball need not load its shape.
    swi_ids awake_shape_bodies;
    grid_tree trees[2];   ///< By proxy type.
    grid_contacts live;   ///< The last step's contacts, with unused entries between them.
    swi_ids live_order;   ///< The indices of the entries in `live` that are used.
    grid_contacts parked; ///< The contacts of sleeping islands.
} grid_state;

_Static_assert(sizeof(grid_body) == 64 && sizeof(grid_contact) == 64, "one cache line each");

static inline float grid_rare_value(const grid_rare_values *values, uint32_t id, float usual)
{
    return id < values->count ? values->items[id] : usual;
}

static inline sw_result grid_set_rare_value(const sw_allocator *heap, grid_rare_values *values,
                                            uint32_t id, float value, float usual)
{
    if (value != grid_rare_value(values, id, usual)) {
        SWI_TRY(SWI_RESERVE_AMPLE(heap, *values, (size_t)id + 1));
        while (values->count <= id) {
            SWI_PUSH(*values, usual);
        }
        values->items[id] = value;
    }
    return SW_OK;
}

/// Whether some shape has rolling resistance, or once had.
static inline bool grid_has_rolling(const grid_state *state)
{
    return state->rolling_resistances.count > 0;
}

static inline grid_body_cold *grid_cold_of(const grid_state *state, const grid_body *body)
{
    return &state->cold_bodies.items[body - state->bodies.items];
}

static inline sw_vec2 *grid_remainder_of(const grid_state *state, const grid_body *body)
{
    return &state->remainders.items[body - state->bodies.items];
}

/// From A's origin to B's, with their remainders. Far from the world's origin, a contact or joint
/// that compared the positions alone would see its error change in jumps, and never come to rest.
static inline sw_vec2 grid_offset_between(const grid_state *state, const grid_body *a,
                                          const grid_body *b)
{
    return swg_add(swg_sub(b->pose.position, a->pose.position),
                   swg_sub(*grid_remainder_of(state, b), *grid_remainder_of(state, a)));
}

/// The same from a point in the world.
static inline sw_vec2 grid_offset_from(const grid_state *state, sw_vec2 point,
                                       const grid_body *body)
{
    return swg_add(swg_sub(body->pose.position, point), *grid_remainder_of(state, body));
}

/// Puts a body at a pose. Only a coordinate that does not change keeps its remainder, so that a
/// game which sets a body's angle in every step does not stop a slow drift.
static inline void grid_set_pose(const grid_state *state, grid_body *body, sw_pose pose)
{
    sw_vec2 *remainder = grid_remainder_of(state, body);
    remainder->x = pose.position.x == body->pose.position.x ? remainder->x : 0;
    remainder->y = pose.position.y == body->pose.position.y ? remainder->y : 0;
    body->pose = pose;
}

/// A forged snapshot can be valid in itself and yet disagree with the core about which ids exist.
/// So an id from the core is tested with these, and never asserted.
static inline bool grid_has_body(const grid_state *state, uint32_t id)
{
    return id < state->bodies.count && (state->bodies.items[id].flags & GRID_BODY_ALIVE);
}

static inline bool grid_has_shape(const grid_state *state, uint32_t id)
{
    return id < state->shapes.count && state->shapes.items[id].proxy_type != GRID_PROXY_NONE;
}

/// Awake and dynamic, or kinematic and moving.
static inline bool grid_is_active(const grid_body *body)
{
    return (body->flags & GRID_BODY_AWAKE) &&
           ((body->flags & GRID_BODY_DYNAMIC) || !swg_is_zero(body->velocity) ||
            body->angular_velocity != 0);
}

/// Whether two bodies are both dynamic, and one is much the heavier.
static inline bool grid_are_uneven(const grid_body *a, const grid_body *b)
{
    float low = swg_min(a->inverse_mass, b->inverse_mass);
    return low > 0 && swg_max(a->inverse_mass, b->inverse_mass) >= GRID_UNEVEN_RATIO * low;
}

static inline bool grid_is_asleep(const grid_body *body)
{
    return (body->flags & (GRID_BODY_DYNAMIC | GRID_BODY_AWAKE)) == GRID_BODY_DYNAMIC;
}

#endif
