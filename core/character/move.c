// Move and slide, also called collide and slide (Fauerby, "Improved Collision detection and
// Response", 2003): cast along the displacement, stop at the first hit, take out of the rest its
// part along the hit's normal, and repeat. deflect() has the exceptions for slopes, and a rise may
// sidestep a ceiling's corner instead.
//
// A whole move is:
// 1. Slide.
// 2. If a wall stopped it, try to step up: cast up, across and down, and keep the result only if it
//    ends on ground. This is the usual auto-step, as in Quake's and PhysX's controllers. A top-down
//    character sidesteps the wall's corner instead.
// 3. Depenetrate.
// 4. Snap to the ground: cast down, so that it follows slopes and stairs rather than flying off.
#include "character/move.h"

#include "character/crush.h"
#include "character/nudge.h"
#include "contact/pairs.h"
#include "world/body.h"

// Limits on the work of one move.
#define MAX_SURFACES 4 ///< Slid along in one stride.
#define MAX_STEPS 8    ///< Climbed.
#define MAX_STRIDES 64

// Strides are short beside the outline's width, so that no slope throws it far past its crest.
#define STRIDES_PER_WIDTH 8
// Two directions whose sine is smaller are parallel but for rounding.
#define PARALLEL_SINE 1e-4f
// In skins: how near the core's corner a hit counts as on it, and how far the walker then steps
// aside.
#define CORNER_TOLERANCE 0.25f
#define CORNER_CLEARANCE 0.5f
// In tolerances. A step of exactly the offset is climbed, despite the rounding of three casts.
#define STEP_HEIGHT_TOLERANCE 10

// ---- Sliding ----

static bool is_remembered(const swi_character *character, const swi_obstacle *hit)
{
    for (uint32_t i = 0; i < character->hit_count; i++) {
        const swi_move_hit *known = &character->hits[i];
        if (known->other.index == hit->shape && known->own.index == hit->own_shape &&
            swi_face_same_way(known->normal, hit->normal)) {
            return true;
        }
    }
    return false;
}

// Keeps the first hit on each surface for the game. Once the list is full, each replaces the last,
// so that what ended the move is there.
static void list_hit(swi_walker *walker, const swi_obstacle *hit)
{
    swi_character *character = &walker->character;
    for (uint32_t i = 0; i < character->listed_count; i++) {
        const swi_listed_hit *known = &character->listed[i];
        if (known->shape.index == hit->shape && known->cell.column == hit->cell.column &&
            known->cell.row == hit->cell.row && swi_face_same_way(known->normal, hit->normal)) {
            return;
        }
    }
    character->listed_count += character->listed_count < SWI_MAX_LISTED_HITS;
    character->listed[character->listed_count - 1] =
        (swi_listed_hit){swi_shape_ref_to(walker->mover.world, hit->shape), hit->cell, hit->point,
                         hit->normal, swg_length(swg_sub(walker->position, walker->start))};
}

// Keeps the first hit on each surface, for the next step.
static void remember_hit(swi_walker *walker, const swi_obstacle *hit)
{
    const sw_world *world = walker->mover.world;
    swi_character *character = &walker->character;
    if (walker->lists_hits) {
        list_hit(walker, hit);
    }
    if (character->hit_count < SWI_MAX_MOVE_HITS && !is_remembered(character, hit)) {
        character->hits[character->hit_count++] = (swi_move_hit){
            swi_shape_ref_to(world, hit->own_shape), swi_shape_ref_to(world, hit->shape),
            hit->point, hit->normal, walker->displacement};
    }
}

