#include "continuous/encounters.h"

#include "contact/pairs.h"
#include "contact/vetoes.h"
#include "continuous/flight.h"
#include "query/index.h"
#include "world/body.h"
#include "world/ignores.h"
#include "world/waypoints.h"

// ---- Two parts ----

bool swi_parts_meet(const sw_world *world, const swi_moving_part *a, const swi_moving_part *b,
                    float margin, swi_encounter *out)
{
    const sw_primitive *first = a->part->primitive, *second = b->part->primitive;
    swi_moving_box bounds = swi_moving_box_of(first, &a->path);
    bounds.box =
        swi_pad_for_rounding(world, swg_aabb_grow(bounds.box, margin), a->path.from.position);
    if (swi_boxes_meet_at(bounds, swi_moving_box_of(second, &b->path)) > 1) {
        return false;
    }
    swg_gap gap = swg_distance(first, a->path.from, second, b->path.from);
    swg_hit hit = {0, gap.point, gap.normal};
    float slop = SWI_SLOP * world->meter;
    if (gap.distance > margin) {
        if (!swg_time_of_impact(first, &a->path, second, &b->path, slop, slop, &hit)) {
            return false;
        }
        gap.distance = 0;
    }
    *out = (swi_encounter){
        {a->part->shape, b->part->shape, hit.point, hit.normal, .separation = gap.distance},
        .fraction = hit.fraction};
    return true;
}

sw_vec2 swi_velocity_at_pose(const sw_world *world, uint32_t body, sw_pose pose, sw_vec2 point)
{
    const swi_motion *motion = swi_motion_at(world, body);
    sw_vec2 arm = swg_sub(point, swg_to_world(pose, swi_body_mass(world, body).center));
    return swg_add_scaled(motion->velocity, swg_perp(arm), motion->angular_velocity);
}

bool swi_strike_is_vetoed(sw_world *world, const swi_strike *strike, float time, sw_pose piece_pose,
                          sw_pose part_pose)
{
    const swi_found *part = &strike->part, *piece = &strike->piece;
    if (!swi_needs_verdict(world, part->shape, piece->shape)) {
        return false;
    }
    sw_vec2 velocity = swg_sub(swi_velocity_at_pose(world, piece->body, piece_pose, strike->point),
                               swi_velocity_at_pose(world, part->body, part_pose, strike->point));
    swi_contact contact = {part->shape, piece->shape, strike->point, strike->normal,
                           .relative_velocity = velocity};
    return swi_vetoes_ask(world, (swi_encounter){contact, part->cell, time});
}

// ---- The shapes of one veto ----

typedef struct veto_search {
    const sw_world *world;
    const swi_encounter *vetoed;
    swi_moving_part piece; ///< Of a dynamic body.
    swg_sweep other_path;
    uint32_t other_shape;
    float margin;
    /// From the other shape to the piece's. Its fraction is 2 if there is none.
    swi_encounter first;
} veto_search;

static bool try_vetoed_part(void *context, const swi_found *part)
{
    veto_search *s = context;
    swi_encounter found;
    const swi_moving_part other = {part, s->other_path};
    if (part->shape == s->other_shape && part->cell.column == s->vetoed->cell.column &&
        part->cell.row == s->vetoed->cell.row &&
        swi_parts_meet(s->world, &other, &s->piece, s->margin, &found) &&
        found.fraction < s->first.fraction) {
        s->first = found;
    }
    return s->first.fraction > 0;
}

static void try_vetoed_piece(veto_search *s)
{
    const sw_world *world = s->world;
    if (swi_is_tile_kind(world, s->other_shape)) {
        sw_aabb box = swi_swept_box(world, s->piece.part->body, &s->piece.path);
        swi_visit_tiles(world, swg_aabb_grow(box, s->margin), try_vetoed_part, s);
        return;
    }
    SWI_EACH_PIECE (world, s->other_shape, piece) {
        sw_primitive primitive;
        swi_found part = swi_found_piece(world, piece, &primitive);
        if (swi_is_solid_piece(world, piece) && !try_vetoed_part(s, &part)) {
            return;
        }
    }
}

