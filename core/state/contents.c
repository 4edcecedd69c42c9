#include "state/contents.h"

#include "character/character.h"
#include "contact/drops.h"
#include "contact/pairs.h"
#include "contact/vetoes.h"
#include "continuous/continuous.h"
#include "force/zones.h"
#include "query/nearby.h"
#include "query/restore.h"
#include "state/state.h"
#include "step/restless.h"
#include "tilemap/tilemap.h"
#include "trigger/trigger.h"
#include "world/ignores.h"
#include "world/joint.h"
#include "world/push.h"
#include "world/settings.h"

#include <stdio.h>
#include <stdlib.h>

// In the order of their parts in a save, which is in users' files. A module may rely on those
// before it being read, and being valid. The pages come first so that they keep their place from
// one snapshot to the next, and envelope.c looks for them there.
static const swi_module *const modules[] = {
    &swi_pages_module,    &swi_dirty_module,    &swi_settings_module,      &swi_tables_module,
    &swi_joints_module,   &swi_ignores_module,  &swi_drops_module,         &swi_pushes_module,
    &swi_events_module,   &swi_tilemaps_module, &swi_characters_module,    &swi_pairs_module,
    &swi_triggers_module, &swi_index_module,    &swi_index_restore_module, &swi_continuous_module,
    &swi_restless_module, &swi_zones_module,    &swi_vetoes_module,        &swi_checksum_module,
};

void swi_contents_reset(sw_world *world)
{
    sw_world old = *world;
    *world = (sw_world){.owner = old.owner};
    for (size_t i = 0; i < SWI_LENGTH(modules); i++) {
        if (modules[i]->arrays) {
            swi_owned_recycle(modules[i]->arrays, world, &old);
        } else if (modules[i]->reset) {
            modules[i]->reset(world, &old);
        } else if (modules[i]->free) {
            modules[i]->free(&old);
        }
    }
}

void swi_contents_free(sw_world *world)
{
    for (size_t i = 0; i < SWI_LENGTH(modules); i++) {
        if (modules[i]->arrays) {
            swi_owned_free(SWI_HEAP(world), modules[i]->arrays, world);
        } else if (modules[i]->free) {
            modules[i]->free(world);
        }
    }
}

void swi_contents_write(const sw_world *world, swi_writer *writer, bool exact)
{
    for (size_t i = 0; i < SWI_LENGTH(modules); i++) {
        if (modules[i]->write) {
            modules[i]->write(world, writer, exact);
        }
    }
}

sw_result swi_contents_read(sw_world *world, swi_reader *reader, bool exact)
{
    sw_result result = SW_OK;
    for (size_t i = 0; i < SWI_LENGTH(modules) && result == SW_OK; i++) {
        if (modules[i]->read) {
            result = modules[i]->read(world, reader, exact);
        }
    }
    // A value that a call would refuse is damage here, not a caller's mistake.
    if (result == SW_ERR_INVALID || result == SW_ERR_HANDLE) {
        return sw_fail(SW_ERR_FORMAT, "the data is damaged near byte %zu: %s", reader->at,
                       sw_last_error());
    }
    return result;
}

void swi_contents_inherit(sw_world *world, sw_world *old)
{
    for (size_t i = 0; i < SWI_LENGTH(modules); i++) {
        if (modules[i]->inherit) {
            modules[i]->inherit(world, old);
        }
    }
}

void swi_contents_shift(sw_world *world, sw_vec2 offset)
{
    for (size_t i = 0; i < SWI_LENGTH(modules); i++) {
        if (modules[i]->shift) {
            modules[i]->shift(world, offset);
        }
    }
    swi_contents_assert_valid(world, "after a shift of the origin");
}

void swi_contents_assert_valid(const sw_world *world, const char *when)
{
    for (size_t i = 0; world->owner.validates && i < SWI_LENGTH(modules); i++) {
        if (modules[i]->validate && modules[i]->validate(world) != SW_OK) {
            (void)fprintf(stderr, "SWIVEL_VALIDATE: the world is not valid %s, at step %llu: %s\n",
                          when, (unsigned long long)world->step, sw_last_error());
            abort();
        }
    }
}

// ---- The spare world ----

sw_result swi_spare_take(sw_world *world, sw_world **out)
{
    if (!world->owner.spare) {
        world->owner.spare = swi_allocate(SWI_HEAP(world), sizeof *world);
    }
    sw_world *spare = *out = world->owner.spare;
    if (!spare) {
        return SW_ERR_MEMORY;
    }
    spare->owner = world->owner;
    spare->owner.recording = (swi_recording){0};
    swi_contents_reset(spare);
    return SW_OK;
}

void swi_spare_exchange(sw_world *world)
{
    sw_world *spare = world->owner.spare;
    sw_world old = *world;
    *world = *spare;
    world->owner = old.owner;
    *spare = old;
    swi_contents_assert_valid(world, "after a load, restore or switch");
}

void swi_spare_free(sw_world *world)
{
    if (world->owner.spare) {
        swi_contents_free(world->owner.spare);
        swi_release(SWI_HEAP(world), world->owner.spare, sizeof *world);
        world->owner.spare = NULL;
    }
}
