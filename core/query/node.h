// The nodes of a forest, for the files that make it up.
#ifndef SWI_NODE_H
#define SWI_NODE_H

#include "query/forest.h"

#define SWI_NO_BOX ((sw_aabb){{1e30f, 1e30f}, {-1e30f, -1e30f}})

/// A tree that has just been built has no more nodes than this.
static inline uint32_t swi_node_budget(uint32_t item_count)
{
    return item_count / 5 + SWI_MAX_HEIGHT;
}

static inline sw_aabb swi_lane_box(const swi_node *node, uint32_t lane)
{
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

sw_aabb swi_node_bounds(const swi_node *node);

/// An empty node; the pool has one.
uint32_t swi_node_make(swi_forest *forest, uint32_t tree, uint32_t height);
void swi_node_release(swi_forest *forest, uint32_t node);

/// Gives a node that has room one more child.
void swi_node_append(swi_forest *forest, uint32_t node, uint32_t child, sw_aabb box);

/// Sets its home from what it holds now, and returns its bounds.
sw_aabb swi_node_rehome(swi_node *node);

/// Arranges the boxes so that the first `first` lie to one side of the rest.
void swi_divide_boxes(swi_loose *boxes, uint32_t count, uint32_t first);

/// Builds afresh each tree whose bit is in `trees`, with the loose boxes, which are all theirs.
void swi_forest_rebuild(swi_forest *forest, uint32_t trees);

#endif
