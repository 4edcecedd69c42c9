#include "broad.h"

#include "bodies.h"
#include "detail.h"

#include <string.h>

#define MIN_CELL 0.01f
#define MAX_CELL 100.0f
// Coordinates are clamped to this before they become integers.
#define FAR 1e6f
// A box this much of a cell fits it, whatever the rounding.
#define FIT 0.999f

enum {
    SIZE_SAMPLES = 256,
    SIZE_CLASSES = 8 * 15, ///< Eighths of an octave, from below MIN_CELL to above MAX_CELL.
    FIRST_CLASS = 8 * (127 - 7),
    CLASS_SHIFT = 20,
    STRIP = 64, ///< Shapes scanned against the cells and then the trees, to keep pairs in order.
    PREFETCH = 16,
    MAX_PAIRS = 1 << 28,
};

static const sw_aabb no_box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

static float extent_of(sw_aabb box)
{
    return swg_max(box.max.x - box.min.x, box.max.y - box.min.y);
}

static void bound_chunk(const grid_world *world, uint32_t index)
{
    const grid_state *state = &world->state;
    uint32_t end = grid_fewer((index + 1) * GRID_CHUNK, state->movers.count);
    float dt = world->dt;
    sw_aabb corners = no_box;
    uint32_t drowsy = 0;
    for (uint32_t i = index * GRID_CHUNK; i < end; i++) {
        uint32_t id = state->movers.items[i];
        const grid_shape *shape = &state->shapes.items[id];
        const grid_body *body = &state->bodies.items[shape->body];
        sw_aabb box = swg_aabb_grow(grid_bounds(state, shape, body->pose), GRID_MARGIN / 2);
        sw_vec2 ahead = grid_lookahead(body, dt);
        box = swg_aabb_union(box, (sw_aabb){swg_add(box.min, ahead), swg_add(box.max, ahead)});
        world->broad.proxies.items[i] = (grid_proxy){box, id, 0};
        corners = swg_aabb_union((sw_aabb){box.min, box.min}, corners);
        drowsy += (body->flags & GRID_BODY_KINEMATIC) || grid_is_drowsy(world, body);
    }
    world->broad.chunks.items[index].corners = corners;
    world->broad.chunks.items[index].drowsy = drowsy;
}

static void bound_task(uint32_t begin, uint32_t end, uint32_t worker, void *world)
{
    (void)worker;
    for (uint32_t i = begin; i < end; i++) {
        bound_chunk(world, i);
    }
}

// ---- Choosing the cells ----

// A float's leading bits are a logarithm.
static uint32_t class_of(float size)
{
    uint32_t bits;
    size = swg_clamp(size, MIN_CELL, MAX_CELL);
    memcpy(&bits, &size, sizeof bits);
    return (bits >> CLASS_SHIFT) - FIRST_CLASS;
}

static float top_of_class(uint32_t size_class)
{
    uint32_t bits = (size_class + 1 + FIRST_CLASS) << CLASS_SHIFT;
    float size;
    memcpy(&size, &bits, sizeof size);
    return size;
}

// Fits every shape up to four times the median's width. Where shapes are sparse the cells widen
// toward one for each, since empty cells cost time too.
static float choose_cell_size(const grid_broad *broad, sw_vec2 spread)
{
    uint32_t count = broad->proxies.count;
    uint32_t samples = grid_fewer(count, SIZE_SAMPLES);
    uint16_t classes[SIZE_CLASSES] = {0};
    for (uint32_t i = 0; i < samples; i++) {
        // Scattered, so that no pattern in the order of creation is mistaken for the whole.
        uint32_t pick =
            count == samples ? i : (uint32_t)((uint64_t)(i * 0x9E3779B9U) * count >> 32);
        classes[class_of(extent_of(broad->proxies.items[pick].box))]++;
    }
    uint32_t median = 0;
    for (uint32_t seen = classes[0]; 2 * seen < samples; seen += classes[median]) {
        median++;
    }
    uint32_t widest = grid_fewer(median + 2 * 8, SIZE_CLASSES - 1);
    while (!classes[widest]) {
        widest--;
    }
    float spacing = sqrtf(spread.x * spread.y / (float)count);
    float size = swg_max(1.05f * top_of_class(widest), swg_min(spacing, 2 * top_of_class(median)));
    return swg_min(size, MAX_CELL);
}