static void report_hit(swi_walker *walker, const swi_obstacle *hit, bool is_ground)
{
    swi_character *character = &walker->character;
    float facing = walker->top_down ? 0 : swi_rise(walker, hit->normal);
    bool rising = swi_rise(walker, walker->displacement) > 0;
    if (facing > SWI_WALL_COSINE) {
        character->flags |= SW_CHARACTER_BELOW;
    }
    if (facing < (rising ? -SWI_WALL_COSINE : -SWI_DIAGONAL_COSINE)) {
        character->flags |= SW_CHARACTER_ABOVE;
    }
    if (!is_ground && facing >= -SWI_DIAGONAL_COSINE) {
        character->flags |= SW_CHARACTER_SIDES;
        character->side_normal = hit->normal;
    }
    remember_hit(walker, hit);
}

// What is left of `wanted` after a surface has turned it.
// - On ground, the level part l is kept whole and the fall is dropped, so nothing creeps down a
//   slope. The result l + k up lies along the surface when k = -dot(l, normal) / dot(up, normal).
// - On a steeper slope it is projected, but rises no more than its vertical part alone would. So
//   pressing against the slope neither lifts the walker nor holds it up.
// - On a wall or a ceiling it is projected.
static sw_vec2 deflect(const swi_walker *walker, sw_vec2 wanted, sw_vec2 normal, bool is_ground)
{
    float facing = swi_rise(walker, normal);
    sw_vec2 up = walker->mover.up;
    if (is_ground) {
        sw_vec2 level = swi_level_part(walker, wanted);
        return swg_add_scaled(level, up, -swg_dot(level, normal) / facing);
    }
    sw_vec2 slid = swi_project(wanted, normal);
    if (walker->top_down || facing <= 0) {
        return slid;
    }
    float rise = swi_rise(walker, wanted);
    float most = rise > 0 ? rise : swi_rise(walker, swi_project(swg_scale(up, rise), normal));
    float gained = swi_rise(walker, slid);
    return gained > most && gained != 0 ? swg_scale(slid, most / gained) : slid;
}

typedef struct slide_result {
    bool met_ground;
    bool met_wall;
    swi_obstacle wall; ///< The last that it met.
} slide_result;

// The tangent of the slope limit: how far ground can rise over a level distance of 1.
static float steepest_rise(const swi_walker *walker)
{
    float cosine = walker->min_ground_cosine;
    return sqrtf(swg_max(0, 1 - cosine * cosine)) / cosine;
}

// Where the core's corner meets an obstacle's corner, the normal could be that of either side, even
// a hidden one. Returns the direction in which to step aside, or zero for any other hit.
static sw_vec2 way_past_corner(const swi_walker *walker, const swi_obstacle *hit, sw_vec2 direction)
{
    const swi_mover *mover = &walker->mover;
    sw_vec2 met =
        swg_add_scaled(walker->position, direction, -mover->skin / swg_dot(direction, hit->normal));
    sw_vec2 arm = swg_sub(hit->point, met);
    sw_vec2 along = swg_perp(hit->normal);
    along = swg_dot(arm, along) < 0 ? swg_neg(along) : along;
    float inset = swi_mover_extent(mover, along) - swg_dot(arm, along);
    return fabsf(inset - mover->skin) <= CORNER_TOLERANCE * mover->skin ? swg_neg(along)
                                                                        : sw_v2(0, 0);
}

// As swi_walker_advance(), but after a hit of corner on corner it steps aside and tries again. As
// far as the sidestep goes the way of the move, it uses the move up: that part is returned in
// `*spent`, and is not in the hit's distance.
static bool advance_past_corners(swi_walker *walker, sw_vec2 translation, swi_obstacle *hit,
                                 sw_vec2 *spent)
{
    *spent = sw_v2(0, 0);
    if (!swi_walker_advance(walker, translation, hit)) {
        return false;
    }
    sw_vec2 aside = way_past_corner(walker, hit, swg_normalize(translation));
    if (swg_is_zero(aside)) {
        return true;
    }
    sw_vec2 stop = walker->position;
    swi_obstacle next;
    swi_walker_advance(walker, swg_scale(aside, CORNER_CLEARANCE * walker->mover.skin), &next);
    sw_vec2 left = swg_scale(translation, 1 - hit->distance / swg_length(translation));
    float clearance = swg_dot(swg_sub(walker->position, stop), aside);
    sw_vec2 ahead = swg_scale(aside, swg_min(clearance, swg_max(0, swg_dot(left, aside))));
    if (!swi_walker_advance(walker, swg_sub(left, ahead), &next)) {
        return false;
    }
    if (swg_dot(next.normal, hit->normal) > 1 - PARALLEL_SINE) {
        walker->position = stop;
    } else {
        next.distance += hit->distance;
        *hit = next;
        *spent = ahead;
    }
    return true;
}

