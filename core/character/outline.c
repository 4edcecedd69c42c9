// A mover's outline: its pieces, their cores, and its size.
#include "character/outline.h"

#include "world/piece.h"

// In metres: a tenth of SWI_SLOP. A cast needs some skin to tell a floor from a seam in it.
#define MIN_SKIN 0.0005f
// Far from the origin, the skin is at least this many float spacings, or rounding would use it up.
#define MIN_SKIN_SPACINGS 8
// The least 1 + cosine of two neighbouring normals, so that a needle's tip does not divide by zero.
#define MIN_SPREAD 1e-6f
// A side or a radius of the core keeps at least this share of its length in the outline.
#define MIN_CORE_SIDE 0.25f
#define MIN_CORE_RADIUS 0.5f
// How often the skin is halved to fit a small polygon, before the polygon goes without one.
#define MAX_SKIN_HALVINGS 12

static bool has_area(const sw_primitive *primitive)
{
    return swg_is_polygon(primitive) || primitive->kind == SW_PRIMITIVE_CIRCLE ||
           (primitive->kind == SW_PRIMITIVE_CAPSULE && primitive->radius > 0);
}

bool swi_next_part(const swi_mover *mover, swi_outline_part *part)
{
    const sw_world *world = mover->world;
    do {
        part->piece =
            part->piece == SWI_NONE ? SWI_NONE : swi_piece_at(world, part->piece)->link.next;
        while (part->piece == SWI_NONE) {
            part->shape = part->shape == SWI_NONE ? swi_body_at(world, mover->body)->first_shape
                                                  : swi_shape_at(world, part->shape)->link.next;
            if (part->shape == SWI_NONE) {
                return false;
            }
            const swi_shape *shape = swi_shape_at(world, part->shape);
            part->piece = shape->flags & SW_SHAPE_TRIGGER ? SWI_NONE : shape->first_piece;
        }
        swi_piece_primitive(world, part->piece, &part->primitive);
    } while (!has_area(&part->primitive));
    return true;
}

// Moves each side inward by `depth`. The corner between normals a and b moves by the d for which
//   dot(d, a) = dot(d, b) = -depth, which is d = -depth (a + b) / (1 + dot(a, b)).
// Returns false if a side shrinks too much, since it would turn round, or leave a sharp tip far
// outside the core.
static bool inset_polygon(const sw_primitive *polygon, float depth, sw_vec2 *out)
{
    uint32_t count = polygon->count;
    for (uint32_t i = 0, last = count - 1; i < count; last = i++) {
        sw_vec2 before = polygon->normals[last];
        sw_vec2 after = polygon->normals[i];
        float spread = swg_max(1 + swg_dot(before, after), MIN_SPREAD);
        out[i] = swg_add_scaled(polygon->points[i], swg_add(before, after), -depth / spread);
    }
    for (uint32_t i = 0, last = count - 1; i < count; last = i++) {
        sw_vec2 side = swg_sub(polygon->points[i], polygon->points[last]);
        if (swg_dot(swg_sub(out[i], out[last]), side) < MIN_CORE_SIDE * swg_dot(side, side)) {
            return false;
        }
    }
    return true;
}

float swi_strip_skin(sw_primitive *primitive, float skin)
{
    if (!swg_is_polygon(primitive) || (1 - MIN_CORE_RADIUS) * primitive->radius >= skin) {
        skin = swg_min(skin, (1 - MIN_CORE_RADIUS) * primitive->radius);
        primitive->radius -= skin;
        return skin;
    }
    for (int attempt = 0; attempt < MAX_SKIN_HALVINGS; attempt++) {
        sw_vec2 points[SW_PRIMITIVE_MAX_POINTS];
        if (inset_polygon(primitive, skin, points)) {
            for (uint32_t i = 0; i < primitive->count; i++) {
                primitive->points[i] = points[i];
            }
            return skin;
        }
        skin *= 0.5f;
    }
    return 0;
}

swi_mover swi_mover_make(const sw_world *world, uint32_t body, sw_vec2 up, float skin)
{
    float rounding = FLT_EPSILON * swg_max_norm(swi_body_pose(world, body).position);
    skin = swg_max(skin, swg_max(MIN_SKIN * world->meter, MIN_SKIN_SPACINGS * rounding));
    float tolerance =
        swg_max(SWG_ROUNDING_SHARE * swg_min(skin, SWI_SLOP * world->meter), rounding);
    return (swi_mover){
        .world = world, .body = body, .up = up, .skin = skin, .tolerance = tolerance};
}

float swi_mover_reach(const swi_mover *mover)
{
    return SWI_SLOP * mover->world->meter + mover->tolerance;
}

typedef struct extent_search {
    sw_vec2 direction;
    float extent;
} extent_search;

static bool extend(void *context, const sw_primitive *primitive)
{
    extent_search *search = context;
    search->extent = swg_max(search->extent, swi_extent_of(primitive, search->direction));
    return true;
}

float swi_mover_extent(const swi_mover *mover, sw_vec2 direction)
{
    sw_rot rotation = swi_body_pose(mover->world, mover->body).rotation;
    extent_search search = {swg_unrotate(rotation, direction), -FLT_MAX};
    if (mover->trial) {
        swg_plan_emit(mover->trial, extend, &search);
    } else {
        for (swi_outline_part part = SWI_BEFORE_FIRST_PART; swi_next_part(mover, &part);) {
            extend(&search, &part.primitive);
        }
    }
    return search.extent == -FLT_MAX ? 0 : search.extent;
}

sw_vec2 swi_mover_middle(const swi_mover *mover)
{
    sw_vec2 x = {1, 0}, y = {0, 1};
    return sw_v2((swi_mover_extent(mover, x) - swi_mover_extent(mover, swg_neg(x))) / 2,
                 (swi_mover_extent(mover, y) - swi_mover_extent(mover, swg_neg(y))) / 2);
}

float swi_mover_width(const swi_mover *mover, sw_vec2 direction)
{
    return swi_mover_extent(mover, direction) + swi_mover_extent(mover, swg_neg(direction));
}

sw_aabb swi_mover_bounds(const swi_mover *mover, sw_vec2 position)
{
    sw_aabb bounds = {position, position};
    for (swi_outline_part part = SWI_BEFORE_FIRST_PART; swi_next_part(mover, &part);) {
        bounds =
            swg_aabb_union(bounds, swg_bounds(&part.primitive, swi_mover_pose(mover, position)));
    }
    return bounds;
}
