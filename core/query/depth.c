// Between two convex primitives the way out is the minimum translation vector. But a part may be
// one of many in a "solid", which is a concave shape or the cells of a map, and then that vector
// may lead through a seam into the next part. Such a contact is "hidden". It is replaced by:
//
// 1. the contact with one of the part's own exposed sides, if that is no deeper than the solid's;
// 2. or else the solid's contact.
//
// The solid's contact is the deepest exposed one of all its parts. If a hidden one is deeper still,
// the volume is buried, and is marched through the solid in several directions to find the nearest
// way out.
#include "query/depth.h"

#include "geometry/support.h"
#include "query/seams.h"
#include "world/piece.h"

enum {
    ESCAPE_COUNT = 8,    ///< Along the axes of the solid's body, and between them.
    MAX_ADVANCES = 4096, ///< Of all those together. Each passes at least one part.
    MAX_TURNS = 3        ///< Of the best one, toward the normal of the surface where it came out.
};

// In rounding distances: how far from a surface the space outside it is sampled.
#define CLEARANCE 4

// The context of a walk over pairs: a part of the solid, and a primitive of the volume.
typedef struct pair_walk pair_walk;
typedef void pair_fn(pair_walk *walk, const sw_primitive *primitive);

struct pair_walk {
    const swi_search *search;
    const swi_volume *volume;
    const swi_found *part;
    sw_pose pose; ///< The volume's, which a march changes.
    pair_fn *visit;
    sw_vec2 direction; ///< Of a march.
    sw_hit deepest;    ///< Zero until there is one.
    float hidden;      ///< The distance of the deepest hidden contact.
};

static pair_walk start_walk(const pair_walk *from, pair_fn *visit)
{
    return (pair_walk){from->search, from->volume, from->part, from->volume->pose, .visit = visit};
}

static sw_pose part_pose(const pair_walk *walk)
{
    return swi_found_pose(walk->search->world, walk->part);
}

static float rounding_of(const pair_walk *walk)
{
    return swi_rounding_at(walk->search->world, walk->part, walk->pose.position);
}

static void keep_deepest(pair_walk *walk, sw_vec2 point, sw_vec2 normal, float distance)
{
    // Adding zero turns a negative zero into a plain one.
    sw_hit hit = {.point = point, .normal = swg_add(normal, sw_v2(0, 0)), .distance = distance};
    hit.flags = SW_HIT_FOUND;
    swi_keep_first(&walk->deepest, &hit);
}

// ---- Walking ----

static bool emit_volume(const sw_world *world, const swi_volume *volume, swg_emit_fn *emit,
                        void *context)
{
    if (volume->plan) {
        return swg_plan_emit(volume->plan, emit, context);
    }
    SWI_EACH_PIECE (world, volume->shape, piece) {
        sw_primitive primitive;
        swi_piece_primitive(world, piece, &primitive);
        if (!emit(context, &primitive)) {
            return false;
        }
    }
    return true;
}

static bool visit_pair(void *context, const sw_primitive *primitive)
{
    pair_walk *walk = context;
    if (swg_aabb_overlap(swg_bounds(primitive, walk->pose),
                         swg_bounds(walk->part->primitive, part_pose(walk)))) {
        walk->visit(walk, primitive);
    }
    return true;
}

static bool visit_part(void *context, const swi_found *other)
{
    pair_walk *walk = context;
    const sw_world *world = walk->search->world;
    const swi_found *part = walk->part;
    bool is_same_solid =
        part->piece != SWI_NONE
            ? other->shape == part->shape
            : other->body == part->body && swi_search_admits(walk->search, other) &&
                  swi_is_trigger(world, other->shape) == swi_is_trigger(world, part->shape);
    if (is_same_solid) {
        walk->part = other;
        emit_volume(world, walk->volume, visit_pair, walk);
        walk->part = part;
    }
    return true;
}

// Visits the pairs of all of the solid that the walk's part belongs to.
static void walk_solid(pair_walk *walk)
{
    sw_vec2 shift = swg_sub(walk->pose.position, walk->volume->pose.position);
    swi_visit_near_shape(walk->search->world, walk->part->shape,
                         swg_aabb_shift(walk->volume->bounds, shift), visit_part, walk);
}

// ---- One pair ----

