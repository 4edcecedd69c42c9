#include "force/zones.h"

sw_result swi_zones_before_step(sw_world *world)
{
    (void)world;
    return SW_OK;
}

void swi_zone_forget(sw_world *world, uint32_t body)
{
    (void)world, (void)body;
}

sw_result swi_forces_replay(sw_world *world, uint32_t op, swi_reader *reader)
{
    (void)world, (void)op, (void)reader;
    return SW_ERR_FORMAT;
}

uint64_t swi_zones_checksum(const sw_world *world)
{
    (void)world;
    return 0;
}

static const swi_owned arrays[] = {{0}};

const swi_module swi_zones_module = {.arrays = arrays};
