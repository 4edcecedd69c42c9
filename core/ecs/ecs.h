// The ECS itself, and what a module built on it may use. A `slot` is the index of an entity that
// the caller has checked, and slot 0 is SW_SINGLETON. A watch is a set of slots: changing a
// component marks its entity's slot in every watch on that component.
#ifndef SWI_ECS_H
#define SWI_ECS_H

#include "base/args.h"
#include "ecs/registry.h"
#include "ecs/store.h"

/// A module, such as physics, with state of its own that must follow despawns, snapshots and
/// restores.
typedef struct swi_extension {
    /// Runs last in a tick, once its commands are applied.
    sw_result (*end_tick)(sw_ecs *ecs);
    /// Frees what it holds for an entity, after the game's despawn hooks.
    sw_result (*release)(void *context, uint32_t slot);
    /// The first puts the last tick's values in the components, in place of the frame's
    /// interpolated ones; the second puts those back. So a snapshot does not depend on the frame
    /// rate.
    void (*hide_interpolation)(void *context);
    void (*show_interpolation)(void *context);
    uint64_t (*checksum)(void *context);
    sw_result (*snapshot)(void *context, void *buffer, size_t capacity, size_t *size);
    /// Called last in a restore: if it succeeds, so does the restore.
    sw_result (*restore)(void *context, const void *snapshot, size_t size);
    void (*destroy)(void *context);
} swi_extension;

typedef struct swi_hook {
    sw_entity_fn *call;
    void *context;
} swi_hook;

struct sw_ecs {
    sw_allocator heap;
    swi_store store;
    swi_store spare; ///< Restores are read into it, and then exchanged.
    SWI_ARRAY(swi_type) types;
    uint32_t watch_count;
    uint64_t game_watches; ///< A bit for each watch that came from sw_ecs_watch().
    SWI_ARRAY(swi_hook) hooks;
    swi_bits dying; ///< The slots whose despawn hooks are running.
    swi_registry registry;
    swi_writer scratch;
    uint32_t callbacks; ///< How many systems and hooks are running.
    bool flushing;
    const swi_extension *extension;
    void *extension_context;
};

sw_result swi_check_ecs(const sw_ecs *ecs);

/// Also refuses a call from a system or a hook. `action` is a verb, such as "tick".
sw_result swi_check_not_in_callback(const sw_ecs *ecs, const char *action);

/// Checks the ECS too.
sw_result swi_find_entity(const sw_ecs *ecs, sw_entity entity, uint32_t *slot);

/// Also refuses SW_SINGLETON.
sw_result swi_find_ordinary(const sw_ecs *ecs, sw_entity entity, uint32_t *slot);
sw_result swi_check_component(const sw_ecs *ecs, sw_component component);

/// Returns `code`. If that is a failure, puts the entity's number or name, and `what` of it, before
/// the last error's message.
sw_result swi_fail_for_entity(const sw_ecs *ecs, uint32_t slot, const char *what, sw_result code);

/// Registers a component under a number of the caller's choice.
sw_result swi_ecs_define(sw_ecs *ecs, sw_component component, const sw_component_def *def);

/// Frees its type and all its values.
void swi_ecs_undefine(sw_ecs *ecs, sw_component component);

/// Adds a watch, for the caller to enter in its components' types. Unlike a game's, it keeps a
/// slot marked after a despawn, so that the module learns of it.
sw_result swi_ecs_watch(sw_ecs *ecs);

/// Removes the newest watches, leaving `count`.
void swi_ecs_unwatch(sw_ecs *ecs, uint32_t count);

/// The emptied scratch writer.
static inline swi_writer *swi_scratch(sw_ecs *ecs)
{
    ecs->scratch.size = 0;
    ecs->scratch.failed = false;
    return &ecs->scratch;
}

/// SW_ERR_MEMORY if the writer has failed.
static inline sw_result swi_writer_result(const swi_writer *writer)
{
    return writer->failed ? SW_ERR_MEMORY : SW_OK;
}

static inline swi_column *swi_column_of(const sw_ecs *ecs, sw_component component)
{
    assert(component < ecs->store.columns.count);
    return &ecs->store.columns.items[component];
}

static inline bool swi_ecs_has(const sw_ecs *ecs, uint32_t slot, sw_component component)
{
    return swi_bits_has(&swi_column_of(ecs, component)->present, slot);
}

/// The value, or a list's swi_list; or NULL.
static inline void *swi_ecs_value(const sw_ecs *ecs, uint32_t slot, sw_component component)
{
    return swi_column_find(swi_column_of(ecs, component), slot, ecs->types.items[component].stride);
}

/// Marks the slot in each of a set of watches.
static inline void swi_mark_watches(sw_ecs *ecs, uint32_t slot, uint64_t watches)
{
    for (; watches; watches &= watches - 1) {
        assert(swi_lowest_bit(watches) < ecs->watch_count);
        swi_bits_add(&ecs->store.marks[swi_lowest_bit(watches)], slot);
    }
}

/// Marks the slot in the component's watches.
static inline void swi_mark_changed(sw_ecs *ecs, uint32_t slot, sw_component component)
{
    swi_mark_watches(ecs, slot, ecs->types.items[component].watches);
}

static inline sw_time *swi_time(const sw_ecs *ecs)
{
    return swi_column_at(swi_column_of(ecs, SW_TIME), 0, sizeof(sw_time));
}

/// Makes room, so that swi_ecs_add() cannot fail.
sw_result swi_reserve_value(sw_ecs *ecs, uint32_t slot, sw_component component);

/// As swi_ecs_value(), first adding the defaults or an empty list if need be. Marks only if it
/// adds.
void *swi_ecs_add(sw_ecs *ecs, uint32_t slot, sw_component component);
void swi_ecs_remove(sw_ecs *ecs, uint32_t slot, sw_component component);

sw_span swi_list_span(const sw_ecs *ecs, uint32_t slot, sw_component component);

/// Gives the slot a list with room for `count` values in all, keeping any that it has.
sw_result swi_reserve_list(sw_ecs *ecs, uint32_t slot, sw_component component, size_t count,
                           swi_list **out);

/// Checks the arguments of sw_ecs_set() or sw_ecs_append(), and gives the values to store.
sw_result swi_check_value(const sw_ecs *ecs, sw_component component, const void *value, size_t size,
                          bool append, sw_span *out);
sw_result swi_check_removal(const sw_ecs *ecs, uint32_t slot, sw_component component);

/// Sets a component from packed values.
sw_result swi_set_packed(sw_ecs *ecs, uint32_t slot, sw_component component,
                         const swi_packed *packed, bool append);
sw_result swi_set_list(sw_ecs *ecs, uint32_t slot, sw_component component, sw_span values,
                       bool append);

/// Lets `edit` change each value of a component that waits in a deferred command. The value may
/// not be aligned.
void swi_edit_deferred(sw_ecs *ecs, sw_component component,
                       void (*edit)(const void *context, void *value), const void *context);

/// For a restore: fails the reader unless it holds only commands that this ECS could have queued.
void swi_check_commands(const sw_ecs *ecs, swi_reader *reader);

#endif
