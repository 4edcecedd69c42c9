#include "character/walker.h"

#include "character/platform.h"
#include "world/push.h"
#include "world/settings.h"

// In radians. A slope at exactly the limit is walkable, however its normal was rounded.
#define SLOPE_TOLERANCE 0.001f
// The sine of about half a degree. Sides that are more nearly parallel make no wedge.
#define NARROWEST_WEDGE 0.01f

// ---- What is in the way ----

static bool passes(const void *context, uint32_t body)
{
    const swi_walker *walker = context;
    const sw_world *world = walker->mover.world;
    if (body == walker->ridden_body) {
        return true;
    }
    if (swi_is_dynamic(world, body)) {
        for (uint32_t i = 0; i < walker->cargo_count; i++) {
            if (walker->cargo[i] == body) {
                return true;
            }
        }
        return walker->solid_only && body != swi_ground_body(world, &walker->character);
    }
    // Another character will move out of the way if it stands on this one, or rides the same
    // ground.
    const swi_character *other = swi_character_of(world, body);
    uint32_t its_ground = other ? swi_ground_body(world, other) : SWI_NONE;
    return its_ground != SWI_NONE &&
           (its_ground == walker->character.body || its_ground == walker->ridden_body);
}

static bool is_the_character(const void *context, uint32_t body)
{
    const swi_walker *walker = context;
    return body == walker->character.body;
}

static bool is_character_or_dynamic(const void *context, uint32_t body)
{
    const swi_walker *walker = context;
    return is_the_character(context, body) || swi_is_dynamic(walker->mover.world, body);
}

// Whether the body lies on the character alone, has no joint, and has room to be lifted by `rise`.
static bool can_lift(const swi_walker *walker, uint32_t body, float rise)
{
    const swi_mover *own = &walker->mover;
    if (swi_body_at(own->world, body)->first_joint != SWI_NONE) {
        return false;
    }
    swi_mover cargo = swi_mover_make(own->world, body, own->up, SWI_SLOP * own->world->meter);
    cargo.context = walker;
    cargo.passes = is_the_character;
    sw_vec2 position = swi_body_pose(own->world, body).position;
    swi_obstacle hit;
    if (swi_mover_sweep(&cargo, position, swg_neg(own->up), swi_mover_reach(own), &hit) &&
        swg_dot(hit.normal, own->up) > SWI_DIAGONAL_COSINE) {
        return false;
    }
    cargo.passes = is_character_or_dynamic;
    return rise <= 0 || !swi_mover_sweep(&cargo, position, own->up, rise, &hit);
}

// Whether the hit is with a dynamic body above the character, which gravity presses down on it.
static bool lies_on_top(const swi_walker *walker, const swi_obstacle *touch)
{
    const swi_mover *mover = &walker->mover;
    const sw_world *world = mover->world;
    if (walker->top_down || !swi_is_dynamic(world, touch->body) ||
        swg_dot(touch->normal, mover->up) >= -SWI_DIAGONAL_COSINE) {
        return false;
    }
    sw_vec2 gravity = swg_add(world->settings.gravity, swi_pull_of_sources(world, touch->point));
    return swg_dot(gravity, mover->up) < 0;
}

// Makes cargo of a body that lies on the walker as it sets out. The provider will lift that body,
// and drag it along by friction. Returns false if it is an obstacle like any other.
static bool pick_up(swi_walker *walker, const swi_obstacle *hit, sw_vec2 translation)
{
    if (hit->distance > swi_mover_reach(&walker->mover) || walker->cargo_count == SWI_MAX_CARGO ||
        !lies_on_top(walker, hit) ||
        !can_lift(walker, hit->body, swg_dot(translation, walker->mover.up))) {
        return false;
    }
    walker->cargo[walker->cargo_count++] = hit->body;
    return true;
}

bool swi_walker_advance(swi_walker *walker, sw_vec2 translation, swi_obstacle *hit)
{
    sw_vec2 direction = swg_normalize(translation);
    float length = swg_length(translation);
    bool stopped;
    do {
        stopped = !swg_is_zero(direction) &&
                  swi_mover_sweep(&walker->mover, walker->position, direction, length, hit);
    } while (stopped && pick_up(walker, hit, translation));
    walker->position = stopped ? swg_add_scaled(walker->position, direction, hit->distance)
                               : swg_add(walker->position, translation);
    return stopped;
}

