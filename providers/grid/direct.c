// The direct solver's substep. It finds the velocities with which every constraint of an island
// will be as it is now at the end of the substep: gaps may close, but nothing else changes. There
// is no bias, so nothing is a spring and nothing gains energy; direct_positions.c takes out errors.
//
// Turning bends a joint's path, so its rows aim at the chord and not the tangent. That is the SHAKE
// method of molecular dynamics, and it is why a swinging chain loses no energy. The bend depends on
// the velocities, so the solve is repeated until they agree.
//
// The impulses go into a slot's velocity but not its `unconstrained`, so integrate_velocities()
// warm-starts them as it does all others, and soft constraints on the same bodies feel them.
#include "direct_rows.h"
#include "joints.h"
#include "strain.h"

// Metres a second, or radians a second: the errors that are not worth another solve.
#define SPEED_TOLERANCE 5e-4
#define CURVATURE_TOLERANCE 5e-3f
#define RELAX_TOLERANCE 1e-2

// Per second: the share of a gap within a contact's skin that may close.
#define SKIN_RATE 5

// See preload_share().
#define FORGETFUL_SHARE 0.9
#define STEADY_SHARE 0.999

// A freedom that no impulse changes has this many times the inertia of its whole island.
#define IMMOVABLE_RATIO 1e9

enum {
    MAX_ROUNDS = 4,    ///< Solves in a substep, to settle the curvatures, loans and drives.
    MAX_FALLBACKS = 2, ///< Of those, the most that may need the slow method.
};

static void measure_arms(const grid_world *world, grid_member *joint)
{
    const grid_joint_sim *sim = &world->joints.sims.items[joint->edge];
    uint32_t type = grid_joint_of(world, joint)->def.type;
    bool slides =
        type == SW_JOINT_PRISMATIC || type == SW_JOINT_WHEEL || type == SW_JOINT_MOTOR_JOINT;
    joint->arms[0] = swg_length(slides ? swg_add(sim->r_a, sim->anchor_offset) : sim->r_a);
    joint->arms[1] = swg_length(sim->r_b);
}

static void load_bodies(const grid_world *world, grid_island *island)
{
    grid_lcp *lcp = &island->lcp;
    uint32_t count = lcp->matrix.count;
    sw_aabb bounds = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = island->bodies[i].slot;
        const grid_body *body = &world->state.bodies.items[world->graph.body_of.items[slot]];
        const grid_twist *v = &world->graph.slots.velocity[slot];
        double mass = 1.0 / body->inverse_mass;
        double inertia = body->inverse_inertia > 0 ? 1.0 / body->inverse_inertia : 0;
        float max_spin = body->flags & GRID_BODY_FAST_ROTATION ? INFINITY : SW_MAX_TURN / world->dt;
        island->bodies[i] = (grid_direct_body){slot, max_spin, .inertia = inertia};
        lcp->masses[i][0] = lcp->masses[i][1] = mass;
        lcp->masses[i][2] = inertia;
        lcp->velocities[i][0] = body->velocity.x;
        lcp->velocities[i][1] = body->velocity.y;
        lcp->velocities[i][2] = swg_clamp(body->angular_velocity, -max_spin, max_spin);
        island->mass += mass;
        if (world->graph.slots.gain) {
            const grid_twist *gain = &world->graph.slots.gain[slot];
            island->weight += mass * swg_length(sw_v2(gain->x, gain->y));
        }
        float speed = swg_length(sw_v2(v->x, v->y)) + fabsf(v->angle) * body->max_extent;
        island->speed = grid_larger(island->speed, speed);
        float gyration = (float)sqrt(inertia / mass);
        sw_vec2 center = swg_to_world(body->pose, body->center);
        bounds = swg_aabb_union(bounds, swg_aabb_grow((sw_aabb){center, center}, gyration));
    }
    island->radius = swg_max(swg_length(swg_sub(bounds.max, bounds.min)), GRID_LINEAR_SLOP);
    // A small body can be far from the anchor that it turns about.
    GRID_EACH_MEMBER (member, world, island->first_joint) {
        measure_arms(world, member);
        for (int side = 0; side < 2; side++) {
            if (member->columns[side] < count) {
                island->radius = grid_larger(island->radius, member->arms[side]);
            }
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        if (island->bodies[i].inertia == 0) {
            island->bodies[i].inertia = lcp->masses[i][2] =
                IMMOVABLE_RATIO * island->mass * island->radius * island->radius;
        }
    }
    island->bodies[count] = (grid_direct_body){0};
    for (int c = 0; c < GRID_FREEDOMS; c++) {
        lcp->velocities[count][c] = 0;
    }
}

