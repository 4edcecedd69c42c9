#include "world/ignores.h"

#include "base/mix.h"
#include "world/digest.h"
#include "world/edit.h"
#include "world/joint.h"

static uint32_t lowest_layer(uint64_t layers)
{
    return (uint32_t)__builtin_ctzll(layers);
}

bool swi_filters_meet(const uint64_t matrix[SW_LAYER_COUNT], sw_filter a, int32_t group,
                      const swi_shape *other)
{
    if (group != 0 && group == other->group) {
        return group > 0;
    }
    sw_filter b = other->filter;
    // One pair of layers must pass both masks and the matrix.
    uint64_t admitted = b.layers & a.mask;
    for (uint64_t layers = a.layers & b.mask; layers; layers &= layers - 1) {
        if (matrix[lowest_layer(layers)] & admitted) {
            return true;
        }
    }
    return false;
}

bool swi_shapes_meet(const sw_world *world, uint32_t shape_a, uint32_t shape_b)
{
    const swi_shape *a = swi_shape_at(world, shape_a), *b = swi_shape_at(world, shape_b);
    if (a->body == b->body || ((a->flags | b->flags) & SW_SHAPE_DISABLED) ||
        !swi_filters_meet(world->matrix, a->filter, a->group, b)) {
        return false;
    }
    const swi_ignore *ignore = swi_ignore_find(world, a->body, b->body);
    // A joint stops collisions, but hides nothing from a trigger.
    return !ignore ||
           (ignore->mode == SW_IGNORE_NEVER && ((a->flags | b->flags) & SW_SHAPE_TRIGGER));
}

bool swi_pieces_meet(const sw_world *world, const swi_piece *a, const swi_piece *b)
{
    // This comes first, and asks the map at once, since jointed bodies overlap all the time. They
    // are then refused without a look at their bodies or shapes, each of which is a cache miss.
    const swi_map *ignored = &world->ignores.by_bodies;
    if (ignored->count > 0 && swi_map_get(ignored, swi_pair_key(a->body, b->body)) != SWI_NONE) {
        return false;
    }
    const swi_shape *shape = swi_shape_at(world, a->shape);
    return a->body != b->body && swi_filters_meet(world->matrix, shape->filter, shape->group,
                                                  swi_shape_at(world, b->shape));
}

static uint32_t find(const sw_world *world, uint32_t a, uint32_t b)
{
    if (world->ignores.by_bodies.count == 0 ||
        !(swi_motion_at(world, a)->flags & swi_motion_at(world, b)->flags & SWI_BODY_HAS_IGNORES)) {
        return SWI_NONE;
    }
    return swi_map_get(&world->ignores.by_bodies, swi_pair_key(a, b));
}

const swi_ignore *swi_ignore_find(const sw_world *world, uint32_t a, uint32_t b)
{
    uint32_t id = find(world, a, b);
    return id == SWI_NONE ? NULL : swi_ignore_at(world, id);
}

const swi_ignore *swi_ignore_at(const sw_world *world, uint32_t id)
{
    assert(id < world->ignores.all.count);
    return &world->ignores.all.items[id];
}

uint32_t swi_ignore_count(const sw_world *world)
{
    return world->ignores.ids.live;
}

uint32_t swi_ignore_slot_count(const sw_world *world)
{
    return world->ignores.all.count;
}

uint64_t swi_ignore_hash(const sw_world *world, uint32_t id)
{
    const swi_ignore *ignore = swi_ignore_at(world, id);
    if (ignore->mode == SW_IGNORE_NEVER) {
        return 0;
    }
    return swi_mix_words(swi_mix(swi_seed("ignr"), ignore->mode), ignore->tie.bodies,
                         sizeof ignore->tie.bodies);
}

static swi_ties ties_of(const sw_world *world)
{
    return SWI_TIES(world, swi_ignore, world->ignores.all, first_ignore);
}

static bool is_live(const swi_tie *tie)
{
    const swi_ignore *ignore = (const swi_ignore *)tie;
    return ignore->mode != SW_IGNORE_NEVER || ignore->joints > 0;
}

sw_result swi_ignore_reserve(sw_world *world)
{
    const sw_allocator *heap = SWI_HEAP(world);
    SWI_TRY(SWI_RESERVE_MORE(heap, world->ignores.all, 1));
    SWI_TRY(swi_dirty_reserve(world, SWI_IGNORES_TO_CHECK, world->ignores.all.capacity));
    return swi_map_reserve(heap, &world->ignores.by_bodies,
                           (size_t)world->ignores.by_bodies.count + 1);
}

static uint32_t find_or_add(sw_world *world, uint32_t a, uint32_t b)
{
    uint32_t id = find(world, a, b);
    if (id == SWI_NONE) {
        id = SWI_TAKE_ID(world->ignores.ids, world->ignores.all, tie.next[0]);
        world->ignores.all.items[id] = (swi_ignore){.tie.bodies = {a < b ? a : b, a < b ? b : a}};
        swi_tie_link(ties_of(world), id);
        swi_map_put(&world->ignores.by_bodies, swi_pair_key(a, b), id);
        swi_edit_motion(world, a)->flags |= SWI_BODY_HAS_IGNORES;
        swi_edit_motion(world, b)->flags |= SWI_BODY_HAS_IGNORES;
    }
    return id;
}

