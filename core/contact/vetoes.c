#include "contact/vetoes.h"

sw_result swi_vetoes_replay(sw_world *world, uint32_t op, swi_reader *reader)
{
    (void)world, (void)op, (void)reader;
    return SW_ERR_FORMAT;
}

uint64_t swi_vetoes_checksum(const sw_world *world)
{
    (void)world;
    return 0;
}

static const swi_owned arrays[] = {{0}};

const swi_module swi_vetoes_module = {.arrays = arrays};
