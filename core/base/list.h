// Doubly linked lists whose nodes are records in an array. Links are indices, so the array can be
// moved or copied.
#ifndef SWI_LIST_H
#define SWI_LIST_H

#include "base/memory.h"

/// One member of every record in an array, so that one function can serve records of any type.
typedef struct swi_members {
    void *records;
    uint32_t count;
    size_t stride, offset;
} swi_members;

#define SWI_MEMBERS(type, array, member) \
    ((swi_members){(array).items, (array).count, sizeof(type), offsetof(type, member)})

static inline void *swi_member(swi_members members, uint32_t id)
{
    assert(id < members.count);
    return (char *)members.records + id * members.stride + members.offset;
}

// ---- A record that is on one list ----

typedef struct swi_link {
    uint32_t next;     ///< SWI_NONE in the last record.
    uint32_t previous; ///< In the first record this is the last, so appending takes no search.
} swi_link;

static inline swi_link *swi_link_at(swi_members links, uint32_t id)
{
    return swi_member(links, id);
}

/// `*first` is the list's first record, or SWI_NONE.
static inline void swi_list_append(swi_members links, uint32_t *first, uint32_t id)
{
    if (*first == SWI_NONE) {
        *swi_link_at(links, id) = (swi_link){SWI_NONE, id};
        *first = id;
        return;
    }
    uint32_t last = swi_link_at(links, *first)->previous;
    *swi_link_at(links, id) = (swi_link){SWI_NONE, last};
    swi_link_at(links, last)->next = id;
    swi_link_at(links, *first)->previous = id;
}

/// Puts `id` before `next`, which is on the list; with SWI_NONE, at the end.
static inline void swi_list_insert(swi_members links, uint32_t *first, uint32_t id, uint32_t next)
{
    if (next == SWI_NONE) {
        swi_list_append(links, first, id);
        return;
    }
    uint32_t previous = swi_link_at(links, next)->previous;
    *swi_link_at(links, id) = (swi_link){next, previous};
    swi_link_at(links, next)->previous = id;
    *(next == *first ? first : &swi_link_at(links, previous)->next) = id;
}

static inline void swi_list_remove(swi_members links, uint32_t *first, uint32_t id)
{
    const swi_link link = *swi_link_at(links, id);
    swi_link_at(links, link.next == SWI_NONE ? *first : link.next)->previous = link.previous;
    if (*first == id) {
        *first = link.next;
    } else {
        swi_link_at(links, link.previous)->next = link.next;
    }
}

/// Whether the list stays inside the array and ends, and each record names the one before it.
/// A record that came twice would have to name two records before it, unless it is the first.
static inline bool swi_list_is_valid(swi_members links, uint32_t first)
{
    uint32_t last = SWI_NONE;
    for (uint32_t id = first; id != SWI_NONE; last = id, id = swi_link_at(links, id)->next) {
        if (id >= links.count ||
            (last != SWI_NONE && (id == first || swi_link_at(links, id)->previous != last))) {
            return false;
        }
    }
    return last == SWI_NONE || swi_link_at(links, first)->previous == last;
}

// ---- A record that joins two bodies, and is on a list of each: an edge of a graph ----

typedef struct swi_tie {
    uint32_t bodies[2];            ///< Either may be SWI_NONE, which has no list.
    uint32_t next[2], previous[2]; ///< On each body's list; SWI_NONE at its ends.
} swi_tie;

typedef struct swi_ties {
    swi_members ties;  ///< Of swi_tie.
    swi_members heads; ///< Of uint32_t, by body: its first tie, or SWI_NONE.
} swi_ties;

static inline uint32_t swi_tie_next(const swi_tie *tie, uint32_t body)
{
    return tie->next[tie->bodies[1] == body];
}

static inline uint32_t swi_tie_other(const swi_tie *tie, uint32_t body)
{
    return tie->bodies[tie->bodies[0] == body];
}

/// Where `body`'s list names what follows the tie `id`; with SWI_NONE, its head.
static inline uint32_t *swi_tie_next_of(swi_ties ties, uint32_t id, uint32_t body)
{
    if (id == SWI_NONE) {
        return swi_member(ties.heads, body);
    }
    swi_tie *tie = swi_member(ties.ties, id);
    return &tie->next[tie->bodies[1] == body];
}

static inline void swi_tie_set_previous(swi_ties ties, uint32_t id, uint32_t body,
                                        uint32_t previous)
{
    if (id != SWI_NONE) {
        swi_tie *tie = swi_member(ties.ties, id);
        tie->previous[tie->bodies[1] == body] = previous;
    }
}

/// Puts a record whose `bodies` are set at the front of their lists.
static inline void swi_tie_link(swi_ties ties, uint32_t id)
{
    swi_tie *tie = swi_member(ties.ties, id);
    assert(tie->bodies[0] != tie->bodies[1]);
    for (int side = 0; side < 2; side++) {
        uint32_t body = tie->bodies[side];
        tie->next[side] = tie->previous[side] = SWI_NONE;
        if (body != SWI_NONE) {
            uint32_t *head = swi_member(ties.heads, body);
            tie->next[side] = *head;
            swi_tie_set_previous(ties, *head, body, id);
            *head = id;
        }
    }
}

static inline void swi_tie_unlink(swi_ties ties, uint32_t id)
{
    const swi_tie *tie = swi_member(ties.ties, id);
    for (int side = 0; side < 2; side++) {
        uint32_t body = tie->bodies[side];
        if (body != SWI_NONE) {
            assert(*swi_tie_next_of(ties, tie->previous[side], body) == id);
            swi_tie_set_previous(ties, tie->next[side], body, tie->previous[side]);
            *swi_tie_next_of(ties, tie->previous[side], body) = tie->next[side];
        }
    }
}

/// Whether the lists end, hold only live ties of their own bodies, and have `total` entries in all.
/// Each tie must name the one before it, so no list can loop.
///
/// A restore runs this over every pair. Along one list each load would wait for the last, and its
/// end would be a mispredicted branch. So it takes one step along each of many lists in turn.
static inline bool swi_ties_are_valid(swi_ties ties, bool (*is_live)(const swi_tie *tie),
                                      size_t total)
{
    enum {
        WALKS = 128
    };
    struct {
        uint32_t body, last, id;
    } walks[WALKS];
    for (uint32_t body = 0, count = 0; body < ties.heads.count || count > 0;) {
        for (; body < ties.heads.count && count < WALKS; body++) {
            walks[count].body = body;
            walks[count].last = SWI_NONE;
            walks[count].id = *(const uint32_t *)swi_member(ties.heads, body);
            count += walks[count].id != SWI_NONE;
        }
        uint32_t going_on = 0;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t owner = walks[i].body, id = walks[i].id;
            const swi_tie *tie = id < ties.ties.count ? swi_member(ties.ties, id) : NULL;
            int side = tie && tie->bodies[1] == owner;
            if (!tie || !is_live(tie) || tie->bodies[side] != owner ||
                tie->previous[side] != walks[i].last) {
                return false;
            }
            walks[going_on].body = owner;
            walks[going_on].last = id;
            walks[going_on].id = tie->next[side];
            going_on += tie->next[side] != SWI_NONE;
        }
        total -= count;
        count = going_on;
    }
    return total == 0;
}

#endif
