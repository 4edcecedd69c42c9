// An edit is planned as a patch, so that a failure leaves nothing behind. The plan comes from the
// stretches that differ: a chain's here, and a polygon's in cavity.c. If that leaves any doubt, it
// comes from the whole geometry instead, which also words the error. Either way a piece that would
// only be replaced by an equal one stays.
#include "world/reshape.h"

#include "base/mix.h"
#include "world/digest.h"
#include "world/edit.h"
#include "world/patch.h"
#include "world/shape.h"

#include <string.h>

enum {
    /// A point is a ghost vertex two edges away, and a splice ends one point out. The edge beyond
    /// is the same before and after; two more points allow for repeated ones.
    CHAIN_CONTEXT = 4
};

bool swi_may_reshape(const sw_world *world, uint32_t shape, const sw_shape_def *def)
{
    sw_geometry old = swi_shape_geometry(world, shape);
    const sw_geometry *given = &def->geometry;
    uint32_t flags = swi_shape_at(world, shape)->flags;
    uint32_t most = swg_is_chain(old.type) ? SWG_MAX_CHAIN_POINTS : SWG_MAX_POLYGON_POINTS;
    return swi_is_reshapable(world, shape) && !((flags | def->flags) & SW_SHAPE_DISABLED) &&
           !((flags ^ def->flags) & SW_SHAPE_TRIGGER) && swi_same_but_for_points(&old, given) &&
           given->points && given->point_count >= SWG_LONG_OUTLINE && given->point_count <= most;
}

// ---- Matching equal primitives ----

// Equal hashes are taken for equal primitives. A polygon may start at any corner.
static uint64_t hash_of(const sw_primitive *primitive)
{
    uint64_t seed = swi_seed("prim"), hash = 0;
    if (primitive->kind == SW_PRIMITIVE_EDGE) {
        seed = swi_mix_words(seed, primitive->points, 2 * sizeof(sw_vec2));
        return swi_mix_words(seed, primitive->ghosts, sizeof primitive->ghosts);
    }
    for (uint32_t i = 0; i < primitive->count; i++) {
        hash += swi_mix(swi_mix_words(seed, &primitive->points[i], sizeof(sw_vec2)), seed);
    }
    return hash;
}

static uint64_t hash_of_piece(const sw_world *world, uint32_t piece)
{
    sw_primitive primitive;
    swi_piece_primitive(world, piece, &primitive);
    return hash_of(&primitive);
}

typedef struct planner {
    swi_patch patch;
    swi_map added;    ///< From a hash to a place in the patch's `added`.
    swi_map unwanted; ///< The hashes of the edges that a chain must lose.
    sw_aabb unwanted_bounds;
    uint32_t unwanted_count;
    swi_points stretch;
} planner;

static sw_result index_added(planner *plan)
{
    const swi_patch *patch = &plan->patch;
    swi_map_clear(&plan->added);
    SWI_TRY(swi_map_reserve(SWI_HEAP(patch->world), &plan->added, patch->added.count));
    for (uint32_t i = 0; i < patch->added.count; i++) {
        swi_map_put(&plan->added, hash_of(&patch->added.items[i]), i);
    }
    return SW_OK;
}

// If the patch adds such a primitive, strikes that out by leaving it no points.
static bool cancel_added(planner *plan, uint64_t hash)
{
    uint32_t index = swi_map_get(&plan->added, hash);
    if (index == SWI_NONE || plan->patch.added.items[index].count == 0) {
        return false;
    }
    plan->patch.added.items[index].count = 0;
    return true;
}

static sw_result keep_equal_pieces(planner *plan)
{
    SWI_TRY(index_added(plan));
    swi_ids *removed = &plan->patch.removed;
    uint32_t count = 0;
    for (uint32_t i = 0; i < removed->count; i++) {
        if (!cancel_added(plan, hash_of_piece(plan->patch.world, removed->items[i]))) {
            removed->items[count++] = removed->items[i];
        }
    }
    removed->count = count;
    return SW_OK;
}

// ---- Chains ----
//
// Each stretch is made into edges as a chain of its own, from the old points and from the new. The
// edges at its ends have the wrong ghost vertices, but are the same in both, and so cancel.

