// Which things ought to keep each other out.
#ifndef TOOL_COMPARE_SOLIDITY_H
#define TOOL_COMPARE_SOLIDITY_H

#include "lists.h"

#include <swivel/shape.h>

typedef struct solidity {
    const sw_world *world;
    id_table joined; ///< The pairs of bodies that a joint lets pass through each other.
} solidity;

/// Call it whenever the joints may have changed.
void solidity_note_joints(solidity *it, const joint_list *joints);

bool bodies_collide(const solidity *it, sw_body_id a, sw_body_id b);

/// From every side, so never for a one-way shape.
bool shapes_collide(const solidity *it, const sw_shape_def *a, const sw_shape_def *b);

#endif
