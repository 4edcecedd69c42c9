#include "world/shape.h"

#include "base/args.h"
#include "schema/fields.h"
#include "world/body.h"
#include "world/digest.h"
#include "world/edit.h"

#include <string.h>

uint64_t swi_shape_needs(uint32_t flags, sw_material material, float rolling_resistance,
                         bool has_combine_rule)
{
    if (flags & SW_SHAPE_TRIGGER) {
        return 0;
    }
    // A provider asks about vetoes in the same call as about one-way shapes.
    return (flags & (SW_SHAPE_ONE_WAY | SW_SHAPE_PRE_SOLVE) ? (uint64_t)SW_CAP_ONE_WAY : 0) |
           (material.surface_speed != 0 ? (uint64_t)SW_CAP_SURFACE_SPEED : 0) |
           (rolling_resistance != 0 ? (uint64_t)SW_CAP_ROLLING_RESISTANCE : 0) |
           (has_combine_rule ? (uint64_t)SW_CAP_COMBINE_RULES : 0);
}

sw_result swi_check_shape_def(const sw_world *world, const sw_shape_def *def)
{
    SWI_TRY(swi_schema_check(&swi_shape_schema, SWI_IN_DEF, def, world->meter));
    return swi_require(world, SWI_SHAPE_NEEDS(def), "this shape");
}

sw_result swi_check_shape_suits(uint32_t geometry_type, uint32_t body_type)
{
    if (swg_is_chain(geometry_type) && body_type == SW_BODY_DYNAMIC) {
        return sw_fail(SW_ERR_INVALID, "a dynamic body cannot have a chain, which has no inside; "
                                       "use a polygon, or a static or kinematic body");
    }
    if (geometry_type >= SW_GEOMETRY_PLANE && geometry_type <= SW_GEOMETRY_TILES &&
        body_type != SW_BODY_STATIC) {
        return sw_fail(SW_ERR_INVALID,
                       "a plane, ring or tile map cannot move; give it a static body");
    }
    return SW_OK;
}

sw_result swi_decompose(sw_world *world, const sw_geometry *geometry, swg_emit_fn *emit,
                        void *context, bool *touches_itself)
{
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->scratch, swg_scratch_size(geometry)));
    swg_problem problem;
    swg_plan plan;
    sw_result result = swg_plan_make(geometry, world->meter, world->scratch.items, &plan, &problem);
    if (result != SW_OK) {
        return sw_fail(result, "%s", problem.text);
    }
    if (touches_itself) {
        *touches_itself = plan.touches_itself;
    }
    return swg_plan_emit(&plan, emit, context) ? SW_OK : SW_ERR_MEMORY;
}

sw_result swi_stage_points(sw_world *world, sw_geometry *geometry)
{
    if (geometry->point_count > 0) {
        SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->tables.staged_points, geometry->point_count));
        geometry->points = memcpy(world->tables.staged_points.items, geometry->points,
                                  geometry->point_count * sizeof(sw_vec2));
    }
    return SW_OK;
}

// A shape is built in two passes, so that a failure leaves nothing behind. The first checks the
// geometry and counts the room that it needs, and the second cannot fail.
typedef struct plan {
    const sw_world *world;
    size_t pieces, points;
    uint64_t needs;
    bool touches_itself;
    sw_primitive first;
    sw_geometry geometry;
} plan;

static bool measure(void *context, const sw_primitive *primitive)
{
    plan *plan = context;
    uint64_t capabilities = swi_capabilities(plan->world);
    if (plan->pieces++ == 0) {
        plan->first = *primitive;
    }
    plan->points += swi_primitive_points(primitive);
    plan->needs |= swi_primitive_needs(primitive, capabilities);
    if (swg_is_unbounded(primitive->kind)) {
        swi_approximate_surface(primitive, plan->world->meter, capabilities, measure, plan);
    }
    return true;
}

static sw_result make_plan(sw_world *world, uint32_t body, const sw_shape_def *def, plan *plan)
{
    plan->world = world;
    plan->pieces = plan->points = 0;
    plan->needs = 0;
    plan->touches_itself = false;
    plan->geometry = def->geometry;
    plan->geometry.point_count = swi_geometry_point_count(&def->geometry);
    SWI_TRY(swi_check_shape_suits(def->geometry.type, swi_body_type(world, body)));
    if (def->geometry.type == SW_GEOMETRY_TILES) {
        plan->geometry = sw_geometry_make(SW_GEOMETRY_TILES, 0, sw_v2(0, 0), sw_v2(0, 0), NULL, 0);
        return SW_OK;
    }
    SWI_TRY(swi_decompose(world, &def->geometry, measure, plan, &plan->touches_itself));
    if (!(def->flags & SW_SHAPE_TRIGGER)) {
        SWI_TRY(swi_require(world, plan->needs, "this shape's geometry"));
    }
    if (def->flags & SW_SHAPE_DISABLED) {
        plan->pieces = plan->points = 0;
    }

    SWI_TRY(swi_stage_points(world, &plan->geometry));
    return swi_pieces_reserve(world, plan->pieces, plan->points + plan->geometry.point_count);
}