static bool has_context(const void *context, sw_vec2 point, int32_t steps)
{
    (void)context, (void)point;
    return steps >= CHAIN_CONTEXT;
}

static sw_result emit_stretches(planner *plan, int side, swg_emit_fn *emit, void *context)
{
    sw_world *world = plan->patch.world;
    const swi_splices *splices = &plan->patch.splices;
    for (uint32_t i = 0; i < splices->all.count; i++) {
        swi_splice splice = splices->all.items[i];
        plan->stretch.count = 0;
        for (int32_t at = splice.first[side]; at <= splice.last[side]; at++) {
            SWI_TRY(
                SWI_APPEND(SWI_HEAP(world), plan->stretch, swi_spliced_point(splices, side, at)));
        }
        sw_geometry chain = *splices->geometries[side];
        chain.type = SW_GEOMETRY_CHAIN;
        chain.points = plan->stretch.items;
        chain.point_count = plan->stretch.count;
        swg_problem problem;
        SWI_TRY(swg_decompose(&chain, world->meter, NULL, emit, context, &problem));
    }
    return SW_OK;
}

static bool note_old_edge(void *context, const sw_primitive *edge)
{
    planner *plan = context;
    if (cancel_added(plan, hash_of(edge))) {
        return true;
    }
    if (swi_map_reserve(SWI_HEAP(plan->patch.world), &plan->unwanted, ++plan->unwanted_count) !=
        SW_OK) {
        return false;
    }
    swi_map_put(&plan->unwanted, hash_of(edge), 0);
    plan->unwanted_bounds =
        swg_aabb_union(plan->unwanted_bounds, (sw_aabb){edge->points[0], edge->points[0]});
    return true;
}

