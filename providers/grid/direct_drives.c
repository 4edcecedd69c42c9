// A motor joint bounds the length of its force, but the LCP can bound only each row by itself. So
// the joint's axis is turned until the whole force lies along its first row, and that row's bound
// is then the right one.
//
// With an impulse p, a slip v and any mass m, the law is p = cap(p - m·v), where cap() shortens a
// vector to the bound P: either nothing slips, or the force is at its bound and opposes the slip.
// Each solve is a step of Newton's method on that. The axis is turned along w = p - m·v. If w is
// longer than P, a slip across the axis turns w, and so p. To first order the second row is then a
// damper of stiffness m·P/(|w| - P), which comes to P/|v|.
#include "direct_rows.h"
#include "joints.h"

// Radians. A force at its bound may point this far from where it should.
#define ANGLE_TOLERANCE 0.02

// What a motor joint's two rows ask for: w, in their frame, and how far it is past the bound.
typedef struct wish {
    double along, across, length, excess;
} wish;

// Half the harmonic mean of the rows' masses, which does not depend on the axis.
static double mass_of(const grid_lcp_row *rows)
{
    return 1 / grid_larger(rows[0].inverse_mass + rows[1].inverse_mass, GRID_MIN_INVERSE_MASS);
}

static wish wish_of(const grid_world *world, const grid_island *island, const grid_member *member)
{
    const grid_lcp_row *rows = &island->lcp.rows[member->first_row];
    const grid_role *roles = &island->roles[member->first_row];
    sw_vec2 goal = grid_driven_velocity(&grid_joint_of(world, member)->def);
    double w[2];
    for (int i = 0; i < 2; i++) {
        double slip = grid_lcp_speed(&rows[i], island->lcp.velocities) + roles[i].drive +
                      roles[i].curvature - (i ? goal.y : goal.x);
        w[i] = rows[i].impulse - mass_of(rows) * slip;
    }
    double length = sqrt(w[0] * w[0] + w[1] * w[1]);
    return (wish){w[0], w[1], length, length - rows[0].high};
}

// Gives the components of a vector along a frame that has turned.
static void turn_components(double *along, double *across, sw_rot turn)
{
    double x = *along;
    *along = turn.c * x + turn.s * *across;
    *across = turn.c * *across - turn.s * x;
}

static void steer(const grid_world *world, grid_island *island, const grid_member *member, wish w)
{
    grid_lcp_row *rows = &island->lcp.rows[member->first_row];
    grid_role *roles = &island->roles[member->first_row];
    sw_provider_joint *def = &grid_joint_of(world, member)->def;
    if (w.length > 0) {
        grid_joint_sim *sim = &world->graph.joint_sims.items[member->edge];
        sw_rot turn = {(float)(w.along / w.length), (float)(w.across / w.length)};
        def->axis = swg_normalize(swg_rotate(turn, def->axis));
        sim->axis = swg_normalize(swg_rotate(turn, sim->axis));
        turn_components(&rows[0].impulse, &rows[1].impulse, turn);
        turn_components(&rows[0].preload, &rows[1].preload, turn);
        grid_place_joint_rows(world, island, member);
    }
    sw_vec2 goal = grid_driven_velocity(def);
    roles[0].rate = goal.x;
    roles[1].rate = goal.y;
    rows[0].state = w.excess > 0 ? GRID_LCP_HIGH : GRID_LCP_HOLDS;
    rows[1].state = GRID_LCP_HOLDS;
    if (w.excess > 0) {
        rows[1].preload = 0;
        rows[1].stiffness =
            grid_smaller(rows[1].stiffness, mass_of(rows) * rows[0].high / w.excess);
    }
}

static bool is_drive(const grid_island *island, const grid_member *member)
{
    return island->roles[member->first_row].kind == GRID_ROLE_DRIVE;
}

void grid_steer_drives(const grid_world *world, grid_island *island)
{
    GRID_EACH_MEMBER (member, world, island->first_joint) {
        if (is_drive(island, member)) {
            steer(world, island, member, wish_of(world, island, member));
        }
    }
}

// A solve was right if it left the impulse at cap(w), to within what is not worth another.
static bool is_right(const grid_island *island, const grid_member *member, wish w)
{
    const grid_lcp_row *rows = &island->lcp.rows[member->first_row];
    double share = w.excess > 0 ? rows[0].high / w.length : 1;
    double wrong =
        fabs(share * w.along - rows[0].impulse) + fabs(share * w.across - rows[1].impulse);
    double allowed = mass_of(rows) * island->lcp.tolerance;
    return w.excess > 0
               ? wrong <= allowed || (wrong <= ANGLE_TOLERANCE * rows[0].high &&
                                      fabs(rows[1].impulse) <= ANGLE_TOLERANCE * rows[0].high)
               : wrong <= allowed;
}

bool grid_correct_drives(const grid_world *world, grid_island *island)
{
    bool any = false;
    GRID_EACH_MEMBER (member, world, island->first_joint) {
        if (is_drive(island, member)) {
            wish w = wish_of(world, island, member);
            if (!is_right(island, member, w)) {
                steer(world, island, member, w);
                any = true;
            }
        }
    }
    return any;
}