// Where the shapes of a veto first come within `margin`, on the paths of A's body and of B's.
static bool shapes_meet(const sw_world *world, const swi_encounter *vetoed,
                        const swg_sweep paths[2], float margin, swi_encounter *out)
{
    const uint32_t shapes[] = {vetoed->contact.shape_a, vetoed->contact.shape_b};
    int side = swi_is_dynamic(world, swi_shape_at(world, shapes[1])->body);
    veto_search s = {world,
                     vetoed,
                     .piece.path = paths[side],
                     .other_path = paths[!side],
                     .other_shape = shapes[!side],
                     .margin = margin,
                     .first.fraction = 2};
    SWI_EACH_PIECE (world, shapes[side], piece) {
        sw_primitive primitive;
        swi_found part = swi_found_piece(world, piece, &primitive);
        s.piece.part = &part;
        if (s.first.fraction > 0 && swi_is_solid_piece(world, piece)) {
            try_vetoed_piece(&s);
        }
    }
    *out = s.first;
    if (side == 0) {
        out->contact.normal = swg_sub(sw_v2(0, 0), out->contact.normal);
    }
    return s.first.fraction <= 1;
}

static bool is_still_passing(const sw_world *world, const swi_verdict *veto)
{
    uint32_t a = veto->encounter.contact.shape_a, b = veto->encounter.contact.shape_b;
    if (!swi_verdict_is_current(world, veto) || !swi_shape_can_touch(world, a) ||
        !swi_shape_can_touch(world, b) || !swi_needs_verdict(world, a, b) ||
        !swi_shapes_meet(world, a, b)) {
        return false;
    }
    const swg_sweep paths[] = {swi_still_sweep(world, swi_shape_at(world, a)->body),
                               swi_still_sweep(world, swi_shape_at(world, b)->body)};
    swi_encounter found;
    return shapes_meet(world, &veto->encounter, paths, SWI_PARTED * world->meter, &found);
}

void swi_end_parted_vetoes(sw_world *world)
{
    swi_verdicts *table = swi_verdicts_of(world);
    if (!table) {
        return;
    }
    for (uint32_t i = 0; i < table->all.count; i++) {
        if (!is_still_passing(world, &table->all.items[i])) {
            table->all.items[i].flags = 0;
        }
    }
    swi_verdicts_keep(table, SWI_VETOED);
}

// The part of the path that the step gave a body between two times, with no waypoint between them.
static swg_sweep leg_between(const sw_world *world, uint32_t body, float from, float to)
{
    swg_sweep whole = swi_step_sweep(world, body);
    return (swg_sweep){{swi_position_at(world, body, from), swg_sweep_pose(&whole, from).rotation},
                       {swi_position_at(world, body, to), swg_sweep_pose(&whole, to).rotation},
                       whole.center};
}

// The event has the place where they met, and the velocity that the callback saw.
static void confirm(const sw_world *world, swi_verdict *veto)
{
    swi_encounter *encounter = &veto->encounter, found;
    uint32_t a = swi_shape_at(world, encounter->contact.shape_a)->body,
             b = swi_shape_at(world, encounter->contact.shape_b)->body;
    float from = 0;
    while (from < 1) {
        float to =
            swg_min(swi_next_waypoint_time(world, a, from), swi_next_waypoint_time(world, b, from));
        const swg_sweep legs[] = {leg_between(world, a, from, to), leg_between(world, b, from, to)};
        if (shapes_meet(world, encounter, legs, SWI_SLOP * world->meter, &found)) {
            encounter->contact.point = found.contact.point;
            encounter->contact.normal = found.contact.normal;
            encounter->contact.separation = found.contact.separation;
            encounter->fraction = from + found.fraction * (to - from);
            veto->flags |= SWI_VETO_MET;
            return;
        }
        from = to;
    }
}

void swi_confirm_encounters(sw_world *world)
{
    swi_verdicts *table = swi_verdicts_of(world);
    for (uint32_t i = 0; table && i < table->all.count; i++) {
        if (table->all.items[i].flags == SWI_VETOED) {
            confirm(world, &table->all.items[i]);
        }
    }
}