static uint32_t cell_along(const grid_cells *cells, float at, double origin)
{
    double cell = ((double)swg_clamp(at, -FAR, FAR) - origin) * cells->scale;
    return (uint32_t)(int32_t)(cell > 0 ? cell : 0);
}

// A table that covers the shapes, with an empty column between rows and an empty row after them.
// If that is too large, keys wrap round a smaller one, and far cells share a key.
static void lay_out_cells(grid_world *world, sw_aabb corners)
{
    grid_cells *cells = &world->broad.cells;
    sw_vec2 low = {swg_clamp(corners.min.x, -FAR, FAR), swg_clamp(corners.min.y, -FAR, FAR)};
    sw_vec2 high = {swg_clamp(corners.max.x, low.x, FAR), swg_clamp(corners.max.y, low.y, FAR)};
    float given = world->state.is.rules.cell_size;
    cells->size = given > 0 ? swg_clamp(given, MIN_CELL, MAX_CELL)
                            : choose_cell_size(&world->broad, swg_sub(high, low));
    cells->scale = 1 / (double)cells->size;
    cells->origin_x = low.x;
    cells->origin_y = low.y;
    uint64_t columns = cell_along(cells, high.x, low.x) + 3;
    uint64_t keys = columns * (cell_along(cells, high.y, low.y) + 2) + 2;
    cells->mask = UINT32_MAX;
    if (keys > 4 * (uint64_t)cells->count + 64) {
        for (keys = 64; keys < 2 * (uint64_t)cells->count;) {
            keys *= 2;
        }
        // Odd, so that a column of shapes uses every key.
        columns = (uint64_t)sqrtf((float)keys) | 1;
        cells->mask = (uint32_t)keys - 1;
    }
    cells->columns = (uint32_t)columns;
    cells->key_count = (uint32_t)keys;
}

// ---- Sorting ----

static void key_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    grid_broad *broad = context;
    const grid_cells cells = broad->cells;
    for (grid_proxy *proxy = broad->proxies.items + begin; proxy < broad->proxies.items + end;
         proxy++) {
        uint32_t key = cell_along(&cells, proxy->box.min.y, cells.origin_y) * cells.columns +
                       cell_along(&cells, proxy->box.min.x, cells.origin_x);
        proxy->key = extent_of(proxy->box) <= FIT * cells.size ? key & cells.mask : cells.key_count;
    }
}

// A counting sort, which leaves each proxy's index in `shapes`.
static void sort_proxies(grid_broad *broad)
{
    const grid_proxy *proxies = broad->proxies.items;
    uint32_t count = broad->cells.count;
    uint32_t key_count = broad->cells.key_count;
    uint32_t *starts = broad->cells.starts;
    uint32_t *order = broad->cells.shapes;
    memset(starts, 0, (key_count + 1) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++) {
        starts[proxies[i].key]++;
    }
    uint32_t sum = 0;
    for (uint32_t key = 0; key <= key_count; key++) {
        sum += starts[key];
        starts[key] = sum;
    }
    for (uint32_t i = count; i-- > 0;) {
        order[--starts[proxies[i].key]] = i;
    }
    broad->cells.small_count = starts[key_count];
}

static void put_box(const grid_cells *cells, uint32_t index, sw_aabb box)
{
    cells->min_x[index] = box.min.x;
    cells->min_y[index] = box.min.y;
    cells->max_x[index] = box.max.x;
    cells->max_y[index] = box.max.y;
}

static void gather_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    const grid_broad *broad = context;
    const grid_cells cells = broad->cells;
    const grid_proxy *proxies = broad->proxies.items;
    for (uint32_t i = begin; i < end; i++) {
        __builtin_prefetch(&proxies[cells.shapes[grid_fewer(i + PREFETCH, end - 1)]]);
        const grid_proxy *proxy = &proxies[cells.shapes[i]];
        put_box(&cells, i, proxy->box);
        cells.shapes[i] = proxy->shape;
        cells.keys[i] = proxy->key;
    }
}

