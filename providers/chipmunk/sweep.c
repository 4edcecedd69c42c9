// Continuous collision, which Chipmunk lacks.
//
// After a fast body has moved, each of its shapes is swept from the old pose to the new, against
// the static shapes near its path. The body is put back at the earliest time of impact, just inside
// the surface that it hit. It keeps its velocity, so the next step finds an ordinary contact there
// and solves it. The core sweeps bullets.
//
// That stop also costs the body its travel along the surface, which would tear a wheel from its
// car. So a body that is joined to moving ones, or that only glances, slides on for the rest of the
// step. Any other stays where it hit, which is where a game expects an arrow to stick.
#include "backend.h"

#include "geometry/geometry.h"

// In metres: how deep a shape must go to count as an impact. It is twice the default slop, so that
// sliding over the seam between two shapes is not one.
#define IMPACT_DEPTH 0.01f

// The radius of the circle that is swept for a shape already in contact, over its inner radius.
// Box2D 3 uses the same method and share, in b2ContinuousQueryCallback.
#define INNER_CIRCLE_SHARE 0.25f

// A hit's steepness is the sine of the angle between the path and the surface. Up to this, which is
// 14 degrees, it glances.
#define GLANCING_STEEPNESS 0.25

// A slide must end on a surface that is at most this much less steep than the one first hit.
// Otherwise it has gone round the obstacle, and the solver would never see the impact.
#define STEEPNESS_TOLERANCE 0.1

// A slide ends in a corner whose normals have a dot product under this, the cosine of 60 degrees.
#define CORNER_COSINE 0.5

#define MAX_SLIDES 4

// How deep a joined body may cut through a surface without being stopped, over its inner radius.
#define GRAZE_SHARE 0.25f

// The search for one body's earliest impact.
typedef struct search {
    body *mover;
    const shape *part; ///< The shape of `mover` that is being swept.
    cpVect origin;     ///< The floats below are relative to this, to keep them precise.
    swg_sweep path;
    float graze;    ///< An impact is also deeper than this share of the inner radius.
    float fraction; ///< Of the path, at the earliest hit so far; 1 if there is none.
    cpVect normal;  ///< Of that hit.
} search;

// A point at radius r that turns by θ leaves the line between its end positions by r·(1 -
// cos(θ/2)), which is at most r·(1 - cos θ)/2. Returns that bound for r = 1.
static float bulge_of(const swg_sweep *path)
{
    return 0.5f * (1 - swg_rot_between(path->from.rotation, path->to.rotation).c);
}

static sw_aabb swept_bounds(const body *parent, const shape *part, const swg_sweep *path)
{
    const sw_primitive *primitive = primitive_of(parent->backend, part);
    sw_aabb ends =
        swg_aabb_union(swg_bounds(primitive, path->from), swg_bounds(primitive, path->to));
    return swg_aabb_grow(ends, bulge_of(path) * (parent->outer_radius + swg_length(path->center)));
}

// Shapes that start apart are swept whole, to a depth of at most half the inner radius. Shapes that
// already touch are left to the solver, so only a small circle in the middle of the moving one is
// swept, to keep it from passing right through.
static bool find_impact(const search *state, const shape *target, sw_pose pose, swg_hit *hit)
{
    const swg_sweep still = {pose, pose, {0, 0}};
    const shape *part = state->part;
    const sw_primitive *moving = primitive_of(state->mover->backend, part);
    const sw_primitive *fixed = primitive_of(state->mover->backend, target);
    float skins = part->skin + target->skin;
    swg_gap gap = swg_distance(fixed, pose, moving, state->path.from);
    if (gap.distance > skins) {
        float depth = swg_max(swg_min(0.5f * part->inner_radius, IMPACT_DEPTH),
                              state->graze * part->inner_radius);
        return swg_time_of_impact(fixed, &still, moving, &state->path, -depth, skins, hit);
    }
    sw_primitive circle = {
        .kind = SW_PRIMITIVE_CIRCLE, .count = 1, .radius = INNER_CIRCLE_SHARE * part->inner_radius};
    circle.points[0] = swg_inner_point(moving);
    if (!swg_time_of_impact(fixed, &still, &circle, &state->path, 0, skins, hit)) {
        return false;
    }
    // A circle that starts in the surface is stopped only if it goes deeper, by its radius and a
    // margin of a quarter of the skins. One that slides along the surface is not.
    sw_vec2 travel = swg_sub(swg_to_world(state->path.to, circle.points[0]),
                             swg_to_world(state->path.from, circle.points[0]));
    return hit->fraction > 0 || -swg_dot(travel, hit->normal) > circle.radius + 0.25f * skins;
}

// A callback for Chipmunk's spatial index, which keeps the hit on `found` if it is the earliest.
// That index has the shapes of sleeping bodies too.
static cpCollisionID try_target(void *context, void *found, cpCollisionID id, void *unused)
{
    (void)unused;
    search *state = context;
    const shape *target = shape_of(found);
    const swp_base *base = &state->mover->backend->base;
    cpBody *owner = ((cpShape *)found)->body;
    swg_hit hit;
    if (!target || cpBodyGetType(owner) != CP_BODY_TYPE_STATIC ||
        !swp_may_collide(base, target->id, state->part->id) ||
        !find_impact(state, target, pose_of(owner->transform, state->origin), &hit) ||
        hit.fraction >= state->fraction) {
        return id;
    }
    if (!(target->one_way || state->part->one_way) ||
        chipmunk_keep_contact(state->mover->backend, target, state->part, hit.normal,
                              &owner->transform, &state->mover->previous)) {
        state->fraction = hit.fraction;
        state->normal = to_cp(hit.normal);
    }
    return id;
}

