// Writes an island's contacts and joints as rows of its LCP, and keeps them up to date.
#include "direct_rows.h"

#include "contacts.h"
#include "joint_rows.h"
#include "joints.h"
#include "rolling.h"
#include "strain.h"

#include <float.h>

// A row is no more than this many times as stiff as its own bodies are heavy, or their masses would
// be lost in rounding.
#define MAX_STIFFNESS_RATIO 1e11

// Metres or radians: the rounding error of a gap, and what each metre from the origin adds to it.
#define SLACK 2e-5f
#define SLACK_PER_METRE (2 * (float)SWG_FLOAT_SPACING)

// Metres. See closing_speed() in direct.c.
#define MAX_SKIN 0.0015f

// See grid_max_drive(). The second is in metres a second.
#define DRIVE_MARGIN 4
#define MIN_DRIVE_SPEED 1

// A stored friction impulse within this share of its bound was sliding.
#define SLIDING_SHARE 0.99

// Radians in half a substep. A body or a row that turns further is not followed round its curve,
// which could add energy. It then loses some instead.
#define MAX_HALF_TURN 0.25f

static const grid_twist at_rest = {0};

// ---- Loading ----

uint32_t grid_count_joint_rows(const sw_provider_joint *def)
{
    uint32_t flags = grid_joint_flags(def);
    return grid_count_rigid_rows(def->type, flags) + (flags & SW_JOINT_SPRING ? 1U : 0U) +
           (flags & SW_JOINT_MOTOR ? 1U : 0U) + (flags & SW_JOINT_LIMIT ? 2U : 0U) +
           (def->type == SW_JOINT_DISTANCE ? 1U : 0U);
}

uint32_t grid_count_contact_rows(const grid_contacts *table, uint32_t index)
{
    uint32_t flags = table->all.items[index].flags;
    bool has_friction = (flags & GRID_CONTACT_ANGULAR) && table->angulars.items[index].friction > 0;
    return (flags & GRID_CONTACT_TWO_POINTS ? 2U : 1U) + has_friction +
           (flags & GRID_CONTACT_ROLLING ? 1U : 0U);
}

// Adds a member's rows one by one.
typedef struct row_writer {
    const grid_island *island;
    grid_lcp_row blank;
    uint32_t next;
} row_writer;

static row_writer writer_for(const grid_island *island, const grid_member *member)
{
    const grid_sparse *matrix = &island->lcp.matrix;
    uint32_t a = member->columns[0];
    uint32_t b = member->columns[1];
    uint32_t later = a > b ? a : b;
    uint32_t block = later < matrix->count ? grid_sparse_find(matrix, later, grid_min(a, b)) : 0;
    return (row_writer){island, {.a = a, .b = b, .block = block}, member->first_row};
}

static grid_lcp_row *add_row(row_writer *writer, grid_role role, double low, double high)
{
    grid_lcp_row *row = &writer->island->lcp.rows[writer->next];
    writer->island->roles[writer->next++] = role;
    *row = writer->blank;
    row->low = low;
    row->high = high;
    row->impulse = role.stored ? role.sign * *role.stored : 0;
    if (row->impulse <= SLIDING_SHARE * low || row->impulse >= SLIDING_SHARE * high) {
        row->state = row->impulse > 0 ? GRID_LCP_HIGH : GRID_LCP_LOW;
    }
    return row;
}

// The bound on a motor's impulse in a substep.
static double motor_bound(const grid_world *world, const grid_island *island, const grid_row *row,
                          float speed, float max_force)
{
    return grid_smaller(grid_max_drive(island, row, speed), (double)max_force * world->substep);
}

static void load_motor_joint(const grid_world *world, grid_island *island,
                             const grid_member *member)
{
    const grid_row *rows = world->joints.sims.items[member->edge].rows;
    grid_joint *joint = grid_joint_of(world, member);
    const sw_provider_joint *def = &joint->def;
    row_writer writer = writer_for(island, member);
    double most =
        motor_bound(world, island, &rows[0], swg_length(def->motor_velocity), def->max_force);
    for (uint16_t i = 0; i < 2; i++) {
        add_row(
            &writer,
            (grid_role){GRID_ROLE_DRIVE, i, 1, .bound = (float)most, .stored = &joint->rigid[i]},
            -most, most);
    }
    grid_role turn = {GRID_ROLE_MOTOR, 2, 1, .rate = def->motor_speed, .stored = &joint->rigid[2]};
    most = motor_bound(world, island, &rows[2], def->motor_speed, def->max_torque);
    add_row(&writer, turn, -most, most);
    island->has_drives = true;
}

