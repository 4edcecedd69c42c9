// A character lists its touches afresh after each step. A touch is a hit only if its surface is
// new: the character touched nothing of that body with about that normal a step ago. So running
// into a wall is a hit while standing on the same map, and pushing on against it is not.
#include "character/touches.h"

#include "character/nudge.h"
#include "contact/pairs.h"
#include "world/body.h"
#include "world/ignores.h"

typedef struct listed_touch {
    swi_contact contact; ///< Shape B is the character's.
    bool was_run_into;   ///< By a move.
    bool is_low_edge;    ///< Its normal may be steep, but it is ground.
} listed_touch;

/// One touch for each surface between two shapes.
typedef struct touch_list {
    uint32_t count;
    listed_touch items[SWI_MAX_OBSTACLES + SWI_MAX_MOVE_HITS + 1]; ///< One more for the ground.
} touch_list;

// The listed touch on the same surface, or NULL.
static listed_touch *find_touch(touch_list *list, const swi_contact *contact)
{
    for (uint32_t i = 0; i < list->count; i++) {
        const swi_contact *listed = &list->items[i].contact;
        if (listed->shape_a == contact->shape_a && listed->shape_b == contact->shape_b &&
            swi_face_same_way(listed->normal, contact->normal)) {
            return &list->items[i];
        }
    }
    return NULL;
}

static listed_touch *list_contact(touch_list *list, swi_contact contact)
{
    listed_touch *touch = find_touch(list, &contact);
    if (!touch) {
        assert(list->count < SWI_LENGTH(list->items));
        touch = &list->items[list->count++];
        *touch = (listed_touch){.contact = contact};
    }
    return touch;
}

// For shapes that were remembered, and may have been destroyed or made triggers since.
static bool can_still_touch(const sw_world *world, uint32_t body, uint32_t own, swi_shape_ref other)
{
    return swi_shape_can_touch(world, own) && swi_shape_at(world, own)->body == body &&
           swi_shape_ref_body(world, other) != SWI_NONE && !swi_is_trigger(world, other.index) &&
           swi_shape_at(world, other.index)->body != body;
}

static void list_touches(const swi_walker *walker, touch_list *list)
{
    const swi_mover *mover = &walker->mover;
    const sw_world *world = mover->world;
    swi_obstacles touches;
    swi_mover_collide(mover, walker->position, swi_mover_reach(mover), &touches);
    for (uint32_t i = 0; i < touches.count; i++) {
        const swi_obstacle *touch = &touches.items[i];
        // On its way up through a one-way shape it comes level with the top, but does not land.
        if (!(walker->character.status & SWI_CHARACTER_LEAVING) ||
            !(swi_shape_at(world, touch->shape)->flags & SW_SHAPE_ONE_WAY)) {
            listed_touch *listed =
                list_contact(list, (swi_contact){touch->shape, touch->own_shape, touch->point,
                                                 touch->normal, .separation = touch->distance});
            listed->is_low_edge |=
                !walker->top_down && !swi_is_walkable(walker, touch->normal) &&
                swi_is_low_edge(walker, touch, walker->position, walker->character.def.step_offset);
        }
    }
    const swi_ground *ground = &walker->character.ground;
    if (can_still_touch(world, mover->body, ground->own.index, ground->other)) {
        list_contact(list, (swi_contact){ground->other.index, ground->own.index, ground->point,
                                         ground->normal, .separation = 0});
    }
    for (uint32_t i = 0; i < list->count; i++) {
        swi_contact *contact = &list->items[i].contact;
        uint32_t other = swi_shape_at(world, contact->shape_a)->body;
        contact->relative_velocity = swg_sub(swi_point_velocity(world, mover->body, contact->point),
                                             swi_point_velocity(world, other, contact->point));
    }
}

void swi_character_note_velocities(const sw_world *world, swi_character *character)
{
    for (uint32_t i = 0; i < character->hit_count; i++) {
        const swi_move_hit *hit = &character->hits[i];
        uint32_t other = swi_shape_ref_body(world, hit->other);
        if (other != SWI_NONE) {
            character->hit_velocities[i] = swi_point_velocity(world, other, hit->point);
        }
    }
}

// A top-down character on a platform is grounded too, but meets no ledges.
static bool is_on_foot(const swi_walker *walker)
{
    return !walker->top_down && (walker->character.flags & SW_CHARACTER_GROUNDED);
}

// A ledge that the character has climbed was met from the side, but is ground now. So stairs raise
// no hits.
static listed_touch *list_hit(const swi_walker *walker, const swi_move_hit *hit, touch_list *list)
{
    const swi_character *character = &walker->character;
    swi_contact contact = {hit->other.index, hit->own.index, hit->point, hit->normal,
                           .separation = 0};
    if (is_on_foot(walker) && !swi_is_walkable(walker, hit->normal) &&
        swi_rise(walker, swg_sub(hit->point, character->ground.point)) <= walker->mover.tolerance &&
        !find_touch(list, &contact)) {
        contact.normal = walker->mover.up;
    }
    return list_contact(list, contact);
}

