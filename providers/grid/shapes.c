#include "shapes.h"

#include "geometry/material.h"

#include <string.h>

void grid_mark_extents_dirty(grid_state *state, grid_body *body)
{
    if (body->flags & (GRID_BODY_DYNAMIC | GRID_BODY_KINEMATIC)) {
        body->flags = (body->flags | GRID_BODY_EXTENTS_DIRTY) & ~(uint32_t)GRID_BODY_BALL_FLAGS;
        state->scalars.any_extents_dirty = true;
    }
}

// ---- Proxies ----

uint32_t grid_proxy_type_for(const grid_body *body)
{
    if (body->flags & GRID_BODY_AWAKE) {
        return GRID_PROXY_AWAKE;
    }
    return body->flags & (GRID_BODY_DYNAMIC | GRID_BODY_KINEMATIC) ? GRID_PROXY_SLEEPING
                                                                   : GRID_PROXY_STATIC;
}

static void destroy_proxy(grid_state *state, grid_shape *shape)
{
    assert(shape->proxy_type != GRID_PROXY_NONE);
    if (shape->proxy_type == GRID_PROXY_AWAKE) {
        assert(&state->shapes.items[state->awake_shapes.items[shape->proxy]] == shape);
        uint32_t last = state->awake_shapes.items[--state->awake_shapes.count];
        state->awake_shapes.items[shape->proxy] = last;
        state->awake_shape_bodies.items[shape->proxy] =
            state->awake_shape_bodies.items[--state->awake_shape_bodies.count];
        state->shapes.items[last].proxy = shape->proxy;
    } else {
        grid_tree_remove(&state->trees[shape->proxy_type], shape->proxy);
    }
}

sw_aabb grid_leaf_box(const grid_state *state, const grid_shape *shape)
{
    // A plane's box is endless, so boxes are clamped.
    const float limit = GRID_MAX_COORDINATE;
    sw_aabb box = grid_bounds(state, shape, state->bodies.items[shape->body].pose);
    box.min = sw_v2(swg_max(box.min.x, -limit), swg_max(box.min.y, -limit));
    box.max = sw_v2(swg_min(box.max.x, limit), swg_min(box.max.y, limit));
    return swg_aabb_grow(box, GRID_SPECULATIVE_DISTANCE / 2);
}

static void create_proxy(grid_state *state, uint32_t id, uint32_t proxy_type)
{
    grid_shape *shape = &state->shapes.items[id];
    shape->proxy_type = proxy_type;
    if (proxy_type == GRID_PROXY_AWAKE) {
        shape->proxy = state->awake_shapes.count;
        SWI_PUSH(state->awake_shapes, id);
        SWI_PUSH(state->awake_shape_bodies, shape->body);
        return;
    }
    shape->proxy = grid_tree_insert(&state->trees[proxy_type], grid_leaf_box(state, shape), id);
}

void grid_move_proxies(grid_state *state, const grid_body *body, uint32_t proxy_type)
{
    for (uint32_t id = grid_cold_of(state, body)->first_shape; id != SW_NO_ID;
         id = state->shapes.items[id].next) {
        destroy_proxy(state, &state->shapes.items[id]);
        create_proxy(state, id, proxy_type);
    }
}

// ---- Geometry ----

// Only what the primitive uses is copied, so that equal worlds give equal snapshots.
static uint32_t store_primitive(grid_state *state, const sw_primitive *from)
{
    uint32_t index = state->scalars.first_free_primitive;
    if (index == SW_NO_ID) {
        assert(state->primitives.count < state->primitives.capacity);
        index = state->primitives.count++;
    } else {
        state->scalars.first_free_primitive = state->primitives.items[index].count;
    }
    sw_primitive *to = &state->primitives.items[index];
    *to = (sw_primitive){.kind = from->kind, .count = from->count, .radius = from->radius};
    memcpy(to->points, from->points, from->count * sizeof *to->points);
    memcpy(to->normals, from->normals, from->count * sizeof *to->normals);
    if (from->count == 2) {
        // The kernels take a segment as a polygon of two sides. One of no length may face any way.
        sw_vec2 normal = swg_perp(swg_normalize(swg_sub(from->points[0], from->points[1])));
        to->normals[0] = swg_is_zero(normal) ? sw_v2(1, 0) : normal;
        to->normals[1] = swg_scale(to->normals[0], -1);
    }
    if (from->kind == SW_PRIMITIVE_EDGE) {
        memcpy(to->ghosts, from->ghosts, sizeof to->ghosts);
    }
    return index;
}

// Finds a circle inside a convex primitive, about the mean of its points, and returns its radius.
static float inner_circle(const sw_primitive *primitive, sw_vec2 *center)
{
    sw_vec2 sum = {0, 0};
    for (uint32_t i = 0; i < primitive->count; i++) {
        sum = swg_add(sum, primitive->points[i]);
    }
    *center = swg_scale(sum, 1 / swg_max((float)primitive->count, 1));
    if (primitive->kind != SW_PRIMITIVE_POLYGON) {
        return primitive->radius;
    }
    float radius = GRID_MAX_COORDINATE;
    for (uint32_t i = 0; i < primitive->count; i++) {
        sw_vec2 outward = swg_sub(primitive->points[i], *center);
        radius = swg_min(radius, swg_dot(primitive->normals[i], outward));
    }
    return swg_max(radius, 0) + primitive->radius;
}

