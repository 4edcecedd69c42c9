// The provider for Box2D 3.1: its table, and the life of a world.
#include "backend.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    MAX_WORLDS = 128 // Box2D's B2_MAX_WORLDS, which its public headers do not give.
};

enum {
    CONTACT_HERTZ,
    CONTACT_DAMPING,
    PUSH_SPEED,
    SLEEP_SPEED,
    WARM_STARTING,
    OPTION_COUNT
};

static const sw_option options[OPTION_COUNT] = {
    [CONTACT_HERTZ] = {"contact_hertz", "Stiffness of contacts; at most 1/8 of the substep rate.",
                       30, 1, 1000, SW_OPTION_NUMBER, 0},
    [CONTACT_DAMPING] = {"contact_damping", "Damping ratio of contacts; lower ends overlap sooner.",
                         10, 0, 100, SW_OPTION_NUMBER, 0},
    [PUSH_SPEED] = {"push_speed", "The fastest that overlap is pushed apart, in m/s.", 3, 0, 1000,
                    SW_OPTION_NUMBER, 0},
    [SLEEP_SPEED] = {"sleep_speed", "A body slower than this counts as resting, in m/s.", 0.05, 0,
                     100, SW_OPTION_NUMBER, 0},
    [WARM_STARTING] = {"warm_starting", "Start each solve from the last one's impulses.", 1, 0, 1,
                       SW_OPTION_BOOL, 0},
};

// Box2D keeps its worlds in one global table with no lock, so creating and destroying them takes
// this one.
static pthread_mutex_t world_table_lock = PTHREAD_MUTEX_INITIALIZER;

// An assertion handler that tells Box2D to go on. Box2D also asserts on input that it handles well,
// such as a very thin polygon, and a game must not stop for that. Box2D has one handler, and no
// way to read it, so this is set only in a copy of Box2D that the game cannot reach.
static int ignore_assertion(const char *condition, const char *file, int line)
{
    (void)condition, (void)file, (void)line;
    return 0;
}

static b2WorldId create_in_engine(const b2WorldDef *def)
{
    static bool handler_set;
    pthread_mutex_lock(&world_table_lock);
    if (ENGINE_ASSERTS && ENGINE_IS_PRIVATE && !handler_set) {
        b2SetAssertFcn(ignore_assertion);
        handler_set = true;
    }
    b2WorldId world = b2CreateWorld(def);
    pthread_mutex_unlock(&world_table_lock);
    return world;
}

static sw_result create_world(const sw_host *host, const double *values, sw_backend **out)
{
    sw_backend *backend = calloc(1, sizeof *backend);
    if (!backend) {
        return swp_no_memory(host);
    }
    backend->base = swp_base_make(host);
    backend->sleep_speed = (float)values[SLEEP_SPEED];

    b2WorldDef def = b2DefaultWorldDef();
    def.contactHertz = (float)values[CONTACT_HERTZ];
    def.contactDampingRatio = (float)values[CONTACT_DAMPING];
    def.maxContactPushSpeed = (float)values[PUSH_SPEED];
    box2d3_use_host_tasks(backend, &def);
    backend->world = create_in_engine(&def);
    if (B2_IS_NULL(backend->world)) {
        free(backend);
        return host->fail(host->context, SW_ERR_LIMIT,
                          "Box2D 3 holds at most 128 worlds in a process; destroy one, or use "
                          "another provider");
    }
    b2World_EnableWarmStarting(backend->world, values[WARM_STARTING] != 0);
    b2World_SetCustomFilterCallback(backend->world, box2d3_filter, backend);
    b2World_SetPreSolveCallback(backend->world, box2d3_pre_solve, backend);
    *out = backend;
    return SW_OK;
}

