// Which bodies and shapes ought to collide, by the world's rules.
#ifndef TOOL_COMPARE_COLLISION_RULES_H
#define TOOL_COMPARE_COLLISION_RULES_H

#include "lists.h"

#include <swivel/shape.h>

typedef struct collision_rules {
    const sw_world *world;
    swi_map joined; ///< The pairs of bodies that a joint lets pass through each other.
    swi_map vetoed; ///< Those that the game's pre-solve callback has ever let pass.
} collision_rules;

/// Call it whenever the joints may have changed.
void collision_rules_read_joints(collision_rules *it, const joint_list *joints);

/// Call it after every step.
void collision_rules_read_vetoes(collision_rules *it);

bool bodies_collide(const collision_rules *it, sw_body_id a, sw_body_id b);

/// Whether they collide from every side, so false if either is a trigger, one-way or disabled.
bool shapes_collide(const collision_rules *it, const sw_shape_def *a, const sw_shape_def *b);

#endif
