#include "character/walk.h"

#include "world/body.h"

#define MAX_SURFACES 4
#define MAX_LEDGES 8
#define MAX_STRIDES 64
#define SLOPE_GRACE 0.001f // Radians: the limit is inclusive, whatever the rounding.
#define UPRIGHT 0.02f      // A normal with less than this along `up` is a sheer wall's.
#define DIAGONAL 0.7f
#define ALONG 1e-4f // The sine below which two directions are parallel.

// ---- What is in the way ----

static bool passes(const void *context, uint32_t body)
{
    const swi_walker *walker = context;
    const sw_world *world = walker->mover.world;
    if (body == walker->carrier) {
        return true;
    }
    if (swi_is_dynamic(world, body)) {
        for (uint32_t i = 0; i < walker->rider_count; i++) {
            if (walker->riders[i] == body) {
                return true;
            }
        }
        return walker->solid_only &&
               body != swi_shape_ref_body(world, walker->character.ground.other);
    }
    // Another character follows if it stands on this one, or rides the same ground.
    const swi_character *other = swi_character_of(world, body);
    uint32_t its_ground = other ? swi_shape_ref_body(world, other->ground.other) : SWI_NONE;
    return its_ground != SWI_NONE &&
           (its_ground == walker->character.body || its_ground == walker->carrier);
}

static bool is_the_character(const void *context, uint32_t body)
{
    const swi_walker *walker = context;
    return body == walker->character.body;
}

static bool is_loose(const void *context, uint32_t body)
{
    const swi_walker *walker = context;
    return is_the_character(context, body) || swi_is_dynamic(walker->mover.world, body);
}

// A rider lies on the character alone, and has room to be lifted.
static bool is_rider(const swi_walker *walker, uint32_t body, float rise)
{
    const swi_mover *own = &walker->mover;
    if (own->world->bodies.items[body].first_joint != SWI_NONE) {
        return false;
    }
    swi_mover load = swi_mover_make(own->world, body, own->up, SWI_SLOP * own->world->meter);
    load.context = walker;
    load.passes = is_the_character;
    sw_vec2 position = own->world->motions.items[body].pose.position;
    swi_obstacle hit;
    if (swi_mover_sweep(&load, position, swg_neg(own->up), swi_mover_reach(own), &hit) &&
        swg_dot(hit.normal, own->up) > DIAGONAL) {
        return false;
    }
    load.passes = is_loose;
    return rise <= 0 || !swi_mover_sweep(&load, position, own->up, rise, &hit);
}

static bool is_load(const swi_walker *walker, const swi_obstacle *touch)
{
    const swi_mover *mover = &walker->mover;
    const sw_world *world = mover->world;
    if (walker->top_down || !swi_is_dynamic(world, touch->body) ||
        swg_dot(touch->normal, mover->up) >= -DIAGONAL) {
        return false;
    }
    sw_vec2 gravity = swg_add(world->settings.gravity, swi_pull_of_sources(world, touch->point));
    return swg_dot(gravity, mover->up) < 0;
}

// Takes up a load that the walker meets as it sets out. False if it is an obstacle like any other.
static bool take_rider(swi_walker *walker, const swi_obstacle *hit, sw_vec2 translation)
{
    if (hit->distance > swi_mover_reach(&walker->mover) || walker->rider_count == SWI_MAX_RIDERS ||
        !is_load(walker, hit) ||
        !is_rider(walker, hit->body, swg_dot(translation, walker->mover.up))) {
        return false;
    }
    walker->riders[walker->rider_count++] = hit->body;
    return true;
}

// Moves in a straight line as far as it can. Returns whether something stopped it.
static bool advance(swi_walker *walker, sw_vec2 translation, swi_obstacle *hit)
{
    sw_vec2 direction = swg_normalize(translation);
    float length = swg_length(translation);
    bool stopped;
    do {
        stopped = !swg_is_zero(direction) &&
                  swi_mover_sweep(&walker->mover, walker->position, direction, length, hit);
    } while (stopped && take_rider(walker, hit, translation));
    walker->position = stopped ? swg_add_scaled(walker->position, direction, hit->distance)
                               : swg_add(walker->position, translation);
    return stopped;
}

// ---- Ground ----

