// Chooses the islands that the direct solver takes. It costs several times as much as soft
// constraints for a chain or a stack at rest, but far more for a heap that is moving: loops fill in
// its matrix, and contacts that slide or strike take iterations. So the more of those an island
// has, the more strained it must be, and past MAX_COST none is taken. That keeps any island's cost
// in proportion to its size.
//
// Strain (strain.h) is known only after a step, which is too late for a blow. So uneven masses
// count as strain already, if they could crush or tear something: a light body must be between a
// heavy one and something else that resists. So does an impact on a machine.
#include "islands.h"

#include "detail.h"
#include "strain.h"

#include <string.h>

// The unit of an island's cost is what one loop in it costs the direct solver.
enum {
    COST_OF_TREE = 4,             ///< Of iterating on an island that has no loops.
    MOVING_TO_DOUBLE = 4,         ///< This many contacts that are not calm double the cost.
    COST_PER_SQUARED_STRAIN = 64, ///< What an island may cost, for the square of its strain.
    MAX_COST = 512,
    /// A figure is made of hinges and ropes, and is fixed to nothing: a ragdoll. It is strained by
    /// every fall and by lying in a heap, but comes to no harm, so its strain is divided by this.
    FIGURE_DISCOUNT = 8,
    /// A short chain hangs from one anchor by plain hinges, and carries nothing but its own links.
    /// A swing or a whip strains it only for a moment, and levels often have hundreds, so its
    /// strain is divided by this. The price is that its hinges may open this many times as far.
    CHAIN_DISCOUNT = 2,
    MIN_CHAIN_LINKS = 3,
    MAX_CHAIN_LINKS = 32,
    /// A stack that touches a figure or a heap is told from it by having several strained bodies
    /// with only flat contacts. It counts as the sum of their strains, over this plus half the
    /// loops: a large heap has some such bodies by chance.
    STACK_HEIGHT = 3,
};

// A tally's signs.
enum {
    HEAVY = 1 << 0, ///< It is the heavier body of an uneven edge.
    HELD = 1 << 1,  ///< It has two joints, or an edge to a body that is not dynamic.
    JOINTED = 1 << 2,
    FRAMED = 1 << 3,   ///< It has a joint that a figure would not.
    STRUCK = 1 << 4,   ///< It has an impact in this step.
    CRUSHED = 1 << 5,  ///< A kinematic body presses it against something that will not move.
    POINTED = 1 << 6,  ///< It touches another dynamic body at a single point.
    ANCHORED = 1 << 7, ///< It has a joint to a body that is not dynamic.
    NO_CHAIN = 1 << 8, ///< It has something that a short chain would not.
    // The rest are set only at an island's root.
    HAS_HEAVY = 1 << 9,
    TWO_HEAVY = 1 << 10,
    LIGHT_HELD = 1 << 11, ///< One of its bodies is HELD and not HEAVY.
    HAS_ANCHOR = 1 << 12,
    CANDIDATE = 1 << 13, ///< It is worth solving, unless its contacts show otherwise.
    SUNK = 1 << 14,      ///< Level of detail has let two of its bodies sink into each other.
};

typedef struct edge_list {
    grid_constraint *items;
    uint32_t count;
} edge_list;

static uint32_t dynamic_slot_a(const grid_constraint *edge)
{
    return edge->flags & GRID_CONTACT_DYNAMIC_A ? edge->slot_a : 0;
}

static uint32_t dynamic_slot_b(const grid_constraint *edge)
{
    return edge->flags & GRID_CONTACT_DYNAMIC_B ? edge->slot_b : 0;
}

static uint16_t larger(uint32_t strain, uint32_t other)
{
    return (uint16_t)(strain > other ? strain : other);
}

// ---- Counting ----