typedef struct builder {
    sw_world *world;
    uint32_t shape;
} builder;

static bool add_approximation(void *context, const sw_primitive *primitive)
{
    const builder *to = context;
    swi_piece_add(to->world, to->shape, primitive, SWI_PIECE_SIMULATED);
    return true;
}

static bool add_piece(void *context, const sw_primitive *primitive)
{
    const builder *to = context;
    uint64_t capabilities = swi_capabilities(to->world);
    bool approximated = swg_is_unbounded(primitive->kind) && !(capabilities & SW_CAP_SURFACES);
    swi_piece_add(to->world, to->shape, primitive,
                  SWI_PIECE_QUERIED | (approximated ? 0 : SWI_PIECE_SIMULATED));
    if (approximated) {
        swi_approximate_surface(primitive, to->world->meter, capabilities, add_approximation,
                                context);
    }
    return true;
}

static void build(sw_world *world, uint32_t id, const plan *plan)
{
    swi_shape *shape = swi_edit_shape(world, id);
    const sw_geometry *geometry = &plan->geometry;
    swi_set_touches_itself(shape, plan->touches_itself);
    shape->type = geometry->type;
    shape->radius = geometry->radius;
    shape->a = geometry->a;
    shape->b = geometry->b;
    shape->offset = geometry->offset;
    shape->rotation = geometry->rotation;
    shape->scale = geometry->scale;
    shape->points = swi_points_add(world, geometry->points, geometry->point_count);

    builder to = {world, id};
    if (plan->pieces == 1) {
        add_piece(&to, &plan->first);
    } else if (plan->pieces > 1) {
        // It cannot fail: the first pass checked the geometry and made the room.
        (void)swi_decompose(world, geometry, add_piece, &to, NULL);
    }
}

static void remove_pieces(sw_world *world, uint32_t id)
{
    while (swi_shape_at(world, id)->first_piece != SWI_NONE) {
        swi_piece_remove(world, swi_shape_at(world, id)->first_piece);
    }
    world->tables.dead_points += swi_shape_at(world, id)->points.count;
}

void swi_dirty_mass(sw_world *world, uint32_t body)
{
    if (swi_is_dynamic(world, body)) {
        swi_edit_motion(world, body)->flags |= SWI_BODY_MASS_DIRTY;
        swi_dirty_body(world, body, SW_FIELD_MASS);
        swi_body_wake(world, body);
    } else if (!swi_is_static(world, body)) {
        // It has no mass, but may have become round, or ceased to be.
        swi_dirty_body(world, body, SW_FIELD_TRAITS);
    }
}

// Stores all but the geometry, and returns the `change` bits of what differed.
static uint32_t store(sw_world *world, swi_shape *shape, const sw_shape_def *def)
{
    assert(def->flags <= SWI_PUBLIC_FLAGS);
    uint32_t flipped = (shape->flags ^ def->flags) & SWI_PUBLIC_FLAGS;
    swi_count_shape(&world->tables, shape->flags, false);
    swi_count_shape(&world->tables, def->flags, true);
    shape->flags = SWI_ALIVE | def->flags | (shape->flags & SWI_SHAPE_TOUCHES_ITSELF);
    return swi_schema_flag_changes(&swi_shape_schema, flipped) |
           swi_schema_copy(&swi_shape_schema, SWI_IN_RECORD, shape, SWI_IN_DEF, def);
}

static swi_members links_of(const sw_world *world)
{
    return SWI_MEMBERS(swi_shape, world->tables.shapes, link);
}

static void fill(sw_world *world, uint32_t id, uint32_t body, const sw_shape_def *def,
                 const plan *plan)
{
    swi_shape *shape = swi_edit_shape(world, id);
    *shape = (swi_shape){.body = body, .generation = shape->generation, .first_piece = SWI_NONE};
    store(world, shape, def);
    swi_list_append(links_of(world), &swi_edit_body(world, body)->first_shape, id);
    build(world, id, plan);
    swi_digest_replace(world, 0, swi_digest_term(world, swi_shape_hash, id));
    if (swi_is_tile_kind(world, id)) {
        // Its geometries are in the digest too, but the map holds them.
        swi_digest_discard(world);
    }
    swi_dirty_shape_overlaps(world, id);
    if (swi_is_solid(world, id)) {
        swi_dirty_mass(world, body);
    }
}

