// The grid provider's table, and the life of a backend.
#include "provider.h"
#include "contacts.h"
#include "detail.h"
#include "joints.h"
#include "shapes.h"

#include <string.h>

enum {
    OPTION_CELL_SIZE,
    OPTION_VECTOR,
};

enum {
    VECTOR_SCALAR,
    VECTOR_BASE,
    VECTOR_AVX2,
    VECTOR_AVX512,
};

static const sw_option options[] = {
    [OPTION_CELL_SIZE] = {"cell_size",
                          "The width of a cell in metres; 0 follows the shapes' sizes.", 0, 0, 100,
                          SW_OPTION_NUMBER, 0},
    [OPTION_VECTOR] = {"vector",
                       "The most to use: 0 is scalar code, 1 is SSE2 or NEON, 2 is AVX2 and 3 is "
                       "AVX-512. All give the same results.",
                       VECTOR_AVX512, VECTOR_SCALAR, VECTOR_AVX512, SW_OPTION_INTEGER, 0},
};

static const grid_kernels *choose_kernels(double vector)
{
#ifdef GRID_HAS_AVX2
    if (vector >= VECTOR_AVX2 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
        bool has_avx512 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq");
        return vector >= VECTOR_AVX512 && has_avx512 ? &grid_avx512_kernels : &grid_avx2_kernels;
    }
#endif
    return vector >= VECTOR_BASE ? &grid_base_kernels : &grid_scalar_kernels;
}

static sw_result create_world(const sw_host *host, const double *values, sw_backend **out)
{
    const sw_allocator *heap = host->allocator;
    grid_world *world = swi_allocate(heap, sizeof *world);
    if (!world) {
        return host->fail(host->context, SW_ERR_MEMORY, "the allocator refused");
    }
    *world =
        (grid_world){.host = host, .heap = heap, .kernels = choose_kernels(values[OPTION_VECTOR])};
    grid_scalars *scalars = &world->state.scalars;
    scalars->settings.substeps = 1;
    scalars->settings.cell_size = (float)values[OPTION_CELL_SIZE];
    scalars->first_free_primitive = scalars->first_free_parked = scalars->first_unparked = SW_NO_ID;
    grid_tree_clear(&world->state.trees[GRID_PROXY_STATIC]);
    grid_tree_clear(&world->state.trees[GRID_PROXY_SLEEPING]);
    *out = world;
    return SW_OK;
}

static void free_broad(const sw_allocator *heap, grid_broad *broad)
{
    SWI_FREE(heap, broad->floats);
    SWI_FREE(heap, broad->words);
    SWI_FREE(heap, broad->starts);
    SWI_FREE(heap, broad->large.nodes);
    SWI_FREE(heap, broad->build_leaves);
    SWI_FREE(heap, broad->chunks);
    SWI_FREE(heap, broad->pairs);
}

static void free_graph(const sw_allocator *heap, grid_graph *graph)
{
    SWI_FREE(heap, graph->slot_of);
    SWI_FREE(heap, graph->body_of);
    SWI_FREE(heap, graph->constraints);
    SWI_FREE(heap, graph->blocks);
    SWI_FREE(heap, graph->colour_sets);
    SWI_FREE(heap, graph->lane_counts);
    SWI_FREE(heap, graph->batches);
    SWI_FREE(heap, graph->extras);
    SWI_FREE(heap, graph->rolling);
    SWI_FREE(heap, graph->twists);
    SWI_FREE(heap, graph->parents);
}

static void destroy_world(grid_world *world)
{
    const sw_allocator *heap = world->heap;
    grid_free_state(heap, &world->state);
    grid_free_state(heap, &world->spare);
    free_broad(heap, &world->broad);
    free_graph(heap, &world->graph);
    grid_free_joint_graph(heap, &world->joints);
    grid_free_direct(heap, &world->direct);
    grid_free_impacts(heap, &world->impacts);
    SWI_FREE(heap, world->found.all);
    SWI_FREE(heap, world->found.angulars);
    SWI_FREE(heap, world->found.buckets);
    SWI_FREE(heap, world->found_order);
    SWI_FREE(heap, world->refusals.by_shape);
    SWI_FREE(heap, world->persisted);
    SWI_FREE(heap, world->forces);
    grid_free_detail_scratch(heap, &world->detail);
    SWI_FREE(heap, world->moved);
    SWI_FREE(heap, world->fast);
    SWI_FREE(heap, world->began);
    SWI_FREE(heap, world->ended);
    swi_release(heap, world, sizeof *world);
}