static void remove_if_unused(sw_world *world, uint32_t id)
{
    swi_ignore *ignore = &world->ignores.all.items[id];
    if (is_live(&ignore->tie)) {
        return;
    }
    swi_tie_unlink(ties_of(world), id);
    swi_map_remove(&world->ignores.by_bodies,
                   swi_pair_key(ignore->tie.bodies[0], ignore->tie.bodies[1]));
    for (int side = 0; side < 2; side++) {
        uint32_t body = ignore->tie.bodies[side];
        if (swi_body_at(world, body)->first_ignore == SWI_NONE) {
            swi_edit_motion(world, body)->flags &= ~(uint32_t)SWI_BODY_HAS_IGNORES;
        }
    }
    swi_free_id(&world->ignores.ids, id, &ignore->tie.next[0], NULL);
}

static void set_mode(sw_world *world, uint32_t id, uint32_t mode)
{
    uint64_t old_hash = swi_digest_term(world, swi_ignore_hash, id);
    world->ignores.all.items[id].mode = mode;
    swi_digest_replace(world, old_hash, swi_digest_term(world, swi_ignore_hash, id));
}

void swi_ignore_set(sw_world *world, uint32_t a, uint32_t b, uint32_t mode)
{
    uint32_t id = find_or_add(world, a, b);
    set_mode(world, id, mode);
    if (mode == SW_IGNORE_UNTIL_SEPARATED) {
        swi_dirty_ignore(world, id);
    }
    remove_if_unused(world, id);
}

void swi_ignore_count_joint(sw_world *world, uint32_t a, uint32_t b, bool added)
{
    uint32_t id = find_or_add(world, a, b);
    assert(added || world->ignores.all.items[id].joints > 0);
    world->ignores.all.items[id].joints += added ? 1 : (uint32_t)-1;
    remove_if_unused(world, id);
}

void swi_ignores_forget(sw_world *world, uint32_t body)
{
    for (uint32_t id; (id = swi_body_at(world, body)->first_ignore) != SWI_NONE;) {
        set_mode(world, id, SW_IGNORE_NEVER);
        world->ignores.all.items[id].joints = 0;
        remove_if_unused(world, id);
    }
}

// ---- The module ----

static const swi_owned arrays[] = {
    SWI_OWNS(sw_world, ignores.all), SWI_OWNS_MAP(sw_world, ignores.by_bodies), {0}};

// Reading the joints counts those again. The list ends with SWI_NONE in place of a body.
static void write_ignores(const sw_world *world, swi_writer *writer, bool exact)
{
    (void)exact;
    for (uint32_t id = 0; id < world->ignores.all.count; id++) {
        const swi_ignore *ignore = swi_ignore_at(world, id);
        if (ignore->mode != SW_IGNORE_NEVER) {
            swi_put_words(writer, ignore->tie.bodies, sizeof ignore->tie.bodies);
            swi_put_u32(writer, ignore->mode);
        }
    }
    swi_put_u32(writer, SWI_NONE);
}

static sw_result read_ignores(sw_world *world, swi_reader *reader, bool exact)
{
    (void)exact;
    for (uint32_t a; (a = swi_get_u32(reader)) != SWI_NONE;) {
        uint32_t b = swi_get_u32(reader), mode = swi_get_u32(reader);
        if (!swi_expect(reader, swi_is_live_body(world, a) && swi_is_live_body(world, b) &&
                                    a != b && mode <= SW_IGNORE_UNTIL_SEPARATED)) {
            break;
        }
        SWI_TRY(swi_ignore_reserve(world));
        swi_ignore_set(world, a, b, mode);
    }
    return swi_reader_result(reader, "ignored pairs");
}

static sw_result validate_ignores(const sw_world *world)
{
    uint32_t live = 0, joints = 0;
    for (uint32_t id = 0; id < world->ignores.all.count; id++) {
        const swi_ignore *ignore = swi_ignore_at(world, id);
        uint32_t a = ignore->tie.bodies[0], b = ignore->tie.bodies[1];
        if (is_live(&ignore->tie)) {
            SWI_VALIDATE(id, swi_is_live_body(world, a) && swi_is_live_body(world, b) &&
                                 find(world, a, b) == id);
            SWI_VALIDATE(id, ignore->mode != SW_IGNORE_UNTIL_SEPARATED ||
                                 swi_is_dirty(world, SWI_IGNORES_TO_CHECK, id));
            live++;
            joints += ignore->joints;
        }
    }
    for (uint32_t id = 0; id < swi_joint_slot_count(world); id++) {
        const swi_joint *joint = swi_joint_at(world, id);
        if ((joint->flags & SWI_ALIVE) && swi_joint_stops_collisions(joint)) {
            SWI_VALIDATE(id, swi_ignore_find(world, joint->tie.bodies[0], joint->tie.bodies[1]));
            joints--;
        }
    }
    SWI_VALIDATE(0, joints == 0 && live == world->ignores.ids.live &&
                        live == world->ignores.by_bodies.count);
    SWI_VALIDATE(0, swi_ties_are_valid(ties_of(world), is_live, 2 * (size_t)live));
    return SW_OK;
}

const swi_module swi_ignores_module = {
    .arrays = arrays, .write = write_ignores, .read = read_ignores, .validate = validate_ignores};
