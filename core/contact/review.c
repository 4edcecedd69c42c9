// Updates pairs for what the game changed between steps. Exit events are made at once, while their
// shapes can still be named, and wait in `pending_exits` for the next step.
#include "contact/pairs.h"

#include "contact/one_way.h"
#include "contact/table.h"
#include "world/body.h"
#include "world/ignores.h"
#include "world/shape.h"

uint32_t swi_touching_pair_count(const sw_world *world)
{
    return world->pairs ? world->pairs->entered_count : 0;
}

uint32_t swi_pairs_count(const sw_world *world, uint32_t body)
{
    uint32_t count = 0;
    SWI_EACH_PAIR (world, body, pair) {
        count++;
    }
    return count;
}

static void wake_pair(sw_world *world, uint32_t pair)
{
    swi_body_wake(world, swi_pair_at(world, pair)->tie.bodies[0]);
    swi_body_wake(world, swi_pair_at(world, pair)->tie.bodies[1]);
}

static void exit_unless_touching(sw_world *world, uint32_t pair)
{
    if (!swi_pair_is_touching(world->pairs, pair)) {
        swi_pair_exit(world, pair, &world->pending_exits);
    }
}

// ---- Bodies and shapes that go ----

void swi_pairs_forget_body(sw_world *world, uint32_t body)
{
    for (uint32_t pair; (pair = swi_body_at(world, body)->first_pair) != SWI_NONE;) {
        while (swi_pair_at(world, pair)->first_touch != SWI_NONE) {
            swi_touch_remove(world->pairs, pair, swi_pair_at(world, pair)->first_touch);
            wake_pair(world, pair);
        }
        swi_pair_exit(world, pair, &world->pending_exits);
    }
}

// A shape has no list of its touches, since every contact would pay for that. Instead a body's
// touches are grouped by shape when it first loses one, which serves until the next step: nothing
// adds a touch before then. A shape's group holds swi_key(pair, touch), and swi_key(pair, SWI_NONE)
// if the pair's exit would name the shape. This key holds the number of the body's pairs.
static uint64_t body_key(uint32_t body)
{
    return swi_key(1, body);
}

static sw_result group_by_shape(sw_world *world, uint32_t body)
{
    swi_pairs *table = world->pairs;
    size_t values = 1;
    uint32_t pairs = 0;
    SWI_EACH_PAIR (world, body, pair) {
        pairs++;
        SWI_EACH_TOUCH (table, pair, id) {
            values++;
        }
    }
    SWI_TRY(swi_groups_reserve(SWI_HEAP(world), &table->by_shape, values + pairs));
    SWI_EACH_PAIR (world, body, pair) {
        int side = swi_pair_at(world, pair)->tie.bodies[1] == body;
        swi_groups_add(&table->by_shape, swi_pair_at(world, pair)->shapes[side],
                       swi_key(pair, SWI_NONE));
        SWI_EACH_TOUCH (table, pair, id) {
            swi_groups_add(&table->by_shape, table->touches.items[id].shapes[side],
                           swi_key(pair, id));
        }
    }
    swi_groups_add(&table->by_shape, body_key(body), pairs);
    return SW_OK;
}

sw_result swi_pairs_prepare_to_forget(sw_world *world, uint32_t body, uint32_t *most_exits)
{
    *most_exits = 0;
    if (swi_body_at(world, body)->first_pair == SWI_NONE) {
        return SW_OK;
    }
    if (!swi_group_first(&world->pairs->by_shape, body_key(body))) {
        SWI_TRY(group_by_shape(world, body));
    }
    *most_exits = (uint32_t)swi_group_first(&world->pairs->by_shape, body_key(body))->value;
    return SW_OK;
}

static bool names_shape(const uint32_t shapes[2], uint32_t shape)
{
    return shapes[0] == shape || shapes[1] == shape;
}

// Once the pair has lost the shape's touches.
static void forget_in_pair(sw_world *world, uint32_t id, uint32_t shape, bool has_lost_touch)
{
    swi_pairs *table = world->pairs;
    swi_pair *pair = &table->pairs.items[id];
    if (!(pair->flags & SWI_ALIVE) || !(has_lost_touch || names_shape(pair->shapes, shape))) {
        return;
    }
    exit_unless_touching(world, id);
    // If the pair lasts, its exit event must name shapes that still exist.
    if (pair->first_touch != SWI_NONE && names_shape(pair->shapes, shape)) {
        pair->shapes[0] = table->touches.items[pair->first_touch].shapes[0];
        pair->shapes[1] = table->touches.items[pair->first_touch].shapes[1];
    }
}

void swi_pairs_forget_shape(sw_world *world, uint32_t shape)
{
    swi_pairs *table = world->pairs;
    uint32_t body = swi_shape_at(world, shape)->body;
    if (swi_body_at(world, body)->first_pair == SWI_NONE) {
        return;
    }
    assert(swi_group_first(&table->by_shape, body_key(body)));
    bool has_lost_touch = false;
    for (const swi_group_item *item = swi_group_first(&table->by_shape, shape), *next; item;
         item = next) {
        uint32_t pair = (uint32_t)(item->value >> 32), id = (uint32_t)item->value;
        if (id != SWI_NONE && (table->touches.items[id].flags & SWI_ALIVE)) {
            assert(names_shape(table->touches.items[id].shapes, shape));
            swi_touch_remove(table, pair, id);
            wake_pair(world, pair);
            has_lost_touch = true;
        }
        next = swi_group_next(&table->by_shape, item);
        if (!next || next->value >> 32 != pair) {
            forget_in_pair(world, pair, shape, has_lost_touch);
            has_lost_touch = false;
        }
    }
}

