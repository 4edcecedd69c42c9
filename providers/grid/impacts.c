// The solver only stops contacts. So before each substep, those that are about to close fast and
// have restitution are made to bounce here, and the solver then finds them parting.
//
// Impacts go in rounds. Each round resolves the contacts that are closing at its start, and leaves
// out those that could bounce but are not closing. The impulses set some of those closing, which
// make the next round. That is how a blow passes along a row of touching balls, where solving the
// row at once would move it as one body. Contacts that strike a body at the same moment are solved
// together, so a symmetric blow has a symmetric result. The method is known as generalized
// reflections: Smith, Kaufman, Vouga, Tamstorf and Grinspun, "Reflections on Simultaneous Impact"
// (2012).
//
// Whatever the limits below leave out is left to the solver, and so is stopped without a bounce.
#include "impacts.h"

#include "impacts_group.h"

#include <string.h>

// Metres a second. With a threshold of 0, rounding errors must not count as impacts.
#define MIN_IMPACT_SPEED 1e-4f

enum {
    /// Of one contact in a step. A ball between a wall and a body M times as heavy needs about
    /// 1.6·sqrt(M) at each to turn that body back.
    MAX_STRIKES = 64,
    MAX_LINKS_OF_BODY = 32,  ///< An impact looks no further down a body's list.
    MAX_SUPPORTED_ROWS = 24, ///< No more supports are added to an impact that has this many rows.
};

_Static_assert(MAX_SUPPORTED_ROWS + GRID_IMPACT_JOINT_ROWS <= GRID_IMPACT_ROWS, "a joint fits");

// The lists that a link is in. A link that is no longer DUE may still be in `due`.
enum {
    WAITING = 1 << 0,
    PENDING = 1 << 1,
    DUE = 1 << 2,
    GROUPED = 1 << 3,
};

// ---- Memory ----

sw_result grid_reserve_impacts(grid_world *world)
{
    if (!world->state.scalars.bouncy) {
        return SW_OK;
    }
    const grid_graph *graph = &world->graph;
    grid_impacts *impacts = &world->impacts;
    size_t contacts = grid_scratch_room(world, graph->constraints.count);
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, impacts->links,
                              contacts + world->state.scalars.joint_count));
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, impacts->first_ends,
                              grid_scratch_room(world, graph->body_of.count)));
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, impacts->waiting, contacts));
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, impacts->pending, contacts));
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, impacts->due, contacts));
    return SWI_RESERVE_AMPLE(world->heap, impacts->grouped, GRID_IMPACT_ROWS);
}

void grid_free_impacts(const sw_allocator *heap, grid_impacts *impacts)
{
    SWI_FREE(heap, impacts->links);
    SWI_FREE(heap, impacts->first_ends);
    SWI_FREE(heap, impacts->waiting);
    SWI_FREE(heap, impacts->pending);
    SWI_FREE(heap, impacts->due);
    SWI_FREE(heap, impacts->grouped);
}

// ---- Contacts ----

static const grid_contact *contact_of(const grid_world *world, const grid_constraint *constraint)
{
    return &world->state.live.all.items[constraint->contact];
}

static bool joins_dynamic_bodies(const grid_constraint *constraint)
{
    return (constraint->flags & GRID_CONTACT_DYNAMIC_A) &&
           (constraint->flags & GRID_CONTACT_DYNAMIC_B);
}

// Whether the solver was pressing the bodies apart when the last step ended.
static bool is_loaded(const grid_world *world, const grid_constraint *constraint)
{
    return contact_of(world, constraint)->impulse > 0 ||
           (grid_point_count(constraint) == 2 &&
            world->state.live.angulars.items[constraint->contact].second.impulse > 0);
}

// With little restitution, a blow would go to and fro among bodies that touch, in ever smaller
// bounces, and leave them as the solver does in one pass: stopped. So among them the rebound too
// must be faster than the threshold.
static float threshold_in_heap(const grid_world *world, const grid_constraint *constraint)
{
    return world->impacts.threshold / swg_min(contact_of(world, constraint)->restitution, 1);
}

// ---- The start of a step ----

GRID_FORCE_INLINE void add_link(grid_link *links, uint32_t *first_ends, uint32_t index,
                                uint32_t slot_a, uint32_t slot_b)
{
    links[index] = (grid_link){.next = {first_ends[slot_a], first_ends[slot_b]}};
    first_ends[slot_a] = 2 * index;
    first_ends[slot_b] = 2 * index + 1;
}

// Joints are added last, and so lead their bodies' lists.
static void link_bodies(grid_world *world)
{
    const grid_graph *graph = &world->graph;
    grid_link *links = world->impacts.links.items;
    uint32_t *first_ends = world->impacts.first_ends.items;
    uint32_t contacts = graph->constraints.count;
    memset(first_ends, 0xFF, graph->body_of.count * sizeof *first_ends);
    for (uint32_t i = 0; i < contacts; i++) {
        const grid_constraint *constraint = &graph->constraints.items[i];
        add_link(links, first_ends, i, constraint->slot_a, constraint->slot_b);
    }
    for (uint32_t i = 0; i < world->joints.edges.count; i++) {
        const grid_constraint *edge = &world->joints.edges.items[i];
        add_link(links, first_ends, contacts + i, edge->slot_a, edge->slot_b);
    }
}

