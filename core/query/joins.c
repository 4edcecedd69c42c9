// Nothing stores where the joins are, so nothing goes stale when a neighbour changes. Each meeting
// is judged by itself. With "up" for the normal of a neighbour's face, it is a ghost if:
//
//               +-------+
//               | mover |<- the meeting's normal
//     ----------|       |+----------
//     neighbour +-------+|  part
//
// 1. its normal is not up;
// 2. what the mover meets does not stand above that face, as a step or a wall would;
// 3. the neighbour stands in front of what the mover meets; and
// 4. the neighbour carries the mover on that face, and that meeting is not a ghost itself.
//
// The last makes it safe to drop a ghost: the neighbour already keeps the mover out of all that
// lies under its face. A mover that is wedged in a join is carried by no face, so it keeps its
// contacts and cannot fall through.
//
// A provider's sweep can also meet the top of a part that lies ahead of a mover which has sunk into
// the floor. The normal is up, but the sweep would end the move there, as it never does on a whole
// floor. So that is a ghost too, given 2 and 4.
#include "query/joins.h"

#include "geometry/support.h"
#include "query/footing.h"
#include "query/index.h"
#include "query/nearby.h"
#include "query/statics.h"

// In metres. A part that stands out of a surface by no more than this, and rounding, is flush.
#define FLUSH 0.002f
// In float spacings: how far apart the rounding of two poses and two shapes can leave one point.
#define ROUNDING_SPACINGS 4

// In metres. A part that is further than this from the mover does not carry it. It is a little more
// than the gap across which providers make contacts.
#define CARRYING_GAP 0.03f

// 50 degrees. A side that slopes up from a join by less carries on the floor. A steeper one is a
// wall, which must not lose any contact.
#define RAMP_COSINE 0.643f
#define RAMP_SINE 0.766f

// A contact whose normal has at least this cosine with up bears some of the mover's weight.
#define BEARING_COSINE 0.3f

// The sines of the angles within which two normals count as the same. A cast allows only for
// rounding. To a body, a normal that leans is a ramp in its way, and a round one feels any. But a
// flat side that rocks gives its own tilt to contacts that it needs, so it is allowed as much as
// would lift it by MAX_LIFT metres in a step.
#define CAST_LEAN 1e-4f
#define MAX_LEAN 0.02f
#define MAX_LIFT 0.0005f

// A meeting while it is judged.
typedef struct inquiry {
    swi_meeting at;
    sw_vec2 travel; ///< The mover's stretch of path round the meeting.
    float lean;
    bool in_step;  ///< It is a body's contact, for which any one cover will do.
    bool of_cover; ///< It is the meeting with a cover, whose own covers are taken on trust.
    bool covered;
    swi_cover cover; ///< Of all that hide the meeting, the one that the mover is deepest in.
} inquiry;

// Measured from the mover.
static sw_vec2 support_of(const swi_meeting *at, const swi_found *part, sw_vec2 direction)
{
    return swg_support(part->primitive, swi_found_pose(at->world, part), at->pose.position,
                       direction);
}

static float flush_distance(const swi_meeting *at)
{
    float size = swg_max(swg_max_norm(at->pose.position),
                         swg_max_norm(swi_found_pose(at->world, at->part).position));
    return FLUSH * at->world->meter + ROUNDING_SPACINGS * (float)SWG_FLOAT_SPACING * size;
}

// ---- One neighbour ----

// The neighbour's face that the mover is least deep in. False if none is near.
static bool find_cover(const swi_meeting *at, const swi_found *neighbor, swi_cover *out)
{
    const sw_primitive *primitive = neighbor->primitive;
    sw_pose pose = swi_found_pose(at->world, neighbor);
    *out = (swi_cover){.depth = INFINITY};
    for (uint32_t i = 0; i < swg_face_count(primitive); i++) {
        sw_vec2 face = swg_rotate(pose.rotation, primitive->normals[i]);
        sw_vec2 lowest = swg_support(at->mover, at->pose, pose.position, swg_neg(face));
        float depth = swg_dot(primitive->points[i], primitive->normals[i]) + primitive->radius -
                      swg_dot(lowest, face);
        if (depth < out->depth) {
            *out = (swi_cover){face, depth};
        }
    }
    return out->depth < INFINITY && out->depth >= -CARRYING_GAP * at->world->meter;
}