static bool fill_cells(grid_world *world)
{
    grid_broad *broad = &world->broad;
    grid_cells *cells = &broad->cells;
    size_t padded = (size_t)cells->count + GRID_LANES;
    if (!GRID_SCRATCH(world->heap, broad->boxes, 4 * padded) ||
        !GRID_SCRATCH(world->heap, broad->words, 2 * padded) ||
        !GRID_SCRATCH(world->heap, broad->starts, 4 * padded + 64)) {
        return false;
    }
    cells->min_x = broad->boxes.items;
    cells->min_y = cells->min_x + padded;
    cells->max_x = cells->min_y + padded;
    cells->max_y = cells->max_x + padded;
    cells->shapes = broad->words.items;
    cells->keys = cells->shapes + padded;
    cells->starts = broad->starts.items;
    grid_run(world, key_task, cells->count, 8 * GRID_CHUNK, broad);
    sort_proxies(broad);
    grid_run(world, gather_task, cells->count, 8 * GRID_CHUNK, broad);
    for (uint32_t i = cells->count; i < padded; i++) {
        // Not a number, so that they meet nothing, however large.
        put_box(cells, i, (sw_aabb){{NAN, NAN}, {NAN, NAN}});
    }
    // Some room even if none is large now, since any shape may be in a later step.
    if (!grid_tree_reserve(world->heap, &broad->large,
                           (size_t)cells->count - cells->small_count + 16)) {
        return false;
    }
    for (uint32_t i = cells->small_count; i < cells->count; i++) {
        grid_tree_insert(&broad->large, grid_sorted_box(cells, i), cells->shapes[i]);
    }
    return true;
}

// ---- Pairs ----

typedef struct large_scan {
    grid_sink *sink;
    uint32_t shape;
} large_scan;

static void pair_any(void *context, uint32_t other)
{
    const large_scan *scan = context;
    grid_sink_add(scan->sink, scan->shape, other);
}

// Two large shapes find each other, and only one may say so.
static void pair_large(void *context, uint32_t other)
{
    const large_scan *scan = context;
    if (scan->shape < other) {
        grid_sink_add(scan->sink, scan->shape, other);
    }
}

static void scan_large(const grid_world *world, uint32_t begin, uint32_t end, grid_sink *sink)
{
    const grid_broad *broad = &world->broad;
    const grid_cells *cells = &broad->cells;
    uint32_t whole = grid_fewer(end, cells->small_count / GRID_LANES * GRID_LANES);
    world->kernels->scan_tree(cells, &broad->large, begin, whole, sink);
    for (uint32_t i = whole > begin ? whole : begin; i < end; i++) {
        large_scan scan = {sink, cells->shapes[i]};
        grid_tree_query(&broad->large, grid_sorted_box(cells, i),
                        i < cells->small_count ? pair_any : pair_large, &scan);
    }
}

static void scan_chunk(const grid_world *world, uint32_t index)
{
    const grid_cells *cells = &world->broad.cells;
    grid_chunk *chunk = &world->broad.chunks.items[index];
    grid_sink sink = {world->broad.pairs.items + chunk->first_pair, 0, chunk->pair_room};
    uint32_t last = grid_fewer((index + 1) * GRID_CHUNK, cells->count);
    chunk->dropped = 0;
    for (uint32_t begin = index * GRID_CHUNK; begin < last; begin += STRIP) {
        uint32_t end = grid_fewer(begin + STRIP, last);
        uint32_t small_end = grid_fewer(end, cells->small_count);
        if (grid_detail_is_on(&world->state.is.detail)) {
            chunk->dropped += grid_detail_scan(world, begin, small_end, &sink);
        } else {
            world->kernels->scan_cells(cells, begin, small_end, &sink);
        }
        if (world->broad.large.leaves) {
            scan_large(world, begin, end, &sink);
        }
        for (const grid_tree *tree = world->state.trees; tree < world->state.trees + 2; tree++) {
            if (tree->leaves) {
                world->kernels->scan_tree(cells, tree, begin, end, &sink);
            }
        }
    }
    chunk->scanned = sink.count;
    chunk->pair_count = (uint32_t)sink.count;
}

static void scan_task(uint32_t begin, uint32_t end, uint32_t worker, void *world)
{
    (void)worker;
    for (uint32_t i = begin; i < end; i++) {
        scan_chunk(world, i);
    }
}