// ---- Changes of pieces, rules and place ----

// A provider's touch needs a dynamic body; a character's does not.
static bool is_forbidden(const sw_world *world, const swi_pair *pair, const swi_touch *touch)
{
    bool can_collide = (touch->flags & SWI_TOUCH_CHARACTER) ||
                       swi_is_dynamic(world, pair->tie.bodies[0]) ||
                       swi_is_dynamic(world, pair->tie.bodies[1]);
    return !can_collide || !swi_shapes_meet(world, touch->shapes[0], touch->shapes[1]);
}

// An edit of a long shape has woken what is near the change. But a convex piece may reach far
// beyond that, and what sleeps on its other end still has the same surface under it.
static bool is_only_patched(const sw_world *world, const swi_pair *pair, const swi_touch *touch)
{
    int side = swi_piece_is_obsolete(world, touch->pieces[1]);
    return !swi_piece_is_obsolete(world, touch->pieces[!side]) &&
           swi_is_reshapable(world, touch->shapes[side]) &&
           !swi_is_dynamic(world, pair->tie.bodies[side]) &&
           (swi_capabilities(world) & SW_CAP_SLEEP_CONTROL);
}

static bool is_kept_asleep(const sw_world *world, uint32_t body)
{
    return swi_motion_at(world, body)->flags & SWI_BODY_SLEEP_UNSENT;
}

// Returns whether that is new. The dirty set is the queue of keep_islands_asleep().
static bool keep_asleep(sw_world *world, uint32_t body)
{
    if (body == SWI_NONE || !swi_is_asleep(world, body) || !swi_is_enabled(world, body) ||
        is_kept_asleep(world, body)) {
        return false;
    }
    swi_body_keep_asleep(world, body);
    swi_dirty_body(world, body, 0);
    return true;
}

// An engine wakes a whole island when one body loses a contact, so all of it must be put back.
static void keep_islands_asleep(sw_world *world)
{
    const swi_ids *bodies = swi_dirty_ids(world, SWI_BODIES_TO_SEND);
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        for (uint32_t i = 0; i < bodies->count; i++) {
            uint32_t body = bodies->items[i];
            if (!is_kept_asleep(world, body)) {
                continue;
            }
            SWI_EACH_PAIR (world, body, pair) {
                has_spread |=
                    keep_asleep(world, swi_tie_other(&swi_pair_at(world, pair)->tie, body));
            }
            SWI_EACH_JOINT (world, body, joint) {
                has_spread |=
                    keep_asleep(world, swi_tie_other(&swi_joint_at(world, joint)->tie, body));
            }
        }
    }
}

// Returns whether it has kept a body asleep.
static bool review_pair(sw_world *world, uint32_t id, bool teleported)
{
    swi_pairs *table = world->pairs;
    const swi_pair *pair = swi_pair_at(world, id);
    bool changed = false, wakes = false;
    for (uint32_t t = table->pairs.items[id].first_touch, next; t != SWI_NONE; t = next) {
        swi_touch *touch = &table->touches.items[t];
        next = touch->link.next;
        bool lost = swi_touch_is_obsolete(world, touch);
        bool confirmed = touch->flags & SWI_TOUCH_CONFIRMED;
        bool forbidden = is_forbidden(world, pair, touch);
        wakes |= lost && !is_only_patched(world, pair, touch);
        if (forbidden ||
            (lost ? !confirmed : teleported && confirmed && swi_has_sunk_through(world, touch))) {
            swi_touch_remove(table, id, t);
            changed = true;
            wakes |= forbidden || !lost;
        } else if (lost) {
            swi_touch_carry(table, id, t);
            changed = true;
        }
    }
    if (!changed) {
        return false;
    }
    if (wakes) {
        wake_pair(world, id);
    }
    bool has_kept = !wakes && (keep_asleep(world, pair->tie.bodies[0]) ||
                               keep_asleep(world, pair->tie.bodies[1]));
    exit_unless_touching(world, id);
    return has_kept;
}

void swi_pairs_review(sw_world *world, uint32_t body, uint32_t changes)
{
    bool has_kept = false;
    for (uint32_t id = swi_body_at(world, body)->first_pair, next; id != SWI_NONE; id = next) {
        next = swi_tie_next(&swi_pair_at(world, id)->tie, body);
        if (changes & SWI_DIRTY_WAKE_NEIGHBORS) {
            wake_pair(world, id);
        }
        if (changes & (SWI_DIRTY_LOST_PIECES | SWI_DIRTY_FILTER | SWI_DIRTY_TELEPORTED)) {
            has_kept |= review_pair(world, id, changes & SWI_DIRTY_TELEPORTED);
        }
    }
    if (has_kept) {
        keep_islands_asleep(world);
    }
}
