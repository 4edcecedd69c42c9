#include "query/index.h"

#include "forest/node.h"
#include "query/statics.h"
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
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->index->cached, swi_piece_capacity(world)));
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->index->only_pieces, swi_body_capacity(world)));
    return swi_forest_reserve(SWI_HEAP(world), &world->index->forest, swi_piece_capacity(world));
}

static inline bool belongs_in_index(const sw_world *world, const swi_piece *piece)
{
    const uint32_t wanted = SWI_ALIVE | SWI_PIECE_QUERIED;
    return (piece->flags & wanted) == wanted && swi_is_enabled(world, piece->body);
}

// For a bounded piece of the body.
static inline uint32_t tree_of(const sw_world *world, uint32_t body)
{
    return swi_is_static(world, body) ? SWI_TREE_STATIC : SWI_TREE_MOVABLE;
}

__attribute__((always_inline)) static inline void refresh_piece(sw_world *world, uint32_t id)
{
    const swi_piece *piece = swi_piece_at(world, id);
    if (!belongs_in_index(world, piece)) {
        swi_forest_remove(&world->index->forest, id);
        return;
    }
    uint32_t tree = tree_of(world, piece->body);
    sw_pose pose = swi_body_pose(world, piece->body);
    sw_aabb box;
    if (piece->kind == SW_PRIMITIVE_CIRCLE) {
        sw_vec2 center = swg_to_world(pose, piece->a);
        box = swg_aabb_grow((sw_aabb){center, center}, piece->radius);
        world->index->cached.items[id].center = pose.position;
    } else {
        box = swi_piece_bounds(world, id);
        tree = swg_is_unbounded(piece->kind) ? SWI_TREE_ENDLESS : tree;
    }
    swi_forest_put(&world->index->forest, tree, id,
                   swi_pad_for_rounding(world, box, pose.position));
}

// Moves a circle that is centred on its body, without reading its piece. Returns false if it is any
// other piece, or is not in the index, or has left its leaf. The id of a destroyed piece may have
// gone to another body.
static inline bool move_circle(sw_world *world, uint32_t body, uint32_t id)
{
    swi_cached_piece *cached = &world->index->cached.items[id];
    if (cached->radius == 0 || cached->body != body) {
        return false;
    }
    sw_vec2 center = cached->center = swi_body_pose(world, body).position;
    sw_aabb box = swg_aabb_grow((sw_aabb){center, center}, cached->radius);
    return swi_forest_move_in_place(&world->index->forest, tree_of(world, body), id,
                                    swi_pad_for_rounding(world, box, center));
}

