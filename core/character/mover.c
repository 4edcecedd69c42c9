// What a mover meets, in place and along a path.
#include "character/outline.h"

#include "contact/drops.h"
#include "query/joins.h"
#include "query/nearby.h"
#include "world/body.h"
#include "world/ignores.h"
#include "world/piece.h"
#include "world/shape.h"

// In metres: the gap kept from a dynamic body. It is under SWI_SLOP, so it counts as touching.
#define DYNAMIC_GAP 0.004f
// In skins. A cast is this much longer than the move, since the skin meets a surface before the
// core does: by 1 / sin(angle) skins, so this covers paths down to 7 degrees from the surface.
#define LOOK_AHEAD 8.0f
// A path runs along a surface if its cosine with the normal is under this, which allows for
// rounding. Two normals are of one surface if their cosine is within this of 1.
#define GRAZING_COSINE 1e-4f
// 18 degrees: loose enough for a round core, and well short of the right angle of a hidden side.
#define SAME_NORMAL_COSINE 0.95f
// A long cast is split into segments of this many times the core's size, or else into MAX_SEGMENTS.
#define SEGMENT_SIZES 4
#define MAX_SEGMENTS 4096.0f
// ---- Obstacles ----

sw_vec2 swi_obstacle_face(const swi_mover *mover, const swi_obstacle *touch, sw_vec2 toward)
{
    const sw_primitive *obstacle = &touch->primitive;
    sw_pose pose = swi_body_pose(mover->world, touch->body);
    if (obstacle->kind == SW_PRIMITIVE_EDGE) {
        return swg_rotate(pose.rotation, obstacle->normals[0]);
    }
    if (obstacle->kind == SW_PRIMITIVE_CAPSULE && obstacle->radius == 0) {
        sw_vec2 along = swg_normalize(swg_sub(obstacle->points[1], obstacle->points[0]));
        sw_vec2 face = swg_rotate(pose.rotation, swg_perp(along));
        return swg_dot(face, toward) < 0 ? swg_neg(face) : face;
    }
    sw_vec2 best = touch->normal;
    float best_facing = -INFINITY;
    sw_vec2 point = swg_to_local(pose, touch->point);
    for (uint32_t i = 0; swg_is_polygon(obstacle) && obstacle->radius == 0 && i < obstacle->count;
         i++) {
        float height = swg_dot(swg_sub(point, obstacle->points[i]), obstacle->normals[i]);
        sw_vec2 face = swg_rotate(pose.rotation, obstacle->normals[i]);
        if (height > -mover->skin && swg_dot(face, toward) > best_facing) {
            best = face;
            best_facing = swg_dot(face, toward);
        }
    }
    return best;
}

float swi_obstacle_extent(const swi_mover *mover, const swi_obstacle *touch, sw_vec2 origin,
                          sw_vec2 direction)
{
    if (swg_is_unbounded(touch->primitive.kind)) {
        return SWG_ENDLESS;
    }
    sw_pose pose = swi_body_pose(mover->world, touch->body);
    return swg_dot(swg_sub(pose.position, origin), direction) +
           swi_extent_of(&touch->primitive, swg_unrotate(pose.rotation, direction));
}

// The one-way verdict for a character; contact/one_way.c has that for other bodies. The whole
// outline must be above the platform's face, so a knee or a hip does not land on it.
static bool one_way_holds(const swi_mover *mover, sw_vec2 position, const swi_obstacle *touch)
{
    const sw_world *world = mover->world;
    sw_vec2 up = swi_one_way_up(world, touch->shape);
    if (swg_dot(touch->normal, up) < SWI_ONE_WAY_FACING ||
        swi_is_dropping(world, mover->body, touch->shape)) {
        return false;
    }
    sw_vec2 face = swi_obstacle_face(mover, touch, up);
    float allowed = swg_max(SWI_ONE_WAY_DEPTH * world->meter, mover->skin);
    if (mover->after_step) {
        sw_vec2 local = swg_to_local(swi_body_pose(mover->world, touch->body), touch->point);
        sw_vec2 before = swg_to_world(swi_previous_pose(world, touch->body), local);
        allowed += swg_max(0, swg_dot(swg_sub(touch->point, before), face));
    }
    float height = swg_dot(swg_sub(position, touch->point), face);
    return swg_dot(face, up) >= SWI_ONE_WAY_FACING &&
           height - swi_mover_extent(mover, swg_neg(face)) >= -allowed;
}

