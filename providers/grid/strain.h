// Strain says how badly soft constraints serve a contact or a joint: it is how far the constraint
// gives, in whole multiples of how far it may. islands.c chooses each island's solver by it.
//
// A soft constraint's strain is measured at the end of each step. One that the direct solver held
// has not given at all, so its strain is predicted from its load.
#ifndef GRID_STRAIN_H
#define GRID_STRAIN_H

#include "world.h"

// A soft contact that sinks is harmless in itself, so one that touches at a single point has no
// strain. But a column of boxes buckles once its lowest contact has sunk by about 8 mm, and a
// column of small ones sooner. So a flat contact may give this many metres, and this share of its
// arms.
#define GRID_FLAT_GIVE 0.003f
#define GRID_FLAT_GIVE_PER_ARM 0.005f

// A contact counts only while it is calm: its bodies' spins, in radians a second, and their
// velocities, in metres a second, differ by less than these.
#define GRID_CALM_SPIN 0.3f
#define GRID_CALM_SPEED 0.5f

/// Metres. Soft contacts would part a deeper overlap than this fast enough to throw a stack, so it
/// has a strain of 1 whatever its load.
#define GRID_DEEP_OVERLAP 0.05f

// Radians. A rigid angle may give far less than a limit, since it is the root of a lever.
#define GRID_ANGLE_GIVE 0.0005f
#define GRID_LIMIT_GIVE 0.02f

/// A joint's strain for each metre or radian that one of its rows gives.
static inline float grid_strain_per_unit(bool is_linear, bool is_limit)
{
    if (is_linear) {
        return 1 / GRID_LINEAR_SLOP;
    }
    return is_limit ? 1 / GRID_LIMIT_GIVE : 1 / GRID_ANGLE_GIVE;
}

/// Rounds down. It gives 0 for NaN.
static inline uint32_t grid_strain_of(float multiples)
{
    return multiples >= 1 ? (uint32_t)swg_min(multiples, GRID_MAX_STRAIN) : 0;
}

static inline uint32_t grid_strain_in(uint32_t flags)
{
    return (flags & GRID_CONTACT_STRAIN) >> GRID_STRAIN_SHIFT;
}

static inline uint32_t grid_with_strain(uint32_t flags, uint32_t strain)
{
    return (flags & ~(uint32_t)GRID_CONTACT_STRAIN) | strain << GRID_STRAIN_SHIFT;
}

/// Strain rises by at most 1 in a step, so that a lasting load counts for more than a blow.
static inline uint32_t grid_next_strain(uint32_t strain, float multiples)
{
    return grid_min(grid_strain_of(multiples), strain + 1);
}

/// How far a soft constraint gives under a unit impulse in each substep, for a unit effective mass.
static inline float grid_compliance_of(grid_softness soft)
{
    return 1 / (soft.stiffness * soft.bias_rate);
}

/// How far a contact may sink. For one with a single point, it is the most that any may.
float grid_max_sinking(const grid_contacts *table, uint32_t index);

/// At the start of a step.
bool grid_is_calm(const grid_state *state, const grid_contact *contact);

/// After the last substep: sets the strain of an island's members.
void grid_predict_strain(const grid_world *world, const grid_island *island);

#endif
