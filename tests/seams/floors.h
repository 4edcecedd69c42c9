// Seeded floors that are cut at random joins, and things to send over them.
//
// A trial is laid out in metres, in a frame in which the floor's top is y = 0, the mover starts at
// x = 0 and gravity points down. The frame is then turned, shifted and scaled, so the same floor
// also serves as a wall, a ceiling or a slope.
#ifndef TEST_FLOORS_H
#define TEST_FLOORS_H

#include "builder.h"

enum {
    BOXES,
    OVERLAPPING_BOXES,
    SLANTED_POLYGONS,
    CONCAVE_POLYGON,
    CAPSULES,
    SEGMENTS,
    CHAINS,
    MAPS_AND_BOXES,
    MIXTURE,
    FLOOR_KINDS
};

enum {
    CRATE,
    BALL,
    UPRIGHT_CAPSULE,
    LYING_CAPSULE,
    HEXAGON, ///< On a side.
    DIAMOND, ///< On a corner.
    MOVER_KINDS
};

typedef struct trial {
    uint32_t seed;
    int floor, mover;
    float meter, angle;
    sw_vec2 origin;
    bool one_body;    ///< All of the floor's shapes but its maps are on one body.
    float size;       ///< The mover's height.
    float speed;      ///< Its sign is the way that the mover goes.
    float length;     ///< The floor reaches a little further than this each way.
    float part_width; ///< The mean.
} trial;

#define TRIAL_TICKS 40

/// In metres: what the height of a body in contact may be out by, on any provider.
#define CONTACT 0.01f

trial random_trial(uint32_t seed);

/// A vector or a point of the trial's frame in the world, and a point of the world in that frame.
sw_vec2 to_world_vector(const trial *t, float x, float y);
sw_vec2 to_world(const trial *t, float x, float y);
sw_vec2 to_frame(const trial *t, sw_vec2 point);

/// With the trial's floor, or unless `cut` with one box in its place.
sw_world *make_floor_world(const char *provider, const trial *t, bool cut);

/// A static box that stands `height` above the floor, from `distance` ahead of the start.
void add_step(sw_world *world, const trial *t, float distance, float height);

/// Centred on its origin, and turned with the frame.
sw_geometry mover_geometry(const trial *t);

void add_random_floors(Suite *suite);

#endif