// ---- Ground ----

bool swi_is_walkable(const swi_walker *walker, sw_vec2 normal)
{
    return !walker->top_down && swi_rise(walker, normal) >= walker->min_ground_cosine;
}

bool swi_is_low_edge(const swi_walker *walker, const swi_obstacle *hit, sw_vec2 position,
                     float step)
{
    const swi_mover *mover = &walker->mover;
    if (step == 0 || swi_rise(walker, hit->normal) < SWI_WALL_COSINE ||
        !swi_is_walkable(walker, swi_obstacle_face(mover, hit, mover->up))) {
        return false;
    }
    float foot = swi_mover_extent(mover, swg_neg(mover->up));
    return swi_rise(walker, swg_sub(hit->point, position)) + foot <= step + mover->skin;
}

// How high above the foot an edge still counts as ground. A round foot rolls over the edge of a
// drop before it can snap to what lies below, and must stay grounded meanwhile.
static float deepest_roll(const swi_walker *walker)
{
    const sw_character_def *def = &walker->character.def;
    bool snaps = (walker->character.flags & SW_CHARACTER_GROUNDED) && def->ground_snap != SW_AUTO;
    return swg_max(def->step_offset, snaps ? def->ground_snap : 0);
}

// For the hit of a cast downward. At an edge, it gives the hit the normal of the ground's face.
static bool is_ground(const swi_walker *walker, swi_obstacle *hit)
{
    const swi_mover *mover = &walker->mover;
    if (swi_is_walkable(walker, hit->normal)) {
        return true;
    }
    sw_vec2 landed = swg_add_scaled(walker->position, mover->up, -hit->distance);
    if (!swi_is_low_edge(walker, hit, landed, deepest_roll(walker))) {
        return false;
    }
    hit->normal = swi_obstacle_face(mover, hit, mover->up);
    return true;
}

bool swi_find_ground(const swi_walker *walker, float drop, swi_obstacle *hit)
{
    const swi_mover *mover = &walker->mover;
    return swi_mover_sweep(mover, walker->position, swg_neg(mover->up), drop, hit) &&
           is_ground(walker, hit);
}

// Whether a surface stops the mover at once, even one that lies nearly along its path. The core
// would meet that only after many skins, which a short sweep does not reach.
static bool is_held(const swi_mover *mover, sw_vec2 from, sw_vec2 direction, swi_obstacle *hit)
{
    return swi_mover_sweep(mover, from, direction, mover->skin / NARROWEST_WEDGE, hit) &&
           hit->distance <= swi_mover_reach(mover);
}

// The walker is wedged if it rests on a slope that is too steep to stand on, and a surface that
// faces the slope keeps it from sliding down. The two then bear it as level ground would, so the
// hit gets that normal.
static bool find_wedge(const swi_walker *walker, swi_obstacle *hit)
{
    const swi_mover *mover = &walker->mover;
    if (!is_held(mover, walker->position, swg_neg(mover->up), hit)) {
        return false;
    }
    sw_vec2 landed = swg_add_scaled(walker->position, mover->up, -hit->distance);
    sw_vec2 downhill = swg_normalize(swi_project(swg_neg(mover->up), hit->normal));
    swi_obstacle other;
    if (swg_is_zero(downhill) || !is_held(mover, landed, downhill, &other) ||
        swg_dot(swi_level_part(walker, hit->normal), other.normal) >= 0) {
        return false;
    }
    hit->normal = mover->up;
    return true;
}

// A walker in the open air is spared the search for a wedge.
static bool find_support(const swi_walker *walker, float drop, swi_obstacle *hit)
{
    const swi_mover *mover = &walker->mover;
    if (swi_mover_sweep(mover, walker->position, swg_neg(mover->up), drop, hit)) {
        return is_ground(walker, hit) || find_wedge(walker, hit);
    }
    return (walker->character.flags & (SW_CHARACTER_SIDES | SW_CHARACTER_GROUNDED)) &&
           find_wedge(walker, hit);
}

