// Look-ups that visit first the index's pieces, and then the cells of tile maps.
#include "query/index.h"

#include "world/piece.h"

typedef struct walk {
    const sw_world *world;
    swi_found_fn *visit;
    void *context;
} walk;

swi_found swi_found_piece(const sw_world *world, uint32_t piece, sw_primitive *room)
{
    swi_piece_primitive(world, piece, room);
    const swi_piece *record = swi_piece_at(world, piece);
    return (swi_found){record->shape, record->body, piece, {0, 0}, room};
}

static inline bool pass_piece(void *context, uint32_t piece)
{
    const walk *to = context;
    const sw_world *world = to->world;
    swi_cached_piece cached = world->index->cached.items[piece];
    swi_prefetch_records(world, cached);
    sw_primitive primitive;
    swi_piece_primitive(world, piece, &primitive);
    swi_found found = {cached.shape, cached.body, piece, {0, 0}, &primitive};
    return to->visit(to->context, &found);
}

// ---- In a box ----

typedef struct box_walk {
    sw_aabb box;
    walk to;
} box_walk;

static bool pass_if_in_box(void *context, const swi_found *found)
{
    const box_walk *in = context;
    sw_aabb bounds = swg_bounds(found->primitive, swi_found_pose(in->to.world, found));
    return !swg_aabb_overlap(bounds, in->box) || in->to.visit(in->to.context, found);
}

bool swi_visit_tiles(const sw_world *world, sw_aabb box, swi_found_fn *visit, void *context)
{
    box_walk in = {box, {world, visit, context}};
    return !swi_has_tilemaps(world) || swi_tiles_in_box(world, box, pass_if_in_box, &in);
}

void swi_visit_box(const sw_world *world, sw_aabb box, swi_found_fn *visit, void *context)
{
    box_walk in = {box, {world, visit, context}};
    walk exact = {world, pass_if_in_box, &in};
    if (swi_forest_in_box(swi_index_current(world), 0, box, pass_piece, &exact)) {
        swi_visit_tiles(world, box, visit, context);
    }
}

typedef struct piece_walk {
    const sw_world *world;
    sw_aabb box;
    swi_piece_fn *visit;
    void *context;
} piece_walk;

static bool pass_id_if_in_box(void *context, uint32_t piece)
{
    const piece_walk *in = context;
    return !swg_aabb_overlap(swi_piece_bounds(in->world, piece), in->box) ||
           in->visit(in->context, piece);
}

void swi_visit_pieces(const sw_world *world, sw_aabb box, swi_piece_fn *visit, void *context)
{
    piece_walk in = {world, box, visit, context};
    swi_forest_in_box(swi_index_current(world), 0, box, pass_id_if_in_box, &in);
}

// ---- Along a line ----

typedef struct line_walk {
    walk to;
    sw_vec2 middle, direction;
    float half_width; ///< Of the strip that the box sweeps.
} line_walk;

static bool pass_piece_on_line(void *context, uint32_t piece, const sw_aabb *box)
{
    line_walk *line = context;
    if (swi_line_misses_circle(box, line->middle, line->direction, line->half_width) &&
        line->to.world->index->cached.items[piece].is_circle) {
        return true;
    }
    return pass_piece(&line->to, piece);
}

void swi_visit_along(const sw_world *world, sw_aabb box, sw_vec2 direction, const float *reach,
                     swi_found_fn *visit, void *context)
{
    sw_vec2 half = swg_scale(swg_sub(box.max, box.min), 0.5f);
    line_walk line = {{world, visit, context},
                      swg_add(box.min, half),
                      direction,
                      half.x * fabsf(direction.y) + half.y * fabsf(direction.x)};
    if (swi_forest_along(swi_index_current(world), box, direction, reach, pass_piece_on_line,
                         &line) &&
        swi_has_tilemaps(world)) {
        swi_tiles_along(world, box, direction, reach, visit, context);
    }
}

// ---- Near a point ----

// In metres. A box smaller than this is searched whole, however many tiles it has.
#define SMALLEST_HALVED 0.25f
// So is one smaller than this share of its distance from the origin, which floats could not halve.
#define SMALLEST_SHARE 2e-6f

enum {
    TILES_AT_ONCE = 64, ///< A box with this many parts is halved.
    MAX_HALVINGS = 72   ///< Bounds the recursion. The largest map halves to the smallest box in 68.
};

typedef struct tile_search {
    walk to;
    sw_vec2 point;
    const float *reach;
    uint32_t allowance; ///< How many more parts to visit before halving the box.
} tile_search;

static bool pass_some_tiles(void *context, const swi_found *tile)
{
    tile_search *search = context;
    return search->to.visit(search->to.context, tile) && --search->allowance > 0;
}

// Branch and bound. A box that holds many tiles is halved, and the nearer half is searched first.
// Each tile found lowers the reach, which prunes the boxes beyond it. So a far point costs no more
// than the side of a map that faces it.
static void search_tiles(tile_search *search, sw_aabb box, uint32_t halvings)
{
    const sw_world *world = search->to.world;
    sw_vec2 point = search->point;
    sw_aabb reach = swg_aabb_grow((sw_aabb){point, point}, *search->reach);
    reach = swi_pad_for_rounding(world, reach, point);
    box = (sw_aabb){{swg_max(box.min.x, reach.min.x), swg_max(box.min.y, reach.min.y)},
                    {swg_min(box.max.x, reach.max.x), swg_min(box.max.y, reach.max.y)}};
    sw_vec2 size = swg_sub(box.max, box.min);
    sw_vec2 nearest = {swg_clamp(point.x, box.min.x, box.max.x),
                       swg_clamp(point.y, box.min.y, box.max.y)};
    if (size.x < 0 || size.y < 0 ||
        swg_length(swg_sub(nearest, point)) > (reach.max.x - reach.min.x) / 2) {
        return;
    }
    float smallest =
        swg_max(SMALLEST_HALVED * world->meter, SMALLEST_SHARE * swg_max_norm(box.min));
    bool is_small = halvings == MAX_HALVINGS || swg_max_norm(size) < smallest;
    search->allowance = is_small ? UINT32_MAX : TILES_AT_ONCE;
    if (swi_tiles_in_box(world, box, pass_some_tiles, search)) {
        return;
    }

    sw_aabb halves[2] = {box, box};
    sw_vec2 middle = swg_lerp(box.min, box.max, 0.5f);
    bool upper_first = size.x > size.y ? point.x > middle.x : point.y > middle.y;
    if (size.x > size.y) {
        halves[0].max.x = halves[1].min.x = middle.x;
    } else {
        halves[0].max.y = halves[1].min.y = middle.y;
    }
    search_tiles(search, halves[upper_first], halvings + 1);
    search_tiles(search, halves[!upper_first], halvings + 1);
}

static bool search_map(void *context, uint32_t map, const sw_aabb *bounds)
{
    (void)map;
    search_tiles(context, *bounds, 0);
    return true;
}

static bool pass_near_piece(void *context, uint32_t piece, const sw_aabb *box)
{
    (void)box;
    return pass_piece(context, piece);
}

void swi_visit_near(const sw_world *world, sw_vec2 point, const float *reach, swi_found_fn *visit,
                    void *context)
{
    tile_search search = {{world, visit, context}, point, reach, 0};
    if (swi_forest_near(swi_index_current(world), point, reach, pass_near_piece, &search.to)) {
        swi_maps_near(world, point, reach, search_map, &search);
    }
}
