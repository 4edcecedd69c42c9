// Running systems: phases, ticks, timers and the frame clock.
//
// A failure leaves a tick unfinished, and the next run takes it up at the same system. So no system
// runs twice in a tick, and none is left out.
#include "base/float_mode.h"
#include "ecs/ecs.h"

#include <math.h>
#include <string.h>

// ---- Delayed systems ----

static float read_timer(const sw_ecs *ecs, const swi_system *system, uint32_t slot)
{
    const uint8_t *value = swi_value(ecs, slot, system->timer);
    float seconds = SW_TIMER_DONE;
    if (value && swi_bits_has(&ecs->store.enabled, slot)) {
        memcpy(&seconds, value + system->timer_offset, sizeof seconds);
    }
    return seconds;
}

static void write_timer(sw_ecs *ecs, const swi_system *system, uint32_t slot, float seconds)
{
    uint8_t *value = swi_value(ecs, slot, system->timer);
    if (value) {
        memcpy(value + system->timer_offset, &seconds, sizeof seconds);
        swi_touch(ecs, slot, system->timer);
    }
}

// Counts in whole ticks, so that rounding cannot build up over a long wait.
static void count_down(sw_ecs *ecs, const swi_system *system)
{
    swi_float_mode mode = swi_float_mode_enter();
    double step = swi_time(ecs)->step;
    swi_bits_clear(&ecs->registry.due);
    SWI_EACH_BIT (&swi_column_of(ecs, system->timer)->present, slot) {
        float seconds = read_timer(ecs, system, slot);
        if (seconds >= 0) {
            double ticks_left = floor(seconds / step - 0.5);
            write_timer(ecs, system, slot, ticks_left > 0 ? (float)(ticks_left * step) : 0);
            if (ticks_left <= 0) {
                swi_bits_add(&ecs->registry.due, slot);
            }
        }
    }
    swi_float_mode_leave(mode);
}

// All are counted before any fires, so a timer that `fire` starts waits a tick, whatever its slot.
static sw_result run_delayed(sw_ecs *ecs, swi_system *system)
{
    swi_bits *due = &ecs->registry.due;
    if (!system->counted) {
        SWI_TRY(swi_bits_reserve(&ecs->heap, due, ecs->store.generations.count));
        count_down(ecs, system);
        system->counted = true;
    }
    SWI_EACH_BIT (due, slot) {
        if (read_timer(ecs, system, slot) == 0) {
            write_timer(ecs, system, slot, SW_TIMER_DONE);
            sw_result result =
                system->fire(system->context, ecs, swi_store_entity(&ecs->store, slot));
            if (result != SW_OK) {
                if (swi_bits_has(due, slot)) {
                    write_timer(ecs, system, slot, 0);
                }
                return result;
            }
        }
        swi_bits_remove(due, slot);
    }
    system->counted = false;
    return SW_OK;
}

// ---- Phases ----

static bool can_run(const sw_ecs *ecs, const swi_system *system)
{
    for (uint32_t i = 0; i < system->required.count; i++) {
        if (!swi_has(ecs, 0, system->required.items[i])) {
            return false;
        }
    }
    return true;
}

static sw_result run_system(sw_ecs *ecs, swi_system *system)
{
    ecs->callbacks++;
    sw_result result = system->run ? system->run(system->context, ecs) : run_delayed(ecs, system);
    ecs->callbacks--;
    if (result != SW_OK && system->preference == SWI_BY_NAME) {
        return sw_fail(result, "system \"%s\" failed: %s", system->name, sw_last_error());
    }
    return result;
}

static sw_result run_phase(sw_ecs *ecs, uint32_t phase)
{
    swi_registry *registry = &ecs->registry;
    for (uint32_t i = 0; i < registry->order.count; i++) {
        swi_system *system = &registry->systems.items[registry->order.items[i]];
        if (system->phase != phase || system->done) {
            continue;
        }
        if (can_run(ecs, system)) {
            SWI_TRY(run_system(ecs, system));
        } else if (phase == SW_PHASE_INITIALIZE) {
            continue; // It has its one run once its singletons are there.
        }
        system->done = true;
    }
    return sw_ecs_flush(ecs);
}

static void rearm(swi_registry *registry, uint32_t first_phase, uint32_t last_phase)
{
    for (uint32_t i = 0; i < registry->systems.count; i++) {
        swi_system *system = &registry->systems.items[i];
        if (system->phase >= first_phase && system->phase <= last_phase) {
            system->done = system->counted = false;
        }
    }
}