// Whether they overlap, and their minimum translation vector.
static bool find_contact(const pair_walk *walk, const sw_primitive *primitive, sw_hit *out)
{
    const sw_primitive *part = walk->part->primitive;
    float slop = SWI_SLOP * walk->search->world->meter;
    if (!swg_overlap(primitive, walk->pose, part, part_pose(walk), slop)) {
        return false;
    }
    swg_gap gap = swg_distance(part, part_pose(walk), primitive, walk->pose);
    *out = (sw_hit){.point = swg_add_scaled(gap.point, gap.normal, -gap.distance / 2),
                    .normal = gap.normal,
                    .distance = gap.distance};
    if (gap.distance <= -SWG_ENDLESS) {
        // Two endless solids have no way out of each other.
        *out = (sw_hit){.point = gap.point, .normal = gap.normal, .distance = -INFINITY};
    }
    return true;
}

// A chain hides an edge's end if it goes on from there, and rises in front of the contact.
static bool is_edge_exposed(const pair_walk *walk, const sw_hit *hit)
{
    const sw_primitive *edge = walk->part->primitive;
    sw_vec2 point = swg_to_local(part_pose(walk), hit->point);
    sw_vec2 normal = swg_unrotate(part_pose(walk).rotation, hit->normal);
    sw_vec2 along = swg_sub(edge->points[1], edge->points[0]);
    uint32_t end =
        swg_dot(swg_sub(point, swg_lerp(edge->points[0], edge->points[1], 0.5f)), along) > 0;
    float rounding = rounding_of(walk);
    return fabsf(swg_dot(along, normal)) <= rounding ||
           swg_dot(swg_sub(edge->ghosts[end], edge->points[end]), normal) <= rounding;
}

// Where two cells meet only at a corner, there is space to each side of it but none straight out.
static bool is_part_exposed(const pair_walk *walk, sw_hit hit)
{
    if (walk->part->primitive->kind == SW_PRIMITIVE_EDGE) {
        return is_edge_exposed(walk, &hit);
    }
    sw_vec2 outside = swg_add_scaled(hit.point, hit.normal, CLEARANCE * rounding_of(walk));
    return !swi_is_within(walk->search, walk->part, outside, 0, true) &&
           swi_is_exposed(walk->search, walk->part, &hit);
}

typedef struct sample {
    sw_pose pose;
    sw_vec2 point;
    float clearance;
} sample;

static bool misses_sample(void *context, const sw_primitive *primitive)
{
    const sample *at = context;
    return swg_point_distance(primitive, at->pose, at->point) > at->clearance;
}

// A concave volume has seams too. There is empty space just beyond a true surface.
static bool is_volume_exposed(const pair_walk *walk, const sw_hit *hit)
{
    if (walk->volume->plan && walk->volume->plan->count == 0) {
        return true;
    }
    float rounding = rounding_of(walk);
    sample beyond = {walk->pose,
                     swg_add_scaled(hit->point, hit->normal, hit->distance - CLEARANCE * rounding),
                     rounding};
    return emit_volume(walk->search->world, walk->volume, misses_sample, &beyond);
}

// The contact along the normal of one of the part's sides. Its point is in the middle of the
// stretch of that side which the primitive lies over.
static sw_hit contact_with_side(const pair_walk *walk, const sw_primitive *primitive, uint32_t side)
{
    const sw_primitive *part = walk->part->primitive;
    sw_pose pose = part_pose(walk);
    sw_vec2 normal = swg_rotate(pose.rotation, part->normals[side]), along = swg_perp(normal);
    sw_vec2 start = swg_to_world(pose, part->points[side]);
    float length = swg_length(swg_sub(part->points[(side + 1) % part->count], part->points[side]));
    float low = swg_dot(swg_support(primitive, walk->pose, start, swg_neg(along)), along);
    float high = swg_dot(swg_support(primitive, walk->pose, start, along), along);
    float middle = (swg_clamp(low, 0, length) + swg_clamp(high, 0, length)) / 2;
    return (sw_hit){.point =
                        swg_add_scaled(swg_add_scaled(start, along, middle), normal, part->radius),
                    .normal = normal,
                    .distance = swg_gap_along(part, pose, primitive, walk->pose, normal)};
}

