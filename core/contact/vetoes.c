// A provider calls no game code, so the core asks the callback itself, and a provider learns the
// verdicts through keep_contact(). A contact that has no verdict is not solved: it was not
// foreseen, and waits for the guard, a bullet's sweep or the next step to ask about it.
//
// A world does the same work whether or not it has a callback. So a recording needs only the
// vetoes, and a replay without the callback takes the same path.
#include "contact/vetoes.h"

#include "base/mix.h"
#include "contact/pairs.h"
#include "contact/table.h"
#include "world/piece.h"
#include "world/recording.h"

// Cosines nearer than this are equally like a normal.
#define SAME_LIKENESS 0.01f

/// A veto from a recording.
typedef struct replayed_veto {
    uint32_t step, question;
    uint32_t shape_a, shape_b;
    sw_cell cell;
} replayed_veto;

typedef struct swi_vetoes {
    swi_verdicts verdicts; ///< First, for swi_verdicts_of().
    SWI_ARRAY(replayed_veto) replayed;

    // For one step.
    uint32_t step; ///< The low bits of `world->step` as it began.
    swi_float_mode game_mode;
    swi_marks seekers;
    sw_result result;
} swi_vetoes;

static sw_result create_state(sw_world *world)
{
    if (!world->vetoes) {
        world->vetoes = swi_allocate(SWI_HEAP(world), sizeof *world->vetoes);
    }
    return world->vetoes ? SW_OK : SW_ERR_MEMORY;
}

sw_result swi_vetoes_begin_step(sw_world *world, swi_float_mode game_mode)
{
    SWI_TRY(create_state(world));
    swi_vetoes *state = world->vetoes;
    state->step = (uint32_t)world->step;
    state->game_mode = game_mode;
    state->result = SW_OK;
    swi_marks_clear(&state->seekers);
    SWI_TRY(swi_marks_reserve(SWI_HEAP(world), &state->seekers, swi_body_capacity(world)));
    const swi_ids *changed = swi_dirty_ids(world, SWI_BODIES_TO_SEND);
    for (uint32_t i = 0; i < changed->count; i++) {
        uint32_t body = changed->items[i];
        bool is_new = (swi_motion_at(world, body)->flags & SWI_PROVIDER_FLAGS) != SWI_SENT;
        if (is_new && swi_is_enabled(world, body) && swi_is_dynamic(world, body)) {
            swi_mark(&state->seekers, body);
        }
    }
    return SW_OK;
}

swi_marks *swi_vetoes_seekers(const sw_world *world)
{
    return &world->vetoes->seekers;
}

sw_result swi_vetoes_result(const sw_world *world)
{
    return world->vetoes->result;
}

void swi_vetoes_end_step(sw_world *world)
{
    if (world->vetoes) {
        swi_verdicts_keep(&world->vetoes->verdicts, SWI_VETO_RAISED);
    }
}

// ---- Asking ----

// A character moves between steps and by its own rules, so to it every solid shape stays solid.
bool swi_needs_verdict(const sw_world *world, uint32_t shape_a, uint32_t shape_b)
{
    const swi_shape *a = swi_shape_at(world, shape_a), *b = swi_shape_at(world, shape_b);
    return ((a->flags | b->flags) & SW_SHAPE_PRE_SOLVE) &&
           (swi_is_dynamic(world, a->body) || swi_is_dynamic(world, b->body)) &&
           !swi_is_character(world, a->body) && !swi_is_character(world, b->body);
}

static sw_event event_of(const sw_world *world, uint32_t kind, const swi_encounter *encounter)
{
    const swi_contact *contact = &encounter->contact;
    sw_event event = swi_contact_event(world, kind, contact);
    event.fraction = kind == SW_EVENT_VETO ? encounter->fraction : 0;
    if (swi_is_tile_kind(world, contact->shape_a) || swi_is_tile_kind(world, contact->shape_b)) {
        event.flags = SW_EVENT_HAS_CELL;
        event.cell = encounter->cell;
    }
    return event;
}

