#include "contact/drops.h"

#include "base/mix.h"
#include "query/nearby.h"
#include "world/body.h"
#include "world/ignores.h"
#include "world/shape.h"

// In metres: a body that has sunk this far is too deep for the shape to hold it again.
#define DROPPED_DEPTH (SWI_PARTED + SWI_ONE_WAY_DEPTH + SWI_SLOP)

typedef struct swi_drop {
    uint32_t body, shape;
    sw_vec2 normal; ///< Out of the shape, where the body stood.
    float height;   ///< Of the body over the shape's body, along `normal`, when the drop began.
} swi_drop;

bool swi_is_dropping(const sw_world *world, uint32_t body, uint32_t shape)
{
    for (uint32_t i = 0; i < world->drops.count; i++) {
        if (world->drops.items[i].body == body && world->drops.items[i].shape == shape) {
            return true;
        }
    }
    return false;
}

bool swi_has_drops(const sw_world *world)
{
    return world->drops.count > 0;
}

static float height_over(sw_vec2 normal, sw_pose pose, sw_pose base)
{
    return swg_dot(swg_sub(pose.position, base.position), normal);
}

typedef struct drop_search {
    sw_world *world;
    uint32_t body, shape;
    sw_result result;
} drop_search;

static bool add_drop(void *context, const swi_found *found)
{
    drop_search *search = context;
    sw_world *world = search->world;
    uint32_t flags = swi_shape_at(world, found->shape)->flags;
    swi_contact contact;
    if ((flags & (SW_SHAPE_ONE_WAY | SW_SHAPE_TRIGGER)) != SW_SHAPE_ONE_WAY ||
        found->body == search->body || swi_is_dropping(world, search->body, found->shape) ||
        !swi_shapes_nearest(world, found->shape, search->shape, SWI_PARTED * world->meter,
                            &contact)) {
        return true;
    }
    float height = height_over(contact.normal, swi_body_pose(world, search->body),
                               swi_body_pose(world, found->body));
    search->result = SWI_APPEND(SWI_HEAP(world), world->drops,
                                (swi_drop){search->body, found->shape, contact.normal, height});
    return search->result == SW_OK;
}

sw_result swi_drop_through(sw_world *world, uint32_t body)
{
    uint32_t had = world->drops.count;
    drop_search search = {world, body, SWI_NONE, SW_OK};
    if (!swi_is_enabled(world, body) || swi_is_static(world, body)) {
        return SW_OK;
    }
    SWI_EACH_SHAPE (world, body, shape) {
        search.shape = shape;
        if (search.result == SW_OK && !swi_is_trigger(world, shape)) {
            swi_visit_box(world,
                          swg_aabb_grow(swi_shape_bounds(world, shape), SWI_PARTED * world->meter),
                          add_drop, &search);
        }
    }
    if (search.result != SW_OK) {
        world->drops.count = had;
    } else if (world->drops.count > had) {
        swi_body_wake(world, body);
    }
    return search.result;
}

static bool is_still_dropping(const sw_world *world, const swi_drop *drop)
{
    uint32_t base = swi_shape_at(world, drop->shape)->body;
    if (!swi_is_enabled(world, drop->body) || !swi_is_enabled(world, base)) {
        return false;
    }
    float height = height_over(drop->normal, swi_previous_pose(world, drop->body),
                               swi_previous_pose(world, base));
    bool past = height < drop->height - DROPPED_DEPTH * world->meter;
    // The next row of tiles is the same shape and must hold the body, so the drop ends early. Once
    // even the previous pose is this deep, the one-way verdict lets it through the row it stood on.
    if (past && swi_is_tile_kind(world, drop->shape)) {
        return false;
    }
    bool falling = !past && height_over(drop->normal, swi_body_pose(world, drop->body),
                                        swi_body_pose(world, base)) < height;
    SWI_EACH_SHAPE (world, drop->body, shape) {
        swi_contact contact;
        if (falling ||
            swi_shapes_nearest(world, drop->shape, shape, SWI_PARTED * world->meter, &contact)) {
            return true;
        }
    }
    return false;
}

void swi_end_drops(sw_world *world)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->drops.count; i++) {
        if (is_still_dropping(world, &world->drops.items[i])) {
            world->drops.items[kept++] = world->drops.items[i];
        }
    }
    world->drops.count = kept;
}

void swi_drops_forget(sw_world *world, uint32_t body, uint32_t shape)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->drops.count; i++) {
        swi_drop drop = world->drops.items[i];
        if (drop.body != body && drop.shape != shape) {
            world->drops.items[kept++] = drop;
        }
    }
    world->drops.count = kept;
}

// A sum, since their order is that in which the query index was visited.
uint64_t swi_drops_checksum(const sw_world *world)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < world->drops.count; i++) {
        sum += swi_mix_words(swi_seed("drop"), &world->drops.items[i], sizeof(swi_drop));
    }
    return sum;
}

// ---- The module ----

static const swi_owned arrays[] = {SWI_OWNS(sw_world, drops), {0}};

// The list ends with SWI_NONE in place of a body.
static void write_drops(const sw_world *world, swi_writer *writer, bool exact)
{
    _Static_assert(sizeof(swi_drop) == 20,
                   "saves hold a drop as it lies; read new members by version");
    (void)exact;
    swi_put_words(writer, world->drops.items, world->drops.count * sizeof(swi_drop));
    swi_put_u32(writer, SWI_NONE);
}

static bool is_valid(const sw_world *world, const swi_drop *drop)
{
    return swi_is_live_body(world, drop->body) && swi_is_live_shape(world, drop->shape);
}

static sw_result read_drops(sw_world *world, swi_reader *reader, bool exact)
{
    (void)exact;
    for (swi_drop drop; (drop.body = swi_get_u32(reader)) != SWI_NONE;) {
        drop.shape = swi_get_u32(reader);
        drop.normal = swi_get_vec2(reader);
        drop.height = swi_get_f32(reader);
        if (!swi_expect(reader, is_valid(world, &drop))) {
            break;
        }
        SWI_TRY(SWI_APPEND(SWI_HEAP(world), world->drops, drop));
    }
    return swi_reader_result(reader, "drops through one-way shapes");
}

static sw_result validate_drops(const sw_world *world)
{
    for (uint32_t i = 0; i < world->drops.count; i++) {
        SWI_VALIDATE(i, is_valid(world, &world->drops.items[i]));
    }
    return SW_OK;
}

const swi_module swi_drops_module = {
    .arrays = arrays, .write = write_drops, .read = read_drops, .validate = validate_drops};
