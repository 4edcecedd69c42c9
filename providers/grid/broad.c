// A uniform grid, rebuilt in every step by a counting sort. For grids and spatial hashing, see
// Christer Ericson, "Real-Time Collision Detection" (2005), chapter 7.
//
// Each shape goes in one cell, that of its box's min corner. If two boxes overlap and neither is
// wider than a cell, their min corners are at most a cell apart along each axis. So they are in the
// same cell or in neighbouring ones, and a shape need search only 3 by 3 cells. Each pair would
// then be found twice, so it searches only the forward half:
//
//       .      own    +1
//     +c-1     +c    +c+1       where key = row·c + column, and c is `columns`
//
// Cells with consecutive keys are consecutive in the sorted arrays, so those five cells are two
// runs of boxes, which are tested GRID_LANES at a time (lanes_scan.h).
//
// Awake shapes that are wider than a cell go in a tree that is built for the step. Static and
// sleeping shapes are in two trees that last. Every awake shape is tested against all three.
#include "detail.h"
#include "stages.h"

#include <string.h>

// The range of a cell's width in metres, as the option `cell_size` documents it.
#define MIN_CELL 0.01f
#define MAX_CELL 100.0f
// An automatic cell is this much wider than the widest sample, to fit boxes that were not sampled.
#define CELL_SLACK 1.05f
// How many shapes ahead the sort prefetches.
#define PREFETCH_DISTANCE ((size_t)24)

enum {
    SIZE_SAMPLES = 128,     ///< Boxes that are measured to choose the cell size.
    CLASSES_PER_OCTAVE = 8, ///< Size classes for each doubling of width.
    CLASS_SHIFT = 20,       ///< Leaves a float's exponent and three bits of its mantissa.
    FIRST_CLASS = CLASSES_PER_OCTAVE * (127 - 7), ///< Of 2^-7, just below MIN_CELL.
    SIZE_CLASSES = 15 * CLASSES_PER_OCTAVE,       ///< Up to 2^8, which is above MAX_CELL.

    MIN_KEYS = 64,     ///< In a table that wraps: 9 columns, so that forward cells are distinct.
    SPARE_LEAVES = 16, ///< In the tree of large shapes, so that the first few do not allocate.
    CACHED_SHAPES = 16384, ///< With more than this, the sort's arrays outgrow the cache.
    MAX_PAIRS = 1 << 28,   ///< So that gather offsets to their contacts fit in 32 bits.
};

// ---- Choosing the cells ----

// The leading bits of a positive float are roughly its logarithm, and are the same on every
// machine.
static uint32_t size_class_of(float size)
{
    uint32_t bits;
    size = swg_clamp(size, MIN_CELL, MAX_CELL);
    memcpy(&bits, &size, sizeof bits);
    return (bits >> CLASS_SHIFT) - FIRST_CLASS;
}

static float largest_size_in(uint32_t size_class)
{
    uint32_t bits = (size_class + 1 + FIRST_CLASS) << CLASS_SHIFT;
    float size;
    memcpy(&size, &bits, sizeof size);
    return size;
}

// A cell that is too small sends shapes to the slower tree, and one that is too large holds many
// that do not overlap. This takes a histogram of sampled widths, and fits every sample up to four
// times the median. Where shapes are sparse the cells widen toward the mean spacing, up to twice
// the median, since empty cells cost time too.
static float choose_cell_size(const grid_world *world, sw_vec2 spread)
{
    uint32_t count = world->state.awake_shapes.count;
    uint32_t samples = grid_min(count, SIZE_SAMPLES);
    uint16_t classes[SIZE_CLASSES] = {0};
    for (uint32_t i = 0; i < samples; i++) {
        // The samples are picked by a hash. Evenly spaced ones could fall in step with a pattern in
        // the order of creation, and see only one size of shape.
        uint32_t hash = i * 0x9E3779B9U;
        hash = (hash ^ hash >> 15) * 0x85EBCA6BU;
        uint32_t pick = count == samples ? i : (uint32_t)((uint64_t)hash * count >> 32);
        sw_aabb box = world->broad.boxes[world->state.awake_shapes.items[pick]];
        classes[size_class_of(swg_max(box.max.x - box.min.x, box.max.y - box.min.y))]++;
    }
    uint32_t median = 0;
    for (uint32_t seen = classes[0]; 2 * seen < samples; seen += classes[median]) {
        median++;
    }
    float spacing = sqrtf(spread.x * spread.y / (float)count);
    uint32_t widest = grid_min(median + 2 * CLASSES_PER_OCTAVE, SIZE_CLASSES - 1);
    uint32_t wider = 0;
    for (uint32_t i = widest + 1; i < SIZE_CLASSES; i++) {
        wider += classes[i];
    }
    // If over one sample in 16 is wider still and the shapes are sparse enough, fit samples of up
    // to 16 times the median.
    if (wider > samples / 16 && size_class_of(2 * spacing) > widest) {
        widest = grid_min(median + 4 * CLASSES_PER_OCTAVE, size_class_of(2 * spacing));
    }
    while (!classes[widest]) {
        widest--;
    }
    float size = swg_max(CELL_SLACK * largest_size_in(widest),
                         swg_min(spacing, 2 * largest_size_in(median)));
    return swg_min(size, MAX_CELL);
}