static bool callback_vetoes(const sw_world *world, const swi_encounter *encounter)
{
    if (!world->owner.pre_solve) {
        return false;
    }
    bool touching =
        swi_shapes_have_entered(world, encounter->contact.shape_a, encounter->contact.shape_b);
    const sw_event event =
        event_of(world, touching ? SW_EVENT_COLLISION_STAY : SW_EVENT_COLLISION_ENTER, encounter);
    swi_float_mode_leave(world->vetoes->game_mode);
    bool allows = world->owner.pre_solve(world->owner.pre_solve_context, &event);
    (void)swi_float_mode_enter();
    return !allows;
}

static bool was_replayed(const swi_vetoes *state, const replayed_veto *veto)
{
    for (uint32_t i = 0; i < state->replayed.count; i++) {
        if (memcmp(&state->replayed.items[i], veto, sizeof *veto) == 0) {
            return true;
        }
    }
    return false;
}

static bool decide(sw_world *world, const swi_verdict *verdict)
{
    const swi_encounter *encounter = &verdict->encounter;
    const replayed_veto veto = {world->vetoes->step, verdict->question, encounter->contact.shape_a,
                                encounter->contact.shape_b, encounter->cell};
    if (!was_replayed(world->vetoes, &veto) && !callback_vetoes(world, encounter)) {
        return false;
    }
    swi_writer *calls = swi_record(world, SWI_OP_VETOES);
    if (calls) {
        _Static_assert(sizeof veto == 24, "recordings hold a veto as it lies");
        swi_put_words(calls, &veto, sizeof veto);
    }
    return true;
}

static swi_verdict *find(const sw_world *world, const swi_encounter *encounter)
{
    return swi_verdicts_find(&world->vetoes->verdicts, encounter->contact.shape_a,
                             encounter->contact.shape_b, encounter->cell);
}

static bool is_impact(const sw_world *world, const swi_encounter *encounter)
{
    return swi_approach_speed(&encounter->contact) > world->settings.hit_threshold;
}

// Leave to touch is no leave to strike: a ball may roll along a shape and into a wall of the same.
bool swi_vetoes_would_ask(const sw_world *world, const swi_encounter *encounter)
{
    const swi_verdict *known = find(world, encounter);
    return !known || (!(known->flags & SWI_VETOED) && !is_impact(world, &known->encounter) &&
                      is_impact(world, encounter));
}

// If both shapes have the flag, A is the one with the lower index.
static void put_flagged_first(const sw_world *world, swi_contact *contact)
{
    uint32_t of_a = swi_shape_at(world, contact->shape_a)->flags & SW_SHAPE_PRE_SOLVE,
             of_b = swi_shape_at(world, contact->shape_b)->flags & SW_SHAPE_PRE_SOLVE;
    if (of_a == of_b ? contact->shape_b < contact->shape_a : of_b != 0) {
        swi_contact_swap(contact);
    }
}

bool swi_vetoes_ask(sw_world *world, swi_encounter encounter)
{
    swi_vetoes *state = world->vetoes;
    assert(swi_needs_verdict(world, encounter.contact.shape_a, encounter.contact.shape_b));
    swi_verdict *verdict = find(world, &encounter);
    if (!swi_vetoes_would_ask(world, &encounter)) {
        return verdict->flags & SWI_VETOED;
    }
    put_flagged_first(world, &encounter.contact);
    if (verdict) {
        verdict->encounter = encounter;
        verdict->question++;
    } else {
        swi_verdict fresh = {
            encounter, .generations = {swi_shape_at(world, encounter.contact.shape_a)->generation,
                                       swi_shape_at(world, encounter.contact.shape_b)->generation}};
        if (swi_verdicts_add(SWI_HEAP(world), &state->verdicts, fresh) != SW_OK) {
            state->result = SW_ERR_MEMORY;
            return false;
        }
        verdict = &state->verdicts.all.items[state->verdicts.all.count - 1];
    }
    verdict->flags = decide(world, verdict) ? SWI_VETOED : 0;
    return verdict->flags & SWI_VETOED;
}

// ---- Answering the provider ----

