// Before a step, each body that moves is a "seeker". It is swept along the path that its velocity
// would give it, and the callback is asked about each flagged pair that is near or would meet. Such
// a forecast can be wrong both ways. An encounter that it missed is not solved, so the guard, a
// bullet's sweep or the next step finds it. One that does not happen raises no event, since each
// new veto is checked against the paths that the bodies really took.
#include "continuous/forecast.h"

#include "contact/ghosts.h"
#include "contact/pairs.h"
#include "contact/vetoes.h"
#include "continuous/encounters.h"
#include "continuous/flight.h"
#include "query/index.h"
#include "world/body.h"

#include <string.h>

// In radians. A sweep turns the short way, so it must stay under half a turn.
#define LONGEST_TURN 3.0f

/// An encounter of a piece of a dynamic body with a part, which is its shape A.
typedef struct swi_foreseen {
    swi_encounter encounter;
    uint32_t piece;
    swi_found part;
    sw_primitive primitive; ///< The part's.
} swi_foreseen;

static bool is_seeker(const sw_world *world, uint32_t body)
{
    return swi_is_marked(swi_vetoes_seekers(world), body);
}

static swg_sweep expected_path(const sw_world *world, uint32_t body)
{
    swg_sweep path = swi_still_sweep(world, body);
    if (!is_seeker(world, body) || swi_is_asleep(world, body)) {
        return path;
    }
    const swi_motion *motion = swi_motion_at(world, body);
    float fastest = LONGEST_TURN / world->dt;
    swi_twist twist = {swg_add_scaled(motion->velocity, swi_free_fall(world, body), world->dt),
                       swg_clamp(motion->angular_velocity, -fastest, fastest)};
    path.center = swi_body_mass(world, body).center;
    path.to = swi_pose_after(&path, twist, world->dt);
    return path;
}

static sw_aabb expected_box(const sw_world *world, uint32_t body, const swg_sweep *path)
{
    return swg_aabb_grow(swi_swept_box(world, body, path), SWI_PARTED * world->meter);
}

static bool has_flagged_shape(const sw_world *world, uint32_t body)
{
    SWI_EACH_SHAPE (world, body, shape) {
        if (swi_shape_at(world, shape)->flags & SW_SHAPE_PRE_SOLVE) {
            return true;
        }
    }
    return false;
}

typedef struct seeker {
    sw_world *world;
    swi_forecast *forecast;
    uint32_t body;
    bool is_flagged;
    swg_sweep path;
    sw_result result;
} seeker;

// As in keep_contact(), the poses of a step ago count too, since a fast landing may be deep by now.
static bool one_way_holds(const sw_world *world, const swi_moving_part *piece,
                          const swi_moving_part *part, sw_vec2 normal)
{
    const swg_sweep earlier[] = {swi_step_sweep(world, piece->part->body),
                                 swi_step_sweep(world, part->part->body)};
    return swi_strike_holds(world, piece->part, &piece->path, part->part, &part->path, normal) ||
           swi_strike_holds(world, piece->part, &earlier[0], part->part, &earlier[1], normal);
}

// The piece's velocity less the part's.
static sw_vec2 relative_velocity(const sw_world *world, const swi_moving_part *piece,
                                 const swi_moving_part *part, float fraction, sw_vec2 point)
{
    return swg_sub(swi_velocity_at_pose(world, piece->part->body,
                                        swg_sweep_pose(&piece->path, fraction), point),
                   swi_velocity_at_pose(world, part->part->body,
                                        swg_sweep_pose(&part->path, fraction), point));
}

