// Checks the structure of a whole state: every index must be in range, and every list and tree
// whole. A step is safe with any float, so of those only the remainders are checked, which would
// move a body from where it is seen to be.
//
// It walks the lists of each body and counts what they hold, and then checks that those totals
// account for every record.
#include "validate.h"

#include "joints.h"
#include "schema/limits.h"
#include "shapes.h"

#include <float.h>

enum {
    MAX_HEIGHT = GRID_TREE_DEPTH - 2, ///< So that a query's stack cannot overflow.
    FEW_RECORDS = 64, ///< Checking this many takes about as long as the shortest step.
    /// Set in a record's flags during the check, to catch a cycle or a second reference to it.
    VISITED = 1 << 30,
};

// Marks a record, and returns whether this is the first visit.
static bool visit_once(uint32_t *word)
{
    bool first = !(*word & VISITED);
    *word |= VISITED;
    return first;
}

// ---- Trees ----

static bool is_valid_branch(const grid_tree *tree, uint32_t index)
{
    const grid_node *nodes = tree->nodes.items;
    const uint32_t *children = nodes[index].children;
    if (children[0] >= tree->nodes.count || children[1] >= tree->nodes.count ||
        children[0] == children[1]) {
        return false;
    }
    const grid_node *a = &nodes[children[0]];
    const grid_node *b = &nodes[children[1]];
    int32_t low = a->height < b->height ? a->height : b->height;
    int32_t high = a->height < b->height ? b->height : a->height;
    return a->parent == index && b->parent == index && low >= 0 && high - low <= 1 &&
           nodes[index].height - 1 == high;
}

// Heights fall along every edge, so there is no cycle. Each child names its parent, so none has
// two. With one more leaf than branches, every node but the root is then a child, and they make one
// tree.
static bool validate_tree(const grid_tree *tree)
{
    const grid_node *nodes = tree->nodes.items;
    uint32_t leaves = 0;
    uint32_t branches = 0;
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        if (nodes[i].height > MAX_HEIGHT || (nodes[i].height > 0 && !is_valid_branch(tree, i))) {
            return false;
        }
        leaves += nodes[i].height == 0;
        branches += nodes[i].height > 0;
    }
    uint32_t unlisted = tree->nodes.count - leaves - branches;
    for (uint32_t i = tree->first_free; i != SW_NO_ID; i = nodes[i].parent) {
        if (i >= tree->nodes.count || nodes[i].height >= 0 || unlisted-- == 0) {
            return false;
        }
    }
    if (unlisted || leaves != tree->leaves) {
        return false;
    }
    if (leaves == 0) {
        return tree->root == SW_NO_ID;
    }
    return leaves == branches + 1 && tree->root < tree->nodes.count &&
           nodes[tree->root].height >= 0 && nodes[tree->root].parent == SW_NO_ID;
}

// ---- Each body's lists ----

// What the bodies' lists were found to hold.
typedef struct totals {
    uint32_t awake, asleep, proxies[GRID_PROXY_NONE], primitives, joint_ends, parked;
} totals;

static bool validate_primitive(grid_state *state, const grid_shape *shape, totals *seen)
{
    static const uint32_t fewest[] = {1, 4, 2, 3, 2, 1, 1};
    static const uint32_t most[] = {1, 4, 2, SW_PRIMITIVE_MAX_POINTS, 2, 1, 1};
    if (grid_is_inline(shape->kind)) {
        return true;
    }
    if (shape->kind > SW_PRIMITIVE_RING || shape->primitive >= state->primitives.count) {
        return false;
    }
    sw_primitive *primitive = &state->primitives.items[shape->primitive];
    seen->primitives++;
    return primitive->kind == shape->kind && primitive->count >= fewest[shape->kind] &&
           primitive->count <= most[shape->kind] && visit_once(&primitive->kind);
}

static bool has_valid_proxy(const grid_state *state, uint32_t id)
{
    const grid_shape *shape = &state->shapes.items[id];
    if (shape->proxy_type == GRID_PROXY_AWAKE) {
        return shape->proxy < state->awake_shapes.count &&
               state->awake_shapes.items[shape->proxy] == id;
    }
    const grid_tree *tree = &state->trees[shape->proxy_type];
    return shape->proxy < tree->nodes.count && tree->nodes.items[shape->proxy].height == 0 &&
           tree->nodes.items[shape->proxy].children[0] == id;
}

