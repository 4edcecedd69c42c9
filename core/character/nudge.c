#include "character/nudge.h"

enum {
    // A ceiling's corner may be made of many small parts, such as the cells of a bitmap.
    MAX_CEILING_PARTS = 64
};

typedef struct sidestep {
    sw_vec2 heading;
    float limit;        ///< Of its distance.
    uint32_t max_parts; ///< That it may pass.
    sw_vec2 side;       ///< These two are the result. The distance is 0 if there is none.
    float distance;
} sidestep;

// How far along `side` the walker must go to pass `wall`; or 0 if that is too far, or blocked.
static float distance_past(const swi_walker *walker, swi_obstacle wall, const sidestep *step,
                           sw_vec2 side)
{
    const swi_mover *mover = &walker->mover;
    float front = swi_mover_extent(mover, step->heading);
    float past = swg_dot(swg_sub(wall.point, walker->position), step->heading) - front;
    past = swg_max(past, 0) + 2 * mover->skin;
    float distance = 0;
    for (uint32_t part = 0; part < step->max_parts; part++) {
        float needed = swi_obstacle_extent(mover, &wall, walker->position, side) +
                       swi_mover_extent(mover, swg_neg(side));
        if (needed <= distance || needed > step->limit + mover->tolerance) {
            return 0;
        }
        distance = needed;
        sw_vec2 beside = swg_add_scaled(walker->position, side, distance);
        if (!swi_mover_sweep(mover, beside, step->heading, past, &wall)) {
            bool blocked =
                swi_mover_sweep(mover, walker->position, side, distance - mover->skin, &wall);
            return blocked ? 0 : distance;
        }
    }
    return 0;
}

static bool find_shorter_way(const swi_walker *walker, const swi_obstacle *wall, sidestep *step)
{
    step->side = swg_perp(step->heading);
    step->distance = distance_past(walker, *wall, step, step->side);
    float other = distance_past(walker, *wall, step, swg_neg(step->side));
    if (other > 0 && (step->distance == 0 || other < step->distance)) {
        step->distance = other;
        step->side = swg_neg(step->side);
    }
    return step->distance > 0;
}

void swi_nudge_past_corner(swi_walker *walker, const swi_obstacle *wall)
{
    sidestep step = {swg_normalize(walker->displacement), walker->character.def.corner_nudge,
                     .max_parts = 1};
    float left =
        swg_length(walker->displacement) - swg_length(swg_sub(walker->position, walker->start));
    if (left > walker->mover.tolerance &&
        swg_dot(step.heading, wall->normal) <= -SWI_DIAGONAL_COSINE &&
        find_shorter_way(walker, wall, &step)) {
        swi_obstacle hit;
        swi_walker_advance(walker, swg_scale(step.side, swg_min(step.distance, left)), &hit);
        swi_walker_advance(walker, swg_scale(step.heading, swg_max(0, left - step.distance)), &hit);
    }
}

static bool find_way_past_ceiling(const swi_walker *walker, const swi_obstacle *hit, sidestep *out)
{
    *out = (sidestep){walker->mover.up, walker->character.def.ceiling_nudge,
                      .max_parts = MAX_CEILING_PARTS};
    return out->limit > 0 && !walker->top_down &&
           swi_rise(walker, hit->normal) < -SWI_WALL_COSINE && find_shorter_way(walker, hit, out);
}

bool swi_would_pass_ceiling(const swi_walker *walker, const swi_obstacle *hit)
{
    sidestep step;
    return find_way_past_ceiling(walker, hit, &step);
}

bool swi_nudge_past_ceiling(swi_walker *walker, const swi_obstacle *hit, float *rise)
{
    const swi_mover *mover = &walker->mover;
    sidestep step;
    if (!find_way_past_ceiling(walker, hit, &step)) {
        return false;
    }
    // With its core above the corner, a move that also goes toward it slides up its side.
    *rise = swg_min(*rise, 2 * mover->skin);
    swi_obstacle next;
    swi_walker_advance(walker, swg_scale(step.side, step.distance), &next);
    swi_walker_advance(walker, swg_scale(mover->up, *rise), &next);
    return true;
}
