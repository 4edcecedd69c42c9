// Private to `core/contact`: fetching ahead what a provider's report will need.
//
// In a large world each record that a pair needs is a cache miss, and names the next record. So a
// report is taken a batch at a time, and each link of the chain is fetched for the whole batch
// before any is followed.
#ifndef SWI_CONTACT_PREFETCH_H
#define SWI_CONTACT_PREFETCH_H

#include "contact/table.h"

enum {
    SWI_BATCH = 32
};

/// Both take the batch that starts at `first`. Each item starts with two piece ids, which need not
/// be valid. The first is for touches that are about to be added, and the second for those that are
/// there.
void swi_prefetch_begins(const sw_world *world, sw_span began, uint32_t first);
void swi_prefetch_touches(const sw_world *world, sw_span items, uint32_t first, bool with_motions);

#endif
