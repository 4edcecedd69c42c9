#include "state/spare.h"

#include "character/character.h"
#include "contact/table.h"
#include "query/nearby.h"
#include "step/removal.h"
#include "tilemap/tilemap.h"
#include "trigger/trigger.h"

#include <string.h>

static void empty(sw_world *world)
{
    swi_characters_free(world);
    swi_triggers_clear(world);
    swi_tilemaps_free(world);
    swi_pairs_clear(world);
    swi_index_reset(world);
    swi_map_clear(&world->ignore_map);
    swi_marks_clear(&world->separating);
    swi_marks_clear(&world->unsent_bodies);
    swi_marks_clear(&world->unsent_pieces);
    swi_marks_clear(&world->unsent_joints);
    swi_marks_clear(&world->stale_bodies);
    swi_marks_clear(&world->stale_pieces);
    swi_marks_clear(&world->disturbed_shapes);
    world->sources.count = world->motions.count = world->bodies.count = world->shapes.count = 0;
    world->pieces.count = world->joints.count = world->ignores.count = world->points.count = 0;
    world->pushes.count = world->drops.count = world->awake.count = world->moved.count = 0;
    world->events.count = world->early_events.count = 0;
    world->dead_points = world->unsent = world->trigger_count = world->breakable_count = 0;
    world->sleeper_count = world->own_gravity_count = world->stay_count = 0;
    memset(world->layer_names, 0, sizeof world->layer_names);
}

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
    spare->owner.tape = (swi_tape){0};
    empty(spare);
    return SW_OK;
}

void swi_spare_exchange(sw_world *world)
{
    sw_world *spare = world->owner.spare;
    sw_world old = *world;
    *world = *spare;
    world->owner = old.owner;
    *spare = old;
}

void swi_spare_free(sw_world *world)
{
    if (world->owner.spare) {
        swi_free_contents(world->owner.spare);
        swi_release(SWI_HEAP(world), world->owner.spare, sizeof *world);
        world->owner.spare = NULL;
    }
}
