// Runs one scene on one driver, and prints one line of key=value.
#define _POSIX_C_SOURCE 200809L
#include "harness.h"

#include "heap.h"
#include "judge.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define JUDGE_EVERY 30
#define CHURN_ROUNDS 5

typedef struct harness {
    bench_run run;
    const bench_driver *driver;
    long heap_at_start;
    sw_pose *poses;
    sw_vec2 *wanted;
    bench_velocity *velocities;
} harness;

// ---- Times ----

typedef struct series {
    double values[BENCH_MAX_STEPS];
    uint32_t count;
} series;

double bench_now_ms(const bench_run *run)
{
    struct timespec time;
    clock_gettime(run->by_wall_clock ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec * 1e-6;
}

static double time_of(const harness *bench, void (*work)(void))
{
    double start = bench_now_ms(&bench->run);
    work();
    return bench_now_ms(&bench->run) - start;
}

static void add(series *times, double value)
{
    times->values[times->count++] = value;
}

static int by_value(const void *first, const void *second)
{
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

static double median(series *times)
{
    qsort(times->values, times->count, sizeof *times->values, by_value);
    return (times->values[(times->count - 1) / 2] + times->values[times->count / 2]) / 2;
}

static double mean(const series *times)
{
    double sum = 0;
    for (uint32_t i = 0; i < times->count; i++) {
        sum += times->values[i];
    }
    return sum / times->count;
}

static double worst(const series *times)
{
    double most = 0;
    for (uint32_t i = 0; i < times->count; i++) {
        most = times->values[i] > most ? times->values[i] : most;
    }
    return most;
}

// ---- Steps ----

typedef struct step_times {
    series step, bare, read, read_moved, set, save, restore, checksum;
    long mallocs;
} step_times;

static void steer(const harness *bench, step_times *times)
{
    const bench_scene *scene = bench->run.scene;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        bench->wanted[i] = bench_crowd_velocity(scene->goals[i], bench->poses[i].position);
    }
    double start = bench_now_ms(&bench->run);
    bench->driver->set_velocities(bench->wanted);
    add(&times->set, bench_now_ms(&bench->run) - start);
}

// A step counts together with reading its poses back, the quickest way that the engine has.
static void take_step(const harness *bench, step_times *times)
{
    const bench_driver *driver = bench->driver;
    if (bench->run.scene->goals) {
        steer(bench, times);
    }
    long calls = bench_heap_calls();
    double start = bench_now_ms(&bench->run);
    driver->step();
    double stepped = bench_now_ms(&bench->run);
    (driver->get_moved_poses ? driver->get_moved_poses : driver->get_poses)(bench->poses);
    double end = bench_now_ms(&bench->run);
    times->mallocs += bench_heap_calls() - calls;
    add(&times->step, end - start);
    add(&times->bare, stepped - start);
    add(driver->get_moved_poses ? &times->read_moved : &times->read, end - stepped);
}

static size_t time_snapshot(const harness *bench, step_times *times)
{
    size_t size = bench->driver->snapshot(NULL, 0);
    void *buffer = bench_allocate(size, 1);
    // Untimed, so that the buffer's pages are there and the spare tables have grown.
    bench->driver->snapshot(buffer, size);
    bench->driver->restore(buffer, size);
    bench->driver->checksum();
    double start = bench_now_ms(&bench->run);
    bench->driver->snapshot(buffer, size);
    double saved = bench_now_ms(&bench->run);
    bench->driver->restore(buffer, size);
    add(&times->restore, bench_now_ms(&bench->run) - saved);
    add(&times->save, saved - start);
    start = bench_now_ms(&bench->run);
    bench->driver->checksum();
    add(&times->checksum, bench_now_ms(&bench->run) - start);
    free(buffer);
    return size;
}

static void print_times(step_times *times, double warm_worst, double create)
{
    printf(" step_ms=%.5f step_mean_ms=%.5f step_max_ms=%.4f bare_step_ms=%.5f",
           median(&times->step), mean(&times->step), worst(&times->step), median(&times->bare));
    printf(" warm_max_ms=%.3f create_ms=%.3f", warm_worst, create);
    const struct {
        const char *key;
        series *values;
    } others[] = {{"read_ms", &times->read},       {"read_moved_ms", &times->read_moved},
                  {"set_ms", &times->set},         {"save_ms", &times->save},
                  {"restore_ms", &times->restore}, {"checksum_ms", &times->checksum}};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        if (others[i].values->count > 0) {
            printf(" %s=%.5f", others[i].key, median(others[i].values));
        }
    }
}

