#include "character/idle.h"

#include "base/mix.h"
#include "character/checksum.h"
#include "character/platform.h"
#include "character/walker.h"
#include "contact/checksum.h"
#include "contact/drops.h"
#include "query/nearby.h"
#include "tilemap/checksum.h"
#include "world/ignores.h"
#include "world/push.h"
#include "world/shape.h"

// How far a standing character looks: its casts reach 8 skins ahead (mover.c), and judge a join by
// the static shapes within 3 cm of there (query/joins.c).
#define MARGIN 0.04f ///< In metres.
#define MARGIN_SKINS 8

enum {
    BUSY = SWI_CHARACTER_MOVED | SWI_CHARACTER_PLACED, ///< With either, it cannot be idle.
};

// ---- Marking characters dirty ----

static void mark_all_dirty(sw_world *world)
{
    for (uint32_t i = 0; i < swi_character_count(world); i++) {
        world->characters->all.items[i].status |= SWI_CHARACTER_DIRTY;
    }
}

void swi_characters_mark_edits(sw_world *world)
{
    if (swi_character_count(world) == 0) {
        return;
    }
    uint64_t cells = swi_tilemaps_checksum(world);
    if (cells != world->characters->cells || swi_was_edited(world) || swi_has_drops(world)) {
        mark_all_dirty(world);
    }
    world->characters->cells = cells;
}

static bool mark_owner_dirty(void *context, uint32_t piece)
{
    const sw_world *world = context;
    swi_character *character = swi_character_of(world, swi_piece_at(world, piece)->body);
    if (character) {
        character->status |= SWI_CHARACTER_DIRTY;
    }
    return true;
}

// Only its new place is searched. Characters near its old place are still dirty from its arrival.
static void mark_neighbors_dirty(sw_world *world, uint32_t body)
{
    SWI_EACH_SHAPE (world, body, shape) {
        if (!swi_is_trigger(world, shape)) {
            sw_aabb box = swg_aabb_grow(swi_shape_bounds(world, shape), SWI_PARTED * world->meter);
            swi_visit_pieces(world, box, mark_owner_dirty, world);
        }
    }
}

static uint32_t count_idle(const sw_world *world)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < swi_character_count(world); i++) {
        count += !(world->characters->all.items[i].status & (BUSY | SWI_CHARACTER_DIRTY));
    }
    return count;
}

// Each moving body costs one search, and so does each dirty character. So once there have been as
// many moving bodies as idle characters, it is cheaper to mark them all.
void swi_characters_mark_motion(sw_world *world)
{
    bool is_all_still = world->moved.count == 0 && swi_push_count(world) == 0;
    uint32_t searches_left = is_all_still ? 0 : count_idle(world);
    if (searches_left == 0) {
        return;
    }
    uint32_t listed = world->moved.count;
    if (listed > searches_left) {
        mark_all_dirty(world);
        return;
    }
    // The bodies that follow a target are not in the moved list yet.
    for (uint32_t i = 0; i < listed + swi_push_count(world); i++) {
        uint32_t body = i < listed ? swi_handle_index(world->moved.items[i].body.bits)
                                   : swi_push_at(world, i - listed)->body;
        if (i >= listed && !swi_push_has_target(swi_push_at(world, i - listed))) {
            continue;
        }
        if (searches_left-- == 0) {
            mark_all_dirty(world);
            return;
        }
        mark_neighbors_dirty(world, body);
    }
}

// ---- The surroundings ----

// Round all that the work after a step can read, for a character that overlaps nothing.
static sw_aabb surrounding_box(const sw_world *world, const swi_character *character)
{
    float skin = swg_max(character->def.skin_width, SWI_SLOP * world->meter);
    swi_mover mover = swi_mover_make(world, character->body, world->settings.up, skin);
    return swg_aabb_grow(swi_mover_bounds(&mover, swi_body_pose(world, character->body).position),
                         MARGIN * world->meter + MARGIN_SKINS * mover.skin);
}

static bool mark_owner_busy(void *context, uint32_t piece)
{
    const sw_world *world = context;
    swi_character *character = swi_character_of(world, swi_piece_at(world, piece)->body);
    if (character) {
        character->status |= SWI_CHARACTER_MOVED | SWI_CHARACTER_DIRTY;
        character->surroundings = 0;
    }
    return true;
}

void swi_character_mark_passed(sw_world *world, const swi_character *character, sw_vec2 from)
{
    sw_vec2 to = swi_body_pose(world, character->body).position;
    if (swi_character_count(world) > 1 && !swg_equal(from, to)) {
        sw_aabb box = surrounding_box(world, character);
        swi_visit_pieces(world, swg_aabb_union(box, swg_aabb_shift(box, swg_sub(from, to))),
                         mark_owner_busy, world);
    }
}

typedef struct surroundings {
    const sw_world *world;
    uint32_t body;
    uint64_t hash;
    bool has_movable; ///< Another body there is not static.
    bool has_moved;   ///< One of those moved in this step.
} surroundings;