static void tally_uneven(const grid_world *world, uint32_t slot_a, uint32_t slot_b)
{
    const uint32_t *body_of = world->graph.body_of.items;
    float a = world->state.bodies.items[body_of[slot_a]].inverse_mass;
    float b = world->state.bodies.items[body_of[slot_b]].inverse_mass;
    grid_tally *heavy = &world->direct.tallies[a < b ? slot_a : slot_b];
    float ratio = swg_max(a, b) / swg_min(a, b);
    heavy->signs |= HEAVY;
    // The square root makes the cost that is allowed grow in proportion to the ratio.
    heavy->expected_strain = larger(heavy->expected_strain,
                                    grid_strain_of(swg_max(sqrtf(ratio / GRID_UNEVEN_RATIO), 1)));
}

static bool links_two(const grid_constraint *edge)
{
    const uint32_t both_dynamic = GRID_CONTACT_DYNAMIC_A | GRID_CONTACT_DYNAMIC_B;
    return (edge->flags & both_dynamic) == both_dynamic;
}

// A motor joint holds nothing in place, and a top-down game has one on every body.
static bool frames(const grid_constraint *edge, uint32_t kind)
{
    uint32_t type = grid_type_of_kind(kind);
    return type != SW_JOINT_MOTOR_JOINT &&
           (!links_two(edge) || (type != SW_JOINT_REVOLUTE && type != SW_JOINT_DISTANCE));
}

static void add_joint_signs(grid_tally *tally, uint32_t signs)
{
    tally->signs |= (uint16_t)(signs | JOINTED | (tally->signs & JOINTED ? HELD : 0U));
}

GRID_FORCE_INLINE void tally_joint(grid_tally *tallies, const grid_constraint *edge, uint32_t kind)
{
    uint32_t signs =
        (frames(edge, kind) ? FRAMED : 0U) | (kind == GRID_PLAIN_HINGE ? 0U : NO_CHAIN);
    if (links_two(edge)) {
        add_joint_signs(&tallies[edge->slot_a], signs);
        add_joint_signs(&tallies[edge->slot_b], signs);
    } else {
        grid_tally *tally = &tallies[dynamic_slot_a(edge) | dynamic_slot_b(edge)];
        add_joint_signs(tally, signs | (tally->signs & ANCHORED ? NO_CHAIN : ANCHORED));
    }
}

GRID_FORCE_INLINE void tally_edge(const grid_world *world, const grid_constraint *edge,
                                  grid_tally *tally)
{
    tally->strain = larger(tally->strain, grid_strain_in(edge->flags));
    tally->signs |= (edge->flags & GRID_CONTACT_PREDICTED ? STRUCK : 0) |
                    (edge->flags & GRID_CONTACT_CRUSHING ? CRUSHED : 0);
    // Only in a forged snapshot can a body that is not dynamic have a mass.
    if ((edge->flags & GRID_CONTACT_UNEVEN) && dynamic_slot_a(edge) && dynamic_slot_b(edge)) {
        tally_uneven(world, edge->slot_a, edge->slot_b);
    }
}

// Most edges of a large world only link two bodies, and those take the shortest way through. The
// edge is a copy, so that the compiler knows that no store changes it.
GRID_FORCE_INLINE void tally_link(const grid_world *world, uint32_t *parents, grid_tally *tallies,
                                  grid_constraint edge, bool is_joint)
{
    grid_tally *tally = &tallies[edge.slot_a];
    if (links_two(&edge)) {
        tally->links++;
        grid_unite(parents, edge.slot_a, edge.slot_b);
        if (!is_joint) {
            uint32_t touch = edge.flags & (GRID_CONTACT_TOUCHING | GRID_CONTACT_TWO_POINTS);
            uint16_t pointed = touch == GRID_CONTACT_TOUCHING ? POINTED : 0;
            tally->signs |= pointed;
            tallies[edge.slot_b].signs |= pointed;
        }
    } else {
        tally = &tallies[dynamic_slot_a(&edge) | dynamic_slot_b(&edge)];
        tally->signs |= HELD;
    }
    if (edge.flags & (GRID_CONTACT_STRAIN | GRID_CONTACT_PREDICTED | GRID_CONTACT_UNEVEN |
                      GRID_CONTACT_CRUSHING)) {
        tally_edge(world, &edge, tally);
    }
}

