// A motor joint bounds the length of its force, but the LCP can bound only each row by itself. So
// the joint's axis is turned until the whole force lies along its first row, and that row's bound
// is then the right one.
//
// With an impulse p, a slip v and any mass m, the law is p = cap(p - m·v), where cap() shortens a
// vector to the bound P: either nothing slips, or the force is at its bound and opposes the slip.
// Each solve is a step of Newton's method on that. The axis is turned along w = p - m·v. If w is
// longer than P, a slip across the axis turns w, and so p. To first order the second row is then a
// damper of stiffness m·P/(|w| - P), which comes to P/|v|. Too small an m would turn the axis too
// slowly, while too large a one does little harm, so it is the mass of the whole island.
#include "direct_rows.h"
#include "joints.h"

// A share of the force that is not worth another solve.
#define FORCE_TOLERANCE 0.003

// What a motor joint's two rows ask for: w, in their frame, and how far it is past the bound.
typedef struct wish {
    double along, across, length, excess;
} wish;

static wish wish_of(const grid_world *world, const grid_island *island, const grid_member *member)
{
    const grid_lcp_row *rows = &island->lcp.rows[member->first_row];
    const grid_role *roles = &island->roles[member->first_row];
    sw_vec2 goal = grid_driven_velocity(&grid_joint_of(world, member)->def);
    double w[2];
    for (int i = 0; i < 2; i++) {
        double slip = grid_lcp_speed(&rows[i], island->lcp.velocities) + roles[i].drive +
                      roles[i].curvature - (i ? goal.y : goal.x);
        w[i] = rows[i].impulse - island->mass * slip;
    }
    double length = sqrt(w[0] * w[0] + w[1] * w[1]);
    return (wish){w[0], w[1], length, length - roles[0].bound};
}

// Gives the components of a vector along a frame that has turned.
static void turn_components(double *along, double *across, sw_rot turn)
{
    double x = *along;
    *along = turn.c * x + turn.s * *across;
    *across = turn.c * *across - turn.s * x;
}

static void bound_rows(grid_lcp_row *rows, double along, double across)
{
    rows[0].high = along;
    rows[0].low = -along;
    rows[1].high = across;
    rows[1].low = -across;
}

static void steer(const grid_world *world, grid_island *island, const grid_member *member, wish w)
{
    grid_lcp_row *rows = &island->lcp.rows[member->first_row];
    grid_role *roles = &island->roles[member->first_row];
    sw_provider_joint *def = &grid_joint_of(world, member)->def;
    if (w.length > 0) {
        grid_joint_sim *sim = &world->joints.sims.items[member->edge];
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
    bound_rows(rows, roles[0].bound, roles[0].bound);
    rows[0].state = w.excess > 0 ? GRID_LCP_HIGH : GRID_LCP_HOLDS;
    rows[1].state = GRID_LCP_HOLDS;
    if (w.excess > 0) {
        rows[1].preload = 0;
        rows[1].stiffness = grid_smaller(rows[1].stiffness, island->mass * rows[0].high / w.excess);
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
    double wrong = fabs(share * w.along - rows[0].impulse) +
                   fabs(share * w.across - rows[1].impulse) - FORCE_TOLERANCE * share * w.length;
    return wrong * (rows[0].inverse_mass + rows[1].inverse_mass) <= island->lcp.tolerance;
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

bool grid_cap_drives(const grid_world *world, const grid_island *island)
{
    bool any = false;
    GRID_EACH_MEMBER (member, world, island->first_joint) {
        if (!is_drive(island, member)) {
            continue;
        }
        grid_lcp_row *rows = &island->lcp.rows[member->first_row];
        double bound = island->roles[member->first_row].bound;
        double length = sqrt(rows[0].impulse * rows[0].impulse + rows[1].impulse * rows[1].impulse);
        if (length > (1 + FORCE_TOLERANCE) * bound) {
            bound_rows(rows, fabs(rows[0].impulse) * bound / length,
                       fabs(rows[1].impulse) * bound / length);
            any = true;
        }
    }
    return any;
}