static uint64_t hash_found(const sw_world *world, uint32_t body, const swi_found *found)
{
    const swi_shape *shape = swi_shape_at(world, found->shape);
    const sw_primitive *primitive = found->primitive;
    const swi_character *other = swi_character_of(world, found->body);
    sw_pose pose = swi_body_pose(world, found->body);
    uint64_t hash = swi_mix_pair(swi_seed("near"), found->shape, shape->generation);
    hash = swi_mix_pair(hash, shape->flags & SWI_PUBLIC_FLAGS, swi_body_type(world, found->body));
    hash = swi_mix_pair(hash, primitive->kind, other ? swi_ground_body(world, other) : SWI_NONE);
    hash = swi_mix_words(hash, &pose, sizeof pose);
    hash = swi_mix_words(hash, &primitive->radius, sizeof primitive->radius);
    hash = swi_mix_words(hash, primitive->points, primitive->count * sizeof(sw_vec2));
    // A plane has only one point, and faces the way of its normal.
    if (primitive->kind == SW_PRIMITIVE_PLANE) {
        hash = swi_mix_words(hash, primitive->normals, sizeof(sw_vec2));
    }
    if (shape->flags & SW_SHAPE_ONE_WAY) {
        hash = swi_mix_words(hash, &shape->one_way_up, sizeof shape->one_way_up);
        hash = swi_mix(hash, swi_is_dropping(world, body, found->shape));
    }
    SWI_EACH_SHAPE (world, body, own) {
        hash = swi_mix(hash, swi_shapes_meet(world, own, found->shape));
    }
    return hash;
}

// The character's own shapes are among those found. The hashes are added up, so the order of visits
// does not matter.
static bool add_to_hash(void *context, const swi_found *found)
{
    surroundings *nearby = context;
    const sw_world *world = nearby->world;
    if (swi_is_trigger(world, found->shape)) {
        return true;
    }
    if (found->body != nearby->body && !swi_is_static(world, found->body)) {
        nearby->has_movable = true;
        nearby->has_moved = swi_has_moved(world, found->body);
    }
    nearby->hash += hash_found(world, nearby->body, found);
    return !nearby->has_moved;
}

// The checksum leaves out its surfaces, as a save does.
static uint64_t hash_own_state(const sw_world *world, const swi_character *character)
{
    uint64_t hash =
        swi_character_hash(character) + swi_character_touches_hash(world, character->body);
    hash = swi_mix(hash, character->surface_count);
    if (character->surface_count != SWI_NONE) {
        hash = swi_mix_words(hash, character->surfaces,
                             character->surface_count * sizeof(swi_surface));
    }
    return swi_mix_words(hash, &world->settings.up, sizeof world->settings.up);
}

static surroundings survey(const sw_world *world, const swi_character *character)
{
    uint32_t body = character->body;
    surroundings nearby = {.world = world, .body = body, .hash = hash_own_state(world, character)};
    swi_visit_box(world, surrounding_box(world, character), add_to_hash, &nearby);
    return nearby;
}

// Returns false, since the character is then not idle.
static bool forget_surroundings(swi_character *character)
{
    character->surroundings = 0;
    character->status |= SWI_CHARACTER_DIRTY;
    return false;
}

bool swi_character_is_idle(const sw_world *world, swi_character *character)
{
    // Platforms are triggers, which neither make it dirty nor are in the hash.
    if ((character->status & BUSY) ||
        (swi_is_top_down(character) && swi_platform_changed(world, character))) {
        return forget_surroundings(character);
    }
    if (!(character->status & SWI_CHARACTER_DIRTY)) {
        return true;
    }
    // Moving ground may have left the surroundings within the step.
    uint32_t ground = swi_ground_body(world, character);
    if (ground != SWI_NONE && swi_has_moved(world, ground)) {
        return forget_surroundings(character);
    }
    surroundings nearby = survey(world, character);
    if (nearby.has_moved) {
        return forget_surroundings(character);
    }
    bool unchanged = nearby.hash == character->surroundings;
    character->surroundings = nearby.hash;
    // A drop can end with this step, which marks nothing.
    if (unchanged && !nearby.has_movable && !swi_has_drops(world)) {
        character->status &= ~(uint32_t)SWI_CHARACTER_DIRTY;
    }
    return unchanged;
}

static bool overlaps_anything(const sw_world *world, const swi_character *character)
{
    swi_walker walker;
    swi_walker_begin(&walker, world, character);
    walker.mover.after_step = true;
    walker.mover.ignores_initial_overlap = false;
    walker.mover.passes = NULL;
    swi_obstacles overlaps;
    swi_mover_collide(&walker.mover, walker.position, -walker.mover.tolerance, &overlaps);
    return overlaps.count > 0;
}

// One that overlaps something looks for ways out far beyond its surroundings.
void swi_character_note_work(const sw_world *world, swi_character *character)
{
    if (character->surroundings && (survey(world, character).hash != character->surroundings ||
                                    overlaps_anything(world, character))) {
        character->surroundings = 0;
    }
}
