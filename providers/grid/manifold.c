#include "manifold.h"

#include "shapes.h"

swg_manifold grid_collide(const grid_state *state, const grid_shape *a, const grid_shape *b,
                          sw_vec2 offset, float margin)
{
    sw_pose pose_a = {{0, 0}, state->bodies.items[a->body].pose.rotation};
    sw_pose pose_b = {offset, state->bodies.items[b->body].pose.rotation};
    // Edges, planes and rings do not collide with each other.
    if ((a->kind >= SW_PRIMITIVE_EDGE && b->kind >= SW_PRIMITIVE_EDGE) ||
        grid_is_outside_ring(a, pose_a, b, pose_b) || grid_is_outside_ring(b, pose_b, a, pose_a)) {
        return (swg_manifold){0};
    }
    sw_primitive storage_a;
    sw_primitive storage_b;
    return swg_collide(grid_primitive(state, a, &storage_a), pose_a,
                       grid_primitive(state, b, &storage_b), pose_b, margin, GRID_LINEAR_SLOP);
}
