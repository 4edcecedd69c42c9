#include "planet.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define HEADLESS_DETAIL 25.0f // Metres.

static const char usage[] =
    "usage: planet [--provider P] [--particles N] [--threads N] [--time-scale N] [--full-detail]\n"
    "              [--headless] [--frames N]\n"
    "\n"
    "  --provider P    a provider's name or path; default grid\n"
    "  --particles N   1 to 1000000; default 100000\n"
    "  --threads N     1 to 64; default 1\n"
    "  --time-scale N  0 to 4; default 1\n"
    "  --full-detail   no level of detail\n"
    "  --headless      run without a window, with the camera at the north pole, and print figures\n"
    "  --frames N      how many frames of 1/60 s that takes; default 300\n";

typedef struct arguments {
    planet_def planet;
    uint32_t time_scale, frames;
    bool full_detail, headless;
} arguments;

static bool read_number(const char *name, const char *text, long low, long high, uint32_t *out)
{
    char *end;
    long number = strtol(text, &end, 10);
    if (end == text || *end || number < low || number > high) {
        fprintf(stderr, "planet: %s is \"%s\"; give %ld to %ld\n", name, text, low, high);
        return false;
    }
    *out = (uint32_t)number;
    return true;
}

static bool read_option(const char *name, const char *value, arguments *out)
{
    const struct {
        const char *name;
        long low, high;
        uint32_t *place;
    } numbers[] = {{"--particles", 1, 1000000, &out->planet.particles},
                   {"--threads", 1, 64, &out->planet.threads},
                   {"--time-scale", 0, 4, &out->time_scale},
                   {"--frames", 1, 1000000, &out->frames}};
    for (size_t i = 0; value && i < sizeof numbers / sizeof *numbers; i++) {
        if (strcmp(name, numbers[i].name) == 0) {
            return read_number(name, value, numbers[i].low, numbers[i].high, numbers[i].place);
        }
    }
    if (value && strcmp(name, "--provider") == 0) {
        out->planet.provider = value;
        return true;
    }
    fprintf(stderr, "planet: \"%s\" is unknown, or lacks its value\n", name);
    return false;
}

static bool read_arguments(char **words, arguments *out)
{
    for (; *words; words++) {
        if (strcmp(*words, "--headless") == 0) {
            out->headless = true;
        } else if (strcmp(*words, "--full-detail") == 0) {
            out->full_detail = true;
        } else if (read_option(words[0], words[1], out)) {
            words++;
        } else {
            return false;
        }
    }
    return true;
}

typedef struct totals {
    double step_ms, dropped, awake;
    uint32_t ticks;
} totals;

static sw_result add_up(void *context, sw_ecs *ecs)
{
    totals *sums = context;
    sw_profile profile;
    TRY(sw_world_get_profile(sw_physics_world(ecs), &profile, sizeof profile));
    sums->step_ms += profile.step_ms;
    sums->dropped += profile.dropped;
    sums->awake += profile.awake;
    sums->ticks++;
    return SW_OK;
}

static uint32_t count_underground(const planet *sim)
{
    const sw_match particles = {.all = {sim->particle}};
    uint32_t count = 0;
    for (sw_entity entity = {0}; sw_ecs_next(sim->ecs, &particles, &entity);) {
        sw_vec2 at = ((const sw_transform *)sw_ecs_get(sim->ecs, entity, SW_TRANSFORM))->position;
        count += hypotf(at.x, at.y) < sim->radius - PARTICLE_RADIUS;
    }
    return count;
}

static sw_result run_headless(planet *sim, const arguments *given)
{
    totals sums = {0};
    sw_system_def system = sw_system_def_default("totals", SW_PHASE_UPDATE, add_up, &sums);
    TRY(sw_ecs_add_system(sim->ecs, &system));
    TRY(planet_look(sim, sw_v2(0, sim->radius), given->full_detail ? 0 : HEADLESS_DETAIL));
    const sw_time *time = sw_ecs_get(sim->ecs, SW_SINGLETON, SW_TIME);
    clock_t start = clock();
    for (uint32_t frame = 0; frame < given->frames; frame++) {
        TRY(sw_ecs_frame(sim->ecs, time->step));
    }
    double cpu_ms = 1000 * (double)(clock() - start) / CLOCKS_PER_SEC;
    double ticks = sums.ticks ? sums.ticks : 1;
    printf("provider=%s particles=%u detail=%s ticks=%u awake=%.0f step_ms=%.3f cpu_ms=%.3f "
           "dropped_per_step=%.0f underground=%u\n",
           sw_world_provider(sw_physics_world(sim->ecs)), given->planet.particles,
           sim->has_detail && !given->full_detail ? "tiers" : "full", sums.ticks,
           sums.awake / ticks, sums.step_ms / ticks, cpu_ms / ticks, sums.dropped / ticks,
           count_underground(sim));
    return SW_OK;
}

static sw_result run(planet *sim, const arguments *given)
{
    ((sw_time *)sw_ecs_edit(sim->ecs, SW_SINGLETON, SW_TIME))->scale = (float)given->time_scale;
    planet_begin(sim);
    if (given->headless) {
        return run_headless(sim, given);
    }
#ifdef HAS_WINDOW
    return planet_show(sim, !given->full_detail);
#else
    return sw_fail(SW_ERR_UNSUPPORTED, "built without SDL2, so only --headless works");
#endif
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--help") == 0) {
        fputs(usage, stdout);
        return 0;
    }
    arguments given = {.planet = {"grid", 100000, 1}, .time_scale = 1, .frames = 300};
    if (argc < 1 || !read_arguments(argv + 1, &given)) {
        fputs(usage, stderr);
        return 2;
    }
    planet sim;
    int status = planet_open(&sim, &given.planet) != SW_OK ? 2 : 0;
    if (status == 0 && run(&sim, &given) != SW_OK) {
        status = 1;
    }
    if (status != 0) {
        fprintf(stderr, "planet: %s\n", sw_last_error());
    }
    planet_close(&sim);
    return status;
}
