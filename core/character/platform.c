#include "character/platform.h"

#include "query/nearby.h"
#include "world/ignores.h"
#include "world/shape.h"

// Of platforms that overlap, the highest rank wins, and then the highest id. So a character can
// step onto a turntable on a deck, but a raft that passes under a bridge changes nothing.
typedef enum rank {
    NO_RANK,
    UNDERFOOT,
    STOOD_ON,
    STEPPED_ONTO
} rank;

typedef struct platform_search {
    const swi_mover *mover;
    const swi_ground *before;
    sw_vec2 point;
    uint32_t shape, own_shape;
    rank rank;
} platform_search;

static sw_aabb box_round_point(const platform_search *search)
{
    return swg_aabb_grow((sw_aabb){search->point, search->point}, 2 * search->mover->tolerance);
}

// The tolerance closes the seams between parts.
static bool is_under(const platform_search *search, const swi_found *part)
{
    return swg_point_distance(part->primitive, swi_found_pose(search->mover->world, part),
                              search->point) <= search->mover->tolerance;
}

static bool stop_if_under(void *context, const swi_found *part)
{
    platform_search *search = context;
    if (part->shape == search->shape && is_under(search, part)) {
        search->rank = UNDERFOOT;
    }
    return search->rank == NO_RANK;
}

static rank rank_of(const platform_search *search, uint32_t shape)
{
    const swi_mover *mover = search->mover;
    const swi_ground *before = search->before;
    if (swi_shape_ref_body(mover->world, before->other) == SWI_NONE) {
        return UNDERFOOT;
    }
    if (before->other.index == shape) {
        return STOOD_ON;
    }
    if (swg_max_norm(swg_sub(search->point, before->point)) <= mover->tolerance) {
        return UNDERFOOT;
    }
    platform_search earlier = {mover, before, before->point, .shape = shape};
    swi_visit_near_shape(mover->world, shape, box_round_point(&earlier), stop_if_under, &earlier);
    return earlier.rank == NO_RANK ? STEPPED_ONTO : UNDERFOOT;
}

// The first of the character's solid shapes that meets the platform, or SWI_NONE.
static uint32_t shape_that_meets(const swi_mover *mover, uint32_t platform)
{
    SWI_EACH_SHAPE (mover->world, mover->body, own) {
        if (swi_is_solid(mover->world, own) && swi_shapes_meet(mover->world, own, platform)) {
            return own;
        }
    }
    return SWI_NONE;
}

static bool try_platform(void *context, const swi_found *part)
{
    const uint32_t wanted = SW_SHAPE_TRIGGER | SW_SHAPE_PLATFORM;
    platform_search *search = context;
    if ((swi_shape_at(search->mover->world, part->shape)->flags & wanted) != wanted ||
        !is_under(search, part)) {
        return true;
    }
    uint32_t own = shape_that_meets(search->mover, part->shape);
    rank found = own == SWI_NONE ? NO_RANK : rank_of(search, part->shape);
    if (found > search->rank || (found == search->rank && part->shape > search->shape)) {
        search->shape = part->shape;
        search->own_shape = own;
        search->rank = found;
    }
    return true;
}

swi_ground swi_find_platform(const swi_mover *mover, sw_vec2 position, const swi_ground *before)
{
    const sw_world *world = mover->world;
    if (swi_platform_count(world) == 0) {
        return SWI_NO_GROUND;
    }
    platform_search search = {mover, before, swg_add(position, swi_mover_middle(mover)),
                              .shape = SWI_NONE};
    swi_visit_box(world, box_round_point(&search), try_platform, &search);
    if (search.rank == NO_RANK) {
        return SWI_NO_GROUND;
    }
    sw_pose pose = swi_body_pose(world, swi_shape_at(world, search.shape)->body);
    return (swi_ground){.own = swi_shape_ref_to(world, search.own_shape),
                        .other = swi_shape_ref_to(world, search.shape),
                        .point = search.point,
                        .anchor = swg_to_local(pose, search.point)};
}

bool swi_platform_changed(const sw_world *world, const swi_character *character)
{
    const swi_ground *ground = &character->ground;
    if (swi_platform_count(world) == 0) {
        return ground->other.index != SWI_NONE;
    }
    swi_mover mover = swi_character_mover(world, character);
    swi_ground now =
        swi_find_platform(&mover, swi_body_pose(world, character->body).position, ground);
    return now.other.index != ground->other.index ||
           now.other.generation != ground->other.generation || now.own.index != ground->own.index ||
           now.own.generation != ground->own.generation || !swg_equal(now.anchor, ground->anchor);
}
