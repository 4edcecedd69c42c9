// What must hold of a committed forest.
#include "forest/node.h"

#include "world/world.h"

static uint32_t slot_of(const swi_forest *forest, uint32_t id)
{
    return id < forest->slots.capacity ? forest->slots.items[id] : 0;
}

// Checks a node and all below it, and adds them to the counts in `found`. A child must name its
// place in its parent and be one level lower, so no node is visited twice.
static sw_result validate_node(const swi_forest *forest, uint32_t index, uint32_t slot,
                               swi_tree *found)
{
    SWI_VALIDATE(index, index > 0 && index <= forest->nodes.count);
    const swi_node *nodes = forest->nodes.items, *node = &nodes[index];
    SWI_VALIDATE(index, node->slot == slot && node->height < SWI_MAX_HEIGHT && !node->is_dirty);
    SWI_VALIDATE(index, node->count > 0 && node->count <= SWI_FANOUT);
    SWI_VALIDATE(index, forest->trees[node->tree].root == found->root);
    const swi_node *parent = slot ? &nodes[slot / SWI_FANOUT] : NULL;
    SWI_VALIDATE(index, !parent || parent->height == node->height + 1);
    for (uint32_t lane = 0; lane < SWI_FANOUT; lane++) {
        sw_aabb box = swi_lane_box(node, lane);
        uint32_t child = node->children[lane], child_slot = index * SWI_FANOUT + lane;
        if (lane >= node->count) {
            SWI_VALIDATE(index, swg_aabb_encloses(SWI_NO_BOX, box));
            continue;
        }
        SWI_VALIDATE(index,
                     !parent || swg_aabb_encloses(swi_lane_box(parent, slot % SWI_FANOUT), box));
        if (node->height > 0) {
            SWI_TRY(validate_node(forest, child, child_slot, found));
        } else {
            SWI_VALIDATE(child, slot_of(forest, child) == child_slot);
            found->item_count++;
        }
    }
    found->node_count++;
    return SW_OK;
}

sw_result swi_forest_validate(const swi_forest *forest)
{
    SWI_VALIDATE(0, swi_forest_is_committed(forest));
    uint32_t items = 0, nodes = 0;
    for (uint32_t i = 0; i < SWI_FOREST_TREES; i++) {
        const swi_tree *tree = &forest->trees[i];
        swi_tree found = {.root = tree->root};
        if (tree->root) {
            SWI_TRY(validate_node(forest, tree->root, 0, &found));
        }
        SWI_VALIDATE(i, found.item_count == tree->item_count);
        SWI_VALIDATE(i, found.node_count == tree->node_count);
        items += found.item_count;
        nodes += found.node_count;
    }
    // Every other node is on the free list, and no other id has a slot.
    for (uint32_t spare = forest->first_free; spare; spare = forest->nodes.items[spare].next) {
        nodes++;
        SWI_VALIDATE(spare, spare <= forest->nodes.count && nodes <= forest->nodes.count);
    }
    for (uint32_t id = 0; id < forest->slots.capacity; id++) {
        items -= forest->slots.items[id] != 0;
    }
    SWI_VALIDATE(0, nodes == forest->nodes.count && items == 0);
    return SW_OK;
}

uint32_t swi_forest_find(const swi_forest *forest, uint32_t id, sw_aabb *box)
{
    uint32_t slot = slot_of(forest, id);
    if (!slot) {
        return SWI_NONE;
    }
    *box = swi_lane_box(&forest->nodes.items[slot / SWI_FANOUT], slot % SWI_FANOUT);
    return forest->nodes.items[slot / SWI_FANOUT].tree;
}