static void set_geometry(grid_state *state, grid_shape *shape, const sw_primitive *primitive)
{
    shape->kind = primitive->kind;
    shape->primitive = grid_is_inline(shape->kind) ? SW_NO_ID : store_primitive(state, primitive);
    if (shape->kind == SW_PRIMITIVE_BOX) {
        shape->center = swg_scale(swg_add(primitive->points[0], primitive->points[2]), 0.5f);
        shape->half_size = swg_scale(swg_sub(primitive->points[2], primitive->points[0]), 0.5f);
    } else {
        float radius = inner_circle(primitive, &shape->center);
        shape->half_size = sw_v2(radius, radius);
    }
}

const sw_primitive *grid_primitive(const grid_state *state, const grid_shape *shape,
                                   sw_primitive *storage)
{
    if (shape->kind == SW_PRIMITIVE_CIRCLE) {
        storage->kind = SW_PRIMITIVE_CIRCLE;
        storage->count = 1;
        storage->radius = shape->half_size.x;
        storage->points[0] = shape->center;
        storage->normals[0] = sw_v2(0, 0);
        return storage;
    }
    if (shape->kind == SW_PRIMITIVE_BOX) {
        *storage = swg_box_primitive((sw_aabb){swg_sub(shape->center, shape->half_size),
                                               swg_add(shape->center, shape->half_size)});
        return storage;
    }
    return &state->primitives.items[shape->primitive];
}

// ---- Materials ----

static uint32_t rule_of(const grid_shape *shape, uint32_t shift)
{
    return shape->flags >> shift & GRID_RULE_MASK;
}

grid_mix grid_mix_by_rules(const grid_shape *a, const grid_shape *b)
{
    float root_a = a->sqrt_friction;
    float root_b = b->sqrt_friction;
    return (grid_mix){
        swg_combine(root_a * root_a, rule_of(a, GRID_FRICTION_RULE_SHIFT), root_b * root_b,
                    rule_of(b, GRID_FRICTION_RULE_SHIFT), root_a * root_b),
        swg_pair_restitution(a->restitution, rule_of(a, GRID_RESTITUTION_RULE_SHIFT),
                             b->restitution, rule_of(b, GRID_RESTITUTION_RULE_SHIFT))};
}

// ---- The provider's slots ----

static sw_result reserve_shape(grid_world *world, uint32_t id, uint32_t kind, uint32_t proxy_type)
{
    grid_state *state = &world->state;
    bool needs_primitive = !grid_is_inline(kind) && state->scalars.first_free_primitive == SW_NO_ID;
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, state->shapes, (size_t)id + 1));
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, state->awake_shapes, (size_t)id + 1));
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, state->awake_shape_bodies, (size_t)id + 1));
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, state->primitives,
                              state->primitives.count + needs_primitive));
    return proxy_type == GRID_PROXY_AWAKE
               ? SW_OK
               : grid_tree_reserve(world->heap, &state->trees[proxy_type], 1);
}

sw_result grid_create_shape(grid_world *world, uint32_t id, const sw_provider_shape *def)
{
    assert(def->primitive.kind <= SW_PRIMITIVE_RING);
    assert(def->primitive.count <= SW_PRIMITIVE_MAX_POINTS);
    grid_state *state = &world->state;
    if (grid_has_shape(state, id) || !grid_has_body(state, def->body)) {
        return grid_refuse_id(world);
    }
    grid_body *body = &state->bodies.items[def->body];
    bool is_current = GRID_HAS_FIELD(sw_provider_shape, def, restitution_combine);
    if (reserve_shape(world, id, def->primitive.kind, grid_proxy_type_for(body)) != SW_OK ||
        grid_set_rare_value(world->heap, &state->rolling_resistances, id,
                            is_current ? def->rolling_resistance : 0, 0) != SW_OK) {
        return grid_out_of_memory(world);
    }
    while (state->shapes.count <= id) {
        SWI_PUSH(state->shapes, (grid_shape){.proxy_type = GRID_PROXY_NONE});
    }
    grid_shape *shape = &state->shapes.items[id];
    shape->body = def->body;
    shape->flags = def->flags & SW_SHAPE_ONE_WAY;
    if (is_current) {
        shape->flags |= def->friction_combine << GRID_FRICTION_RULE_SHIFT |
                        def->restitution_combine << GRID_RESTITUTION_RULE_SHIFT;
    }
    set_geometry(state, shape, &def->primitive);
    shape->previous = SW_NO_ID;
    shape->next = grid_cold_of(state, body)->first_shape;
    if (shape->next != SW_NO_ID) {
        state->shapes.items[shape->next].previous = id;
    }
    grid_cold_of(state, body)->first_shape = id;
    create_proxy(state, id, grid_proxy_type_for(body));
    grid_set_material(world, id, &def->material);
    return SW_OK;
}