// The column or row of a coordinate. It must round exactly as key_of() does in lanes_boxes.h.
static int32_t cell_along(const grid_cells *cells, float at)
{
    return (int32_t)floorf(swg_clamp(at, -GRID_MAX_COORDINATE, GRID_MAX_COORDINATE) *
                           cells->inverse_size);
}

// Chooses how cells map to keys. If it can, the table covers all the shapes, with empty columns
// between rows and an empty row after the last, so that every forward cell exists. If that would
// take over two keys a shape, keys wrap round a smaller table, as in a spatial hash. Distant cells
// then share a key, which costs box tests but gives no false pair.
static void lay_out_cells(grid_world *world, sw_aabb corners)
{
    grid_cells *cells = &world->broad.cells;
    sw_vec2 low = {swg_clamp(corners.min.x, -GRID_MAX_COORDINATE, GRID_MAX_COORDINATE),
                   swg_clamp(corners.min.y, -GRID_MAX_COORDINATE, GRID_MAX_COORDINATE)};
    sw_vec2 high = {swg_clamp(corners.max.x, low.x, GRID_MAX_COORDINATE),
                    swg_clamp(corners.max.y, low.y, GRID_MAX_COORDINATE)};
    float given = world->state.scalars.settings.cell_size;
    cells->size = given > 0 ? swg_clamp(given, MIN_CELL, MAX_CELL)
                            : choose_cell_size(world, swg_sub(high, low));
    cells->inverse_size = 1 / cells->size;
    int32_t left = cell_along(cells, low.x);
    int32_t top = cell_along(cells, low.y);
    // A shape's forward cells reach one column to each side, and one row on.
    uint64_t columns = (uint64_t)(cell_along(cells, high.x) - left) + 3;
    uint64_t keys = columns * ((uint64_t)(cell_along(cells, high.y) - top) + 2) + 2;
    cells->mask = UINT32_MAX;
    if (keys > 2 * (uint64_t)cells->count + MIN_KEYS) {
        for (keys = MIN_KEYS; keys < cells->count;) {
            keys *= 2;
        }
        // An odd stride is coprime to the table's size, so one column of shapes uses every key.
        columns = (uint64_t)sqrtf((float)keys) | 1;
        cells->mask = (uint32_t)keys - 1;
    }
    cells->columns = (uint32_t)columns;
    cells->key_count = (uint32_t)keys;
    cells->origin = 0 - ((uint32_t)top * cells->columns + (uint32_t)left);
}

// ---- Sorting ----

// A stable counting sort: count each key, sum the counts into the end of each key's range, and
// place the shapes from the last to the first, which leaves each sum at its range's start. Those
// starts are the table of cells, which a general sort such as swi_sort_keys() would not give.
static void sort_shapes(grid_cells *cells, const uint32_t *awake_shapes)
{
    const uint32_t *keys = cells->keys;
    uint32_t count = cells->count;
    uint32_t key_count = cells->key_count;
    uint32_t *starts = cells->starts;
    uint32_t *shapes = cells->shapes;
    // Once the table outgrows the cache, all but the last few shapes are handled with prefetching.
    size_t ahead = count > CACHED_SHAPES ? count - 2 * PREFETCH_DISTANCE : 0;
    memset(starts, 0, (key_count + 1) * sizeof *starts);
    size_t i = 0;
    for (; i < ahead; i++) {
        __builtin_prefetch(&starts[keys[i + 2 * PREFETCH_DISTANCE]], 1);
        starts[keys[i]]++;
    }
    for (; i < count; i++) {
        assert(keys[i] <= key_count);
        starts[keys[i]]++;
    }
    uint32_t sum = 0;
#pragma GCC unroll 4
    for (size_t key = 0; key <= key_count; key++) {
        sum += starts[key];
        starts[key] = sum;
    }
    for (; i > count - ahead; i--) {
        __builtin_prefetch(&starts[keys[i - 2 * PREFETCH_DISTANCE]], 1);
        __builtin_prefetch(&shapes[starts[keys[i - PREFETCH_DISTANCE]] - 1], 1);
        shapes[--starts[keys[i - 1]]] = awake_shapes[i - 1];
    }
    for (; i > 0; i--) {
        shapes[--starts[keys[i - 1]]] = awake_shapes[i - 1];
    }
    cells->small_count = starts[key_count];
}

