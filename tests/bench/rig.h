// What a staged scene needs of an engine. A staged scene is code, which builds and changes its
// world one call at a time; a driver's scene is plain data. Metres, with Y up.
#ifndef BENCH_RIG_H
#define BENCH_RIG_H

#include "driver.h"

#include <swivel/body.h>
#include <swivel/shape.h>

/// The engine's own id for a body.
typedef uint64_t bench_handle;

/// Every body starts at angle 0.
typedef struct bench_body_def {
    uint32_t type; ///< Such as SW_BODY_DYNAMIC.
    sw_vec2 position;
    bench_velocity velocity;
    bool fast_spin; ///< Lifts the cap on spin, in an engine that has to be asked.
} bench_body_def;

typedef struct bench_material {
    float density, friction, restitution;
    bool is_ghost; ///< Meets no other ghost.
} bench_material;

/// A hinge, unless it is a weld. All zero is a free hinge.
typedef struct bench_joint {
    bool is_weld;
    float lower, upper;              ///< No limit if they are equal.
    float motor_speed, motor_torque; ///< No motor at torque 0.
    float hertz, damping_ratio;      ///< No spring at 0 Hz.
} bench_joint;

/// One end of a joint.
typedef struct bench_anchor {
    bench_handle body;
    sw_vec2 point; ///< In the body's frame.
} bench_anchor;

typedef struct bench_state {
    sw_pose pose;
    bench_velocity velocity;
} bench_state;

struct bench_rig {
    /// Makes an empty world with the gravity and sleep of `run->scene`. Returns the engine's name.
    const char *(*open)(const bench_run *run);
    void (*close)(void);
    bench_handle (*add_body)(bench_body_def def);
    void (*remove_body)(bench_handle body);
    /// A circle, a box with any offset, a capsule, a convex polygon or a loop.
    void (*add_shape)(bench_handle body, sw_geometry geometry, bench_material material);
    /// Between bodies that have not turned yet.
    void (*add_joint)(bench_anchor a, bench_anchor b, bench_joint joint);
    void (*set_velocity)(bench_handle body, sw_vec2 velocity);
    bench_state (*get_state)(bench_handle body);
    /// Steps, then reads every moved body and contact event, as a game would. Returns a sum of what
    /// it read, so that the compiler keeps the reading.
    double (*step)(void);
    /// May be NULL.
    uint64_t (*checksum)(void);
};

#endif