// Returns whether it hits.
static bool search_path(search *state)
{
    state->fraction = 1;
    cpSpace *space = state->mover->backend->space;
    for (cpShape *native = state->mover->native.shapeList; native; native = native->next) {
        state->part = shape_of(native);
        if (state->part) {
            sw_aabb bounds = swept_bounds(state->mover, state->part, &state->path);
            cpBB box = cpBBNew(bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y);
            cpSpatialIndexQuery(space->staticShapes, state, cpBBOffset(box, state->origin),
                                try_target, NULL);
        }
    }
    return state->fraction < 1;
}

// Moves the centre of mass from `*at` toward `to`, as far as it can go at this rotation. Returns
// whether it hits.
static bool advance(search *state, sw_rot rotation, cpVect *at, cpVect to)
{
    cpVect offset = cpvadd(state->origin, to_cp(swg_rotate(rotation, state->path.center)));
    state->path.from = (sw_pose){from_cp(cpvsub(*at, offset)), rotation};
    state->path.to = (sw_pose){from_cp(cpvsub(to, offset)), rotation};
    bool hits = search_path(state);
    *at = cpvlerp(*at, to, state->fraction);
    return hits;
}

// Slides from a hit at `*at` toward `goal`. Each slide is made just clear of the surface, lest it
// catch on a seam, and then comes down again. Returns whether it ends on a surface, whose normal
// `state` then has.
static bool slide(search *state, cpVect *at, cpVect goal)
{
    sw_rot rotation = swg_sweep_pose(&state->path, state->fraction).rotation;
    cpFloat lift = IMPACT_DEPTH + 2 * state->mover->backend->slop;
    for (int i = 0; i < MAX_SLIDES; i++) {
        cpVect normal = state->normal;
        cpVect along = cpvproject(cpvsub(goal, *at), cpvperp(normal));
        if (cpvlength(along) < IMPACT_DEPTH) {
            break;
        }
        *at = cpvadd(*at, cpvmult(normal, lift));
        if (!advance(state, rotation, at, cpvadd(*at, along)) &&
            !advance(state, rotation, at, goal)) {
            return false;
        }
        if (cpvdot(state->normal, normal) < CORNER_COSINE) {
            break;
        }
    }
    return true;
}

typedef enum attachment {
    FREE,
    TOWED,    ///< Joined only to bodies that move, with which it must keep up.
    ANCHORED, ///< Joined to a static body, and a slide would take it off that joint.
} attachment;

static attachment attachment_of(cpBody *native)
{
    for (cpConstraint *joint = native->constraintList; joint;
         joint = cpConstraintNext(joint, native)) {
        if (cpBodyGetType(joint->a == native ? joint->b : joint->a) == CP_BODY_TYPE_STATIC) {
            return ANCHORED;
        }
    }
    return native->constraintList ? TOWED : FREE;
}

// Takes `*at` on from the first hit, if a slide is allowed and leaves the solver the same impact.
static bool try_slide(search state, attachment attached, cpVect from, cpVect *at)
{
    cpVect goal = state.mover->native.p;
    cpVect back = cpvnormalize(cpvsub(from, goal));
    cpFloat steepest = attached == TOWED ? INFINITY : GLANCING_STEEPNESS;
    cpFloat first = cpvdot(back, state.normal);
    cpVect end = *at;
    if (attached == ANCHORED || first > steepest || !slide(&state, &end, goal)) {
        return false;
    }
    cpFloat last = cpvdot(back, state.normal);
    if (last > steepest || last < first - STEEPNESS_TOLERANCE) {
        return false;
    }
    *at = end;
    return true;
}

static bool only_grazes(search state)
{
    state.graze = GRAZE_SHARE;
    return !search_path(&state);
}

void chipmunk_sweep(body *record)
{
    cpBody *native = &record->native;
    cpVect origin = cpv(record->previous.tx, record->previous.ty);
    search state = {.mover = record,
                    .origin = origin,
                    .path = {pose_of(record->previous, origin), pose_of(native->transform, origin),
                             from_cp(native->cog)}};
    if (!search_path(&state)) {
        return;
    }
    cpVect from = cpTransformPoint(record->previous, native->cog);
    cpVect at = cpvlerp(from, native->p, state.fraction);
    attachment attached = attachment_of(native);
    bool slid = try_slide(state, attached, from, &at);
    if (!slid && attached == TOWED && only_grazes(state)) {
        return;
    }
    // A slide keeps the rotation that the body had at the hit, but a ball may roll on.
    cpFloat turn = slid && is_ball(record) ? 0
                                           : cpvtoangle(cpvunrotate(rotation_of(native->transform),
                                                                    rotation_of(record->previous)));
    native->p = at;
    native->a -= (1 - state.fraction) * turn;
    place_body(native, turn == 0 ? rotation_of(native->transform) : cpvforangle(native->a));
}
