#include "joints.h"
#include "stages.h"
#include "strain.h"

static bool is_moving(const grid_state *state, uint32_t id)
{
    return id != SW_NO_ID && (grid_is_active(&state->bodies.items[id]) ||
                              (state->bodies.items[id].flags & GRID_BODY_WAKING));
}

// Whether the joint has just one dynamic body, which has no other joint.
static bool is_only_joint_of_one(const grid_joint *joint, uint32_t flags)
{
    uint32_t side = (flags & GRID_CONTACT_DYNAMIC_B) != 0;
    return !(side && (flags & GRID_CONTACT_DYNAMIC_A)) && joint->previous[side] == SW_NO_ID &&
           joint->next[side] == SW_NO_ID;
}

// A target joint is a spring on one body, which the soft solver holds as well as any.
static uint32_t joint_edge_flags(const grid_state *state, const grid_joint *joint)
{
    static const grid_body the_world = {0};
    if (joint->def.type == SW_JOINT_TARGET) {
        return 0;
    }
    const grid_body *a =
        joint->def.body_a == SW_NO_ID ? &the_world : &state->bodies.items[joint->def.body_a];
    const grid_body *b = &state->bodies.items[joint->def.body_b];
    uint32_t flags = (a->flags & GRID_BODY_DYNAMIC ? GRID_CONTACT_DYNAMIC_A : 0U) |
                     (b->flags & GRID_BODY_DYNAMIC ? GRID_CONTACT_DYNAMIC_B : 0U) |
                     (grid_are_uneven(a, b) ? GRID_CONTACT_UNEVEN : 0U);
    // The soft solver holds one weight on one rope whatever its mass, and that shows a gap only
    // while it is reeled in.
    if (joint->def.type == SW_JOINT_DISTANCE && is_only_joint_of_one(joint, flags)) {
        return flags;
    }
    return grid_with_strain(flags, grid_min(joint->strain, GRID_MAX_STRAIN));
}

// Each joint is added once: from its body B, or from its A if B does not move.
static void add_joints_of(grid_world *world, grid_slot_table *table, uint32_t id)
{
    const grid_state *state = &world->state;
    for (uint32_t end = state->cold_bodies.items[id].first_joint; end != SW_NO_ID;) {
        const grid_joint *joint = &state->joints.items[end / 2];
        bool moves_a = is_moving(state, joint->def.body_a);
        bool moves_b = is_moving(state, joint->def.body_b);
        if (end % 2 ? moves_b : moves_a && !moves_b) {
            assert(world->joints.sims.count < state->scalars.joint_count);
            grid_joint_sim *sim = &world->joints.sims.items[world->joints.sims.count++];
            sim->joint = end / 2;
            sim->slot_a = moves_a ? grid_assign_slot(table, joint->def.body_a) : 0;
            sim->slot_b = moves_b ? grid_assign_slot(table, joint->def.body_b) : 0;
            SWI_PUSH(world->joints.edges,
                     (grid_constraint){
                         {end / 2}, joint_edge_flags(state, joint), sim->slot_a, sim->slot_b, 0});
        }
        end = joint->next[end % 2];
    }
}

uint32_t grid_count_joint_blocks(const grid_world *world)
{
    return world->state.scalars.joint_count > 0;
}

sw_result grid_add_joints(grid_world *world)
{
    const grid_state *state = &world->state;
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, world->joints.sims, state->scalars.joint_count));
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, world->joints.edges, state->scalars.joint_count));
    world->joints.sims.count = world->joints.edges.count = 0;
    grid_slot_table table = grid_slot_table_of(&world->graph);
    for (uint32_t i = 0; state->scalars.joint_count && i < state->awake.count + world->waking;
         i++) {
        add_joints_of(world, &table, state->awake.items[i]);
    }
    world->graph.body_of.count = table.count;
    return SW_OK;
}

sw_result grid_colour_joints(grid_world *world)
{
    (void)world;
    return SW_OK;
}

void grid_free_joint_graph(const sw_allocator *heap, grid_joint_graph *graph)
{
    SWI_FREE(heap, graph->edges);
    SWI_FREE(heap, graph->sims);
}
