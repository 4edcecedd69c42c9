// Explosions. Each body is struck once, at its nearest point that the blast can see.
#include "force/zones.h"

#include "query/nearby.h"
#include "schema/fields.h"
#include "world/call.h"
#include "world/piece.h"
#include "world/push.h"

#include <stdlib.h>

// In metres: how far the ends of a line of sight are kept from the shields that they lie on.
#define CLEARANCE (2 * SWI_SLOP)

enum {
    MAX_SURFACES = 8 ///< That one point is lifted off.
};

static const sw_primitive dot_primitive = {.kind = SW_PRIMITIVE_CIRCLE, .count = 1};

typedef struct blast {
    const sw_world *world;
    sw_explosion def;
    sw_vec2 eye;            ///< Where lines of sight start.
    SWI_ARRAY(sw_hit) hits; ///< One for each body.
    swi_map by_body;
    sw_result result; ///< Of the visitor.
} blast;

// The order is total, so that no result depends on the order of the search.
static int compare_hits(const void *first, const void *second)
{
    const sw_hit *a = first, *b = second;
    const double keys[][2] = {{a->distance, b->distance},
                              {swi_handle_index(a->shape.bits), swi_handle_index(b->shape.bits)},
                              {a->cell.row, b->cell.row},
                              {a->cell.column, b->cell.column},
                              {a->point.x, b->point.x},
                              {a->point.y, b->point.y},
                              {a->normal.x, b->normal.x},
                              {a->normal.y, b->normal.y}};
    for (size_t i = 0; i < SWI_LENGTH(keys); i++) {
        if (keys[i][0] != keys[i][1]) {
            return keys[i][0] < keys[i][1] ? -1 : 1;
        }
    }
    return 0;
}

// A rocket goes off on a wall's surface, and a crate's corner rests a little way into the floor.
// A ray would skip the wall that it starts in, and run under all that stands on the floor. So such
// a point is first lifted clear. One that is deep in a shield stays there.
static sw_vec2 lift_off_shields(const blast *at, sw_vec2 point, sw_span ignored)
{
    float meter = at->world->meter;
    sw_query_filter filter = {sizeof filter, SW_QUERY_DEPTH, at->def.shields, ignored};
    sw_geometry room = sw_circle(CLEARANCE * meter);
    sw_hit surfaces[MAX_SURFACES];
    uint32_t count = 0;
    (void)sw_query_overlap(at->world, &room, point, &filter, SW_BUFFER(surfaces, MAX_SURFACES),
                           &count);
    sw_vec2 lift = {0, 0};
    for (uint32_t i = 0; i < count && i < MAX_SURFACES; i++) {
        float depth = -surfaces[i].distance, left = depth - swg_dot(lift, surfaces[i].normal);
        if (left > 0 && depth <= (CLEARANCE + SWI_PARTED) * meter) {
            lift = swg_add_scaled(lift, surfaces[i].normal, left);
        }
    }
    return swg_add(point, lift);
}

static bool is_sheltered(const blast *at, const sw_hit *hit)
{
    if (!at->def.shields || hit->distance <= CLEARANCE * at->world->meter) {
        return false;
    }
    sw_query_filter filter = {sizeof filter, 0, at->def.shields, SW_SPAN(&hit->body, 1)};
    sw_vec2 line = swg_sub(lift_off_shields(at, hit->point, filter.ignore), at->eye);
    sw_ray ray = {at->eye, line, swg_length(line)};
    bool is_blocked = false;
    return sw_query_ray_any(at->world, ray, &filter, &is_blocked) == SW_OK && is_blocked;
}

// Keeps the hit if it is the body's best so far. Returns false if only shelter prevented that.
static bool offer(blast *at, uint32_t body, const sw_hit *hit)
{
    uint32_t index = swi_map_get(&at->by_body, body);
    if (!(hit->distance <= at->def.radius + at->def.falloff) ||
        (index != SWI_NONE && compare_hits(hit, &at->hits.items[index]) >= 0)) {
        return true;
    }
    if (is_sheltered(at, hit)) {
        return false;
    }
    if (index != SWI_NONE) {
        at->hits.items[index] = *hit;
        return true;
    }
    const sw_allocator *heap = SWI_HEAP(at->world);
    if (swi_map_reserve(heap, &at->by_body, (size_t)at->hits.count + 1) != SW_OK ||
        SWI_APPEND(heap, at->hits, *hit) != SW_OK) {
        at->result = SW_ERR_MEMORY;
    } else {
        swi_map_put(&at->by_body, body, at->hits.count - 1);
    }
    return true;
}

// For a part whose nearest point is sheltered: its corners, or the edges of its curves as the blast
// sees them, may stick out.
static void offer_edges(blast *at, const swi_found *part, sw_hit hit)
{
    const sw_primitive *primitive = part->primitive;
    for (uint32_t i = 0; i < primitive->count && !swg_is_unbounded(primitive->kind); i++) {
        sw_vec2 corner = swg_to_world(swi_found_pose(at->world, part), primitive->points[i]);
        sw_vec2 across = swg_perp(swg_normalize(swg_sub(corner, at->def.position)));
        for (int side = primitive->radius > 0 ? -1 : 1; side <= 1; side += 2) {
            hit.point = swg_add_scaled(corner, across, (float)side * primitive->radius);
            sw_vec2 back = swg_sub(at->def.position, hit.point);
            hit.distance = swg_length(back);
            hit.normal = swg_normalize(back);
            offer(at, part->body, &hit);
        }
    }
}