static bool validate_shapes(grid_state *state, uint32_t id, totals *seen)
{
    const grid_body *body = &state->bodies.items[id];
    const grid_body_cold *cold = &state->cold_bodies.items[id];
    uint32_t proxy_type = grid_proxy_type_for(body);
    uint32_t previous = SW_NO_ID;
    for (uint32_t at = cold->first_shape; at != SW_NO_ID; at = state->shapes.items[at].next) {
        if (at >= state->shapes.count) {
            return false;
        }
        const grid_shape *shape = &state->shapes.items[at];
        if (shape->body != id || shape->previous != previous || shape->proxy_type != proxy_type ||
            !has_valid_proxy(state, at) || !validate_primitive(state, shape, seen)) {
            return false;
        }
        seen->proxies[proxy_type]++;
        previous = at;
    }
    return true;
}

static bool validate_joint_ends(const grid_state *state, uint32_t id, totals *seen)
{
    uint32_t previous = SW_NO_ID;
    for (uint32_t end = state->cold_bodies.items[id].first_joint; end != SW_NO_ID;) {
        if (end / 2 >= state->joints.count) {
            return false;
        }
        const grid_joint *joint = &state->joints.items[end / 2];
        if (!joint->def.struct_size || grid_joint_body(joint, end % 2) != id ||
            joint->previous[end % 2] != previous) {
            return false;
        }
        seen->joint_ends++;
        previous = end;
        end = joint->next[end % 2];
    }
    return true;
}

static bool validate_parked_list(grid_state *state, uint32_t first, uint32_t removed,
                                 uint32_t *count)
{
    for (uint32_t at = first; at != SW_NO_ID; at = state->parked.all.items[at].next_parked) {
        if (at >= state->parked.all.count ||
            (state->parked.all.items[at].flags & GRID_CONTACT_REMOVED) != removed ||
            !visit_once(&state->parked.all.items[at].flags)) {
            return false;
        }
        ++*count;
    }
    return true;
}

static bool validate_sleep_state(grid_state *state, uint32_t id, totals *seen)
{
    const grid_body *body = &state->bodies.items[id];
    const grid_body_cold *cold = &state->cold_bodies.items[id];
    if (grid_is_asleep(body)) {
        seen->asleep++;
        // No sleeping body is the next of two, so their links form circular lists.
        return grid_has_body(state, cold->island_next) &&
               grid_is_asleep(&state->bodies.items[cold->island_next]) &&
               visit_once(&state->bodies.items[cold->island_next].flags) &&
               validate_parked_list(state, cold->first_parked, 0, &seen->parked);
    }
    if (cold->first_parked != SW_NO_ID || (body->flags & VISITED)) {
        return false;
    }
    if (!(body->flags & GRID_BODY_AWAKE)) {
        return cold->island_next == id;
    }
    seen->awake++;
    return cold->awake_index < state->awake.count && state->awake.items[cold->awake_index] == id;
}

// NaN passes, since a body that has diverged has it in both.
static bool has_valid_remainder(const grid_state *state, uint32_t id)
{
    sw_vec2 position = state->bodies.items[id].pose.position;
    sw_vec2 remainder = state->remainders.items[id];
    return !(fabsf(remainder.x) > FLT_EPSILON * fabsf(position.x)) &&
           !(fabsf(remainder.y) > FLT_EPSILON * fabsf(position.y));
}

static bool validate_body(grid_state *state, uint32_t id, totals *seen)
{
    uint32_t flags = state->bodies.items[id].flags;
    if (!(flags & GRID_BODY_ALIVE)) {
        return flags == 0;
    }
    uint32_t type = flags & (GRID_BODY_DYNAMIC | GRID_BODY_KINEMATIC);
    return type != (GRID_BODY_DYNAMIC | GRID_BODY_KINEMATIC) && !(flags & GRID_BODY_WAKING) &&
           (type || !(flags & GRID_BODY_AWAKE)) &&
           (type == GRID_BODY_DYNAMIC || !(flags & GRID_BODY_BALL_FLAGS)) &&
           has_valid_remainder(state, id) && validate_sleep_state(state, id, seen) &&
           validate_joint_ends(state, id, seen);
}

// ---- Whether the lists held every record ----

static bool holds_all_shapes(const grid_state *state, const totals *seen)
{
    uint32_t alive = 0;
    for (uint32_t i = 0; i < state->shapes.count; i++) {
        alive += state->shapes.items[i].proxy_type != GRID_PROXY_NONE;
    }
    return seen->proxies[GRID_PROXY_STATIC] == state->trees[GRID_PROXY_STATIC].leaves &&
           seen->proxies[GRID_PROXY_SLEEPING] == state->trees[GRID_PROXY_SLEEPING].leaves &&
           seen->proxies[GRID_PROXY_AWAKE] == state->awake_shapes.count &&
           alive == seen->proxies[0] + seen->proxies[1] + seen->proxies[2];
}

