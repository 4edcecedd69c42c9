// Touches that characters find. They share pairs with those that the provider reports.
#include "contact/pairs.h"
#include "contact/table.h"

void swi_remove_character_touches(sw_world *world, uint32_t body)
{
    swi_pairs *table = world->pairs;
    SWI_EACH_PAIR (world, body, pair) {
        for (uint32_t id = swi_pair_at(world, pair)->first_touch, next; id != SWI_NONE; id = next) {
            const swi_touch *touch = &table->touches.items[id];
            next = touch->link.next;
            if ((touch->flags & SWI_TOUCH_CHARACTER) && touch->pieces[0] == body) {
                swi_touch_remove(table, pair, id);
            }
        }
    }
}

bool swi_shapes_have_entered(const sw_world *world, uint32_t shape_a, uint32_t shape_b)
{
    uint32_t pair = swi_pair_find(world, shape_a, shape_b);
    return pair != SWI_NONE && (swi_pair_at(world, pair)->flags & SWI_PAIR_ENTERED);
}

sw_result swi_add_character_touch(sw_world *world, uint32_t body, const swi_character_touch *given)
{
    swi_contact contact = given->contact;
    assert(swi_is_character(world, body));
    assert(swi_shape_can_touch(world, contact.shape_a) &&
           swi_shape_can_touch(world, contact.shape_b));
    SWI_TRY(swi_pairs_reserve(world, 1));
    if (swi_shape_at(world, contact.shape_a)->body > swi_shape_at(world, contact.shape_b)->body) {
        swi_contact_swap(&contact);
    }
    uint32_t pair = swi_pair_find_or_add(world, contact.shape_a, contact.shape_b);
    // A character adds its ground again in every step, and only the first time is an impact.
    if (given->may_hit || !(swi_pair_at(world, pair)->flags & SWI_PAIR_ENTERED)) {
        swi_pair_add_impact(world, pair, &contact, given->may_hit);
    }
    if (!given->is_brief) {
        swi_touch touch = {.pieces = {body, SWI_NONE},
                           .shapes = {contact.shape_a, contact.shape_b},
                           .flags = SWI_TOUCH_CONFIRMED | SWI_TOUCH_CHARACTER};
        swi_touch_add(world->pairs, pair, touch);
    }
    return SW_OK;
}