static void load_joint(const grid_world *world, const grid_island *island,
                       const grid_member *member)
{
    const grid_joint_sim *sim = &world->joints.sims.items[member->edge];
    grid_joint *joint = &world->state.joints.items[sim->joint];
    const sw_provider_joint *def = &joint->def;
    row_writer writer = writer_for(island, member);
    for (uint16_t i = 0; i < sim->rigid_count; i++) {
        grid_role rigid = {GRID_ROLE_RIGID, i, 1, .slack = SLACK, .stored = &joint->rigid[i]};
        add_row(&writer, rigid, -INFINITY, INFINITY);
    }
    if (sim->flags & SW_JOINT_SPRING) {
        grid_role spring = {
            GRID_ROLE_SPRING,        GRID_FREE_ROW, 1, sim->rest, .rate = sim->spring.bias_rate,
            .stored = &joint->spring};
        add_row(&writer, spring, -INFINITY, INFINITY);
    }
    if (sim->flags & SW_JOINT_MOTOR) {
        grid_role motor = {GRID_ROLE_MOTOR, GRID_MOTOR_ROW, 1, .rate = def->motor_speed,
                           .stored = &joint->motor};
        double most = motor_bound(world, island, &sim->rows[GRID_MOTOR_ROW], def->motor_speed,
                                  def->max_force);
        add_row(&writer, motor, -most, most);
    }
    if (sim->flags & SW_JOINT_LIMIT) {
        grid_role lower = {GRID_ROLE_LIMIT, GRID_FREE_ROW,  1,
                           def->lower,      .slack = SLACK, .stored = &joint->lower};
        grid_role upper = {GRID_ROLE_LIMIT, GRID_FREE_ROW,  -1,
                           def->upper,      .slack = SLACK, .stored = &joint->upper};
        add_row(&writer, lower, 0, INFINITY);
        add_row(&writer, upper, 0, INFINITY);
    }
    if (def->type == SW_JOINT_DISTANCE) {
        add_row(&writer, (grid_role){GRID_ROLE_SWAY, GRID_SWAY_ROW, .sign = 1}, -INFINITY,
                INFINITY);
    }
    assert(writer.next == member->first_row + member->row_count);
}

// A contact that can bounce must not be slowed in its skin before it is due to strike.
static float skin_of(const grid_world *world, const grid_constraint *edge)
{
    float skin = swg_min(grid_max_sinking(&world->state.live, edge->contact) / 2, MAX_SKIN);
    return edge->flags & GRID_CONTACT_BOUNCY
               ? swg_min(skin, world->impacts.threshold * world->substep)
               : skin;
}

// Adds a row whose bounds are `friction` times the load on the contact's points.
GRID_FORCE_INLINE void add_friction(row_writer *writer, const grid_member *member, grid_role role,
                                    grid_row jacobian, float friction)
{
    const grid_lcp_row *first = &writer->island->lcp.rows[member->first_row];
    uint32_t points = first->twin ? 2 : 1;
    double most = friction * (first->impulse + (first->twin ? first[1].impulse : 0));
    uint32_t skipped = writer->next - member->first_row - points;
    grid_lcp_row *row = add_row(writer, role, -most, most);
    row->jacobian = jacobian;
    row->normals = (uint8_t)points;
    row->skipped = (uint8_t)skipped;
    row->friction = friction;
}

static void load_contact(const grid_world *world, const grid_island *island,
                         const grid_member *member)
{
    const grid_constraint *edge = &world->graph.constraints.items[member->edge];
    grid_contact *contact = &world->state.live.all.items[edge->contact];
    grid_contact_angular *angular = &world->state.live.angulars.items[edge->contact];
    row_writer writer = writer_for(island, member);
    grid_role role = {GRID_ROLE_CONTACT, .sign = 1, .skin = skin_of(world, edge),
                      .slack = SLACK + SLACK_PER_METRE * swg_max_norm(contact->point)};
    uint32_t points = grid_point_count(edge);
    for (uint32_t point = 0; point < points; point++) {
        grid_row jacobian = grid_point_row(world, edge, point);
        role.origin = -jacobian.position;
        role.stored = point ? &angular->second.impulse : &contact->impulse;
        *role.stored *= world->tuning.warm_start_ratio;
        grid_lcp_row *row = add_row(&writer, role, 0, INFINITY);
        row->jacobian = jacobian;
        row->twin = (int8_t)(point ? -1 : (int)points - 1);
        // Guessing that a new contact holds saves finding a new stack's contacts one at a time.
        if (!(edge->flags & GRID_CONTACT_BEGUN) && jacobian.position <= role.slack) {
            row->state = GRID_LCP_HOLDS;
        }
    }
    bool rolls = edge->flags & GRID_CONTACT_ROLLING;
    if (points + rolls < member->row_count) {
        angular->tangent_impulse *= world->tuning.warm_start_ratio;
        role = (grid_role){GRID_ROLE_FRICTION, .sign = 1, .rate = angular->surface_speed,
                           .stored = &angular->tangent_impulse};
        add_friction(&writer, member, role, grid_tangent_row(world, edge), angular->friction);
    }
    if (rolls) {
        angular->rolling_impulse *= world->tuning.warm_start_ratio;
        role = (grid_role){GRID_ROLE_FRICTION, .sign = 1, .stored = &angular->rolling_impulse};
        add_friction(&writer, member, role, GRID_ROLLING_ROW,
                     grid_rolling_arm(&world->state, contact));
    }
}

