// A forest: a few bounding volume hierarchies that share one pool of nodes and one range of ids.
//
// A node has eight children and stores their boxes side by side, so vector instructions test them
// all at once (Dammertz, Hanika and Keller, "Shallow Bounding Volume Hierarchies for Fast SIMD Ray
// Tracing of Incoherent Rays", 2008). As in an R-tree, all of a tree's leaves are at one depth.
//
// The cost of keeping it up to date follows what moved:
// - A box that moves a little is changed in place, and the nodes above it are refitted.
// - A box that leaves its leaf's fat bounds is taken out and inserted again.
// - Insertions make a tree worse, so it is rebuilt once they outnumber a quarter of its boxes.
//
// A change is only noted at first. swi_forest_commit() carries out all the noted changes together,
// after which the forest is "committed" and may be walked. Only swi_forest_reserve() allocates.
#ifndef SWI_FOREST_H
#define SWI_FOREST_H

#include "base/memory.h"
#include "geometry/vec.h"

enum {
    SWI_FOREST_TREES = 3,
    SWI_FANOUT = 8,
    SWI_MAX_HEIGHT = 12 ///< A new tree of 2^24 boxes has 8 levels; the rest are for insertions.
};

/// A "lane" is one of a node's places for a child. A "slot" names a lane in the whole forest: the
/// node's index times SWI_FANOUT, plus the lane. Node 0 is unused, so node 0 and slot 0 mean none.
typedef struct swi_node {
    /// The children's min x, min y, max x and max y. Unused lanes hold SWI_NO_BOX.
    float sides[4][SWI_FANOUT];
    uint32_t children[SWI_FANOUT]; ///< Ids in a leaf (height 0), and otherwise nodes.
    uint8_t count, height, tree, is_dirty;
    uint32_t slot;      ///< Its place in its parent; 0 for a root.
    uint32_t next;      ///< On the dirty or the free list.
    uint32_t padding;   ///< To three cache lines.
    sw_aabb fat_bounds; ///< A leaf's boxes may move within this without being inserted again.
} swi_node;

typedef struct swi_tree {
    uint32_t root;
    uint32_t item_count, node_count;
    uint32_t insertions; ///< Since it was built.
} swi_tree;

/// A box that has no slot yet.
typedef struct swi_item {
    sw_aabb box;
    uint32_t id : 24, tree : 8;
} swi_item;

/// All zero is an empty forest.
typedef struct swi_forest {
    SWI_ARRAY(swi_node) nodes;
    swi_ids slots;               ///< By id. Its `count` is unused.
    SWI_ARRAY(swi_item) pending; ///< Waiting to be inserted.
    swi_tree trees[SWI_FOREST_TREES];
    uint32_t first_free, first_dirty, last_dirty;
} swi_forest;

/// Makes room for ids below `id_count`.
sw_result swi_forest_reserve(const sw_allocator *heap, swi_forest *forest, uint32_t id_count);
void swi_forest_clear(swi_forest *forest);
void swi_forest_free(const sw_allocator *heap, swi_forest *forest);

/// Adds or moves a box; removing an absent one does nothing. Commit before the next walk.
void swi_forest_put(swi_forest *forest, uint32_t tree, uint32_t id, sw_aabb box);
void swi_forest_remove(swi_forest *forest, uint32_t id);
void swi_forest_commit(swi_forest *forest);

/// Of all its boxes. If it has none, the min is above the max.
sw_aabb swi_forest_bounds(const swi_forest *forest);

/// For validators: checks the structure of a committed forest. It changes and allocates nothing.
sw_result swi_forest_validate(const swi_forest *forest);

/// For validators: the tree of a committed forest that holds `id`, and its box there; or SWI_NONE.
uint32_t swi_forest_find(const swi_forest *forest, uint32_t id, sw_aabb *box);

/// False stops the walk, which then returns false too.
typedef bool swi_id_fn(void *context, uint32_t id);

/// Visits the boxes that meet `box`, in the trees whose bits are set in `trees`.
bool swi_forest_trees_in_box(const swi_forest *forest, uint32_t trees, sw_aabb box,
                             swi_id_fn *visit, void *context);

/// The same in the trees from `first_tree` on.
static inline bool swi_forest_in_box(const swi_forest *forest, uint32_t first_tree, sw_aabb box,
                                     swi_id_fn *visit, void *context)
{
    return swi_forest_trees_in_box(forest, UINT32_MAX << first_tree, box, visit, context);
}

/// The same, with the id's box.
typedef bool swi_box_fn(void *context, uint32_t id, const sw_aabb *box);

/// Visits those that `box` meets as it moves by `*reach` times `direction`, roughly nearest first.
/// `*reach` is from 0 to SWG_ENDLESS, and the visitor may lower it to skip what is further.
bool swi_forest_along(const swi_forest *forest, sw_aabb box, sw_vec2 direction, const float *reach,
                      swi_box_fn *visit, void *context);

/// The same for those within `*reach` of a point.
bool swi_forest_near(const swi_forest *forest, sw_vec2 point, const float *reach, swi_box_fn *visit,
                     void *context);

#endif