static inline void refresh_body(sw_world *world, uint32_t body)
{
    // The pieces of a body that has gone, or been disabled, are dirty themselves.
    if (!swi_is_enabled(world, body)) {
        return;
    }
    uint32_t *only = &world->index->only_pieces.items[body];
    if (*only) {
        if (!move_circle(world, body, *only - 1)) {
            refresh_piece(world, *only - 1);
        }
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

// Dirty bodies come in any order, so the processor cannot predict their addresses. This prefetches
// for the body that is `lead` places ahead, which is about as long as a cache miss takes.
__attribute__((always_inline)) static inline void prefetch_ahead(const sw_world *world, uint32_t at)
{
    const uint32_t lead = 8;
    const swi_ids *list = swi_dirty_ids(world, SWI_BODIES_TO_INDEX);
    uint32_t only =
        at + lead < list->count ? world->index->only_pieces.items[list->items[at + lead]] : 0;
    if (only) {
        const swi_forest *forest = &world->index->forest;
        const swi_node *leaf = &forest->nodes.items[swi_leaf_of(forest, only - 1)];
        __builtin_prefetch(swi_motion_at(world, list->items[at + lead]));
        __builtin_prefetch(leaf->sides[0]);
        __builtin_prefetch(leaf->sides[2]);
        __builtin_prefetch(&leaf->fat_bounds);
        if (world->index->cached.items[only - 1].radius == 0) {
            __builtin_prefetch(&swi_piece_at(world, only - 1)->flags);
            __builtin_prefetch(&swi_piece_at(world, only - 1)->b);
        }
    }
}

static swi_cached_piece cache_of(const swi_piece *piece)
{
    bool is_circle = piece->kind == SW_PRIMITIVE_CIRCLE;
    return (swi_cached_piece){piece->shape,
                              piece->body & SWI_MAX_IDS,
                              is_circle,
                              is_circle && swg_is_zero(piece->a) ? piece->radius : 0,
                              {0, 0}};
}

static bool has_moved(sw_world *world, uint32_t body)
{
    return swi_has_moved(world, body);
}

// With `skip_moved`, the bodies that the last step moved stay dirty. Other threads test the dirty
// sets without the lock, so those are cleared last.
static void refresh(sw_world *world, bool skip_moved)
{
    const swi_ids *pieces = swi_dirty_ids(world, SWI_PIECES_TO_INDEX);
    const swi_ids *bodies = swi_dirty_ids(world, SWI_BODIES_TO_INDEX);
    for (uint32_t i = 0; i < pieces->count; i++) {
        uint32_t id = pieces->items[i];
        const swi_piece *piece = swi_piece_at(world, id);
        world->index->cached.items[id] = cache_of(piece);
        if (piece->flags & SWI_ALIVE) {
            world->index->only_pieces.items[piece->body] = 0;
        }
        refresh_piece(world, id);
    }
    for (uint32_t i = 0; i < bodies->count; i++) {
        if (!skip_moved || !swi_has_moved(world, bodies->items[i])) {
            prefetch_ahead(world, i);
            refresh_body(world, bodies->items[i]);
        }
    }
    swi_forest_commit(&world->index->forest);
    swi_dirty_clear(world, SWI_PIECES_TO_INDEX, NULL);
    swi_dirty_clear(world, SWI_BODIES_TO_INDEX, skip_moved ? has_moved : NULL);
}

static bool is_dirty(const sw_world *world)
{
    return !swi_dirty_is_empty(world, SWI_BODIES_TO_INDEX) ||
           !swi_dirty_is_empty(world, SWI_PIECES_TO_INDEX);
}

static const swi_forest no_forest;

const swi_forest *swi_index_current(const sw_world *world)
{
    if (!world->index) {
        return &no_forest;
    }
    if (is_dirty(world)) {
        swi_lock_acquire(&world->index->lock);
        if (is_dirty(world)) {
            // Double-checked locking. Casting away const is safe, since no result depends on the
            // index or on its dirty sets.
            refresh((sw_world *)world, false);
        }
        swi_lock_release(&world->index->lock);
    }
    return &world->index->forest;
}

const swi_forest *swi_index_of_unmoved(sw_world *world)
{
    if (!world->index) {
        return &no_forest;
    }
    // Every body that moved is dirty, so if the counts are equal no other body is.
    if (!swi_dirty_is_empty(world, SWI_PIECES_TO_INDEX) ||
        swi_dirty_ids(world, SWI_BODIES_TO_INDEX)->count != world->moved.count) {
        refresh(world, true);
    }
    return &world->index->forest;
}

// ---- Static pieces alone ----
//
// These stay dirty, so the next whole refresh puts them in their place a second time. A box that a
// piece has left behind in the static tree stays too, and a look-up must skip it.

static bool put_if_static(sw_world *world, uint32_t id)
{
    const swi_piece *piece = swi_piece_at(world, id);
    bool is_wanted = belongs_in_index(world, piece) && swi_is_static(world, piece->body);
    if (is_wanted) {
        refresh_piece(world, id);
    }
    return is_wanted;
}

static bool put_new_statics(sw_world *world)
{
    bool any = false;
    const swi_ids *pieces = swi_dirty_ids(world, SWI_PIECES_TO_SEND);
    for (uint32_t i = 0; i < pieces->count; i++) {
        any |= swi_piece_is_new(world, pieces->items[i]) && put_if_static(world, pieces->items[i]);
    }
    return any;
}

static bool put_teleported_statics(sw_world *world)
{
    bool any = false;
    const swi_ids *bodies = swi_dirty_ids(world, SWI_BODIES_TO_SEND);
    for (uint32_t i = 0; swi_any_body_is_dirty(world, SWI_DIRTY_TELEPORTED) && i < bodies->count;
         i++) {
        if (swi_was_teleported(world, bodies->items[i]) && swi_is_static(world, bodies->items[i])) {
            any = true;
            SWI_EACH_SHAPE (world, bodies->items[i], shape) {
                SWI_EACH_PIECE (world, shape, piece) {
                    put_if_static(world, piece);
                }
            }
        }
    }
    return any;
}

bool swi_index_update_statics(sw_world *world)
{
    if (!world->index) {
        return false;
    }
    bool any = true;
    if (world->index->has_statics) {
        any = put_new_statics(world);
        any |= put_teleported_statics(world);
    } else {
        for (uint32_t id = 0; id < swi_piece_slot_count(world); id++) {
            put_if_static(world, id);
        }
        world->index->has_statics = true;
    }
    if (any) {
        swi_forest_commit(&world->index->forest);
    }
    return any;
}

// ---- The module ----

static void reset(sw_world *world, sw_world *old)
{
    world->index = old->index;
    if (world->index) {
        swi_forest_clear(&world->index->forest);
        world->index->has_statics = false;
        for (uint32_t body = 0; body < world->index->only_pieces.capacity; body++) {
            world->index->only_pieces.items[body] = 0;
        }
    }
}

// The static pieces have moved without being teleported.
static void shift(sw_world *world, sw_vec2 offset)
{
    (void)offset;
    if (world->index) {
        world->index->has_statics = false;
    }
}

static void release(sw_world *world)
{
    if (world->index) {
        SWI_FREE(SWI_HEAP(world), world->index->cached);
        SWI_FREE(SWI_HEAP(world), world->index->only_pieces);
        swi_forest_free(SWI_HEAP(world), &world->index->forest);
        swi_release(SWI_HEAP(world), world->index, sizeof *world->index);
        world->index = NULL;
    }
}

// For a piece that is not dirty. While its body is, only its box and centre may be out of date.
static sw_result validate_piece(const sw_world *world, uint32_t id)
{
    const swi_piece *piece = swi_piece_at(world, id);
    sw_aabb box = {0};
    uint32_t tree = swi_forest_find(&world->index->forest, id, &box);
    SWI_VALIDATE(id, (tree != SWI_NONE) == belongs_in_index(world, piece));
    if (tree == SWI_NONE) {
        return SW_OK;
    }
    uint32_t usual = tree_of(world, piece->body);
    SWI_VALIDATE(id, tree == (swg_is_unbounded(piece->kind) ? SWI_TREE_ENDLESS : usual));
    swi_cached_piece kept = world->index->cached.items[id], now = cache_of(piece);
    SWI_VALIDATE(id, kept.shape == now.shape && kept.body == now.body &&
                         kept.is_circle == now.is_circle && kept.radius == now.radius);
    uint32_t only = world->index->only_pieces.items[piece->body];
    SWI_VALIDATE(id, only == 0 || only == id + 1);
    if (!swi_is_dirty(world, SWI_BODIES_TO_INDEX, piece->body)) {
        SWI_VALIDATE(id, swg_aabb_encloses(box, swi_piece_bounds(world, id)));
        SWI_VALIDATE(id, !kept.is_circle ||
                             swg_equal(kept.center, swi_body_pose(world, piece->body).position));
    }
    return SW_OK;
}

static sw_result validate_index(const sw_world *world)
{
    if (!world->index) {
        return SW_OK;
    }
    const swi_forest *forest = &world->index->forest;
    SWI_VALIDATE(0, swi_piece_slot_count(world) <= forest->slots.capacity);
    SWI_TRY(swi_forest_validate(forest));
    for (uint32_t id = 0; id < forest->slots.capacity; id++) {
        if (id >= swi_piece_slot_count(world)) {
            SWI_VALIDATE(id, forest->slots.items[id] == 0);
        } else if (!swi_is_dirty(world, SWI_PIECES_TO_INDEX, id)) {
            SWI_TRY(validate_piece(world, id));
        }
    }
    return SW_OK;
}

const swi_module swi_index_module = {
    .reset = reset, .free = release, .validate = validate_index, .shift = shift};
