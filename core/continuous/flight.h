// Private to `core/continuous`.
//
// A flight is the path of one body through the step that has just been taken, while impacts are
// changing it. Times are fractions of that step.
#ifndef SWI_FLIGHT_H
#define SWI_FLIGHT_H

#include "continuous/sweep.h"
#include "forest/forest.h"

typedef struct swi_flight {
    uint32_t body;
    uint32_t impacts; ///< How often its path has changed.
    float start;      ///< The time at which `leg` begins.
    swg_sweep leg;    ///< What is left of its path.
    /// How far gravity has taken the body's velocity, at the end of the step, past that of its
    /// path. A ball that bounced with the final velocity would gain height each time.
    sw_vec2 lead;
    sw_vec2 acceleration; ///< From swi_free_fall().

    /// A bullet's next impact, or the halt of a body that a motor swings to its limit. Its fraction
    /// is a time.
    swi_strike next;
    uint32_t next_impacts; ///< Those of the other body when `next` was found. More make it void.
} swi_flight;

/// Empty between steps.
typedef struct swi_flights {
    SWI_ARRAY(swi_flight) all;
    swi_ids by_body;             ///< 1 more than the index of a body's flight, or 0 if it has none.
    swi_forest forest;           ///< Of the boxes round their legs, by index.
    SWI_ARRAY(uint64_t) queue;   ///< A binary heap of the bullets' next impacts: time, then index.
    SWI_ARRAY(uint64_t) resting; ///< Sleeping bullets in something's way, perhaps more than once.
} swi_flights;

/// NULL if the body has none. Adding a flight may move them all.
static inline swi_flight *swi_flight_of(const swi_flights *flights, uint32_t body)
{
    uint32_t place = flights->by_body.items[body];
    return place ? &flights->all.items[place - 1] : NULL;
}

/// Its gravity, if it is dynamic and touches and is joined to nothing; otherwise zero.
sw_vec2 swi_free_fall(const sw_world *world, uint32_t body);

/// Gives the body a flight along the path that the step gave it, unless it has one.
sw_result swi_flight_add(sw_world *world, swi_flights *flights, uint32_t body);

/// Speeds a new flight up, so that it passes the end of its path at the time `arrival`. That is
/// queued as its next event.
sw_result swi_flight_hurry(sw_world *world, swi_flights *flights, swi_flight *flight,
                           float arrival);

/// Replaces the rest of a flight, from `time` on.
void swi_flight_redirect(const sw_world *world, swi_flights *flights, swi_flight *flight,
                         float time, sw_pose from, sw_pose to);

/// The mean velocity of a dynamic body in the step, which a free fall has at the step's middle.
swi_twist swi_flight_velocity(const sw_world *world, const swi_flight *flight);

/// The path of any body from `time` to the end of the step.
swg_sweep swi_path_from(const sw_world *world, const swi_flights *flights, uint32_t body,
                        float time);

/// Round the solid pieces of a body, all along a sweep.
sw_aabb swi_swept_box(const sw_world *world, uint32_t body, const swg_sweep *sweep);

/// Queues the flight's next impact, if it has one.
sw_result swi_flight_enqueue(sw_world *world, swi_flights *flights, const swi_flight *flight);

/// Takes the flight whose impact is earliest out of the queue. NULL if there are no more.
swi_flight *swi_flight_dequeue(swi_flights *flights);

void swi_flights_clear(swi_flights *flights);
void swi_flights_free(const sw_allocator *heap, swi_flights *flights);

#endif
