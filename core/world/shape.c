#include "world/shape.h"

#include "base/args.h"
#include "world/body.h"
#include "world/pool.h"
#include "world/ranges.h"
#include "world/surface.h"

#include <string.h>

enum {
    KNOWN_FLAGS =
        SW_SHAPE_TRIGGER | SW_SHAPE_SEES_TRIGGERS | SW_SHAPE_ONE_WAY | SW_SHAPE_PAIR_EVENTS,
    /// A change of one of these makes the provider's pairs start again.
    RESEND_FLAGS = SW_SHAPE_TRIGGER | SW_SHAPE_ONE_WAY | SW_SHAPE_PAIR_EVENTS,
};

uint64_t swi_trait_needs(uint32_t flags, sw_material material)
{
    if (flags & SW_SHAPE_TRIGGER) {
        return 0;
    }
    return (flags & SW_SHAPE_ONE_WAY ? (uint64_t)SW_CAP_ONE_WAY : 0) |
           (material.surface_speed != 0 ? (uint64_t)SW_CAP_SURFACE_SPEED : 0);
}

sw_result swi_check_shape_def(const sw_world *world, const sw_shape_def *def)
{
    float fastest = SWI_MAX_FACTOR * world->meter;
    SWI_TRY(swi_check_flags("the shape's flags", def->flags, KNOWN_FLAGS));
    SWI_TRY(swi_check_range("friction", def->material.friction, 0, SWI_MAX_FACTOR));
    SWI_TRY(swi_check_range("restitution", def->material.restitution, 0, 10));
    SWI_TRY(swi_check_range("density", def->material.density, 0, SWI_MAX_DENSITY));
    SWI_TRY(swi_check_range("surface_speed", def->material.surface_speed, -fastest, fastest));
    SWI_TRY(swi_check_vec2("one_way_up", def->one_way_up, 1e9f));
    SWI_TRY(swi_check_range("trigger_interval", def->trigger_interval, 0, 1e6f));
    return swi_require(world, swi_trait_needs(def->flags, def->material), "this shape");
}

sw_result swi_check_shape_suits(uint32_t geometry_type, uint32_t body_type)
{
    bool is_chain = geometry_type == SW_GEOMETRY_CHAIN || geometry_type == SW_GEOMETRY_LOOP;
    if (is_chain && body_type == SW_BODY_DYNAMIC) {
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
                        void *context)
{
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->scratch, swg_scratch_size(geometry)));
    swg_problem problem;
    problem.text[0] = 0;
    sw_result result =
        swg_decompose(geometry, world->meter, world->scratch.items, emit, context, &problem);
    return result == SW_OK || result == SW_ERR_MEMORY ? result
                                                      : sw_fail(result, "%s", problem.text);
}

// A shape is built in two passes, so that it is either whole or not there: this one measures.
typedef struct plan {
    const sw_world *world;
    size_t pieces, points;
    uint64_t needs;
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
    if (swi_is_surface(primitive->kind)) {
        swi_lower_surface(primitive, plan->world->meter, capabilities, measure, plan);
    }
    return true;
}

static sw_result make_plan(sw_world *world, uint32_t body, const sw_shape_def *def, plan *plan)
{
    plan->world = world;
    plan->pieces = plan->points = 0;
    plan->needs = 0;
    plan->geometry = def->geometry;
    plan->geometry.point_count = swi_geometry_point_count(&def->geometry);
    SWI_TRY(swi_check_shape_suits(def->geometry.type, swi_body_type(world, body)));
    if (def->geometry.type == SW_GEOMETRY_TILES) {
        plan->geometry = sw_geometry_make(SW_GEOMETRY_TILES, 0, sw_v2(0, 0), sw_v2(0, 0), NULL, 0);
        return SW_OK;
    }
    SWI_TRY(swi_decompose(world, &def->geometry, measure, plan));
    if (!(def->flags & SW_SHAPE_TRIGGER)) {
        SWI_TRY(swi_require(world, plan->needs, "this shape's geometry"));
    }

    // The caller's points may be the world's own, which reserving can move.
    uint32_t count = plan->geometry.point_count;
    if (count > 0) {
        SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->staged_points, count));
        plan->geometry.points =
            memcpy(world->staged_points.items, def->geometry.points, count * sizeof(sw_vec2));
    }
    return swi_pieces_reserve(world, plan->pieces, plan->points + count);
}

typedef struct builder {
    sw_world *world;
    uint32_t shape;
} builder;

static bool add_stand_in(void *context, const sw_primitive *primitive)
{
    const builder *to = context;
    swi_piece_add(to->world, to->shape, primitive, SWI_PIECE_SIMULATED);
    return true;
}

