// Each part of a world is reduced to a hash of all that the public calls show of it. Handles are
// made portable first, since the two worlds have different tags.
#include "rollback.h"

#include <math.h>
#include <stdio.h>

enum {
    MOST_RESULTS = 32
};

// FNV-1a, which shares nothing with the library's checksum.
uint64_t fold(uint64_t hash, const void *bytes, size_t size)
{
    for (const unsigned char *byte = bytes; size > 0; size--) {
        hash = (hash ^ *byte++) * UINT64_C(0x100000001B3);
    }
    return hash;
}

#define UNTAG(handle) ((handle).bits = SW_PORTABLE(handle))

static uint64_t fold_event(uint64_t hash, sw_event event)
{
    UNTAG(event.body_a);
    UNTAG(event.body_b);
    UNTAG(event.shape_a);
    UNTAG(event.shape_b);
    UNTAG(event.joint);
    return FOLD(hash, event);
}

static uint64_t fold_hits(uint64_t hash, sw_hit *hits, uint32_t count)
{
    for (uint32_t i = 0; i < count && i < MOST_RESULTS; i++) {
        UNTAG(hits[i].body);
        UNTAG(hits[i].shape);
        hash = FOLD(hash, hits[i]);
    }
    return FOLD(hash, count);
}

// ---- State ----

static uint64_t fold_body(uint64_t hash, const sw_world *world, sw_body_id body)
{
    sw_body_def def = body_def_of(world, body);
    sw_body_state state;
    sw_aabb bounds;
    must(sw_body_get_state(world, body, &state, sizeof state));
    must(sw_body_get_bounds(world, body, &bounds));
    UNTAG(body);
    return FOLD(FOLD(FOLD(FOLD(hash, body), def), state), bounds);
}

static uint64_t fold_contacts(uint64_t hash, const sw_world *world, sw_body_id body)
{
    sw_event contacts[MOST_RESULTS];
    uint32_t count;
    must(sw_body_list_contacts(world, body, SW_BUFFER(contacts, MOST_RESULTS), &count));
    for (uint32_t i = 0; i < count && i < MOST_RESULTS; i++) {
        hash = fold_event(hash, contacts[i]);
    }
    hash = FOLD(hash, count);
    must(sw_body_list_overlaps(world, body, SW_BUFFER(contacts, MOST_RESULTS), &count));
    for (uint32_t i = 0; i < count && i < MOST_RESULTS; i++) {
        hash = fold_event(hash, contacts[i]);
    }
    return FOLD(hash, count);
}

static uint64_t fold_character(uint64_t hash, const sw_world *world, sw_body_id body)
{
    sw_character_state state = {0};
    if (sw_character_exists(world, body)) {
        must(sw_character_get_state(world, body, &state, sizeof state));
        UNTAG(state.ground_body);
        UNTAG(state.ground_shape);
        sw_hit hits[MOST_RESULTS];
        uint32_t count;
        must(sw_character_list_hits(world, body, SW_BUFFER(hits, MOST_RESULTS), &count));
        hash = fold_hits(hash, hits, count);
    }
    return FOLD(hash, state);
}

static uint64_t fold_map(uint64_t hash, const sw_world *world, sw_body_id body)
{
    sw_tilemap_info info = {0};
    if (sw_tilemap_exists(world, body)) {
        must(sw_tilemap_get_info(world, body, &info, sizeof info));
    }
    return FOLD(hash, info);
}

typedef uint64_t body_fold_fn(uint64_t hash, const sw_world *world, sw_body_id body);

static uint64_t hash_bodies(const sw_world *world, body_fold_fn *fold_one)
{
    body_list list = bodies_of(world);
    uint64_t hash = 1;
    for (uint32_t i = 0; i < list.count; i++) {
        hash = fold_one(hash, world, list.ids[i]);
    }
    return hash;
}

static uint64_t hash_joints(const sw_world *world)
{
    sw_joint_id joints[MOST_LISTED];
    uint32_t count;
    uint64_t hash = 1;
    must(sw_world_list_joints(world, SW_BUFFER(joints, MOST_LISTED), &count));
    for (uint32_t i = 0; i < count && i < MOST_LISTED; i++) {
        sw_joint_state state;
        must(sw_joint_get_state(world, joints[i], &state, sizeof state));
        UNTAG(joints[i]);
        hash = FOLD(FOLD(hash, joints[i]), state);
    }
    return hash;
}

