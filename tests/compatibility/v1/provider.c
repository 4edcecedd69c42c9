// A Swivel provider for unrotated boxes: sort and sweep, then sequential impulses.
// It gets metres and checked input, and it only moves things. Every rule is the core's.
#include <swivel/provider.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TOUCH_GAP 0.02f // Pairs nearer than this are reported. The core decides when they touch.
#define CORNER 0.005f   // Boxes that share less of a side slip past, so that no seam catches.
#define PUSH_RATE 0.2f  // The part of an overlap that one step removes.

// Vectors are arrays here, so that one piece of code serves both axes.
typedef struct body {
    bool dynamic, moves;
    float position[2], velocity[2];
    float inverse_mass, gravity_scale, damping;
} body;

typedef struct shape {
    bool exists;
    bool fresh; // Made since the last step: an old contact with its id was another shape's.
    uint32_t body;
    float min[2], max[2];
    sw_material material;
} shape;

typedef struct bounds {
    float min[2], max[2];
    uint32_t shape;
} bounds;

typedef struct contact {
    sw_provider_pair pair; // The lower id first.
    int axis;              // The normal runs along it, from A to B, in the direction of `sign`.
    float sign, gap, approach_speed;
    float impulse, friction_impulse;
    bool struck, touching, was_touching;
} contact;

#define LIST(type)                \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }

struct sw_backend {
    const sw_host *host;
    sw_provider_settings settings;
    uint32_t iterations;
    LIST(body) bodies; // By id, as are the shapes.
    LIST(shape) shapes;
    LIST(bounds) sweep;
    LIST(contact) contacts; // Sorted by pair.
    LIST(contact) found;
    LIST(sw_provider_motion) moved;
    LIST(sw_provider_contact) began;
    LIST(sw_provider_pair) ended;
};

// ---- Memory ----

static void release(const sw_host *host, void *memory, size_t size)
{
    if (memory) {
        host->allocator->release(host->allocator->context, memory, size);
    }
}

static void *allocate_zeroed(const sw_host *host, size_t size)
{
    void *memory = host->allocator->allocate(host->allocator->context, size, 16);
    return memory ? memset(memory, 0, size) : NULL;
}

// Returns the same items if there is no memory, and then `*capacity` is still too small.
static void *grown(const sw_host *host, void *items, uint32_t *capacity, uint32_t needed,
                   size_t size)
{
    uint32_t larger = needed + needed / 2;
    void *moved = needed > *capacity ? allocate_zeroed(host, larger * size) : NULL;
    if (!moved) {
        return items;
    }
    if (items) {
        memcpy(moved, items, *capacity * size);
    }
    release(host, items, *capacity * size);
    *capacity = larger;
    return moved;
}

#define RESERVE(world, list, needed)                                                         \
    ((list).items =                                                                          \
         grown((world)->host, (list).items, &(list).capacity, needed, sizeof *(list).items), \
     (list).capacity >= (needed))
#define RELEASE(world, list) \
    release((world)->host, (list).items, (list).capacity * sizeof *(list).items)

static sw_result out_of_memory(const sw_host *host)
{
    return host->fail(host->context, SW_ERR_MEMORY, "out of memory");
}

// ---- Worlds, bodies and shapes ----

static sw_result create_world(const sw_host *host, const double *options, sw_backend **out)
{
    *out = allocate_zeroed(host, sizeof **out);
    if (!*out) {
        return out_of_memory(host);
    }
    (*out)->host = host;
    (*out)->iterations = (uint32_t)options[0];
    return SW_OK;
}

static void destroy_world(sw_backend *world)
{
    RELEASE(world, world->bodies);
    RELEASE(world, world->shapes);
    RELEASE(world, world->sweep);
    RELEASE(world, world->contacts);
    RELEASE(world, world->found);
    RELEASE(world, world->moved);
    RELEASE(world, world->began);
    RELEASE(world, world->ended);
    release(world->host, world, sizeof *world);
}

static void configure(sw_backend *world, const sw_provider_settings *settings)
{
    world->settings = *settings;
}