static float rise_of(const swi_walker *walker, sw_vec2 vector)
{
    return swg_dot(vector, walker->mover.up);
}

static sw_vec2 level_part(const swi_walker *walker, sw_vec2 vector)
{
    sw_vec2 side = swg_perp(walker->mover.up);
    return swg_scale(side, swg_dot(vector, side));
}

static bool is_walkable(const swi_walker *walker, sw_vec2 normal)
{
    return !walker->top_down && rise_of(walker, normal) >= walker->flattest_wall;
}

// Over a level distance of 1.
static float steepest_rise(const swi_walker *walker)
{
    float cosine = walker->flattest_wall;
    return sqrtf(swg_max(0, 1 - cosine * cosine)) / cosine;
}

// A round foot meets the edge of a step with a steep normal, yet stands on it.
static bool is_perch(const swi_walker *walker, const swi_obstacle *hit, sw_vec2 position)
{
    const swi_mover *mover = &walker->mover;
    float step = walker->character.def.step_offset;
    if (step == 0 || rise_of(walker, hit->normal) < UPRIGHT ||
        !is_walkable(walker, swi_obstacle_face(mover, hit, mover->up))) {
        return false;
    }
    float foot = swi_mover_extent(mover, swg_neg(mover->up));
    return rise_of(walker, swg_sub(hit->point, position)) + foot <= step + mover->skin;
}

// Looks down by `drop`. The hit's normal is that of the ground's face.
static bool find_ground(const swi_walker *walker, float drop, swi_obstacle *hit)
{
    const swi_mover *mover = &walker->mover;
    if (!swi_mover_sweep(mover, walker->position, swg_neg(mover->up), drop, hit)) {
        return false;
    }
    if (is_walkable(walker, hit->normal)) {
        return true;
    }
    if (!is_perch(walker, hit, swg_add_scaled(walker->position, mover->up, -hit->distance))) {
        return false;
    }
    hit->normal = swi_obstacle_face(mover, hit, mover->up);
    return true;
}

// A flat foot on nearly level ground bears on its middle. Otherwise its weight would jump from one
// corner to the other with each tremor, and rock the ground for ever.
static sw_vec2 bearing_point(const swi_walker *walker, const swi_obstacle *hit)
{
    const swi_mover *mover = &walker->mover;
    if (swi_is_static(mover->world, hit->body) ||
        fabsf(swg_cross(hit->normal, mover->up)) > UPRIGHT) {
        return hit->point;
    }
    sw_vec2 along = swg_perp(hit->normal);
    float middle = (swi_mover_extent(mover, along) - swi_mover_extent(mover, swg_neg(along))) / 2;
    middle += swg_dot(swg_sub(walker->position, hit->point), along);
    middle = swg_clamp(middle, -swi_obstacle_extent(mover, hit, hit->point, swg_neg(along)),
                       swi_obstacle_extent(mover, hit, hit->point, along));
    sw_vec2 point = swg_add_scaled(hit->point, along, middle);
    sw_pose pose = mover->world->motions.items[hit->body].pose;
    return swg_point_distance(&hit->primitive, pose, point) <= mover->skin ? point : hit->point;
}

static void stand_on(swi_walker *walker, const swi_obstacle *hit)
{
    const sw_world *world = walker->mover.world;
    swi_character *character = &walker->character;
    sw_vec2 point = bearing_point(walker, hit);
    sw_vec2 anchor = swg_to_local(world->motions.items[hit->body].pose, point);
    if (character->ground.other.index != hit->shape ||
        swg_length(swg_sub(anchor, character->ground.anchor)) > walker->mover.skin) {
        character->status |= SWI_CHARACTER_SHIFTED;
    }
    character->ground =
        (swi_ground){swi_shape_ref_to(world, hit->own_shape), swi_shape_ref_to(world, hit->shape),
                     point, hit->normal, anchor};
    character->flags |= SW_CHARACTER_GROUNDED | SW_CHARACTER_BELOW;
}

