// A provider lets a body sleep once it has been slow for long enough. That also stops a ball at the
// turn of its roll up a gentle slope, or one that has just begun to fall on a small moon. So the
// velocities of slow bodies are sampled several times within the time to sleep, and one that is
// going somewhere is "restless": the provider is told that it must never sleep.
//
// The size of an acceleration does not tell that, since a stack sways and a pile jitters with more
// than such a ball has. How steady it is does. Any sway or damping has a rate w with a'' = ±w²·a,
// and leaves the body about a/w² from where it will come to rest. Three accelerations give a'', and
// so that distance, a²/|a''|. It is endless for a steady pull, and tiny for noise.
//
// Drag, or a motor, takes the acceleration away from a body that still has far to go: a stone in
// honey, a leaf on a slow river, the load on a slow winch. For those a steady velocity counts too,
// and leaves v²/|a| to go. A body in a moving zone is always restless.
#include "step/restless.h"

#include "force/zones.h"
#include "world/body.h"
#include "world/id_pool.h"
#include "world/joint.h"

#define SLOW 0.25f                // In m/s. No provider takes a faster body to be at rest.
#define LEAST_ACCELERATION 0.002f // In m/s². Below this a body moves a millimetre in a second.
#define LEAST_DISTANCE SWI_PARTED // A body with less far to go may as well sleep where it is.
#define LEAST_DRIFT 0.001f        // In m/s.
// The share of itself by which an acceleration may change over the samples. Noise seldom passes
// this and the test of distance together.
#define MOST_CHANGE 0.5f
// Four samples make a verdict. The rest leave time for a body that was just put down to settle.
#define SAMPLES_BEFORE_SLEEP 7.5f

enum {
    AXES = 3 // X, Y, and the spin as a speed at the radius of gyration.
};

typedef struct swi_samples {
    uint32_t body;
    uint32_t count;               ///< Of velocities in a row, up to 3.
    float velocity[AXES];         ///< The last, in m/s.
    float accelerations[2][AXES]; ///< The last two, the older first.
} swi_samples;