static int compare_floats(float a, float b)
{
    return (a > b) - (a < b);
}

static bool comes_before(const swi_obstacle *a, const swi_obstacle *b)
{
    const int orders[] = {
        compare_floats(a->distance, b->distance),
        (a->shape > b->shape) - (a->shape < b->shape),
        (a->cell.row > b->cell.row) - (a->cell.row < b->cell.row),
        (a->cell.column > b->cell.column) - (a->cell.column < b->cell.column),
        compare_floats(a->point.x, b->point.x),
        compare_floats(a->point.y, b->point.y),
        compare_floats(a->normal.x, b->normal.x),
        compare_floats(a->normal.y, b->normal.y),
        (a->piece > b->piece) - (a->piece < b->piece),
    };
    for (size_t i = 0; i < SWI_LENGTH(orders); i++) {
        if (orders[i] != 0) {
            return orders[i] < 0;
        }
    }
    return false;
}

// One step of an insertion sort. The furthest obstacle drops off a full list.
static void keep_nearest(swi_obstacles *touches, const swi_obstacle *touch)
{
    uint32_t at = touches->count;
    for (; at > 0 && comes_before(touch, &touches->items[at - 1]); at--) {
        touches->items[at] = touches->items[at - 1];
    }
    touches->items[at] = *touch;
    touches->count += touches->count < SWI_MAX_OBSTACLES;
}

// The context of a search round one piece's core.
typedef struct core_query {
    const swi_mover *mover;
    swi_outline_part core;
    float skin;
    sw_pose pose;
    sw_vec2 middle; ///< Of the core.
    sw_vec2 direction;
    float length; ///< Of the cast so far; for swi_mover_collide(), its `reach`.
    swi_obstacles *found;
} core_query;

static sw_aabb begin_part(core_query *query, const swi_outline_part *part)
{
    query->core = *part;
    query->skin = swi_strip_skin(&query->core.primitive, query->mover->skin);
    sw_aabb bounds = swg_bounds(&query->core.primitive, query->pose);
    query->middle = swg_lerp(bounds.min, bounds.max, 0.5f);
    return bounds;
}

static bool is_obstacle(const core_query *query, const swi_found *found)
{
    const swi_mover *mover = query->mover;
    if (found->body == mover->body || swi_is_trigger(mover->world, found->shape) ||
        !swi_shapes_meet(mover->world, query->core.shape, found->shape) ||
        (mover->passes && mover->passes(mover->context, found->body))) {
        return false;
    }
    if (found->primitive->kind != SW_PRIMITIVE_EDGE) {
        return true;
    }
    // A chain's edge is solid only from the front.
    sw_vec2 middle = swg_to_local(swi_body_pose(mover->world, found->body), query->middle);
    return swg_dot(swg_sub(middle, found->primitive->points[0]), found->primitive->normals[0]) > 0;
}

static void add_obstacle(const core_query *query, const swi_found *found, float distance,
                         sw_vec2 point, sw_vec2 normal)
{
    swi_obstacle touch = {.own_shape = query->core.shape,
                          .own_piece = query->core.piece,
                          .own_skin = query->skin,
                          .shape = found->shape,
                          .body = found->body,
                          .piece = found->piece,
                          .cell = found->cell,
                          .distance = distance,
                          .point = point,
                          .normal = normal,
                          .primitive = *found->primitive};
    bool one_way = swi_shape_at(query->mover->world, found->shape)->flags & SW_SHAPE_ONE_WAY;
    if (!one_way || one_way_holds(query->mover, query->pose.position, &touch)) {
        keep_nearest(query->found, &touch);
    }
}

// ---- Colliding in place ----