// Slides the point of such a contact along its side, to where the primitive is deepest.
static sw_vec2 deepest_point_of_side(const pair_walk *walk, const sw_primitive *primitive,
                                     uint32_t side, const sw_hit *contact)
{
    const sw_primitive *part = walk->part->primitive;
    sw_pose pose = part_pose(walk);
    sw_vec2 along = swg_perp(contact->normal), inward = swg_neg(contact->normal);
    sw_vec2 deepest = swg_support(primitive, walk->pose, contact->point, inward);
    float low = swg_dot(deepest, along), high = low;
    for (uint32_t i = 0; i < primitive->count; i++) {
        sw_vec2 corner = swg_sub(swg_to_world(walk->pose, primitive->points[i]), contact->point);
        if (swg_dot(swg_sub(deepest, corner), inward) <= primitive->radius + rounding_of(walk)) {
            low = swg_min(low, swg_dot(corner, along));
            high = swg_max(high, swg_dot(corner, along));
        }
    }
    sw_vec2 start = swg_sub(swg_to_world(pose, part->points[side]), contact->point);
    sw_vec2 end =
        swg_sub(swg_to_world(pose, part->points[(side + 1) % part->count]), contact->point);
    // It stays short of the side's ends, where another part may begin.
    float margin = 2 * CLEARANCE * rounding_of(walk);
    float slide = swg_clamp(swg_clamp(0, low, high), swg_min(swg_dot(start, along) + margin, 0),
                            swg_max(swg_dot(end, along) - margin, 0));
    return swg_add_scaled(contact->point, along, slide);
}

// Replaces `*hit` with the shallowest contact with an exposed side, if one is about as shallow.
static bool take_exposed_side(const pair_walk *walk, const sw_primitive *primitive, sw_hit *hit)
{
    const sw_primitive *part = walk->part->primitive;
    float least = hit->distance - 2 * rounding_of(walk);
    bool found = false;
    for (uint32_t side = 0; part->count > 1 && side < part->count; side++) {
        sw_hit contact = contact_with_side(walk, primitive, side);
        if (contact.distance > least && is_part_exposed(walk, contact)) {
            *hit = contact;
            contact.point = deepest_point_of_side(walk, primitive, side, &contact);
            hit->point = is_part_exposed(walk, contact) ? contact.point : hit->point;
            least = contact.distance;
            found = true;
        }
    }
    return found;
}

// A round volume that is just past a seam meets the corner there with a normal that is very nearly
// a side's, so the side is tried first.
static bool confirm_contact(const pair_walk *walk, const sw_primitive *primitive, sw_hit *hit)
{
    if (swg_is_unbounded(primitive->kind) || swg_is_unbounded(walk->part->primitive->kind)) {
        return true;
    }
    return is_volume_exposed(walk, hit) &&
           (!swi_has_siblings(walk->search->world, walk->part) ||
            take_exposed_side(walk, primitive, hit) || is_part_exposed(walk, *hit));
}

// ---- The way out for a volume that is buried ----

// The volume has gone `distance` along `direction`, and last came out of a part at `surface`.
typedef struct escape {
    sw_hit surface;
    sw_vec2 direction;
    float distance;
    bool is_free;
} escape;

// Keeps the part that the volume is last to leave. A cast back from beyond it finds where that is.
static void find_exit(pair_walk *walk, const sw_primitive *primitive)
{
    const sw_primitive *part = walk->part->primitive;
    float slop = SWI_SLOP * walk->search->world->meter;
    float beyond =
        slop - swg_gap_along(part, part_pose(walk), primitive, walk->pose, walk->direction);
    if (-beyond > walk->deepest.distance ||
        !swg_overlap(primitive, walk->pose, part, part_pose(walk), slop)) {
        return;
    }
    sw_pose clear = {swg_add_scaled(walk->pose.position, walk->direction, beyond),
                     walk->pose.rotation};
    sw_primitive segments[2];
    swg_hit exit;
    if (swg_cast(swg_two_sided(part, &segments[0]), part_pose(walk),
                 swg_two_sided(primitive, &segments[1]), clear, swg_scale(walk->direction, -beyond),
                 slop, &exit)) {
        keep_deepest(walk, exit.point, exit.normal, (exit.fraction - 1) * beyond);
    }
}