static sw_result fill_cells(grid_world *world)
{
    grid_broad *broad = &world->broad;
    grid_cells *cells = &broad->cells;
    size_t padded = (size_t)cells->count + GRID_LANES;
    SWI_TRY(SWI_RESERVE_TIGHT(world->heap, broad->floats, 4 * padded));
    SWI_TRY(SWI_RESERVE_TIGHT(world->heap, broad->words, 2 * padded));
    SWI_TRY(SWI_RESERVE_TIGHT(world->heap, broad->starts, 2 * padded + MIN_KEYS));
    cells->min_x = broad->floats.items;
    cells->min_y = cells->min_x + padded;
    cells->max_x = cells->min_y + padded;
    cells->max_y = cells->max_x + padded;
    cells->shapes = broad->words.items;
    cells->keys = cells->shapes + padded;
    cells->starts = broad->starts.items;
    assert(cells->key_count < broad->starts.capacity);
    const grid_kernels *kernels = world->kernels;
    grid_for_ranges(world, kernels->find_keys, 0, cells->count, GRID_STRIP, 4 * GRID_CHUNK);
    sort_shapes(cells, world->state.awake_shapes.items);
    grid_for_ranges(world, kernels->fill_cells, 0, cells->count, GRID_STRIP, 4 * GRID_CHUNK);
    grid_pad_sorted_boxes(cells);
    return SW_OK;
}

static sw_result build_trees(grid_world *world)
{
    grid_broad *broad = &world->broad;
    const grid_cells *cells = &broad->cells;
    size_t large = (size_t)cells->count - cells->small_count + SPARE_LEAVES;
    SWI_TRY(grid_tree_reserve(world->heap, &broad->large, large));
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, broad->build_leaves, large));
    for (uint32_t i = cells->small_count; i < cells->count; i++) {
        grid_tree_add_unlinked(&broad->large, grid_sorted_box(cells, i), cells->shapes[i]);
    }
    grid_tree_build(&broad->large, broad->build_leaves.items);
    for (grid_tree *tree = world->state.trees; tree < world->state.trees + 2; tree++) {
        SWI_TRY(SWI_RESERVE_AMPLE(world->heap, broad->build_leaves, tree->leaves));
        if (grid_tree_needs_rebuild(tree)) {
            grid_tree_build(tree, broad->build_leaves.items);
        }
    }
    return SW_OK;
}

// ---- Pairs ----

typedef struct large_scan {
    grid_pair_sink *sink;
    uint32_t shape;
    bool is_large;
} large_scan;

// Two large shapes each find the other, so only the one with the lower id adds the pair.
static void add_large_pair(void *context, uint32_t other)
{
    const large_scan *scan = context;
    if (!scan->is_large || scan->shape < other) {
        grid_add_pair(scan->sink, scan->shape, other);
    }
}

// Finds pairs with the tree of large shapes: for whole vectors of small shapes by the kernel, and
// for the rest one at a time.
static void scan_large(const grid_world *world, uint32_t begin, uint32_t end, grid_pair_sink *sink)
{
    const grid_broad *broad = &world->broad;
    const grid_cells *cells = &broad->cells;
    uint32_t whole = grid_min(end, cells->small_count / GRID_LANES * GRID_LANES);
    world->kernels->scan_tree(cells, &broad->large, begin, whole, sink);
    for (uint32_t i = whole > begin ? whole : begin; i < end; i++) {
        large_scan scan = {sink, cells->shapes[i], i >= cells->small_count};
        grid_tree_query(&broad->large, grid_sorted_box(cells, i), add_large_pair, &scan);
    }
}

