// Triggers, as the rest of the core sees them. Each function is cheap while there are none.
#ifndef SWI_TRIGGER_H
#define SWI_TRIGGER_H

#include "world/world.h"

/// Appends this step's trigger events, from `moved` and SWI_SHAPES_FOR_TRIGGERS. If it runs out of
/// memory it raises none, and the next step makes up for that. `characters` holds the ids of the
/// characters' bodies, which get stay events even while they stand still.
sw_result swi_triggers_after_step(sw_world *world, sw_span characters);

/// At most how many exits swi_triggers_forget() would raise for this whole body.
uint32_t swi_triggers_exit_count(const sw_world *world, uint32_t body);

/// Call this before swi_triggers_forget() for one shape of the body. It bounds the exits of that.
sw_result swi_triggers_prepare_to_forget(sw_world *world, uint32_t body, uint32_t *most_exits);

/// Call this before `shape` is destroyed or changes its SW_SHAPE_TRIGGER or SW_SHAPE_PAIR_EVENTS;
/// or with SWI_NONE, before the body is destroyed or disabled. It appends exit events to
/// `pending_exits`, which has room.
void swi_triggers_forget(sw_world *world, uint32_t body, uint32_t shape);

extern const swi_module swi_triggers_module;

#endif
