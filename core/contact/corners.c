// Each point of a manifold lies along the normal from a corner of one piece or the other, or
// between two such points. So it closes no faster than that corner moves, and its gap is no less
// than the corner's height above any side of the other piece. In a tumbling heap, most corners are
// too slow for their height. They are tried four at a time.
#include "contact/corners.h"

#include "forest/lanes.h"

// What a corner must do to count.
typedef struct limits {
    float turn;           ///< B's angular velocity less A's.
    float least_height;   ///< Below this it is inside the other piece.
    float clearance;      ///< The height that it has to come down to.
    float speed_for_gap;  ///< The speed that it needs for each unit above that.
    float least_speed;    ///< The speed that it needs in any case.
    float speed_rounding; ///< Taken off both.
} limits;

// The corners from `first` on. The last fills any lanes that are left.
static inline void load_corners(const sw_primitive *primitive, uint32_t first, swi_lanes *x,
                                swi_lanes *y)
{
    const sw_vec2 *from = primitive->points + first;
    const uint32_t left = primitive->count - first;
    sw_vec2 a = from[0], b = from[left > 1], c = left > 2 ? from[2] : b, d = left > 3 ? from[3] : c;
    *x = (swi_lanes){a.x, b.x, c.x, d.x};
    *y = (swi_lanes){a.y, b.y, c.y, d.y};
}

// `pose` is that of `own`, and `velocity` the relative one at the origin, in the other's frame.
__attribute__((always_inline)) static inline bool any_corner_closes(const limits *needs,
                                                                    const sw_primitive *own,
                                                                    sw_pose pose, sw_vec2 velocity,
                                                                    const sw_primitive *other)
{
    for (uint32_t first = 0; first < own->count; first += 4) {
        swi_lanes own_x, own_y;
        load_corners(own, first, &own_x, &own_y);
        swi_lanes x = pose.position.x + pose.rotation.c * own_x - pose.rotation.s * own_y,
                  y = pose.position.y + pose.rotation.s * own_x + pose.rotation.c * own_y;
        swi_lanes height = swi_lanes_all(-INFINITY);
        for (uint32_t side = 0; side < other->count; side++) {
            sw_vec2 point = other->points[side], normal = other->normals[side];
            height = swi_lanes_max(height, (x - point.x) * normal.x + (y - point.y) * normal.y);
        }
        swi_lanes vx = velocity.x - needs->turn * y, vy = velocity.y + needs->turn * x;
        swi_lanes speed = swi_lanes_max((height - needs->clearance) * needs->speed_for_gap,
                                        swi_lanes_all(needs->least_speed)) -
                          needs->speed_rounding;
        if (swi_lanes_mask((height >= needs->least_height) &
                           ((speed <= 0) | (vx * vx + vy * vy >= speed * speed)))) {
            return true;
        }
    }
    return false;
}

// swi_point_velocity() at `offset` from the body's origin. Sending a body brings its mass up to
// date.
static inline sw_vec2 velocity_at(const sw_world *world, uint32_t body, sw_vec2 offset)
{
    const swi_motion *motion = swi_motion_at(world, body);
    if (swi_is_dynamic(world, body)) {
        offset = swg_sub(offset,
                         swg_rotate(motion->pose.rotation, swi_body_at(world, body)->mass.center));
    }
    return swg_add_scaled(motion->velocity, swg_perp(offset), motion->angular_velocity);
}

bool swi_has_closing_corner(const sw_world *world, const swi_placed_pieces *pieces)
{
    const sw_primitive *a = &pieces->primitives[0], *b = &pieces->primitives[1];
    const swi_motion *of_a = swi_motion_at(world, pieces->bodies[0]),
                     *of_b = swi_motion_at(world, pieces->bodies[1]);
    // A circle, a plane and a ring have no sides.
    if (a->count < 2 || b->count < 2) {
        return true;
    }
    const sw_pose at_a = pieces->poses[0], at_b = pieces->poses[1];
    const float spin_a = of_a->angular_velocity, spin_b = of_b->angular_velocity;
    // The share of the slop also covers an edge's overhang at a seam.
    const float slop = SWI_SLOP * world->meter,
                rounding =
                    slop / 16 + 4 * (float)SWG_FLOAT_SPACING *
                                    (swg_max_norm(at_a.position) + swg_max_norm(at_b.position));
    const limits needs = {.turn = spin_b - spin_a,
                          .least_height = -rounding,
                          .clearance = a->radius + b->radius + slop + rounding,
                          .speed_for_gap = 1 / (2 * world->dt),
                          .least_speed = world->settings.hit_threshold,
                          .speed_rounding = (fabsf(spin_a) + fabsf(spin_b)) * rounding};
    sw_vec2 offset = swg_sub(at_b.position, at_a.position);
    sw_vec2 velocity_a = swg_sub(velocity_at(world, pieces->bodies[1], swg_neg(offset)),
                                 velocity_at(world, pieces->bodies[0], sw_v2(0, 0))),
            velocity_b = swg_add_scaled(velocity_a, swg_perp(offset), needs.turn);
    sw_rot between = swg_rot_between(at_a.rotation, at_b.rotation);
    sw_pose b_in_a = {swg_unrotate(at_a.rotation, offset), between},
            a_in_b = {swg_unrotate(at_b.rotation, swg_neg(offset)), {between.c, -between.s}};
    return any_corner_closes(&needs, b, b_in_a, swg_unrotate(at_a.rotation, velocity_a), a) ||
           any_corner_closes(&needs, a, a_in_b, swg_unrotate(at_b.rotation, velocity_b), b);
}