// A plank may rest on one corner while the other comes down. Of the points that touch by the end of
// the step, this gives the contact the fastest.
static void take_fastest_point(const sw_world *world, const swi_moving_part *piece,
                               const swi_moving_part *part, swi_contact *contact)
{
    float swing = swi_swing_of(piece->part->primitive, &piece->path) +
                  swi_swing_of(part->part->primitive, &part->path);
    float near = SWI_PARTED * world->meter;
    if (swing <= SWI_SLOP * world->meter) {
        return;
    }
    swg_manifold manifold =
        swg_collide(part->part->primitive, part->path.from, piece->part->primitive,
                    piece->path.from, near + 2 * swing, SWI_SLOP * world->meter);
    for (uint32_t i = 0; i < manifold.count; i++) {
        swi_contact other = *contact;
        other.point = swg_add(part->path.from.position, manifold.points[i].offset);
        other.separation = manifold.points[i].separation;
        other.relative_velocity = relative_velocity(world, piece, part, 0, other.point);
        float speed = swi_approach_speed(&other);
        if (speed > swi_approach_speed(contact) && other.separation <= near + speed * world->dt) {
            *contact = other;
        }
    }
}

static sw_result foresee(const seeker *s, const swi_moving_part *piece, const swi_moving_part *part)
{
    const sw_world *world = s->world;
    swi_encounter found;
    if (!swi_may_strike(world, piece->part, &piece->path, part->part, &part->path) ||
        !swi_parts_meet(world, part, piece, SWI_PARTED * world->meter, &found) ||
        !one_way_holds(world, piece, part, found.contact.normal)) {
        return SW_OK;
    }
    found.cell = part->part->cell;
    found.contact.relative_velocity =
        relative_velocity(world, piece, part, found.fraction, found.contact.point);
    if (found.fraction == 0) {
        take_fastest_point(world, piece, part, &found.contact);
    }
    return SWI_APPEND(
        SWI_HEAP(world), s->forecast->encounters,
        (swi_foreseen){found, piece->part->piece, *part->part, *part->part->primitive});
}

static bool try_part(void *context, const swi_found *part)
{
    seeker *s = context;
    const sw_world *world = s->world;
    SWI_EACH_SHAPE (world, s->body, shape) {
        if (!swi_needs_verdict(world, shape, part->shape) || swi_is_trigger(world, part->shape)) {
            continue;
        }
        const swi_moving_part other = {part, expected_path(world, part->body)};
        SWI_EACH_PIECE (world, shape, id) {
            sw_primitive primitive;
            swi_found piece = swi_found_piece(world, id, &primitive);
            const swi_moving_part own = {&piece, s->path};
            if (s->result == SW_OK && swi_is_solid_piece(world, id)) {
                s->result = swi_is_dynamic(world, s->body) ? foresee(s, &own, &other)
                                                           : foresee(s, &other, &own);
            }
        }
    }
    return s->result == SW_OK;
}

static bool try_piece(seeker *s, uint32_t piece)
{
    sw_primitive primitive;
    swi_found part = swi_found_piece(s->world, piece, &primitive);
    return try_part(s, &part);
}

static bool try_piece_at_rest(void *context, uint32_t piece)
{
    seeker *s = context;
    const swi_piece *record = swi_piece_at(s->world, piece);
    bool is_flagged = swi_shape_at(s->world, record->shape)->flags & SW_SHAPE_PRE_SOLVE;
    return is_seeker(s->world, record->body) || !(s->is_flagged || is_flagged) ||
           try_piece(s, piece);
}

// Two flagged seekers find each other, and the one with the higher id gives way.
static bool try_flagged_seeker(void *context, uint32_t body)
{
    seeker *s = context;
    if (s->is_flagged && body <= s->body) {
        return true;
    }
    SWI_EACH_SHAPE (s->world, body, shape) {
        SWI_EACH_PIECE (s->world, shape, piece) {
            if (swi_is_solid_piece(s->world, piece) && !try_piece(s, piece)) {
                return false;
            }
        }
    }
    return true;
}

static sw_result seek(sw_world *world, swi_forecast *forecast, uint32_t body)
{
    seeker s = {world, forecast, body, has_flagged_shape(world, body), expected_path(world, body),
                SW_OK};
    sw_aabb box = expected_box(world, body, &s.path);
    if (swi_forest_in_box(swi_index_current(world), 0, box, try_piece_at_rest, &s) &&
        swi_forest_in_box(&forecast->forest, 0, box, try_flagged_seeker, &s) &&
        swi_is_dynamic(world, body)) {
        swi_visit_tiles(world, box, try_part, &s);
    }
    return s.result;
}

