#include "compare/solidity.h"

#include <swivel/joint.h>
#include <swivel/layers.h>

static uint64_t pair_id(sw_body_id a, sw_body_id b)
{
    return a.bits < b.bits ? mix_hash(mix_hash(1, a.bits), b.bits) | 1
                           : mix_hash(mix_hash(1, b.bits), a.bits) | 1;
}

void solidity_note_joints(solidity *it, const joint_list *joints)
{
    id_table_free(&it->joined);
    it->joined = (id_table){0};
    for (size_t i = 0; i < joints->count; i++) {
        sw_joint_def def = sw_joint_def_default(SW_JOINT_WELD);
        if (sw_joint_get(it->world, joints->items[i], &def) == SW_OK &&
            !(def.flags & SW_JOINT_COLLIDE_CONNECTED)) {
            id_table_add(&it->joined, pair_id(def.body_a, def.body_b));
        }
    }
}

bool bodies_collide(const solidity *it, sw_body_id a, sw_body_id b)
{
    return id_table_find(&it->joined, pair_id(a, b)) == NO_NUMBER &&
           sw_body_ignored(it->world, a, b) == SW_IGNORE_NEVER;
}

static bool layers_collide(const sw_world *world, sw_filter a, sw_filter b)
{
    for (uint32_t i = 0; a.mask & b.layers && b.mask & a.layers && i < SW_LAYER_COUNT; i++) {
        for (uint32_t k = 0; a.layers & SW_LAYER(i) && k < SW_LAYER_COUNT; k++) {
            if (b.layers & SW_LAYER(k) && sw_layer_collides(world, i, k)) {
                return true;
            }
        }
    }
    return false;
}

bool shapes_collide(const solidity *it, const sw_shape_def *a, const sw_shape_def *b)
{
    return !((a->flags | b->flags) & (SW_SHAPE_TRIGGER | SW_SHAPE_ONE_WAY)) &&
           layers_collide(it->world, a->filter, b->filter);
}
