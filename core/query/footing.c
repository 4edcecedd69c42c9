#include "query/footing.h"

#include "geometry/support.h"
#include "query/nearby.h"

// In metres. A mover meets a hidden side along as much as it has sunk into the floor. No load sinks
// it by this much. A foot is "well within" a face by this, or by half the mover's width.
#define MAX_SUNK 0.1f

// The primitive's face that has this normal in the world, or SWI_NONE.
static uint32_t find_face(const sw_primitive *primitive, sw_rot rotation, sw_vec2 normal,
                          float lean)
{
    sw_vec2 local = swg_unrotate(rotation, normal);
    for (uint32_t i = 0; i < swg_face_count(primitive); i++) {
        if (swi_is_near_normal(primitive->normals[i], local, lean)) {
            return i;
        }
    }
    return SWI_NONE;
}

// The same for the mover's face that is turned against `normal`.
static uint32_t find_sole(const swi_meeting *at, sw_vec2 normal, float lean)
{
    return find_face(at->mover, at->pose.rotation, swg_neg(normal), lean);
}

bool swi_has_sole(const swi_meeting *at, sw_vec2 normal, float lean)
{
    return find_sole(at, normal, lean) != SWI_NONE;
}

// A stretch along a face.
typedef struct span {
    float start, end;
} span;

static span span_of_face(const sw_primitive *primitive, uint32_t face)
{
    sw_vec2 along = swg_perp(primitive->normals[face]);
    uint32_t next = face + 1 < primitive->count ? face + 1 : 0;
    return (span){swg_dot(primitive->points[face], along), swg_dot(primitive->points[next], along)};
}

bool swi_is_on_face(const swi_meeting *at, sw_vec2 travel, float lean)
{
    const sw_primitive *part = at->part->primitive, *mover = at->mover;
    sw_pose base = swi_found_pose(at->world, at->part);
    uint32_t face = find_face(part, base.rotation, at->normal, lean);
    if (face == SWI_NONE) {
        return false;
    }
    sw_vec2 along = swg_rotate(base.rotation, swg_perp(part->normals[face]));
    sw_vec2 across = swg_unrotate(at->pose.rotation, along), down = swg_perp(across);
    span whole = {INFINITY, -INFINITY}, foot = whole;
    float bottom = -INFINITY;
    for (uint32_t i = 0; i < mover->count; i++) {
        float x = swg_dot(mover->points[i], across);
        whole = (span){swg_min(whole.start, x), swg_max(whole.end, x)};
        bottom = swg_max(bottom, swg_dot(mover->points[i], down));
    }
    float width = whole.end - whole.start;
    for (uint32_t i = 0; i < mover->count; i++) {
        if (swg_dot(mover->points[i], down) >= bottom - SWI_MIN_LEAN * width) {
            float x = swg_dot(mover->points[i], across);
            foot = (span){swg_min(foot.start, x), swg_max(foot.end, x)};
        }
    }
    float offset = swg_dot(swg_sub(at->pose.position, base.position), along);
    span side = span_of_face(part, face);
    // A round mover that slides along a floor is wide where it has sunk in. One that lands is not.
    float slide = fabsf(swg_dot(travel, along));
    float radius = slide > fabsf(swg_dot(travel, at->normal)) ? mover->radius : 0;
    return swg_min(offset + foot.end - side.start, side.end - offset - foot.start) >=
           swg_min(width / 2 + radius, MAX_SUNK * at->world->meter) + slide;
}

bool swi_is_under_sole(const swi_meeting *at, sw_vec2 travel)
{
    uint32_t face = find_sole(at, at->normal, SWI_MIN_LEAN);
    if (face == SWI_NONE) {
        return false;
    }
    sw_vec2 along = swg_rotate(at->pose.rotation, swg_perp(at->mover->normals[face]));
    span sole = span_of_face(at->mover, face);
    sw_vec2 corner = swg_support(at->part->primitive, swi_found_pose(at->world, at->part),
                                 at->pose.position, at->normal);
    float now = swg_dot(corner, along);
    float later = now - swg_dot(travel, along);
    float margin = swg_min((sole.end - sole.start) / 4, MAX_SUNK * at->world->meter);
    return swg_min(now, later) >= sole.start + margin && swg_max(now, later) <= sole.end - margin;
}

