// The kernels that load contacts into batches, and that store the results in them.
#ifndef GRID_LANES_BATCHES_H
#define GRID_LANES_BATCHES_H

#include "lanes_strain.h"

// WIDTH lanes of a batch that is being loaded.
typedef struct loading_slice {
    const grid_world *world;
    grid_batch *batch;
    grid_batch_extras *extras;
    uint32_t lane;
    simd_quad a, b; ///< Velocities, with inverse masses.
    simd_float inverse_inertia_a, inverse_inertia_b;
} loading_slice;

// 1 / (J·M⁻¹·Jᵀ), or 0 if the row can move neither body; see lanes_solve.h.
LANE_FN simd_float effective_mass(const loading_slice *s, simd_float arm_a, simd_float arm_b)
{
    simd_float inverse = s->a.w + s->b.w + s->inverse_inertia_a * arm_a * arm_a +
                         s->inverse_inertia_b * arm_b * arm_b;
    return simd_select(inverse > 0.0f, 1.0f / simd_max(inverse, splat(GRID_MIN_INVERSE_MASS)),
                       splat(0));
}

// `point` is laid out as a grid_point.
LANE_FN void load_row(const loading_slice *s, int index, simd_quad point, simd_mask used,
                      bool has_angular)
{
    grid_normal_row *row = index ? &s->extras->second : &s->batch->first;
    store(AT(row->mass), simd_select(used, effective_mass(s, point.x, point.y), splat(0)));
    store(AT(row->base_separation), point.z);
    store(AT(row->total_impulse), splat(0));
    store(AT(row->separation), point.z);
    store(AT(row->impulse), point.w * s->world->tuning.warm_start_ratio);
    if (has_angular) {
        store(AT(s->extras->arms[index].a), point.x);
        store(AT(s->extras->arms[index].b), point.y);
    }
}

LANE_FN simd_quad gather_if(simd_mask mask, const void *base, const uint32_t *at)
{
    return select_quad(mask, gather(base, at), (simd_quad){0});
}

LANE_FN void load_angular(loading_slice *s, simd_uint flags, simd_quad first)
{
    const grid_contact_angular *angulars = s->world->state.live.angulars.items;
    grid_batch_extras *extras = s->extras;
    offsets at = offsets_of(load_uint(AT(extras->contacts)), UNITS(grid_contact_angular));
    simd_mask every_lane = simd_mask_of(UINT32_MAX);
    simd_mask present = has_all(flags, GRID_CONTACT_ANGULAR);
    simd_quad angular = gather_if(present, &angulars->arm_a, at.at);
    simd_quad tangent = gather_if(present, &angulars->tangent_arm_a, at.at);
    s->inverse_inertia_a = gather(s->world->graph.slots.delta, AT(s->batch->slots_a)).w;
    s->inverse_inertia_b = gather(s->world->graph.slots.delta, AT(s->batch->slots_b)).w;
    load_row(s, 0, (simd_quad){angular.x, angular.y, first.z, first.w}, every_lane, true);
    store(AT(extras->inverse_inertia_a), s->inverse_inertia_a);
    store(AT(extras->inverse_inertia_b), s->inverse_inertia_b);
    store(AT(extras->friction), angular.z);
    store(AT(extras->surface_speed), angular.w);
    store(AT(extras->tangent_mass), effective_mass(s, tangent.x, tangent.y));
    store(AT(extras->tangent_impulse), tangent.z * s->world->tuning.warm_start_ratio);
    store(AT(extras->tangent_arms.a), tangent.x);
    store(AT(extras->tangent_arms.b), tangent.y);
    if (s->batch->kind == GRID_BATCH_TWO_POINTS) {
        simd_mask two = has_all(flags, GRID_CONTACT_TWO_POINTS);
        load_row(s, 1, gather_if(two, &angulars->second, at.at), two, true);
    }
}

// A scatter stores every lane, but a body that is not dynamic may be in several threads' blocks at
// once. So the stores of its velocity, which has not changed, go to the block's spare slot.
static void redirect_writes(const grid_slots *slots, const grid_batch *batch,
                            grid_batch_extras *extras, uint32_t spare_slot)
{
    simd_uint spare = splat_uint(spare_slot * GRID_SLOT_UNITS);
    for (uint32_t lane = 0; lane < GRID_LANES; lane += WIDTH) {
        const uint32_t *a = batch->slots_a + lane;
        const uint32_t *b = batch->slots_b + lane;
        store_uint(extras->write_a + lane,
                   simd_select_uint(gather(slots->velocity, a).w > 0.0f, load_uint(a), spare));
        store_uint(extras->write_b + lane,
                   simd_select_uint(gather(slots->velocity, b).w > 0.0f, load_uint(b), spare));
    }
}