// Touching ground counts as standing on it; with a `drop`, the walker is also set down on it.
static void keep_ground(swi_walker *walker, float drop)
{
    swi_obstacle hit;
    if (walker->top_down || (walker->character.status & SWI_CHARACTER_LEAVING) ||
        !find_ground(walker, swg_max(drop, swi_mover_reach(&walker->mover)), &hit)) {
        swi_character_leave_ground(&walker->character);
        return;
    }
    if (drop > 0 && hit.distance > walker->mover.tolerance) {
        walker->position = swg_add_scaled(walker->position, walker->mover.up, -hit.distance);
    }
    stand_on(walker, &hit);
}

// Dynamic bodies are left for the provider to push out, unless the character was put inside one.
static void get_out(swi_walker *walker)
{
    swi_character *character = &walker->character;
    bool placed = character->status & SWI_CHARACTER_PLACED;
    bool escaped = placed && swi_mover_escape(&walker->mover, true, &walker->position);
    if (!escaped) {
        walker->solid_only = true;
        escaped = swi_mover_escape(&walker->mover, placed, &walker->position);
        walker->solid_only = false;
    }
    character->status &= ~(uint32_t)SWI_CHARACTER_PLACED;
    character->flags &= ~(uint32_t)SW_CHARACTER_CRUSHED;
    character->flags |= escaped ? 0 : SW_CHARACTER_CRUSHED;
}

// ---- Sliding ----

static void note_bump(swi_walker *walker, const swi_obstacle *hit)
{
    const sw_world *world = walker->mover.world;
    swi_character *character = &walker->character;
    uint32_t at = 0;
    while (at < character->bump_count && (character->bumps[at].other.index != hit->shape ||
                                          character->bumps[at].own.index != hit->own_shape)) {
        at++;
    }
    if (at == character->bump_count && at < SWI_MAX_BUMPS) {
        character->bumps[character->bump_count++] =
            (swi_bump){swi_shape_ref_to(world, hit->own_shape), swi_shape_ref_to(world, hit->shape),
                       hit->point, hit->normal, walker->displacement};
    }
}

static void report(swi_walker *walker, const swi_obstacle *hit, bool is_ground)
{
    swi_character *character = &walker->character;
    float facing = walker->top_down ? 0 : rise_of(walker, hit->normal);
    bool rising = rise_of(walker, walker->displacement) > 0;
    if (facing > UPRIGHT) {
        character->flags |= SW_CHARACTER_BELOW;
    }
    if (facing < (rising ? -UPRIGHT : -DIAGONAL)) {
        character->flags |= SW_CHARACTER_ABOVE;
    }
    if (!is_ground && facing >= -DIAGONAL) {
        character->flags |= SW_CHARACTER_SIDES;
        character->side_normal = hit->normal;
    }
    note_bump(walker, hit);
}

static sw_vec2 project(sw_vec2 vector, sw_vec2 normal)
{
    sw_vec2 tangent = swg_perp(normal);
    return swg_scale(tangent, swg_dot(vector, tangent));
}

// What becomes of `wanted` on a surface. Ground keeps all of its level part and none of its fall,
// so nothing creeps down a slope. Pressing against steeper ground lifts nothing.
static sw_vec2 deflect(const swi_walker *walker, sw_vec2 wanted, sw_vec2 normal, bool is_ground)
{
    float facing = rise_of(walker, normal);
    sw_vec2 up = walker->mover.up;
    if (is_ground) {
        sw_vec2 level = level_part(walker, wanted);
        return swg_add_scaled(level, up, -swg_dot(level, normal) / facing);
    }
    sw_vec2 slid = project(wanted, normal);
    if (walker->top_down || facing <= 0) {
        return slid;
    }
    float rise = rise_of(walker, wanted);
    float most = rise > 0 ? rise : rise_of(walker, project(swg_scale(up, rise), normal));
    float gained = rise_of(walker, slid);
    return gained > most && gained != 0 ? swg_scale(slid, most / gained) : slid;
}

typedef struct slide_result {
    bool met_ground;
    bool met_wall;
    swi_obstacle wall; ///< The last.
} slide_result;