static void tally_joints(const grid_world *world, edge_list joints)
{
    uint32_t *parents = world->graph.parents.items;
    grid_tally *tallies = world->direct.tallies;
    for (uint32_t i = 0; i < joints.count; i++) {
        const grid_constraint edge = joints.items[i];
        if (!(edge.flags & GRID_CONTACT_DIRECT)) {
            tally_link(world, parents, tallies, edge, true);
            tally_joint(tallies, &edge, world->joints.kinds.items[i]);
        }
    }
}

// Makes each slot of a range an island of its own.
static void start_islands(const grid_world *world, uint32_t begin, uint32_t end)
{
    memset(world->direct.tallies + begin, 0, (end - begin) * sizeof *world->direct.tallies);
    for (uint32_t slot = begin, *parents = world->graph.parents.items; slot < end; slot++) {
        parents[slot] = slot;
    }
}

// Tallies a block's contacts between the bodies that it met first, which no other thread touches.
// The rest are chained through their `lane`, from the block's `first_crossing`.
static void tally_block(const grid_world *world, uint32_t index)
{
    grid_block *block = &world->graph.blocks.items[index];
    grid_constraint *edges = world->graph.constraints.items;
    uint32_t *parents = world->graph.parents.items;
    grid_tally *tallies = world->direct.tallies;
    uint32_t first_slot = block->first_slot;
    uint32_t crossing = SWI_NONE;
    start_islands(world, first_slot, block->end_slot);
    for (uint32_t i = block->first_constraint, end = i + block->constraint_count; i < end; i++) {
        const grid_constraint edge = edges[i];
        uint32_t lowest = links_two(&edge) ? grid_min(edge.slot_a, edge.slot_b)
                                           : dynamic_slot_a(&edge) | dynamic_slot_b(&edge);
        if (lowest < first_slot) {
            edges[i].lane = crossing;
            crossing = i;
        } else {
            tally_link(world, parents, tallies, edge, false);
        }
    }
    block->first_crossing = crossing;
}

// Also starts every slot's island.
static void tally_contacts(const grid_world *world)
{
    const grid_graph *graph = &world->graph;
    const grid_block *last = &graph->blocks.items[graph->blocks.count - 1];
    start_islands(world, 0, graph->first_slot);
    grid_for_blocks(world, tally_block);
    for (const grid_block *block = graph->blocks.items; block <= last; block++) {
        for (uint32_t i = block->first_crossing; i != SWI_NONE;) {
            const grid_constraint edge = graph->constraints.items[i];
            tally_link(world, graph->parents.items, world->direct.tallies, edge, false);
            i = edge.lane;
        }
    }
}

static void add_rare_signs(grid_tally *root, const grid_tally *own)
{
    root->expected_strain = larger(root->expected_strain, own->expected_strain);
    if (own->signs & HEAVY) {
        root->signs |= root->signs & HAS_HEAVY ? TWO_HEAVY : HAS_HEAVY;
    }
    if (own->signs & ANCHORED) {
        root->signs |= root->signs & HAS_ANCHOR ? NO_CHAIN : HAS_ANCHOR;
    }
}

// Points each slot at its root, and sums the tallies there. A parent is always a lower slot, so it
// is done first.
static void sum_tallies(const grid_world *world)
{
    uint32_t *parents = world->graph.parents.items;
    grid_tally *tallies = world->direct.tallies;
    for (uint32_t slot = world->graph.first_slot, end = world->graph.body_of.count; slot < end;
         slot++) {
        uint32_t parent = parents[slot] = parents[parents[slot]];
        const grid_tally *own = &tallies[slot];
        grid_tally *root = &tallies[parent];
        root->links += parent == slot ? 0 : own->links;
        root->bodies++;
        if (own->strain && !(own->signs & (JOINTED | POINTED))) {
            root->stack_strain = (uint16_t)grid_min(root->stack_strain + own->strain, UINT16_MAX);
        }
        root->strain = larger(root->strain, own->strain);
        uint32_t signs = own->signs;
        if (own->signs & (HEAVY | ANCHORED)) {
            add_rare_signs(root, own);
        }
        root->signs |= (uint16_t)(signs | ((signs & (HELD | HEAVY)) == HELD ? LIGHT_HELD : 0) |
                                  (signs & JOINTED ? 0 : NO_CHAIN));
    }
}