// The highest point of the side or corner that the mover meets. It is the part's support point for
// a normal that is turned a little toward up, to pick a side's upper end, and then further past any
// side that is too steep for a ramp.
static sw_vec2 top_of_obstacle(const inquiry *ask, sw_vec2 up)
{
    float sine = swg_cross(up, ask->at.normal), cosine = fabsf(swg_dot(up, ask->at.normal));
    sw_rot turn = {cosine + ask->lean * fabsf(sine), fabsf(sine) - ask->lean * cosine};
    if (turn.c < RAMP_COSINE) {
        turn = (sw_rot){RAMP_COSINE, RAMP_SINE};
    }
    turn.s = copysignf(turn.s, sine);
    return support_of(&ask->at, ask->at.part, swg_normalize(swg_rotate(turn, up)));
}

// Whether a fast mover is not over the part yet, so that only a provider's sweep can have met its
// top. A round one may overlap the corner already. A sole or a tip that is as near needs the
// contact.
static bool lies_ahead(const inquiry *ask)
{
    const swi_meeting *at = &ask->at;
    float slop = SWI_SLOP * at->world->meter;
    if (!ask->in_step || ask->of_cover || swg_max_norm(ask->travel) <= slop) {
        return false;
    }
    swg_gap gap =
        swg_distance(at->part->primitive, swi_found_pose(at->world, at->part), at->mover, at->pose);
    return !swi_is_near_normal(gap.normal, at->normal, ask->lean) &&
           (gap.distance > slop ||
            (at->mover->radius > 0 && !swi_has_sole(at, at->normal, MAX_LEAN)));
}

// Conditions 1 to 3.
static bool lies_under(const inquiry *ask, const swi_found *neighbor, swi_cover cover)
{
    const swi_meeting *at = &ask->at;
    sw_vec2 up = cover.normal;
    bool is_on_top = swi_is_near_normal(at->normal, up, ask->lean);
    if (is_on_top && (cover.depth < 0 || !lies_ahead(ask))) {
        return false;
    }
    float step = swg_dot(swg_sub(top_of_obstacle(ask, up), support_of(at, neighbor, up)), up);
    if (step > flush_distance(at)) {
        return false;
    }
    // Of two parts that cross at a crest, each stands a little in front of the other. Only the one
    // that does so by more may hide the other.
    sw_vec2 lead =
        swg_sub(support_of(at, neighbor, at->normal), support_of(at, at->part, at->normal));
    return is_on_top || neighbor->primitive->kind == SW_PRIMITIVE_PLANE ||
           swg_dot(lead, at->normal) > swg_max(step, SWG_ROUNDING_SHARE * flush_distance(at));
}

// Whether the part's own contact with the mover at `pose` has the normal `up`.
static bool carries(const inquiry *ask, const swi_found *part, sw_pose pose, sw_vec2 up)
{
    sw_pose base = swi_found_pose(ask->at.world, part);
    sw_vec2 normal = swg_distance(part->primitive, base, ask->at.mover, pose).normal;
    return swi_is_near_normal(normal, up, ask->lean);
}

// Whether the mover can do without its contact with the part.
static bool neighbor_suffices(const inquiry *ask, const swi_found *neighbor, sw_vec2 up)
{
    const swi_meeting *at = &ask->at;
    // A provider that rounds corners tilts both normals of a mover that stands on one point, right
    // on a join. Each part would then hide the other.
    if (swg_dot(at->normal, up) > BEARING_COSINE && !swi_has_sole(at, up, MAX_LEAN) &&
        carries(ask, at->part, at->pose, up)) {
        return false;
    }
    if (carries(ask, neighbor, at->pose, up)) {
        return true;
    }
    // A sharp corner that is right in a join is carried by neither side. If it is passing over, it
    // is judged where it was just before.
    float most = SWI_PARTED * at->world->meter;
    float back = swg_clamp(swg_dot(ask->travel, swg_perp(up)), -most, most);
    sw_pose before = {swg_add_scaled(at->pose.position, swg_perp(up), -back), at->pose.rotation};
    return carries(ask, neighbor, before, up);
}