// Climbs at most `stride` across at a time, and then returns what is left of `wanted`.
static sw_vec2 slide_once(swi_walker *walker, sw_vec2 wanted, float stride, slide_result *result)
{
    sw_vec2 translation = wanted;
    sw_vec2 last_normal = {0, 0};
    float share = 1; // Of `wanted` that `translation` stands for.
    swi_obstacle hit;
    for (int surface = 0; advance(walker, translation, &hit); surface++) {
        bool perched = !is_walkable(walker, hit.normal) && is_perch(walker, &hit, walker->position);
        bool climbing = perched && swg_dot(level_part(walker, wanted), hit.normal) < 0;
        bool is_ground = is_walkable(walker, hit.normal) || (perched && !climbing);
        report(walker, &hit, is_ground);
        result->met_ground |= is_ground;
        if (!is_ground) {
            result->met_wall = true;
            result->wall = hit;
        }
        wanted = swg_scale(wanted, 1 - share * hit.distance / swg_length(translation));
        translation = deflect(walker, wanted, hit.normal, is_ground);
        // In a corner, sliding along one surface leads into the other, or back the way it came.
        bool cornered = hit.distance <= walker->mover.tolerance &&
                        swg_dot(swg_normalize(translation), last_normal) < -ALONG;
        bool backward = !is_ground && swg_dot(translation, wanted) < 0 && surface > 0;
        if (surface == MAX_SURFACES || cornered || backward ||
            (climbing && rise_of(walker, wanted) <= 0)) {
            return sw_v2(0, 0);
        }
        float across = swg_length(level_part(walker, translation));
        bool ascends = is_ground && rise_of(walker, translation) > walker->mover.skin;
        share = ascends && across > stride ? stride / across : 1;
        translation = swg_scale(translation, share);
        last_normal = hit.normal;
    }
    return swg_scale(wanted, 1 - share);
}

// A slope is climbed in strides, each ending on the ground. Followed in one straight line, it would
// throw the walker off its crest and over whatever lies beyond.
static slide_result slide(swi_walker *walker, sw_vec2 wanted)
{
    const swi_mover *mover = &walker->mover;
    slide_result result = {.met_ground = false};
    sw_vec2 side = swg_perp(mover->up);
    float width = swi_mover_extent(mover, side) + swi_mover_extent(mover, swg_neg(side));
    float stride = swg_max(width / 8, 2 * fabsf(swg_dot(wanted, side)) / MAX_STRIDES);
    for (int i = 0; i < MAX_STRIDES && !swg_is_zero(wanted); i++) {
        wanted = slide_once(walker, wanted, stride, &result);
        swi_obstacle hit;
        if (!swg_is_zero(wanted) && find_ground(walker, stride * steepest_rise(walker), &hit)) {
            walker->position = swg_add_scaled(walker->position, mover->up, -hit.distance);
        }
    }
    return result;
}

// ---- Steps and corners ----

// Up, across and down. It must end on ground that is no higher than the offset above `base`.
static bool try_ledge(swi_walker *walker, sw_vec2 across, sw_vec2 base, slide_result *result)
{
    const swi_character before = walker->character;
    const sw_vec2 start = walker->position;
    const float offset = before.def.step_offset;
    const swi_mover *mover = &walker->mover;
    swi_obstacle hit;
    walker->character.flags &= ~(uint32_t)SW_CHARACTER_SIDES;
    advance(walker, swg_scale(mover->up, offset), &hit);
    slide_result beyond = slide(walker, across);
    sw_vec2 moved = swg_sub(walker->position, start);
    if (swg_dot(moved, swg_normalize(across)) > 2 * mover->tolerance &&
        find_ground(walker, rise_of(walker, moved) + swi_mover_reach(mover), &hit) &&
        rise_of(walker, swg_sub(hit.point, base)) <= offset + 10 * mover->tolerance &&
        (swg_length(across) > 2 * mover->skin ||
         rise_of(walker, moved) - hit.distance > mover->tolerance)) {
        walker->position = swg_add_scaled(walker->position, mover->up, -hit.distance);
        walker->character.flags |= SW_CHARACTER_STEPPED;
        *result = beyond;
        result->met_ground = true;
        return true;
    }
    walker->character = before;
    walker->position = start;
    return false;
}

