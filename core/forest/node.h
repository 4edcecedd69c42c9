// A forest's nodes, for the files that build, change and walk it.
#ifndef SWI_NODE_H
#define SWI_NODE_H

#include "forest/forest.h"

/// An empty box: it meets nothing, and its union with a box is that box. It is finite, so that
/// the walks can multiply it by zero.
#define SWI_NO_BOX ((sw_aabb){{1e30f, 1e30f}, {-1e30f, -1e30f}})

/// In `slots`: the box is pending, and the other bits are its index in `pending`.
#define SWI_PENDING 0x80000000U

/// A tree that has just been built has no more nodes than this. Its leaves hold 7 boxes each, and
/// the levels above add about a seventh as many nodes again, which makes 1 node to 6 boxes.
static inline uint32_t swi_node_budget(uint32_t item_count)
{
    return item_count / 5 + SWI_MAX_HEIGHT;
}

static inline bool swi_forest_is_committed(const swi_forest *forest)
{
    return forest->pending.count == 0 && forest->first_dirty == 0;
}

static inline sw_aabb swi_lane_box(const swi_node *node, uint32_t lane)
{
    assert(lane < SWI_FANOUT);
    return (sw_aabb){{node->sides[0][lane], node->sides[1][lane]},
                     {node->sides[2][lane], node->sides[3][lane]}};
}

static inline void swi_lane_set(swi_node *node, uint32_t lane, sw_aabb box)
{
    node->sides[0][lane] = box.min.x;
    node->sides[1][lane] = box.min.y;
    node->sides[2][lane] = box.max.x;
    node->sides[3][lane] = box.max.y;
}

/// The dirty list is a queue, so a parent comes after all its dirty children, and is refitted once.
static inline void swi_node_mark_dirty(swi_forest *forest, uint32_t index)
{
    swi_node *node = &forest->nodes.items[index];
    if (node->is_dirty) {
        return;
    }
    node->is_dirty = true;
    node->next = 0;
    if (forest->first_dirty) {
        forest->nodes.items[forest->last_dirty].next = index;
    } else {
        forest->first_dirty = index;
    }
    forest->last_dirty = index;
}

/// The leaf that holds an id. If none does, 0.
static inline uint32_t swi_leaf_of(const swi_forest *forest, uint32_t id)
{
    uint32_t slot = forest->slots.items[id];
    return slot & SWI_PENDING ? 0 : slot / SWI_FANOUT;
}

/// The usual case of swi_forest_put(), for a caller that moves very many boxes. Returns false, with
/// nothing changed, unless the id is in a leaf of that tree whose fat bounds enclose the box.
static inline bool swi_forest_move_in_place(swi_forest *forest, uint32_t tree, uint32_t id,
                                            sw_aabb box)
{
    uint32_t index = swi_leaf_of(forest, id);
    swi_node *leaf = &forest->nodes.items[index];
    if (!index || leaf->tree != tree || !swg_aabb_encloses(leaf->fat_bounds, box)) {
        return false;
    }
    swi_lane_set(leaf, forest->slots.items[id] % SWI_FANOUT, box);
    swi_node_mark_dirty(forest, index);
    return true;
}

sw_aabb swi_node_bounds(const swi_node *node);

/// Takes an empty node from the pool, which has room for it.
uint32_t swi_node_make(swi_forest *forest, uint32_t tree, uint32_t height);
void swi_node_release(swi_forest *forest, uint32_t node);

/// Gives a node that has room one more child.
void swi_node_append(swi_forest *forest, uint32_t node, uint32_t child, sw_aabb box);

/// Sets its fat bounds round what it holds now, and returns its tight bounds.
sw_aabb swi_node_fatten(swi_node *node);

/// Reorders the boxes so that the centres of the first `first` lie to one side of the rest.
void swi_divide_boxes(swi_item *boxes, uint32_t count, uint32_t first);

/// Rebuilds each tree whose bit is in `trees`. Every pending box belongs to one of them.
void swi_forest_rebuild(swi_forest *forest, uint32_t trees);

#endif