static void destroy_world(sw_backend *backend)
{
    pthread_mutex_lock(&world_table_lock);
    b2DestroyWorld(backend->world);
    pthread_mutex_unlock(&world_table_lock);

    for (uint32_t id = 0; id < backend->bodies.count; id++) {
        SWI_FREE(&backend->base.heap, body_at(backend, id)->carriers.hidden);
    }
    SWI_FREE(&backend->base.heap, backend->bodies);
    SWI_FREE(&backend->base.heap, backend->shapes);
    SWI_FREE(&backend->base.heap, backend->joints);
    SWI_FREE(&backend->base.heap, backend->body_ids);
    SWI_FREE(&backend->base.heap, backend->shape_ids);
    SWI_FREE(&backend->base.heap, backend->reshaped_bodies);
    SWI_FREE(&backend->base.heap, backend->dead_chains);
    SWI_FREE(&backend->base.heap, backend->changed_joints);
    SWI_FREE(&backend->base.heap, backend->suspended);
    SWI_FREE(&backend->base.heap, backend->sleepers);
    SWI_FREE(&backend->base.heap, backend->spinners);
    SWI_FREE(&backend->base.heap, backend->hidden_spins);
    SWI_FREE(&backend->base.heap, backend->slowed_motors);
    swp_base_free(&backend->base);
    free(backend);
}

static void configure(sw_backend *backend, const sw_provider_settings *settings)
{
    backend->base.settings = *settings;
    b2World_SetGravity(backend->world, to_b2(settings->gravity));
    b2World_EnableSleeping(backend->world, settings->flags & SW_WORLD_SLEEP);
    b2World_EnableContinuous(backend->world, settings->flags & SW_WORLD_CONTINUOUS);
    b2World_SetRestitutionThreshold(backend->world, settings->restitution_threshold);
    b2World_SetMaximumLinearSpeed(backend->world, settings->max_speed);
}

// Box2D sweeps bodies while it writes poses, so that time counts as solving.
static void read_profile(const sw_backend *backend, sw_profile *profile)
{
    b2Profile times = b2World_GetProfile(backend->world);
    profile->broad_phase_ms = times.pairs + times.refit;
    profile->narrow_phase_ms = times.collide;
    profile->solve_ms = swg_max(times.solve - times.refit, 0);
}

static size_t get_native(sw_backend *backend, uint32_t kind, uint32_t id, void *out, size_t size)
{
    box2d3_make_due_joints(backend);
    for (uint32_t i = 0; !backend->gave_handles && i < backend->body_ids.count; i++) {
        backend->body_ids.items[i].is_spinless = false;
    }
    backend->gave_handles = true;
    switch (kind) {
    case SW_NATIVE_WORLD:
        return swp_give_handle(&backend->world, sizeof(b2WorldId), out, size);
    case SW_NATIVE_BODY:
        return swp_give_handle(&body_at(backend, id)->handle, sizeof(b2BodyId), out, size);
    case SW_NATIVE_JOINT:
        return swp_give_handle(&joint_at(backend, id)->handle, sizeof(b2JointId), out, size);
    default:
        return 0;
    }
}

static const void *get_extension(const char *id)
{
    static const sw_profile_extension profile = {sizeof profile, 0, read_profile};
    static const sw_native_extension native = {sizeof native, 0, get_native};
    static const sw_sleep_extension sleep = {sizeof sleep, 0, box2d3_put_to_sleep};
    return swp_find_extension(id, &box2d3_joints, &sleep, &profile, &native);
}

static const IPhysicsProvider provider = {
    .struct_size = sizeof provider,
    .abi_major = SW_PROVIDER_ABI_MAJOR,
    .capabilities = SWP_CAPABILITIES | SW_CAP_THREADS,
    .name = "box2d3",
    .engine = "Box2D " ENGINE_VERSION,
    .notes = "Emulated: exponential damping, motor joints, and the springs' share of reactions; "
             "impact impulses are estimated. " SWP_BUILD_NOTE,
    .options = {options, OPTION_COUNT, sizeof *options},
    .revision = 3,
    .max_worlds = MAX_WORLDS,
    .get_extension = get_extension,
    .create_world = create_world,
    .destroy_world = destroy_world,
    .configure = configure,
    .create_body = box2d3_create_body,
    .update_body = box2d3_update_body,
    .destroy_body = box2d3_destroy_body,
    .create_shape = box2d3_create_shape,
    .set_material = box2d3_set_material,
    .refilter = box2d3_refilter,
    .destroy_shape = box2d3_destroy_shape,
    .step = box2d3_step,
    .read_contacts = box2d3_read_contacts,
};

const IPhysicsProvider *SW_PROVIDER_ENTRY_NAME(uint32_t host_abi_major)
{
    return host_abi_major == SW_PROVIDER_ABI_MAJOR ? &provider : NULL;
}
