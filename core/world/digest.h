// The digest: the sum of the hashes of all that only a call can change, such as the definitions of
// bodies, shapes and joints. It lets a checksum cover those without reading them.
//
// A world has none until its first checksum, so a game that never asks pays one test for each edit.
// From then on each edit takes the record's old hash out of the sum and puts the new one in:
//
//     uint64_t old = swi_digest_term(world, swi_shape_hash, id);
//     ...change the shape...
//     swi_digest_replace(world, old, swi_digest_term(world, swi_shape_hash, id));
//
// A rare edit discards the digest instead, as does a load, and the next checksum adds it
// up again. The validator does so too, which finds an edit that did neither.
#ifndef SWI_DIGEST_H
#define SWI_DIGEST_H

#include "world/tables.h"

/// The hash of one record, without user data. It is 0 for a free slot.
typedef uint64_t swi_record_hash_fn(const sw_world *world, uint32_t id);

/// Leaves out what lies in swi_motion, which steps change.
uint64_t swi_body_hash(const sw_world *world, uint32_t body);
uint64_t swi_shape_hash(const sw_world *world, uint32_t shape);
uint64_t swi_joint_hash(const sw_world *world, uint32_t joint);

/// The term of swi_shape_hash() that is not of the shape's points, which may be very many.
uint64_t swi_shape_traits_hash(const sw_world *world, uint32_t id);

/// The record's hash, or 0 while the world has no digest.
static inline uint64_t swi_digest_term(const sw_world *world, swi_record_hash_fn *hash, uint32_t id)
{
    return world->digest ? hash(world, id) : 0;
}

/// A record that is created has an `old` of 0, and one that is destroyed a `now` of 0.
static inline void swi_digest_replace(sw_world *world, uint64_t old, uint64_t now)
{
    if (world->digest) {
        world->digest += now - old;
    }
}

static inline void swi_digest_discard(sw_world *world)
{
    world->digest = 0;
}

#endif