static sw_result update_body(sw_backend *world, uint32_t id, uint32_t fields,
                             const sw_provider_body *given)
{
    body *self = &world->bodies.items[id];
    if (fields & SW_FIELD_POSE) {
        self->position[0] = given->pose.position.x;
        self->position[1] = given->pose.position.y;
    }
    if (fields & SW_FIELD_VELOCITY) {
        self->velocity[0] = given->velocity.x;
        self->velocity[1] = given->velocity.y;
    }
    if (fields & SW_FIELD_MASS) {
        self->inverse_mass = self->dynamic ? 1 / given->mass : 0;
    }
    if (fields & SW_FIELD_TRAITS) {
        self->gravity_scale = given->gravity_scale;
        self->damping = given->linear_damping;
    }
    return SW_OK;
}

static sw_result create_body(sw_backend *world, uint32_t id, const sw_provider_body *given)
{
    if (!RESERVE(world, world->bodies, id + 1)) {
        return out_of_memory(world->host);
    }
    world->bodies.count = id < world->bodies.count ? world->bodies.count : id + 1;
    world->bodies.items[id] =
        (body){.dynamic = given->type == SW_BODY_DYNAMIC, .moves = given->type != SW_BODY_STATIC};
    return update_body(world, id, ~0U, given);
}

static void destroy_body(sw_backend *world, uint32_t id)
{
    world->bodies.items[id] = (body){0};
}

static sw_result create_shape(sw_backend *world, uint32_t id, const sw_provider_shape *given)
{
    if (!RESERVE(world, world->shapes, id + 1)) {
        return out_of_memory(world->host);
    }
    world->shapes.count = id < world->shapes.count ? world->shapes.count : id + 1;
    // No other primitive is claimed, so it is a box.
    sw_vec2 min = given->primitive.points[0];
    sw_vec2 max = given->primitive.points[2];
    world->shapes.items[id] =
        (shape){true, true, given->body, {min.x, min.y}, {max.x, max.y}, given->material};
    return SW_OK;
}

static void set_material(sw_backend *world, uint32_t id, const sw_material *material)
{
    world->shapes.items[id].material = *material;
}

// Nothing to forget: may_collide() is asked afresh in every step.
static void refilter(sw_backend *world, uint32_t id, bool nearby)
{
    (void)world;
    (void)id;
    (void)nearby;
}

static void destroy_shape(sw_backend *world, uint32_t id)
{
    world->shapes.items[id].exists = false;
}

// ---- Finding contacts ----

static body *body_of(const sw_backend *world, uint32_t shape_id)
{
    return &world->bodies.items[world->shapes.items[shape_id].body];
}

// In world space, and stretched over the next `seconds` of its motion.
static bounds bounds_of(const sw_backend *world, uint32_t id, float seconds, float margin)
{
    const shape *self = &world->shapes.items[id];
    const body *owner = body_of(world, id);
    bounds box = {.shape = id};
    for (int axis = 0; axis < 2; axis++) {
        float travel = owner->velocity[axis] * seconds;
        box.min[axis] = owner->position[axis] + self->min[axis] + fminf(travel, 0) - margin;
        box.max[axis] = owner->position[axis] + self->max[axis] + fmaxf(travel, 0) + margin;
    }
    return box;
}

static float gap_along(const bounds *a, const bounds *b, int axis)
{
    return fmaxf(b->min[axis] - a->max[axis], a->min[axis] - b->max[axis]);
}

static int compare_left_sides(const void *left, const void *right)
{
    const bounds *a = left;
    const bounds *b = right;
    return (a->min[0] > b->min[0]) - (a->min[0] < b->min[0]);
}

// Also takes contacts, which start with their pair.
static int compare_pairs(const void *left, const void *right)
{
    const sw_provider_pair *a = left;
    const sw_provider_pair *b = right;
    return a->shape_a != b->shape_a ? (a->shape_a > b->shape_a) - (a->shape_a < b->shape_a)
                                    : (a->shape_b > b->shape_b) - (a->shape_b < b->shape_b);
}

static sw_provider_pair ordered(uint32_t a, uint32_t b)
{
    return (sw_provider_pair){a < b ? a : b, a < b ? b : a};
}