static bool holds_all_primitives(grid_state *state, uint32_t count)
{
    sw_primitive *primitives = state->primitives.items;
    for (uint32_t at = state->scalars.first_free_primitive; at != SW_NO_ID;
         at = primitives[at].count) {
        if (at >= state->primitives.count || !visit_once(&primitives[at].kind)) {
            return false;
        }
        count++;
    }
    for (uint32_t i = 0; i < state->primitives.count; i++) {
        primitives[i].kind &= ~(uint32_t)VISITED;
    }
    return count == state->primitives.count;
}

static bool holds_all_joints(const grid_state *state, uint32_t ends)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < state->joints.count; i++) {
        const grid_joint *joint = &state->joints.items[i];
        if (!joint->def.struct_size) {
            continue;
        }
        if (joint->def.type > SW_JOINT_MOTOR_JOINT || joint->def.body_b == SW_NO_ID ||
            joint->def.body_a == joint->def.body_b) {
            return false;
        }
        ends -= 1U + (joint->def.body_a != SW_NO_ID);
        count++;
    }
    return ends == 0 && count == state->scalars.joint_count;
}

// Checks the contacts that `order` lists, or else all, and clears their marks.
static bool validate_contacts(const grid_state *state, const grid_contacts *table,
                              const swi_ids *order)
{
    for (uint32_t i = 0; i < (order ? order->count : table->all.count); i++) {
        grid_contact *contact = &table->all.items[order ? order->items[i] : i];
        contact->flags &= ~(uint32_t)VISITED;
        if (!(contact->flags & GRID_CONTACT_REMOVED) &&
            (contact->shape_a >= contact->shape_b || contact->shape_b >= state->shapes.count)) {
            return false;
        }
    }
    return true;
}

static bool holds_all_contacts(grid_state *state, uint32_t parked)
{
    uint32_t unused = 0;
    return validate_parked_list(state, state->scalars.first_unparked, 0, &parked) &&
           validate_parked_list(state, state->scalars.first_free_parked, GRID_CONTACT_REMOVED,
                                &unused) &&
           parked == state->scalars.parked_count && parked + unused == state->parked.all.count &&
           validate_contacts(state, &state->parked, NULL) &&
           validate_contacts(state, &state->live, &state->live_order);
}

static bool validate_all_shapes(grid_state *state)
{
    totals seen = {0};
    bool is_valid = validate_tree(&state->trees[GRID_PROXY_STATIC]) &&
                    validate_tree(&state->trees[GRID_PROXY_SLEEPING]);
    for (uint32_t id = 0; is_valid && id < state->bodies.count; id++) {
        is_valid = !grid_has_body(state, id) || validate_shapes(state, id, &seen);
    }
    return is_valid && holds_all_shapes(state, &seen) &&
           holds_all_primitives(state, seen.primitives);
}

bool grid_bodies_suit_same_shapes(const grid_state *valid, const grid_state *other)
{
    // These decide the type of a shape's proxy.
    const uint32_t flags =
        GRID_BODY_ALIVE | GRID_BODY_DYNAMIC | GRID_BODY_KINEMATIC | GRID_BODY_AWAKE;
    bool suits = valid->bodies.count == other->bodies.count;
    for (uint32_t id = 0; suits && id < valid->bodies.count; id++) {
        suits =
            !((valid->bodies.items[id].flags ^ other->bodies.items[id].flags) & flags) &&
            valid->cold_bodies.items[id].first_shape == other->cold_bodies.items[id].first_shape;
    }
    return suits;
}

bool grid_validate(grid_state *state, bool with_shapes)
{
    const grid_scalars *scalars = &state->scalars;
    if (scalars->settings.substeps < 1 || scalars->settings.substeps > SWI_MAX_SUBSTEPS ||
        scalars->detail.focus_count > SW_MAX_FOCUSES || scalars->detail.tier_count > SW_MAX_TIERS ||
        (with_shapes && !validate_all_shapes(state))) {
        return false;
    }
    totals seen = {0};
    for (uint32_t id = 0; id < state->bodies.count; id++) {
        if (!validate_body(state, id, &seen)) {
            return false;
        }
    }
    for (uint32_t id = 0; seen.asleep > 0 && id < state->bodies.count; id++) {
        state->bodies.items[id].flags &= ~(uint32_t)VISITED;
    }
    return seen.awake == state->awake.count && holds_all_joints(state, seen.joint_ends) &&
           holds_all_contacts(state, seen.parked);
}

bool grid_validate_if_cheap(grid_state *state)
{
    size_t records = (size_t)state->bodies.count + state->shapes.count + state->joints.count;
    return records > FEW_RECORDS + 4 * (size_t)state->awake_shapes.count ||
           grid_validate(state, true);
}