// Changes the share of a slot's velocity that is the island's doing.
static void apply(const grid_world *world, grid_direct_body *body, const grid_vec3 change)
{
    grid_twist *v = &world->graph.slots.velocity[body->slot];
    grid_twist applied = {.x = (float)change[0], .y = (float)change[1]};
    applied.angle = world->graph.slots.delta[body->slot].inverse_inertia > 0 ? (float)change[2] : 0;
    v->x += applied.x - body->applied.x;
    v->y += applied.y - body->applied.y;
    v->angle += applied.angle - body->applied.angle;
    body->applied = applied;
}

// The velocity that a body would have without the island's rows.
static void read_unconstrained(const grid_world *world, const grid_direct_body *body, grid_vec3 out)
{
    const grid_twist *v = &world->graph.slots.velocity[body->slot];
    out[0] = (double)v->x - body->applied.x;
    out[1] = (double)v->y - body->applied.y;
    out[2] = (double)v->angle - body->applied.angle;
}

static void store_results(const grid_world *world, const grid_island *island)
{
    const grid_lcp *lcp = &island->lcp;
    for (uint32_t i = 0; i < lcp->matrix.count; i++) {
        grid_vec3 change;
        read_unconstrained(world, &island->bodies[i], change);
        for (int c = 0; c < GRID_FREEDOMS; c++) {
            change[c] = lcp->velocities[i][c] - change[c];
        }
        apply(world, &island->bodies[i], change);
    }
    for (uint32_t i = 0; i < lcp->row_count; i++) {
        if (island->roles[i].stored) {
            *island->roles[i].stored = island->roles[i].sign * (float)lcp->rows[i].impulse;
        }
    }
}

GRID_FORCE_INLINE void add_impulse(grid_twist *sum, const grid_row *row, float impulse)
{
    sum->x += row->direction.x * impulse;
    sum->y += row->direction.y * impulse;
    sum->angle += swg_is_zero(row->direction) ? impulse : 0;
}

static void add_reaction(const grid_joint_sim *sim, grid_joint *joint, float inverse_dt)
{
    grid_twist sum = {0};
    for (uint32_t i = 0; i < sim->rigid_count; i++) {
        add_impulse(&sum, &sim->rows[i], joint->rigid[i]);
    }
    if (sim->flags) {
        add_impulse(&sum, &sim->rows[GRID_FREE_ROW], joint->spring + joint->lower + joint->upper);
        add_impulse(&sum, &sim->rows[GRID_MOTOR_ROW], joint->motor);
    }
    joint->force += swg_length(sw_v2(sum.x, sum.y)) * inverse_dt;
    joint->torque += fabsf(sum.angle) * inverse_dt;
}

// Adds a substep's impulses to the contacts' totals and the joints' reactions.
static void record(const grid_world *world, const grid_island *island)
{
    GRID_EACH_MEMBER (member, world, island->first_joint) {
        add_reaction(&world->joints.sims.items[member->edge], grid_joint_of(world, member),
                     1 / world->dt);
    }
    GRID_EACH_MEMBER (member, world, island->first_contact) {
        uint32_t index = world->graph.constraints.items[member->edge].contact;
        const grid_lcp_row *first = &island->lcp.rows[member->first_row];
        world->state.live.all.items[index].total_impulse +=
            (float)(first->impulse + (first->twin ? first[1].impulse : 0));
    }
}

// ---- Solving ----

static double load_of(const grid_island *island)
{
    double sum = 0;
    GRID_EACH_ROW (row, &island->lcp) {
        sum += fabs(row->impulse) / grid_reach_of(island, &row->jacobian);
    }
    return sum;
}

// A gap may close in this substep, but no more. Within a contact's skin it closes only gently.
// Rigid bodies lose almost nothing by rocking from corner to corner, so a tower would never settle.
static double closing_speed(const grid_world *world, const grid_lcp_row *row, const grid_role *role)
{
    float gap = row->jacobian.position;
    if (gap <= role->slack) {
        return 0;
    }
    return gap < role->skin ? gap * SKIN_RATE : gap / world->substep;
}

