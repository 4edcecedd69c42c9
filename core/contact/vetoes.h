// The game's say in contacts: asking its pre-solve callback, and the vetoes that outlast a step.
// continuous/forecast.h finds what to ask about, and verdicts.h holds the answers.
#ifndef SWI_VETOES_H
#define SWI_VETOES_H

#include "base/float_mode.h"
#include "contact/verdicts.h"

/// Whether a step has anything to do here.
static inline bool swi_uses_vetoes(const sw_world *world)
{
    return swi_pre_solve_count(world) > 0 || swi_verdicts_of(world);
}

/// Whether the game has a say in the contacts of these two solid shapes.
bool swi_needs_verdict(const sw_world *world, uint32_t shape_a, uint32_t shape_b);

/// Starts a step in which swi_uses_vetoes(), before the provider is sent what changed. The callback
/// will run in `game_mode`.
sw_result swi_vetoes_begin_step(sw_world *world, swi_float_mode game_mode);

/// The bodies whose encounters are being sought in this step. It has room for all, and starts
/// with the new dynamic bodies, so that one which starts asleep is asked about once.
swi_marks *swi_vetoes_seekers(const sw_world *world);

/// Whether swi_vetoes_ask() would put a question, and not repeat an earlier verdict.
bool swi_vetoes_would_ask(const sw_world *world, const swi_encounter *encounter);

/// Returns whether the encounter is vetoed. Its shapes need a verdict, and may come in either
/// order. If memory runs out it is not, and swi_vetoes_result() says so.
bool swi_vetoes_ask(sw_world *world, swi_encounter encounter);
sw_result swi_vetoes_result(const sw_world *world);

/// For the host's keep_contact(), on any thread: whether the provider may solve a contact between
/// two pieces, one of whose shapes has SW_SHAPE_PRE_SOLVE. `normal` points from A to B.
bool swi_vetoes_allow(const sw_world *world, uint32_t piece_a, uint32_t piece_b, sw_vec2 normal);

/// Appends the events of the vetoes that have SWI_VETO_MET.
sw_result swi_vetoes_raise_events(sw_world *world);

/// Forgets all verdicts but the vetoes that have had their events. Call it after a failure too.
void swi_vetoes_end_step(sw_world *world);

/// Repeats a recorded veto, from SWI_OP_VETOES on. Reads all its arguments even if it fails.
sw_result swi_vetoes_replay(sw_world *world, uint32_t op, swi_reader *reader);

/// Forgets those, once all the parts of the step that they were recorded for are taken.
void swi_vetoes_end_replay(sw_world *world);

uint64_t swi_vetoes_checksum(const sw_world *world);

extern const swi_module swi_vetoes_module;

#endif