// The speed at which the faster of the contact's points approaches.
GRID_FORCE_INLINE float fastest_approach(const grid_world *world, const grid_constraint *constraint)
{
    const grid_twist *a = &world->graph.slots.velocity[constraint->slot_a];
    const grid_twist *b = &world->graph.slots.velocity[constraint->slot_b];
    const grid_contact_angular *angular = &world->state.live.angulars.items[constraint->contact];
    float linear = swg_dot(contact_of(world, constraint)->normal, sw_v2(a->x - b->x, a->y - b->y));
    if (!(constraint->flags & GRID_CONTACT_ANGULAR)) {
        return linear;
    }
    float turning = angular->arm_a * a->angle - angular->arm_b * b->angle;
    if (constraint->flags & GRID_CONTACT_TWO_POINTS) {
        turning =
            swg_max(turning, angular->second.arm_a * a->angle - angular->second.arm_b * b->angle);
    }
    return linear + turning;
}

void grid_prepare_impacts(grid_world *world)
{
    grid_impacts *impacts = &world->impacts;
    const grid_settings *settings = &world->state.scalars.settings;
    // What closes no faster than gravity makes it in one substep is resting.
    float gravity = swg_length(settings->gravity);
    impacts->threshold = swg_max(swg_max(settings->restitution_threshold, MIN_IMPACT_SPEED),
                                 gravity * world->substep);
    impacts->waiting.count = 0;
    if (!world->state.scalars.bouncy) {
        return;
    }
    // Gravity may take a contact past the threshold later in the step.
    float speed = swg_max(impacts->threshold - gravity * world->dt, impacts->threshold / 2);
    const grid_constraint *constraints = world->graph.constraints.items;
    uint32_t *waiting = impacts->waiting.items;
    uint32_t count = 0;
    for (uint32_t i = 0, end = world->graph.constraints.count; i < end; i++) {
        const grid_constraint *c = &constraints[i];
        float approach = c->flags & GRID_CONTACT_BOUNCY ? fastest_approach(world, c) : 0;
        if (approach > speed && (!joins_dynamic_bodies(c) || !is_loaded(world, c) ||
                                 approach > threshold_in_heap(world, c))) {
            waiting[count++] = i;
        }
    }
    impacts->waiting.count = count;
    if (count) {
        link_bodies(world);
    }
}

// ---- One impact ----

// A contact that cannot bounce is a support. So is one on which a body rests against something
// that is not dynamic, or a blow from above would rattle between the two.
static bool is_support(const grid_world *world, const grid_constraint *constraint)
{
    return !(constraint->flags & GRID_CONTACT_BOUNCY) ||
           (!joins_dynamic_bodies(constraint) && is_loaded(world, constraint));
}

// Whether a contact that is due strikes with a group. It must not have met much earlier, and must
// have the same restitution, since a mixture can gain energy.
static bool strikes_with(const grid_impact_group *group, const grid_constraint *constraint,
                         float time)
{
    return contact_of(group->world, constraint)->restitution == group->restitution &&
           (time >= group->time ||
            fastest_approach(group->world, constraint) * (group->time - time) <= GRID_LINEAR_SLOP);
}

// Adds the link to the group if it belongs there and fits.
static void try_link(grid_world *world, grid_impact_group *group, uint32_t index)
{
    const grid_graph *graph = &world->graph;
    grid_link *link = &world->impacts.links.items[index];
    uint32_t rows = group->system.count;
    if (index >= graph->constraints.count) {
        if (rows < MAX_SUPPORTED_ROWS) {
            grid_joint_sim sim;
            grid_load_joint_sim(group->world, index - graph->constraints.count, &sim);
            grid_add_group_joint(group, &sim);
        }
    } else if (link->flags & DUE) {
        if (rows + GRID_IMPACT_CONTACT_ROWS <= GRID_IMPACT_ROWS &&
            strikes_with(group, &graph->constraints.items[index], link->time)) {
            link->strikes += grid_add_group_contact(group, &graph->constraints.items[index], true);
        }
    } else if (rows < MAX_SUPPORTED_ROWS && is_support(world, &graph->constraints.items[index])) {
        grid_add_group_contact(group, &graph->constraints.items[index], false);
    }
    if (group->system.count > rows) {
        link->flags |= GROUPED;
        SWI_PUSH(world->impacts.grouped, index);
    }
}

GRID_FORCE_INLINE void make_pending(grid_impacts *impacts, uint32_t index)
{
    grid_link *link = &impacts->links.items[index];
    if (!(link->flags & PENDING)) {
        SWI_PUSH(impacts->pending, index);
    }
    link->flags = (uint16_t)((link->flags & ~DUE) | PENDING);
}