sw_result swi_shape_fill(sw_world *world, uint32_t shape, uint32_t body, const sw_shape_def *def)
{
    plan plan;
    SWI_TRY(make_plan(world, body, def, &plan));
    fill(world, shape, body, def, &plan);
    return SW_OK;
}

sw_result swi_shape_add(sw_world *world, uint32_t body, const sw_shape_def *def, uint32_t *out)
{
    size_t room;
    plan plan;
    SWI_TRY(swi_id_pool_room(&world->tables.shape_ids, swi_shape_slot_count(world), 1, "shapes",
                             &room));
    SWI_TRY(make_plan(world, body, def, &plan));
    SWI_TRY(swi_reserve_shapes(world, room));
    uint32_t had = swi_shape_slot_count(world);
    *out = SWI_TAKE_ID(world->tables.shape_ids, world->tables.shapes, link.next);
    if (*out == had) {
        swi_edit_shape(world, had)->generation = 1;
    }
    fill(world, *out, body, def, &plan);
    return SW_OK;
}

void swi_shape_remove(sw_world *world, uint32_t id)
{
    swi_shape *shape = swi_edit_shape(world, id);
    swi_digest_replace(world, swi_digest_term(world, swi_shape_hash, id), 0);
    remove_pieces(world, id);
    swi_list_remove(links_of(world), &swi_edit_body(world, shape->body)->first_shape, id);
    swi_count_shape(&world->tables, shape->flags, false);
    if (swi_is_solid(world, id)) {
        swi_dirty_mass(world, shape->body);
    }
    shape->flags = 0;
    swi_free_id(&world->tables.shape_ids, id, &shape->link.next, &shape->generation);
}

sw_shape_def swi_shape_def(const sw_world *world, uint32_t id)
{
    const swi_shape *shape = swi_shape_at(world, id);
    sw_shape_def def = {
        .struct_size = sizeof(sw_shape_def),
        .flags = shape->flags & SWI_PUBLIC_FLAGS,
        .geometry = swi_shape_geometry(world, id),
    };
    swi_schema_copy(&swi_shape_schema, SWI_IN_DEF, &def, SWI_IN_RECORD, shape);
    return def;
}

bool swi_same_but_for_points(const sw_geometry *stored, const sw_geometry *given)
{
    return stored->type == given->type && stored->radius == given->radius &&
           swg_equal(stored->a, given->a) && swg_equal(stored->b, given->b) &&
           swg_equal(stored->offset, given->offset) && stored->rotation == given->rotation &&
           swg_equal(stored->scale, given->scale);
}

static bool same_geometry(const sw_geometry *stored, const sw_geometry *given)
{
    bool same = swi_same_but_for_points(stored, given);
    if (same && stored->point_count > 0) {
        same = stored->point_count == given->point_count && given->points;
        for (uint32_t i = 0; same && stored->points != given->points && i < stored->point_count;
             i++) {
            same = swg_equal(stored->points[i], given->points[i]);
        }
    }
    return same;
}

static uint64_t pieces_needs(const sw_world *world, uint32_t shape, uint64_t capabilities)
{
    uint64_t needs = 0;
    SWI_EACH_PIECE (world, shape, piece) {
        if (swi_piece_at(world, piece)->flags & SWI_PIECE_QUERIED) {
            sw_primitive primitive;
            swi_piece_primitive(world, piece, &primitive);
            needs |= swi_primitive_needs(&primitive, capabilities);
        }
    }
    return needs;
}

static void dirty_pieces(sw_world *world, uint32_t id, bool recreate)
{
    SWI_EACH_PIECE (world, id, piece) {
        swi_dirty_piece(world, piece, SWI_PIECE_NEW_MATERIAL);
        if (recreate) {
            swi_piece_recreate(world, piece);
        }
    }
    swi_dirty_body(world, swi_shape_at(world, id)->body, SWI_DIRTY_WAKE_NEIGHBORS);
    swi_body_wake(world, swi_shape_at(world, id)->body);
}

