// Contacts are speculative: a pair gets one before it touches, and the solver lets it close its gap
// but no more. See Erin Catto, "Continuous Collision" (GDC 2013).
//
// A plain speculative contact uses the normal at the start of the step. For a pair that passes at
// an angle that normal is wrong, and the bodies bounce off thin air. So the impact is predicted. If
// the pair has a gap g, and its relative motion in this step closes c > g along the normal, it
// meets after about the fraction g/c of the step. The shapes are moved on by that fraction, without
// turning, and collided again. That gives the normal of the real impact, and shows a near miss to
// be one. The solver starts from the present poses, so the distance closed on the way, along the
// new normal, is added back to the separations.
#include "contacts.h"
#include "manifold.h"
#include "shapes.h"
#include "stages.h"

// If a pair's normal has turned by more than about 45 degrees since the last step, its old impulses
// would push the wrong way, and are not used.
#define MIN_WARM_START_COSINE 0.7f

// Metres. A bouncy pair is moved on until it is this near its impact, but at most MAX_MOVES times.
#define IMPACT_TOLERANCE (GRID_LINEAR_SLOP / 20)
#define MAX_MOVES 3U

// Two shapes, the lower id first, while they are collided.
typedef struct shape_pair {
    uint32_t id_a, id_b;
    const grid_shape *a, *b;
    const grid_body *body_a, *body_b;
    grid_mix mix;
    grid_manifold manifold;
    sw_vec2 offset;   ///< Of B's origin from A's, where the manifold was taken.
    sw_vec2 travel;   ///< How far A had moved by then.
    float gap;        ///< At the start of the step.
    float closed_gap; ///< How much of the gap had closed by then.
} shape_pair;

static float min_separation(const grid_manifold *manifold)
{
    assert(manifold->count == 1 || manifold->count == 2);
    return swg_min(manifold->separations[0], manifold->separations[manifold->count - 1]);
}

// Whether a sweep will find the body's impact with the other better than a contact across `gap`.
// The core sweeps a bullet against everything. A ball that looks far ahead would get a contact with
// every static shape in its line, and could meet the plane of one after another had turned it away.
static bool is_left_to_sweep(const grid_body *body, const grid_body *other, float gap)
{
    return (body->flags & GRID_BODY_BULLET) ||
           ((body->flags & GRID_BODY_BOUNCY_BALL) &&
            !(other->flags & (GRID_BODY_DYNAMIC | GRID_BODY_KINEMATIC)) &&
            gap > body->min_extent + GRID_SPECULATIVE_DISTANCE);
}

// Moves a closing pair on by a fraction of `motion`, which it returns, and collides it there. A
// curved surface falls away, so one move comes short. That matters only to a bounce.
static float move_to_impact(const grid_state *state, shape_pair *p, sw_vec2 motion, float margin)
{
    float fraction = 0;
    for (uint32_t moves = 0; moves < (p->mix.restitution > 0 ? MAX_MOVES : 1); moves++) {
        float gap = min_separation(&p->manifold);
        float closing = -swg_dot(motion, p->manifold.normal);
        if (moves > 0 && !(gap > IMPACT_TOLERANCE && closing * (1 - fraction) > gap)) {
            break;
        }
        sw_vec2 offset = swg_add_scaled(p->offset, motion, gap / closing);
        grid_manifold later;
        grid_collide(state, p->a, p->body_a->pose.rotation, p->b, p->body_b->pose.rotation, offset,
                     margin, &later);
        if (later.count == 0) {
            break;
        }
        p->manifold = later;
        p->offset = offset;
        fraction += gap / closing;
    }
    return fraction;
}