void grid_set_material(grid_world *world, uint32_t id, const sw_material *material)
{
    if (grid_has_shape(&world->state, id)) {
        grid_shape *shape = &world->state.shapes.items[id];
        shape->sqrt_friction = sqrtf(material->friction);
        shape->restitution = material->restitution;
        world->state.scalars.bouncy |= material->restitution > 0;
        shape->surface_speed = material->surface_speed;
        grid_mark_extents_dirty(&world->state, &world->state.bodies.items[shape->body]);
    }
}

void grid_refilter(grid_world *world, uint32_t id, bool nearby)
{
    grid_forget_refusals(&world->refusals, id);
    // An acceptance is kept only as the existence of a contact, so the next step asks again about
    // them all. `nearby` is no help: a fast body's contact can span more than its 0.5 m.
    (void)nearby;
    world->state.scalars.filters_dirty = true;
}

void grid_destroy_shape(grid_world *world, uint32_t id)
{
    grid_state *state = &world->state;
    if (!grid_has_shape(state, id)) {
        return;
    }
    grid_shape *shape = &state->shapes.items[id];
    grid_body *body = &state->bodies.items[shape->body];
    destroy_proxy(state, shape);
    grid_forget_refusals(&world->refusals, id);
    if (shape->previous == SW_NO_ID) {
        grid_cold_of(state, body)->first_shape = shape->next;
    } else {
        state->shapes.items[shape->previous].next = shape->next;
    }
    if (shape->next != SW_NO_ID) {
        state->shapes.items[shape->next].previous = shape->previous;
    }
    if (!grid_is_inline(shape->kind)) {
        state->primitives.items[shape->primitive] =
            (sw_primitive){.count = state->scalars.first_free_primitive};
        state->scalars.first_free_primitive = shape->primitive;
    }
    grid_mark_extents_dirty(state, body);
    *shape = (grid_shape){.proxy_type = GRID_PROXY_NONE, .generation = shape->generation + 1};
}

// ---- Extents ----

static float max_distance_from(const grid_state *state, const grid_shape *shape, sw_vec2 center)
{
    sw_vec2 offset = swg_sub(shape->center, center);
    if (shape->kind == SW_PRIMITIVE_CIRCLE) {
        return swg_length(offset) + shape->half_size.x;
    }
    if (shape->kind == SW_PRIMITIVE_BOX) {
        return swg_length(swg_add(sw_v2(fabsf(offset.x), fabsf(offset.y)), shape->half_size));
    }
    const sw_primitive *primitive = &state->primitives.items[shape->primitive];
    float distance = 0;
    for (uint32_t i = 0; i < primitive->count; i++) {
        distance = swg_max(distance, swg_length(swg_sub(primitive->points[i], center)));
    }
    return distance + primitive->radius;
}

static bool is_ball(const grid_state *state, const grid_body *body)
{
    uint32_t first = grid_cold_of(state, body)->first_shape;
    if (first == SW_NO_ID || !(body->flags & GRID_BODY_DYNAMIC) || !swg_is_zero(body->center)) {
        return false;
    }
    const grid_shape *shape = &state->shapes.items[first];
    return shape->next == SW_NO_ID && shape->kind == SW_PRIMITIVE_CIRCLE &&
           swg_is_zero(shape->center) && !(shape->flags & SW_SHAPE_ONE_WAY) &&
           shape->surface_speed == 0;
}

static void update_extents(const grid_state *state, grid_body *body)
{
    body->flags &= ~(uint32_t)GRID_BODY_EXTENTS_DIRTY;
    if (is_ball(state, body)) {
        const grid_shape *shape = &state->shapes.items[grid_cold_of(state, body)->first_shape];
        body->flags |= GRID_BODY_BALL | (shape->restitution > 0 ? GRID_BODY_BOUNCY_BALL : 0U) |
                       (shape->flags & GRID_SHAPE_RULES ? 0U : GRID_BODY_PLAIN_BALL);
        body->min_extent = body->max_extent = shape->half_size.x;
        return;
    }
    body->min_extent = GRID_MAX_COORDINATE;
    body->max_extent = 0;
    for (uint32_t id = grid_cold_of(state, body)->first_shape; id != SW_NO_ID;
         id = state->shapes.items[id].next) {
        const grid_shape *shape = &state->shapes.items[id];
        body->min_extent =
            swg_min(body->min_extent, swg_min(shape->half_size.x, shape->half_size.y));
        body->max_extent = swg_max(body->max_extent, max_distance_from(state, shape, body->center));
    }
}

void grid_update_extents(grid_state *state)
{
    for (uint32_t i = 0; state->scalars.any_extents_dirty && i < state->awake.count; i++) {
        grid_body *body = &state->bodies.items[state->awake.items[i]];
        if (body->flags & GRID_BODY_EXTENTS_DIRTY) {
            update_extents(state, body);
        }
    }
    state->scalars.any_extents_dirty = false;
}
