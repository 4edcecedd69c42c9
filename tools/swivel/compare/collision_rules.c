#include "compare/collision_rules.h"

#include "base/stream.h"

#include <swivel/joint.h>
#include <swivel/layers.h>

// The same for either order.
static uint64_t pair_id(sw_body_id a, sw_body_id b)
{
    const uint64_t ordered[] = {a.bits < b.bits ? a.bits : b.bits,
                                a.bits < b.bits ? b.bits : a.bits};
    return swi_hash(0, ordered, sizeof ordered);
}

void collision_rules_read_joints(collision_rules *it, const joint_list *joints)
{
    swi_map_clear(&it->joined);
    for (size_t i = 0; i < joints->count; i++) {
        sw_joint_def def = sw_joint_def_default(SW_JOINT_WELD);
        if (sw_joint_get(it->world, joints->items[i], &def) == SW_OK &&
            !(def.flags & SW_JOINT_COLLIDE_CONNECTED)) {
            number_id(&it->joined, pair_id(def.body_a, def.body_b));
        }
    }
}

void collision_rules_read_vetoes(collision_rules *it)
{
    sw_span events = sw_world_events(it->world);
    for (uint32_t i = 0; i < events.count; i++) {
        const sw_event *event = SW_AT(sw_event, events, i);
        if (event->kind == SW_EVENT_VETO) {
            number_id(&it->vetoed, pair_id(event->body_a, event->body_b));
        }
    }
}

bool bodies_collide(const collision_rules *it, sw_body_id a, sw_body_id b)
{
    return swi_map_get(&it->joined, pair_id(a, b)) == SWI_NONE &&
           swi_map_get(&it->vetoed, pair_id(a, b)) == SWI_NONE &&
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

bool shapes_collide(const collision_rules *it, const sw_shape_def *a, const sw_shape_def *b)
{
    if ((a->flags | b->flags) & (SW_SHAPE_TRIGGER | SW_SHAPE_ONE_WAY | SW_SHAPE_DISABLED)) {
        return false;
    }
    bool is_one_group = a->group != 0 && a->group == b->group;
    return is_one_group ? a->group > 0 : layers_collide(it->world, a->filter, b->filter);
}
