#include "solver.h"

#include "bodies.h"
#include "contacts.h"
#include "graph.h"
#include "joints.h"
#include "motion.h"
#include "softness.h"

#include <string.h>

// Contacts are springs this stiff, as far as the substep can resolve, and heavily damped.
#define CONTACT_HERTZ 34.0f
#define CONTACT_CYCLES_PER_SUBSTEP 0.15f
#define CONTACT_DAMPING 10.0f

enum {
    SLOT_GRAIN = 4096,
    PREFETCH = 12
};

typedef struct solver {
    grid_world *world;
    grid_softness between_bodies, against_ground;
    float warmth; ///< Scales the last step's impulses to this step's substep.
    uint32_t pass, parity;
} solver;

// ---- Loading and storing ----

static void load_slots_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    const grid_world *world = ((const solver *)context)->world;
    const grid_graph *graph = &world->graph;
    const grid_body *bodies = world->state.bodies.items;
    uint32_t last = graph->first_slot + end;
    for (uint32_t slot = graph->first_slot + begin; slot < last; slot++) {
        const grid_body *ahead =
            &bodies[graph->body_of.items[grid_fewer(slot + PREFETCH, last - 1)]];
        __builtin_prefetch(&ahead->velocity);
        __builtin_prefetch(&ahead->gravity_scale);
        const grid_body *body = &bodies[graph->body_of.items[slot]];
        graph->slots.velocity[slot] = graph->slots.unaided[slot] = grid_start_velocity(world, body);
        graph->slots.shift[slot] = (grid_twist){0};
        graph->slots.gain[slot] = grid_gain(world, body);
        graph->slots.decay[slot] = grid_decay(world, body);
        graph->masses.items[slot] = (grid_mass){body->inverse_mass, body->inverse_inertia};
    }
}

static float along(const grid_twist *twists, const grid_link *link, sw_vec2 normal,
                   const grid_point *point)
{
    const grid_twist *a = &twists[link->slot_a];
    const grid_twist *b = &twists[link->slot_b];
    return normal.x * (b->x - a->x) + normal.y * (b->y - a->y) +
           (point->arm_b * b->angle - point->arm_a * a->angle);
}

// The speed of impact includes what the pair gains while the gap closes.
static float rebound_of(const grid_world *world, const grid_link *link, const grid_contact *contact,
                        const grid_point *point)
{
    const grid_slots *slots = &world->graph.slots;
    float approach = -along(slots->velocity, link, contact->normal, point);
    if (!(approach > world->state.is.rules.restitution_threshold)) {
        return 0;
    }
    float pull = -along(slots->gain, link, contact->normal, point) / world->substep;
    float gap = swg_clamp(point->separation, 0, approach * world->dt);
    return contact->restitution * sqrtf(swg_max(approach * approach + 2 * pull * gap, 0));
}

static float mass_of(grid_mass a, grid_mass b, float arm_a, float arm_b)
{
    float inverse = a.linear + b.linear + a.angular * arm_a * arm_a + b.angular * arm_b * arm_b;
    return inverse > 0 ? 1 / inverse : 0;
}

static inline void load_row(const solver *s, const grid_link *link, const grid_contact *contact,
                            uint32_t index, grid_batch *batch, uint32_t lane)
{
    const grid_mass *masses = s->world->graph.masses.items;
    const grid_point *point = &contact->points[index];
    grid_row *row = index ? &batch->second : &batch->first;
    bool used = index == 0 || (link->flags & GRID_CONTACT_TWO_POINTS);
    row->mass[lane] =
        used ? mass_of(masses[link->slot_a], masses[link->slot_b], point->arm_a, point->arm_b) : 0;
    row->start[lane] = row->separation[lane] = point->separation;
    row->impulse[lane] = point->impulse * s->warmth;
    row->rebound[lane] = 0;
    if (used && contact->restitution > 0) {
        row->rebound[lane] = rebound_of(s->world, link, contact, point);
        batch->bounces |= row->rebound[lane] > 0;
    }
    if (batch->kind != GRID_BATCH_SLIDING) {
        row->arm_a[lane] = point->arm_a;
        row->arm_b[lane] = point->arm_b;
    }
}

