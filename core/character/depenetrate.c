// Depenetration: moving a character out of what it overlaps.
//
// Out of one convex obstacle, the shortest way is the minimum translation vector: the contact's
// normal times its depth. Among several, that may lead into a neighbour, so each candidate is
// tested where it ends. They are tried from the cheapest:
// 1. the deepest overlap's minimum translation vector;
// 2. the corner between that surface and another;
// 3. both again, leaving some of the skin in the obstacles (`squeeze`);
// 4. samples along up, down and both sides;
// 5. the way out of solid tiles.
#include "character/mover.h"

#include "tilemap/tilemap.h"
#include "world/body.h"

#include <float.h>

// Times the overlap's depth. The corner of a narrow wedge is far off, and would shoot it out.
#define LONGEST_SHIFT 4.0f
// Two surfaces whose normals have a smaller sine, about half a degree, make no usable corner.
#define MIN_CORNER_SINE 0.01f
// Along each direction of search_out(). A sweep back from the first clear one finds the exact spot.
#define SAMPLES 16

static bool is_clear(const swi_mover *mover, sw_vec2 position, float squeeze)
{
    swi_obstacles touches;
    swi_mover_collide(mover, position, -squeeze - mover->tolerance, &touches);
    return touches.count == 0;
}

// Whether the shift leads through something that the mover is not in yet. The last two skins of the
// way do not count, since the mover may end flush with something.
static bool is_blocked(const swi_mover *mover, sw_vec2 position, sw_vec2 shift)
{
    float length = swg_length(shift);
    swi_mover leaving = *mover;
    leaving.ignores_initial_overlap = true;
    swi_obstacle hit;
    return length > 2 * mover->skin &&
           swi_mover_sweep(&leaving, position, swg_normalize(shift), length, &hit) &&
           hit.distance < length - 2 * mover->skin;
}

// The shift s that just clears two surfaces, each of which may stay `squeeze` deep. It solves
// dot(s, normal_a) = depth_a and dot(s, normal_b) = depth_b by Cramer's rule.
static bool clear_both(const swi_obstacle *a, const swi_obstacle *b, float squeeze, sw_vec2 *out)
{
    float determinant = swg_cross(a->normal, b->normal);
    if (fabsf(determinant) < MIN_CORNER_SINE) {
        return false;
    }
    float depth_a = -a->distance - squeeze;
    float depth_b = -b->distance - squeeze;
    *out = sw_v2((depth_a * b->normal.y - depth_b * a->normal.y) / determinant,
                 (depth_b * a->normal.x - depth_a * b->normal.x) / determinant);
    return true;
}

// Takes the shortest shift into a corner of the deepest surface. Each is tested where it ends,
// since some of the surfaces may be hidden inside their neighbours.
static bool shift_out(const swi_mover *mover, const swi_obstacles *nearby, float squeeze,
                      sw_vec2 *position)
{
    const swi_obstacle *deepest = &nearby->items[0];
    float depth = -deepest->distance - squeeze;
    float shortest = LONGEST_SHIFT * depth;
    sw_vec2 best = {0, 0};
    for (uint32_t i = 1; i < nearby->count; i++) {
        sw_vec2 shift;
        if (clear_both(deepest, &nearby->items[i], squeeze, &shift) &&
            swg_length(shift) < shortest && is_clear(mover, swg_add(*position, shift), squeeze) &&
            !is_blocked(mover, *position, shift)) {
            best = shift;
            shortest = swg_length(shift);
        }
    }
    *position = swg_add(*position, best);
    return !swg_is_zero(best);
}

static bool push_out(const swi_mover *mover, const swi_obstacle *deepest, float squeeze,
                     sw_vec2 *position)
{
    float depth = -deepest->distance - squeeze;
    if (depth <= mover->tolerance) {
        return true;
    }
    sw_vec2 shift = swg_scale(deepest->normal, depth);
    if (is_clear(mover, swg_add(*position, shift), squeeze) &&
        !is_blocked(mover, *position, shift)) {
        *position = swg_add(*position, shift);
        return true;
    }
    swi_obstacles nearby;
    swi_mover_collide(mover, *position, depth, &nearby);
    return nearby.count > 0 && shift_out(mover, &nearby, squeeze, position);
}

// Deep in several flush shapes, each one's own way out leads into the next. So this samples along
// four directions. It goes half the outline's size or twice the depth, so as not to cross a wall.
static bool search_out(const swi_mover *mover, float depth, sw_vec2 *position)
{
    sw_vec2 side = swg_perp(mover->up);
    const sw_vec2 directions[] = {mover->up, side, swg_neg(side), swg_neg(mover->up)};
    float shortest = FLT_MAX;
    sw_vec2 best = *position;
    for (size_t i = 0; i < SWI_LENGTH(directions); i++) {
        sw_vec2 direction = directions[i];
        float size = swi_mover_width(mover, direction);
        float stride = (swg_max(0.5f * size, 2 * depth) + mover->skin) / SAMPLES;
        for (int sample = 1; sample <= SAMPLES; sample++) {
            float distance = stride * (float)sample;
            sw_vec2 there = swg_add_scaled(*position, direction, distance);
            if (!is_clear(mover, there, 0.5f * mover->skin)) {
                continue;
            }
            swi_obstacle hit;
            if (swi_mover_sweep(mover, there, swg_neg(direction), stride, &hit)) {
                distance -= hit.distance;
            }
            if (distance < shortest &&
                !is_blocked(mover, *position, swg_scale(direction, distance))) {
                shortest = distance;
                best = swg_add_scaled(*position, direction, distance);
            }
            break;
        }
    }
    *position = best;
    return shortest < FLT_MAX;
}

static bool leave_tiles(const swi_mover *mover, sw_vec2 *position)
{
    sw_vec2 shift;
    if (!swi_tiles_way_out(mover->world, mover->body, &shift)) {
        return false;
    }
    sw_vec2 there = swg_add(swi_body_pose(mover->world, mover->body).position, shift);
    swi_obstacles left;
    swi_mover_collide(mover, there, -mover->tolerance, &left);
    if (left.count > 0 && !push_out(mover, &left.items[0], 0, &there) &&
        !search_out(mover, -left.items[0].distance, &there)) {
        return false;
    }
    *position = there;
    return true;
}

bool swi_mover_depenetrate(const swi_mover *mover, bool placed, sw_vec2 *position)
{
    swi_obstacles overlaps;
    swi_mover_collide(mover, *position, -mover->tolerance, &overlaps);
    if (overlaps.count == 0) {
        return true;
    }
    // In skins, for a gap a little narrower than the outline.
    static const float squeezes[] = {0, SWI_TIGHTEST_SQUEEZE / 2, SWI_TIGHTEST_SQUEEZE};
    const swi_obstacle *deepest = &overlaps.items[0];
    for (size_t i = 0; i < SWI_LENGTH(squeezes); i++) {
        if (push_out(mover, deepest, squeezes[i] * mover->skin, position)) {
            return true;
        }
    }
    bool only_one_way = true;
    bool only_static = true;
    for (uint32_t i = 0; i < overlaps.count; i++) {
        const swi_obstacle *overlap = &overlaps.items[i];
        only_one_way &= (swi_shape_at(mover->world, overlap->shape)->flags & SW_SHAPE_ONE_WAY) != 0;
        only_static &= swi_is_static(mover->world, overlap->body);
    }
    // One-way shapes never crush: the character passes through them instead.
    return only_one_way ||
           ((placed || only_static) &&
            (search_out(mover, -deepest->distance, position) || leave_tiles(mover, position)));
}