// A breadth-first search from the contact that is due. The bodies that it reaches are about to
// change, so their contacts are tested again in the next round.
static void gather(grid_world *world, grid_impact_group *group, uint32_t first)
{
    const grid_graph *graph = &world->graph;
    grid_impacts *impacts = &world->impacts;
    grid_link *links = impacts->links.items;
    impacts->grouped.count = 0;
    try_link(world, group, first);
    for (uint32_t body = 1; body < group->body_count; body++) {
        uint32_t end = impacts->first_ends.items[group->bodies[body].slot];
        for (uint32_t seen = 0; end != SW_NO_ID && seen < MAX_LINKS_OF_BODY; seen++) {
            uint32_t index = end / 2;
            if (!(links[index].flags & GROUPED)) {
                try_link(world, group, index);
            }
            if (index < graph->constraints.count &&
                (graph->constraints.items[index].flags & GRID_CONTACT_BOUNCY)) {
                make_pending(impacts, index);
            }
            end = links[index].next[end % 2];
        }
    }
    for (uint32_t i = 0; i < impacts->grouped.count; i++) {
        links[impacts->grouped.items[i]].flags &= (uint16_t)~GROUPED;
    }
}

static void strike(grid_world *world, uint32_t index)
{
    grid_link *link = &world->impacts.links.items[index];
    grid_impact_group group;
    grid_start_group(&group, world, link->time,
                     contact_of(world, &world->graph.constraints.items[index])->restitution);
    gather(world, &group, index);
    link->flags &= (uint16_t)~DUE;
    if (group.body_count > 1) {
        grid_resolve_group(&group);
        world->impacts.has_moved = true;
    }
}

// ---- Rounds ----

// Seconds from the start of the substep until the first of the contact's points strikes, at the
// speeds of this substep. It is infinite if none closes faster than `threshold`.
GRID_FORCE_INLINE float time_of_impact(const grid_world *world, const grid_constraint *constraint,
                                       float threshold)
{
    const grid_slots *slots = &world->graph.slots;
    uint32_t a = constraint->slot_a;
    uint32_t b = constraint->slot_b;
    float time = INFINITY;
    for (uint32_t i = 0; i < grid_point_count(constraint); i++) {
        grid_row row = grid_point_row(world, constraint, i);
        float approach = -grid_along_row(&row, slots->velocity, a, b);
        if (approach > threshold) {
            approach -= slots->gain ? grid_along_row(&row, slots->gain, a, b) : 0;
            float gap = swg_max(row.position + grid_along_row(&row, slots->delta, a, b), 0);
            time = approach > 0 ? swg_min(time, gap / approach) : time;
        }
    }
    return time;
}

// Makes the contact due if it strikes in this substep. Returns its time of impact.
GRID_FORCE_INLINE float test(grid_world *world, uint32_t index, float threshold)
{
    grid_link *link = &world->impacts.links.items[index];
    link->time = time_of_impact(world, &world->graph.constraints.items[index], threshold);
    if (link->time <= world->substep && link->strikes < MAX_STRIKES) {
        link->flags |= DUE;
        SWI_PUSH(world->impacts.due, index);
    }
    return link->time;
}

// The first round. A contact that is due stops waiting, since its impact will have it tested again.
static void test_waiting(grid_world *world)
{
    grid_impacts *impacts = &world->impacts;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < impacts->waiting.count; i++) {
        uint32_t index = impacts->waiting.items[i];
        impacts->links.items[index].flags = 0;
        if (test(world, index, impacts->threshold) > world->substep) {
            impacts->links.items[index].flags = WAITING;
            impacts->waiting.items[kept++] = index;
        }
    }
    impacts->waiting.count = kept;
}

// The later rounds.
static void test_pending(grid_world *world)
{
    grid_impacts *impacts = &world->impacts;
    for (uint32_t i = 0; i < impacts->pending.count; i++) {
        uint32_t index = impacts->pending.items[i];
        grid_link *link = &impacts->links.items[index];
        link->flags &= WAITING;
        const grid_constraint *constraint = &world->graph.constraints.items[index];
        if (!(fastest_approach(world, constraint) > impacts->threshold)) {
            continue;
        }
        bool touches = link->strikes || (constraint->flags & GRID_CONTACT_TOUCHING);
        float threshold = touches ? threshold_in_heap(world, constraint) : impacts->threshold;
        if (test(world, index, threshold) < INFINITY && !link->flags) {
            link->flags = WAITING;
            SWI_PUSH(impacts->waiting, index);
        }
    }
}

void grid_resolve_impacts(grid_world *world)
{
    grid_impacts *impacts = &world->impacts;
    impacts->has_moved = false;
    impacts->due.count = 0;
    test_waiting(world);
    while (impacts->due.count) {
        impacts->pending.count = 0;
        for (uint32_t i = 0; i < impacts->due.count; i++) {
            if (impacts->links.items[impacts->due.items[i]].flags & DUE) {
                strike(world, impacts->due.items[i]);
            }
        }
        impacts->due.count = 0;
        test_pending(world);
    }
}
