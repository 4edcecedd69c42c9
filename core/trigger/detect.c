// The second stage of a pass: finds what is in each trigger, or passed through it in this step.
//
// A part is a piece, or one primitive of a tile. Each active body searches the triggers' proxies
// and trigger tiles. Each active proxy searches the query index, for the bodies that are not
// active, and the tiles. Both searches use swept boxes, and end in test_parts().
#include "trigger/state.h"

#include "query/index.h"
#include "trigger/occupancy.h"
#include "world/ignores.h"
#include "world/piece.h"
#include "world/waypoints.h"

// A bounding radius is enlarged by this factor, to cover rounding and a rotation not of length 1.
#define RADIUS_MARGIN 1.0001f

bool swi_trigger_sees(const sw_world *world, uint32_t trigger, uint32_t shape)
{
    const swi_shape *trigger_shape = swi_shape_at(world, trigger);
    return (!swi_is_trigger(world, shape) || (trigger_shape->flags & SW_SHAPE_SEES_TRIGGERS)) &&
           !(swi_is_static(world, trigger_shape->body) &&
             swi_is_static(world, swi_shape_at(world, shape)->body)) &&
           swi_shapes_meet(world, trigger, shape);
}

// ---- The narrow phase ----

// Whether events should name `a` rather than `b`. The shape that they name already wins, and then
// the lowest shape, row and column, so the choice does not depend on the order of the search.
static bool is_better(const swi_overlap *overlap, swi_overlap_part a, swi_overlap_part b)
{
    if (a.shape != b.shape) {
        uint32_t named = overlap->reported.shape;
        return a.shape == named || (b.shape != named && a.shape < b.shape);
    }
    return a.cell.row != b.cell.row ? a.cell.row < b.cell.row : a.cell.column < b.cell.column;
}

// A part that is inside wins over one that passed through.
static void add_found_part(const swi_triggers *state, swi_overlap *overlap, swi_overlap_part part,
                           bool inside)
{
    if (overlap->found_pass != state->pass || inside > overlap->is_inside ||
        (inside == overlap->is_inside && is_better(overlap, part, overlap->found))) {
        overlap->found_pass = state->pass;
        overlap->found = part;
        overlap->is_inside = inside;
    }
}

// Equal times are ordered by point and normal, since the order of the search is arbitrary.
static void keep_earlier(swg_hit *kept, swg_hit entry)
{
    const float own[] = {entry.fraction, entry.point.x, entry.point.y, entry.normal.x,
                         entry.normal.y};
    const float rival[] = {kept->fraction, kept->point.x, kept->point.y, kept->normal.x,
                           kept->normal.y};
    if (swi_floats_precede(own, rival, SWI_LENGTH(own))) {
        *kept = entry;
    }
}

static sw_result add_arrival(sw_world *world, const swi_arrival *arrival, uint32_t *index)
{
    swi_triggers *state = world->triggers;
    SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), state->arrivals, 1));
    SWI_TRY(swi_map_reserve(SWI_HEAP(world), &state->by_key, (size_t)state->by_key.count + 1));
    *index = SWI_ARRIVAL | state->arrivals.count;
    SWI_PUSH(state->arrivals, *arrival);
    swi_map_put(&state->by_key, arrival->overlap.key, *index);
    return SW_OK;
}