// A provider has a tile kind as outlines, and cannot name a cell. So a contact takes the verdict of
// the first cell that was met from the most similar side.
static const swi_verdict *verdict_facing(const swi_verdicts *table, uint32_t shape_a,
                                         uint32_t shape_b, sw_vec2 normal)
{
    const swi_verdict *best = NULL;
    float most = 0;
    for (uint32_t i = swi_verdicts_first(table, shape_a, shape_b); i != SWI_NONE;
         i = table->all.items[i].next) {
        const swi_contact *contact = &table->all.items[i].encounter.contact;
        float likeness =
            swg_dot(contact->normal, normal) * (contact->shape_a == shape_a ? 1.0f : -1.0f);
        if (!best || likeness > most + SAME_LIKENESS) {
            best = &table->all.items[i];
            most = likeness;
        }
    }
    return best;
}

// Sleepers are not asked about, but a blow can wake them within the provider's step. What they
// rested on was allowed when they fell asleep, and must go on holding them.
static bool were_at_rest(const sw_world *world, uint32_t piece_a, uint32_t piece_b)
{
    uint32_t a = swi_piece_at(world, piece_a)->body, b = swi_piece_at(world, piece_b)->body;
    if (swi_is_marked(&world->vetoes->seekers, a) || swi_is_marked(&world->vetoes->seekers, b)) {
        return false;
    }
    sw_primitive first, second;
    swi_piece_primitive(world, piece_a, &first);
    swi_piece_primitive(world, piece_b, &second);
    return swg_distance(&first, swi_body_pose(world, a), &second, swi_body_pose(world, b))
               .distance <= SWI_PARTED * world->meter;
}

bool swi_vetoes_allow(const sw_world *world, uint32_t piece_a, uint32_t piece_b, sw_vec2 normal)
{
    uint32_t a = swi_piece_at(world, piece_a)->shape, b = swi_piece_at(world, piece_b)->shape;
    if (!world->vetoes || !swi_needs_verdict(world, a, b)) {
        return true;
    }
    const swi_verdict *verdict = verdict_facing(&world->vetoes->verdicts, a, b, normal);
    return verdict ? !(verdict->flags & SWI_VETOED) : were_at_rest(world, piece_a, piece_b);
}

// ---- Events ----

// Two stable sorts put them in order of shape A, then of shape B, and then of asking.
sw_result swi_vetoes_raise_events(sw_world *world)
{
    const swi_verdicts *table = swi_verdicts_of(world);
    if (!table) {
        return SW_OK;
    }
    SWI_TRY(SWI_RESERVE(SWI_HEAP(world), world->scratch, 2 * sizeof(uint64_t) * table->all.count));
    uint64_t *order = (uint64_t *)world->scratch.items;
    swi_verdict *all = table->all.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < table->all.count; i++) {
        if (all[i].flags & SWI_VETO_MET) {
            order[count++] = swi_key(all[i].encounter.contact.shape_b, i);
        }
    }
    SWI_TRY(SWI_RESERVE_MORE(SWI_HEAP(world), world->events, count));
    swi_sort_by_high_half(order, order + count, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = swi_key(all[(uint32_t)order[i]].encounter.contact.shape_a, (uint32_t)order[i]);
    }
    swi_sort_by_high_half(order, order + count, count);
    for (uint32_t i = 0; i < count; i++) {
        swi_verdict *veto = &all[(uint32_t)order[i]];
        SWI_PUSH(world->events, event_of(world, SW_EVENT_VETO, &veto->encounter));
        veto->flags = SWI_VETOED | SWI_VETO_RAISED;
    }
    return SW_OK;
}

// ---- Recordings ----

sw_result swi_vetoes_replay(sw_world *world, uint32_t op, swi_reader *reader)
{
    replayed_veto veto;
    swi_get_words(reader, &veto, sizeof veto);
    swi_expect(reader, op == SWI_OP_VETOES);
    SWI_TRY(swi_reader_result(reader, "calls"));
    SWI_TRY(create_state(world));
    return SWI_APPEND(SWI_HEAP(world), world->vetoes->replayed, veto);
}

void swi_vetoes_end_replay(sw_world *world)
{
    if (world->vetoes) {
        world->vetoes->replayed.count = 0;
    }
}

