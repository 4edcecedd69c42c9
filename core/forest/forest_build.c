// Builds a tree from all its boxes at once, from the top down, by median splits: the boxes are
// divided along the axis on which their centres spread furthest, and then each part is. Dividing by
// count and not by position keeps the tree balanced even for far clusters or equal boxes. Each
// division takes linear time on average, so a build takes O(n log n).
#include "forest/node.h"

enum {
    LEAF_FILL = SWI_FANOUT - 1, ///< The spare lane takes an insertion without a split.
    MAX_SELECT_ROUNDS = 48,     ///< Twice what 2^24 boxes need if each round halves them.
    AXIS_SAMPLES = 64           ///< How many boxes are looked at to choose the axis.
};

// Twice the box's centre on one axis, which sorts as the centre does.
static inline float key_of(const swi_item *item, bool by_y)
{
    return by_y ? item->box.min.y + item->box.max.y : item->box.min.x + item->box.max.x;
}

// Moves the boxes below `pivot` to the front and counts them. This is Lomuto's partition, swapping
// every time so that there is no branch to mispredict.
static inline uint32_t partition(swi_item *boxes, uint32_t count, bool by_y, float pivot,
                                 bool or_equal)
{
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        swi_item item = boxes[i];
        float key = key_of(&item, by_y);
        boxes[i] = boxes[below];
        boxes[below] = item;
        below += or_equal ? key <= pivot : key < pivot;
    }
    return below;
}

// Moves the `first` lowest boxes to the front by quickselect (Hoare, "Algorithm 65: Find", 1961),
// with the median of three as pivot. If the rounds run out, the two parts overlap more than they
// need to, which makes searches slower but not wrong.
static inline void select_first(swi_item *boxes, uint32_t count, uint32_t first, bool by_y)
{
    for (uint32_t round = 0; round < MAX_SELECT_ROUNDS && first > 0 && first < count; round++) {
        float a = key_of(&boxes[count / 4], by_y);
        float b = key_of(&boxes[count / 2], by_y);
        float c = key_of(&boxes[count - 1 - count / 4], by_y);
        float pivot = swg_clamp(c, swg_min(a, b), swg_max(a, b));
        uint32_t below = partition(boxes, count, by_y, pivot, false);
        if (below == 0) {
            // The pivot is the lowest key, so take off the boxes that equal it.
            below = partition(boxes, count, by_y, pivot, true);
            if (below >= first) {
                return;
            }
        }
        if (below > first) {
            count = below;
        } else {
            boxes += below;
            count -= below;
            first -= below;
        }
    }
}

void swi_divide_boxes(swi_item *boxes, uint32_t count, uint32_t first)
{
    sw_aabb spread = SWI_NO_BOX;
    for (uint32_t i = 0; i < count; i += 1 + count / AXIS_SAMPLES) {
        sw_vec2 key = swg_add(boxes[i].box.min, boxes[i].box.max);
        spread = swg_aabb_union(spread, (sw_aabb){key, key});
    }
    if (spread.max.y - spread.min.y > spread.max.x - spread.min.x) {
        select_first(boxes, count, first, true);
    } else {
        select_first(boxes, count, first, false);
    }
}

// Boxes, and the number of leaves that they are to fill evenly.
typedef struct batch {
    swi_item *boxes;
    uint32_t count, leaves;
} batch;

static uint32_t build_node(swi_forest *forest, batch all, uint32_t height);

// Gives `parent` that many children, by halving. It recurses at most 3 deep for each tree level.
static void build_children(swi_forest *forest, uint32_t parent, batch all, uint32_t children)
{
    assert(children > 0 && children <= all.leaves && all.leaves <= all.count);
    swi_node *nodes = forest->nodes.items;
    if (children == 1) {
        uint32_t child = build_node(forest, all, nodes[parent].height - 1U);
        swi_node_append(forest, parent, child, swi_node_fatten(&nodes[child]));
        return;
    }
    uint32_t half = children / 2;
    batch first = {all.boxes, 0, all.leaves * half / children};
    first.count = (uint32_t)((uint64_t)all.count * first.leaves / all.leaves);
    batch second = {all.boxes + first.count, all.count - first.count, all.leaves - first.leaves};
    swi_divide_boxes(all.boxes, all.count, first.count);
    build_children(forest, parent, first, half);
    build_children(forest, parent, second, children - half);
}

// The most leaves that a node of this height can have: 8 to that power.
static uint32_t leaves_under(uint32_t height)
{
    return 1U << 3 * height;
}

static uint32_t build_node(swi_forest *forest, batch all, uint32_t height)
{
    uint32_t node = swi_node_make(forest, all.boxes[0].tree, height);
    if (height > 0) {
        build_children(forest, node, all, (all.leaves - 1) / leaves_under(height - 1) + 1);
        return node;
    }
    for (uint32_t i = 0; i < all.count; i++) {
        swi_node_append(forest, node, all.boxes[i].id, all.boxes[i].box);
    }
    return node;
}

static void build_tree(swi_forest *forest, swi_item *boxes, uint32_t count)
{
    batch all = {boxes, count, (count - 1) / LEAF_FILL + 1};
    uint32_t height = 0;
    while (leaves_under(height) * SWI_FANOUT < count) {
        height++;
    }
    // If leaves with a spare lane would need another level, fill them completely instead.
    all.leaves = all.leaves < leaves_under(height) ? all.leaves : leaves_under(height);
    swi_tree *tree = &forest->trees[boxes[0].tree];
    assert(tree->root == 0);
    tree->item_count = count;
    tree->root = build_node(forest, all, height);
    swi_node_fatten(&forest->nodes.items[tree->root]);
    assert(tree->node_count <= swi_node_budget(count));
}

// Frees a node and all below it, and makes their boxes pending.
static void dismantle(swi_forest *forest, uint32_t index)
{
    const swi_node *node = &forest->nodes.items[index];
    for (uint32_t lane = node->count; lane-- > 0;) {
        if (node->height > 0) {
            dismantle(forest, node->children[lane]);
        } else {
            SWI_PUSH(forest->pending, (swi_item){swi_lane_box(node, lane),
                                                 node->children[lane] & 0xFFFFFF, node->tree});
        }
    }
    swi_node_release(forest, index);
}

void swi_forest_rebuild(swi_forest *forest, uint32_t trees)
{
    for (uint32_t tree = 0; tree < SWI_FOREST_TREES; tree++) {
        if (trees >> tree & 1) {
            if (forest->trees[tree].root) {
                dismantle(forest, forest->trees[tree].root);
            }
            forest->trees[tree] = (swi_tree){0};
        }
    }

    // Gather one tree's boxes at a time, and build it.
    swi_item *boxes = forest->pending.items;
    uint32_t done = 0;
    while (done < forest->pending.count) {
        uint32_t end = done + 1;
        for (uint32_t i = end; i < forest->pending.count; i++) {
            if (boxes[i].tree == boxes[done].tree) {
                swi_item item = boxes[i];
                boxes[i] = boxes[end];
                boxes[end++] = item;
            }
        }
        build_tree(forest, boxes + done, end - done);
        done = end;
    }
    forest->pending.count = 0;
}