static void climb_ledges(swi_walker *walker, sw_vec2 goal, slide_result *result)
{
    sw_vec2 heading = swg_normalize(level_part(walker, walker->displacement));
    // The core must get over the edge, however slow the walk.
    float least = 2 * walker->mover.skin;
    for (int ledge = 0; ledge < MAX_LEDGES && result->met_wall; ledge++) {
        float left = swg_dot(swg_sub(goal, walker->position), heading);
        swi_obstacle ground;
        if (left <= walker->mover.tolerance ||
            !find_ground(walker, swi_mover_reach(&walker->mover), &ground)) {
            return;
        }
        if (try_ledge(walker, swg_scale(heading, left), ground.point, result)) {
            continue;
        }
        if (!try_ledge(walker, swg_scale(heading, least), ground.point, result)) {
            return;
        }
        *result = slide(walker, swg_scale(heading, swg_max(0, left - least)));
        result->met_ground = true;
    }
}

// How far along `side` the walker must go to pass `wall`; or 0 if that is too far, or no use.
static float way_round(const swi_walker *walker, const swi_obstacle *wall, sw_vec2 heading,
                       sw_vec2 side)
{
    const swi_mover *mover = &walker->mover;
    float distance = swi_obstacle_extent(mover, wall, walker->position, side);
    distance += swi_mover_extent(mover, swg_neg(side));
    if (distance <= 0 || distance > walker->character.def.corner_nudge + mover->tolerance) {
        return 0;
    }
    sw_vec2 beside = swg_add_scaled(walker->position, side, distance);
    float front = swi_mover_extent(mover, heading);
    float past = swg_dot(swg_sub(wall->point, walker->position), heading) - front;
    past = swg_max(past, 0) + 2 * mover->skin;
    swi_obstacle hit;
    bool blocked = swi_mover_sweep(mover, walker->position, side, distance - mover->skin, &hit) ||
                   swi_mover_sweep(mover, beside, heading, past, &hit);
    return blocked ? 0 : distance;
}

// Spends what is left of the move on a sidestep, so a nudge is never faster than a walk.
static void round_corner(swi_walker *walker, const swi_obstacle *wall, sw_vec2 start)
{
    sw_vec2 heading = swg_normalize(walker->displacement);
    float left = swg_length(walker->displacement) - swg_length(swg_sub(walker->position, start));
    if (left <= walker->mover.tolerance || swg_dot(heading, wall->normal) > -DIAGONAL) {
        return;
    }
    sw_vec2 side = swg_perp(heading);
    float distance = way_round(walker, wall, heading, side);
    float other = way_round(walker, wall, heading, swg_neg(side));
    if (other > 0 && (distance == 0 || other < distance)) {
        distance = other;
        side = swg_neg(side);
    }
    if (distance > 0) {
        swi_obstacle hit;
        advance(walker, swg_scale(side, swg_min(distance, left)), &hit);
        advance(walker, swg_scale(heading, swg_max(0, left - distance)), &hit);
    }
}

// ---- Whole moves ----

static float snap_over(const swi_walker *walker, sw_vec2 displacement)
{
    float snap = walker->character.def.ground_snap;
    if (snap != SW_AUTO) {
        return snap;
    }
    float across = swg_length(level_part(walker, displacement));
    return across * steepest_rise(walker) + swi_mover_reach(&walker->mover);
}

static bool is_grounded(const swi_walker *walker)
{
    return (walker->character.flags & SW_CHARACTER_GROUNDED) != 0;
}

static void walk(swi_walker *walker, sw_vec2 displacement)
{
    swi_character *character = &walker->character;
    sw_vec2 start = walker->position;
    float rise = rise_of(walker, displacement);
    float least = ALONG * swg_length(displacement);
    bool was_grounded = is_grounded(walker);
    bool leaving =
        rise > least && (!was_grounded || swg_dot(displacement, character->ground.normal) > least);

    walker->displacement = displacement;
    slide_result result = slide(walker, displacement);
    leaving &= !result.met_ground;
    if (walker->top_down && result.met_wall && character->def.corner_nudge > 0) {
        round_corner(walker, &result.wall, start);
    } else if (!walker->top_down && !leaving && character->def.step_offset > 0) {
        climb_ledges(walker, swg_add(start, displacement), &result);
    }
    get_out(walker);

    // A slope that ends partway through the move must not launch it.
    float drop = 0;
    if (result.met_ground) {
        drop = swg_max(0, rise_of(walker, swg_sub(walker->position, start)) - swg_max(0, rise));
    }
    if (was_grounded || result.met_ground) {
        drop += snap_over(walker, displacement);
    }
    character->status &= ~(uint32_t)SWI_CHARACTER_LEAVING;
    character->status |= leaving ? SWI_CHARACTER_LEAVING : 0;
    keep_ground(walker, drop);
}