static void advance(const pair_walk *from, escape *way)
{
    pair_walk walk = start_walk(from, find_exit);
    walk.pose.position = swg_add_scaled(walk.pose.position, way->direction, way->distance);
    walk.direction = way->direction;
    walk_solid(&walk);
    way->is_free = !walk.deepest.flags;
    if (!way->is_free) {
        way->distance -= walk.deepest.distance;
        way->surface = walk.deepest;
    }
}

// Always advances the one that has gone least far, so none goes much further than the winner.
static escape race(const pair_walk *walk, escape *ways, uint32_t count)
{
    for (uint32_t advances = 0;; advances++) {
        escape *last = &ways[0];
        for (uint32_t i = 1; i < count; i++) {
            last = ways[i].distance < last->distance ? &ways[i] : last;
        }
        if (last->is_free || advances == MAX_ADVANCES) {
            return *last;
        }
        advance(walk, last);
    }
}

static sw_hit find_way_out(const pair_walk *walk)
{
    static const sw_vec2 directions[ESCAPE_COUNT] = {{0, -1},  {0, 1},  {-1, 0}, {1, 0},
                                                     {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
    escape ways[ESCAPE_COUNT];
    for (uint32_t i = 0; i < ESCAPE_COUNT; i++) {
        sw_vec2 direction = swg_rotate(part_pose(walk).rotation, swg_normalize(directions[i]));
        ways[i] = (escape){.direction = direction, .surface.normal = direction};
    }
    escape best = race(walk, ways, ESCAPE_COUNT);
    for (int turn = 0; turn < MAX_TURNS && !swg_equal(best.surface.normal, best.direction);
         turn++) {
        // The new one goes first, and so wins a tie.
        escape rivals[] = {{.direction = best.surface.normal, .surface = best.surface}, best};
        escape winner = race(walk, rivals, SWI_LENGTH(rivals));
        if (!winner.is_free || swg_equal(winner.direction, best.direction)) {
            break;
        }
        best = winner;
    }
    return (sw_hit){
        .point = best.surface.point, .normal = best.direction, .distance = -best.distance};
}

// ---- A whole solid ----

static void sort_contact(pair_walk *walk, const sw_primitive *primitive)
{
    sw_hit hit;
    if (!find_contact(walk, primitive, &hit)) {
        return;
    }
    if (confirm_contact(walk, primitive, &hit)) {
        keep_deepest(walk, hit.point, hit.normal, hit.distance);
    } else {
        walk->hidden = swg_min(walk->hidden, hit.distance);
    }
}

static sw_hit contact_with_solid(const pair_walk *from)
{
    const sw_world *world = from->search->world;
    const swi_found *part = from->part;
    swi_solid_contacts *cache = from->volume->solids;
    sw_hit *known = swi_is_trigger(world, part->shape) ? &cache->trigger : &cache->solid;
    sw_body_id body = swi_body_id(world, part->body);
    sw_shape_id shape =
        part->piece == SWI_NONE ? (sw_shape_id){0} : swi_shape_id(world, part->shape);
    if (known->body.bits != body.bits || known->shape.bits != shape.bits) {
        pair_walk walk = start_walk(from, sort_contact);
        walk_solid(&walk);
        bool is_buried =
            !walk.deepest.flags || walk.hidden < walk.deepest.distance - 2 * rounding_of(from);
        *known = is_buried ? find_way_out(from) : walk.deepest;
        known->body = body;
        known->shape = shape;
    }
    return *known;
}

static void measure_pair(pair_walk *walk, const sw_primitive *primitive)
{
    sw_hit hit;
    if (!find_contact(walk, primitive, &hit)) {
        return;
    }
    if (!confirm_contact(walk, primitive, &hit)) {
        hit = contact_with_solid(walk);
        // Of a shape's parts only the deepest is reported, so only a cell needs a side of its own.
        if (walk->part->piece == SWI_NONE) {
            take_exposed_side(walk, primitive, &hit);
        }
    }
    keep_deepest(walk, hit.point, hit.normal, swg_min(hit.distance, 0));
}

bool swi_measure_depth(const swi_search *search, const swi_volume *volume, const swi_found *part,
                       sw_hit *hit)
{
    pair_walk walk = {search, volume, part, volume->pose, .visit = measure_pair};
    emit_volume(search->world, volume, visit_pair, &walk);
    hit->point = walk.deepest.point;
    hit->normal = walk.deepest.normal;
    hit->distance = walk.deepest.distance;
    return walk.deepest.flags != 0;
}