// ---- All neighbours ----

static bool is_covered(inquiry *ask);

static bool is_exposed(const inquiry *ask, const swi_found *neighbor, sw_vec2 up)
{
    inquiry other = {ask->at, ask->travel, ask->lean, ask->in_step, .of_cover = true};
    other.at.part = neighbor;
    other.at.normal = up;
    return ask->of_cover || !is_covered(&other);
}

// Ties are broken so that the order of the search plays no part.
static bool is_deeper(swi_cover a, swi_cover b)
{
    if (a.depth != b.depth) {
        return a.depth > b.depth;
    }
    return a.normal.x != b.normal.x ? a.normal.x > b.normal.x : a.normal.y > b.normal.y;
}

// The edges of one chain, or of one map's outline, have ghost vertices for their own joins. A part
// is not its own neighbour either.
static bool knows_neighbor(const sw_world *world, const swi_found *part, const swi_found *other)
{
    if (part->primitive->kind != SW_PRIMITIVE_EDGE) {
        return part->piece != SWI_NONE && other->piece == part->piece;
    }
    if (swi_is_tile_kind(world, part->shape)) {
        return other->body == part->body && other->piece == SWI_NONE &&
               other->primitive->radius == 0;
    }
    return other->shape == part->shape;
}

static bool try_neighbor(void *context, const swi_found *other)
{
    inquiry *ask = context;
    const swi_meeting *at = &ask->at;
    swi_cover cover;
    if (swi_is_static(at->world, other->body) && !swi_is_trigger(at->world, other->shape) &&
        !knows_neighbor(at->world, at->part, other) && find_cover(at, other, &cover) &&
        (!ask->covered || is_deeper(cover, ask->cover)) && lies_under(ask, other, cover) &&
        at->stops(at->context, other, cover) && neighbor_suffices(ask, other, cover.normal) &&
        is_exposed(ask, other, cover.normal)) {
        ask->covered = true;
        ask->cover = cover;
    }
    return !(ask->covered && (ask->in_step || ask->of_cover));
}

static void visit_neighbors(const inquiry *ask, swi_found_fn *visit, void *context)
{
    const swi_meeting *at = &ask->at;
    sw_aabb box = swg_aabb_grow(swg_bounds(at->mover, at->pose), CARRYING_GAP * at->world->meter);
    if (ask->in_step) {
        swi_visit_statics(at->world, box, visit, context);
    } else {
        swi_visit_box(at->world, box, visit, context);
    }
}

static bool is_covered(inquiry *ask)
{
    const swi_meeting *at = &ask->at;
    if (swg_is_unbounded(at->part->primitive->kind) || swi_is_on_face(at, ask->travel, ask->lean) ||
        swi_is_under_sole(at, ask->travel)) {
        return false;
    }
    visit_neighbors(ask, try_neighbor, ask);
    return ask->covered;
}

// ---- Contacts ----

static float lean_for(const swi_meeting *at, sw_vec2 travel)
{
    float lift = MAX_LIFT * at->world->meter, length = swg_max_norm(travel);
    if (SWI_MIN_LEAN * length >= lift ||
        (at->mover->radius > 0 && !swi_has_sole(at, at->normal, SWI_MIN_LEAN))) {
        return SWI_MIN_LEAN;
    }
    return MAX_LEAN * length <= lift ? MAX_LEAN : lift / length;
}

// Of the faces that carry the mover, the one that its travel would take it furthest into.
typedef struct floor_search {
    const inquiry *ask;
    swi_cover floor; ///< Its depth is that at the end of the travel.
} floor_search;

static bool try_floor(void *context, const swi_found *other)
{
    floor_search *search = context;
    const inquiry *ask = search->ask;
    const swi_meeting *at = &ask->at;
    swi_cover now;
    if (find_cover(at, other, &now) && !swi_is_near_normal(now.normal, at->normal, ask->lean)) {
        swi_cover later = {now.normal, swg_min(now.depth, 0) - swg_dot(ask->travel, now.normal)};
        if (is_deeper(later, search->floor) && at->stops(at->context, other, now) &&
            carries(ask, other, at->pose, now.normal) && is_exposed(ask, other, now.normal)) {
            search->floor = later;
        }
    }
    return true;
}