static void aim_rows(const grid_world *world, const grid_island *island)
{
    for (uint32_t i = 0; i < island->lcp.row_count; i++) {
        grid_lcp_row *row = &island->lcp.rows[i];
        const grid_role *role = &island->roles[i];
        double speed = 0;
        switch (role->kind) {
        case GRID_ROLE_CONTACT:
        case GRID_ROLE_LIMIT:
            speed = -closing_speed(world, row, role);
            break;
        case GRID_ROLE_FRICTION:
        case GRID_ROLE_MOTOR:
        case GRID_ROLE_DRIVE:
            speed = role->rate;
            break;
        case GRID_ROLE_SPRING:
            speed = -role->rate * row->jacobian.position;
            break;
        case GRID_ROLE_SWAY:
            continue;
        default:
            break;
        }
        row->target = speed - role->curvature - role->drive;
    }
}

// The share of its last impulse that a row starts from. With all of it, the row does not creep at
// all under a steady load. But redundant rows would then keep for ever any stress between them, so
// joints forget fast, and so do contacts that hold more than the island's weight can account for.
// direct_positions.c takes out the creep, except that of friction.
static double preload_share(const grid_island *island, const grid_lcp_row *row,
                            const grid_role *role)
{
    if (role->kind == GRID_ROLE_SPRING || role->kind == GRID_ROLE_SWAY) {
        return 0;
    }
    if (role->kind != GRID_ROLE_CONTACT && role->kind != GRID_ROLE_FRICTION) {
        return FORGETFUL_SHARE;
    }
    if (fabs(row->impulse) > 2 * island->weight) {
        return FORGETFUL_SHARE;
    }
    return role->kind == GRID_ROLE_FRICTION ? 1 : STEADY_SHARE;
}

static void begin_substep(const grid_world *world, grid_island *island)
{
    grid_lcp *lcp = &island->lcp;
    for (uint32_t i = 0; i < lcp->matrix.count; i++) {
        read_unconstrained(world, &island->bodies[i], lcp->unconstrained[i]);
    }
    grid_lend(world, island);
    for (uint32_t i = 0; i < lcp->row_count; i++) {
        grid_lcp_row *row = &lcp->rows[i];
        const grid_role *role = &island->roles[i];
        row->preload = row->stiffness > 0 ? preload_share(island, row, role) * row->impulse : 0;
        if (role->kind == GRID_ROLE_CONTACT && role->drive != 0) {
            row->high = grid_max_drive(island, &row->jacobian, role->drive);
        }
    }
}

void grid_direct_start(const grid_world *world, uint32_t index)
{
    grid_island *island = &world->direct.islands.items[index];
    grid_lcp *lcp = &island->lcp;
    lcp->tolerance = SPEED_TOLERANCE;
    GRID_EACH_MEMBER (member, world, island->first_joint) {
        grid_load_joint_sim(world, member->edge, &world->joints.sims.items[member->edge]);
    }
    load_bodies(world, island);
    grid_load_rows(world, island);
    grid_place_rows(world, island);
    for (uint32_t i = 0; i <= lcp->matrix.count; i++) {
        lcp->changes[i][0] = lcp->changes[i][1] = lcp->changes[i][2] = 0;
    }
    for (uint32_t i = 0; i < lcp->row_count; i++) {
        grid_lcp_push(&lcp->rows[i], lcp->rows[i].impulse, lcp->changes);
    }
    for (uint32_t i = 0; i < lcp->matrix.count; i++) {
        for (int c = 0; c < GRID_FREEDOMS; c++) {
            lcp->changes[i][c] /= lcp->masses[i][c];
        }
        apply(world, &island->bodies[i], lcp->changes[i]);
    }
}

// A motor joint's force may point a little wrong when the rounds run out, but must not be too
// great.
static void cap_drives(const grid_world *world, grid_island *island)
{
    for (int i = 0; island->has_drives && i < MAX_ROUNDS && grid_cap_drives(world, island); i++) {
        grid_lcp_solve(&island->lcp);
    }
}

