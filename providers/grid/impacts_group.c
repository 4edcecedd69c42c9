// An impact follows Poisson's law, in two phases. In compression, impulses stop every row that is
// closing. In expansion, each row that struck gets the restitution times its impulse again. The
// supports and friction resist in both, so a ball that hits a crate on the ground meets the ground,
// and one that hits a hinged door meets the door's inertia about its hinge.
//
// The impact is at a time t within the substep h. Under an acceleration a, semi-implicit Euler
// takes a body through the points of a true parabola, but the velocity v that it stores lags by
// half a substep: the parabola's is v + a·(h/2 + t). The impact is solved for that velocity. Its
// change dv is then added to v, and dv·t is taken from the position, so that the whole substep at
// the new velocity ends on the parabola that leaves the point of impact. No energy or time is lost.
#include "impacts_group.h"

#include "rolling.h"

// Speeds are solved to this share of the speed of impact.
#define TOLERANCE 1e-3

// Radians or metres. A joint this near its limit is resting on it.
#define LIMIT_MARGIN GRID_LINEAR_SLOP

// ---- Gathering rows ----

void grid_start_group(grid_impact_group *group, const grid_world *world, float time,
                      float restitution)
{
    group->world = world;
    group->time = time;
    group->restitution = restitution;
    group->has_supports = false;
    group->body_count = 1;
    group->bodies[0] = (grid_impact_body){0};
    group->system.count = 0;
}

static uint32_t body_for(grid_impact_group *group, uint32_t slot)
{
    const grid_slots *slots = &group->world->graph.slots;
    float inverse_mass = slots->velocity[slot].inverse_mass;
    if (!(inverse_mass > 0)) {
        return 0;
    }
    for (uint32_t i = 1; i < group->body_count; i++) {
        if (group->bodies[i].slot == slot) {
            return i;
        }
    }
    // Only the first row brings two bodies.
    assert(group->body_count < GRID_IMPACT_ROWS + 2);
    group->bodies[group->body_count] = (grid_impact_body){
        slot, (double)inverse_mass, .inverse_inertia = (double)slots->delta[slot].inverse_inertia};
    return group->body_count++;
}

// Returns the row's index.
GRID_FORCE_INLINE uint32_t add_row(grid_impact_group *group, uint32_t slot_a, uint32_t slot_b,
                                   grid_row row, float low, float high)
{
    assert(group->system.count < GRID_IMPACT_ROWS);
    uint32_t index = group->system.count++;
    uint32_t a = body_for(group, slot_a);
    uint32_t b = body_for(group, slot_b);
    float speed = grid_along_row(&row, group->world->graph.slots.velocity, slot_a, slot_b);
    group->sources[index] = (grid_impact_source){row, {slot_a, slot_b}, {a, b}, .speed = speed};
    group->system.rows[index] = (grid_impact_row){.low = (double)low, .high = (double)high};
    return index;
}

// Follows the contact's other rows. It is kept out of line, since most contacts have none.
static __attribute__((noinline)) void
add_rolling(grid_impact_group *group, const grid_constraint *constraint, uint32_t points)
{
    const grid_state *state = &group->world->state;
    if (group->system.count < GRID_IMPACT_ROWS) {
        uint32_t index =
            add_row(group, constraint->slot_a, constraint->slot_b, GRID_ROLLING_ROW, 0, 0);
        grid_impact_row *row = &group->system.rows[index];
        row->friction = grid_rolling_arm(state, &state->live.all.items[constraint->contact]);
        row->points = (uint8_t)points;
        row->skipped = row[-1].points > 0;
    }
}