static bool reach_part(void *context, const swi_found *part)
{
    blast *at = context;
    const sw_world *world = at->world;
    const swi_shape *shape = swi_shape_at(world, part->shape);
    if ((shape->flags & SW_SHAPE_TRIGGER) || !(shape->filter.layers & at->def.mask)) {
        return true;
    }
    swg_gap gap = swg_distance(part->primitive, swi_found_pose(world, part), &dot_primitive,
                               swg_pose_at(at->def.position));
    float distance = swg_max(gap.distance, 0);
    sw_hit hit = {.point = swg_add_scaled(at->def.position, gap.normal, -distance),
                  .normal = gap.normal,
                  .distance = distance};
    swi_hit_identify(world, part, &hit);
    // A map may have thousands of cells in reach, and each is a candidate already.
    if (!offer(at, part->body, &hit) && !(hit.flags & SW_HIT_HAS_CELL)) {
        offer_edges(at, part, hit);
    }
    return at->result == SW_OK;
}

static bool holds_point(const sw_world *world, uint32_t body, sw_vec2 point)
{
    sw_pose pose = swi_body_pose(world, body);
    SWI_EACH_SOLID_PIECE(world, body, shape, piece)
    {
        sw_primitive primitive;
        swi_piece_primitive(world, piece, &primitive);
        if (swg_distance(&primitive, pose, &dot_primitive, swg_pose_at(point)).distance <= 0) {
            return true;
        }
    }
    return false;
}

static void strike(sw_world *world, const sw_explosion *def, const sw_hit *hit)
{
    uint32_t body = swi_handle_index(hit->body.bits);
    float beyond = hit->distance - def->radius;
    float size = def->impulse * (beyond > 0 ? 1 - swg_min(beyond / def->falloff, 1) : 1);
    if (!swi_is_dynamic(world, body) || size == 0) {
        return;
    }
    // A blast that is only just inside, as at the point of a contact, counts as on the surface.
    sw_vec2 outward = swg_add_scaled(def->position, hit->normal, SWI_PARTED * world->meter);
    if (hit->distance > 0 || !holds_point(world, body, outward)) {
        swi_body_add_impulse(world, body, swg_scale(hit->normal, -size), &hit->point, 0);
        return;
    }
    // From within, the blast drives the centre of mass away from itself; or if it is there, up.
    sw_vec2 center = swg_to_world(swi_body_pose(world, body), swi_body_mass(world, body).center);
    sw_vec2 away = swg_normalize(swg_sub(center, def->position));
    swi_body_add_impulse(world, body,
                         swg_scale(swg_is_zero(away) ? world->settings.up : away, size), NULL, 0);
}

static void set_off(sw_world *world, blast *at, sw_buffer out)
{
    if (at->hits.count > 1) {
        qsort(at->hits.items, at->hits.count, sizeof(sw_hit), compare_hits);
    }
    for (uint32_t i = 0; i < at->hits.count; i++) {
        strike(world, &at->def, &at->hits.items[i]);
        swi_buffer_write(out, i, &at->hits.items[i], sizeof(sw_hit));
    }
    swi_writer *calls = swi_record(world, SWI_OP_EXPLODE);
    if (calls) {
        swi_schema_put(calls, &swi_explosion_schema, &at->def);
    }
}

static sw_result explode(sw_world *world, const sw_explosion *given, sw_buffer out, uint32_t *count)
{
    blast at = {.world = world, .def = sw_explosion_default(sw_v2(0, 0), 0, 0)};
    *count = 0;
    SWI_TRY(swi_schema_accept(&swi_explosion_schema, given, &at.def));
    SWI_TRY(swi_schema_check(&swi_explosion_schema, SWI_IN_DEF, &at.def, world->meter));
    SWI_TRY(swi_check_buffer(out, SWI_HIT_V1, count));
    if (at.def.shields) {
        at.eye = lift_off_shields(&at, at.def.position, (sw_span){0});
    }
    sw_aabb center = {at.def.position, at.def.position};
    float reach = at.def.radius + at.def.falloff + SWI_SLOP * world->meter;
    swi_visit_box(world, swg_aabb_grow(center, reach), reach_part, &at);
    if (at.result == SW_OK) {
        set_off(world, &at, out);
        *count = at.hits.count;
    }
    SWI_FREE(SWI_HEAP(world), at.hits);
    swi_map_free(SWI_HEAP(world), &at.by_body);
    return at.result;
}

sw_result sw_world_explode(sw_world *world, const sw_explosion *explosion, sw_buffer out,
                           uint32_t *count)
{
    uint32_t unwanted;
    SWI_RETURN_CALL(world, explode(world, explosion, out, count ? count : &unwanted));
}