// What drives a row can meet something that will not move, as a press meets the floor. It must then
// be the one to give way, so it gets only enough to bring its whole island up to speed a few times
// over in a substep, and to bear many times its weight. A partial island's mass says nothing of
// what it pushes, and its soft contacts give way already.
double grid_max_drive(const grid_island *island, const grid_row *row, double speed)
{
    if (island->is_partial) {
        return FLT_MAX;
    }
    double reach = grid_reach_of(island, row);
    double momentum = island->mass * (island->speed + reach * fabs(speed) + MIN_DRIVE_SPEED);
    return DRIVE_MARGIN * reach * (momentum + DRIVE_MARGIN * island->weight);
}

// Sets what follows from a row's Jacobian and the bodies' masses.
static void weigh_row(const grid_world *world, const grid_island *island, uint32_t index,
                      uint32_t slot_a, uint32_t slot_b)
{
    const grid_slots *slots = &world->graph.slots;
    grid_lcp_row *row = &island->lcp.rows[index];
    const grid_row *j = &row->jacobian;
    const grid_twist *a = &slots->velocity[slot_a];
    const grid_twist *b = &slots->velocity[slot_b];
    row->inverse_mass = (a->inverse_mass + b->inverse_mass) * swg_dot(j->direction, j->direction) +
                        slots->delta[slot_a].inverse_inertia * j->arm_a * j->arm_a +
                        slots->delta[slot_b].inverse_inertia * j->arm_b * j->arm_b;
    uint32_t none = island->lcp.matrix.count;
    island->roles[index].drive =
        grid_row_speed(j, row->a == none ? a : &at_rest, row->b == none ? b : &at_rest);
    double reach = grid_reach_of(island, j);
    row->stiffness = 0;
    if (row->inverse_mass > GRID_MIN_INVERSE_MASS) {
        row->stiffness = grid_smaller(GRID_LCP_STIFFNESS_RATIO * island->mass * reach * reach,
                                      MAX_STIFFNESS_RATIO / row->inverse_mass);
    }
}

void grid_load_rows(const grid_world *world, grid_island *island)
{
    GRID_EACH_MEMBER (member, world, island->first_joint) {
        if (grid_joint_of(world, member)->def.type == SW_JOINT_MOTOR_JOINT) {
            load_motor_joint(world, island, member);
        } else {
            load_joint(world, island, member);
        }
    }
    GRID_EACH_MEMBER (member, world, island->first_contact) {
        load_contact(world, island, member);
        const grid_constraint *edge = &world->graph.constraints.items[member->edge];
        for (uint32_t i = member->first_row; i < member->first_row + member->row_count; i++) {
            weigh_row(world, island, i, edge->slot_a, edge->slot_b);
            island->lcp.rows[i].max_stiffness =
                (float)(GRID_LCP_PRIORITY * island->lcp.rows[i].stiffness);
        }
    }
}

// ---- Following the bodies ----

static grid_row row_for(const grid_role *role, const grid_row *rows)
{
    const grid_row *row = &rows[role->source];
    float sign = role->sign;
    return (grid_row){swg_scale(row->direction, sign), sign * row->arm_a, sign * row->arm_b,
                      sign * (row->position - role->origin)};
}

void grid_place_joint_rows(const grid_world *world, grid_island *island, const grid_member *member)
{
    grid_joint_sim *sim = &world->joints.sims.items[member->edge];
    const grid_twist *delta = world->graph.slots.delta;
    grid_place_joint(sim, &world->state.joints.items[sim->joint].def, &delta[sim->slot_a],
                     &delta[sim->slot_b], sim->rows);
    for (uint32_t i = member->first_row; i < member->first_row + member->row_count; i++) {
        grid_lcp_row *row = &island->lcp.rows[i];
        row->jacobian = row_for(&island->roles[i], sim->rows);
        weigh_row(world, island, i, sim->slot_a, sim->slot_b);
        if (island->roles[i].kind == GRID_ROLE_SPRING && row->stiffness > 0) {
            row->stiffness =
                grid_smaller(row->stiffness, sim->spring.stiffness / row->inverse_mass);
        }
    }
    island->lcp.is_factored = false;
}