void swi_walker_ride(swi_walker *walker, sw_vec2 point)
{
    swi_ground *ground = &walker->character.ground;
    sw_vec2 translation = swg_sub(point, ground->point);
    uint32_t carrier = swi_shape_ref_body(walker->mover.world, ground->other);
    // Following every tremor of a body at rest would keep it awake.
    if (swi_is_dynamic(walker->mover.world, carrier) &&
        swg_length(translation) <= walker->mover.tolerance) {
        return;
    }
    ground->point = point;
    walker->carrier = carrier;
    swi_obstacle hit;
    for (int surface = 0; surface < 2 && advance(walker, translation, &hit); surface++) {
        float left = 1 - hit.distance / swg_length(translation);
        translation = project(swg_scale(translation, left), hit.normal);
    }
    walker->carrier = SWI_NONE;
}

void swi_walker_settle(swi_walker *walker, float drop)
{
    get_out(walker);
    keep_ground(walker, drop);
}

void swi_walker_convey(swi_walker *walker, sw_vec2 displacement)
{
    const swi_character before = walker->character;
    walk(walker, level_part(walker, displacement));
    // The report is of the game's own move.
    const uint32_t standing = SW_CHARACTER_GROUNDED | SW_CHARACTER_CRUSHED;
    walker->character.flags = (before.flags & ~standing) | (walker->character.flags & standing);
    walker->character.side_normal = before.side_normal;
}

void swi_walker_move(swi_walker *walker, sw_vec2 displacement)
{
    const sw_world *world = walker->mover.world;
    swi_character *character = &walker->character;
    uint32_t ground = swi_shape_ref_body(world, character->ground.other);
    if (ground != SWI_NONE && swi_character_of(world, ground)) {
        // Characters move between steps, so this one's ground may have gone ahead.
        swi_walker_ride(walker,
                        swg_to_world(world->motions.items[ground].pose, character->ground.anchor));
    }
    sw_vec2 start = walker->position;
    if (character->status & SWI_CHARACTER_PLACED) {
        swi_walker_settle(walker, 0);
    } else {
        get_out(walker);
    }
    character->flags &= SW_CHARACTER_GROUNDED;
    character->side_normal = sw_v2(0, 0);
    walk(walker, displacement);
    if (!(character->flags & SW_CHARACTER_SIDES)) {
        character->side_normal = sw_v2(0, 0);
    }
    character->motion = swg_sub(walker->position, start);
    character->status |= SWI_CHARACTER_MOVED;
}

void swi_walker_begin(swi_walker *walker, const sw_world *world, const swi_character *character)
{
    const sw_character_def *def = &character->def;
    sw_vec2 up = swg_normalize(swg_is_zero(def->up) ? world->settings.up : def->up);
    float skin = def->skin_width == SW_AUTO ? SWI_SLOP * world->meter : def->skin_width;
    *walker = (swi_walker){
        .character = *character,
        .mover = swi_mover_make(world, character->body, up, skin),
        .position = world->motions.items[character->body].pose.position,
        .top_down = (def->flags & SW_CHARACTER_TOP_DOWN) != 0,
        .flattest_wall = swg_max(swg_rot(def->slope_limit + SLOPE_GRACE).c, UPRIGHT),
        .carrier = SWI_NONE,
    };
    walker->mover.passes = passes;
    walker->mover.context = walker;
}

sw_result swi_walker_commit(const swi_walker *walker, sw_world *world)
{
    uint32_t body = walker->character.body;
    if (!swg_equal(walker->position, world->motions.items[body].pose.position)) {
        SWI_TRY(swi_body_slide(world, body, walker->position));
    }
    swi_character *stored = swi_character_of(world, body);
    if (stored->def.mass > 0 &&
        stored->ground.other.index != walker->character.ground.other.index) {
        swi_body_wake(world, swi_shape_ref_body(world, stored->ground.other));
    }
    *stored = walker->character;
    return SW_OK;
}