// Returns whether the pair gets a contact: it is within the speculative distance, or will meet.
static bool find_manifold(const grid_world *world, shape_pair *p)
{
    const grid_state *state = &world->state;
    sw_rot rotation_a = p->body_a->pose.rotation;
    sw_rot rotation_b = p->body_b->pose.rotation;
    sw_vec2 ahead_a = swg_scale(p->body_a->velocity, world->dt);
    sw_vec2 motion = swg_sub(swg_scale(p->body_b->velocity, world->dt), ahead_a);
    float margin = GRID_SPECULATIVE_DISTANCE + fabsf(motion.x) + fabsf(motion.y);
    p->offset = grid_offset_between(state, p->body_a, p->body_b);
    if (swg_is_zero(p->offset)) {
        p->offset = swg_scale(sw_v2((float)(int32_t)GRID_NUDGE(p->id_a, p->id_b, GRID_NUDGE_X),
                                    (float)(int32_t)GRID_NUDGE(p->id_a, p->id_b, GRID_NUDGE_Y)),
                              GRID_NUDGE_SCALE);
    }
    p->travel = sw_v2(0, 0);
    p->closed_gap = 0;
    grid_collide(state, p->a, rotation_a, p->b, rotation_b, p->offset, margin, &p->manifold);
    if (p->manifold.count == 0) {
        return false;
    }
    p->gap = min_separation(&p->manifold);
    float closing = -swg_dot(motion, p->manifold.normal);
    // A bounce shows any error in the normal, so it is predicted across even the smallest gap.
    float least_gap = p->mix.restitution > 0 ? 0 : GRID_LINEAR_SLOP;
    if (p->gap <= least_gap || !(closing > swg_max(p->gap, GRID_LINEAR_SLOP))) {
        return p->gap <= GRID_SPECULATIVE_DISTANCE;
    }
    float fraction = move_to_impact(state, p, motion, margin);
    if (fraction == 0) {
        return p->gap <= GRID_SPECULATIVE_DISTANCE;
    }
    closing = -swg_dot(motion, p->manifold.normal);
    p->travel = swg_scale(ahead_a, fraction);
    p->closed_gap = closing * fraction;
    return p->gap <= GRID_SPECULATIVE_DISTANCE ||
           (min_separation(&p->manifold) + p->closed_gap < closing &&
            !is_left_to_sweep(p->body_a, p->body_b, p->gap) &&
            !is_left_to_sweep(p->body_b, p->body_a, p->gap));
}

static bool can_rotate(const grid_body *body)
{
    return body->inverse_inertia > 0 || body->angular_velocity != 0;
}

// 0 if the normal impulse has no arm on this body, and otherwise 1. A circle's normal passes
// through its centre. If that is the centre of mass, rounding must not give it an arm.
static float arm_scale(const grid_shape *shape, const grid_body *body)
{
    bool centred = shape->kind == SW_PRIMITIVE_CIRCLE && swg_equal(shape->center, body->center);
    return can_rotate(body) && !centred ? 1.0f : 0.0f;
}

// Fills in the contact's geometry. If neither body has an arm, the nearer point stands for both.
static void set_points(const shape_pair *p, grid_contact *contact, grid_contact_angular *angular)
{
    const grid_manifold *manifold = &p->manifold;
    sw_vec2 normal = manifold->normal;
    sw_vec2 middle =
        swg_scale(swg_add(manifold->offsets[0], manifold->offsets[manifold->count - 1]), 0.5f);
    contact->normal = normal;
    contact->point = swg_add(p->body_a->pose.position, swg_add(p->travel, middle));
    contact->separation = min_separation(manifold) + p->closed_gap;

    float scale_a = arm_scale(p->a, p->body_a);
    float scale_b = arm_scale(p->b, p->body_b);
    if (scale_a + scale_b + p->mix.friction == 0) {
        return;
    }
    contact->flags |= GRID_CONTACT_ANGULAR;
    sw_vec2 center_a = swg_rotate(p->body_a->pose.rotation, p->body_a->center);
    sw_vec2 center_b = swg_add(p->offset, swg_rotate(p->body_b->pose.rotation, p->body_b->center));
    grid_point points[2] = {{0, 0, contact->separation, 0}};
    if (scale_a + scale_b > 0) {
        bool two = manifold->count == 2;
        contact->flags |= two ? GRID_CONTACT_TWO_POINTS : 0U;
        uint32_t swapped =
            two && swg_cross(swg_sub(manifold->offsets[1], manifold->offsets[0]), normal) < 0;
        for (uint32_t i = 0; i < manifold->count; i++) {
            sw_vec2 offset = manifold->offsets[i];
            points[i ^ swapped] =
                (grid_point){scale_a * swg_cross(swg_sub(offset, center_a), normal),
                             scale_b * swg_cross(swg_sub(offset, center_b), normal),
                             manifold->separations[i] + p->closed_gap, 0};
        }
    }
    contact->separation = points[0].separation;
    // The tangent is the normal turned a quarter, so a tangent arm cross(r, tangent) is r·normal.
    *angular = (grid_contact_angular){points[0].arm_a,
                                      points[0].arm_b,
                                      p->mix.friction,
                                      p->a->surface_speed + p->b->surface_speed,
                                      swg_dot(swg_sub(middle, center_a), normal),
                                      swg_dot(swg_sub(middle, center_b), normal),
                                      .second = points[1]};
}

