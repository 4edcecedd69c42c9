// The kernels are the loops that run in SIMD lanes. They are written once, in lanes_*.h, and
// compiled for each instruction set by kernels_*.c.
//
// Data is laid out in GRID_LANES logical lanes whatever the processor's width, and no lane's result
// depends on another's, so every instruction set gives the same bits.
#ifndef GRID_KERNELS_H
#define GRID_KERNELS_H

#include "softness.h"
#include "state.h"

// GCC does not align the stack for AVX on Windows.
#if defined(__x86_64__) && !(defined(_WIN32) && !defined(__clang__))
#define GRID_HAS_AVX2 1
#endif

#ifdef __has_feature
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define GRID_SANITIZED 1
#endif
#endif

/// For functions that must be inlined, so that values stay in registers and branches on constant
/// arguments fold away. Unoptimized and sanitized builds go without: it takes minutes to compile.
/// In those, Clang 14 may miscompile `v = f(v)` on SIMD vectors into a use after scope. If the
/// address sanitizer reports one in a kernel, give the result a variable of its own.
#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) && \
    !defined(GRID_SANITIZED)
#define GRID_FORCE_INLINE static inline __attribute__((always_inline))
#else
#define GRID_FORCE_INLINE static __attribute__((unused, noinline))
#endif

enum {
    GRID_LANES = 8,
    GRID_STRIP = 64, ///< A strip is this many items, so that a uint64_t has a bit for each.
    /// Gather offsets are in units of this many bytes, which an x86 address can scale by at no
    /// cost.
    GRID_UNIT = 8,
    GRID_BATCHES_AHEAD = 4, ///< How many batches ahead to prefetch.
};

typedef struct sw_backend grid_world;

/// The awake shapes' boxes, sorted by the key of their cell; see broad.c. A small shape is no
/// larger than a cell, and belongs to the cell of its box's min corner. The large shapes follow the
/// small, and then come GRID_LANES boxes of NaN, so that a SIMD load may run past the end.
typedef struct grid_cells {
    float *min_x, *min_y, *max_x, *max_y;
    uint32_t *shapes, *keys;
    uint32_t *starts; ///< By key: the index of its first shape.
    uint32_t count, small_count;
    uint32_t key_count; ///< Also the key of large shapes.
    uint32_t columns;   ///< The difference in key between a cell and the one in the next row.
    uint32_t mask;      ///< Wraps keys round, if the shapes are spread too far to have one each.
    uint32_t origin;    ///< The key that the cell at (0, 0) would have.
    float size, inverse_size; ///< Of a cell.
} grid_cells;

static inline sw_aabb grid_sorted_box(const grid_cells *cells, uint32_t index)
{
    return (sw_aabb){{cells->min_x[index], cells->min_y[index]},
                     {cells->max_x[index], cells->max_y[index]}};
}

static inline void grid_set_sorted_box(const grid_cells *cells, uint32_t index, sw_aabb box)
{
    cells->min_x[index] = box.min.x;
    cells->min_y[index] = box.min.y;
    cells->max_x[index] = box.max.x;
    cells->max_y[index] = box.max.y;
}

/// NaN fails every comparison, so the padding overlaps nothing, not even an infinite box.
static inline void grid_pad_sorted_boxes(const grid_cells *cells)
{
    for (uint32_t lane = 0; lane < GRID_LANES; lane++) {
        grid_set_sorted_box(cells, cells->count + lane, (sw_aabb){{NAN, NAN}, {NAN, NAN}});
    }
}

/// A shape's forward cells are its own and the four neighbours that are sorted after it. It
/// searches only those, since shapes in the other four neighbours will find it.
enum {
    GRID_FORWARD_CELLS = 5
};

/// Points at the start and the end of a forward cell's shapes. In order of `which`, the cells are
/// the shape's own, the next in its row, the next in its column, and the two diagonals.
static inline const uint32_t *grid_forward_cell(const grid_cells *cells, uint32_t key,
                                                uint32_t which)
{
    assert(which < GRID_FORWARD_CELLS && key < cells->key_count);
    const uint32_t ahead[GRID_FORWARD_CELLS] = {0, 1, cells->columns, cells->columns - 1,
                                                cells->columns + 1};
    return &cells->starts[(key + ahead[which]) & cells->mask];
}

/// Metres. Coordinates are clamped to this, so that a cell's column fits an int32_t and a plane has
/// a finite box. Floats are 6 cm apart out there, so no simulation is lost.
#define GRID_MAX_COORDINATE 1e6f

/// Stores pairs while it has room, and then only counts them, so that a retry knows the size.
typedef struct grid_pair_sink {
    sw_provider_pair *pairs;
    size_t count, capacity;
} grid_pair_sink;