// ---- From the records ----

static bool is_along_axis(sw_vec2 direction)
{
    return swg_min(fabsf(direction.x), fabsf(direction.y)) <= SWI_MIN_LEAN;
}

static span span_round(float middle, float half)
{
    return (span){middle - half, middle + half};
}

// Half the width of a box along a direction in its frame.
static float half_width(const swi_piece *box, sw_vec2 along)
{
    sw_vec2 size = swg_sub(box->b, box->a);
    return (size.x * fabsf(along.x) + size.y * fabsf(along.y)) / 2;
}

static float middle_of(const swi_piece *piece, sw_vec2 along)
{
    return swg_dot(swg_add(piece->a, piece->b), along) / 2;
}

// The piece's face that has `normal`, which is in its frame. It is empty if there is none.
static span face_of_piece(const sw_world *world, const swi_piece *piece, sw_vec2 normal)
{
    const span none = {INFINITY, -INFINITY};
    sw_vec2 along = swg_perp(normal);
    if (piece->kind == SW_PRIMITIVE_BOX) {
        return is_along_axis(normal) ? span_round(middle_of(piece, along), half_width(piece, along))
                                     : none;
    }
    if (piece->kind == SW_PRIMITIVE_EDGE || piece->kind == SW_PRIMITIVE_CAPSULE) {
        sw_vec2 side = swg_sub(piece->b, piece->a);
        float length = fabsf(swg_dot(side, along));
        return fabsf(swg_dot(side, normal)) <= SWI_MIN_LEAN * length
                   ? span_round(middle_of(piece, along), length / 2)
                   : none;
    }
    if (piece->kind == SW_PRIMITIVE_POLYGON) {
        const sw_vec2 *points = swi_points_at(world, piece->points);
        uint32_t count = piece->points.count / 2;
        for (uint32_t i = 0; i < count; i++) {
            if (swi_is_near_normal(points[count + i], normal, SWI_MIN_LEAN)) {
                return (span){swg_dot(points[i], along),
                              swg_dot(points[i + 1 < count ? i + 1 : 0], along)};
            }
        }
    }
    return swg_is_unbounded(piece->kind) ? (span){-INFINITY, INFINITY} : none;
}

// What a face must span, along a direction in the piece's frame, for the piece to be on it. That is
// all of it but its radius, unless it is a box that lies flat. Then the ends cross over, since the
// face needs only to reach in from either one.
static span footprint_of(const sw_world *world, const swi_piece *piece, sw_vec2 along)
{
    if (piece->kind == SW_PRIMITIVE_BOX) {
        float half = half_width(piece, along);
        return span_round(middle_of(piece, along),
                          is_along_axis(along) ? swg_min(MAX_SUNK * world->meter - half, 0) : half);
    }
    span all = span_round(swg_dot(piece->a, along), 0);
    const sw_vec2 *others = &piece->b;
    uint32_t count = piece->kind == SW_PRIMITIVE_CAPSULE;
    if (piece->kind == SW_PRIMITIVE_POLYGON) {
        others = swi_points_at(world, piece->points) + 1;
        count = piece->points.count / 2 - 1;
    }
    for (uint32_t i = 0; i < count; i++) {
        float x = swg_dot(others[i], along);
        all = (span){swg_min(all.start, x), swg_max(all.end, x)};
    }
    return all;
}

bool swi_stays_on_face(const sw_world *world, const swi_piece *fixed, const swi_piece *moving,
                       sw_vec2 normal)
{
    const swi_motion *base = swi_motion_at(world, fixed->body),
                     *mover = swi_motion_at(world, moving->body);
    sw_vec2 along = swg_perp(normal);
    span face = face_of_piece(world, fixed, swg_unrotate(base->pose.rotation, normal));
    span foot = footprint_of(world, moving, swg_unrotate(mover->pose.rotation, along));
    float offset = swg_dot(swg_sub(mover->pose.position, base->pose.position), along);
    float room = swg_min(offset + foot.start - face.start, face.end - offset - foot.end);
    return room >= fabsf(swg_dot(mover->velocity, along)) * world->dt;
}