static void load_lane(const solver *s, const grid_link *link, const grid_contact *contact,
                      grid_batch *batch, uint32_t lane, uint32_t spare_slot)
{
    const uint32_t both = GRID_CONTACT_DYNAMIC_A | GRID_CONTACT_DYNAMIC_B;
    grid_mass a = s->world->graph.masses.items[link->slot_a];
    grid_mass b = s->world->graph.masses.items[link->slot_b];
    grid_softness soft = (link->flags & both) == both ? s->between_bodies : s->against_ground;
    batch->read_a[lane] = link->slot_a;
    batch->read_b[lane] = link->slot_b;
    batch->write_a[lane] = link->flags & GRID_CONTACT_DYNAMIC_A ? link->slot_a : spare_slot;
    batch->write_b[lane] = link->flags & GRID_CONTACT_DYNAMIC_B ? link->slot_b : spare_slot;
    batch->normal_x[lane] = contact->normal.x;
    batch->normal_y[lane] = contact->normal.y;
    batch->inverse_mass_a[lane] = a.linear;
    batch->inverse_mass_b[lane] = b.linear;
    batch->rate[lane] = soft.rate;
    batch->firmness[lane] = soft.firmness;
    batch->total[lane] = 0;
    load_row(s, link, contact, 0, batch, lane);
    if (batch->kind == GRID_BATCH_SLIDING) {
        return;
    }
    batch->inverse_inertia_a[lane] = a.angular;
    batch->inverse_inertia_b[lane] = b.angular;
    batch->friction[lane] = contact->friction;
    batch->surface_speed[lane] = contact->surface_speed;
    batch->tangent_mass[lane] = mass_of(a, b, contact->tangent_arm_a, contact->tangent_arm_b);
    batch->tangent_impulse[lane] = contact->tangent_impulse * s->warmth;
    batch->tangent_arm_a[lane] = contact->tangent_arm_a;
    batch->tangent_arm_b[lane] = contact->tangent_arm_b;
    if (batch->kind == GRID_BATCH_TWO_POINTS) {
        load_row(s, link, contact, 1, batch, lane);
    }
}

static void load_block(const solver *s, uint32_t index)
{
    static const grid_link no_link = {0};
    static const grid_contact no_contact = {0};
    const grid_graph *graph = &s->world->graph;
    const grid_contact *contacts = s->world->state.live.all.items;
    grid_block *block = &graph->blocks.items[index];
    grid_batch *batches = graph->batches.items + block->first_batch;
    for (uint32_t i = 0; i < block->batch_count; i++) {
        batches[i].kind = GRID_BATCH_SLIDING;
        batches[i].bounces = false;
        memset(batches[i].links, 0xFF, sizeof batches[i].links);
    }
    for (uint32_t i = block->first_link; i < block->first_link + block->link_count; i++) {
        const grid_link *link = &graph->links.items[i];
        grid_batch *batch = &batches[link->lane / GRID_LANES];
        uint32_t kind = grid_kind_of(link->flags);
        batch->kind = kind > batch->kind ? kind : batch->kind;
        batch->links[link->lane % GRID_LANES] = i;
    }
    uint32_t spare_slot = GRID_SLOTS_PER_LINE * (index + 1);
    for (grid_batch *batch = batches; batch < batches + block->batch_count; batch++) {
        for (uint32_t lane = 0; lane < GRID_LANES; lane++) {
            bool empty = batch->links[lane] == SW_NO_ID;
            const grid_link *link = empty ? &no_link : &graph->links.items[batch->links[lane]];
            load_lane(s, link, empty ? &no_contact : &contacts[link->contact], batch, lane,
                      spare_slot);
        }
        block->bounces = block->bounces || batch->bounces;
    }
}

static void load_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    for (uint32_t i = begin; i < end; i++) {
        load_block(context, i);
    }
}

static void store_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    const grid_world *world = ((const solver *)context)->world;
    const grid_graph *graph = &world->graph;
    for (const grid_block *block = graph->blocks.items + begin; block < graph->blocks.items + end;
         block++) {
        for (uint32_t i = block->first_link; i < block->first_link + block->link_count; i++) {
            const grid_link *link = &graph->links.items[i];
            const grid_batch *batch =
                &graph->batches.items[block->first_batch + link->lane / GRID_LANES];
            uint32_t lane = link->lane % GRID_LANES;
            grid_contact *contact = &world->state.live.all.items[link->contact];
            contact->impulse = batch->total[lane];
            contact->points[0].impulse = batch->first.impulse[lane];
            contact->tangent_impulse =
                link->flags & GRID_CONTACT_TURNS ? batch->tangent_impulse[lane] : 0;
            contact->points[1].impulse =
                link->flags & GRID_CONTACT_TWO_POINTS ? batch->second.impulse[lane] : 0;
        }
    }
}

// ---- Substeps ----

static void solve_block(const solver *s, uint32_t index)
{
    const grid_world *world = s->world;
    const grid_block *block = &world->graph.blocks.items[index];
    world->kernels->solve(s->pass, &world->graph.slots,
                          world->graph.batches.items + block->first_batch, block->batch_count,
                          world->substep);
}

static void solve_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    const solver *s = context;
    for (uint32_t i = begin; i < end; i++) {
        solve_block(s, 2 * i + s->parity);
    }
}

static void solve_contacts(solver *s, uint32_t pass)
{
    uint32_t last = s->world->graph.blocks.count - 1;
    s->pass = pass;
    for (s->parity = 0; s->parity < 2; s->parity++) {
        grid_run(s->world, solve_task, (last + 1 - s->parity) / 2, 1, s);
    }
    solve_block(s, last);
}

// These two count slots in twos, which is what the widest vector holds.
static void accelerate_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    const grid_world *world = context;
    uint32_t first = world->graph.first_slot;
    world->kernels->accelerate(&world->graph.slots, first + 2 * begin, first + 2 * end);
}