static void configure(grid_world *world, const sw_provider_settings *given)
{
    grid_settings *settings = &world->state.scalars.settings;
    assert(given->substeps >= 1);
    // Steps do not update `sleep_time` while sleep is off, so it must not be left to go stale.
    if (settings->flags & ~given->flags & SW_WORLD_SLEEP) {
        for (uint32_t i = 0; i < world->state.bodies.count; i++) {
            world->state.bodies.items[i].sleep_time = 0;
        }
    }
    settings->flags = given->flags;
    settings->substeps = given->substeps;
    settings->gravity = given->gravity;
    settings->time_to_sleep = given->time_to_sleep;
    settings->restitution_threshold = given->restitution_threshold;
    settings->max_speed = given->max_speed;
}

static void read_profile(const grid_world *world, sw_profile *profile)
{
    profile->broad_phase_ms = world->broad_ms;
    profile->narrow_phase_ms = world->narrow_ms;
    profile->solve_ms = world->solve_ms;
    profile->continuous_ms = world->continuous_ms;
    profile->dropped = world->dropped;
    float given = world->state.scalars.settings.cell_size;
    profile->cell_size = world->broad.cells.size > 0 ? world->broad.cells.size : given;
}

static const void *get_extension(const char *id)
{
    static const sw_profile_extension profile_extension = {sizeof profile_extension, 0,
                                                           read_profile};
    static const struct {
        const char *id;
        const void *table;
    } extensions[] = {
        {SW_JOINTS_ID, &grid_joints_extension}, {SW_SNAPSHOT_ID, &grid_snapshot_extension},
        {SW_DETAIL_ID, &grid_detail_extension}, {SW_MID_STEP_ID, &grid_mid_step_extension},
        {SW_PROFILE_ID, &profile_extension},    {SW_SLEEP_ID, &grid_sleep_extension},
    };
    for (size_t i = 0; i < SWI_LENGTH(extensions); i++) {
        if (strcmp(id, extensions[i].id) == 0) {
            return extensions[i].table;
        }
    }
    return NULL;
}

static const IPhysicsProvider provider = {
    .struct_size = sizeof provider,
    .abi_major = SW_PROVIDER_ABI_MAJOR,
    .capabilities = SW_CAP_ROTATION | SW_CAP_CIRCLE | SW_CAP_CAPSULE | SW_CAP_POLYGON |
                    SW_CAP_CHAIN | SW_CAP_SURFACES | SW_CAP_SLEEP | SW_CAP_TIME_TO_SLEEP |
                    SW_CAP_FAST_ROTATION | SW_CAP_CONTINUOUS | SW_CAP_ONE_WAY |
                    SW_CAP_SURFACE_SPEED | SW_CAP_DISTANCE_JOINT | SW_CAP_REVOLUTE_JOINT |
                    SW_CAP_PRISMATIC_JOINT | SW_CAP_WHEEL_JOINT | SW_CAP_WELD_JOINT |
                    SW_CAP_TARGET_JOINT | SW_CAP_THREADS | SW_CAP_DETERMINISTIC | SW_CAP_SNAPSHOT |
                    SW_CAP_DETAIL | SW_CAP_MID_STEP | SW_CAP_WORLD_JOINT | SW_CAP_SPRING_TARGET |
                    SW_CAP_WINCH | SW_CAP_MOTOR_JOINT | SW_CAP_ROUNDED | SW_CAP_COMBINE_RULES |
                    SW_CAP_ROLLING_RESISTANCE | SW_CAP_SLEEP_CONTROL,
    .name = "grid",
    .engine = "Swivel grid 1.0",
    .options = {options, SWI_LENGTH(options), sizeof *options},
    .revision = GRID_REVISION,
    .create_world = create_world,
    .destroy_world = destroy_world,
    .configure = configure,
    .create_body = grid_create_body,
    .update_body = grid_update_body,
    .destroy_body = grid_destroy_body,
    .create_shape = grid_create_shape,
    .set_material = grid_set_material,
    .refilter = grid_refilter,
    .destroy_shape = grid_destroy_shape,
    .step = grid_step,
    .read_contacts = grid_read_contacts,
    .get_extension = get_extension,
};

const IPhysicsProvider *SW_PROVIDER_ENTRY_NAME(uint32_t host_abi_major)
{
    return host_abi_major == SW_PROVIDER_ABI_MAJOR ? &provider : NULL;
}
