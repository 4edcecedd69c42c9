#include "tree.h"

#include "geometry/vec.h"

void grid_tree_clear(grid_tree *tree)
{
    tree->nodes.count = 0;
    tree->root = tree->first_free = SW_NO_ID;
    tree->leaves = 0;
}

bool grid_tree_reserve(const sw_allocator *allocator, grid_tree *tree, size_t more)
{
    return GRID_RESERVE(allocator, tree->nodes, 2 * (tree->leaves + more));
}

static uint32_t take_node(grid_tree *tree)
{
    uint32_t index = tree->first_free;
    if (index == SW_NO_ID) {
        return tree->nodes.count++;
    }
    tree->first_free = tree->nodes.items[index].parent;
    return index;
}

static void free_node(grid_tree *tree, uint32_t index)
{
    tree->nodes.items[index] = (grid_node){.parent = tree->first_free, .height = -1};
    tree->first_free = index;
}

static float girth(sw_aabb box)
{
    return (box.max.x - box.min.x) + (box.max.y - box.min.y);
}

static float joint_girth(const grid_node *nodes, uint32_t a, uint32_t b)
{
    return girth(swg_aabb_union(nodes[a].box, nodes[b].box));
}

static void fit(grid_node *nodes, uint32_t index)
{
    const grid_node *a = &nodes[nodes[index].children[0]];
    const grid_node *b = &nodes[nodes[index].children[1]];
    nodes[index].box = swg_aabb_union(a->box, b->box);
    nodes[index].height = 1 + (a->height > b->height ? a->height : b->height);
}

static uint32_t *place_of(grid_tree *tree, uint32_t index)
{
    uint32_t parent = tree->nodes.items[index].parent;
    if (parent == SW_NO_ID) {
        return &tree->root;
    }
    uint32_t *children = tree->nodes.items[parent].children;
    return &children[children[1] == index];
}

// Exchanges two subtrees, the second at least as deep as the first, and refits their parents.
static void exchange(grid_tree *tree, uint32_t a, uint32_t b)
{
    grid_node *nodes = tree->nodes.items;
    uint32_t *place_a = place_of(tree, a);
    uint32_t *place_b = place_of(tree, b);
    uint32_t parent_a = nodes[a].parent;
    uint32_t parent_b = nodes[b].parent;
    *place_a = b;
    *place_b = a;
    nodes[a].parent = parent_b;
    nodes[b].parent = parent_a;
    fit(nodes, parent_b);
    fit(nodes, parent_a);
}

// The short child changes places with the taller child of its sibling.
static void level_out(grid_tree *tree, uint32_t low, uint32_t tall)
{
    const grid_node *nodes = tree->nodes.items;
    uint32_t x = nodes[tall].children[0];
    uint32_t y = nodes[tall].children[1];
    bool raise_x = nodes[x].height != nodes[y].height
                       ? nodes[x].height > nodes[y].height
                       : joint_girth(nodes, low, y) < joint_girth(nodes, low, x);
    exchange(tree, low, raise_x ? x : y);
}

// Cousins of equal height may change places freely, which undoes the harm of early choices.
static void tighten(grid_tree *tree, uint32_t a, uint32_t b)
{
    const grid_node *nodes = tree->nodes.items;
    const uint32_t *of_a = nodes[a].children;
    const uint32_t *of_b = nodes[b].children;
    float best = girth(nodes[a].box) + girth(nodes[b].box);
    uint32_t from = SW_NO_ID;
    uint32_t to = SW_NO_ID;
    for (int choice = 0; choice < 4; choice++) {
        int i = choice >> 1;
        int j = choice & 1;
        if (nodes[of_a[i]].height != nodes[of_b[j]].height) {
            continue;
        }
        float cost =
            joint_girth(nodes, of_a[1 - i], of_b[j]) + joint_girth(nodes, of_a[i], of_b[1 - j]);
        if (cost < best) {
            best = cost;
            from = of_a[i];
            to = of_b[j];
        }
    }
    if (from != SW_NO_ID) {
        exchange(tree, from, to);
    }
}

static void mend_upward(grid_tree *tree, uint32_t index, bool inserted)
{
    grid_node *nodes = tree->nodes.items;
    for (; index != SW_NO_ID; index = nodes[index].parent) {
        uint32_t a = nodes[index].children[0];
        uint32_t b = nodes[index].children[1];
        int32_t lean = nodes[a].height - nodes[b].height;
        if (lean > 1) {
            level_out(tree, b, a);
        } else if (lean < -1) {
            level_out(tree, a, b);
        } else if (inserted && nodes[a].height > 0 && nodes[b].height > 0) {
            tighten(tree, a, b);
        }
        fit(nodes, index);
    }
}

// Growth decides, and a little of the size, so that a box that holds everything attracts nothing.
static float cost_of_adding(sw_aabb node, sw_aabb box)
{
    return girth(swg_aabb_union(node, box)) - 0.9f * girth(node);
}

uint32_t grid_tree_insert(grid_tree *tree, sw_aabb box, uint32_t shape)
{
    grid_node *nodes = tree->nodes.items;
    uint32_t leaf = take_node(tree);
    nodes[leaf] = (grid_node){box, {shape, SW_NO_ID}, SW_NO_ID, 0};
    tree->leaves++;
    if (tree->root == SW_NO_ID) {
        tree->root = leaf;
        return leaf;
    }
    uint32_t sibling = tree->root;
    while (nodes[sibling].height > 0) {
        const uint32_t *children = nodes[sibling].children;
        sibling = children[cost_of_adding(nodes[children[1]].box, box) <
                           cost_of_adding(nodes[children[0]].box, box)];
    }
    uint32_t fork = take_node(tree);
    *place_of(tree, sibling) = fork;
    nodes[fork] = (grid_node){box, {sibling, leaf}, nodes[sibling].parent, 1};
    nodes[sibling].parent = nodes[leaf].parent = fork;
    mend_upward(tree, fork, true);
    return leaf;
}

void grid_tree_remove(grid_tree *tree, uint32_t leaf)
{
    grid_node *nodes = tree->nodes.items;
    uint32_t fork = nodes[leaf].parent;
    if (fork == SW_NO_ID) {
        grid_tree_clear(tree);
        return;
    }
    uint32_t sibling = nodes[fork].children[nodes[fork].children[0] == leaf];
    *place_of(tree, fork) = sibling;
    nodes[sibling].parent = nodes[fork].parent;
    free_node(tree, fork);
    free_node(tree, leaf);
    tree->leaves--;
    mend_upward(tree, nodes[sibling].parent, false);
}

void grid_tree_query(const grid_tree *tree, sw_aabb box, grid_visit_fn *visit, void *context)
{
    uint32_t stack[GRID_TREE_DEPTH];
    stack[0] = tree->root;
    for (uint32_t depth = tree->root != SW_NO_ID; depth > 0;) {
        const grid_node *node = &tree->nodes.items[stack[--depth]];
        if (!swg_aabb_meet(node->box, box)) {
            continue;
        }
        if (node->height == 0) {
            visit(context, node->children[0]);
        } else {
            stack[depth++] = node->children[1];
            stack[depth++] = node->children[0];
        }
    }
}
