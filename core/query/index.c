#include "query/index.h"

#include "world/body.h"
#include "world/piece.h"

sw_result swi_index_reserve(sw_world *world)
{
    if (!world->index) {
        world->index = swi_allocate(SWI_HEAP(world), sizeof *world->index);
        if (!world->index) {
            return SW_ERR_MEMORY;
        }
    }
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->index->owners, world->pieces.capacity));
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->index->only_pieces, world->bodies.capacity));
    return swi_forest_reserve(SWI_HEAP(world), &world->index->forest, world->pieces.capacity);
}

void swi_index_reset(sw_world *world)
{
    if (world->index) {
        swi_forest_clear(&world->index->forest);
        for (uint32_t body = 0; body < world->index->only_pieces.capacity; body++) {
            world->index->only_pieces.items[body] = 0;
        }
    }
}

void swi_index_free(sw_world *world)
{
    if (world->index) {
        SWI_FREE(SWI_HEAP(world), world->index->owners);
        SWI_FREE(SWI_HEAP(world), world->index->only_pieces);
        swi_forest_free(SWI_HEAP(world), &world->index->forest);
        swi_release(SWI_HEAP(world), world->index, sizeof *world->index);
        world->index = NULL;
    }
}

__attribute__((always_inline)) static inline void refresh_piece(sw_world *world, uint32_t id)
{
    const uint32_t wanted = SWI_ALIVE | SWI_PIECE_QUERIED;
    const swi_piece *piece = &world->pieces.items[id];
    if ((piece->flags & wanted) != wanted || !swi_is_enabled(world, piece->body)) {
        swi_forest_remove(&world->index->forest, id);
        return;
    }
    uint32_t tree = swi_is_static(world, piece->body) ? SWI_TREE_STATIC : SWI_TREE_MOVABLE;
    sw_pose pose = world->motions.items[piece->body].pose;
    sw_aabb box;
    if (piece->kind == SW_PRIMITIVE_CIRCLE) {
        sw_vec2 center = swg_to_world(pose, piece->a);
        box = swg_aabb_grow((sw_aabb){center, center}, piece->radius);
        world->index->owners.items[id].center = pose.position;
    } else {
        box = swi_piece_bounds(world, id);
        tree = swg_is_surface(piece->kind) ? SWI_TREE_ENDLESS : tree;
    }
    swi_forest_put(&world->index->forest, tree, id, swi_loosen(world, box, pose.position));
}

static inline void refresh_body(sw_world *world, uint32_t body)
{
    // The pieces of a body that has gone, or been disabled, are stale themselves.
    if (!swi_is_enabled(world, body)) {
        return;
    }
    uint32_t *only = &world->index->only_pieces.items[body];
    if (*only) {
        refresh_piece(world, *only - 1);
        return;
    }
    uint32_t count = 0;
    SWI_EACH_SHAPE (world, body, shape) {
        SWI_EACH_PIECE (world, shape, piece) {
            refresh_piece(world, piece);
            *only = count++ == 0 ? piece + 1 : 0;
        }
    }
}

// Bodies come in any order, so their records are asked for some turns before they are needed.
__attribute__((always_inline)) static inline void fetch_ahead(const sw_world *world, uint32_t at)
{
    const uint32_t lead = 8;
    const swi_ids *list = &world->stale_bodies.list;
    uint32_t only =
        at + lead < list->count ? world->index->only_pieces.items[list->items[at + lead]] : 0;
    if (only) {
        __builtin_prefetch(&world->motions.items[list->items[at + lead]]);
        __builtin_prefetch(&world->pieces.items[only - 1].flags);
        __builtin_prefetch(&world->pieces.items[only - 1].b);
        __builtin_prefetch(&world->index->owners.items[only - 1].center);
        swi_forest_fetch(&world->index->forest, only - 1);
    }
}

static swi_owners owners_of(const swi_piece *piece)
{
    bool is_circle = piece->kind == SW_PRIMITIVE_CIRCLE;
    return (swi_owners){piece->shape,
                        piece->body & SWI_MAX_IDS,
                        is_circle,
                        is_circle && swg_is_zero(piece->a) ? piece->radius : 0,
                        {0, 0}};
}

// Readers look at the lengths of the stale lists without the lock, so these change last.
static void refresh(sw_world *world, bool but_movers)
{
    swi_marks *pieces = &world->stale_pieces;
    swi_marks *bodies = &world->stale_bodies;
    for (uint32_t i = 0; i < pieces->list.count; i++) {
        uint32_t id = pieces->list.items[i];
        const swi_piece *piece = &world->pieces.items[id];
        pieces->marked.items[id] = 0;
        world->index->owners.items[id] = owners_of(piece);
        if (piece->flags & SWI_ALIVE) {
            world->index->only_pieces.items[piece->body] = 0;
        }
        refresh_piece(world, id);
    }
    uint32_t left = 0;
    for (uint32_t i = 0; i < bodies->list.count; i++) {
        uint32_t body = bodies->list.items[i];
        if (but_movers && swi_has_moved(world, body)) {
            bodies->list.items[left++] = body;
        } else {
            fetch_ahead(world, i);
            bodies->marked.items[body] = 0;
            refresh_body(world, body);
        }
    }
    swi_forest_settle(&world->index->forest);
    __atomic_store_n(&pieces->list.count, 0, __ATOMIC_RELEASE);
    __atomic_store_n(&bodies->list.count, left, __ATOMIC_RELEASE);
}

static bool is_stale(const sw_world *world)
{
    return __atomic_load_n(&world->stale_bodies.list.count, __ATOMIC_ACQUIRE) != 0 ||
           __atomic_load_n(&world->stale_pieces.list.count, __ATOMIC_ACQUIRE) != 0;
}

static const swi_forest no_forest;

const swi_forest *swi_index_current(const sw_world *world)
{
    if (!world->index) {
        return &no_forest;
    }
    if (is_stale(world)) {
        swi_lock_acquire(&world->index->lock);
        if (is_stale(world)) {
            // The index and the stale lists are a cache: no result depends on them.
            refresh((sw_world *)world, false);
        }
        swi_lock_release(&world->index->lock);
    }
    return &world->index->forest;
}

const swi_forest *swi_index_at_rest(sw_world *world)
{
    if (!world->index) {
        return &no_forest;
    }
    // Every body that moved is stale, so as many of each leaves nothing else.
    if (world->stale_pieces.list.count > 0 ||
        world->stale_bodies.list.count != world->moved.count) {
        refresh(world, true);
    }
    return &world->index->forest;
}