static bool add_piece(void *context, const sw_primitive *primitive)
{
    const builder *to = context;
    uint64_t capabilities = swi_capabilities(to->world);
    bool lowered = swi_is_surface(primitive->kind) && !(capabilities & SW_CAP_SURFACES);
    swi_piece_add(to->world, to->shape, primitive,
                  SWI_PIECE_QUERIED | (lowered ? 0 : SWI_PIECE_SIMULATED));
    if (lowered) {
        swi_lower_surface(primitive, to->world->meter, capabilities, add_stand_in, context);
    }
    return true;
}

static void build(sw_world *world, uint32_t id, const plan *plan)
{
    swi_shape *shape = &world->shapes.items[id];
    const sw_geometry *geometry = &plan->geometry;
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
        (void)swi_decompose(world, geometry, add_piece, &to);
    }
}

static void unbuild(sw_world *world, uint32_t id)
{
    while (world->shapes.items[id].first_piece != SWI_NONE) {
        swi_piece_remove(world, world->shapes.items[id].first_piece);
    }
    world->dead_points += world->shapes.items[id].points.count;
}

static void note_new_mass(sw_world *world, uint32_t body)
{
    if (swi_is_dynamic(world, body)) {
        world->motions.items[body].flags |= SWI_BODY_MASS_STALE;
        swi_body_mark(world, body, SW_FIELD_MASS);
        swi_body_wake(world, body);
    }
}

static void store_traits(sw_world *world, swi_shape *shape, const sw_shape_def *def)
{
    world->trigger_count -= shape->flags & SW_SHAPE_TRIGGER ? 1 : 0;
    world->trigger_count += def->flags & SW_SHAPE_TRIGGER ? 1 : 0;
    shape->flags = SWI_ALIVE | def->flags;
    shape->filter = def->filter;
    shape->user_data = def->user_data;
    shape->material = def->material;
    shape->one_way_up = def->one_way_up;
    shape->trigger_interval = def->trigger_interval;
}

void swi_shape_link(sw_world *world, uint32_t id)
{
    swi_shape *all = world->shapes.items;
    uint32_t *first = &world->bodies.items[all[id].body].first_shape;
    all[id].next = SWI_NONE;
    all[id].previous = *first == SWI_NONE ? id : all[*first].previous;
    *(*first == SWI_NONE ? first : &all[all[id].previous].next) = id;
    all[*first].previous = id;
}

static void unlink_shape(sw_world *world, uint32_t id)
{
    swi_shape *all = world->shapes.items;
    uint32_t *first = &world->bodies.items[all[id].body].first_shape;
    all[all[id].next == SWI_NONE ? *first : all[id].next].previous = all[id].previous;
    *(*first == id ? first : &all[all[id].previous].next) = all[id].next;
}