static float length_of(const float v[AXES])
{
    return sqrtf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

static bool is_going_somewhere(const swi_samples *old, const float newest[AXES], float interval)
{
    float change[AXES], bend[AXES];
    for (int i = 0; i < AXES; i++) {
        change[i] = newest[i] - old->accelerations[0][i];
        bend[i] = newest[i] - 2 * old->accelerations[1][i] + old->accelerations[0][i];
    }
    float a = length_of(old->accelerations[1]);
    return a > LEAST_ACCELERATION && length_of(change) < MOST_CHANGE * a &&
           a * a * interval * interval > LEAST_DISTANCE * length_of(bend);
}

static bool is_drifting(const swi_samples *now)
{
    float speed = length_of(now->velocity);
    float a = swg_max(length_of(now->accelerations[0]), length_of(now->accelerations[1]));
    return now->count == 3 && speed > LEAST_DRIFT && speed * speed > SWI_SLOP * a;
}

static bool is_driving(const swi_joint *joint)
{
    if (joint->type == SW_JOINT_MOTOR_JOINT) {
        return joint->motor_speed != 0 || !swg_is_zero(joint->motor_velocity) ||
               (joint->flags & SW_JOINT_SPRING);
    }
    return (joint->flags & SW_JOINT_MOTOR) && joint->motor_speed != 0;
}

static bool has_running_motor(const sw_world *world, uint32_t body)
{
    SWI_EACH_JOINT (world, body, id) {
        const swi_joint *joint = swi_joint_at(world, id);
        if (is_driving(joint) && !(joint->flags & SWI_JOINT_STALLED)) {
            return true;
        }
    }
    return false;
}

static bool is_carried(const sw_world *world, const swi_samples *now)
{
    uint32_t exposure = swi_exposure(world, now->body);
    return (exposure & SWI_EXPOSED_TO_MOTION) ||
           (((exposure & SWI_EXPOSED_TO_DRAG) || has_running_motor(world, now->body)) &&
            is_drifting(now));
}

// Returns false if the body is not slow.
static bool take_velocity(const sw_world *world, uint32_t body, float out[AXES])
{
    const swi_motion *motion = swi_motion_at(world, body);
    if (!swg_is_within(motion->velocity, SLOW * world->meter) ||
        (motion->flags & SW_BODY_NEVER_SLEEP)) {
        return false;
    }
    const swi_mass *mass = &swi_body_at(world, body)->mass;
    out[0] = motion->velocity.x / world->meter;
    out[1] = motion->velocity.y / world->meter;
    out[2] = motion->angular_velocity * sqrtf(mass->inertia / mass->mass) / world->meter;
    return fabsf(out[2]) <= SLOW;
}

// Adds a velocity to those from before, if there are any. Returns whether the body is restless.
static bool add_sample(swi_samples *now, const swi_samples *old, float interval)
{
    now->count = 1;
    if (!old) {
        return false;
    }
    for (int i = 0; i < AXES; i++) {
        now->accelerations[0][i] = old->accelerations[1][i];
        now->accelerations[1][i] = (now->velocity[i] - old->velocity[i]) / interval;
    }
    now->count = old->count < 3 ? old->count + 1 : 3;
    return old->count == 3 && is_going_somewhere(old, now->accelerations[1], interval);
}

// The new list is built behind the old one, which `places` indexes by body.
static sw_result sample(sw_world *world, float interval, bool may_sleep)
{
    swi_restless *state = &world->restless;
    const uint32_t had = state->samples.count;
    const bool may_be_carried = swi_has_zones(world) || swi_joint_count(world) > 0;
    if (had > 0) {
        SWI_TRY(SWI_RESERVE(SWI_HEAP(world), state->places, swi_body_slot_count(world)));
    }
    for (uint32_t i = 0; may_sleep && i < world->awake.count; i++) {
        swi_samples now = {.body = world->awake.items[i]};
        if (take_velocity(world, now.body, now.velocity) &&
            SWI_APPEND(SWI_HEAP(world), state->samples, now) != SW_OK) {
            state->samples.count = had;
            return SW_ERR_MEMORY;
        }
    }
    swi_samples *all = state->samples.items;
    uint32_t *places = state->places.items;
    for (uint32_t i = 0; i < had; i++) {
        places[all[i].body] = i + 1;
    }
    for (uint32_t i = had; i < state->samples.count; i++) {
        uint32_t place = had > 0 ? places[all[i].body] : 0;
        bool is_restless = add_sample(&all[i], place ? &all[place - 1] : NULL, interval);
        swi_body_set_restless(world, all[i].body,
                              is_restless || (may_be_carried && is_carried(world, &all[i])));
        if (place) {
            places[all[i].body] = 0;
        }
    }
    for (uint32_t i = 0; i < had; i++) {
        if (places[all[i].body]) {
            places[all[i].body] = 0;
            swi_body_set_restless(world, all[i].body, false);
        }
    }
    state->samples.count -= had;
    for (uint32_t i = 0; i < state->samples.count; i++) {
        all[i] = all[had + i];
    }
    return SW_OK;
}

sw_result swi_watch_slow_bodies(sw_world *world)
{
    bool may_sleep =
        (world->settings.flags & SW_WORLD_SLEEP) && (swi_capabilities(world) & SW_CAP_SLEEP);
    if (!may_sleep && world->restless.samples.count == 0) {
        return SW_OK;
    }
    float interval = world->restless.since_sample += world->dt;
    // The nearest step, so that rounding does not decide between two.
    if (interval + world->dt / 2 < world->settings.time_to_sleep / SAMPLES_BEFORE_SLEEP) {
        return SW_OK;
    }
    world->restless.since_sample = 0;
    return sample(world, interval, may_sleep);
}

// ---- The module ----

static const swi_owned arrays[] = {
    SWI_OWNS(sw_world, restless.samples), SWI_OWNS(sw_world, restless.places), {0}};

static void write_samples(const sw_world *world, swi_writer *writer, bool exact)
{
    if (exact) {
        swi_put_f32(writer, world->restless.since_sample);
        SWI_PUT_TABLE(writer, world->restless.samples);
    }
}

static bool are_valid(const sw_world *world)
{
    for (uint32_t i = 0; i < world->restless.samples.count; i++) {
        if (world->restless.samples.items[i].body >= swi_body_slot_count(world)) {
            return false;
        }
    }
    return world->restless.since_sample >= 0;
}

static sw_result read_samples(sw_world *world, swi_reader *reader, bool exact)
{
    if (exact) {
        world->restless.since_sample = swi_get_f32(reader);
        uint32_t count = swi_get_count(reader, sizeof(swi_samples));
        SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->restless.samples, count));
        SWI_GET_TABLE(reader, world->restless.samples, count);
        swi_expect(reader, are_valid(world));
    }
    return swi_reader_result(reader, "samples of slow bodies");
}

static sw_result validate_samples(const sw_world *world)
{
    SWI_VALIDATE(0, are_valid(world));
    for (uint32_t body = 0; body < world->restless.places.capacity; body++) {
        SWI_VALIDATE(body, world->restless.places.items[body] == 0);
    }
    return SW_OK;
}

const swi_module swi_restless_module = {
    .arrays = arrays, .write = write_samples, .read = read_samples, .validate = validate_samples};
