#include "forest/node.h"

// Of a leaf's longer side. More would let leaves spread and overlap; less would insert more often.
#define FAT_MARGIN 0.25f

sw_aabb swi_node_bounds(const swi_node *node)
{
    // Folding the upper half of the lanes onto the lower compiles to vector instructions.
    enum {
        HALF = SWI_FANOUT / 2
    };
    float folded[4][HALF];
    for (uint32_t i = 0; i < HALF; i++) {
        folded[0][i] = swg_min(node->sides[0][i], node->sides[0][i + HALF]);
        folded[1][i] = swg_min(node->sides[1][i], node->sides[1][i + HALF]);
        folded[2][i] = swg_max(node->sides[2][i], node->sides[2][i + HALF]);
        folded[3][i] = swg_max(node->sides[3][i], node->sides[3][i + HALF]);
    }
    sw_aabb bounds = {{folded[0][0], folded[1][0]}, {folded[2][0], folded[3][0]}};
    for (uint32_t i = 1; i < HALF; i++) {
        sw_aabb lane = {{folded[0][i], folded[1][i]}, {folded[2][i], folded[3][i]}};
        bounds = swg_aabb_union(bounds, lane);
    }
    return bounds;
}

uint32_t swi_node_make(swi_forest *forest, uint32_t tree, uint32_t height)
{
    uint32_t index = forest->first_free;
    if (index) {
        forest->first_free = forest->nodes.items[index].next;
    } else {
        index = ++forest->nodes.count;
    }
    assert(index < forest->nodes.capacity && tree < SWI_FOREST_TREES && height < SWI_MAX_HEIGHT);
    swi_node *node = &forest->nodes.items[index];
    *node = (swi_node){.height = (uint8_t)height, .tree = (uint8_t)tree};
    for (uint32_t lane = 0; lane < SWI_FANOUT; lane++) {
        swi_lane_set(node, lane, SWI_NO_BOX);
    }
    forest->trees[tree].node_count++;
    return index;
}

void swi_node_release(swi_forest *forest, uint32_t node)
{
    assert(node > 0 && !forest->nodes.items[node].is_dirty);
    forest->trees[forest->nodes.items[node].tree].node_count--;
    forest->nodes.items[node].next = forest->first_free;
    forest->first_free = node;
}

void swi_node_append(swi_forest *forest, uint32_t node, uint32_t child, sw_aabb box)
{
    swi_node *parent = &forest->nodes.items[node];
    assert(parent->count < SWI_FANOUT);
    uint32_t lane = parent->count++;
    parent->children[lane] = child;
    swi_lane_set(parent, lane, box);
    if (parent->height == 0) {
        forest->slots.items[child] = node * SWI_FANOUT + lane;
    } else {
        forest->nodes.items[child].slot = node * SWI_FANOUT + lane;
    }
}

sw_aabb swi_node_fatten(swi_node *node)
{
    sw_aabb bounds = swi_node_bounds(node);
    node->fat_bounds =
        swg_aabb_grow(bounds, FAT_MARGIN * swg_max_norm(swg_sub(bounds.max, bounds.min)));
    return bounds;
}