static contact *find_pair(contact *sorted, uint32_t count, sw_provider_pair pair)
{
    return count > 0 ? bsearch(&pair, sorted, count, sizeof *sorted, compare_pairs) : NULL;
}

static bool outlived_the_last_step(const sw_backend *world, sw_provider_pair pair)
{
    const shape *a = &world->shapes.items[pair.shape_a];
    const shape *b = &world->shapes.items[pair.shape_b];
    return a->exists && b->exists && !a->fresh && !b->fresh;
}

// Returns false if memory ran out.
static bool add_contact(sw_backend *world, sw_provider_pair pair)
{
    const body *body_a = body_of(world, pair.shape_a);
    const body *body_b = body_of(world, pair.shape_b);
    bounds a = bounds_of(world, pair.shape_a, 0, 0);
    bounds b = bounds_of(world, pair.shape_b, 0, 0);
    int axis = gap_along(&a, &b, 1) >= gap_along(&a, &b, 0);
    if (body_a == body_b || !(body_a->dynamic || body_b->dynamic) ||
        gap_along(&a, &b, !axis) > -CORNER ||
        !world->host->may_collide(world->host->context, pair.shape_a, pair.shape_b)) {
        return true;
    }
    float sign = b.min[axis] + b.max[axis] > a.min[axis] + a.max[axis] ? 1.0f : -1.0f;
    contact added = {.pair = pair, .axis = axis, .sign = sign, .gap = gap_along(&a, &b, axis)};
    added.approach_speed = sign * (body_a->velocity[axis] - body_b->velocity[axis]);
    const contact *old = find_pair(world->contacts.items, world->contacts.count, pair);
    if (old && outlived_the_last_step(world, pair)) {
        // Starting from the last step's impulses is what lets a stack stand still.
        added.impulse = old->axis == axis ? old->impulse : 0;
        added.friction_impulse = old->axis == axis ? old->friction_impulse : 0;
        added.was_touching = old->touching;
    }
    if (!RESERVE(world, world->found, world->found.count + 1)) {
        return false;
    }
    world->found.items[world->found.count++] = added;
    return true;
}

static bool find_contacts(sw_backend *world, float dt)
{
    uint32_t count = 0;
    bounds *sweep = world->sweep.items;
    for (uint32_t id = 0; id < world->shapes.count; id++) {
        if (world->shapes.items[id].exists) {
            sweep[count++] = bounds_of(world, id, dt, TOUCH_GAP);
        }
    }
    qsort(sweep, count, sizeof *sweep, compare_left_sides);
    world->found.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = i + 1; j < count && sweep[j].min[0] <= sweep[i].max[0]; j++) {
            if (gap_along(&sweep[i], &sweep[j], 1) <= 0 &&
                !add_contact(world, ordered(sweep[i].shape, sweep[j].shape))) {
                return false;
            }
        }
    }
    qsort(world->found.items, world->found.count, sizeof(contact), compare_pairs);
    return true;
}

// ---- Moving ----

static void accelerate(sw_backend *world, float dt, sw_span forces)
{
    for (uint32_t i = 0; i < forces.count; i++) {
        const sw_provider_force *given = SW_AT(sw_provider_force, forces, i);
        body *self = &world->bodies.items[given->body];
        self->velocity[0] += given->kick.x + given->force.x * self->inverse_mass * dt;
        self->velocity[1] += given->kick.y + given->force.y * self->inverse_mass * dt;
    }
    const sw_provider_settings *settings = &world->settings;
    for (uint32_t id = 0; id < world->bodies.count; id++) {
        body *self = &world->bodies.items[id];
        if (self->dynamic) {
            float kept = expf(-self->damping * dt);
            float x = self->velocity[0] * kept + settings->gravity.x * self->gravity_scale * dt;
            float y = self->velocity[1] * kept + settings->gravity.y * self->gravity_scale * dt;
            float cut = settings->max_speed / fmaxf(hypotf(x, y), settings->max_speed);
            self->velocity[0] = x * cut;
            self->velocity[1] = y * cut;
        }
    }
}

static void push_apart(body *a, body *b, int axis, float impulse)
{
    a->velocity[axis] -= impulse * a->inverse_mass;
    b->velocity[axis] += impulse * b->inverse_mass;
}