static bool collide_with(void *context, const swi_found *found)
{
    const core_query *query = context;
    if (is_obstacle(query, found)) {
        swg_gap gap =
            swg_distance(found->primitive, swi_body_pose(query->mover->world, found->body),
                         &query->core.primitive, query->pose);
        if (gap.distance - query->skin <= query->length) {
            sw_vec2 point = swg_add_scaled(gap.point, gap.normal, -0.5f * gap.distance);
            add_obstacle(query, found, gap.distance - query->skin, point, gap.normal);
        }
    }
    return true;
}

void swi_mover_collide(const swi_mover *mover, sw_vec2 position, float reach, swi_obstacles *out)
{
    out->count = 0;
    core_query query = {
        .mover = mover, .pose = swi_mover_pose(mover, position), .length = reach, .found = out};
    for (swi_outline_part part = SWI_BEFORE_FIRST_PART; swi_next_part(mover, &part);) {
        sw_aabb bounds = begin_part(&query, &part);
        swi_visit_box(mover->world, swg_aabb_grow(bounds, query.skin + reach), collide_with,
                      &query);
    }
}

// The query's `middle` is that of the present outline throughout. A chain just overhead stops the
// mover that is under it, even if most of the trial would be above.
static bool has_room_for(void *context, const sw_primitive *primitive)
{
    core_query *query = context;
    const sw_world *world = query->mover->world;
    query->core.primitive = *primitive;
    query->skin = swi_strip_skin(&query->core.primitive, query->mover->skin);
    query->length = -SWI_TIGHTEST_SQUEEZE * query->skin - query->mover->tolerance;
    SWI_EACH_SHAPE (world, query->mover->body, shape) {
        if (swi_is_solid(world, shape)) {
            query->core.shape = shape;
            swi_visit_box(world, swg_bounds(primitive, query->pose), collide_with, query);
        }
    }
    return query->found->count == 0;
}

bool swi_mover_fits(swi_mover mover, const swg_plan *trial)
{
    swi_obstacles found;
    found.count = 0;
    sw_pose pose = swi_body_pose(mover.world, mover.body);
    core_query query = {.mover = &mover,
                        .pose = pose,
                        .middle = swg_add(pose.position, swi_mover_middle(&mover)),
                        .found = &found};
    mover.trial = trial;
    return swg_plan_emit(trial, has_room_for, &query);
}

// ---- Sweeping ----

static bool stops_core(const void *context, const swi_found *neighbor, swi_cover cover)
{
    (void)cover;
    const core_query *query = context;
    return is_obstacle(query, neighbor) &&
           !(swi_shape_at(query->mover->world, neighbor->shape)->flags & SW_SHAPE_ONE_WAY);
}

// The skin keeps the core off most joins. But a sharp corner dips below it, and a thin skin does
// not clear a part that is not quite flush.
static bool is_ghost_hit(const core_query *query, const swi_found *found, swg_hit *hit)
{
    sw_pose pose = query->pose;
    pose.position = swg_add_scaled(pose.position, query->direction, hit->fraction * query->length);
    swi_meeting meeting = {query->mover->world, found, &query->core.primitive, pose, hit->normal,
                           stops_core,          query};
    bool is_ghost = swi_hit_is_ghost(&meeting, query->direction);
    hit->normal = meeting.normal;
    return is_ghost;
}

// An edge is cast as a plain segment, without its ghost vertices. The skin already keeps the core
// off seams, and the test against ghost vertices could let it slip between two edges.
static bool cast_at(void *context, const swi_found *found)
{
    const core_query *query = context;
    if (!is_obstacle(query, found)) {
        return true;
    }
    sw_primitive segment;
    const sw_primitive *target = swg_two_sided(found->primitive, &segment);
    swg_hit hit;
    if (swg_cast(target, swi_body_pose(query->mover->world, found->body), &query->core.primitive,
                 query->pose, swg_scale(query->direction, query->length), query->mover->skin,
                 &hit) &&
        !is_ghost_hit(query, found, &hit) &&
        swg_dot(hit.normal, query->direction) < -GRAZING_COSINE &&
        (hit.fraction > 0 || !query->mover->ignores_initial_overlap)) {
        add_obstacle(query, found, hit.fraction * query->length, hit.point, hit.normal);
    }
    return true;
}