const char *state_difference(const sw_world *a, const sw_world *b)
{
    static const struct {
        const char *name;
        body_fold_fn *fold_one;
    } parts[] = {{"bodies", fold_body},
                 {"characters", fold_character},
                 {"tile maps", fold_map},
                 {"contacts", fold_contacts}};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (hash_bodies(a, parts[i].fold_one) != hash_bodies(b, parts[i].fold_one)) {
            return parts[i].name;
        }
    }
    if (hash_joints(a) != hash_joints(b)) {
        return "joints";
    }
    return sw_world_checksum(a) != sw_world_checksum(b) ? "checksums" : NULL;
}

// ---- The last step ----

static uint64_t hash_events(const sw_world *world)
{
    sw_span events = sw_world_events(world);
    uint64_t hash = 1;
    for (uint32_t i = 0; i < events.count; i++) {
        hash = fold_event(hash, *SW_AT(sw_event, events, i));
    }
    return hash;
}

static uint64_t hash_moved(const sw_world *world)
{
    sw_span bodies = sw_world_moved_bodies(world);
    uint64_t hash = 1;
    for (uint32_t i = 0; i < bodies.count; i++) {
        sw_moved_body moved = *SW_AT(sw_moved_body, bodies, i);
        UNTAG(moved.body);
        hash = FOLD(hash, moved);
    }
    return hash;
}

static void print_events(const char *heading, const sw_world *world)
{
    sw_span events = sw_world_events(world);
    printf("%s:\n", heading);
    for (uint32_t i = 0; i < events.count; i++) {
        const sw_event *event = SW_AT(sw_event, events, i);
        printf("  kind %x, bodies %llx %llx, shapes %llx %llx, hash %llx\n", event->kind,
               (unsigned long long)SW_PORTABLE(event->body_a),
               (unsigned long long)SW_PORTABLE(event->body_b),
               (unsigned long long)SW_PORTABLE(event->shape_a),
               (unsigned long long)SW_PORTABLE(event->shape_b),
               (unsigned long long)fold_event(1, *event));
    }
    (void)fflush(stdout);
}

const char *report_difference(const sw_world *a, const sw_world *b)
{
    if (hash_moved(a) != hash_moved(b)) {
        return "moved bodies";
    }
    if (hash_events(a) == hash_events(b)) {
        return NULL;
    }
    print_events("Events of the first world", a);
    print_events("Events of the second", b);
    return "events";
}

// ---- Queries ----

static uint64_t hash_queries(const sw_world *world, dice it)
{
    sw_query_filter filter = sw_query_filter_default();
    filter.flags = roll(&it, 8); // Any of the three.
    sw_vec2 from = roll_place(&it);
    sw_ray ray = sw_ray_make(from, roll_vector(&it, 1), 20 * it.game.meter);
    sw_geometry probe = roll_convex(&it);
    sw_aabb box = {sw_v2(from.x - it.game.meter, from.y - it.game.meter), from};

    sw_hit hits[MOST_RESULTS];
    const sw_buffer room = SW_BUFFER(hits, MOST_RESULTS);
    uint32_t count;
    must(sw_query_ray(world, ray, &filter, &hits[0], sizeof *hits));
    must(sw_query_cast(world, &probe, ray, &filter, &hits[1], sizeof *hits));
    must(sw_query_closest(world, from, INFINITY, &filter, &hits[2], sizeof *hits));
    uint64_t hash = fold_hits(1, hits, 3);
    must(sw_query_ray_all(world, ray, &filter, room, &count));
    hash = fold_hits(hash, hits, count);
    must(sw_query_cast_all(world, &probe, ray, &filter, room, &count));
    hash = fold_hits(hash, hits, count);
    must(sw_query_overlap(world, &probe, from, &filter, room, &count));
    hash = fold_hits(hash, hits, count);
    must(sw_query_aabb(world, box, &filter, room, &count));
    hash = fold_hits(hash, hits, count);
    must(sw_query_point(world, from, &filter, room, &count));
    return fold_hits(hash, hits, count);
}

const char *query_difference(const sw_world *a, const sw_world *b, dice it)
{
    return hash_queries(a, it) != hash_queries(b, it) ? "queries" : NULL;
}

void assert_no_difference(const char *difference, game game, uint32_t tick, const char *when)
{
    if (difference) {
        ck_abort_msg("the %s differ %s, in tick %u; SWIVEL_ROLLBACK_FIRST=%u "
                     "SWIVEL_ROLLBACK_SEEDS=1 plays only this game",
                     difference, when, tick, game.seed);
    }
}