// Whether the second of two points is the one nearer to another contact's only point. A normal arm
// measures position along the tangent.
static bool second_is_nearer(const grid_contact_angular *two, const grid_contact_angular *one)
{
    float along = one->arm_a + one->arm_b;
    return fabsf(two->second.arm_a + two->second.arm_b - along) <
           fabsf(two->arm_a + two->arm_b - along);
}

// Copies a pair's impulses from its last contact, for warm starting. Points are matched by their
// order along the tangent, and not by feature ids, so they still match when the reference face
// changes from one shape to the other.
static inline void carry_over(grid_contact *contact, grid_contact_angular *angular,
                              const grid_contacts *table, uint32_t index)
{
    const grid_contact *old = &table->all.items[index];
    const grid_contact_angular *old_angular = &table->angulars.items[index];

    contact->flags |=
        old->flags & (GRID_CONTACT_BEGUN | GRID_CONTACT_STRAIN | GRID_CONTACT_CRUSHING);
    if (swg_dot(contact->normal, old->normal) < MIN_WARM_START_COSINE) {
        return;
    }
    contact->impulse = old->impulse;
    if (!(contact->flags & old->flags & GRID_CONTACT_ANGULAR)) {
        return;
    }
    angular->tangent_impulse = old_angular->tangent_impulse;
    angular->rolling_impulse = old_angular->rolling_impulse;
    if (contact->flags & old->flags & GRID_CONTACT_TWO_POINTS) {
        angular->second.impulse = old_angular->second.impulse;
    } else if ((old->flags & GRID_CONTACT_TWO_POINTS) && second_is_nearer(old_angular, angular)) {
        contact->impulse = old_angular->second.impulse;
    } else if ((contact->flags & GRID_CONTACT_TWO_POINTS) &&
               second_is_nearer(angular, old_angular)) {
        contact->impulse = 0;
        angular->second.impulse = old->impulse;
    }
}

// The flags that a body gives to a contact as its A. B's are each one bit higher.
static uint32_t side_flags(const grid_body *body)
{
    if (body->flags & GRID_BODY_DYNAMIC) {
        return GRID_CONTACT_DYNAMIC_A | GRID_CONTACT_MOVES_A;
    }
    return grid_is_active(body) ? GRID_CONTACT_MOVES_A : 0;
}

static uint32_t flags_of_bodies(const grid_body *a, const grid_body *b)
{
    uint32_t both = a->flags & b->flags;
    if (both & GRID_BODY_DYNAMIC) {
        return GRID_CONTACT_DYNAMIC_A | GRID_CONTACT_DYNAMIC_B | GRID_CONTACT_MOVES_A |
               GRID_CONTACT_MOVES_B | (grid_are_uneven(a, b) ? GRID_CONTACT_UNEVEN : 0U) |
               (both & GRID_BODY_AWAKE ? 0U : GRID_CONTACT_HAS_SLEEPER);
    }
    return side_flags(a) | side_flags(b) << 1 |
           (grid_is_asleep(a) || grid_is_asleep(b) ? GRID_CONTACT_HAS_SLEEPER : 0U);
}