static void fill(sw_world *world, uint32_t id, uint32_t body, const sw_shape_def *def,
                 const plan *plan)
{
    swi_shape *shape = &world->shapes.items[id];
    *shape = (swi_shape){.body = body, .generation = shape->generation, .first_piece = SWI_NONE};
    store_traits(world, shape, def);
    swi_shape_link(world, id);
    build(world, id, plan);
    swi_shape_disturb(world, id);
    if (!(def->flags & SW_SHAPE_TRIGGER)) {
        note_new_mass(world, body);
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
    SWI_TRY(swi_pool_room(&world->shape_pool, world->shapes.count, 1, "shapes", &room));
    SWI_TRY(make_plan(world, body, def, &plan));
    SWI_TRY(swi_reserve_shapes(world, room));
    uint32_t had = world->shapes.count;
    *out = SWI_POOL_TAKE(world->shape_pool, world->shapes, next);
    if (*out == had) {
        world->shapes.items[had].generation = 1;
    }
    fill(world, *out, body, def, &plan);
    return SW_OK;
}

void swi_shape_remove(sw_world *world, uint32_t id)
{
    swi_shape *shape = &world->shapes.items[id];
    unbuild(world, id);
    unlink_shape(world, id);
    if (shape->flags & SW_SHAPE_TRIGGER) {
        world->trigger_count--;
    } else {
        note_new_mass(world, shape->body);
    }
    shape->flags = 0;
    swi_pool_give(&world->shape_pool, id, &shape->next, &shape->generation);
}

sw_shape_def swi_shape_def(const sw_world *world, uint32_t id)
{
    const swi_shape *shape = &world->shapes.items[id];
    const sw_vec2 *points = shape->points.count ? world->points.items + shape->points.first : NULL;
    return (sw_shape_def){
        .struct_size = sizeof(sw_shape_def),
        .flags = shape->flags & SWI_PUBLIC_FLAGS,
        .user_data = shape->user_data,
        .filter = shape->filter,
        .geometry = {shape->type, shape->radius, shape->a, shape->b, shape->offset, shape->rotation,
                     shape->scale, shape->points.count, points},
        .material = shape->material,
        .one_way_up = shape->one_way_up,
        .trigger_interval = shape->trigger_interval,
    };
}

static bool same_geometry(const sw_geometry *stored, const sw_geometry *given)
{
    bool same = stored->type == given->type && stored->radius == given->radius &&
                swg_equal(stored->a, given->a) && swg_equal(stored->b, given->b) &&
                swg_equal(stored->offset, given->offset) && stored->rotation == given->rotation &&
                swg_equal(stored->scale, given->scale);
    if (same && stored->point_count > 0) {
        same = stored->point_count == given->point_count && given->points;
        for (uint32_t i = 0; same && i < stored->point_count; i++) {
            same = swg_equal(stored->points[i], given->points[i]);
        }
    }
    return same;
}

static bool same_surface(sw_material a, sw_material b)
{
    return a.friction == b.friction && a.restitution == b.restitution &&
           a.surface_speed == b.surface_speed;
}

static uint64_t pieces_needs(const sw_world *world, uint32_t shape, uint64_t capabilities)
{
    uint64_t needs = 0;
    SWI_EACH_PIECE (world, shape, piece) {
        if (world->pieces.items[piece].flags & SWI_PIECE_QUERIED) {
            sw_primitive primitive;
            swi_piece_primitive(world, piece, &primitive);
            needs |= swi_primitive_needs(&primitive, capabilities);
        }
    }
    return needs;
}

static void send_traits(sw_world *world, uint32_t id, const sw_shape_def *old,
                        const sw_shape_def *def)
{
    bool resend =
        ((old->flags ^ def->flags) & RESEND_FLAGS) || !swg_equal(old->one_way_up, def->one_way_up);
    if (!resend && same_surface(old->material, def->material)) {
        return;
    }
    SWI_EACH_PIECE (world, id, piece) {
        world->pieces.items[piece].flags |= SWI_PIECE_NEW_MATERIAL;
        swi_mark(&world->unsent_pieces, piece);
        if (resend) {
            swi_piece_resend(world, piece);
        }
    }
    swi_body_mark(world, world->shapes.items[id].body, SWI_UNSENT_WAKE_PAIRS);
    swi_body_wake(world, world->shapes.items[id].body);
}

sw_result swi_shape_change(sw_world *world, uint32_t id, const sw_shape_def *def)
{
    sw_shape_def old = swi_shape_def(world, id);
    uint32_t body = world->shapes.items[id].body;
    bool rebuilt = !same_geometry(&old.geometry, &def->geometry);
    bool trigger_changed = (old.flags ^ def->flags) & SW_SHAPE_TRIGGER;
    if (rebuilt &&
        (old.geometry.type == SW_GEOMETRY_TILES || def->geometry.type == SW_GEOMETRY_TILES)) {
        return sw_fail(SW_ERR_INVALID, "a tile kind's geometry belongs to its map; leave "
                                       "`geometry` as sw_shape_get() gave it");
    }
    if (rebuilt) {
        plan plan;
        SWI_TRY(make_plan(world, body, def, &plan));
        unbuild(world, id);
        build(world, id, &plan);
    } else if (trigger_changed && !(def->flags & SW_SHAPE_TRIGGER)) {
        SWI_TRY(swi_require(world, pieces_needs(world, id, swi_capabilities(world)),
                            "this shape's geometry"));
    }

    store_traits(world, &world->shapes.items[id], def);
    send_traits(world, id, &old, def);
    swi_shape_disturb(world, id);
    bool weighs = !(def->flags & SW_SHAPE_TRIGGER);
    if (trigger_changed || (weighs && (rebuilt || old.material.density != def->material.density))) {
        note_new_mass(world, body);
    }
    return SW_OK;
}

void swi_shape_disturb(sw_world *world, uint32_t shape)
{
    if (world->trigger_count > 0) {
        swi_mark(&world->disturbed_shapes, shape);
    }
}

sw_aabb swi_shape_bounds(const sw_world *world, uint32_t shape)
{
    sw_vec2 origin = world->motions.items[world->shapes.items[shape].body].pose.position;
    sw_aabb bounds = {origin, origin};
    bool first = true;
    SWI_EACH_PIECE (world, shape, piece) {
        if (world->pieces.items[piece].flags & SWI_PIECE_QUERIED) {
            sw_aabb part = swi_piece_bounds(world, piece);
            bounds = first ? part : swg_aabb_union(bounds, part);
            first = false;
        }
    }
    return bounds;
}

sw_vec2 swi_one_way_up(const sw_world *world, uint32_t id)
{
    const swi_shape *shape = &world->shapes.items[id];
    sw_vec2 up = swg_normalize(shape->one_way_up);
    return swg_is_zero(up) ? world->settings.up
                           : swg_rotate(world->motions.items[shape->body].pose.rotation, up);
}