static sw_result patch_chain(planner *plan)
{
    swi_patch *patch = &plan->patch;
    if (!swi_splices_widen(&patch->splices, has_context, NULL)) {
        return SW_ERR_INVALID;
    }
    plan->unwanted_bounds = (sw_aabb){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    SWI_TRY(emit_stretches(plan, SWI_NEW, swi_patch_add, patch));
    SWI_TRY(index_added(plan));
    SWI_TRY(emit_stretches(plan, SWI_OLD, note_old_edge, plan));
    SWI_EACH_PIECE (patch->world, patch->shape, id) {
        const swi_piece *piece = swi_piece_at(patch->world, id);
        if (swg_aabb_overlap(plan->unwanted_bounds, (sw_aabb){piece->a, piece->a}) &&
            swi_map_get(&plan->unwanted, hash_of_piece(patch->world, id)) != SWI_NONE) {
            SWI_TRY(SWI_APPEND(SWI_HEAP(patch->world), patch->removed, id));
        }
    }
    // They differ if a run of repeated points was longer than the context.
    return patch->removed.count == plan->unwanted_count ? SW_OK : SW_ERR_INVALID;
}

// ---- Any shape ----

static sw_result patch_whole(planner *plan)
{
    swi_patch *patch = &plan->patch;
    patch->added.count = patch->removed.count = 0;
    SWI_TRY(swi_decompose(patch->world, patch->splices.geometries[SWI_NEW], swi_patch_add, patch,
                          &patch->touches_itself));
    SWI_EACH_PIECE (patch->world, patch->shape, id) {
        SWI_TRY(SWI_APPEND(SWI_HEAP(patch->world), patch->removed, id));
    }
    return keep_equal_pieces(plan);
}

static sw_result patch_locally(planner *plan)
{
    const sw_geometry *geometry = plan->patch.splices.geometries[SWI_NEW];
    if (swg_is_chain(geometry->type)) {
        return patch_chain(plan);
    }
    if (swi_shape_at(plan->patch.world, plan->patch.shape)->flags & SWI_SHAPE_TOUCHES_ITSELF) {
        return SW_ERR_INVALID;
    }
    // The pieces of a flattened curve have corners that the polygon lacks.
    if (swg_growth(geometry) < 0 || (swg_growth(geometry) > 0 && !swg_is_scale_uniform(geometry))) {
        return SW_ERR_INVALID;
    }
    SWI_TRY(swi_patch_polygon(&plan->patch));
    return keep_equal_pieces(plan);
}

static sw_result reserve(const swi_patch *patch, uint32_t point_count)
{
    sw_world *world = patch->world;
    uint64_t needs = 0;
    size_t points = point_count;
    for (uint32_t i = 0; i < patch->added.count; i++) {
        needs |= swi_primitive_needs(&patch->added.items[i], swi_capabilities(world));
        points += swi_primitive_points(&patch->added.items[i]);
    }
    if (!swi_is_trigger(world, patch->shape)) {
        SWI_TRY(swi_require(world, needs, "this shape's geometry"));
    }
    return swi_pieces_reserve(world, patch->added.count, points);
}

static void apply(const swi_patch *patch, const sw_geometry *geometry)
{
    sw_world *world = patch->world;
    uint64_t old_hash = swi_digest_term(world, swi_shape_hash, patch->shape);
    swi_shape *shape = swi_edit_shape(world, patch->shape);
    swi_set_touches_itself(shape, patch->touches_itself);
    world->tables.dead_points += shape->points.count;
    shape->points = swi_points_add(world, geometry->points, geometry->point_count);
    swi_digest_replace(world, old_hash, swi_digest_term(world, swi_shape_hash, patch->shape));

    for (uint32_t i = 0; i < patch->removed.count; i++) {
        swi_piece_remove(world, patch->removed.items[i]);
    }
    for (uint32_t i = 0; i < patch->added.count; i++) {
        if (patch->added.items[i].count > 0) {
            swi_piece_add(world, patch->shape, &patch->added.items[i],
                          SWI_PIECE_QUERIED | SWI_PIECE_SIMULATED | SWI_PIECE_PATCH);
        }
    }
    swi_dirty_shape_overlaps(world, patch->shape);
    if (swi_is_solid(world, patch->shape)) {
        swi_dirty_mass(world, shape->body);
    }
}

typedef SWI_ARRAY(sw_aabb) boxes;

// `places` are found first, since planning widens the splices and reserving moves the old points.
static sw_result plan_and_apply(planner *plan, boxes *places)
{
    swi_patch *patch = &plan->patch;
    sw_world *world = patch->world;
    SWI_TRY(swi_splices_find(SWI_HEAP(world), &patch->splices));
    sw_geometry geometry = *patch->splices.geometries[SWI_NEW];
    for (uint32_t i = 0; i < patch->splices.all.count; i++) {
        sw_aabb box = swi_splice_bounds(&patch->splices, patch->splices.all.items[i]);
        SWI_TRY(
            SWI_APPEND(SWI_HEAP(world), *places,
                       swg_aabb_grow(box, swg_growth(&geometry) * swg_max_norm(geometry.scale))));
    }
    sw_result result = patch_locally(plan);
    SWI_TRY(result == SW_OK || result == SW_ERR_MEMORY ? result : patch_whole(plan));
    SWI_TRY(swi_stage_points(world, &geometry));
    SWI_TRY(reserve(patch, geometry.point_count));
    apply(patch, &geometry);
    return SW_OK;
}

sw_result swi_reshape(sw_world *world, uint32_t shape, const sw_geometry *geometry,
                      swi_reshaped_fn *changed)
{
    const sw_geometry old = swi_shape_geometry(world, shape);
    assert(old.points && geometry->points);
    if (old.points && old.point_count == geometry->point_count &&
        (old.points == geometry->points ||
         memcmp(old.points, geometry->points, old.point_count * sizeof(sw_vec2)) == 0)) {
        return SW_OK;
    }
    planner plan = {.patch = {world, shape, .splices.geometries = {&old, geometry}}};
    boxes places = {0};
    sw_result result = plan_and_apply(&plan, &places);
    for (uint32_t i = 0; result == SW_OK && i < places.count; i++) {
        changed(world, shape, places.items[i]);
    }
    const sw_allocator *heap = SWI_HEAP(world);
    SWI_FREE(heap, places);
    SWI_FREE(heap, plan.patch.splices.all);
    SWI_FREE(heap, plan.patch.removed);
    SWI_FREE(heap, plan.patch.added);
    SWI_FREE(heap, plan.stretch);
    swi_map_free(heap, &plan.added);
    swi_map_free(heap, &plan.unwanted);
    return result;
}
