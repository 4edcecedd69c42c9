// The provider for Box2D 2.4: its table, and the life of a world.
#include "backend.h"

#include <new>
#include <pthread.h>

namespace box2d2
{

enum {
    VELOCITY_ITERATIONS,
    POSITION_ITERATIONS,
    WARM_STARTING,
    REAL_SUBSTEPS,
    OPTION_COUNT
};

static const sw_option options[OPTION_COUNT] = {
    {"velocity_iterations", "Passes of the velocity solver at 4 substeps; scales with them.", 8, 1,
     1000, SW_OPTION_INTEGER, 0},
    {"position_iterations", "Passes of the position solver at 4 substeps; scales with them.", 3, 1,
     1000, SW_OPTION_INTEGER, 0},
    {"warm_starting", "Start each solve from the last one's impulses.", 1, 0, 1, SW_OPTION_BOOL, 0},
    SWP_REAL_SUBSTEPS_OPTION,
};

// Box2D fills a global table of contact types, with no lock, when it makes its first contact
// (b2Contact::Create). Making one here, once, lets worlds step on different threads.
static void make_first_contact()
{
    auto *world = new (std::nothrow) b2World(b2Vec2(0, 0));
    if (!world) {
        return;
    }
    b2BodyDef def;
    def.type = b2_dynamicBody;
    b2CircleShape circle;
    circle.m_radius = 1;
    world->CreateBody(&def)->CreateFixture(&circle, 1);
    world->CreateBody(&def)->CreateFixture(&circle, 1);
    world->Step(0, 1, 1);
    delete world;
}

static sw_result create_world(const sw_host *host, const double *values, sw_backend **out)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_first_contact);
    auto *backend = new (std::nothrow) sw_backend;
    if (!backend) {
        return swp_no_memory(host);
    }
    backend->base = swp_base_make(host);
    backend->base.real_substeps = values[REAL_SUBSTEPS] != 0;
    backend->velocity_iterations = values[VELOCITY_ITERATIONS];
    backend->position_iterations = values[POSITION_ITERATIONS];
    backend->warm_starting = values[WARM_STARTING] != 0;
    backend->world.SetContactFilter(&backend->listener);
    backend->world.SetContactListener(&backend->listener);
    // Forces must last through every part of a split step.
    backend->world.SetAutoClearForces(false);
    *out = backend;
    return SW_OK;
}

static void destroy_world(sw_backend *backend)
{
    for (uint32_t id = 0; id < backend->bodies.count; id++) {
        SWI_FREE(&backend->base.heap, body_at(backend, id).carriers.hidden);
    }
    SWI_FREE(&backend->base.heap, backend->bodies);
    SWI_FREE(&backend->base.heap, backend->movers);
    SWI_FREE(&backend->base.heap, backend->shapes);
    SWI_FREE(&backend->base.heap, backend->joints);
    SWI_FREE(&backend->base.heap, backend->changes);
    SWI_FREE(&backend->base.heap, backend->dead_shapes);
    backend->touches.release(&backend->base.heap);
    backend->rollers.release(&backend->base.heap);
    swp_base_free(&backend->base);
    delete backend;
}

// Box2D has no threshold for the world: it keeps one in every fixture and every contact.
static void set_restitution_threshold(b2World &world, float threshold)
{
    for (b2Body *owner = world.GetBodyList(); owner; owner = owner->GetNext()) {
        for (b2Fixture *fixture = owner->GetFixtureList(); fixture; fixture = fixture->GetNext()) {
            fixture->SetRestitutionThreshold(threshold);
        }
    }
    for (b2Contact *contact = world.GetContactList(); contact; contact = contact->GetNext()) {
        contact->ResetRestitutionThreshold();
    }
}

static void configure(sw_backend *backend, const sw_provider_settings *settings)
{
    if (settings->restitution_threshold != backend->base.settings.restitution_threshold) {
        set_restitution_threshold(backend->world, settings->restitution_threshold);
    }
    backend->base.settings = *settings;
    backend->world.SetGravity(to_b2(settings->gravity));
    backend->world.SetAllowSleeping((settings->flags & SW_WORLD_SLEEP) != 0);
    backend->world.SetContinuousPhysics((settings->flags & SW_WORLD_CONTINUOUS) != 0);
}

static void read_profile(const sw_backend *backend, sw_profile *profile)
{
    const b2Profile &times = backend->times;
    profile->broad_phase_ms = times.broadphase;
    profile->narrow_phase_ms = times.collide;
    profile->solve_ms = swg_max(times.solve - times.broadphase, 0);
    profile->continuous_ms = times.solveTOI;
}

static size_t get_native(sw_backend *backend, uint32_t kind, uint32_t id, void *out, size_t size)
{
    remove_dead_shapes(backend);
    switch (kind) {
    case SW_NATIVE_WORLD:
        return swp_give_pointer(&backend->world, out, size);
    case SW_NATIVE_BODY:
        return swp_give_pointer(body_at(backend, id).handle, out, size);
    case SW_NATIVE_JOINT:
        return swp_give_pointer(joint_at(backend, id).handle, out, size);
    default:
        return 0;
    }
}

static const void *get_extension(const char *id)
{
    static const sw_profile_extension profile = {sizeof profile, 0, read_profile};
    static const sw_native_extension native = {sizeof native, 0, get_native};
    return swp_find_extension(id, &joints_extension, &sleep_extension, &profile, &native);
}

static constexpr IPhysicsProvider make_table()
{
    IPhysicsProvider table{};
    table.struct_size = sizeof table;
    table.abi_major = SW_PROVIDER_ABI_MAJOR;
    table.capabilities = SWP_CAPABILITIES;
    table.name = "box2d2";
    table.engine = "Box2D " ENGINE_VERSION;
    table.notes = "Emulated: capsules, exponential damping, speed caps, rolling resistance, sleep "
                  "speeds, winches, motor joints, and the springs of hinges and sliders; polygons "
                  "are inset by their skin, and a step is split when a body "
                  "could pass 2 m. " SWP_BUILD_NOTE;
    table.options = {options, OPTION_COUNT, sizeof *options};
    table.revision = 3;
    table.get_extension = get_extension;
    table.create_world = create_world;
    table.destroy_world = destroy_world;
    table.configure = configure;
    table.create_body = create_body;
    table.update_body = update_body;
    table.destroy_body = destroy_body;
    table.create_shape = create_shape;
    table.set_material = set_material;
    table.refilter = refilter;
    table.destroy_shape = destroy_shape;
    table.step = step;
    table.read_contacts = read_contacts;
    return table;
}

} // namespace box2d2

const IPhysicsProvider *SW_PROVIDER_ENTRY_NAME(uint32_t host_abi_major)
{
    static constexpr IPhysicsProvider provider = box2d2::make_table();
    return host_abi_major == SW_PROVIDER_ABI_MAJOR ? &provider : nullptr;
}
