#include "narrow.h"

#include "bodies.h"
#include "contacts.h"
#include "manifold.h"

enum {
    PREFETCH = 8
};

// Two shapes, the lower id first, and what is known of them so far.
typedef struct meeting {
    uint32_t id_a, id_b;
    const grid_shape *a, *b;
    const grid_body *body_a, *body_b;
    grid_manifold manifold;
    sw_vec2 offset; ///< Of B's origin from A's, where the manifold was taken.
    sw_vec2 travel; ///< How far A had moved by then.
    float gap;      ///< At the start of the step.
    float foreseen; ///< How much of the gap had closed by then.
} meeting;

static float least_separation(const grid_manifold *manifold)
{
    return swg_min(manifold->separations[0], manifold->separations[manifold->count - 1]);
}

// A pair that is still apart but will meet in this step is moved on to that moment and collided
// there. That gives the normal of the real impact, and shows a near miss to be one.
static bool find_manifold(const grid_world *world, meeting *m)
{
    const grid_state *state = &world->state;
    sw_rot rotation_a = m->body_a->pose.rotation;
    sw_rot rotation_b = m->body_b->pose.rotation;
    sw_vec2 ahead_a = grid_lookahead(m->body_a, world->dt);
    sw_vec2 motion = swg_sub(grid_lookahead(m->body_b, world->dt), ahead_a);
    float margin = GRID_MARGIN + fabsf(motion.x) + fabsf(motion.y);
    m->offset = swg_sub(m->body_b->pose.position, m->body_a->pose.position);
    m->travel = sw_v2(0, 0);
    m->foreseen = 0;
    grid_collide(state, m->a, rotation_a, m->b, rotation_b, m->offset, margin, &m->manifold);
    if (m->manifold.count == 0) {
        return false;
    }
    m->gap = least_separation(&m->manifold);
    float closing = -swg_dot(motion, m->manifold.normal);
    if (m->gap <= GRID_SLOP || !(closing > m->gap)) {
        return m->gap <= GRID_MARGIN;
    }
    float fraction = m->gap / closing;
    sw_vec2 offset = swg_add_scaled(m->offset, motion, fraction);
    grid_manifold later;
    grid_collide(state, m->a, rotation_a, m->b, rotation_b, offset, margin, &later);
    if (later.count == 0) {
        return m->gap <= GRID_MARGIN;
    }
    closing = -swg_dot(motion, later.normal);
    m->manifold = later;
    m->offset = offset;
    m->travel = swg_scale(ahead_a, fraction);
    m->foreseen = closing * fraction;
    return m->gap <= GRID_MARGIN || least_separation(&later) + m->foreseen < closing;
}

static bool can_turn(const grid_body *body)
{
    return body->inverse_inertia > 0 || body->spin != 0;
}

// A circle on its body's centre has no leverage, which rounding must not give it.
static float leverage_of(const grid_shape *shape, const grid_body *body)
{
    bool centred = shape->kind == SW_PRIMITIVE_CIRCLE && swg_equal(shape->center, body->center);
    return can_turn(body) && !centred ? 1.0f : 0.0f;
}

static void set_points(const meeting *m, grid_contact *contact)
{
    const grid_manifold *manifold = &m->manifold;
    sw_vec2 normal = manifold->normal;
    sw_vec2 middle =
        swg_scale(swg_add(manifold->offsets[0], manifold->offsets[manifold->count - 1]), 0.5f);
    contact->normal = normal;
    contact->point = swg_add(m->body_a->pose.position, swg_add(m->travel, middle));
    contact->separation = least_separation(manifold);
    contact->points[0] = (grid_point){0, 0, contact->separation + m->foreseen, 0};
    contact->points[1] = (grid_point){0};
    contact->tangent_arm_a = contact->tangent_arm_b = 0;

    float leverage_a = leverage_of(m->a, m->body_a);
    float leverage_b = leverage_of(m->b, m->body_b);
    if (leverage_a + leverage_b + contact->friction == 0) {
        return;
    }
    contact->flags |= GRID_CONTACT_TURNS;
    sw_vec2 center_a = swg_rotate(m->body_a->pose.rotation, m->body_a->center);
    sw_vec2 center_b = swg_add(m->offset, swg_rotate(m->body_b->pose.rotation, m->body_b->center));
    contact->tangent_arm_a = swg_dot(swg_sub(middle, center_a), normal);
    contact->tangent_arm_b = swg_dot(swg_sub(middle, center_b), normal);
    if (leverage_a + leverage_b == 0) {
        return;
    }
    uint32_t swapped = 0;
    if (manifold->count == 2) {
        contact->flags |= GRID_CONTACT_TWO_POINTS;
        swapped = swg_cross(swg_sub(manifold->offsets[1], manifold->offsets[0]), normal) < 0;
    }
    for (uint32_t i = 0; i < manifold->count; i++) {
        sw_vec2 offset = manifold->offsets[i];
        contact->points[i ^ swapped] =
            (grid_point){leverage_a * swg_cross(swg_sub(offset, center_a), normal),
                         leverage_b * swg_cross(swg_sub(offset, center_b), normal),
                         manifold->separations[i] + m->foreseen, 0};
    }
}