// ---- Choosing ----

static bool is_short_chain(const grid_tally *island)
{
    return (island->signs & (HAS_ANCHOR | NO_CHAIN | HAS_HEAVY)) == HAS_ANCHOR &&
           island->bodies >= MIN_CHAIN_LINKS && island->bodies <= MAX_CHAIN_LINKS;
}

static uint32_t strain_of(const grid_tally *island, uint32_t loops)
{
    uint32_t strain = island->strain;
    if ((island->signs & (JOINTED | FRAMED)) == JOINTED) {
        strain /= FIGURE_DISCOUNT;
    } else if (is_short_chain(island)) {
        strain /= CHAIN_DISCOUNT;
    } else if (!(island->signs & JOINTED) && 3 * (uint64_t)island->points > island->links) {
        strain = 0; // A heap only sinks, where a stack would buckle.
    }
    strain = larger(island->stack_strain / (STACK_HEIGHT + loops / 2), strain);
    strain = grid_min(strain, island->strain);
    if ((island->signs & FRAMED) && (island->signs & STRUCK)) {
        strain = larger(1, strain);
    }
    bool squeezes = (island->signs & HAS_HEAVY) && (island->signs & (TWO_HEAVY | LIGHT_HELD));
    return squeezes ? larger(island->expected_strain, strain) : strain;
}

// Something has to give in a crush. Soft contacts share that out, where rigid ones would fire the
// bodies off or let the kinematic one pass through them.
static bool is_worth_solving(const grid_tally *island)
{
    if (island->signs & CRUSHED) {
        return false;
    }
    // Caps break a heap into small islands that look like stacks. It has collapsed already, so
    // holding those rigid would only cost the time that the caps are there to save.
    if ((island->signs & (SUNK | JOINTED | HAS_HEAVY)) == SUNK) {
        return false;
    }
    // A tree has one link less than it has bodies. Only the links past those close loops.
    uint64_t loops = island->links + 1 - island->bodies;
    uint64_t cost = loops + (loops + COST_OF_TREE) * island->moving / MOVING_TO_DOUBLE;
    uint32_t strain = strain_of(island, (uint32_t)loops);
    return cost < grid_min(COST_PER_SQUARED_STRAIN * strain * strain, MAX_COST);
}

static bool mark_candidates(const grid_world *world)
{
    bool any = false;
    grid_tally *end = world->direct.tallies + world->graph.body_of.count;
    for (grid_tally *tally = world->direct.tallies + world->graph.first_slot; tally < end;
         tally++) {
        if (tally->bodies && is_worth_solving(tally)) {
            tally->signs |= CANDIDATE;
            any = true;
        }
    }
    return any;
}

static bool has_sunk(const grid_world *world, const grid_contact *contact)
{
    return contact->separation < -GRID_DEEP_OVERLAP &&
           (grid_is_capped(world, contact->shape_a) || grid_is_capped(world, contact->shape_b));
}

// A contact that is deep counts as moving, since it will be once it is parted.
// This loads bodies, so it is done only for the islands that it could rule out.
static void survey_contacts(const grid_world *world, edge_list contacts)
{
    const uint32_t *parents = world->graph.parents.items;
    for (uint32_t i = 0; i < contacts.count; i++) {
        const grid_constraint *edge = &contacts.items[i];
        uint32_t a = dynamic_slot_a(edge);
        uint32_t b = dynamic_slot_b(edge);
        grid_tally *island = &world->direct.tallies[parents[a ? a : b]];
        if (island->signs & CANDIDATE) {
            const grid_contact *contact = &world->found.all.items[edge->contact];
            island->moving += !grid_is_calm(&world->state, contact) ||
                              contact->separation < -GRID_SPECULATIVE_DISTANCE;
            island->points +=
                a && b && !(edge->flags & GRID_CONTACT_TWO_POINTS) && contact->impulse > 0;
            island->signs |= a && b && has_sunk(world, contact) ? SUNK : 0;
        }
    }
}