// Records an overlap if the two parts have one. Returns false once memory has run out.
static bool test_parts(sw_world *world, const swi_found *trigger, const swi_found *other)
{
    swi_triggers *state = world->triggers;
    if (!swi_trigger_sees(world, trigger->shape, other->shape) ||
        !swi_trigger_is_due(world, trigger->shape)) {
        return true;
    }
    const swi_shape *trigger_shape = swi_shape_at(world, trigger->shape);
    bool by_shape =
        (trigger_shape->flags | swi_shape_at(world, other->shape)->flags) & SW_SHAPE_PAIR_EVENTS;
    uint64_t key = swi_overlap_key(trigger->shape, by_shape, other->body, other->shape);
    uint32_t index = swi_map_get(&state->by_key, key);
    bool is_new = index == SWI_NONE || (index & SWI_ARRIVAL);
    bool inside = swg_overlap(trigger->primitive, swi_found_pose(world, trigger), other->primitive,
                              swi_found_pose(world, other), SWI_SLOP * world->meter);
    // An overlap that has ended needs no sweep, and a trigger with an interval is never swept.
    if (!inside && !(is_new && trigger_shape->trigger_interval <= 0 &&
                     swi_passed_through(world, trigger, other))) {
        return true;
    }

    if (index == SWI_NONE) {
        swi_arrival arrival = {.overlap = {.key = key,
                                           .tie.bodies = {trigger->body, other->body},
                                           .reported.shape = SWI_NONE},
                               .entry.fraction = INFINITY};
        state->result = add_arrival(world, &arrival, &index);
        if (state->result != SW_OK) {
            return false;
        }
    }
    swi_overlap_part part = {other->shape,
                             trigger->piece == SWI_NONE ? trigger->cell : other->cell};
    if (is_new) {
        swi_arrival *arrival = &state->arrivals.items[index & ~SWI_ARRIVAL];
        add_found_part(state, &arrival->overlap, part, inside);
        keep_earlier(&arrival->entry, swi_find_entry(world, *trigger, *other));
    } else {
        add_found_part(state, &state->overlaps.items[index], part, inside);
    }
    return true;
}

// The context of a search: the piece that is tested against each part found.
typedef struct search {
    sw_world *world;
    swi_found from;
} search;

// A static body skips the static tree, since triggers never report two static bodies.
static uint32_t first_tree_for(const sw_world *world, uint32_t body)
{
    return swi_is_static(world, body) ? SWI_TREE_MOVABLE : SWI_TREE_STATIC;
}

// ---- From a body to the triggers ----

static bool test_proxy(void *context, uint32_t proxy)
{
    const search *at = context;
    sw_primitive primitive;
    swi_found trigger =
        swi_found_piece(at->world, at->world->triggers->proxies.items[proxy].piece, &primitive);
    return test_parts(at->world, &trigger, &at->from);
}

static bool test_trigger_tile(void *context, const swi_found *tile)
{
    const search *at = context;
    return !swi_is_trigger(at->world, tile->shape) || test_parts(at->world, tile, &at->from);
}

static void search_from_body(sw_world *world, uint32_t body, bool at_proxies, bool at_tiles)
{
    swi_triggers *state = world->triggers;
    uint32_t tree = first_tree_for(world, body);
    if (!swi_is_enabled(world, body) ||
        (tree == SWI_TREE_MOVABLE && state->forest.trees[tree].item_count == 0)) {
        return;
    }
    SWI_EACH_SHAPE (world, body, shape) {
        if (swi_is_tile_kind(world, shape)) {
            continue;
        }
        SWI_EACH_PIECE (world, shape, piece) {
            if (!(swi_piece_at(world, piece)->flags & SWI_PIECE_QUERIED)) {
                continue;
            }
            sw_primitive primitive;
            search at = {world, swi_found_piece(world, piece, &primitive)};
            sw_aabb box = swi_swept_bounds(world, piece);
            if ((at_proxies && !swi_forest_in_box(&state->forest, tree, box, test_proxy, &at)) ||
                (at_tiles && !swi_visit_tiles(world, box, test_trigger_tile, &at))) {
                return;
            }
        }
    }
}

static void measure_body(const sw_world *world, uint32_t body, swi_trigger_body *record)
{
    uint32_t shapes = 0;
    record->radius = 0;
    SWI_EACH_SHAPE (world, body, shape) {
        shapes++;
        SWI_EACH_PIECE (world, shape, piece) {
            sw_primitive primitive;
            swi_piece_primitive(world, piece, &primitive);
            for (uint32_t i = 0; i < primitive.count; i++) {
                float reach = swg_length(primitive.points[i]) + primitive.radius;
                record->radius = swg_max(record->radius, RADIUS_MARGIN * reach);
            }
        }
    }
    record->radius += 2 * SWI_SLOP * world->meter;
    record->has_one_shape = shapes == 1;
    record->epoch = world->triggers->epoch;
}

