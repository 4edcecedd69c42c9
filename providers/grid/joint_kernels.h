// The soft joints' batches and kernels. As with those of kernels.h, the kernels are written once,
// in lanes_joint*.h, and compiled for each instruction set by joint_kernels_*.c.
#ifndef GRID_JOINT_KERNELS_H
#define GRID_JOINT_KERNELS_H

#include "world.h"

typedef struct grid_vec2s {
    grid_floats x, y;
} grid_vec2s;

/// In world space, in each lane.
typedef struct grid_anchors {
    grid_vec2s r_a, r_b; ///< From each centre of mass to its anchor.
    grid_vec2s offset;   ///< From A's anchor to B's.
} grid_anchors;

/// Up to GRID_LANES joints of one kind that share no dynamic body. It holds all that a plain hinge
/// needs, with what every pass reads together. Unused lanes repeat the last, and so store the same
/// results as that does.
typedef struct grid_joint_batch {
    _Alignas(64) uint32_t joints[GRID_LANES];
    uint32_t kind;
    uint32_t count;                            ///< Of lanes in use.
    _Alignas(32) uint32_t slots_a[GRID_LANES]; ///< As gather offsets.
    uint32_t slots_b[GRID_LANES];
    /// Where to store velocities. A body that is not dynamic may be in several threads' blocks, so
    /// its stores go to the block's spare slot.
    uint32_t write_a[GRID_LANES], write_b[GRID_LANES];

    // The rest is set by the kernels.
    grid_floats inverse_inertia_a, inverse_inertia_b;
    grid_floats impulses[2]; ///< Of the first two rigid rows.
    grid_floats factors[3];  ///< Of those rows' matrix K.
    grid_anchors now;
    grid_floats force; ///< The sum of the substeps' linear impulses, as lengths.
    union {
        grid_anchors start; ///< At the start of the step.
        grid_floats strain; ///< After GRID_JOINTS_MEASURE.
    };
} grid_joint_batch;

/// What every other kind needs besides.
typedef struct grid_joint_extras {
    _Alignas(32) grid_floats third_impulse;
    grid_floats spring_impulse, motor_impulse, lower_impulse, upper_impulse;
    grid_floats torque; ///< As `force`.
    grid_vec2s start_axis;
    grid_floats start_angle;
    grid_floats rest; ///< The spring's position of rest, or a distance joint's length.
    grid_floats bias_rate, mass_scale; ///< Of the spring.
    grid_floats motor_speed, max_impulse;
    union {
        struct {
            grid_floats lower, upper;
        };
        grid_vec2s driven_velocity; ///< Of a motor joint, as is the next.
    };
    grid_floats max_angular_impulse;

    // At the bodies' present poses.
    grid_vec2s axis; ///< Of a distance joint: the direction of its offset.
    grid_floats angle;
    grid_floats third_factors[3];
    grid_floats free_mass, motor_mass; ///< The effective masses of those rows.
    grid_floats motor_shares[2];       ///< See decouple_motor().
} grid_joint_extras;

/// The passes over the joints. Those that solve them are as in solver.c.
enum {
    GRID_JOINTS_LOAD,  ///< Reads the joints and their bodies.
    GRID_JOINTS_PLACE, ///< Finds the rows and their masses at the bodies' present poses.
    GRID_JOINTS_WARM_START,
    GRID_JOINTS_SOLVE,
    GRID_JOINTS_FOLLOW, ///< Places the rows again, and turns the next warm start with them.
    GRID_JOINTS_RELAX,
    GRID_JOINTS_MEASURE, ///< Finds how many times over each joint has given; see strain.h.
    GRID_JOINT_PASSES
};

typedef struct grid_joint_kernels {
    /// Each takes a range of batches, and how many substeps the bodies have moved for.
    void (*passes[GRID_JOINT_PASSES])(const grid_world *world, uint32_t begin, uint32_t end,
                                      uint32_t substeps);
} grid_joint_kernels;

/// Holds the bodies of a batch to SW_MAX_TURN in a step, unless they may turn faster. `max_turn` is
/// the share of that for the substeps so far.
void grid_cap_turns(const grid_world *world, const grid_joint_batch *batch, float max_turn);

extern const grid_joint_kernels grid_scalar_joint_kernels, grid_base_joint_kernels,
    grid_avx2_joint_kernels;

#endif