// Adds the hits on bodies that are `pushed`, or on those that are not. Their speed is that of the
// displacement that the game asked for.
static void list_hits(const swi_walker *walker, bool pushed, touch_list *list)
{
    const sw_world *world = walker->mover.world;
    const swi_character *character = &walker->character;
    for (uint32_t i = 0; i < character->hit_count; i++) {
        const swi_move_hit *hit = &character->hits[i];
        uint32_t other = swi_shape_ref_body(world, hit->other);
        if (swi_character_pushes(world, character, other) != pushed ||
            swi_shape_ref_body(world, hit->own) == SWI_NONE ||
            !can_still_touch(world, character->body, hit->own.index, hit->other) ||
            !swi_shapes_meet(world, hit->own.index, hit->other.index)) {
            continue;
        }
        listed_touch *touch = list_hit(walker, hit, list);
        touch->was_run_into = true;
        // A dynamic body has been pushed since, and may be as fast as the character by now.
        sw_vec2 velocity = swi_is_dynamic(world, other)
                               ? character->hit_velocities[i]
                               : swi_point_velocity(world, other, hit->point);
        touch->contact.relative_velocity =
            swg_sub(swg_scale(hit->displacement, 1 / world->dt), velocity);
    }
}

// ---- Which touches are hits ----

static swi_surface surface_of(const swi_walker *walker, const listed_touch *touch)
{
    uint32_t body = swi_shape_at(walker->mover.world, touch->contact.shape_a)->body;
    return (swi_surface){swi_is_static(walker->mover.world, body) ? SWI_NONE : body,
                         touch->is_low_edge ? walker->mover.up : touch->contact.normal};
}

// All ground counts as one surface, so walking from one slope onto another is no hit.
static bool has_surface(const swi_walker *walker, const swi_character *character,
                        swi_surface surface)
{
    for (uint32_t i = 0; i < character->surface_count; i++) {
        const swi_surface *known = &character->surfaces[i];
        if (known->body == surface.body &&
            (swi_face_same_way(known->normal, surface.normal) ||
             (swi_is_walkable(walker, known->normal) && swi_is_walkable(walker, surface.normal)))) {
            return true;
        }
    }
    return false;
}

// The walker still has the last step's surfaces.
static bool is_new(const swi_walker *walker, const swi_contact *contact, swi_surface surface)
{
    const sw_world *world = walker->mover.world;
    if (walker->character.surface_count == SWI_NONE) {
        return !swi_shapes_have_entered(world, contact->shape_a, contact->shape_b);
    }
    return !has_surface(walker, &walker->character, surface);
}

// For something that a move has only come up to. It would not stop the next move if it is a corner
// hidden in a flush floor or wall, a ledge low enough to step onto, or a ceiling's corner that a
// nudge will pass.
static bool would_stop(const swi_walker *walker, const swi_contact *contact)
{
    const swi_mover *mover = &walker->mover;
    const swi_character *character = &walker->character;
    swi_obstacle hit;
    if (!swi_mover_sweep(mover, walker->position, swg_neg(contact->normal),
                         2 * swi_mover_reach(mover), &hit)) {
        return true;
    }
    float height = swi_obstacle_extent(mover, &hit, walker->position, mover->up) +
                   swi_mover_extent(mover, swg_neg(mover->up));
    bool is_ledge = is_on_foot(walker) && !swi_is_walkable(walker, hit.normal) &&
                    height <= character->def.step_offset;
    return swi_face_same_way(hit.normal, contact->normal) && !is_ledge &&
           !swi_would_pass_ceiling(walker, &hit);
}

// Decides whether the touch may be a hit, and adds its surface to the character's.
static bool meet_surface(const swi_walker *walker, swi_character *character,
                         const listed_touch *touch)
{
    const swi_contact *contact = &touch->contact;
    swi_surface surface = surface_of(walker, touch);
    bool is_hit = swi_approach_speed(contact) > walker->mover.world->settings.hit_threshold &&
                  is_new(walker, contact, surface);
    if (is_hit && !touch->was_run_into && !would_stop(walker, contact)) {
        // It stays new, in case the next move does run into it.
        return false;
    }
    if (character->surface_count < SWI_MAX_SURFACES && !has_surface(walker, character, surface)) {
        character->surfaces[character->surface_count++] = surface;
    }
    return is_hit;
}

sw_result swi_character_update_touches(sw_world *world, swi_character *character)
{
    swi_walker walker;
    swi_walker_begin(&walker, world, character);
    walker.mover.after_step = true;
    walker.mover.passes = NULL;
    touch_list list;
    list.count = 0;
    list_touches(&walker, &list);
    // A pushed body ends each step a little ahead of the character, but counts as touching for as
    // long as it is pushed. Any other hit that is not listed yet has ended already.
    uint32_t touching = list.count;
    list_hits(&walker, true, &list);
    uint32_t lasting = list.count;
    list_hits(&walker, false, &list);

    swi_remove_character_touches(world, character->body);
    character->surface_count = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        swi_character_touch touch = {list.items[i].contact, .is_brief = i >= lasting,
                                     .may_hit = meet_surface(&walker, character, &list.items[i])};
        SWI_TRY(swi_add_character_touch(world, character->body, &touch));
    }
    character->hit_count = 0;
    // What it ran into, and does not touch, must be forgotten in the next step. So look again.
    if (list.count == touching) {
        character->status &= ~(uint32_t)SWI_CHARACTER_MOVED;
    }
    return SW_OK;
}