// Whether a circle in world space lies wholly inside the proxy's piece. It is conservative: for a
// capsule, say, it is always false.
static bool contains_circle(const sw_world *world, const swi_proxy *proxy, sw_vec2 center,
                            float radius)
{
    sw_primitive primitive;
    swi_piece_primitive(world, proxy->piece, &primitive);
    sw_vec2 local = swg_to_local(swi_body_pose(world, proxy->body), center);
    if (primitive.kind == SW_PRIMITIVE_CIRCLE) {
        return swg_length(swg_sub(local, primitive.points[0])) + radius < primitive.radius;
    }
    return swg_is_polygon(&primitive) && swg_beyond_sides(&primitive, local) < -radius;
}

typedef struct mover_query {
    sw_world *world;
    uint32_t body;
    sw_vec2 position;
} mover_query;

// A shortcut for large triggers: a body of one shape that was inside, and whose bounding circle
// still is, needs no test of its pieces. Returns false, which stops the search, if the body does.
static bool keep_if_deep_inside(void *context, uint32_t index)
{
    const mover_query *at = context;
    const sw_world *world = at->world;
    swi_triggers *state = world->triggers;
    const swi_proxy *proxy = &state->proxies.items[index];
    const swi_trigger_body *record = &state->bodies.items[at->body];
    if (record->first_overlap == SWI_NONE || !record->has_one_shape ||
        swi_is_dirty_in_pass(state, proxy->body) ||
        !contains_circle(world, proxy, at->position, record->radius)) {
        return false;
    }
    uint32_t trigger = swi_piece_at(world, proxy->piece)->shape;
    uint64_t key = swi_overlap_key(trigger, false, at->body, SWI_NONE);
    uint32_t found = record->first_overlap;
    found = state->overlaps.items[found].key == key ? found : swi_map_get(&state->by_key, key);
    if (found == SWI_NONE || (found & SWI_ARRIVAL)) {
        return false;
    }
    if (swi_trigger_is_due(world, trigger)) {
        add_found_part(state, &state->overlaps.items[found], state->overlaps.items[found].reported,
                       true);
    }
    return true;
}

static bool stop_at_trigger_tile(void *context, const swi_found *tile)
{
    return !swi_is_trigger(context, tile->shape);
}

static void list_for_review(swi_triggers *state, uint32_t body)
{
    if (state->bodies.items[body].first_overlap != SWI_NONE) {
        SWI_PUSH(state->to_review, body);
    }
}

enum {
    PREFETCH_AHEAD = 16, ///< In bodies: how far ahead the loop below fetches their records.
};

// A bullet that was deflected has been outside the box between its two ends.
static sw_aabb add_waypoints(const sw_world *world, uint32_t body, sw_aabb path)
{
    for (float time = 0; (time = swi_next_waypoint_time(world, body, time)) < 1;) {
        sw_vec2 place = swi_position_at(world, body, time);
        path = swg_aabb_union(path, (sw_aabb){place, place});
    }
    return path;
}

// For the bodies that moved and are not dirty. Most are near no trigger, and are ruled out by the
// box that their bounding circle swept, without a read of their shapes.
static void search_from_movers(sw_world *world)
{
    swi_triggers *state = world->triggers;
    swi_occupancy grid;
    swi_occupancy_build(world, &grid);
    for (uint32_t i = 0; i < world->moved.count && state->result == SW_OK; i++) {
        const sw_moved_body *moved = &world->moved.items[i];
        if (i + 2U * PREFETCH_AHEAD < world->moved.count) {
            __builtin_prefetch(&moved[(size_t)2 * PREFETCH_AHEAD]);
            __builtin_prefetch(
                &state->bodies.items[swi_handle_index(moved[PREFETCH_AHEAD].body.bits)]);
        }
        uint32_t body = swi_handle_index(moved->body.bits);
        swi_trigger_body *record = &state->bodies.items[body];
        if (swi_is_dirty_in_pass(state, body)) {
            continue;
        }
        if (record->epoch != state->epoch) {
            measure_body(world, body, record);
        }
        list_for_review(state, body);

        mover_query at = {world, body, moved->pose.position};
        sw_aabb path = swg_aabb_between(moved->previous.position, at.position);
        if (world->waypoints.count > 0) {
            path = add_waypoints(world, body, path);
        }
        sw_aabb box = swg_aabb_grow(path, record->radius);
        bool at_proxies = swi_is_occupied(&grid, box) &&
                          !swi_forest_in_box(&state->forest, 0, box, keep_if_deep_inside, &at);
        bool at_tiles = state->trigger_map_count > 0 &&
                        !swi_tiles_in_box(world, box, stop_at_trigger_tile, world);
        if (at_proxies || at_tiles) {
            search_from_body(world, body, at_proxies, at_tiles);
        }
    }
}

