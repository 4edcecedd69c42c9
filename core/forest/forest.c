// Keeps a forest up to date, a box at a time.
//
// Insertion is the R-tree's (Guttman, "R-trees: A Dynamic Index Structure for Spatial Searching",
// 1984): go down by the child that grows least, add the box to a leaf, and split full nodes on the
// way back up. A node is split at the median, and is dropped only when it is empty.
#include "forest/node.h"

#include <string.h>

// The share of a child's size that is not counted in the cost of inserting there. Just under 1, so
// growth decides, and size only settles near ties.
#define SIZE_DISCOUNT 0.98f

enum {
    NO_TREE = 0xFF,         ///< Of a pending box that was removed again.
    BOXES_PER_INSERTION = 4 ///< A tree with fewer than this for each insertion is rebuilt.
};

sw_result swi_forest_reserve(const sw_allocator *heap, swi_forest *forest, uint32_t id_count)
{
    // Node 0, and enough to build every tree however the ids are shared among them.
    uint32_t nodes = 1 + swi_node_budget(id_count) + SWI_FOREST_TREES * swi_node_budget(0);
    SWI_TRY(SWI_RESERVE(heap, forest->nodes, nodes));
    SWI_TRY(SWI_RESERVE(heap, forest->pending, id_count));
    return SWI_RESERVE(heap, forest->slots, id_count);
}

void swi_forest_clear(swi_forest *forest)
{
    if (forest->slots.capacity) {
        memset(forest->slots.items, 0, forest->slots.capacity * sizeof *forest->slots.items);
    }
    memset(forest->trees, 0, sizeof forest->trees);
    forest->nodes.count = forest->pending.count = 0;
    forest->first_free = forest->first_dirty = forest->last_dirty = 0;
}

void swi_forest_free(const sw_allocator *heap, swi_forest *forest)
{
    SWI_FREE(heap, forest->nodes);
    SWI_FREE(heap, forest->slots);
    SWI_FREE(heap, forest->pending);
    swi_forest_clear(forest);
}

sw_aabb swi_forest_bounds(const swi_forest *forest)
{
    sw_aabb bounds = SWI_NO_BOX;
    for (uint32_t tree = 0; tree < SWI_FOREST_TREES; tree++) {
        uint32_t root = forest->trees[tree].root;
        if (root) {
            bounds = swg_aabb_union(bounds, swi_node_bounds(&forest->nodes.items[root]));
        }
    }
    return bounds;
}

// ---- Moving and removing ----

// Empties a slot, and moves the node's last child into it so that the used lanes stay together.
static void vacate(swi_forest *forest, uint32_t slot)
{
    uint32_t index = slot / SWI_FANOUT;
    swi_node *node = &forest->nodes.items[index];
    assert(slot % SWI_FANOUT < node->count);
    uint32_t last = node->count - 1U;
    if (slot % SWI_FANOUT != last) {
        node->count = slot % SWI_FANOUT;
        swi_node_append(forest, index, node->children[last], swi_lane_box(node, last));
    }
    node->count = (uint8_t)last;
    swi_lane_set(node, last, SWI_NO_BOX);
    swi_node_mark_dirty(forest, index);
}

void swi_forest_remove(swi_forest *forest, uint32_t id)
{
    assert(id < forest->slots.capacity);
    uint32_t slot = forest->slots.items[id];
    if (slot & SWI_PENDING) {
        forest->pending.items[slot & ~SWI_PENDING].tree = NO_TREE;
    } else if (slot) {
        forest->trees[forest->nodes.items[slot / SWI_FANOUT].tree].item_count--;
        vacate(forest, slot);
        forest->slots.items[id] = 0;
    }
}

void swi_forest_put(swi_forest *forest, uint32_t tree, uint32_t id, sw_aabb box)
{
    assert(id < forest->slots.capacity && tree < SWI_FOREST_TREES);
    if (swi_forest_move_in_place(forest, tree, id, box)) {
        return;
    }
    uint32_t *slot = &forest->slots.items[id];
    if (!(*slot & SWI_PENDING)) {
        swi_forest_remove(forest, id);
    }
    if (!*slot) {
        assert(forest->pending.count < forest->pending.capacity);
        *slot = SWI_PENDING | forest->pending.count++;
    }
    forest->pending.items[*slot & ~SWI_PENDING] = (swi_item){box, id & 0xFFFFFF, tree & 0xFF};
}

// Makes the boxes above every dirty node tight, and drops the nodes that have emptied.
static void refit(swi_forest *forest)
{
    while (forest->first_dirty) {
        uint32_t index = forest->first_dirty;
        swi_node *node = &forest->nodes.items[index];
        forest->first_dirty = node->next;
        node->is_dirty = false;
        if (node->count == 0) {
            if (node->slot) {
                vacate(forest, node->slot);
            } else {
                forest->trees[node->tree].root = 0;
            }
            swi_node_release(forest, index);
        } else if (node->slot) {
            swi_lane_set(&forest->nodes.items[node->slot / SWI_FANOUT], node->slot % SWI_FANOUT,
                         swi_node_bounds(node));
            swi_node_mark_dirty(forest, node->slot / SWI_FANOUT);
        }
    }
}

// ---- Inserting ----

