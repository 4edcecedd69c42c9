// The broad phase's loops, compiled once for each width.
#ifndef GRID_LANES_SCAN_H
#define GRID_LANES_SCAN_H

#include "lanes.h"

typedef struct wide_box {
    wide min_x, min_y, max_x, max_y;
} wide_box;

// A bit for each of the WIDTH sorted boxes from `at` on that meets `box`.
LANE_FN uint32_t meeting(const grid_cells *cells, size_t at, const wide_box *box)
{
    return bits_of(
        (load(cells->min_x + at) <= box->max_x) & (load(cells->max_x + at) >= box->min_x) &
        (load(cells->min_y + at) <= box->max_y) & (load(cells->max_y + at) >= box->min_y));
}

LANE_FN void add_pairs(const grid_cells *cells, uint32_t shape, uint32_t at, uint32_t bits,
                       grid_sink *sink)
{
    for (; bits; bits &= bits - 1) {
        grid_sink_add(sink, shape, cells->shapes[at + (uint32_t)__builtin_ctz(bits)]);
    }
}

LANE_FN void scan_range(const grid_cells *cells, uint32_t shape, const wide_box *box, uint32_t at,
                        uint32_t end, grid_sink *sink)
{
    // Most ranges are short or empty, and testing one vector anyway is cheaper than a branch.
    for (; end - at > WIDTH; at += WIDTH) {
        add_pairs(cells, shape, at, meeting(cells, at, box), sink);
    }
    add_pairs(cells, shape, at, meeting(cells, at, box) & ((1U << (end - at)) - 1), sink);
}

// Near the end of the table, neighbouring keys are no longer neighbours in memory.
static void scan_wrapped(const grid_cells *cells, uint32_t index, const wide_box *box,
                         grid_sink *sink)
{
    uint32_t key = cells->keys[index];
    uint32_t shape = cells->shapes[index];
    const uint32_t ahead[] = {1, cells->columns - 1, cells->columns, cells->columns + 1};
    scan_range(cells, shape, box, index + 1, cells->starts[key + 1], sink);
    for (int i = 0; i < 4; i++) {
        const uint32_t *start = &cells->starts[(key + ahead[i]) & cells->mask];
        scan_range(cells, shape, box, start[0], start[1], sink);
    }
}

static void scan_cells(const grid_cells *shared, uint32_t begin, uint32_t end, grid_sink *out)
{
    // Copies, which the compiler knows that no pair overwrites.
    const grid_cells cells = *shared;
    grid_sink sink = *out;
    for (uint32_t i = begin; i < end; i++) {
        wide_box box = {splat(cells.min_x[i]), splat(cells.min_y[i]), splat(cells.max_x[i]),
                        splat(cells.max_y[i])};
        uint32_t key = cells.keys[i];
        uint32_t below = key + cells.columns;
        if (below + 2 > cells.key_count) {
            wide_box same = box;
            *out = sink;
            scan_wrapped(shared, i, &same, out);
            sink = *out;
            continue;
        }
        uint32_t shape = cells.shapes[i];
        scan_range(&cells, shape, &box, i + 1, cells.starts[key + 2], &sink);
        scan_range(&cells, shape, &box, cells.starts[below - 1], cells.starts[below + 2], &sink);
    }
    *out = sink;
}

// Neighbours take much the same way down a tree, so GRID_LANES of them go together.
static void scan_tree(const grid_cells *cells, const grid_tree *tree, uint32_t begin, uint32_t end,
                      grid_sink *sink)
{
    for (uint32_t at = begin; at < end; at += GRID_LANES) {
        uint32_t stack[GRID_TREE_DEPTH];
        stack[0] = tree->root;
        for (uint32_t depth = 1; depth > 0;) {
            const grid_node *node = &tree->nodes.items[stack[--depth]];
            wide_box box = {splat(node->box.min.x), splat(node->box.min.y), splat(node->box.max.x),
                            splat(node->box.max.y)};
            uint32_t bits = 0;
            for (uint32_t lane = 0; lane < GRID_LANES; lane += WIDTH) {
                bits |= meeting(cells, at + lane, &box) << lane;
            }
            if (node->height == 0) {
                add_pairs(cells, node->children[0], at, bits, sink);
            } else if (bits) {
                stack[depth++] = node->children[1];
                stack[depth++] = node->children[0];
            }
        }
    }
}

#endif