static void rebuild(sw_world *world, uint32_t id, const plan *plan)
{
    bool was_reshapable = swi_is_reshapable(world, id);
    remove_pieces(world, id);
    build(world, id, plan);
    // What rests on such a shape does not wake when it loses its pieces; see contact/review.c.
    if ((was_reshapable || swi_is_reshapable(world, id)) && swi_is_solid(world, id)) {
        swi_dirty_body(world, swi_shape_at(world, id)->body, SWI_DIRTY_WAKE_NEIGHBORS);
    }
}

sw_result swi_shape_change(sw_world *world, uint32_t id, const sw_shape_def *def)
{
    sw_shape_def old = swi_shape_def(world, id);
    uint32_t body = swi_shape_at(world, id)->body;
    bool rebuilt = !same_geometry(&old.geometry, &def->geometry);
    bool trigger_changed = (old.flags ^ def->flags) & SW_SHAPE_TRIGGER;
    if (rebuilt &&
        (old.geometry.type == SW_GEOMETRY_TILES || def->geometry.type == SW_GEOMETRY_TILES)) {
        return sw_fail(SW_ERR_INVALID, "a tile kind's geometry belongs to its map; leave "
                                       "`geometry` as sw_shape_get() gave it");
    }
    // A disabled shape has no pieces to say what it needs, so its geometry is read again.
    rebuilt |= old.geometry.type != SW_GEOMETRY_TILES &&
               (((old.flags ^ def->flags) & SW_SHAPE_DISABLED) ||
                (trigger_changed && (def->flags & SW_SHAPE_DISABLED)));
    bool was_solid = swi_is_solid(world, id);
    swi_record_hash_fn *hash = rebuilt ? swi_shape_hash : swi_shape_traits_hash;
    uint64_t old_hash = swi_digest_term(world, hash, id);
    if (rebuilt) {
        plan plan;
        SWI_TRY(make_plan(world, body, def, &plan));
        rebuild(world, id, &plan);
    } else if (trigger_changed && !(def->flags & SW_SHAPE_TRIGGER)) {
        SWI_TRY(swi_require(world, pieces_needs(world, id, swi_capabilities(world)),
                            "this shape's geometry"));
    }

    uint32_t changes = store(world, swi_edit_shape(world, id), def);
    swi_digest_replace(world, old_hash, swi_digest_term(world, hash, id));
    // A shape that comes or goes wakes only what it touches, as when it is created or destroyed.
    if ((changes & (SWI_UPDATES | SWI_RECREATES)) &&
        (swi_is_tile_kind(world, id) || !((old.flags | def->flags) & SW_SHAPE_DISABLED))) {
        dirty_pieces(world, id, changes & SWI_RECREATES);
    }
    swi_dirty_shape_overlaps(world, id);
    if (was_solid != swi_is_solid(world, id) ||
        (was_solid && (rebuilt || (changes & SWI_REWEIGHS)))) {
        swi_dirty_mass(world, body);
    }
    return SW_OK;
}

void swi_shape_store_filter(sw_world *world, uint32_t shape, sw_filter filter)
{
    uint64_t old_hash = swi_digest_term(world, swi_shape_traits_hash, shape);
    swi_edit_shape(world, shape)->filter = filter;
    swi_digest_replace(world, old_hash, swi_digest_term(world, swi_shape_traits_hash, shape));
}

void swi_shape_store_user_data(sw_world *world, uint32_t shape, uint64_t user_data)
{
    swi_edit_shape(world, shape)->user_data = user_data;
}

uint32_t swi_shape_exchange_flags(sw_world *world, uint32_t shape, uint32_t flags)
{
    uint32_t old = swi_shape_at(world, shape)->flags & SWI_PUBLIC_FLAGS;
    swi_edit_shape(world, shape)->flags ^= old ^ flags;
    return old;
}

sw_aabb swi_shape_bounds(const sw_world *world, uint32_t shape)
{
    sw_vec2 origin = swi_body_pose(world, swi_shape_at(world, shape)->body).position;
    sw_aabb bounds = {origin, origin};
    bool first = true;
    SWI_EACH_PIECE (world, shape, piece) {
        if (swi_piece_at(world, piece)->flags & SWI_PIECE_QUERIED) {
            sw_aabb part = swi_piece_bounds(world, piece);
            bounds = first ? part : swg_aabb_union(bounds, part);
            first = false;
        }
    }
    return bounds;
}

sw_vec2 swi_one_way_up(const sw_world *world, uint32_t id)
{
    const swi_shape *shape = swi_shape_at(world, id);
    sw_vec2 up = swg_normalize(shape->one_way_up);
    return swg_is_zero(up) ? world->settings.up
                           : swg_rotate(swi_body_pose(world, shape->body).rotation, up);
}
