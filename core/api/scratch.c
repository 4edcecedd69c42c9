#include "api/scratch.h"

#include "query/nearby.h"
#include "state/contents.h"
#include "step/host.h"
#include "world/settings.h"

sw_result swi_scratch_open(const sw_allocator *heap, const swi_choice *provider,
                           const sw_settings *settings, sw_world **out)
{
    sw_world *world = *out = swi_allocate(heap, sizeof *world);
    if (!world) {
        return SW_ERR_MEMORY;
    }
    world->owner = (swi_owner){
        .heap = *heap, .lenient = true, .tables_grew = swi_index_reserve, .provider = *provider};
    swi_contents_reset(world);
    swi_settings_init(world, settings);
    SWI_TRY(swi_host_create(world, &(sw_world_def){0}));
    return swi_backend_open(world);
}

void swi_scratch_close(sw_world *world)
{
    if (world) {
        const sw_allocator heap = world->owner.heap;
        swi_backend_close(world);
        swi_spare_free(world);
        swi_host_free(world);
        swi_contents_free(world);
        swi_release(&heap, world, sizeof *world);
    }
}