// Workers cannot allocate, so each chunk gets room for as many pairs as it last found, and a share
// of the rest. If one runs out, the counts are now exact and a second scan fits.
static bool scan_all(grid_world *world)
{
    grid_broad *broad = &world->broad;
    grid_chunk *chunks = broad->chunks.items;
    for (bool fits = false; !fits;) {
        uint64_t total = 0;
        for (uint32_t i = 0; i < broad->chunks.count; i++) {
            total += chunks[i].scanned;
        }
        size_t wanted = (size_t)(total + total / 2) + broad->cells.count / 2;
        if (total > MAX_PAIRS || !GRID_SCRATCH(world->heap, broad->pairs, wanted + 1)) {
            broad->chunks.count = 0;
            return false;
        }
        size_t share = (broad->pairs.capacity - (size_t)(total + total / 4)) / broad->chunks.count;
        for (uint32_t i = 0, first = 0; i < broad->chunks.count; first += chunks[i++].pair_room) {
            chunks[i].first_pair = first;
            chunks[i].pair_room = (uint32_t)(chunks[i].scanned + chunks[i].scanned / 4 + share);
        }
        grid_run(world, scan_task, broad->chunks.count, 1, world);
        fits = true;
        for (uint32_t i = 0; i < broad->chunks.count; i++) {
            fits = fits && chunks[i].scanned <= chunks[i].pair_room;
        }
    }
    return true;
}

bool grid_find_pairs(grid_world *world)
{
    grid_broad *broad = &world->broad;
    uint32_t count = world->state.movers.count;
    uint32_t chunk_count = (count + GRID_CHUNK - 1) / GRID_CHUNK;
    if (!GRID_SCRATCH(world->heap, broad->proxies, count) ||
        !GRID_RESERVE(world->heap, broad->chunks, chunk_count)) {
        return false;
    }
    while (broad->chunks.count < chunk_count) {
        broad->chunks.items[broad->chunks.count++] = (grid_chunk){0};
    }
    broad->chunks.count = chunk_count;
    broad->proxies.count = broad->cells.count = count;
    broad->cells.small_count = 0;
    grid_tree_clear(&broad->large);
    if (count == 0) {
        return true;
    }
    grid_run(world, bound_task, chunk_count, 4, world);
    sw_aabb corners = no_box;
    for (uint32_t i = 0; i < chunk_count; i++) {
        corners = swg_aabb_union(broad->chunks.items[i].corners, corners);
        world->drowsy_shapes += broad->chunks.items[i].drowsy;
    }
    lay_out_cells(world, corners);
    if (!fill_cells(world) || !grid_detail_grade(world) || !scan_all(world)) {
        return false;
    }
    grid_detail_cap_pairs(world);
    return true;
}

// ---- Queries ----

static void visit_range(const grid_cells *cells, uint32_t begin, uint32_t end, sw_aabb box,
                        grid_visit_fn *visit, void *context)
{
    for (uint32_t i = begin; i < end; i++) {
        if (swg_aabb_meet(grid_sorted_box(cells, i), box)) {
            visit(context, cells->shapes[i]);
        }
    }
}

void grid_query_awake(const grid_broad *broad, sw_aabb box, grid_visit_fn *visit, void *context)
{
    const grid_cells *cells = &broad->cells;
    grid_tree_query(&broad->large, box, visit, context);
    if (cells->small_count == 0) {
        return;
    }
    uint32_t left = cell_along(cells, box.min.x - cells->size, cells->origin_x);
    uint32_t right = cell_along(cells, box.max.x, cells->origin_x);
    uint32_t top = cell_along(cells, box.min.y - cells->size, cells->origin_y);
    uint32_t bottom = cell_along(cells, box.max.y, cells->origin_y);
    if (((uint64_t)(right - left) + 1) * ((uint64_t)(bottom - top) + 1) > cells->small_count) {
        visit_range(cells, 0, cells->small_count, box, visit, context);
        return;
    }
    for (uint32_t row = top; row <= bottom; row++) {
        for (uint32_t column = left; column <= right; column++) {
            uint32_t key = (row * cells->columns + column) & cells->mask;
            if (key < cells->key_count) {
                visit_range(cells, cells->starts[key], cells->starts[key + 1], box, visit, context);
            }
        }
    }
}