// Where the weight acts. On nearly level ground that can move, that is under the middle of the
// foot. At the hit's point it would jump between a flat foot's corners whenever the ground tilted,
// and rock it for ever.
static sw_vec2 bearing_point(const swi_walker *walker, const swi_obstacle *hit)
{
    const swi_mover *mover = &walker->mover;
    if (swi_is_static(mover->world, hit->body) ||
        fabsf(swg_cross(hit->normal, mover->up)) > SWI_WALL_COSINE) {
        return hit->point;
    }
    sw_vec2 along = swg_perp(hit->normal);
    float middle = (swi_mover_extent(mover, along) - swi_mover_extent(mover, swg_neg(along))) / 2;
    middle += swg_dot(swg_sub(walker->position, hit->point), along);
    middle = swg_clamp(middle, -swi_obstacle_extent(mover, hit, hit->point, swg_neg(along)),
                       swi_obstacle_extent(mover, hit, hit->point, along));
    sw_vec2 point = swg_add_scaled(hit->point, along, middle);
    sw_pose pose = swi_body_pose(mover->world, hit->body);
    return swg_point_distance(&hit->primitive, pose, point) <= mover->skin ? point : hit->point;
}

static void stand_on(swi_walker *walker, const swi_obstacle *hit)
{
    const sw_world *world = walker->mover.world;
    swi_character *character = &walker->character;
    sw_vec2 point = bearing_point(walker, hit);
    sw_vec2 anchor = swg_to_local(swi_body_pose(world, hit->body), point);
    if (character->ground.other.index != hit->shape ||
        swg_length(swg_sub(anchor, character->ground.anchor)) > walker->mover.skin) {
        character->status |= SWI_CHARACTER_WEIGHT_MOVED;
    }
    character->ground =
        (swi_ground){swi_shape_ref_to(world, hit->own_shape), swi_shape_ref_to(world, hit->shape),
                     point, hit->normal, anchor};
    character->flags |= SW_CHARACTER_GROUNDED | SW_CHARACTER_BELOW;
}

static void stand_on_platform(swi_walker *walker)
{
    swi_character *character = &walker->character;
    swi_ground ground = swi_find_platform(&walker->mover, walker->position, &character->ground);
    swi_character_leave_ground(character);
    character->ground = ground;
    character->flags |= ground.other.index == SWI_NONE ? 0 : SW_CHARACTER_GROUNDED;
}

void swi_update_ground(swi_walker *walker, float drop)
{
    if (walker->top_down) {
        stand_on_platform(walker);
        return;
    }
    const swi_mover *mover = &walker->mover;
    swi_obstacle hit;
    if ((walker->character.status & SWI_CHARACTER_LEAVING) ||
        !find_support(walker, swg_max(drop, swi_mover_reach(mover)), &hit)) {
        swi_character_leave_ground(&walker->character);
        return;
    }
    if (drop > 0 && hit.distance > walker->mover.tolerance) {
        walker->position = swg_add_scaled(walker->position, walker->mover.up, -hit.distance);
    }
    stand_on(walker, &hit);
}

// ---- Beginning and committing ----

void swi_walker_begin(swi_walker *walker, const sw_world *world, const swi_character *character)
{
    const sw_character_def *def = &character->def;
    *walker = (swi_walker){
        .character = *character,
        .mover = swi_character_mover(world, character),
        .position = swi_body_pose(world, character->body).position,
        .top_down = swi_is_top_down(character),
        .min_ground_cosine =
            swg_max(swg_rot(def->slope_limit + SLOPE_TOLERANCE).c, SWI_WALL_COSINE),
        .ridden_body = SWI_NONE,
    };
    walker->mover.ignores_initial_overlap = swi_passes_its_press(character);
    walker->mover.passes = passes;
    walker->mover.context = walker;
}

sw_result swi_walker_commit(const swi_walker *walker, sw_world *world)
{
    uint32_t body = walker->character.body;
    if (!swg_equal(walker->position, swi_body_pose(world, body).position)) {
        SWI_TRY(swi_body_move_character(world, body, walker->position));
    }
    swi_character *stored = swi_character_of(world, body);
    assert(stored && walker->ridden_body == SWI_NONE && !walker->solid_only);
    // Ground that loses its load may move.
    if (stored->def.mass > 0 &&
        stored->ground.other.index != walker->character.ground.other.index) {
        swi_body_wake(world, swi_ground_body(world, stored));
    }
    *stored = walker->character;
    return SW_OK;
}