// ---- From a trigger to tiles, and to the bodies that are not active ----

static bool test_inactive_piece(void *context, uint32_t piece)
{
    const search *at = context;
    if (swi_is_active_in_pass(at->world, swi_piece_at(at->world, piece)->body)) {
        return true;
    }
    sw_primitive primitive;
    swi_found other = swi_found_piece(at->world, piece, &primitive);
    return test_parts(at->world, &at->from, &other);
}

static bool test_tile(void *context, const swi_found *tile)
{
    const search *at = context;
    return test_parts(at->world, &at->from, tile);
}

// `pieces` is the query index's forest, or NULL to search only the tiles.
static void search_from_proxy(sw_world *world, uint32_t index, const swi_forest *pieces)
{
    const swi_proxy *proxy = &world->triggers->proxies.items[index];
    if (proxy->piece == SWI_NONE || world->triggers->result != SW_OK ||
        !swi_trigger_is_due(world, swi_piece_at(world, proxy->piece)->shape)) {
        return;
    }
    sw_primitive primitive;
    search at = {world, swi_found_piece(world, proxy->piece, &primitive)};
    sw_aabb box = swi_swept_bounds(world, proxy->piece);
    if ((!pieces || swi_forest_in_box(pieces, first_tree_for(world, proxy->body), box,
                                      test_inactive_piece, &at)) &&
        !swi_is_static(world, proxy->body)) {
        swi_visit_tiles(world, box, test_tile, &at);
    }
}

// A dirty map does not say which of its cells changed. So every trigger that can see tiles searches
// them again; with `at_trigger_kinds`, so does every body that trigger tiles can see.
static void search_for_map_changes(sw_world *world, bool at_trigger_kinds)
{
    swi_triggers *state = world->triggers;
    for (uint32_t proxy = 0; proxy < state->proxies.count; proxy++) {
        uint32_t body = state->proxies.items[proxy].body;
        if (body != SWI_NONE && !swi_is_static(world, body) &&
            !swi_is_active_in_pass(world, body)) {
            search_from_proxy(world, proxy, NULL);
        }
    }
    for (uint32_t body = 0; at_trigger_kinds && body < swi_body_slot_count(world); body++) {
        if (state->result == SW_OK && !swi_is_static(world, body) &&
            !swi_is_active_in_pass(world, body)) {
            search_from_body(world, body, false, true);
        }
    }
}

sw_result swi_triggers_detect(sw_world *world)
{
    swi_triggers *state = world->triggers;
    state->result = SW_OK;
    state->to_review.count = 0;
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), state->to_review, state->overlaps.capacity * (size_t)2));
    search_from_movers(world);

    bool has_dirty_map = false;
    bool has_dirty_kinds = false;
    for (uint32_t i = 0; i < state->dirty_bodies.count && state->result == SW_OK; i++) {
        uint32_t body = state->dirty_bodies.items[i];
        list_for_review(state, body);
        search_from_body(world, body, true,
                         state->trigger_map_count > 0 && !swi_is_static(world, body));
        if (swi_is_tilemap(world, body)) {
            has_dirty_map = true;
            has_dirty_kinds |= state->bodies.items[body].has_dirty_kinds;
        }
    }
    if (has_dirty_map) {
        search_for_map_changes(world, has_dirty_kinds);
    }

    // Unless the state is current, every body is dirty and has searched for itself.
    const swi_forest *pieces =
        state->is_current && state->active_proxies.count > 0 ? swi_index_of_unmoved(world) : NULL;
    for (uint32_t i = 0; i < state->active_proxies.count; i++) {
        search_from_proxy(world, state->active_proxies.items[i], pieces);
    }
    return state->result;
}