bool grid_add_group_contact(grid_impact_group *group, const grid_constraint *constraint,
                            bool strikes)
{
    const grid_world *world = group->world;
    const grid_slots *slots = &world->graph.slots;
    grid_contact *contact = &world->state.live.all.items[constraint->contact];
    uint32_t a = constraint->slot_a;
    uint32_t b = constraint->slot_b;
    uint32_t points = 0;
    for (uint32_t i = 0; i < grid_point_count(constraint); i++) {
        grid_row row = grid_point_row(world, constraint, i);
        float gap = row.position + grid_along_row(&row, slots->delta, a, b) +
                    grid_along_row(&row, slots->velocity, a, b) * group->time;
        if (slots->gain) {
            gap += grid_along_row(&row, slots->gain, a, b) * group->time;
        }
        if (gap <= GRID_LINEAR_SLOP) {
            grid_impact_source *source = &group->sources[add_row(group, a, b, row, 0, INFINITY)];
            source->strikes = strikes;
            source->total_impulse = &contact->total_impulse;
            points++;
        }
    }
    const grid_contact_angular *angular = &world->state.live.angulars.items[constraint->contact];
    if (points && (constraint->flags & GRID_CONTACT_ANGULAR) && angular->friction > 0) {
        uint32_t index = add_row(group, a, b, grid_tangent_row(world, constraint), 0, 0);
        group->sources[index].speed -= angular->surface_speed;
        group->system.rows[index].friction = angular->friction;
        group->system.rows[index].points = (uint8_t)points;
    }
    if ((constraint->flags & GRID_CONTACT_ROLLING) && points) {
        add_rolling(group, constraint, points);
    }
    group->has_supports |= points && !strikes;
    return points > 0;
}

// A motor holds its present speed with a step's worth of its force, half in each phase, as it does
// against a bullet. Otherwise a strong flipper would give way like a loose one.
static uint32_t add_motor(grid_impact_group *group, const grid_joint_sim *sim, grid_row row,
                          float max_force)
{
    float most = max_force * group->world->dt / 2;
    uint32_t index = add_row(group, sim->slot_a, sim->slot_b, row, -most, most);
    group->sources[index].speed = 0;
    return index;
}

// The row of a motor joint's force in a direction.
static grid_row drive_row(const grid_joint_sim *sim, sw_vec2 direction)
{
    const grid_row *rows = sim->rows;
    float along = swg_dot(direction, rows[0].direction);
    float across = swg_dot(direction, rows[1].direction);
    return (grid_row){direction, along * rows[0].arm_a + across * rows[1].arm_a,
                      along * rows[0].arm_b + across * rows[1].arm_b, 0};
}

// A motor joint's force goes first against the blow, and what is left of it goes across.
static void add_drive(grid_impact_group *group, const grid_joint_sim *sim,
                      const sw_provider_joint *def)
{
    sw_vec2 blow = group->sources[0].row.direction;
    add_motor(group, sim, drive_row(sim, blow), def->max_force);
    uint32_t across = add_motor(group, sim, drive_row(sim, swg_perp(blow)), def->max_force);
    group->system.rows[across].shares = true;
    add_motor(group, sim, sim->rows[2], def->max_torque);
}

// Springs, of which a target joint is one, give no impulse in an instant.
void grid_add_group_joint(grid_impact_group *group, const grid_joint_sim *sim)
{
    grid_joint *joint = &group->world->state.joints.items[sim->joint];
    const sw_provider_joint *def = &joint->def;
    uint32_t first = group->system.count;
    if (def->type == SW_JOINT_MOTOR_JOINT) {
        add_drive(group, sim, def);
    } else if (def->type != SW_JOINT_TARGET) {
        for (uint32_t i = 0; i < sim->rigid_count; i++) {
            add_row(group, sim->slot_a, sim->slot_b, sim->rows[i], -INFINITY, INFINITY);
        }
    }
    if (sim->flags & SW_JOINT_LIMIT) {
        float low = def->upper - sim->rows[GRID_FREE_ROW].position <= LIMIT_MARGIN ? -INFINITY : 0;
        float high = sim->rows[GRID_FREE_ROW].position - def->lower <= LIMIT_MARGIN ? INFINITY : 0;
        if (low < high) {
            add_row(group, sim->slot_a, sim->slot_b, sim->rows[GRID_FREE_ROW], low, high);
        }
    }
    if (sim->flags & SW_JOINT_MOTOR) {
        grid_row row =
            def->type == SW_JOINT_WHEEL ? sim->rows[GRID_MOTOR_ROW] : sim->rows[GRID_FREE_ROW];
        add_motor(group, sim, row, def->max_force);
    }
    for (uint32_t i = first; i < group->system.count; i++) {
        group->sources[i].joint = joint;
        group->has_supports = true;
    }
}