void grid_direct_solve(const grid_world *world, uint32_t index)
{
    grid_island *island = &world->direct.islands.items[index];
    // No body moves between grid_direct_start() and the first substep.
    if (island->substeps > 0) {
        record(world, island);
        grid_place_rows(world, island);
    }
    begin_substep(world, island);
    // The first substep has only the last step's impulses, which the second's then replace.
    double load = load_of(island);
    island->least_load = island->substeps > 1 ? grid_smaller(island->least_load, load) : load;
    if (island->has_drives) {
        grid_steer_drives(world, island);
    }
    grid_curve_rows(world, island);
    for (int round = 1, fallbacks = 0;; round++) {
        aim_rows(world, island);
        fallbacks += !grid_lcp_solve(&island->lcp);
        if (round == MAX_ROUNDS || fallbacks == MAX_FALLBACKS) {
            break;
        }
        // The curvatures wait until the inertias are right, as the spins are wild until then.
        if (grid_lend_more(world, island)) {
            continue;
        }
        bool has_turned = island->has_drives && grid_correct_drives(world, island);
        if (grid_curve_rows(world, island) <= CURVATURE_TOLERANCE && !has_turned) {
            break;
        }
    }
    cap_drives(world, island);
    island->substeps++;
    grid_keep_loans(world, island);
    store_results(world, island);
}

// A body that closed a gap in the last substep still has the speed with which it did. This solves
// that substep again with the gap gone, so that the step reports the whole of the impact. It also
// gives rigid joints the last word over soft contacts.
static void relax(const grid_world *world, grid_island *island)
{
    grid_lcp *lcp = &island->lcp;
    bool is_needed = island->is_partial;
    for (uint32_t i = 0; i < lcp->row_count; i++) {
        grid_lcp_row *row = &lcp->rows[i];
        const grid_role *role = &island->roles[i];
        if ((role->kind == GRID_ROLE_CONTACT || role->kind == GRID_ROLE_LIMIT) &&
            row->impulse > 0) {
            double speed = closing_speed(world, row, role);
            row->target += speed;
            is_needed = is_needed || speed > RELAX_TOLERANCE;
        }
    }
    if (!is_needed) {
        return;
    }
    // The hook and soft constraints may have changed the velocities since.
    for (uint32_t i = 0; i < lcp->matrix.count; i++) {
        const grid_twist *v = &world->graph.slots.velocity[island->bodies[i].slot];
        double own_share = island->bodies[i].inertia / lcp->masses[i][2];
        lcp->unconstrained[i][0] += v->x - lcp->velocities[i][0];
        lcp->unconstrained[i][1] += v->y - lcp->velocities[i][1];
        lcp->unconstrained[i][2] += own_share * (v->angle - lcp->velocities[i][2]);
    }
    grid_lcp_solve(lcp);
    cap_drives(world, island);
    store_results(world, island);
}

// Marks each contact at which a kinematic body has pushed as hard as it may, so that the island
// goes back to soft contacts. Returns whether there is any.
static bool mark_crushes(const grid_world *world, const grid_island *island)
{
    bool any = false;
    GRID_EACH_MEMBER (member, world, island->first_contact) {
        const grid_lcp_row *first = &island->lcp.rows[member->first_row];
        if (first->impulse >= first->high ||
            first[first->twin].impulse >= first[first->twin].high) {
            uint32_t index = world->graph.constraints.items[member->edge].contact;
            world->state.live.all.items[index].flags |= GRID_CONTACT_CRUSHING;
            any = true;
        }
    }
    return any;
}

// A blow is over by the next step, but would warm-start it, and if the island is soft by then, no
// pass could take so much back. Scaling all the impulses alike keeps the bodies in balance.
static void forget_blow(const grid_island *island, bool is_crushed)
{
    double load = load_of(island);
    double lasting = is_crushed ? 0 : 2 * (island->least_load + island->weight);
    for (uint32_t i = 0; load > lasting && i < island->lcp.row_count; i++) {
        if (island->roles[i].stored) {
            *island->roles[i].stored *= (float)(lasting / load);
        }
    }
}

void grid_direct_finish(const grid_world *world, uint32_t index)
{
    grid_island *island = &world->direct.islands.items[index];
    relax(world, island);
    record(world, island);
    forget_blow(island, mark_crushes(world, island));
    grid_predict_strain(world, island);
    grid_correct_positions(world, island);
}