void grid_place_rows(const grid_world *world, grid_island *island)
{
    GRID_EACH_MEMBER (member, world, island->first_joint) {
        grid_place_joint_rows(world, island, member);
    }
    // As in the soft solver, a contact keeps its Jacobian through the step. Only its points
    // have a position.
    const grid_twist *delta = world->graph.slots.delta;
    GRID_EACH_MEMBER (member, world, island->first_contact) {
        const grid_constraint *edge = &world->graph.constraints.items[member->edge];
        for (uint32_t i = member->first_row; i < member->first_row + grid_point_count(edge); i++) {
            grid_row *row = &island->lcp.rows[i].jacobian;
            row->position =
                grid_along_row(row, delta, edge->slot_a, edge->slot_b) - island->roles[i].origin;
        }
    }
}

static grid_twist velocity_of(const grid_world *world, const grid_island *island, uint32_t column,
                              uint32_t slot)
{
    if (column == island->lcp.matrix.count) {
        return world->graph.slots.velocity[slot];
    }
    const double *v = island->lcp.velocities[column];
    return (grid_twist){.x = (float)v[0], .y = (float)v[1], .angle = (float)v[2]};
}

static grid_twist advance(const grid_twist *delta, const grid_twist *velocity, float time)
{
    float turn = time * velocity->angle;
    return (grid_twist){.x = delta->x + time * velocity->x,
                        .y = delta->y + time * velocity->y,
                        .angle = delta->angle + (fabsf(turn) < MAX_HALF_TURN ? turn : 0)};
}

// Sets a row's curvature, and returns by how much that changed if it matters.
static inline float curve_row(const grid_island *island, uint32_t index, float curvature)
{
    grid_role *role = &island->roles[index];
    float change = fabsf(curvature - role->curvature);
    role->curvature = curvature;
    return role->kind != GRID_ROLE_SWAY && island->lcp.rows[index].state == GRID_LCP_HOLDS ? change
                                                                                           : 0;
}

// In a hinge or a weld, all that changes is the arms of the first two rows. `v` and `halfway` are
// the bodies' velocities, and their deltas halfway through the substep.
GRID_FORCE_INLINE float curve_point(const grid_island *island, const grid_member *member,
                                    const grid_joint_sim *sim, const grid_twist v[2],
                                    const grid_twist halfway[2])
{
    sw_vec2 r_a = swg_rotate(grid_delta_rotation(&halfway[0]), sim->r_a);
    sw_vec2 r_b = swg_rotate(grid_delta_rotation(&halfway[1]), sim->r_b);
    const grid_row *now = sim->rows;
    float x = (r_a.y + now[0].arm_a) * v[0].angle - (r_b.y + now[0].arm_b) * v[1].angle;
    float y = (r_b.x - now[1].arm_b) * v[1].angle - (r_a.x - now[1].arm_a) * v[0].angle;
    return swg_max(curve_row(island, member->first_row, x),
                   curve_row(island, member->first_row + 1, y));
}

// A row's mean speed over the substep is its speed halfway through, to second order.
float grid_curve_rows(const grid_world *world, grid_island *island)
{
    const grid_twist *delta = world->graph.slots.delta;
    float largest = 0;
    GRID_EACH_MEMBER (member, world, island->first_joint) {
        const grid_joint_sim *sim = &world->joints.sims.items[member->edge];
        const sw_provider_joint *def = &world->state.joints.items[sim->joint].def;
        grid_twist a = velocity_of(world, island, member->columns[0], sim->slot_a);
        grid_twist b = velocity_of(world, island, member->columns[1], sim->slot_b);
        grid_twist halfway_a = advance(&delta[sim->slot_a], &a, world->substep / 2);
        grid_twist halfway_b = advance(&delta[sim->slot_b], &b, world->substep / 2);
        if (def->type == SW_JOINT_REVOLUTE || def->type == SW_JOINT_WELD) {
            largest = swg_max(largest, curve_point(island, member, sim, (grid_twist[]){a, b},
                                                   (grid_twist[]){halfway_a, halfway_b}));
            continue;
        }
        grid_row rows[GRID_JOINT_ALL_ROWS];
        grid_place_joint(sim, def, &halfway_a, &halfway_b, rows);
        for (uint32_t i = member->first_row; i < member->first_row + member->row_count; i++) {
            const grid_role *role = &island->roles[i];
            const grid_row *now = &sim->rows[role->source];
            const grid_row *then = &rows[role->source];
            grid_row change = {swg_sub(then->direction, now->direction), then->arm_a - now->arm_a,
                               then->arm_b - now->arm_b, 0};
            float curvature = swg_max_norm(change.direction) < MAX_HALF_TURN
                                  ? role->sign * grid_row_speed(&change, &a, &b)
                                  : 0;
            largest = swg_max(largest, curve_row(island, i, curvature));
        }
    }
    return largest;
}