// Makes the pair part at `speed` or more, and then applies friction.
static void solve(sw_backend *world, contact *self, float speed)
{
    body *a = body_of(world, self->pair.shape_a);
    body *b = body_of(world, self->pair.shape_b);
    float mass = 1 / (a->inverse_mass + b->inverse_mass);
    float parting = self->sign * (b->velocity[self->axis] - a->velocity[self->axis]);
    float impulse = fmaxf(self->impulse + mass * (speed - parting), 0);
    push_apart(a, b, self->axis, self->sign * (impulse - self->impulse));
    self->impulse = impulse;

    float limit = impulse * sqrtf(world->shapes.items[self->pair.shape_a].material.friction *
                                  world->shapes.items[self->pair.shape_b].material.friction);
    float sliding = b->velocity[!self->axis] - a->velocity[!self->axis];
    float friction = fminf(fmaxf(self->friction_impulse - mass * sliding, -limit), limit);
    push_apart(a, b, !self->axis, friction - self->friction_impulse);
    self->friction_impulse = friction;
}

// Before the move, a pair may close its gap, and has to undo some of an overlap. After it, that
// push is taken back so that it adds no energy, and what struck hard enough bounces.
static float parting_speed(const sw_backend *world, const contact *self, float dt, bool moved)
{
    if (moved && self->approach_speed > world->settings.restitution_threshold) {
        return self->approach_speed *
               fmaxf(world->shapes.items[self->pair.shape_a].material.restitution,
                     world->shapes.items[self->pair.shape_b].material.restitution);
    }
    return self->gap > 0 ? -self->gap / dt : moved ? 0 : -PUSH_RATE * self->gap / dt;
}

static void solve_all(sw_backend *world, float dt, bool moved)
{
    for (uint32_t round = 0; round < world->iterations * world->settings.substeps; round++) {
        for (uint32_t i = 0; i < world->found.count; i++) {
            contact *each = &world->found.items[i];
            if (!moved || each->struck) {
                solve(world, each, parting_speed(world, each, dt, moved));
            }
        }
    }
}

static void advance(sw_backend *world, float dt)
{
    for (uint32_t i = 0; i < world->found.count; i++) {
        const contact *each = &world->found.items[i];
        body *a = body_of(world, each->pair.shape_a);
        body *b = body_of(world, each->pair.shape_b);
        push_apart(a, b, each->axis, each->sign * each->impulse);
        push_apart(a, b, !each->axis, each->friction_impulse);
    }
    solve_all(world, dt, false);
    for (uint32_t id = 0; id < world->bodies.count; id++) {
        body *self = &world->bodies.items[id];
        self->position[0] += self->velocity[0] * dt;
        self->position[1] += self->velocity[1] * dt;
    }
    for (uint32_t i = 0; i < world->found.count; i++) {
        contact *each = &world->found.items[i];
        bounds a = bounds_of(world, each->pair.shape_a, 0, 0);
        bounds b = bounds_of(world, each->pair.shape_b, 0, 0);
        each->gap = gap_along(&a, &b, each->axis);
        each->struck = each->impulse > 0;
    }
    solve_all(world, dt, true);
}

// ---- Reporting ----

static sw_provider_contact describe(const sw_backend *world, const contact *self)
{
    bounds a = bounds_of(world, self->pair.shape_a, 0, 0);
    bounds b = bounds_of(world, self->pair.shape_b, 0, 0);
    return (sw_provider_contact){
        .shape_a = self->pair.shape_a,
        .shape_b = self->pair.shape_b,
        .point = {(fmaxf(a.min[0], b.min[0]) + fminf(a.max[0], b.max[0])) / 2,
                  (fmaxf(a.min[1], b.min[1]) + fminf(a.max[1], b.max[1])) / 2},
        .normal = self->axis == 0 ? sw_v2(self->sign, 0) : sw_v2(0, self->sign),
        .separation = self->gap,
        .impulse = self->impulse,
    };
}