static void scan_chunk(const grid_world *world, uint32_t index)
{
    const grid_cells *cells = &world->broad.cells;
    grid_chunk *chunk = &world->broad.chunks.items[index];
    grid_pair_sink sink = {world->broad.pairs.items + chunk->first_pair, 0, chunk->pair_room};
    uint32_t last = grid_min((index + 1) * GRID_CHUNK, cells->count);
    chunk->dropped = 0;
    // A strip at a time, so that pairs that are close in space stay close in the list, even those
    // with a tree's shapes. The solver's blocks depend on that order.
    for (uint32_t begin = index * GRID_CHUNK; begin < last; begin += GRID_STRIP) {
        uint32_t end = grid_min(begin + GRID_STRIP, last);
        uint32_t small_end = grid_min(end, cells->small_count);
        if (grid_detail_is_on(&world->state.scalars.detail)) {
            chunk->dropped += grid_detail_scan(world, begin, end, &sink);
        } else if (begin < small_end) {
            world->kernels->scan_cells(cells, begin, grid_low_bits(small_end - begin),
                                       GRID_FORWARD_CELLS, &sink);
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

// Workers cannot allocate, so each chunk gets room for a quarter more pairs than it last found, and
// an equal share of the room that is left. If any runs out, the counts are then exact, and a second
// scan fits.
static sw_result scan_all(grid_world *world, uint32_t chunk_count)
{
    grid_broad *broad = &world->broad;
    grid_chunk *chunks = broad->chunks.items;
    for (bool fits = false; !fits;) {
        uint64_t total = 0;
        for (uint32_t i = 0; i < chunk_count; i++) {
            total += chunks[i].scanned;
        }
        size_t wanted = (size_t)(total + total / 2) + broad->cells.count / 2;
        if (total > MAX_PAIRS ||
            SWI_RESERVE_AMPLE(world->heap, broad->pairs, wanted + 1) != SW_OK) {
            // Forget the counts, so that a later step with fewer pairs does not fail on them too.
            broad->chunks.count = 0;
            return SW_ERR_MEMORY;
        }
        size_t share = (broad->pairs.capacity - (size_t)(total + total / 4)) / chunk_count;
        for (uint32_t i = 0, first = 0; i < chunk_count; first += chunks[i++].pair_room) {
            chunks[i].first_pair = first;
            chunks[i].pair_room = (uint32_t)(chunks[i].scanned + chunks[i].scanned / 4 + share);
        }
        grid_for_each(world, scan_chunk, chunk_count, 1);
        fits = true;
        for (uint32_t i = 0; i < chunk_count; i++) {
            fits = fits && chunks[i].scanned <= chunks[i].pair_room;
        }
    }
    return SW_OK;
}

// Levels are found here, while the chunk's bodies are in the cache.
static void bound_chunk(const grid_world *world, uint32_t index)
{
    world->kernels->compute_bounds(world, index);
    if (grid_detail_is_on(&world->state.scalars.detail)) {
        grid_detail_assign_levels(world, index);
    }
}

sw_result grid_find_pairs(grid_world *world)
{
    grid_broad *broad = &world->broad;
    uint32_t count = world->state.awake_shapes.count;
    uint32_t chunk_count = (count + GRID_CHUNK - 1) / GRID_CHUNK;
    // `moved` is not written until the end of the step, so until then it can hold the boxes.
    size_t borrowed = world->state.shapes.count * sizeof(sw_aabb) / sizeof(grid_motion) + 1;
    SWI_TRY(SWI_RESERVE_TIGHT(world->heap, world->moved, borrowed));
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, broad->chunks, chunk_count));
    while (broad->chunks.count < chunk_count) {
        SWI_PUSH(broad->chunks, (grid_chunk){0});
    }
    broad->chunks.count = chunk_count;
    broad->boxes = (sw_aabb *)world->moved.items;
    broad->cells.count = count;
    broad->cells.small_count = 0;
    grid_tree_clear(&broad->large);
    SWI_TRY(grid_detail_start(world));
    if (chunk_count == 0) {
        return SW_OK;
    }
    grid_for_each(world, bound_chunk, chunk_count, 1);
    sw_aabb corners = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < chunk_count; i++) {
        corners = swg_aabb_union(broad->chunks.items[i].corners, corners);
        world->sleep_candidates += broad->chunks.items[i].sleep_candidates;
    }
    lay_out_cells(world, corners);
    SWI_TRY(fill_cells(world));
    SWI_TRY(build_trees(world));
    SWI_TRY(grid_detail_admit_shapes(world));
    SWI_TRY(scan_all(world, chunk_count));
    grid_detail_cap_pairs(world);
    return SW_OK;
}
