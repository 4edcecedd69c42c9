// Sets up one joint for the direct solver or for an impact. Bodies keep their poses until the step
// ends, so this can be done in any substep.
#include "joint_rows.h"

// From [-2·pi, 2·pi] into [-pi, pi].
static float wrap_angle(float angle)
{
    if (fabsf(angle) > SWG_PI) {
        return angle - copysignf(2 * SWG_PI, angle);
    }
    return angle;
}

// Places the anchors and the axis in world space. Without a body A, its frame is the world's, and
// a target stands in for its anchor.
static void place_anchors(const grid_state *state, grid_joint_sim *sim,
                          const sw_provider_joint *def)
{
    const grid_body *b = &state->bodies.items[def->body_b];
    sw_rot rotation_a = {1, 0};
    sw_vec2 anchor_a = {0, 0};
    sw_vec2 offset;
    if (def->body_a == SW_NO_ID) {
        sim->r_a = anchor_a;
        offset =
            grid_offset_from(state, def->type == SW_JOINT_TARGET ? def->target : def->anchor_a, b);
    } else {
        const grid_body *a = &state->bodies.items[def->body_a];
        rotation_a = a->pose.rotation;
        offset = grid_offset_between(state, a, b);
        anchor_a = swg_rotate(rotation_a, def->anchor_a);
        sim->r_a = swg_rotate(rotation_a, swg_sub(def->anchor_a, a->center));
    }
    sim->r_b = swg_rotate(b->pose.rotation, swg_sub(def->anchor_b, b->center));
    sim->anchor_offset =
        swg_add(offset, swg_sub(swg_rotate(b->pose.rotation, def->anchor_b), anchor_a));
    sim->axis = swg_rotate(rotation_a, def->axis);
    sim->angle = 0;
    if (grid_reads_angle(def->type, sim->flags)) {
        sim->angle = wrap_angle(swg_angle(swg_rot_between(rotation_a, b->pose.rotation)) -
                                def->reference_angle);
    }
}

static float spring_rest(const grid_joint_sim *sim, const sw_provider_joint *def)
{
    if (def->type == SW_JOINT_DISTANCE) {
        return def->length;
    }
    float turn = def->spring_target - sim->angle;
    bool wraps = grid_spring_wraps(def->type, sim->flags);
    return wraps && fabsf(turn) > SWG_PI ? sim->angle + wrap_angle(turn) : def->spring_target;
}

void grid_load_joint_sim(const grid_world *world, uint32_t index, grid_joint_sim *sim)
{
    const grid_constraint *edge = &world->joints.edges.items[index];
    const sw_provider_joint *def = &world->state.joints.items[edge->joint].def;
    sim->joint = edge->joint;
    sim->slot_a = edge->slot_a;
    sim->slot_b = edge->slot_b;
    sim->flags = grid_joint_flags(def);
    sim->rigid_count = grid_count_rigid_rows(def->type, sim->flags);
    place_anchors(&world->state, sim, def);
    if (sim->flags & SW_JOINT_SPRING) {
        float hertz = swg_min(def->hertz, GRID_SPRING_CYCLES_PER_STEP / world->dt);
        sim->spring = grid_make_softness(hertz, def->damping_ratio, world->substep);
        sim->rest = spring_rest(sim, def);
    }
    const grid_twist *delta = world->graph.slots.delta;
    grid_place_joint(sim, def, &delta[sim->slot_a], &delta[sim->slot_b], sim->rows);
}