static sw_result list_seekers(sw_world *world, swi_forest *flagged)
{
    SWI_TRY(swi_forest_reserve(SWI_HEAP(world), flagged, swi_body_capacity(world)));
    for (uint32_t body = 0; body < swi_body_slot_count(world); body++) {
        if (swi_is_enabled(world, body) && swi_is_awake(world, body) &&
            !swi_is_character(world, body)) {
            swi_mark(swi_vetoes_seekers(world), body);
        }
        if (is_seeker(world, body) && has_flagged_shape(world, body)) {
            swg_sweep path = expected_path(world, body);
            swi_forest_put(flagged, SWI_TREE_MOVABLE, body, swi_swept_box(world, body, &path));
        } else {
            swi_forest_remove(flagged, body);
        }
    }
    swi_forest_commit(flagged);
    return SW_OK;
}

// An integer in the order of the float.
static uint32_t rank_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

// Earliest first, and then fastest. Ids settle a tie, so the order of the search does not. The
// indices end up in the low halves of `order`, which has room for twice their number.
static void sort_encounters(const swi_forecast *forecast, uint64_t *order)
{
    enum {
        KEYS = 7
    };
    uint32_t count = forecast->encounters.count;
    for (int key = KEYS - 1; key >= 0; key--) {
        for (uint32_t i = 0; i < count; i++) {
            uint32_t index = key == KEYS - 1 ? i : (uint32_t)order[i];
            const swi_foreseen *it = &forecast->encounters.items[index];
            const uint32_t keys[KEYS] = {rank_of(it->encounter.fraction),
                                         ~rank_of(swi_approach_speed(&it->encounter.contact)),
                                         it->piece,
                                         it->part.shape,
                                         it->part.piece,
                                         (uint32_t)it->part.cell.row,
                                         (uint32_t)it->part.cell.column};
            order[i] = swi_key(keys[key], index);
        }
        swi_sort_by_high_half(order, order + count, count);
    }
}

// A veto bares the sides that its shape hid, so this depends on the verdicts before it.
static bool is_ghost(const sw_world *world, const swi_foreseen *it)
{
    sw_primitive primitive;
    swi_found piece = swi_found_piece(world, it->piece, &primitive), part = it->part;
    swg_sweep path = expected_path(world, piece.body);
    part.primitive = &it->primitive;
    return swi_is_ghost_strike(world, &part, &piece, path.from, swi_sweep_travel(&path),
                               it->encounter.contact.normal);
}

sw_result swi_foresee_encounters(sw_world *world, swi_forecast *forecast)
{
    swi_end_parted_vetoes(world);
    SWI_TRY(list_seekers(world, &forecast->forest));
    const swi_ids *seekers = &swi_vetoes_seekers(world)->list;
    forecast->encounters.count = 0;
    for (uint32_t i = 0; i < seekers->count; i++) {
        SWI_TRY(seek(world, forecast, seekers->items[i]));
    }
    uint32_t count = forecast->encounters.count;
    if (count == 0) {
        return SW_OK;
    }
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->scratch, 2 * sizeof(uint64_t) * count));
    uint64_t *order = (uint64_t *)world->scratch.items;
    sort_encounters(forecast, order);
    for (uint32_t i = 0; i < count; i++) {
        const swi_foreseen *it = &forecast->encounters.items[(uint32_t)order[i]];
        if (swi_vetoes_would_ask(world, &it->encounter) && !is_ghost(world, it)) {
            swi_vetoes_ask(world, it->encounter);
        }
    }
    return swi_vetoes_result(world);
}

void swi_forecast_free(const sw_allocator *heap, swi_forecast *forecast)
{
    SWI_FREE(heap, forecast->encounters);
    swi_forest_free(heap, &forecast->forest);
}
