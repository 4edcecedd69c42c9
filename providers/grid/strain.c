#include "strain.h"

#include "joints.h"

// So that an island does not go to and fro between the solvers, a predicted strain counts this many
// times over, and keeps this share of itself from step to step.
#define HYSTERESIS 2.0f
#define MEMORY 0.875f

float grid_max_sinking(const grid_contacts *table, uint32_t index)
{
    if (!(table->all.items[index].flags & GRID_CONTACT_TWO_POINTS)) {
        return GRID_FLAT_GIVE;
    }
    const grid_contact_angular *angular = &table->angulars.items[index];
    float arms = fabsf(angular->arm_a) + fabsf(angular->arm_b) + fabsf(angular->second.arm_a) +
                 fabsf(angular->second.arm_b);
    return swg_min(GRID_FLAT_GIVE, GRID_FLAT_GIVE_PER_ARM * arms);
}

bool grid_is_calm(const grid_state *state, const grid_contact *contact)
{
    const grid_body *a = &state->bodies.items[contact->body_a];
    const grid_body *b = &state->bodies.items[contact->body_b];
    sw_vec2 velocity = swg_sub(b->velocity, a->velocity);
    return fabsf(b->angular_velocity - a->angular_velocity) < GRID_CALM_SPIN &&
           fabsf(velocity.x) + fabsf(velocity.y) < GRID_CALM_SPEED;
}

// ---- Predicting ----

static float soft_give(const grid_lcp_row *row, grid_softness soft)
{
    return (float)fabs(row->impulse) * row->inverse_mass * grid_compliance_of(soft);
}

static uint32_t predicted(uint32_t strain, float multiples)
{
    return grid_next_strain(strain, swg_max(HYSTERESIS * multiples, MEMORY * (float)strain));
}

static void predict_for_joint(const grid_world *world, const grid_island *island,
                              const grid_member *member)
{
    float most = 0;
    for (uint32_t i = member->first_row; i < member->first_row + member->row_count; i++) {
        const grid_lcp_row *row = &island->lcp.rows[i];
        uint32_t kind = island->roles[i].kind;
        if (kind != GRID_ROLE_SPRING && kind != GRID_ROLE_SWAY) {
            // Joints that contradict each other keep an error that no load explains.
            float error = kind == GRID_ROLE_RIGID ? fabsf(row->jacobian.position) : 0;
            most = swg_max(most, (soft_give(row, world->tuning.joints) + error) *
                                     grid_strain_per_unit(!swg_is_zero(row->jacobian.direction),
                                                          kind != GRID_ROLE_RIGID));
        }
    }
    grid_joint *joint = grid_joint_of(world, member);
    joint->strain = predicted(joint->strain, most);
}

static void predict_for_contact(const grid_world *world, const grid_island *island,
                                const grid_member *member)
{
    uint32_t index = world->graph.constraints.items[member->edge].contact;
    grid_contact *contact = &world->state.live.all.items[index];
    const grid_lcp_row *first = island->lcp.rows + member->first_row;
    const grid_lcp_row *second = first + first->twin;
    if (!first->twin) {
        contact->flags = grid_with_strain(contact->flags, 0);
        return;
    }
    bool is_static = first->a == island->lcp.matrix.count || first->b == island->lcp.matrix.count;
    grid_softness soft = is_static ? world->tuning.static_contacts : world->tuning.dynamic_contacts;
    float most = swg_max(soft_give(first, soft), soft_give(second, soft)) /
                 grid_max_sinking(&world->state.live, index);
    uint32_t strain = predicted(grid_strain_in(contact->flags), most);
    float depth = -swg_min(first->jacobian.position, second->jacobian.position);
    contact->flags = grid_with_strain(contact->flags, strain ? strain : depth > GRID_DEEP_OVERLAP);
}

void grid_predict_strain(const grid_world *world, const grid_island *island)
{
    GRID_EACH_MEMBER (member, world, island->first_joint) {
        predict_for_joint(world, island, member);
    }
    GRID_EACH_MEMBER (member, world, island->first_contact) {
        predict_for_contact(world, island, member);
    }
}