static inline void grid_add_pair(grid_pair_sink *sink, uint32_t a, uint32_t b)
{
    if (sink->count < sink->capacity) {
        sink->pairs[sink->count] = (sw_provider_pair){a, b};
    }
    sink->count++;
}

/// A linear and an angular quantity, such as a velocity or a force, in one 16-byte load.
typedef struct grid_twist {
    _Alignas(16) float x;
    float y, angle;
    union { // Each array of grid_slots says which it holds, if either.
        float inverse_mass, inverse_inertia;
    };
} grid_twist;

/// What the solver holds for each body that has a constraint, by slot. Slot 0 never moves.
typedef struct grid_slots {
    grid_twist *velocity;      ///< With the inverse mass, so that one gather loads both.
    grid_twist *unconstrained; ///< The velocity less what this substep's constraints have added.
    grid_twist *delta;         ///< The motion since the step began, with the inverse inertia.
    grid_twist *gain;          ///< The velocity that forces add in a substep; NULL if none do.
    grid_twist *decay;         ///< The factor by which damping scales it in a substep; or NULL.
} grid_slots;

/// The code that a batch needs. Each kind can also solve the contacts of those before it.
enum {
    GRID_BATCH_LINEAR = 0, ///< One point, with no friction and no arms.
    GRID_BATCH_ONE_POINT = 1,
    GRID_BATCH_TWO_POINTS = 2,
    GRID_BATCH_KINDS = 3
};

static inline uint32_t grid_kind_of(uint32_t contact_flags)
{
    return (uint32_t)((contact_flags & GRID_CONTACT_ANGULAR) != 0) +
           (uint32_t)((contact_flags & GRID_CONTACT_TWO_POINTS) != 0);
}

enum {
    GRID_SLOT_UNITS = sizeof(grid_twist) / GRID_UNIT
};

typedef float grid_floats[GRID_LANES];

/// The non-penetration constraint at one contact point, in each lane.
typedef struct grid_normal_row {
    grid_floats mass;            ///< The effective mass.
    grid_floats base_separation; ///< At the start of the step.
    grid_floats separation;      ///< At the bodies' present poses.
    grid_floats impulse;         ///< Accumulated in this substep.
    grid_floats total_impulse;   ///< The sum over the substeps that have ended.
} grid_normal_row;

/// The first four words of a grid_constraint.
typedef struct grid_seat {
    uint32_t contact, flags, slot_a, slot_b;
} grid_seat;

/// Up to GRID_LANES contacts that share no dynamic body, and so can be solved at once. It holds
/// what every pass reads. In a large world the passes are bound by memory, so all else is kept
/// apart, in the grid_batch_extras of the same index.
typedef struct grid_batch {
    union {
        struct {
            _Alignas(32) uint32_t slots_a[GRID_LANES]; ///< As gather offsets.
            uint32_t slots_b[GRID_LANES];
            grid_floats normal_x, normal_y;
        };
        grid_seat seats[GRID_LANES]; ///< Until it is loaded.
    };
    grid_normal_row first;

    uint32_t count; ///< Of lanes in use.
    uint32_t kind;
    uint32_t has_immovable;   ///< Some lane has a body that is not dynamic.
    uint32_t has_restitution; ///< Some lane can bounce.
} grid_batch;

typedef struct grid_arms {
    grid_floats a, b;
} grid_arms;

typedef struct grid_batch_extras {
    _Alignas(32) uint32_t contacts[GRID_LANES];
    uint32_t flags[GRID_LANES];
    grid_floats restitution;
    /// With `has_immovable`: where to store velocities. See redirect_writes().
    uint32_t write_a[GRID_LANES], write_b[GRID_LANES];
    /// From here on, set only if the kind needs it.
    grid_floats inverse_inertia_a, inverse_inertia_b;
    grid_floats friction, surface_speed, tangent_mass, tangent_impulse;
    grid_arms tangent_arms, arms[2];
    grid_normal_row second;
} grid_batch_extras;

/// The rolling resistance of the batch of the same index; see rolling.h.
typedef struct grid_batch_rolling {
    _Alignas(32) grid_floats arm; ///< 0 in a lane that has none.
    grid_floats impulse;
    uint32_t is_used; ///< Some lane has it. Otherwise the rest is not set.
} grid_batch_rolling;

/// The passes over the constraints; see solver.c.
enum {
    GRID_PASS_WARM_START, ///< Applies the stored impulses.
    GRID_PASS_SOLVE,      ///< Solves with the bias that pushes overlaps apart.
    GRID_PASS_RELAX,      ///< Solves again without that bias, at the new positions.
};

/// Per kilogram. The least inverse effective mass that is divided by, so that the mass is finite.
#define GRID_MIN_INVERSE_MASS 1e-30f