// The child that would grow least; of those that need not grow, the smallest. Size is half the
// perimeter, since in a plane the chance that a random line meets a box follows its perimeter.
static uint32_t best_lane(const swi_node *node, sw_aabb box)
{
    float costs[SWI_FANOUT];
    for (uint32_t i = 0; i < SWI_FANOUT; i++) {
        sw_aabb had = swi_lane_box(node, i);
        sw_aabb grown = swg_aabb_union(had, box);
        float size = (had.max.x - had.min.x) + (had.max.y - had.min.y);
        costs[i] = (grown.max.x - grown.min.x) + (grown.max.y - grown.min.y) - SIZE_DISCOUNT * size;
    }
    uint32_t best = 0;
    for (uint32_t i = 1; i < node->count; i++) {
        best = costs[i] < costs[best] ? i : best;
    }
    return best;
}

// Shares a full node's children, and one more, between it and a new node, which it returns.
static uint32_t split(swi_forest *forest, uint32_t index, swi_item extra)
{
    swi_node *node = &forest->nodes.items[index];
    swi_item all[SWI_FANOUT + 1];
    for (uint32_t lane = 0; lane < SWI_FANOUT; lane++) {
        all[lane] = (swi_item){swi_lane_box(node, lane), node->children[lane] & 0xFFFFFF, 0};
        swi_lane_set(node, lane, SWI_NO_BOX);
    }
    all[SWI_FANOUT] = extra;
    swi_divide_boxes(all, SWI_FANOUT + 1, SWI_FANOUT / 2);

    uint32_t sibling = swi_node_make(forest, node->tree, node->height);
    node->count = 0;
    for (uint32_t i = 0; i <= SWI_FANOUT; i++) {
        swi_node_append(forest, i < SWI_FANOUT / 2 ? index : sibling, all[i].id, all[i].box);
    }
    return sibling;
}

// Adds a child to a node, splitting it and those above it while they are full.
static void attach(swi_forest *forest, uint32_t index, swi_item child)
{
    swi_node *nodes = forest->nodes.items;
    while (nodes[index].count == SWI_FANOUT) {
        uint32_t sibling = split(forest, index, child);
        swi_node *node = &nodes[index];
        if (!node->slot) {
            uint32_t root = swi_node_make(forest, node->tree, node->height + 1U);
            swi_node_append(forest, root, index, SWI_NO_BOX);
            forest->trees[node->tree].root = root;
        }
        child = (swi_item){swi_node_fatten(&nodes[sibling]), sibling & 0xFFFFFF, 0};
        index = node->slot / SWI_FANOUT;
        swi_lane_set(&nodes[index], node->slot % SWI_FANOUT, swi_node_fatten(node));
    }
    swi_node_append(forest, index, child.id, child.box);
    swi_node_fatten(&nodes[index]);
}

// Returns false, with nothing changed, if the tree is empty, or if splitting every node on the way
// would make it too tall or use up the pool.
static bool insert(swi_forest *forest, swi_item item)
{
    uint32_t used = 1;
    for (uint32_t i = 0; i < SWI_FOREST_TREES; i++) {
        used += forest->trees[i].node_count;
    }
    swi_tree *tree = &forest->trees[item.tree];
    swi_node *nodes = forest->nodes.items;
    uint32_t index = tree->root;
    if (!index || nodes[index].height + 1 >= SWI_MAX_HEIGHT ||
        used + nodes[index].height + 2 > forest->nodes.capacity) {
        return false;
    }
    while (nodes[index].height > 0) {
        swi_node *node = &nodes[index];
        uint32_t lane = best_lane(node, item.box);
        swi_lane_set(node, lane, swg_aabb_union(swi_lane_box(node, lane), item.box));
        index = node->children[lane];
    }
    attach(forest, index, item);
    tree->item_count++;
    return true;
}

// Counts each pending box as an insertion, and returns a bit for each tree that is due a rebuild.
static uint32_t count_insertions(swi_forest *forest)
{
    uint32_t due = 0;
    for (uint32_t i = 0; i < forest->pending.count; i++) {
        uint32_t owner = forest->pending.items[i].tree;
        if (owner != NO_TREE) {
            swi_tree *tree = &forest->trees[owner];
            due |= (uint32_t)(++tree->insertions > tree->item_count / BOXES_PER_INSERTION) << owner;
        }
    }
    return due;
}

void swi_forest_commit(swi_forest *forest)
{
    refit(forest);
    uint32_t rebuild = count_insertions(forest);
    uint32_t left = 0;
    for (uint32_t i = 0; i < forest->pending.count; i++) {
        swi_item item = forest->pending.items[i];
        if (item.tree == NO_TREE) {
            forest->slots.items[item.id] = 0;
        } else if ((rebuild >> item.tree & 1) || !insert(forest, item)) {
            rebuild |= 1U << item.tree;
            forest->pending.items[left++] = item;
        }
    }
    forest->pending.count = left;
    if (!rebuild) {
        return;
    }

    // The pool is sure to hold the new trees only if the others are within their budgets.
    for (uint32_t i = 0; i < SWI_FOREST_TREES; i++) {
        const swi_tree *tree = &forest->trees[i];
        rebuild |= (uint32_t)(tree->node_count > swi_node_budget(tree->item_count)) << i;
    }
    swi_forest_rebuild(forest, rebuild);
}