static void report_pairs(sw_backend *world, sw_provider_report *report)
{
    uint32_t began = 0;
    for (uint32_t i = 0; i < world->found.count; i++) {
        contact *each = &world->found.items[i];
        each->touching = each->struck || each->gap < TOUCH_GAP;
        if (each->touching && !each->was_touching) {
            world->began.items[began++] = describe(world, each);
        }
    }
    uint32_t ended = 0;
    for (uint32_t i = 0; i < world->contacts.count; i++) {
        const contact *old = &world->contacts.items[i];
        const contact *now = find_pair(world->found.items, world->found.count, old->pair);
        if (old->touching && !(now && now->touching) && outlived_the_last_step(world, old->pair)) {
            world->ended.items[ended++] = old->pair;
        }
    }
    report->began = SW_SPAN(world->began.items, began);
    report->ended = SW_SPAN(world->ended.items, ended);
}

static void report_motion(sw_backend *world, sw_provider_report *report)
{
    uint32_t count = 0;
    for (uint32_t id = 0; id < world->bodies.count; id++) {
        const body *self = &world->bodies.items[id];
        if (self->moves) {
            world->moved.items[count++] = (sw_provider_motion){
                .pose = {{self->position[0], self->position[1]}, {1, 0}},
                .velocity = {self->velocity[0], self->velocity[1]},
                .body = id,
            };
        }
    }
    report->moved = SW_SPAN(world->moved.items, count);
}

static sw_result step(sw_backend *world, float dt, sw_span forces, sw_provider_report *report)
{
    // All that can fail comes first, since a failed call must change nothing.
    if (!RESERVE(world, world->sweep, world->shapes.count + 1) ||
        !RESERVE(world, world->found, 1) || !find_contacts(world, dt) ||
        !RESERVE(world, world->moved, world->bodies.count) ||
        !RESERVE(world, world->began, world->found.count) ||
        !RESERVE(world, world->ended, world->contacts.count) ||
        !RESERVE(world, world->contacts, world->found.count + 1)) {
        return out_of_memory(world->host);
    }
    accelerate(world, dt, forces);
    advance(world, dt);
    report_motion(world, report);
    report_pairs(world, report);

    world->contacts.count = world->found.count;
    memcpy(world->contacts.items, world->found.items, world->found.count * sizeof(contact));
    for (uint32_t id = 0; id < world->shapes.count; id++) {
        world->shapes.items[id].fresh = false;
    }
    return SW_OK;
}

static void read_contacts(const sw_backend *world, sw_span pairs, sw_buffer out)
{
    for (uint32_t i = 0; i < pairs.count; i++) {
        const sw_provider_pair *asked = SW_AT(sw_provider_pair, pairs, i);
        const contact *known = find_pair(world->contacts.items, world->contacts.count,
                                         ordered(asked->shape_a, asked->shape_b));
        if (known && known->touching && outlived_the_last_step(world, known->pair)) {
            sw_provider_contact described = describe(world, known);
            memcpy((char *)out.items + (size_t)i * out.stride, &described, sizeof described);
        }
    }
}

// ---- The table ----

static const sw_option options[] = {
    {"iterations", "solver rounds for each substep", 2, 1, 100, SW_OPTION_INTEGER, 0},
};

static const IPhysicsProvider provider = {
    .struct_size = sizeof provider,
    .abi_major = SW_PROVIDER_ABI_MAJOR,
    .capabilities = 0, // Add an SW_CAP_ flag, and `swivel check` holds the provider to it.
    .name = "my_provider",
    .engine = "my_provider 0.1",
    .options = {options, sizeof options / sizeof *options, sizeof *options},
    .revision = 1,
    .create_world = create_world,
    .destroy_world = destroy_world,
    .configure = configure,
    .create_body = create_body,
    .update_body = update_body,
    .destroy_body = destroy_body,
    .create_shape = create_shape,
    .set_material = set_material,
    .refilter = refilter,
    .destroy_shape = destroy_shape,
    .step = step,
    .read_contacts = read_contacts,
};

const IPhysicsProvider *SW_PROVIDER_ENTRY_NAME(uint32_t host_abi_major)
{
    return host_abi_major == SW_PROVIDER_ABI_MAJOR ? &provider : NULL;
}