/// Taylor series in an angle `a` and its square `a2`, within 4e-7 up to SW_MAX_TURN. Unlike sinf()
/// and cosf(), they give the same bits everywhere. As macros, they serve floats and vectors alike.
#define GRID_SERIES_REACH (1.001f * SW_MAX_TURN)
#define GRID_COSINE(a2) \
    (1.0f + (a2) * (-0.5f + (a2) * (1.0f / 24 + (a2) * (-1.0f / 720 + (a2) * (1.0f / 40320)))))
#define GRID_SINE(a, a2) \
    ((a) + (a) * (a2) * (-1.0f / 6 + (a2) * (1.0f / 120 + (a2) * (-1.0f / 5040))))

/// What is the same for every constraint of a step.
typedef struct grid_tuning {
    grid_softness dynamic_contacts, static_contacts, joints;
    float warm_start_ratio; ///< Scales the last step's impulses to this step's substep.
} grid_tuning;

/// The narrow phase's kernel for a pair of shapes.
enum {
    GRID_PAIRING_CIRCLES = 0,
    GRID_PAIRING_ROUND = 1, ///< A circle and a box. It also serves for two circles.
    GRID_PAIRING_BOXES = 2,
    GRID_PAIRING_HULLS = 3, ///< Any other.
    GRID_PAIRINGS = 4,
    /// Pairs that are dealt at once: enough to fill the lanes, and few enough to stay in the cache.
    GRID_PAIR_RUN = 128,
};

/// Pairs of one pairing.
typedef struct grid_pair_list {
    uint32_t a[GRID_PAIR_RUN], b[GRID_PAIR_RUN];
    uint32_t count;
} grid_pair_list;

/// A range of shapes starts at a multiple of GRID_LANES, except in scan_cells().
typedef struct grid_kernels {
    /// Finds the boxes of a chunk of awake shapes.
    void (*compute_bounds)(const grid_world *world, uint32_t chunk);
    /// Gives each awake shape its key, in the order of `awake_shapes`.
    void (*find_keys)(const grid_world *world, uint32_t begin, uint32_t end);
    /// Fills the cells' boxes and keys from their sorted shapes.
    void (*fill_cells)(const grid_world *world, uint32_t begin, uint32_t end);
    /// Finds the pairs of small shapes, each from the shape that is sorted first. `chosen` has a
    /// bit for each shape from `begin` on, and each of those searches `searched` forward cells.
    void (*scan_cells)(const grid_cells *cells, uint32_t begin, uint64_t chosen, uint32_t searched,
                       grid_pair_sink *sink);
    /// Finds the pairs of sorted shapes with a tree's shapes. The tree's shape is the pair's A.
    void (*scan_tree)(const grid_cells *cells, const grid_tree *tree, uint32_t begin, uint32_t end,
                      grid_pair_sink *sink);
    /// Writes the pairs' contacts to `found` from `out` on, and returns the index after the last,
    /// where it may write too. It takes the pairs with an active body, or if `waking` those
    /// without.
    uint32_t (*collide_pairs)(const grid_world *world, const grid_pair_list *list, uint32_t pairing,
                              bool waking, uint32_t out);
    /// The same for pairs of awake plain balls. It appends other pairs of circles to `others`.
    uint32_t (*collide_balls)(const grid_world *world, const grid_pair_list *circles,
                              grid_pair_list *others, uint32_t out);
    /// Copies bodies into a range of slots.
    void (*load_slots)(const grid_world *world, uint32_t begin, uint32_t end);
    /// Fills in the rest of a batch whose count and seats are set.
    void (*load_batch)(const grid_world *world, uint32_t index, uint32_t spare_slot);
    /// These two take an even number of slots.
    void (*integrate_velocities)(const grid_world *world, uint32_t begin, uint32_t end);
    void (*integrate_positions)(const grid_world *world, uint32_t begin, uint32_t end);
    /// Runs one pass over a range of batches.
    void (*solve)(const grid_world *world, uint32_t pass, uint32_t begin, uint32_t end);
    /// Follows that, in a world that has rolling resistance.
    void (*resist_rolling)(const grid_world *world, uint32_t pass, uint32_t begin, uint32_t end);
    /// After the last pass: copies the impulses back to the contacts, and sets their strain.
    void (*store_batches)(const grid_world *world, uint32_t begin, uint32_t end);
    /// Gives a strip of awake bodies their new velocities and poses. One that needs a sweep is
    /// marked in `world->fast` and keeps its old pose. Returns whether any is ready to sleep.
    bool (*finalize_bodies)(const grid_world *world, uint32_t strip);
    const struct grid_joint_kernels *joints; ///< Those of joint_kernels.h that go with these.
} grid_kernels;

extern const grid_kernels grid_scalar_kernels, grid_base_kernels, grid_avx2_kernels,
    grid_avx512_kernels;

#endif
