// One impact: the contacts that strike at one moment, and the contacts and joints that support
// their bodies. impacts.c chooses them.
#ifndef GRID_IMPACTS_GROUP_H
#define GRID_IMPACTS_GROUP_H

#include "contacts.h"
#include "impacts_system.h"
#include "joints.h"

/// Where a row of the system comes from.
typedef struct grid_impact_source {
    grid_row row;
    uint32_t slots[2];
    uint32_t bodies[2];   ///< Indices in the group's bodies; 0 if that side is not dynamic.
    float speed;          ///< Less the speed that it is to have, and without gravity.
    bool strikes;         ///< It is a normal row that is to rebound.
    float *total_impulse; ///< Of a normal row's contact; otherwise NULL.
    grid_joint *joint;    ///< Or NULL.
} grid_impact_source;

typedef struct grid_impact_body {
    uint32_t slot;
    double inverse_mass, inverse_inertia;
    double x, y, angle; ///< The impulse on it.
} grid_impact_body;

typedef struct grid_impact_group {
    const grid_world *world;
    float time; ///< Seconds into the substep.
    float restitution;
    bool has_supports;
    uint32_t body_count; ///< Body 0 stands for all that are not dynamic.
    grid_impact_body bodies[GRID_IMPACT_ROWS + 2];
    grid_impact_source sources[GRID_IMPACT_ROWS];
    grid_impact_system system;
} grid_impact_group;

enum {
    /// The most that a contact needs in a group: two points and friction. Its rolling resistance is
    /// left out if the group is full.
    GRID_IMPACT_CONTACT_ROWS = 3,
    GRID_IMPACT_JOINT_ROWS = GRID_JOINT_ROWS + 3, ///< Likewise: with two limits and a motor.
};

void grid_start_group(grid_impact_group *group, const grid_world *world, float time,
                      float restitution);

/// Adds the points of a contact that touch at the group's time. Returns whether any does.
bool grid_add_group_contact(grid_impact_group *group, const grid_constraint *constraint,
                            bool strikes);

void grid_add_group_joint(grid_impact_group *group, const grid_joint_sim *sim);

/// Changes the bodies' velocities and deltas, and adds to the contacts' and joints' reactions.
void grid_resolve_group(grid_impact_group *group);

#endif
