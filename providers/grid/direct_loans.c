// A force F that pulls at an arm r turns its body back into line, as a spring of stiffness F·r
// would. That is geometric stiffness (Tournier, Nesme, Gilles and Faure, 2015). For a light link
// under a heavy load, that spring is too fast for a substep h, and the chain shakes itself apart.
// So the link is lent enough inertia to slow it, of the order of h²·F·r. Damping would also calm
// it, but would drain the swing. A distance joint sways in the same way, and is lent mass across.
//
// A loan keeps its speed from one substep to the next, and whatever is added to it starts at rest.
// Lending therefore never adds energy, however wildly a link spins when the load comes on.
#include "direct_rows.h"

// A body is lent inertia up to this many times h²·F·r. A quarter would be just stable.
#define MARGIN 2.0

// A body whose spin would be 1 + x times its cap has its inertia multiplied by MIN_BRAKE +
// BRAKE_PER_EXCESS·x. That is more than a free body would need, since its neighbours drive it.
#define MIN_BRAKE 1.05
#define BRAKE_PER_EXCESS 8

// The index of a joint's sway row, which is its last, or SWI_NONE.
static uint32_t sway_row_of(const grid_island *island, const grid_member *member)
{
    uint32_t last = member->first_row + member->row_count - 1;
    return island->roles[last].kind == GRID_ROLE_SWAY ? last : SWI_NONE;
}

void grid_find_needs(const grid_world *world, const grid_island *island, double share)
{
    for (uint32_t i = 0; i <= island->lcp.matrix.count; i++) {
        island->bodies[i].needed = 0;
    }
    GRID_EACH_MEMBER (member, world, island->first_joint) {
        const grid_joint_sim *sim = &world->joints.sims.items[member->edge];
        uint32_t sway = sway_row_of(island, member);
        double x = 0;
        double y = 0;
        for (uint32_t i = member->first_row;
             i < grid_min(member->first_row + member->row_count, sway); i++) {
            const grid_lcp_row *row = &island->lcp.rows[i];
            x += row->impulse * row->jacobian.direction.x;
            y += row->impulse * row->jacobian.direction.y;
        }
        double pull = share * sqrt(x * x + y * y);
        for (int side = 0; side < 2; side++) {
            island->bodies[member->columns[side]].needed += pull * member->arms[side];
        }
        if (sway != SWI_NONE) {
            float length = swg_max(sim->rows[GRID_FREE_ROW].position, GRID_LINEAR_SLOP);
            island->roles[sway].mass = (float)(pull / length);
        }
    }
}

// Changes the size of a loan, and returns its momentum.
static double resize(grid_loan *loan, double mass)
{
    mass = grid_larger(mass, 0);
    double momentum = grid_smaller(mass, loan->mass) * loan->speed;
    *loan = (grid_loan){(float)mass, mass > 0 ? (float)(momentum / mass) : 0};
    return momentum;
}

// The mass that moves when a distance joint sways, with what is lent.
static double sway_mass(const grid_lcp_row *row)
{
    return row->stiffness + 1 / grid_larger(row->inverse_mass, GRID_MIN_INVERSE_MASS);
}

// The row pulls the joint's speed across toward the loan's, as a mass that moved with it would.
static void lend_sway(grid_island *island, uint32_t index, grid_loan *loan)
{
    grid_lcp_row *row = &island->lcp.rows[index];
    resize(loan, row->inverse_mass > 0 ? island->roles[index].mass - 1.0 / row->inverse_mass : 0);
    row->stiffness = loan->mass;
    row->target = loan->speed - island->roles[index].drive;
}

static void set_inertia(grid_lcp *lcp, uint32_t column, double inertia, double momentum)
{
    lcp->unconstrained[column][2] = momentum / inertia;
    lcp->is_factored = lcp->is_factored && lcp->masses[column][2] == inertia;
    lcp->masses[column][2] = inertia;
}

void grid_lend(const grid_world *world, grid_island *island)
{
    grid_find_needs(world, island, MARGIN * world->substep);
    GRID_EACH_MEMBER (member, world, island->first_joint) {
        grid_joint *joint = grid_joint_of(world, member);
        // A body's joints all keep its loan, but a new one has none yet.
        for (int side = 0; side < 2; side++) {
            grid_loan *loan = &island->bodies[member->columns[side]].loan;
            *loan = joint->spins[side].mass > loan->mass ? joint->spins[side] : *loan;
        }
        if (sway_row_of(island, member) != SWI_NONE) {
            lend_sway(island, sway_row_of(island, member), &joint->sway);
        }
    }
    for (uint32_t i = 0; i < island->lcp.matrix.count; i++) {
        grid_direct_body *body = &island->bodies[i];
        double momentum = resize(&body->loan, body->needed - body->inertia);
        momentum += body->inertia * island->lcp.unconstrained[i][2];
        set_inertia(&island->lcp, i, body->inertia + body->loan.mass, momentum);
    }
}

// When a rope snaps taut its load jumps, and the loans for the last load are far too small. A body
// that would turn too fast is braked here too: cutting its turn afterwards would tear it
// from its joints.
bool grid_lend_more(const grid_world *world, grid_island *island)
{
    grid_lcp *lcp = &island->lcp;
    bool any = false;
    grid_find_needs(world, island, MARGIN * world->substep);
    for (uint32_t i = 0; i < lcp->matrix.count; i++) {
        grid_direct_body *body = &island->bodies[i];
        double inertia = lcp->masses[i][2];
        double spin = lcp->velocities[i][2];
        if (body->needed > 2 * inertia) {
            body->loan.mass = (float)(body->needed - body->inertia);
            set_inertia(lcp, i, body->needed, inertia * lcp->unconstrained[i][2]);
            any = true;
        } else if (fabs(spin) > body->max_spin) {
            double brake = MIN_BRAKE + BRAKE_PER_EXCESS * (fabs(spin) / body->max_spin - 1);
            set_inertia(lcp, i, brake * inertia, inertia * lcp->unconstrained[i][2]);
            any = true;
        }
    }
    GRID_EACH_MEMBER (member, world, island->first_joint) {
        uint32_t sway = sway_row_of(island, member);
        if (sway != SWI_NONE && island->roles[sway].mass > 2 * sway_mass(&lcp->rows[sway])) {
            lend_sway(island, sway, &grid_joint_of(world, member)->sway);
            any = true;
        }
    }
    return any;
}

void grid_keep_loans(const grid_world *world, const grid_island *island)
{
    const grid_lcp *lcp = &island->lcp;
    for (uint32_t i = 0; i < lcp->matrix.count; i++) {
        island->bodies[i].loan.speed = (float)lcp->velocities[i][2];
    }
    GRID_EACH_MEMBER (member, world, island->first_joint) {
        grid_joint *joint = grid_joint_of(world, member);
        joint->spins[0] = island->bodies[member->columns[0]].loan;
        joint->spins[1] = island->bodies[member->columns[1]].loan;
        uint32_t sway = sway_row_of(island, member);
        if (sway != SWI_NONE) {
            joint->sway.speed = (float)grid_lcp_speed(&lcp->rows[sway], lcp->velocities) +
                                island->roles[sway].drive;
        }
    }
}