// ---- Solving ----

static double arm_on(const grid_impact_source *source, uint32_t side)
{
    return (double)(side ? source->row.arm_b : source->row.arm_a);
}

// An entry of K. Two rows affect each other through each body that they share.
GRID_FORCE_INLINE double inverse_mass_between(const grid_impact_group *group,
                                              const grid_impact_source *one,
                                              const grid_impact_source *other)
{
    double sum = 0;
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t index = one->bodies[side];
        uint32_t other_side = other->bodies[1] == index;
        if (index && other->bodies[other_side] == index) {
            const grid_impact_body *body = &group->bodies[index];
            double cosine = (double)one->row.direction.x * (double)other->row.direction.x +
                            (double)one->row.direction.y * (double)other->row.direction.y;
            double term = body->inverse_mass * cosine +
                          body->inverse_inertia * arm_on(one, side) * arm_on(other, other_side);
            sum += side == other_side ? term : -term;
        }
    }
    return sum;
}

static void fill_k(grid_impact_group *group)
{
    grid_impact_system *system = &group->system;
    for (uint32_t i = 0; i < system->count; i++) {
        for (uint32_t j = 0; j <= i; j++) {
            system->k[i][j] = system->k[j][i] =
                inverse_mass_between(group, &group->sources[i], &group->sources[j]);
        }
    }
}

// The speed that gravity and forces have added to a row by the time of impact.
static float gained_speed(const grid_impact_group *group, const grid_impact_source *source)
{
    const grid_twist *gain = group->world->graph.slots.gain;
    return gain ? grid_along_row(&source->row, gain, source->slots[0], source->slots[1]) *
                      (0.5f + group->time / group->world->substep)
                : 0;
}

// Sets each row's speed to what it has gained, less what the supports take of that: a crate on the
// ground gains nothing, and a pendulum only along its arc.
static void start_from_gains(grid_impact_group *group, double tolerance)
{
    grid_impact_system *system = &group->system;
    for (uint32_t i = 0; i < system->count; i++) {
        system->rows[i].speed = (double)gained_speed(group, &group->sources[i]);
        system->rows[i].high = group->sources[i].strikes ? 0 : system->rows[i].high;
    }
    if (group->has_supports && group->world->graph.slots.gain) {
        grid_solve_impact_system(system, tolerance);
    }
}

// A restitution above 1 could otherwise speed up a body between two walls without bound.
static float capped_restitution(const grid_impact_group *group, float approach)
{
    float max_speed = group->world->state.scalars.settings.max_speed;
    return swg_min(group->restitution, swg_max(max_speed / approach, 1));
}

// The work that impulses p do on rows whose speeds go from u to u + K·p is p·u + p·K·p/2. With
// friction, or a solution that has not converged, that can be positive. Returns the share of the
// impulses that does no work, or 1 if they do none as they are.
static double harmless_share(const grid_impact_row *rows, uint32_t count, const double *impulses,
                             const double *before)
{
    double linear = 0;
    double square = 0;
    for (uint32_t i = 0; i < count; i++) {
        linear += impulses[i] * before[i];
        square += impulses[i] * (rows[i].speed - before[i]) / 2;
    }
    return linear + square <= 0 ? 1 : linear < 0 ? -linear / square : 0;
}

