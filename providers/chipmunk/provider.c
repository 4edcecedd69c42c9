// The provider for Chipmunk2D 7: its table, and the life of a world.
#include "backend.h"

enum {
    ITERATIONS,
    SLOP,
    CONTACT_CORRECTION,
    JOINT_CORRECTION,
    SLEEP_SPEED,
    REAL_SUBSTEPS,
    OPTION_COUNT
};

static const sw_option options[OPTION_COUNT] = {
    [ITERATIONS] = {"iterations", "Passes of the solver at 4 substeps; scales with them.", 10, 1,
                    1000, SW_OPTION_INTEGER, 0},
    [SLOP] = {"slop", "The gap at which shapes meet, and how far they then sink, in m.", 0.005,
              0.0005, 0.02, SW_OPTION_NUMBER, 0},
    [CONTACT_CORRECTION] = {"contact_correction", "The share of overlap removed in 1/60 s.", 0.1,
                            0.01, 0.9, SW_OPTION_NUMBER, 0},
    [JOINT_CORRECTION] = {"joint_correction", "The share of a joint's error removed in 1/60 s.",
                          0.2, 0.01, 0.9, SW_OPTION_NUMBER, 0},
    [SLEEP_SPEED] = {"sleep_speed", "A body slower than this counts as resting, in m/s.", 0.05,
                     0.0001, 100, SW_OPTION_NUMBER, 0},
    [REAL_SUBSTEPS] = SWP_REAL_SUBSTEPS_OPTION,
};

// Converts the share of an error that is removed in 1/60 s to what Chipmunk takes: the share that
// is left after a second.
static cpFloat bias_of(double correction)
{
    return pow(1 - correction, 60);
}

static sw_result create_world(const sw_host *host, const double *values, sw_backend **out)
{
    sw_backend *backend = calloc(1, sizeof *backend);
    if (!backend) {
        return swp_no_memory(host);
    }
    backend->base = swp_base_make(host);
    backend->base.real_substeps = values[REAL_SUBSTEPS] != 0;
    backend->filter_version = 1;
    backend->iterations = values[ITERATIONS];
    backend->slop = values[SLOP];
    backend->joint_bias = bias_of(values[JOINT_CORRECTION]);
    backend->space = cpSpaceNew();
    cpSpaceSetCollisionSlop(backend->space, values[SLOP]);
    cpSpaceSetCollisionBias(backend->space, bias_of(values[CONTACT_CORRECTION]));
    cpSpaceSetIdleSpeedThreshold(backend->space, values[SLEEP_SPEED]);
    chipmunk_handle_contacts(backend);
    chipmunk_init_rolling(backend);
    *out = backend;
    return SW_OK;
}

static void destroy_world(sw_backend *backend)
{
    chipmunk_free_space(backend);
    chipmunk_free_joints(backend);
    chipmunk_free_rolling(backend);
    SWI_FREE(&backend->base.heap, backend->primitives);
    SWI_FREE(&backend->base.heap, backend->begun);
    SWI_FREE(&backend->base.heap, backend->impulses);
    swi_map_free(&backend->base.heap, &backend->impulse_indices);
    SWI_FREE(&backend->base.heap, backend->fast);
    SWI_FREE(&backend->base.heap, backend->visited);
    swp_base_free(&backend->base);
    free(backend);
}

static void configure(sw_backend *backend, const sw_provider_settings *settings)
{
    bool stops_sleep = backend->base.settings.flags & ~settings->flags & SW_WORLD_SLEEP;
    backend->base.settings = *settings;
    // Chipmunk's setter would wake every body, whether or not gravity has changed.
    backend->space->gravity = to_cp(settings->gravity);
    cpSpaceSetIterations(backend->space, swp_iterations(&backend->base, backend->iterations));
    for (uint32_t id = 0; stops_sleep && id < backend->bodies.count; id++) {
        body *record = body_at(backend, id);
        if (record && is_sleeping(&record->native)) {
            chipmunk_queue(record);
        }
    }
}

// A new version makes every contact ask the filter again in the next step.
static void refilter(sw_backend *backend, uint32_t id, bool nearby)
{
    (void)id, (void)nearby;
    backend->filter_version++;
}

// Chipmunk does not time its stages.
static void read_profile(const sw_backend *backend, sw_profile *profile)
{
    profile->continuous_ms = backend->continuous_ms;
}

static size_t get_native(sw_backend *backend, uint32_t kind, uint32_t id, void *out, size_t size)
{
    chipmunk_apply_batch(backend);
    backend->lent_handles = true;
    switch (kind) {
    case SW_NATIVE_WORLD:
        return swp_give_pointer(backend->space, out, size);
    case SW_NATIVE_BODY:
        return swp_give_pointer(&body_at(backend, id)->native, out, size);
    case SW_NATIVE_JOINT:
        return swp_give_pointer(chipmunk_native_joint(backend, id), out, size);
    default:
        return 0;
    }
}

// The next step does the rest; see sleep.c.
static sw_result put_to_sleep(sw_backend *backend, sw_span bodies)
{
    if (SWI_RESERVE(&backend->base.heap, backend->visited, backend->body_count) != SW_OK) {
        return swp_no_memory(backend->base.host);
    }
    // The batch may wake some of them.
    chipmunk_apply_batch(backend);
    for (uint32_t i = 0; i < bodies.count; i++) {
        body *record = body_at(backend, *SW_AT(uint32_t, bodies, i));
        assert(record->type == SW_BODY_DYNAMIC);
        if (!is_sleeping(&record->native)) {
            record->native.v = cpvzero;
            record->native.w = 0;
            record->drowsy = backend->any_drowsy = true;
        }
    }
    return SW_OK;
}

static const void *get_extension(const char *id)
{
    static const sw_profile_extension profile = {sizeof profile, 0, read_profile};
    static const sw_native_extension native = {sizeof native, 0, get_native};
    static const sw_sleep_extension sleep = {sizeof sleep, 0, put_to_sleep};
    return swp_find_extension(id, &chipmunk_joints, &sleep, &profile, &native);
}

static const IPhysicsProvider provider = {
    .struct_size = sizeof provider,
    .abi_major = SW_PROVIDER_ABI_MAJOR,
    .capabilities = SWP_CAPABILITIES | SW_CAP_TIME_TO_SLEEP,
    .name = "chipmunk",
    .engine = "Chipmunk2D " ENGINE_VERSION,
    .notes =
        "Emulated: velocity-first steps, continuous collision, damping, speed caps, the bounce "
        "threshold, one-sided chains, rolling resistance, sleep speeds, and all of joints but "
        "pivots and rods; shapes wear a skin of half the slop. " SWP_BUILD_NOTE,
    .options = {options, OPTION_COUNT, sizeof *options},
    .revision = 3,
    .get_extension = get_extension,
    .create_world = create_world,
    .destroy_world = destroy_world,
    .configure = configure,
    .create_body = chipmunk_create_body,
    .update_body = chipmunk_update_body,
    .destroy_body = chipmunk_destroy_body,
    .create_shape = chipmunk_create_shape,
    .set_material = chipmunk_set_material,
    .refilter = refilter,
    .destroy_shape = chipmunk_destroy_shape,
    .step = chipmunk_step,
    .read_contacts = chipmunk_read_contacts,
};

const IPhysicsProvider *SW_PROVIDER_ENTRY_NAME(uint32_t host_abi_major)
{
    return host_abi_major == SW_PROVIDER_ABI_MAJOR ? &provider : NULL;
}