static bool is_ready_to_initialize(const sw_ecs *ecs)
{
    for (uint32_t i = 0; i < ecs->registry.systems.count; i++) {
        const swi_system *system = &ecs->registry.systems.items[i];
        if (system->phase == SW_PHASE_INITIALIZE && !system->done && can_run(ecs, system)) {
            return true;
        }
    }
    return false;
}

sw_result sw_ecs_initialize(sw_ecs *ecs)
{
    SWI_TRY(swi_check_outside(ecs, "run the systems"));
    SWI_TRY(swi_order_systems(&ecs->heap, &ecs->registry));
    while (is_ready_to_initialize(ecs)) {
        SWI_TRY(run_phase(ecs, SW_PHASE_INITIALIZE));
    }
    return SW_OK;
}

// ---- Ticks ----

static sw_result check_time(const sw_time *time)
{
    SWI_TRY(swi_check_range("SW_TIME's step", time->step, 1e-6f, 1));
    SWI_TRY(swi_check_range("SW_TIME's scale", time->scale, 0, 1000));
    return swi_check_range("SW_TIME's catch_up", (float)time->catch_up, 1, 1e6f);
}

static sw_result begin_tick(sw_ecs *ecs)
{
    SWI_TRY(sw_ecs_flush(ecs));
    sw_time *time = swi_time(ecs);
    SWI_TRY(check_time(time));
    swi_float_mode mode = swi_float_mode_enter();
    time->tick++;
    time->elapsed += time->step;
    swi_float_mode_leave(mode);
    rearm(&ecs->registry, SW_PHASE_BEFORE_UPDATE, SW_PHASE_AFTER_UPDATE);
    ecs->registry.tick_phase = SW_PHASE_BEFORE_UPDATE;
    return SW_OK;
}

static sw_result finish_tick(sw_ecs *ecs)
{
    swi_registry *registry = &ecs->registry;
    for (; registry->tick_phase <= SW_PHASE_AFTER_UPDATE; registry->tick_phase++) {
        SWI_TRY(run_phase(ecs, registry->tick_phase));
    }
    if (registry->end_tick) {
        SWI_TRY(registry->end_tick(ecs->extension_context, ecs));
    }
    registry->tick_phase = 0;
    return SW_OK;
}

sw_result sw_ecs_tick(sw_ecs *ecs)
{
    SWI_TRY(sw_ecs_initialize(ecs));
    if (!ecs->registry.tick_phase) {
        SWI_TRY(begin_tick(ecs));
    }
    return finish_tick(ecs);
}

// ---- Frames ----

// A step is a float, so a frame of the same length can fall short of it by a rounding error.
static bool is_tick_due(const sw_ecs *ecs)
{
    return ecs->registry.accumulator >= swi_time(ecs)->step * (1 - 1e-6);
}

static sw_result run_due_ticks(sw_ecs *ecs)
{
    swi_registry *registry = &ecs->registry;
    const sw_time *time = swi_time(ecs);
    uint32_t most = (uint32_t)ceil((double)time->catch_up * (time->scale > 1 ? time->scale : 1));
    if (registry->tick_phase) {
        SWI_TRY(finish_tick(ecs));
    }
    for (uint32_t i = 0; i < most && time->scale != 0 && is_tick_due(ecs); i++) {
        SWI_TRY(sw_ecs_initialize(ecs));
        SWI_TRY(begin_tick(ecs));
        double left = registry->accumulator - time->step;
        registry->accumulator = left > 0 ? left : 0;
        SWI_TRY(finish_tick(ecs));
    }
    return SW_OK;
}

sw_result sw_ecs_frame(sw_ecs *ecs, double seconds)
{
    if (!(seconds >= 0 && seconds <= 1e9)) {
        return sw_fail(SW_ERR_INVALID, "the frame took %g seconds; it must be from 0 to 1e9",
                       seconds);
    }
    SWI_TRY(sw_ecs_initialize(ecs));
    swi_registry *registry = &ecs->registry;
    sw_time *time = swi_time(ecs);
    SWI_TRY(check_time(time));
    time->frame_time = seconds;
    registry->accumulator += seconds * time->scale;
    SWI_TRY(run_due_ticks(ecs));
    SWI_TRY(check_time(time));

    double kept = fmod(registry->accumulator, time->step);
    time->dropped += registry->accumulator - kept;
    registry->accumulator = kept;
    time->alpha = (float)(kept / time->step);

    SWI_TRY(sw_ecs_flush(ecs));
    rearm(registry, SW_PHASE_FRAME, SW_PHASE_RENDER);
    SWI_TRY(run_phase(ecs, SW_PHASE_FRAME));
    return run_phase(ecs, SW_PHASE_RENDER);
}