// A long path is searched a segment at a time, since the box round all of it may hold a whole map.
static void cast_part(core_query *query, const swi_outline_part *part, float length)
{
    sw_aabb bounds = begin_part(query, part);
    float size = swg_length(swg_sub(bounds.max, bounds.min));
    float segment_length =
        swg_max(SEGMENT_SIZES * size + LOOK_AHEAD * query->mover->skin, length / MAX_SEGMENTS);
    query->length = 0;
    do {
        sw_aabb start = swg_aabb_shift(bounds, swg_scale(query->direction, query->length));
        query->length = swg_min(query->length + segment_length, length);
        sw_aabb end = swg_aabb_shift(bounds, swg_scale(query->direction, query->length));
        sw_aabb box = swg_aabb_grow(swg_aabb_union(start, end), query->mover->tolerance);
        swi_visit_box(query->mover->world, box, cast_at, query);
    } while (query->length < length &&
             (query->found->count == 0 || query->found->items[0].distance >= query->length));
}

// How far the mover gets while its core stays a skin away from the surface that it hit. Going back
// by t along the path opens a gap of t |dot(normal, direction)|, and that dot product is negative.
static float stop_distance(const swi_mover *mover, const swi_obstacle *hit, sw_vec2 direction)
{
    float margin =
        hit->own_skin +
        (swi_is_dynamic(mover->world, hit->body) ? DYNAMIC_GAP * mover->world->meter : 0);
    return swg_max(0, hit->distance + margin / swg_dot(hit->normal, direction));
}

// Whether the side that was hit is the one nearest the core at `position`. If not, it is hidden
// inside a floor or wall of flush shapes.
static bool is_exposed(const swi_mover *mover, const swi_obstacle *hit, sw_vec2 position)
{
    sw_primitive core;
    swi_piece_primitive(mover->world, hit->own_piece, &core);
    swi_strip_skin(&core, mover->skin);
    swg_gap gap = swg_distance(&hit->primitive, swi_body_pose(mover->world, hit->body), &core,
                               swi_mover_pose(mover, position));
    return swg_dot(gap.normal, hit->normal) > SAME_NORMAL_COSINE;
}

// The core's first hit is a real surface, unless it lands right on a seam. But the skin may meet
// another surface sooner, if the path is more oblique to that one. Each distance may be out by the
// tolerance, so two are equal within twice that.
static void choose_hit(const swi_mover *mover, const swi_obstacles *hits, sw_vec2 from,
                       sw_vec2 direction, swi_obstacle *out)
{
    const swi_obstacle *first = &hits->items[0];
    const swi_obstacle *best = first;
    float best_stop = stop_distance(mover, first, direction);
    for (uint32_t i = 1; i < hits->count; i++) {
        const swi_obstacle *hit = &hits->items[i];
        if (swg_dot(hit->normal, best->normal) > 1 - GRAZING_COSINE) {
            continue;
        }
        float stop = stop_distance(mover, hit, direction);
        bool sooner = stop < best_stop - 2 * mover->tolerance;
        bool on_seam = best == first && hit->distance <= first->distance + 2 * mover->tolerance &&
                       !is_exposed(mover, first, swg_add_scaled(from, direction, best_stop));
        if ((sooner || on_seam) && is_exposed(mover, hit, swg_add_scaled(from, direction, stop))) {
            best = hit;
            best_stop = stop;
        }
    }
    *out = *best;
    out->distance = best_stop;
}

bool swi_mover_sweep(const swi_mover *mover, sw_vec2 from, sw_vec2 direction, float length,
                     swi_obstacle *out)
{
    swi_obstacles hits;
    hits.count = 0;
    core_query query = {.mover = mover,
                        .pose = swi_mover_pose(mover, from),
                        .direction = direction,
                        .found = &hits};
    float ahead = LOOK_AHEAD * mover->skin + DYNAMIC_GAP * mover->world->meter;
    for (swi_outline_part part = SWI_BEFORE_FIRST_PART; swi_next_part(mover, &part);) {
        cast_part(&query, &part, length + ahead);
    }
    if (hits.count == 0) {
        return false;
    }
    choose_hit(mover, &hits, from, direction, out);
    return out->distance <= length;
}