static uint32_t flags_of(const grid_world *world, const shape_pair *p)
{
    uint32_t flags = flags_of_bodies(p->body_a, p->body_b);
    flags |= p->gap <= GRID_LINEAR_SLOP ? GRID_CONTACT_TOUCHING : 0;
    flags |= p->closed_gap != 0 ? GRID_CONTACT_PREDICTED : 0;
    flags |= p->mix.restitution > 0 ? GRID_CONTACT_BOUNCY : 0;
    const grid_body *dynamic = flags & GRID_CONTACT_DYNAMIC_A ? p->body_a : p->body_b;
    return flags | (grid_may_sleep(world, dynamic) ? GRID_CONTACT_MAY_SLEEP : 0);
}

// Finds the pair's last contact, live or parked, and carries it over. Returns whether the pair may
// collide, which the host is asked unless a live contact shows that it has already said so.
static inline bool match_previous(const grid_world *world, grid_contact *contact,
                                  grid_contact_angular *angular)
{
    const grid_state *state = &world->state;
    uint32_t a = contact->shape_a;
    uint32_t b = contact->shape_b;
    contact->previous = grid_find_contact(&state->live, a, b, contact->generations);
    if (contact->previous != SW_NO_ID) {
        carry_over(contact, angular, &state->live, contact->previous);
        if (!state->scalars.filters_dirty) {
            return true;
        }
    } else if (state->scalars.parked_count) {
        uint32_t index = grid_find_contact(&state->parked, a, b, contact->generations);
        if (index != SW_NO_ID) {
            carry_over(contact, angular, &state->parked, index);
        }
    }
    return world->host->may_collide(world->host->context, a, b);
}

// Writes the pair's contact to `found` at `index`, and returns whether it has one. A pair with an
// active body comes from the broad phase, and one without from a `waking` island's parked contacts.
// Each source skips the other's pairs, so that none is collided twice.
static bool collide_pair(const grid_world *world, sw_provider_pair pair, bool waking,
                         uint32_t index)
{
    const grid_state *state = &world->state;
    shape_pair p;
    p.id_a = grid_min(pair.shape_a, pair.shape_b);
    p.id_b = pair.shape_a ^ pair.shape_b ^ p.id_a;
    p.a = &state->shapes.items[p.id_a];
    p.b = &state->shapes.items[p.id_b];
    p.body_a = &state->bodies.items[p.a->body];
    p.body_b = &state->bodies.items[p.b->body];
    if (p.body_a == p.body_b || !((p.body_a->flags | p.body_b->flags) & GRID_BODY_DYNAMIC) ||
        (grid_is_active(p.body_a) || grid_is_active(p.body_b)) == waking) {
        return false;
    }
    p.mix = grid_mix_of(p.a, p.b);
    if (!find_manifold(world, &p)) {
        return false;
    }
    assert(index < grid_min(world->found.all.capacity, world->found.angulars.capacity));
    grid_contact *contact = &world->found.all.items[index];
    grid_contact_angular *angular = &world->found.angulars.items[index];
    contact->shape_a = p.id_a;
    contact->shape_b = p.id_b;
    contact->generations = p.a->generation + p.b->generation;
    contact->flags = flags_of(world, &p);
    contact->body_a = p.a->body;
    contact->body_b = p.b->body;
    contact->restitution = p.mix.restitution;
    contact->impulse = contact->total_impulse = 0;
    set_points(&p, contact, angular);
    return match_previous(world, contact, angular) &&
           (!((p.a->flags | p.b->flags) & SW_SHAPE_ONE_WAY) ||
            world->host->keep_contact(world->host->context, p.id_a, p.id_b, contact->normal));
}

