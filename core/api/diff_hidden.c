// Differences in state that has no public fields, found by comparing what each module stores.
#include "api/difference.h"

#include "character/checksum.h"
#include "contact/drops.h"
#include "contact/pairs.h"
#include "contact/vetoes.h"
#include "force/zones.h"
#include "step/restless.h"
#include "trigger/trigger.h"
#include "world/events.h"
#include "world/ignores.h"
#include "world/joint.h"
#include "world/push.h"
#include "world/settings.h"

#include <string.h>

// The most telling first: the tables come last, since they link to the others' records.
static const struct {
    const swi_module *module;
    const char *name;
} parts[] = {
    {&swi_tilemaps_module, "the tile maps' kinds, disabled cells and built chunks"},
    {&swi_pairs_module, "the touching pairs"},
    {&swi_triggers_module, "the triggers' overlaps and timers"},
    {&swi_vetoes_module, "the vetoed contacts"},
    {&swi_drops_module, "the drops through one-way shapes"},
    {&swi_zones_module, "the zones that each body is in"},
    {&swi_events_module, "the exit events that are owed"},
    {&swi_pushes_module, "the order of forces and targets"},
    {&swi_restless_module, "the samples of slow bodies"},
    {&swi_settings_module, "the layers' names"},
    {&swi_ignores_module, "the order of the ignored pairs"},
    {&swi_joints_module, "the joints' tuning and free slots"},
    {&swi_tables_module, "the bodies' history and free slots"},
};

// It is often an address, which differs between any two processes.
static void erase_user_data(sw_world *world)
{
    for (uint32_t id = 0; id < swi_body_slot_count(world); id++) {
        swi_motions_to_update(world)[id].user_data = 0;
    }
    for (uint32_t id = 0; id < swi_shape_slot_count(world); id++) {
        ((swi_shape *)swi_shape_at(world, id))->user_data = 0;
    }
    for (uint32_t id = 0; id < swi_joint_slot_count(world); id++) {
        ((swi_joint *)swi_joint_at(world, id))->user_data = 0;
    }
    for (uint32_t i = 0; i < world->pending_exits.count; i++) {
        sw_event *exit = &world->pending_exits.items[i];
        exit->body_data_a = exit->body_data_b = exit->shape_data_a = exit->shape_data_b = 0;
    }
}

sw_result swi_diff_hidden(sw_world *const worlds[2], bool exact, sw_difference *out)
{
    swi_writer a = {.heap = SWI_HEAP(worlds[0])}, b = a;
    // Not by their bytes, which hold a cache of whether each is idle.
    if (swi_characters_checksum(worlds[0]) != swi_characters_checksum(worlds[1])) {
        SWI_SAY(out->object, "the characters' ground and last moves");
    }
    erase_user_data(worlds[0]);
    erase_user_data(worlds[1]);
    for (size_t i = 0; i < SWI_LENGTH(parts) && !out->object[0]; i++) {
        a.size = b.size = 0;
        parts[i].module->write(worlds[0], &a, exact);
        parts[i].module->write(worlds[1], &b, exact);
        if (!a.failed && !b.failed &&
            (a.size != b.size || (a.size > 0 && memcmp(a.bytes, b.bytes, a.size) != 0))) {
            SWI_SAY(out->object, "%s", parts[i].name);
        }
    }
    sw_result result = a.failed || b.failed ? SW_ERR_MEMORY : SW_OK;
    swi_writer_free(&a);
    swi_writer_free(&b);
    return result;
}