static void advance_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    const grid_world *world = context;
    uint32_t first = world->graph.first_slot;
    world->kernels->advance(&world->graph.slots, first + 2 * begin, first + 2 * end,
                            world->substep);
}

static bool any_bounces(const grid_graph *graph)
{
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        if (graph->blocks.items[i].bounces) {
            return true;
        }
    }
    return false;
}

void grid_solve(grid_world *world)
{
    grid_graph *graph = &world->graph;
    float h = world->substep;
    float hertz = swg_min(CONTACT_HERTZ, CONTACT_CYCLES_PER_SUBSTEP / h);
    // The ground gives no way at all, so it can be stiffer.
    solver s = {world, grid_soften(hertz, CONTACT_DAMPING, h),
                grid_soften(2 * hertz, CONTACT_DAMPING, h),
                .warmth = world->state.is.substep > 0 ? h / world->state.is.substep : 0};
    // After a very short step, impulses that stopped an impact would be magnified without bound.
    s.warmth = swg_min(s.warmth, 4);
    uint32_t slot_count = graph->body_of.count - graph->first_slot;
    uint32_t twos = (slot_count + 1) / 2;
    grid_run(world, load_slots_task, slot_count, SLOT_GRAIN / 4, &s);
    grid_run(world, load_task, graph->blocks.count, 2, &s);
    grid_prepare_joints(world, s.warmth);
    for (uint32_t i = 0; i < world->state.is.rules.substeps; i++) {
        grid_run(world, accelerate_task, twos, SLOT_GRAIN, world);
        if (i == 0) {
            solve_contacts(&s, GRID_PASS_WARM);
        }
        grid_solve_joints(world, GRID_PASS_WARM);
        grid_solve_joints(world, GRID_PASS_PUSH);
        solve_contacts(&s, GRID_PASS_PUSH);
        if (world->hook) {
            world->hook(world->hook_context, i, h);
        }
        grid_run(world, advance_task, twos, SLOT_GRAIN, world);
        grid_solve_joints(world, GRID_PASS_RELAX);
        solve_contacts(&s, GRID_PASS_RELAX);
    }
    if (any_bounces(graph)) {
        solve_contacts(&s, GRID_PASS_BOUNCE);
    }
    grid_run(world, store_task, graph->blocks.count, 2, &s);
    world->state.is.substep = h;
}

// ---- The mid-step hook ----

static void set_hook(grid_world *world, sw_provider_hook_fn *hook, void *context)
{
    world->hook = hook;
    world->hook_context = context;
}

static uint32_t contact_count(grid_world *world)
{
    return world->graph.links.count;
}

static const grid_block *block_of(const grid_graph *graph, uint32_t link)
{
    uint32_t low = 0;
    for (uint32_t high = graph->blocks.count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        if (graph->blocks.items[middle].first_link <= link) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return &graph->blocks.items[low];
}

static void get_contact(grid_world *world, uint32_t index, sw_provider_contact *out)
{
    const grid_graph *graph = &world->graph;
    const grid_link *link = &graph->links.items[index];
    const grid_batch *batch =
        &graph->batches.items[block_of(graph, index)->first_batch + link->lane / GRID_LANES];
    uint32_t lane = link->lane % GRID_LANES;
    *out = grid_describe_contact(&world->state.live.all.items[link->contact]);
    out->separation = batch->first.separation[lane];
    out->impulse = batch->total[lane] + batch->first.impulse[lane];
    if (link->flags & GRID_CONTACT_TWO_POINTS) {
        out->separation = swg_min(out->separation, batch->second.separation[lane]);
        out->impulse += batch->second.impulse[lane];
    }
}

static uint32_t slot_of(const grid_world *world, uint32_t body)
{
    return grid_has_body(&world->state, body) ? world->graph.slot_of.items[body] : 0;
}

static void get_velocity(grid_world *world, uint32_t body, sw_vec2 *velocity, float *angular)
{
    const grid_twist *twist = &world->graph.slots.velocity[slot_of(world, body)];
    *velocity = sw_v2(twist->x, twist->y);
    *angular = twist->angle;
}

static void set_velocity(grid_world *world, uint32_t body, sw_vec2 velocity, float angular)
{
    uint32_t slot = slot_of(world, body);
    if (!slot || !(world->state.bodies.items[body].flags & GRID_BODY_DYNAMIC)) {
        return;
    }
    grid_twist *twist = &world->graph.slots.velocity[slot];
    grid_twist *unaided = &world->graph.slots.unaided[slot];
    angular = world->graph.masses.items[slot].angular > 0 ? angular : twist->angle;
    *unaided =
        (grid_twist){velocity.x - (twist->x - unaided->x), velocity.y - (twist->y - unaided->y),
                     angular - (twist->angle - unaided->angle), 0};
    *twist = (grid_twist){velocity.x, velocity.y, angular, 0};
}

const sw_mid_step_extension grid_mid_step_extension = {sizeof grid_mid_step_extension,
                                                       0,
                                                       set_hook,
                                                       contact_count,
                                                       get_contact,
                                                       get_velocity,
                                                       set_velocity};