static sw_result add_islands(grid_world *world)
{
    grid_direct *direct = &world->direct;
    grid_tally *end = direct->tallies + world->graph.body_of.count;
    for (grid_tally *tally = direct->tallies + world->graph.first_slot; tally < end; tally++) {
        bool is_chosen = (tally->signs & CANDIDATE) && is_worth_solving(tally);
        tally->island = is_chosen ? direct->islands.count + 1 : 0;
        if (is_chosen) {
            SWI_TRY(SWI_APPEND(world->heap, direct->islands,
                               (grid_island){.first_joint = SWI_NONE,
                                             .first_contact = SWI_NONE,
                                             .lcp.matrix.count = tally->bodies}));
        }
    }
    return SW_OK;
}

static sw_result add_members(grid_world *world, edge_list edges, bool are_joints)
{
    grid_direct *direct = &world->direct;
    for (uint32_t i = edges.count; i-- > 0;) {
        grid_constraint *edge = &edges.items[i];
        uint32_t a = dynamic_slot_a(edge);
        uint32_t b = dynamic_slot_b(edge);
        uint32_t chosen = direct->tallies[world->graph.parents.items[a ? a : b]].island;
        if (chosen && (a || b)) {
            grid_island *island = &direct->islands.items[chosen - 1];
            uint32_t *first = are_joints ? &island->first_joint : &island->first_contact;
            SWI_TRY(SWI_APPEND(world->heap, direct->members,
                               (grid_member){.edge = i, .next = *first, .columns = {a, b}}));
            *first = direct->members.count - 1;
            edge->flags |= GRID_CONTACT_DIRECT;
        }
    }
    return SW_OK;
}

// Whether the edges have anything for which strain_of() could give an island a strain. Finding that
// they have not is far quicker than finding the islands.
static bool may_be_strained(const grid_world *world, edge_list joints, edge_list contacts)
{
    uint32_t most = 0;
    bool is_framed = false;
    for (uint32_t i = 0; i < joints.count; i++) {
        const grid_constraint *edge = &joints.items[i];
        if (edge->flags & GRID_CONTACT_DIRECT) {
            continue;
        }
        most = larger(most, grid_strain_in(edge->flags));
        is_framed |= frames(edge, world->joints.kinds.items[i]);
        if ((edge->flags & GRID_CONTACT_UNEVEN) || most >= (is_framed ? 1 : FIGURE_DISCOUNT)) {
            return true;
        }
    }
    uint32_t signs =
        GRID_CONTACT_STRAIN | GRID_CONTACT_UNEVEN | (is_framed ? GRID_CONTACT_PREDICTED : 0U);
    for (uint32_t i = 0; i < contacts.count; i++) {
        if (contacts.items[i].flags & signs) {
            return true;
        }
    }
    return false;
}

static sw_result choose_among(grid_world *world, edge_list joints, edge_list contacts)
{
    if (!may_be_strained(world, joints, contacts)) {
        return SW_OK;
    }
    if (contacts.count) {
        tally_contacts(world);
    } else {
        start_islands(world, 0, world->graph.body_of.count);
    }
    tally_joints(world, joints);
    sum_tallies(world);
    if (!mark_candidates(world)) {
        return SW_OK;
    }
    survey_contacts(world, contacts);
    SWI_TRY(add_islands(world));
    SWI_TRY(add_members(world, joints, true));
    return add_members(world, contacts, false);
}

sw_result grid_choose_islands(grid_world *world)
{
    grid_graph *graph = &world->graph;
    edge_list joints = {world->joints.edges.items, world->joints.edges.count};
    edge_list contacts = {graph->constraints.items, graph->constraints.count};
    world->direct.islands.count = world->direct.members.count = 0;
    SWI_TRY(choose_among(world, joints, contacts));
    uint32_t whole = world->direct.islands.count;
    // A rope that lies in a great heap is still worth holding together, without its contacts.
    if (contacts.count) {
        SWI_TRY(choose_among(world, joints, (edge_list){contacts.items, 0}));
    }
    for (uint32_t i = whole; i < world->direct.islands.count; i++) {
        world->direct.islands.items[i].is_partial = true;
    }
    return SW_OK;
}