// Which of two points is nearer to a third, along the tangent.
static uint32_t nearer_of(const grid_point two[2], const grid_point *one)
{
    float along = one->arm_a + one->arm_b;
    return fabsf(two[1].arm_a + two[1].arm_b - along) < fabsf(two[0].arm_a + two[0].arm_b - along);
}

// Points are matched by their order along the tangent, which holds while corners and sides trade
// roles.
static void inherit_impulses(grid_contact *contact, const grid_contact *old)
{
    if (swg_dot(contact->normal, old->normal) < 0.7f) {
        return;
    }
    contact->tangent_impulse = old->tangent_impulse;
    if (!((contact->flags ^ old->flags) & GRID_CONTACT_TWO_POINTS)) {
        contact->points[0].impulse = old->points[0].impulse;
        contact->points[1].impulse = old->points[1].impulse;
    } else if (old->flags & GRID_CONTACT_TWO_POINTS) {
        contact->points[0].impulse = old->points[nearer_of(old->points, contact->points)].impulse;
    } else {
        contact->points[nearer_of(contact->points, old->points)].impulse = old->points[0].impulse;
    }
}

// The flags that body A gives to a contact; B's are the next bits up.
static uint32_t side_flags(const grid_body *body)
{
    if (body->flags & GRID_BODY_DYNAMIC) {
        return GRID_CONTACT_DYNAMIC_A | GRID_CONTACT_MOVES_A;
    }
    return grid_is_active(body) ? GRID_CONTACT_MOVES_A : 0;
}

static uint32_t flags_of(const grid_world *world, const meeting *m)
{
    uint32_t flags = side_flags(m->body_a) | side_flags(m->body_b) << 1;
    flags |= m->gap <= GRID_SLOP ? GRID_CONTACT_NEAR : 0;
    flags |= grid_is_asleep(m->body_a) || grid_is_asleep(m->body_b) ? GRID_CONTACT_SLEEPER : 0;
    const grid_body *dynamic = flags & GRID_CONTACT_DYNAMIC_A ? m->body_a : m->body_b;
    return flags | (grid_is_drowsy(world, dynamic) ? GRID_CONTACT_DROWSY : 0);
}

// Finds what the pair was in the last step, and asks the host what only it knows.
static bool is_allowed(const grid_world *world, const meeting *m, grid_contact *contact,
                       const grid_contact **old)
{
    const grid_state *state = &world->state;
    const sw_host *host = world->host;
    contact->generations = m->a->generation + m->b->generation;
    contact->link = grid_find_contact(&state->live, m->id_a, m->id_b, contact->generations);
    bool known = contact->link != SW_NO_ID;
    *old = known ? &state->live.all.items[contact->link] : NULL;
    if (!known && state->is.parked_count) {
        uint32_t index = grid_find_contact(&state->parked, m->id_a, m->id_b, contact->generations);
        *old = index == SW_NO_ID ? NULL : &state->parked.all.items[index];
    }
    if ((!known || state->is.refiltered) && !host->may_collide(host->context, m->id_a, m->id_b)) {
        return false;
    }
    return !((m->a->flags | m->b->flags) & SW_SHAPE_ONE_WAY) ||
           host->keep_contact(host->context, m->id_a, m->id_b, m->manifold.normal);
}

