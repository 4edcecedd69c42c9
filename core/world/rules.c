#include "world/rules.h"

#include "world/body.h"
#include "world/pool.h"

static uint32_t lowest_layer(uint64_t layers)
{
    return (uint32_t)__builtin_ctzll(layers);
}

bool swi_filters_meet(const uint64_t matrix[SW_LAYER_COUNT], sw_filter a, sw_filter b)
{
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
    const swi_shape *a = &world->shapes.items[shape_a], *b = &world->shapes.items[shape_b];
    if (a->body == b->body || !swi_filters_meet(world->matrix, a->filter, b->filter)) {
        return false;
    }
    uint32_t ignore = swi_ignore_find(world, a->body, b->body);
    if (ignore == SWI_NONE) {
        return true;
    }
    // A joint stops collisions, but hides nothing from a trigger.
    return world->ignores.items[ignore].mode == SW_IGNORE_NEVER &&
           ((a->flags | b->flags) & SW_SHAPE_TRIGGER);
}

uint32_t swi_ignore_find(const sw_world *world, uint32_t a, uint32_t b)
{
    if (world->ignore_map.count == 0 ||
        !(world->motions.items[a].flags & world->motions.items[b].flags & SWI_BODY_HAS_RULES)) {
        return SWI_NONE;
    }
    return swi_map_get(&world->ignore_map, swi_pair_key(a, b));
}

sw_result swi_ignore_reserve(sw_world *world)
{
    const sw_allocator *heap = SWI_HEAP(world);
    SWI_TRY(SWI_RESERVE_MORE(heap, world->ignores, 1));
    SWI_TRY(swi_marks_reserve(heap, &world->separating, world->ignores.capacity));
    return swi_map_reserve(heap, &world->ignore_map, (size_t)world->ignore_map.count + 1);
}

static uint32_t find_or_add(sw_world *world, uint32_t a, uint32_t b)
{
    uint32_t id = swi_ignore_find(world, a, b);
    if (id == SWI_NONE) {
        id = SWI_POOL_TAKE(world->ignore_pool, world->ignores, tie.next[0]);
        world->ignores.items[id] = (swi_ignore){.tie.bodies = {a < b ? a : b, a < b ? b : a}};
        swi_tie_link(world, SWI_TIES(world->ignores, first_ignore), id);
        swi_map_put(&world->ignore_map, swi_pair_key(a, b), id);
        world->motions.items[a].flags |= SWI_BODY_HAS_RULES;
        world->motions.items[b].flags |= SWI_BODY_HAS_RULES;
    }
    return id;
}

static void remove_if_unused(sw_world *world, uint32_t id)
{
    swi_ignore *ignore = &world->ignores.items[id];
    if (ignore->mode != SW_IGNORE_NEVER || ignore->joints > 0) {
        return;
    }
    swi_tie_unlink(world, SWI_TIES(world->ignores, first_ignore), id);
    swi_map_remove(&world->ignore_map, swi_pair_key(ignore->tie.bodies[0], ignore->tie.bodies[1]));
    for (int side = 0; side < 2; side++) {
        uint32_t body = ignore->tie.bodies[side];
        if (world->bodies.items[body].first_ignore == SWI_NONE) {
            world->motions.items[body].flags &= ~(uint32_t)SWI_BODY_HAS_RULES;
        }
    }
    swi_pool_give(&world->ignore_pool, id, &ignore->tie.next[0], NULL);
}

void swi_ignore_set(sw_world *world, uint32_t a, uint32_t b, uint32_t mode)
{
    uint32_t id = find_or_add(world, a, b);
    world->ignores.items[id].mode = mode;
    if (mode == SW_IGNORE_UNTIL_SEPARATED) {
        swi_mark(&world->separating, id);
    }
    remove_if_unused(world, id);
}

void swi_ignore_count_joint(sw_world *world, uint32_t a, uint32_t b, bool added)
{
    uint32_t id = find_or_add(world, a, b);
    world->ignores.items[id].joints += added ? 1 : UINT32_MAX;
    remove_if_unused(world, id);
}

static void forget_drops(sw_world *world, uint32_t body, uint32_t shape)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->drops.count; i++) {
        swi_drop drop = world->drops.items[i];
        if (drop.body != body && drop.shape != shape) {
            world->drops.items[kept++] = drop;
        }
    }
    world->drops.count = kept;
}

void swi_rules_forget_body(sw_world *world, uint32_t body)
{
    for (uint32_t id; (id = world->bodies.items[body].first_ignore) != SWI_NONE;) {
        world->ignores.items[id].mode = SW_IGNORE_NEVER;
        world->ignores.items[id].joints = 0;
        remove_if_unused(world, id);
    }
    forget_drops(world, body, SWI_NONE);
}

void swi_rules_forget_shape(sw_world *world, uint32_t shape)
{
    forget_drops(world, SWI_NONE, shape);
}

bool swi_is_dropping(const sw_world *world, uint32_t body, uint32_t shape)
{
    for (uint32_t i = 0; i < world->drops.count; i++) {
        if (world->drops.items[i].body == body && world->drops.items[i].shape == shape) {
            return true;
        }
    }
    return false;
}