// Whether the walker got round a ceiling's corner, in which case it has not hit it. That takes a
// little of `*wanted`, which is what was left of the move at the hit.
static bool pass_ceiling(swi_walker *walker, const swi_obstacle *hit, sw_vec2 *wanted)
{
    float lift = swi_rise(walker, *wanted);
    if (!walker->may_pass_ceiling || lift < 0 || !swi_nudge_past_ceiling(walker, hit, &lift)) {
        return false;
    }
    *wanted = swg_add_scaled(*wanted, walker->mover.up, -lift);
    walker->may_pass_ceiling = false;
    return true;
}

// Slides until the move ends, or until it has climbed a slope for a level distance of `stride`.
// Returns what is left of `wanted`.
static sw_vec2 slide_once(swi_walker *walker, sw_vec2 wanted, float stride, slide_result *result)
{
    sw_vec2 translation = wanted;
    sw_vec2 last_normal = {0, 0};
    float share = 1; // Of `wanted` that `translation` stands for.
    swi_obstacle hit;
    sw_vec2 spent;
    for (int surface = 0; advance_past_corners(walker, translation, &hit, &spent); surface++) {
        sw_vec2 level = swi_level_part(walker, wanted);
        wanted = swg_scale(wanted, 1 - share * hit.distance / swg_length(translation));
        wanted = swg_sub(wanted, spent);
        if (pass_ceiling(walker, &hit, &wanted)) {
            translation = wanted;
            share = 1;
            continue;
        }
        bool on_step_edge =
            !swi_is_walkable(walker, hit.normal) &&
            swi_is_low_edge(walker, &hit, walker->position, walker->character.def.step_offset);
        bool climbing = on_step_edge && swg_dot(level, hit.normal) < 0;
        bool is_ground = swi_is_walkable(walker, hit.normal) || (on_step_edge && !climbing);
        report_hit(walker, &hit, is_ground);
        result->met_ground |= is_ground;
        if (!is_ground) {
            result->met_wall = true;
            result->wall = hit;
        }
        translation = deflect(walker, wanted, hit.normal, is_ground);
        // In a corner, sliding along one surface leads into the other, or back the way it came.
        bool cornered = hit.distance <= walker->mover.tolerance &&
                        swg_dot(swg_normalize(translation), last_normal) < -PARALLEL_SINE;
        bool backward = !is_ground && swg_dot(translation, wanted) < 0 && surface > 0;
        if (surface >= MAX_SURFACES || cornered || backward ||
            (climbing && swi_rise(walker, wanted) <= 0)) {
            return sw_v2(0, 0);
        }
        float across = swg_length(swi_level_part(walker, translation));
        bool ascends = is_ground && swi_rise(walker, translation) > walker->mover.skin;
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
    float width = swi_mover_width(mover, side);
    float stride =
        swg_max(width / STRIDES_PER_WIDTH, 2 * fabsf(swg_dot(wanted, side)) / MAX_STRIDES);
    for (int i = 0; i < MAX_STRIDES && !swg_is_zero(wanted); i++) {
        wanted = slide_once(walker, wanted, stride, &result);
        swi_obstacle hit;
        if (!swg_is_zero(wanted) && swi_find_ground(walker, stride * steepest_rise(walker), &hit)) {
            walker->position = swg_add_scaled(walker->position, mover->up, -hit.distance);
        }
    }
    return result;
}

// ---- Steps ----

// Casts up by the step offset, slides `across`, and casts down. It must make progress, and end on
// ground no higher than the offset above `base`. Otherwise the walker is put back.
static bool try_step(swi_walker *walker, sw_vec2 across, sw_vec2 base, slide_result *result)
{
    const swi_character before = walker->character;
    const sw_vec2 start = walker->position;
    const float offset = before.def.step_offset;
    const swi_mover *mover = &walker->mover;
    swi_obstacle hit;
    walker->character.flags &= ~(uint32_t)SW_CHARACTER_SIDES;
    swi_walker_advance(walker, swg_scale(mover->up, offset), &hit);
    slide_result beyond = slide(walker, across);
    sw_vec2 moved = swg_sub(walker->position, start);
    if (swg_dot(moved, swg_normalize(across)) > 2 * mover->tolerance &&
        swi_find_ground(walker, swi_rise(walker, moved) + swi_mover_reach(mover), &hit) &&
        swi_rise(walker, swg_sub(hit.point, base)) <=
            offset + STEP_HEIGHT_TOLERANCE * mover->tolerance &&
        (swg_length(across) > 2 * mover->skin ||
         swi_rise(walker, moved) - hit.distance > mover->tolerance)) {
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

// For each step, tries the whole way to `goal` first, and then only as far as gets it onto the
// step.
static void climb_steps(swi_walker *walker, sw_vec2 goal, slide_result *result)
{
    sw_vec2 heading = swg_normalize(swi_level_part(walker, walker->displacement));
    // The core must get over the edge, however slow the walk.
    float least = 2 * walker->mover.skin;
    for (int step = 0; step < MAX_STEPS && result->met_wall; step++) {
        float left = swg_dot(swg_sub(goal, walker->position), heading);
        swi_obstacle ground;
        if (left <= walker->mover.tolerance ||
            !swi_find_ground(walker, swi_mover_reach(&walker->mover), &ground)) {
            return;
        }
        if (try_step(walker, swg_scale(heading, left), ground.point, result)) {
            continue;
        }
        if (!try_step(walker, swg_scale(heading, least), ground.point, result)) {
            return;
        }
        *result = slide(walker, swg_scale(heading, swg_max(0, left - least)));
        result->met_ground = true;
    }
}

// ---- Whole moves ----

// By default, the most that walkable ground can fall away over the move.
static float snap_depth(const swi_walker *walker, sw_vec2 displacement)
{
    float snap = walker->character.def.ground_snap;
    if (snap != SW_AUTO) {
        return snap;
    }
    float across = swg_length(swi_level_part(walker, displacement));
    return across * steepest_rise(walker) + swi_mover_reach(&walker->mover);
}

static void walk(swi_walker *walker, sw_vec2 displacement)
{
    swi_character *character = &walker->character;
    displacement = swi_pinned_displacement(walker, displacement);
    sw_vec2 start = walker->position;
    float rise = swi_rise(walker, displacement);
    float least = PARALLEL_SINE * swg_length(displacement);
    bool was_grounded = character->flags & SW_CHARACTER_GROUNDED;
    // It leaves the ground if it goes up, and not just along a slope.
    bool leaving =
        rise > least && (!was_grounded || swg_dot(displacement, character->ground.normal) > least);

    walker->start = start;
    walker->displacement = displacement;
    walker->may_pass_ceiling = leaving;
    slide_result result = slide(walker, displacement);
    leaving &= !result.met_ground;
    if (walker->top_down && result.met_wall && character->def.corner_nudge > 0) {
        swi_nudge_past_corner(walker, &result.wall);
    } else if (!walker->top_down && !leaving && character->def.step_offset > 0) {
        climb_steps(walker, swg_add(start, displacement), &result);
    }
    swi_walker_depenetrate(walker);

    // A slope that ends partway through the move must not launch it.
    float drop = 0;
    if (result.met_ground) {
        drop = swg_max(0, swi_rise(walker, swg_sub(walker->position, start)) - swg_max(0, rise));
    }
    if (was_grounded || result.met_ground) {
        drop += snap_depth(walker, displacement);
    }
    character->status &= ~(uint32_t)SWI_CHARACTER_LEAVING;
    character->status |= leaving ? SWI_CHARACTER_LEAVING : 0;
    swi_update_ground(walker, drop);
}

void swi_walker_ride(swi_walker *walker, sw_vec2 point)
{
    swi_ground *ground = &walker->character.ground;
    sw_vec2 translation = swg_sub(point, ground->point);
    uint32_t ridden_body = swi_shape_ref_body(walker->mover.world, ground->other);
    // Following the solver's jitter would keep a resting body awake.
    if (swi_is_dynamic(walker->mover.world, ridden_body) &&
        swg_length(translation) <= walker->mover.tolerance) {
        return;
    }
    ground->point = point;
    walker->ridden_body = ridden_body;
    swi_obstacle hit;
    // It slides along one obstacle, and stops at a second.
    for (int surface = 0; surface < 2 && swi_walker_advance(walker, translation, &hit); surface++) {
        float left = 1 - hit.distance / swg_length(translation);
        translation = swi_project(swg_scale(translation, left), hit.normal);
    }
    walker->ridden_body = SWI_NONE;
}

void swi_walker_settle(swi_walker *walker, float drop)
{
    swi_walker_depenetrate(walker);
    swi_update_ground(walker, drop);
}

void swi_walker_convey(swi_walker *walker, sw_vec2 displacement)
{
    const swi_character before = walker->character;
    walk(walker, swi_level_part(walker, displacement));
    // Only the flags that say how it stands come from this move.
    const uint32_t standing = SW_CHARACTER_GROUNDED | SW_CHARACTER_CRUSHED;
    walker->character.flags = (before.flags & ~standing) | (walker->character.flags & standing);
    walker->character.side_normal = before.side_normal;
}

// A pushed body moves as fast as the character, so the next move ends at it without a hit. This
// counts it as hit anyway, so that the push goes on.
static void keep_pushing(swi_walker *walker)
{
    const swi_mover *mover = &walker->mover;
    sw_vec2 heading = swg_normalize(
        walker->top_down ? walker->displacement : swi_level_part(walker, walker->displacement));
    swi_obstacle hit;
    if (!swg_is_zero(heading) &&
        swi_mover_sweep(mover, walker->position, heading, swi_mover_reach(mover), &hit) &&
        swi_is_dynamic(mover->world, hit.body) &&
        swg_dot(hit.normal, heading) < -SWI_DIAGONAL_COSINE) {
        remember_hit(walker, &hit);
    }
}

void swi_walker_move(swi_walker *walker, sw_vec2 displacement)
{
    const sw_world *world = walker->mover.world;
    swi_character *character = &walker->character;
    uint32_t ground = swi_ground_body(world, character);
    if (ground != SWI_NONE && swi_is_character(world, ground)) {
        // Characters move between steps, so this one's ground may have gone ahead.
        swi_walker_ride(walker,
                        swg_to_world(swi_body_pose(world, ground), character->ground.anchor));
    }
    sw_vec2 start = walker->position;
    if (character->status & SWI_CHARACTER_PLACED) {
        swi_walker_settle(walker, 0);
    } else {
        swi_walker_depenetrate(walker);
    }
    character->flags &= SW_CHARACTER_GROUNDED;
    character->side_normal = sw_v2(0, 0);
    character->listed_count = 0;
    walker->lists_hits = true;
    walk(walker, displacement);
    if (!(character->flags & SW_CHARACTER_SIDES)) {
        character->side_normal = sw_v2(0, 0);
    }
    if (character->def.push_strength > 0) {
        keep_pushing(walker);
    }
    character->motion = swg_sub(walker->position, start);
    character->status |= SWI_CHARACTER_MOVED;
}
