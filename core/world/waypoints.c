#include "world/waypoints.h"

#include "world/body.h"

static uint32_t first_of(const sw_world *world, uint32_t body)
{
    return world->waypoints.count > 0 ? swi_map_get(&world->first_waypoints, body) : SWI_NONE;
}

sw_result swi_waypoint_add(sw_world *world, uint32_t body, float time, sw_vec2 position)
{
    SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), world->waypoints, 1));
    SWI_TRY(swi_map_reserve(SWI_HEAP(world), &world->first_waypoints,
                            (size_t)world->first_waypoints.count + 1));
    swi_waypoint *all = world->waypoints.items;
    uint32_t last = first_of(world, body);
    if (last == SWI_NONE) {
        swi_map_put(&world->first_waypoints, body, world->waypoints.count);
    } else {
        while (all[last].later != SWI_NONE) {
            last = all[last].later;
        }
        assert(all[last].time <= time);
        all[last].later = world->waypoints.count;
    }
    SWI_PUSH(world->waypoints, (swi_waypoint){body, time, position, SWI_NONE});
    return SW_OK;
}

void swi_waypoints_clear(sw_world *world)
{
    if (world->waypoints.count > 0) {
        swi_map_clear(&world->first_waypoints);
        world->waypoints.count = 0;
    }
}

// The waypoints on either side of `time`, with the two ends of the path standing in for any
// missing.
static void find_leg(const sw_world *world, uint32_t body, float time, swi_waypoint leg[2])
{
    leg[0] = (swi_waypoint){body, 0, swi_previous_pose(world, body).position, SWI_NONE};
    leg[1] = (swi_waypoint){body, 1, swi_body_pose(world, body).position, SWI_NONE};
    for (uint32_t i = first_of(world, body); i != SWI_NONE; i = leg[0].later) {
        if (world->waypoints.items[i].time > time) {
            leg[1] = world->waypoints.items[i];
            return;
        }
        leg[0] = world->waypoints.items[i];
    }
}

float swi_next_waypoint_time(const sw_world *world, uint32_t body, float time)
{
    swi_waypoint leg[2];
    find_leg(world, body, time, leg);
    return leg[1].time;
}

sw_vec2 swi_position_at(const sw_world *world, uint32_t body, float time)
{
    if (time <= 0 || time >= 1) {
        return (time <= 0 ? swi_previous_pose(world, body) : swi_body_pose(world, body)).position;
    }
    swi_waypoint leg[2];
    find_leg(world, body, time, leg);
    return swg_lerp(leg[0].position, leg[1].position,
                    (time - leg[0].time) / (leg[1].time - leg[0].time));
}