// An unused lane copies the first contact, but joins slot 0 to itself and so does nothing.
LANE_FN void take_seats(grid_batch *batch, grid_batch_extras *extras)
{
    assert(batch->count >= 1 && batch->count <= GRID_LANES);
    for (uint32_t lane = batch->count; lane < GRID_LANES; lane++) {
        batch->seats[lane] = (grid_seat){batch->seats[0].contact, batch->seats[0].flags, 0, 0};
    }
    // A colour is sorted by kind, so the last lane's kind serves for them all.
    batch->kind = grid_kind_of(batch->seats[batch->count - 1].flags);
    static const uint32_t in_order[GRID_LANES] = IN_ORDER(grid_seat);
    simd_quad seats[GRID_LANES / WIDTH];
    for (uint32_t lane = 0; lane < GRID_LANES; lane += WIDTH) {
        seats[lane / WIDTH] = gather(batch->seats, in_order + lane);
    }
    for (uint32_t lane = 0; lane < GRID_LANES; lane += WIDTH) {
        store(extras->contacts + lane, seats[lane / WIDTH].x);
        store(extras->flags + lane, seats[lane / WIDTH].y);
        store_uint(batch->slots_a + lane, as_uint(seats[lane / WIDTH].z) * GRID_SLOT_UNITS);
        store_uint(batch->slots_b + lane, as_uint(seats[lane / WIDTH].w) * GRID_SLOT_UNITS);
    }
}

static void load_batch(const grid_world *world, uint32_t index, uint32_t spare_slot)
{
    const grid_contact *contacts = world->state.live.all.items;
    const grid_slots *slots = &world->graph.slots;
    grid_batch *batch = &world->graph.batches.items[index];
    grid_batch_extras *extras = &world->graph.extras.items[index];
    take_seats(batch, extras);
    batch->has_restitution = batch->has_immovable = false;
    for (uint32_t lane = 0; lane < GRID_LANES; lane += WIDTH) {
        offsets at = offsets_of(load_uint(extras->contacts + lane), UNITS(grid_contact));
        simd_quad first = gather(&contacts->normal, at.at);
        loading_slice s = {world,
                           batch,
                           extras,
                           lane,
                           .a = gather(slots->velocity, batch->slots_a + lane),
                           .b = gather(slots->velocity, batch->slots_b + lane)};
        if (world->state.scalars.bouncy) {
            simd_float restitution = gather(&contacts->point, at.at).z;
            store(extras->restitution + lane, restitution);
            batch->has_restitution |= simd_bitmask(restitution > 0.0f) != 0;
        }
        batch->has_immovable |= simd_bitmask(simd_not((s.a.w > 0.0f) & (s.b.w > 0.0f))) != 0;
        store(batch->normal_x + lane, first.x);
        store(batch->normal_y + lane, first.y);

        if (batch->kind == GRID_BATCH_LINEAR) {
            // The arms are zero, and every lane has the point.
            first.x = first.y = splat(0);
            load_row(&s, 0, first, simd_mask_of(UINT32_MAX), false);
        } else {
            load_angular(&s, load_uint(extras->flags + lane), first);
        }
    }
    if (batch->has_immovable) {
        redirect_writes(slots, batch, extras, spare_slot);
    }
}

// ---- Storing ----

// A contact of a simpler kind than its batch gets zeros for what it lacks.
LANE_FN void store_batch(const grid_contacts *live, const grid_batch *batch,
                         const grid_batch_extras *extras, uint32_t kind)
{
    for (uint32_t lane = 0, count = batch->count; lane < count; lane++) {
        grid_contact *contact = &live->all.items[extras->contacts[lane]];
        grid_contact_angular *angular = &live->angulars.items[extras->contacts[lane]];
        float total = contact->total_impulse + batch->first.total_impulse[lane];
        contact->flags = extras->flags[lane];
        contact->impulse = batch->first.impulse[lane];
        if (kind != GRID_BATCH_LINEAR) {
            angular->tangent_impulse = extras->tangent_impulse[lane];
        }
        if (kind == GRID_BATCH_TWO_POINTS) {
            angular->second.impulse = extras->second.impulse[lane];
            total += extras->second.total_impulse[lane];
        }
        contact->total_impulse = total;
    }
}

LANE_FN void prefetch_contacts(const grid_contacts *live, const grid_batch_extras *extras,
                               uint32_t kind)
{
#pragma GCC unroll 8
    for (uint32_t lane = 0; lane < GRID_LANES; lane++) {
        __builtin_prefetch(&live->all.items[extras->contacts[lane]], 1);
        if (kind != GRID_BATCH_LINEAR) {
            __builtin_prefetch(&live->angulars.items[extras->contacts[lane]].second, 1);
        }
    }
}

static void store_batches(const grid_world *world, uint32_t begin, uint32_t end)
{
    // Contacts with static bodies are stiffer, but their depth then shows it.
    float compliance = grid_compliance_of(world->tuning.dynamic_contacts);
    const grid_contacts live = world->state.live;
    for (uint32_t index = begin; index < end; index++) {
        const grid_batch *batch = &world->graph.batches.items[index];
        grid_batch_extras *extras = &world->graph.extras.items[index];
        if (end - index > GRID_BATCHES_AHEAD) {
            prefetch_contacts(&live, extras + GRID_BATCHES_AHEAD, batch->kind);
        }
        for (uint32_t lane = 0; lane < batch->count; lane += WIDTH) {
            measure_strain(world, batch, extras, lane, compliance);
        }
        if (batch->kind == GRID_BATCH_LINEAR) {
            store_batch(&live, batch, extras, GRID_BATCH_LINEAR);
        } else if (batch->kind == GRID_BATCH_ONE_POINT) {
            store_batch(&live, batch, extras, GRID_BATCH_ONE_POINT);
        } else {
            store_batch(&live, batch, extras, GRID_BATCH_TWO_POINTS);
        }
    }
}

#endif