static void run_steps(const harness *bench)
{
    static step_times warm, timed;
    const bench_scene *scene = bench->run.scene;
    const bench_driver *driver = bench->driver;
    bench_overlaps overlaps = {0};
    long contacts = 0;
    long samples = scene->timed_steps / JUDGE_EVERY;
    size_t snapshot_size = 0;

    double create = time_of(bench, driver->create_bodies);
    driver->get_poses(bench->poses);
    for (uint32_t step = 0; step < scene->warm_steps; step++) {
        take_step(bench, &warm);
    }
    for (uint32_t step = 1; step <= scene->timed_steps; step++) {
        take_step(bench, &timed);
        if (bench_has_option(&bench->run, "snapshot")) {
            snapshot_size = time_snapshot(bench, &timed);
        }
        if (step % JUDGE_EVERY == 0) {
            double start = bench_now_ms(&bench->run);
            driver->get_poses(bench->poses);
            if (driver->get_moved_poses) {
                add(&timed.read, bench_now_ms(&bench->run) - start);
            }
            bench_add_overlaps(scene, bench->poses, &overlaps);
            contacts += driver->count_contacts();
        }
    }

    print_times(&timed, worst(&warm.step), create);
    if (snapshot_size > 0) {
        printf(" snapshot_bytes=%zu", snapshot_size);
    }
    printf(" contacts=%ld awake=%u escaped=%u", contacts / samples, driver->count_awake(),
           bench_count_escaped(scene, bench->poses));
    printf(" overlaps=%ld pen_max_mm=%.2f pen_mean_mm=%.2f", overlaps.count / samples,
           1e3 * overlaps.deepest,
           overlaps.count ? 1e3 * overlaps.sum / (double)overlaps.count : 0);
    if (bench_heap_is_counted) {
        printf(" heap_per_body=%ld mallocs_per_step=%.3f",
               (bench_heap_bytes() - bench->heap_at_start) / scene->body_count,
               (double)timed.mallocs / scene->timed_steps);
    }
    driver->get_velocities(bench->velocities);
    bench_print_outcome(scene, bench->poses, bench->velocities);
}

// ---- Rays and churn ----

static void run_rays(const harness *bench)
{
    const bench_scene *scene = bench->run.scene;
    series batches = {.count = 0};
    double distance = 0;
    long hits = 0, calls = 0;
    bench->driver->create_bodies();
    for (uint32_t step = 0; step < scene->warm_steps; step++) {
        bench->driver->step();
    }
    const bench_ray *ray = scene->rays;
    for (int batch = 0; batch < BENCH_RAY_BATCHES; batch++) {
        if (bench_has_option(&bench->run, "refresh")) {
            bench->driver->step();
        }
        calls -= bench_heap_calls();
        double start = bench_now_ms(&bench->run);
        for (uint32_t i = 0; i < scene->batch_size; i++) {
            float fraction = bench->driver->cast_ray(*ray++);
            hits += fraction >= 0;
            distance += fraction >= 0 ? fraction * BENCH_RAY_LENGTH : 0;
        }
        add(&batches, bench_now_ms(&bench->run) - start);
        calls += bench_heap_calls();
    }
    printf(" batch_ms=%.4f hits=%ld mean_hit_m=%.5f", median(&batches), hits,
           hits ? distance / (double)hits : 0);
    if (bench_heap_is_counted) {
        printf(" mallocs=%ld", calls);
    }
}

static void run_churn(const harness *bench)
{
    static series create, first_step, destroy, cycle;
    long calls = 0;
    for (int round = 0; round < CHURN_ROUNDS; round++) {
        calls = bench_heap_calls();
        double start = bench_now_ms(&bench->run);
        add(&create, time_of(bench, bench->driver->create_bodies));
        add(&first_step, time_of(bench, bench->driver->step));
        add(&destroy, time_of(bench, bench->driver->destroy_bodies));
        bench->driver->step();
        add(&cycle, bench_now_ms(&bench->run) - start);
        calls = bench_heap_calls() - calls;
    }
    printf(" cycle_ms=%.3f create_ms=%.3f first_step_ms=%.3f destroy_ms=%.3f", median(&cycle),
           median(&create), median(&first_step), median(&destroy));
    if (bench_heap_is_counted) {
        printf(" mallocs_last_round=%ld", calls);
    }
}

// ---- A run ----

bool bench_has_option(const bench_run *run, const char *option)
{
    for (char *const *word = run->options; *word; word++) {
        if (strcmp(*word, option) == 0) {
            return true;
        }
    }
    return false;
}

void bench_end_line(uint64_t (*checksum)(void))
{
    if (checksum) {
        // In decimal and of 48 bits, so that every value on the line reads as an exact number.
        printf(" checksum=%" PRIu64, checksum() >> 16);
    }
    putchar('\n');
}

static void run_scene(harness *bench, long count)
{
    const bench_scene *scene = bench->run.scene;
    bench->poses = bench_allocate(scene->body_count, sizeof *bench->poses);
    bench->wanted = bench_allocate(scene->body_count, sizeof *bench->wanted);
    bench->velocities = bench_allocate(scene->body_count, sizeof *bench->velocities);
    bench->run.handles = bench_allocate(scene->body_count, sizeof(uint64_t));
    bench->heap_at_start = bench_heap_bytes();
    printf("engine=%s", bench->driver->open(&bench->run));
    printf(" scene=%s count=%ld bodies=%u", scene->name, count, scene->body_count);
    if (scene->rays) {
        run_rays(bench);
    } else if (strcmp(scene->name, "churn") == 0) {
        run_churn(bench);
    } else {
        run_steps(bench);
    }
    bench_end_line(bench->driver->checksum);
    bench->driver->close();
    free(bench->poses);
    free(bench->wanted);
    free(bench->velocities);
    free(bench->run.handles);
}

bool bench_run_scene(const bench_program *program, bench_run run, const char *name, long count)
{
    bench_scene scene;
    if (!bench_scene_make(&scene, name, count)) {
        return false;
    }
    if (scene.rays && bench_has_option(&run, "refresh")) {
        bench_scene_stir(&scene);
    }
    run.scene = &scene;
    harness bench = {.run = run, .driver = program->choose(&run)};
    run_scene(&bench, count);
    bench_scene_free(&scene);
    return true;
}