// Finds each row's impulse over both phases.
static void find_impulses(grid_impact_group *group, double *impulses)
{
    grid_impact_system *system = &group->system;
    const uint32_t count = system->count;
    fill_k(group);
    float approach = 0;
    for (uint32_t i = 0; i < count; i++) {
        approach = swg_max(approach, group->sources[i].strikes ? -group->sources[i].speed : 0);
    }
    double tolerance = TOLERANCE * (double)approach;
    start_from_gains(group, tolerance);
    double before[GRID_IMPACT_ROWS];
    for (uint32_t i = 0; i < count; i++) {
        before[i] = system->rows[i].speed += (double)group->sources[i].speed;
        system->rows[i].high = group->sources[i].strikes ? (double)INFINITY : system->rows[i].high;
    }
    grid_solve_impact_system(system, tolerance);

    float restitution = capped_restitution(group, approach);
    for (uint32_t i = 0; i < count; i++) {
        impulses[i] = system->rows[i].impulse;
        if (group->sources[i].strikes) {
            system->rows[i].low = system->rows[i].high = (double)restitution * impulses[i];
        }
    }
    grid_solve_impact_system(system, tolerance);
    for (uint32_t i = 0; i < count; i++) {
        impulses[i] += system->rows[i].impulse;
    }
    double share = restitution > 1 ? 1 : harmless_share(system->rows, count, impulses, before);
    for (uint32_t i = 0; i < count; i++) {
        impulses[i] *= share;
    }
}

// The same for the commonest impact, of one point with no friction and no support.
static double find_lone_impulse(const grid_impact_group *group)
{
    const grid_impact_source *source = &group->sources[0];
    float approach = swg_max(-source->speed - gained_speed(group, source), 0);
    float change = approach * (1 + capped_restitution(group, -source->speed));
    return (double)change / inverse_mass_between(group, source, source);
}

// ---- Applying ----

static void apply_row(grid_impact_group *group, const grid_impact_source *source, double impulse)
{
    for (uint32_t side = 0; side < 2; side++) {
        grid_impact_body *body = &group->bodies[source->bodies[side]];
        double signed_impulse = side ? impulse : -impulse;
        body->x += signed_impulse * (double)source->row.direction.x;
        body->y += signed_impulse * (double)source->row.direction.y;
        body->angle += signed_impulse * arm_on(source, side);
    }
    if (source->total_impulse) {
        *source->total_impulse += (float)impulse;
    }
}

// A joint's rows are consecutive. Its reaction is a mean over the step.
static void add_reactions(const grid_impact_group *group, uint32_t count, const double *impulses)
{
    sw_vec2 linear = {0, 0};
    float angular = 0;
    for (uint32_t i = 0; i < count; i++) {
        const grid_impact_source *source = &group->sources[i];
        if (!source->joint) {
            continue;
        }
        linear = swg_add_scaled(linear, source->row.direction, (float)impulses[i]);
        angular += swg_is_zero(source->row.direction) ? (float)impulses[i] : 0;
        if (i + 1 == count || source[1].joint != source->joint) {
            source->joint->force += swg_length(linear) / group->world->dt;
            source->joint->torque += fabsf(angular) / group->world->dt;
            linear = sw_v2(0, 0);
            angular = 0;
        }
    }
}

static void add_to_twist(grid_twist *twist, grid_twist change, float scale)
{
    twist->x += change.x * scale;
    twist->y += change.y * scale;
    twist->angle += change.angle * scale;
}

void grid_resolve_group(grid_impact_group *group)
{
    const uint32_t count = group->system.count;
    double impulses[GRID_IMPACT_ROWS];
    if (count == 1) {
        impulses[0] = find_lone_impulse(group);
    } else {
        find_impulses(group, impulses);
    }
    for (uint32_t i = 0; i < count; i++) {
        apply_row(group, &group->sources[i], impulses[i]);
    }
    if (group->has_supports) {
        add_reactions(group, count, impulses);
    }
    const grid_slots *slots = &group->world->graph.slots;
    for (uint32_t i = 1; i < group->body_count; i++) {
        const grid_impact_body *body = &group->bodies[i];
        grid_twist change = {(float)(body->x * body->inverse_mass),
                             (float)(body->y * body->inverse_mass),
                             .angle = (float)(body->angle * body->inverse_inertia)};
        add_to_twist(&slots->velocity[body->slot], change, 1);
        // Or the next warm start would take the change for a lasting constraint's impulse.
        add_to_twist(&slots->unconstrained[body->slot], change, 1);
        add_to_twist(&slots->delta[body->slot], change, -group->time);
    }
}
