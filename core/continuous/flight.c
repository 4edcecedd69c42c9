#include "continuous/flight.h"

#include "query/index.h"
#include "world/body.h"

#include <string.h>

sw_aabb swi_swept_box(const sw_world *world, uint32_t body, const swg_sweep *sweep)
{
    sw_vec2 center = swg_to_world(sweep->from, sweep->center);
    sw_aabb box = {center, center};
    SWI_EACH_SHAPE (world, body, shape) {
        SWI_EACH_PIECE (world, shape, piece) {
            if (swi_is_solid_piece(world, piece)) {
                sw_primitive primitive;
                swi_piece_primitive(world, piece, &primitive);
                box = swg_aabb_union(box, swi_moving_box_of(&primitive, sweep).box);
            }
        }
    }
    box = swg_aabb_union(box, swg_aabb_shift(box, swi_sweep_travel(sweep)));
    return swi_pad_for_rounding(world, box, sweep->from.position);
}

static void put_in_forest(const sw_world *world, swi_flights *flights, const swi_flight *flight)
{
    swi_forest_put(&flights->forest, SWI_TREE_MOVABLE, (uint32_t)(flight - flights->all.items),
                   swi_swept_box(world, flight->body, &flight->leg));
}

// With its constant force.
static sw_vec2 gravity_of(const sw_world *world, uint32_t body)
{
    const swi_body_traits *traits = swi_traits_at(world, body);
    uint32_t flags = swi_motion_at(world, body)->flags;
    sw_vec2 gravity = flags & SW_BODY_OWN_GRAVITY
                          ? traits->gravity
                          : swg_scale(world->settings.gravity, traits->gravity_scale);
    if ((flags & SWI_BODY_CONSTANT_FORCE) && swi_is_dynamic(world, body)) {
        gravity =
            swg_add_scaled(gravity, traits->constant_force, 1 / swi_body_mass(world, body).mass);
    }
    return swi_unlocked_part(world, body, gravity);
}

sw_vec2 swi_free_fall(const sw_world *world, uint32_t body)
{
    bool is_free = swi_body_at(world, body)->first_pair == SWI_NONE && !swi_is_jointed(world, body);
    return is_free && swi_is_dynamic(world, body) ? gravity_of(world, body) : sw_v2(0, 0);
}

// It depends on the provider's substeps, so it is measured. In free fall it is from 0 to half of
// what gravity adds in a step, and anything else is the work of a contact.
static sw_vec2 lead_of(const sw_world *world, uint32_t body, const swg_sweep *path)
{
    const swi_motion *motion = swi_motion_at(world, body);
    sw_vec2 gravity = gravity_of(world, body);
    sw_vec2 down = swg_normalize(gravity);
    float lead =
        swg_dot(swg_add_scaled(motion->velocity, swi_sweep_travel(path), -1 / world->dt), down);
    return swg_scale(down, swg_clamp(lead, 0, swg_length(gravity) * world->dt / 2));
}

swi_twist swi_flight_velocity(const sw_world *world, const swi_flight *flight)
{
    const swi_motion *motion = swi_motion_at(world, flight->body);
    return (swi_twist){swg_sub(motion->velocity, flight->lead), motion->angular_velocity};
}

sw_result swi_flight_add(sw_world *world, swi_flights *flights, uint32_t body)
{
    if (swi_flight_of(flights, body)) {
        return SW_OK;
    }
    SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), flights->all, 1));
    SWI_TRY(swi_forest_reserve(SWI_HEAP(world), &flights->forest, flights->all.capacity));
    swg_sweep path = swi_step_sweep(world, body);
    SWI_PUSH(flights->all, (swi_flight){.body = body,
                                        .leg = path,
                                        .lead = lead_of(world, body, &path),
                                        .acceleration = swi_free_fall(world, body),
                                        .next = SWI_NO_STRIKE});
    flights->by_body.items[body] = flights->all.count;
    put_in_forest(world, flights, swi_flight_of(flights, body));
    return SW_OK;
}

sw_result swi_flight_hurry(sw_world *world, swi_flights *flights, swi_flight *flight, float arrival)
{
    assert(flight->impacts == 0 && arrival > 0 && arrival < 1);
    swg_sweep *leg = &flight->leg;
    float turn = swg_angle(swg_rot_between(leg->from.rotation, leg->to.rotation));
    leg->to = swi_pose_after(leg, (swi_twist){swi_sweep_travel(leg), turn}, 1 / arrival);
    flight->next.fraction = arrival;
    put_in_forest(world, flights, flight);
    return swi_flight_enqueue(world, flights, flight);
}

void swi_flight_redirect(const sw_world *world, swi_flights *flights, swi_flight *flight,
                         float time, sw_pose from, sw_pose to)
{
    assert(time >= flight->start);
    flight->start = time;
    flight->leg.from = from;
    flight->leg.to = to;
    flight->impacts++;
    put_in_forest(world, flights, flight);
}

swg_sweep swi_path_from(const sw_world *world, const swi_flights *flights, uint32_t body,
                        float time)
{
    const swi_flight *flight = swi_flight_of(flights, body);
    swg_sweep path = flight ? flight->leg : swi_step_sweep(world, body);
    float start = flight ? flight->start : 0;
    if (time > start && !swg_pose_equal(path.from, path.to)) {
        path.from = swg_sweep_pose(&path, (time - start) / (1 - start));
    }
    return path;
}

// ---- The queue ----

// The bits of floats that are not negative are in the order of their values.
static uint64_t key_of(const swi_flights *flights, const swi_flight *flight)
{
    uint32_t time;
    memcpy(&time, &flight->next.fraction, sizeof time);
    return swi_key(time, (uint32_t)(flight - flights->all.items));
}

sw_result swi_flight_enqueue(sw_world *world, swi_flights *flights, const swi_flight *flight)
{
    if (flight->next.fraction > 1) {
        return SW_OK;
    }
    SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), flights->queue, 1));
    uint64_t *heap = flights->queue.items, key = key_of(flights, flight);
    uint32_t at = flights->queue.count++;
    for (; at > 0 && heap[(at - 1) / 2] > key; at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = key;
    return SW_OK;
}

static uint64_t pop_least(swi_flights *flights)
{
    uint64_t *heap = flights->queue.items;
    uint32_t count = --flights->queue.count, at = 0;
    uint64_t least = heap[0], last = heap[count];
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1] < heap[child];
        if (last <= heap[child]) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = last;
    return least;
}

// A flight's old keys stay in the heap when its next impact changes, and are skipped here.
swi_flight *swi_flight_dequeue(swi_flights *flights)
{
    while (flights->queue.count > 0) {
        uint64_t key = pop_least(flights);
        swi_flight *flight = &flights->all.items[(uint32_t)key];
        if (key == key_of(flights, flight)) {
            return flight;
        }
    }
    return NULL;
}

void swi_flights_clear(swi_flights *flights)
{
    for (uint32_t i = 0; i < flights->all.count; i++) {
        flights->by_body.items[flights->all.items[i].body] = 0;
    }
    if (flights->all.count > 0) {
        swi_forest_clear(&flights->forest);
    }
    flights->all.count = flights->queue.count = flights->resting.count = 0;
}

void swi_flights_free(const sw_allocator *heap, swi_flights *flights)
{
    SWI_FREE(heap, flights->all);
    SWI_FREE(heap, flights->by_body);
    SWI_FREE(heap, flights->queue);
    SWI_FREE(heap, flights->resting);
    swi_forest_free(heap, &flights->forest);
}
