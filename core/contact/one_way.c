#include "contact/one_way.h"

#include "contact/table.h"
#include "query/nearby.h"
#include "world/body.h"
#include "world/rules.h"
#include "world/shape.h"

// In metres. A loaded body rests deeper than a landing one, and must still cross to the next piece.
#define RESTING_DEPTH 0.05f
#define DROPPED_DEPTH (SWI_PARTED + SWI_ONE_WAY_DEPTH + SWI_SLOP)
#define RISING_SPEED 0.05f
// A contact that holds may roll round a corner until it is nearly from the side.
#define HELD_FACING 0.05f

// How far the primitive reaches along `direction`, from its body's origin.
static float reach(const sw_primitive *primitive, sw_rot rotation, sw_vec2 direction)
{
    sw_vec2 local = swg_unrotate(rotation, direction);
    float most = swg_dot(primitive->points[0], local);
    for (uint32_t i = 1; i < primitive->count; i++) {
        most = swg_max(most, swg_dot(primitive->points[i], local));
    }
    return most + primitive->radius;
}

// The platform's upward side that is most like the contact's normal. A corner has no say: a ball
// that meets one has come from the side.
static sw_vec2 landing_face(const sw_primitive *platform, sw_rot rotation, sw_vec2 up,
                            sw_vec2 normal)
{
    uint32_t sides = platform->kind == SW_PRIMITIVE_EDGE ? 1 : platform->count;
    sw_vec2 best = normal;
    float likeness = -2;
    for (uint32_t i = 0; platform->count > 1 && i < sides; i++) {
        sw_vec2 face = swg_rotate(rotation, platform->normals[i]);
        if (swg_dot(face, up) >= SWI_ONE_WAY_FACING && swg_dot(face, normal) > likeness) {
            likeness = swg_dot(face, normal);
            best = face;
        }
    }
    return best;
}

static float clearance(const sw_primitive *platform, sw_pose platform_pose,
                       const sw_primitive *rider, sw_pose rider_pose, sw_vec2 face)
{
    return swg_dot(swg_sub(rider_pose.position, platform_pose.position), face) -
           reach(platform, platform_pose.rotation, face) -
           reach(rider, rider_pose.rotation, swg_neg(face));
}

typedef enum standing {
    APART,
    ON_SHAPE,
    ON_PIECE
} standing;

static standing find_standing(const sw_world *world, uint32_t platform, uint32_t rider)
{
    const swi_piece *pieces = world->pieces.items;
    uint32_t pair = swi_pair_find(world, pieces[platform].shape, pieces[rider].shape);
    if (pair == SWI_NONE) {
        return APART;
    }
    standing found = APART;
    int side = pieces[platform].body > pieces[rider].body;
    SWI_EACH_TOUCH (world->pairs, pair, id) {
        const swi_touch *touch = &world->pairs->touches.items[id];
        if ((touch->flags & SWI_TOUCH_CONFIRMED) && touch->shapes[side] == pieces[platform].shape) {
            if (touch->pieces[side] == platform && touch->pieces[!side] == rider) {
                return ON_PIECE;
            }
            found = ON_SHAPE;
        }
    }
    return found;
}

// `normal` points from the platform to the rider.
static bool holds(const sw_world *world, uint32_t platform, uint32_t rider, sw_vec2 normal)
{
    uint32_t shape = world->pieces.items[platform].shape;
    uint32_t base = world->pieces.items[platform].body, body = world->pieces.items[rider].body;
    if (!(world->shapes.items[shape].flags & SW_SHAPE_ONE_WAY)) {
        return true;
    }
    sw_vec2 up = swi_one_way_up(world, shape);
    if (swi_is_dropping(world, body, shape) || swg_dot(normal, up) < HELD_FACING) {
        return false;
    }
    standing standing = find_standing(world, platform, rider);
    if (standing == ON_PIECE) {
        return true;
    }
    if (swg_dot(normal, up) < SWI_ONE_WAY_FACING) {
        return false;
    }

    sw_primitive top, foot;
    swi_piece_primitive(world, platform, &top);
    swi_piece_primitive(world, rider, &foot);
    if (top.kind == SW_PRIMITIVE_RING) {
        return true;
    }
    const swi_motion *below = &world->motions.items[base], *above = &world->motions.items[body];
    sw_vec2 face = landing_face(&top, below->pose.rotation, up, normal);
    bool rising =
        swg_dot(swg_sub(above->velocity, below->velocity), face) > RISING_SPEED * world->meter;
    if (rising && standing == APART) {
        return false;
    }
    // An engine first reports a landing when it is already deep, so the step before counts too.
    float deepest = -(standing == APART ? SWI_ONE_WAY_DEPTH : RESTING_DEPTH) * world->meter;
    return clearance(&top, below->pose, &foot, above->pose, face) >= deepest ||
           clearance(&top, swi_previous_pose(world, base), &foot, swi_previous_pose(world, body),
                     face) >= deepest;
}

bool swi_keep_contact(const sw_world *world, uint32_t piece_a, uint32_t piece_b, sw_vec2 normal)
{
    return holds(world, piece_a, piece_b, normal) &&
           holds(world, piece_b, piece_a, swg_neg(normal));
}

static float height_over(const sw_world *world, uint32_t shape, sw_pose pose, sw_pose base)
{
    return swg_dot(swg_sub(pose.position, base.position), swi_one_way_up(world, shape));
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
    uint32_t flags = world->shapes.items[found->shape].flags;
    swi_contact contact;
    if ((flags & (SW_SHAPE_ONE_WAY | SW_SHAPE_TRIGGER)) != SW_SHAPE_ONE_WAY ||
        found->body == search->body || swi_is_dropping(world, search->body, found->shape) ||
        !swi_shapes_nearest(world, found->shape, search->shape, SWI_PARTED * world->meter,
                            &contact)) {
        return true;
    }
    search->result = SWI_RESERVE_MORE(SWI_HEAP(world), world->drops, 1);
    if (search->result != SW_OK) {
        return false;
    }
    float height = height_over(world, found->shape, world->motions.items[search->body].pose,
                               world->motions.items[found->body].pose);
    world->drops.items[world->drops.count++] = (swi_drop){search->body, found->shape, height};
    return true;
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
        if (search.result == SW_OK && !(world->shapes.items[shape].flags & SW_SHAPE_TRIGGER)) {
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
    uint32_t base = world->shapes.items[drop->shape].body;
    if (!swi_is_enabled(world, drop->body) || !swi_is_enabled(world, base)) {
        return false;
    }
    // Once even its previous pose is this deep, the ordinary verdict lets it fall.
    float height = height_over(world, drop->shape, swi_previous_pose(world, drop->body),
                               swi_previous_pose(world, base));
    if (height < drop->height - DROPPED_DEPTH * world->meter) {
        return false;
    }
    bool falling = height_over(world, drop->shape, world->motions.items[drop->body].pose,
                               world->motions.items[base].pose) < height;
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
