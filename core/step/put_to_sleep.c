// Bodies that the game has put to sleep. A provider finds no contacts for a body that never woke,
// yet a stack that starts asleep must fall when its floor goes. So the core finds what each one
// touches, and carries those touches until the provider has its own.
#include "step/stages.h"

#include "contact/one_way.h"
#include "contact/pairs.h"
#include "query/nearby.h"
#include "world/body.h"
#include "world/ignores.h"

sw_result swi_send_sleepers(sw_world *world)
{
    uint32_t count = 0;
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->scratch,
                        swi_unsent_sleep_count(world) * sizeof(uint32_t)));
    uint32_t *ids = (uint32_t *)world->scratch.items;
    for (uint32_t body = 0; count < swi_unsent_sleep_count(world); body++) {
        if (swi_motion_at(world, body)->flags & SWI_BODY_SLEEP_UNSENT) {
            ids[count++] = body;
        }
    }
    return swi_slot_result(world, "put_to_sleep",
                           world->owner.provider.plugin->sleep.put_to_sleep(world->owner.backend,
                                                                            SW_SPAN(ids, count)));
}

typedef struct neighbor_search {
    sw_world *world;
    swi_found own;
    uint32_t count; ///< Of the shapes found, whose keys are in the scratch space.
    sw_result result;
} neighbor_search;

static bool note_if_touching(void *context, const swi_found *other)
{
    neighbor_search *search = context;
    sw_world *world = search->world;
    const swi_found *own = &search->own;
    if (swi_is_trigger(world, other->shape) || swi_is_character(world, other->body) ||
        !swi_shapes_meet(world, own->shape, other->shape)) {
        return true;
    }
    sw_pose pose = swi_found_pose(world, own), base = swi_found_pose(world, other);
    swg_gap gap = swg_distance(other->primitive, base, own->primitive, pose);
    if (gap.distance > SWI_SLOP * world->meter ||
        !swi_one_way_stops(world, other, base, own, pose, gap.normal) ||
        !swi_one_way_stops(world, own, pose, other, base, swg_neg(gap.normal))) {
        return true;
    }
    // The sort needs as much room again.
    search->result =
        SWI_RESERVE(SWI_HEAP(world), world->scratch, 2 * sizeof(uint64_t) * (search->count + 1));
    if (search->result == SW_OK) {
        ((uint64_t *)world->scratch.items)[search->count++] = swi_key(own->shape, other->shape);
    }
    return search->result == SW_OK;
}

static sw_result add_touch(sw_world *world, uint32_t shape_a, uint32_t shape_b)
{
    swi_contact contact;
    if (swi_shapes_have_entered(world, shape_a, shape_b) ||
        !swi_shapes_nearest(world, shape_a, shape_b, SWI_PARTED * world->meter, &contact)) {
        return SW_OK;
    }
    const swi_found a = {
        .shape = shape_a, .body = swi_shape_at(world, shape_a)->body, .piece = SWI_NONE};
    const swi_found b = {
        .shape = shape_b, .body = swi_shape_at(world, shape_b)->body, .piece = SWI_NONE};
    return swi_pairs_add_impact(world, &a, &b,
                                &(swi_impact){.point = contact.point, .normal = contact.normal});
}

sw_result swi_find_touches_of_sleeper(sw_world *world, uint32_t body)
{
    neighbor_search search = {.world = world};
    SWI_EACH_SHAPE (world, body, shape) {
        SWI_EACH_PIECE (world, shape, piece) {
            sw_primitive primitive;
            search.own = swi_found_piece(world, piece, &primitive);
            if (!swi_is_trigger(world, shape)) {
                swi_visit_box(world,
                              swg_aabb_grow(swg_bounds(&primitive, swi_body_pose(world, body)),
                                            SWI_SLOP * world->meter),
                              note_if_touching, &search);
                SWI_TRY(search.result);
            }
        }
    }
    // The index visits in an order that follows its history, which no result may depend on.
    uint64_t *keys = (uint64_t *)world->scratch.items;
    if (search.count > 1) {
        swi_sort_keys(keys, keys + search.count, search.count);
    }
    for (uint32_t i = 0; i < search.count; i++) {
        if (i == 0 || keys[i] != keys[i - 1]) {
            SWI_TRY(add_touch(world, (uint32_t)(keys[i] >> 32), (uint32_t)keys[i]));
        }
    }
    return SW_OK;
}