// ---- The module ----

/// What a save holds of a veto.
typedef struct stored_veto {
    uint32_t shape_a, shape_b;
    sw_cell cell;
    sw_vec2 normal;
} stored_veto;

static uint32_t veto_count(const sw_world *world)
{
    return world->vetoes ? world->vetoes->verdicts.all.count : 0;
}

// Returns false if one of its shapes is gone.
static bool store(const sw_world *world, uint32_t index, stored_veto *out)
{
    const swi_verdict *veto = &world->vetoes->verdicts.all.items[index];
    const swi_contact *contact = &veto->encounter.contact;
    *out = (stored_veto){contact->shape_a, contact->shape_b, veto->encounter.cell, contact->normal};
    return swi_verdict_is_current(world, veto);
}

uint64_t swi_vetoes_checksum(const sw_world *world)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < veto_count(world); i++) {
        stored_veto veto;
        if (store(world, i, &veto)) {
            sum += swi_mix_words(swi_seed("veto"), &veto, sizeof veto);
        }
    }
    return sum;
}

// The list ends with SWI_NONE in place of a shape.
static void write_vetoes(const sw_world *world, swi_writer *writer, bool exact)
{
    _Static_assert(sizeof(stored_veto) == 24, "saves hold a veto as it lies");
    (void)exact;
    for (uint32_t i = 0; i < veto_count(world); i++) {
        stored_veto veto;
        if (store(world, i, &veto)) {
            swi_put_words(writer, &veto, sizeof veto);
        }
    }
    swi_put_u32(writer, SWI_NONE);
}

static sw_result read_vetoes(sw_world *world, swi_reader *reader, bool exact)
{
    if (!exact && reader->version < 2) {
        return SW_OK;
    }
    for (uint32_t a; (a = swi_get_u32(reader)) != SWI_NONE;) {
        uint32_t b = swi_get_u32(reader);
        swi_verdict veto = {.encounter.contact = {.shape_a = a, .shape_b = b},
                            .flags = SWI_VETOED | SWI_VETO_RAISED};
        swi_get_words(reader, &veto.encounter.cell, sizeof(sw_cell));
        veto.encounter.contact.normal = swi_get_vec2(reader);
        SWI_TRY(create_state(world));
        if (!swi_expect(reader, swi_is_live_shape(world, a) && swi_is_live_shape(world, b) &&
                                    !find(world, &veto.encounter))) {
            break;
        }
        veto.generations[0] = swi_shape_at(world, a)->generation;
        veto.generations[1] = swi_shape_at(world, b)->generation;
        SWI_TRY(swi_verdicts_add(SWI_HEAP(world), &world->vetoes->verdicts, veto));
    }
    return swi_reader_result(reader, "vetoed pairs");
}

static sw_result validate_vetoes(const sw_world *world)
{
    for (uint32_t i = 0; i < veto_count(world); i++) {
        const swi_verdict *veto = &world->vetoes->verdicts.all.items[i];
        SWI_VALIDATE(i, veto->flags == (SWI_VETOED | SWI_VETO_RAISED));
        SWI_VALIDATE(i, find(world, &veto->encounter) == veto);
    }
    return SW_OK;
}

static void reset(sw_world *world, sw_world *old)
{
    world->vetoes = old->vetoes;
    if (world->vetoes) {
        swi_verdicts_keep(&world->vetoes->verdicts, 0);
        swi_vetoes_end_replay(world);
    }
}

static void release(sw_world *world)
{
    const sw_allocator *heap = SWI_HEAP(world);
    if (world->vetoes) {
        swi_verdicts_free(heap, &world->vetoes->verdicts);
        SWI_FREE(heap, world->vetoes->replayed);
        swi_marks_free(heap, &world->vetoes->seekers);
        swi_release(heap, world->vetoes, sizeof *world->vetoes);
        world->vetoes = NULL;
    }
}

// A veto that outlasts its step keeps no position, so there is nothing to shift.
const swi_module swi_vetoes_module = {.reset = reset,
                                      .free = release,
                                      .write = write_vetoes,
                                      .read = read_vetoes,
                                      .validate = validate_vetoes};
