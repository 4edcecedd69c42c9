// A world's checksum is a sum of hashes, one for each record. So it does not depend on the order of
// any table, which follows the world's history and not its state.
//
// It has two parts. What a step can change is hashed in every call. What only a call can change is
// added up once, and then kept up to date: world/digest.h says how.
#include "state/state.h"

#include "character/checksum.h"
#include "contact/checksum.h"
#include "contact/drops.h"
#include "contact/vetoes.h"
#include "force/zones.h"
#include "schema/fields.h"
#include "tilemap/checksum.h"
#include "trigger/checksum.h"
#include "world/digest.h"
#include "world/ignores.h"
#include "world/push.h"

uint32_t swi_revision(const sw_world *world)
{
    return (uint32_t)SWI_CORE_REVISION << 16 |
           (world->owner.provider.plugin->table.revision & 0xFFFF);
}

// ---- What only a call can change ----

static uint64_t sum_of(const sw_world *world, swi_record_hash_fn *hash, uint32_t slot_count)
{
    uint64_t sum = 0;
    for (uint32_t id = 0; id < slot_count; id++) {
        sum += hash(world, id);
    }
    return sum;
}

static uint64_t hash_matrix(const sw_world *world)
{
    uint64_t hash = swi_seed("layr");
    for (uint32_t layer = 0; layer < SW_LAYER_COUNT; layer++) {
        hash = swi_mix(hash, world->matrix[layer]);
    }
    return hash;
}

static uint64_t compute_digest(const sw_world *world)
{
    return sum_of(world, swi_body_hash, swi_body_slot_count(world)) +
           sum_of(world, swi_shape_hash, swi_shape_slot_count(world)) +
           sum_of(world, swi_joint_hash, swi_joint_slot_count(world)) +
           sum_of(world, swi_ignore_hash, swi_ignore_slot_count(world)) + hash_matrix(world) +
           swi_tilemaps_digest(world);
}

// Many threads may ask at once. They all store the same value, so they need no lock.
static uint64_t digest_of(const sw_world *world)
{
    uint64_t digest = __atomic_load_n(&world->digest, __ATOMIC_RELAXED);
    if (digest == 0) {
        digest = compute_digest(world);
        __atomic_store_n(&((sw_world *)world)->digest, digest, __ATOMIC_RELAXED);
    }
    return digest;
}

static sw_result validate_digest(const sw_world *world)
{
    SWI_VALIDATE(0, world->digest == 0 || world->digest == compute_digest(world));
    return SW_OK;
}

// A snapshot holds it, so that a game that often rolls back need not add it up each time.
static void write_digest(const sw_world *world, swi_writer *writer, bool exact)
{
    if (exact) {
        swi_put_u64(writer, __atomic_load_n(&world->digest, __ATOMIC_RELAXED));
    }
}

// A forged one gives wrong checksums and does no other harm, but the validator would abort on it.
static sw_result read_digest(sw_world *world, swi_reader *reader, bool exact)
{
    uint64_t digest = exact ? swi_get_u64(reader) : 0;
    world->digest = world->owner.validates ? 0 : digest;
    return swi_reader_result(reader, "last bytes");
}

const swi_module swi_checksum_module = {
    .write = write_digest, .read = read_digest, .validate = validate_digest};

// ---- What is hashed in every call ----

static uint64_t mix_detail(uint64_t hash, const swi_detail *detail)
{
    hash = swi_mix_words(swi_mix(hash, detail->flags), &detail->region, sizeof detail->region);
    hash = swi_mix_pair(hash, detail->focus_count, detail->tier_count);
    for (uint32_t i = 0; i < detail->focus_count; i++) {
        hash = swi_schema_mix(hash, &swi_focus_schema, SWI_IN_DEF, &detail->focuses[i]);
    }
    for (uint32_t i = 0; i < detail->tier_count; i++) {
        hash = swi_schema_mix(hash, &swi_tier_schema, SWI_IN_DEF, &detail->tiers[i]);
    }
    return hash;
}

// These are few, and games set some of them in every tick.
static uint64_t hash_settings(const sw_world *world)
{
    uint64_t hash = swi_mix(swi_seed("sets"), world->step);
    hash = swi_mix_words(hash, &world->dt, sizeof world->dt);
    hash = swi_schema_mix(hash, &swi_settings_schema, SWI_IN_DEF, &world->settings);
    hash = mix_detail(hash, &world->detail);
    for (uint32_t i = 0; i < world->sources.count; i++) {
        hash = swi_schema_mix(hash, &swi_source_schema, SWI_IN_DEF, &world->sources.items[i]);
    }
    return hash;
}

static uint64_t sum_motions(const sw_world *world)
{
    const uint32_t hashed_flags =
        SWI_PUBLIC_FLAGS | SWI_BODY_KINEMATIC | SWI_BODY_DYNAMIC | SWI_BODY_ASLEEP;
    uint64_t sum = 0;
    for (uint32_t body = 0; body < swi_body_slot_count(world); body++) {
        const swi_motion *motion = swi_motion_at(world, body);
        if (!(motion->flags & SWI_ALIVE)) {
            continue;
        }
        uint32_t spin;
        memcpy(&spin, &motion->angular_velocity, sizeof spin);
        uint64_t hash = swi_mix_pair(swi_seed("move"), body, motion->generation);
        hash = swi_mix_words(hash, &motion->pose, sizeof motion->pose);
        hash = swi_mix_words(hash, &motion->velocity, sizeof motion->velocity);
        sum += swi_mix_pair(hash, spin, motion->flags & hashed_flags);
    }
    return sum;
}

// A push keeps the values of a target that was cancelled, and may be left with nothing to do.
static uint64_t sum_pushes(const sw_world *world)
{
    const size_t force_at = offsetof(swi_push, force), target_at = offsetof(swi_push, origin);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < swi_push_count(world); i++) {
        const swi_push *push = swi_push_at(world, i);
        uint64_t hash = swi_mix_pair(swi_seed("push"), push->body, push->flags);
        if (push->body == SWI_NONE) {
            continue;
        }
        if (swi_push_has_target(push)) {
            sum += swi_mix_words(hash, (const char *)push + target_at, sizeof *push - target_at);
        } else if (push->flags) {
            sum += hash;
        } else if (swi_push_has_force(push)) {
            sum += swi_mix_words(hash, (const char *)push + force_at, target_at - force_at);
        }
    }
    return sum;
}

static uint64_t sum_pending_exits(const sw_world *world)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < world->pending_exits.count; i++) {
        const sw_event *exit = &world->pending_exits.items[i];
        uint64_t hash = swi_mix(swi_seed("exit"), exit->kind);
        sum += swi_mix(swi_mix(hash, SW_PORTABLE(exit->shape_a)), SW_PORTABLE(exit->shape_b));
    }
    return sum;
}

uint64_t swi_checksum(const sw_world *world)
{
    return digest_of(world) + hash_settings(world) + sum_motions(world) + sum_pushes(world) +
           sum_pending_exits(world) + swi_drops_checksum(world) + swi_tilemaps_checksum(world) +
           swi_characters_checksum(world) + swi_pairs_checksum(world) +
           swi_triggers_checksum(world) + swi_zones_checksum(world) + swi_vetoes_checksum(world);
}