// A game may steer a body into the wall that it slides along. The wall will take that part away.
static void slide_along_floor(inquiry *ask)
{
    floor_search search = {ask, {.depth = SWI_SLOP * ask->at.world->meter}};
    visit_neighbors(ask, try_floor, &search);
    ask->travel = swg_add_scaled(ask->travel, search.floor.normal, search.floor.depth);
}

// A sweep, or a speculative contact, asks about a meeting later in the step. This moves the mover
// on to within the slop of it, where a provider may see it already.
static void advance_to_meeting(inquiry *ask)
{
    swi_meeting *at = &ask->at;
    float gap = swg_gap_along(at->part->primitive, swi_found_pose(at->world, at->part), at->mover,
                              at->pose, at->normal) -
                SWI_SLOP * at->world->meter;
    if (gap <= 0) {
        return;
    }
    if (swg_max_norm(ask->travel) > SWI_SLOP * at->world->meter) {
        slide_along_floor(ask);
    }
    float closing = -swg_dot(ask->travel, at->normal);
    if (closing > 0) {
        float share = swg_min(gap / closing, 1);
        at->pose.position = swg_add_scaled(at->pose.position, ask->travel, share);
    }
}

bool swi_is_on_lone_chain(const sw_world *world, const swi_piece *fixed, const sw_primitive *mover,
                          sw_pose pose, sw_vec2 travel)
{
    if (fixed->kind != SW_PRIMITIVE_EDGE || swi_is_tile_kind(world, fixed->shape)) {
        return false;
    }
    // All that visit_neighbors() can reach, since no advance is longer than the travel.
    float reach = CARRYING_GAP * world->meter + fabsf(travel.x) + fabsf(travel.y);
    sw_aabb box = swg_aabb_grow(swg_bounds(mover, pose), reach);
    return swi_is_only_static(world, fixed->shape, swi_pad_for_rounding(world, box, pose.position));
}

bool swi_contact_is_ghost(swi_meeting meeting, sw_vec2 travel)
{
    assert(swi_is_static(meeting.world, meeting.part->body));
    inquiry ask = {meeting, travel, lean_for(&meeting, travel), .in_step = true};
    advance_to_meeting(&ask);
    return is_covered(&ask);
}

// ---- Casts ----

// Whether the part rises above the cover anywhere.
static bool is_ramp(const swi_meeting *at, swi_cover cover)
{
    float height = -swg_gap_along(at->part->primitive, swi_found_pose(at->world, at->part),
                                  at->mover, at->pose, cover.normal);
    return height - cover.depth > flush_distance(at);
}

// Of the ramp's gentle sides, the one that leans furthest the way that the meeting's normal does.
static sw_vec2 slope_of_ramp(const swi_meeting *at, sw_vec2 up)
{
    const sw_primitive *ramp = at->part->primitive;
    sw_rot rotation = swi_found_pose(at->world, at->part).rotation;
    float way = copysignf(1, swg_cross(up, at->normal)), steepest = 0;
    sw_vec2 slope = at->normal;
    for (uint32_t i = 0; i < swg_face_count(ramp); i++) {
        sw_vec2 face = swg_rotate(rotation, ramp->normals[i]);
        if (swg_dot(face, up) >= RAMP_COSINE && way * swg_cross(up, face) > steepest) {
            steepest = way * swg_cross(up, face);
            // Adding zero turns a negative zero into a plain one.
            slope = swg_add(face, sw_v2(0, 0));
        }
    }
    return slope;
}

bool swi_hit_is_ghost(swi_meeting *meeting, sw_vec2 direction)
{
    const sw_world *world = meeting->world;
    inquiry ask = {*meeting, swg_scale(direction, SWI_PARTED * world->meter), .lean = CAST_LEAN};
    if (!swi_is_static(world, meeting->part->body) || swi_is_trigger(world, meeting->part->shape) ||
        !is_covered(&ask)) {
        return false;
    }
    if (!is_ramp(meeting, ask.cover)) {
        return true;
    }
    meeting->normal = slope_of_ramp(meeting, ask.cover.normal);
    return false;
}