// Finding a pair's last contact takes two cache misses, for the bucket and then for the contact.
// This starts each kind for a whole strip at once.
static void prefetch_previous(const grid_contacts *live, const sw_provider_pair *pairs,
                              uint64_t bits)
{
    const uint32_t *buckets[GRID_STRIP];
    uint32_t count = 0;
    for (; bits; bits &= bits - 1) {
        sw_provider_pair pair = pairs[__builtin_ctzll(bits)];
        uint32_t low = grid_min(pair.shape_a, pair.shape_b);
        buckets[count] = grid_bucket(live, low, pair.shape_a ^ pair.shape_b ^ low);
        __builtin_prefetch(buckets[count++]);
    }
    for (uint32_t i = 0; i < count; i++) {
        __builtin_prefetch(&live->all.items[grid_min(*buckets[i], live->all.count)]);
    }
    // GCC would otherwise drop a function that only prefetches.
    __asm__ volatile("");
}

// Collides the first strip of the `left` pairs. It writes their contacts from index `out` on, and
// returns the index after the last.
static uint32_t collide_strip(const grid_world *world, const sw_provider_pair *pairs, uint32_t left,
                              uint32_t out)
{
    grid_contact balls[GRID_STRIP];
    grid_contact_angular angulars[GRID_STRIP];
    grid_ball_results results = world->kernels->collide_balls(world, pairs, left, balls, angulars);
    const grid_contacts found = world->found;
    if (world->state.live.buckets.count) {
        prefetch_previous(&world->state.live, pairs, results.touching | results.others);
    }
    for (uint64_t bits = results.touching | results.others; bits; bits &= bits - 1) {
        int i = __builtin_ctzll(bits);
        __builtin_prefetch(&found.all.items[out + GRID_LANES], 1);
        if (results.others >> i & 1) {
            out += collide_pair(world, pairs[i], false, out);
            continue;
        }
        found.all.items[out] = balls[i];
        if (balls[i].flags & GRID_CONTACT_ANGULAR) {
            found.angulars.items[out] = angulars[i];
        }
        out += match_previous(world, &found.all.items[out], &found.angulars.items[out]);
    }
    return out;
}

static void collide_chunk(const grid_world *world, uint32_t index)
{
    grid_chunk *chunk = &world->broad.chunks.items[index];
    const sw_provider_pair *pairs = world->broad.pairs.items + chunk->first_pair;
    uint32_t out = chunk->first_contact;
    for (uint32_t i = 0; i < chunk->pair_count; i += GRID_STRIP) {
        out = collide_strip(world, pairs + i, chunk->pair_count - i, out);
    }
    chunk->contact_count = out - chunk->first_contact;
    assert(chunk->contact_count <= chunk->pair_count);
}

sw_result grid_find_contacts(grid_world *world)
{
    grid_chunk *chunks = world->broad.chunks.items;
    uint32_t chunk_count = world->broad.chunks.count;
    uint32_t room = 0;
    for (uint32_t i = 0; i < chunk_count; i++) {
        chunks[i].first_contact = room;
        room += chunks[i].pair_count;
        world->dropped += chunks[i].dropped;
    }
    world->found.all.count = 0;
    SWI_TRY(grid_reserve_contacts(world->heap, &world->found,
                                  grid_scratch_room(world, room) + GRID_LANES));
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, world->found_order, grid_scratch_room(world, room)));
    grid_for_each(world, collide_chunk, chunk_count, 1);
    uint32_t *order = world->found_order.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < chunk_count; i++) {
        for (uint32_t k = 0; k < chunks[i].contact_count; k++) {
            order[count++] = chunks[i].first_contact + k;
        }
    }
    world->found.all.count = room;
    world->found_order.count = count;
    return SW_OK;
}

sw_result grid_add_contact(grid_world *world, uint32_t shape_a, uint32_t shape_b)
{
    uint32_t index = world->found.all.count;
    SWI_TRY(grid_reserve_contacts(world->heap, &world->found, (size_t)index + 1));
    SWI_TRY(SWI_RESERVE_AMPLE(world->heap, world->found_order, world->found_order.count + 1));
    if (collide_pair(world, (sw_provider_pair){shape_a, shape_b}, true, index)) {
        world->found.all.count++;
        SWI_PUSH(world->found_order, index);
    }
    return SW_OK;
}