// A pair of which nothing is active is skipped, unless it is `waking`.
static bool collide_pair(const grid_world *world, sw_provider_pair pair, bool waking,
                         grid_contact *contact)
{
    const grid_state *state = &world->state;
    meeting m;
    m.id_a = grid_fewer(pair.shape_a, pair.shape_b);
    m.id_b = pair.shape_a ^ pair.shape_b ^ m.id_a;
    m.a = &state->shapes.items[m.id_a];
    m.b = &state->shapes.items[m.id_b];
    m.body_a = &state->bodies.items[m.a->body];
    m.body_b = &state->bodies.items[m.b->body];
    if (m.body_a == m.body_b || !((m.body_a->flags | m.body_b->flags) & GRID_BODY_DYNAMIC) ||
        (grid_is_active(m.body_a) || grid_is_active(m.body_b)) == waking) {
        return false;
    }
    const grid_contact *old;
    if (!find_manifold(world, &m) || !is_allowed(world, &m, contact, &old)) {
        return false;
    }
    contact->shape_a = m.id_a;
    contact->shape_b = m.id_b;
    contact->body_a = m.a->body;
    contact->body_b = m.b->body;
    contact->flags = flags_of(world, &m);
    contact->friction = m.a->friction_root * m.b->friction_root;
    contact->restitution = swg_max(m.a->restitution, m.b->restitution);
    contact->surface_speed = m.a->surface_speed + m.b->surface_speed;
    contact->tangent_impulse = contact->impulse = 0;
    set_points(&m, contact);
    if (old) {
        contact->flags |= old->flags & GRID_CONTACT_BEGUN;
        inherit_impulses(contact, old);
    }
    return true;
}

// Shapes and bodies lie in the order of their ids, which is no order in space.
static void prefetch_pairs(const grid_state *state, sw_provider_pair far, sw_provider_pair near)
{
    const grid_shape *shapes = state->shapes.items;
    __builtin_prefetch(&shapes[far.shape_a]);
    __builtin_prefetch(&shapes[far.shape_b]);
    uint32_t low = grid_fewer(far.shape_a, far.shape_b);
    __builtin_prefetch(grid_bucket(&state->live, low, far.shape_a ^ far.shape_b ^ low));
    const grid_body *a = &state->bodies.items[shapes[near.shape_a].body];
    const grid_body *b = &state->bodies.items[shapes[near.shape_b].body];
    __builtin_prefetch(a);
    __builtin_prefetch(&a->still_time);
    __builtin_prefetch(b);
    __builtin_prefetch(&b->still_time);
}

static void collide_task(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    const grid_world *world = context;
    for (uint32_t index = begin; index < end; index++) {
        grid_chunk *chunk = &world->broad.chunks.items[index];
        const sw_provider_pair *pairs = world->broad.pairs.items + chunk->first_pair;
        uint32_t found = 0;
        for (uint32_t i = 0; i < chunk->pair_count; i++) {
            if (i + 2 * PREFETCH < chunk->pair_count && world->state.live.buckets.count) {
                prefetch_pairs(&world->state, pairs[i + 2 * PREFETCH], pairs[i + PREFETCH]);
            }
            found += collide_pair(world, pairs[i], false,
                                  &world->found.all.items[chunk->first_contact + found]);
        }
        chunk->contact_count = found;
    }
}

bool grid_find_contacts(grid_world *world)
{
    grid_chunk *chunks = world->broad.chunks.items;
    uint32_t chunk_count = world->broad.chunks.count;
    uint32_t room = 0;
    for (uint32_t i = 0; i < chunk_count; i++) {
        chunks[i].first_contact = room;
        room += chunks[i].pair_count;
        world->dropped += chunks[i].dropped;
    }
    if (!GRID_SCRATCH(world->heap, world->found.all, room) ||
        !GRID_SCRATCH(world->heap, world->found_order, room)) {
        return false;
    }
    grid_run(world, collide_task, chunk_count, 1, world);
    uint32_t *order = world->found_order.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < chunk_count; i++) {
        for (uint32_t k = 0; k < chunks[i].contact_count; k++) {
            order[count++] = chunks[i].first_contact + k;
        }
    }
    world->found.all.count = room;
    world->found_order.count = count;
    return true;
}

bool grid_add_contact(grid_world *world, uint32_t shape_a, uint32_t shape_b)
{
    uint32_t index = world->found.all.count;
    if (!GRID_RESERVE(world->heap, world->found.all, index + 1) ||
        !GRID_RESERVE(world->heap, world->found_order, world->found_order.count + 1)) {
        return false;
    }
    if (collide_pair(world, (sw_provider_pair){shape_a, shape_b}, true,
                     &world->found.all.items[index])) {
        world->found.all.count++;
        world->found_order.items[world->found_order.count++] = index;
    }
    return true;
}
