// The thread pool, the lock and files.
#define _XOPEN_SOURCE 700
#include "scratch.h"
#include "support.h"

#include "platform/platform.h"
#include "platform/thread.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

enum {
    WORKERS = 4,
    ITEMS = 1000
};

typedef struct tally {
    uint32_t min_range, count;
    int visits[ITEMS];
    atomic_int busy[WORKERS];
    atomic_int mistakes;
} tally;

static void visit(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    tally *self = context;
    bool whole = begin == 0 && end == self->count;
    if (worker >= WORKERS || begin >= end || (end - begin < self->min_range && !whole) ||
        self->busy[worker]++ > 0) {
        self->mistakes++;
        return;
    }
    for (uint32_t i = begin; i < end; i++) {
        self->visits[i]++;
    }
    self->busy[worker]--;
}

static sw_task_runner make_pool(test_heap *heap, uint32_t workers)
{
    test_heap_init(heap);
    sw_task_runner pool;
    assert_ok(swi_thread_pool_create(&heap->allocator, workers, &pool));
    return pool;
}

START_TEST(pool_visits_each_item_once_and_allocates_nothing)
{
    test_heap heap;
    sw_task_runner pool = make_pool(&heap, WORKERS);
    long calls = heap.calls;
    uint32_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        tally seen = {.count = (uint32_t)random_in(&seed, 0, ITEMS)};
        seen.min_range = (uint32_t)random_in(&seed, 0, 200);
        pool.finish(pool.context,
                    pool.enqueue(pool.context, visit, seen.count, seen.min_range, &seen));
        for (uint32_t i = 0; i < ITEMS; i++) {
            if (seen.mistakes || seen.visits[i] != (i < seen.count)) {
                ck_abort_msg("round %d, item %u", round, i);
            }
        }
        // Lets the workers fall asleep.
        for (int i = 0; round % 200 == 0 && i < 5; i++) {
            swi_thread_nap();
        }
    }
    ck_assert_int_eq(heap.calls, calls);
    swi_thread_pool_destroy(&pool);
    ck_assert_int_eq(heap.bytes, 0);
}
END_TEST

static void meet(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)begin;
    (void)end;
    (void)worker;
    atomic_int *arrived = context;
    ++*arrived;
    while (*arrived < WORKERS) {
        swi_thread_yield();
    }
}

START_TEST(as_many_tasks_as_workers_can_wait_for_each_other)
{
    test_heap heap;
    sw_task_runner pool = make_pool(&heap, WORKERS);
    for (int round = 0; round < 20; round++) {
        atomic_int arrived = 0;
        void *tickets[WORKERS];
        for (int i = 0; i < WORKERS; i++) {
            tickets[i] = pool.enqueue(pool.context, meet, 1, 1, &arrived);
        }
        for (int i = 0; i < WORKERS; i++) {
            pool.finish(pool.context, tickets[(i + round) % WORKERS]);
        }
        ck_assert_int_eq(arrived, WORKERS);
        swi_thread_nap();
    }
    swi_thread_pool_destroy(&pool);
}
END_TEST

typedef struct counter {
    swi_lock lock;
    long total;
} counter;

static void count_under_lock(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    counter *self = context;
    for (uint32_t i = begin; i < end; i++) {
        swi_lock_acquire(&self->lock);
        self->total++;
        swi_lock_release(&self->lock);
    }
}

START_TEST(no_work_is_lost_with_hundreds_of_tickets_out)
{
    const uint32_t sizes[] = {1, 2, 64};
    for (size_t size = 0; size < 3; size++) {
        test_heap heap;
        sw_task_runner pool = make_pool(&heap, sizes[size]);
        counter shared = {0};
        void *tickets[300];
        for (int i = 0; i < 300; i++) {
            tickets[i] = pool.enqueue(pool.context, count_under_lock, 100, 10, &shared);
        }
        for (int i = 299; i >= 0; i--) {
            pool.finish(pool.context, tickets[i]);
        }
        ck_assert_int_eq(shared.total, 30000);
        swi_thread_pool_destroy(&pool);
    }
}
END_TEST

START_TEST(pool_refuses_bad_sizes_and_survives_a_full_heap)
{
    test_heap heap;
    test_heap_init(&heap);
    sw_task_runner pool;
    assert_refused(swi_thread_pool_create(&heap.allocator, 65, &pool), SW_ERR_INVALID, "1 to 64");
    heap.fail_at = 1;
    ck_assert_int_eq(swi_thread_pool_create(&heap.allocator, 2, &pool), SW_ERR_MEMORY);
    ck_assert_int_eq(heap.bytes, 0);
}
END_TEST

static void assert_holds(const char *path, const char *text)
{
    sw_allocator heap = swi_default_allocator();
    swi_bytes bytes;
    assert_ok(swi_file_read(&heap, path, strlen(text), &bytes));
    ck_assert_uint_eq(bytes.count, strlen(text));
    ck_assert_str_eq((const char *)bytes.items, text);
    SWI_FREE(&heap, bytes);
}

START_TEST(replacing_keeps_links_and_permissions)
{
    assert_ok(swi_file_replace("save", "", 0));
    assert_holds("save", "");
    ck_assert(chmod("save", 0600) == 0 && symlink("save", "link") == 0);
    assert_ok(swi_file_replace("link", "second", 6));
    assert_holds("save", "second");
    struct stat status;
    ck_assert(stat("save", &status) == 0 && (status.st_mode & 0777) == 0600);
}
END_TEST

START_TEST(failed_write_leaves_the_old_file_and_no_other)
{
    ck_assert_int_eq(mkdir("saves", 0777), 0);
    assert_ok(swi_file_replace("saves/slot", "old", 3));
    static const char large[1 << 17];
    struct rlimit limit = {1 << 16, 1 << 16};
    ck_assert(signal(SIGXFSZ, SIG_IGN) != SIG_ERR && setrlimit(RLIMIT_FSIZE, &limit) == 0);
    assert_refused(swi_file_replace("saves/slot", large, sizeof large), SW_ERR_IO, "saves/slot");
    FILE *file;
    assert_refused(swi_file_start("saves/slot", large, sizeof large, &file), SW_ERR_IO,
                   "saves/slot");
    assert_refused(swi_file_replace("missing/slot", "", 0), SW_ERR_IO, "missing/slot");
    assert_holds("saves/slot", "old");
    ck_assert(unlink("saves/slot") == 0 && rmdir("saves") == 0);
}
END_TEST

START_TEST(next_save_removes_what_a_killed_one_left)
{
    ck_assert_int_eq(mkdir("saves", 0777), 0);
    assert_ok(swi_file_replace("saves/slot", "old", 3));
    pid_t child = fork();
    if (child == 0) {
        // Passing the limit kills the process in the middle of its write.
        static const char large[1 << 17];
        (void)signal(SIGXFSZ, SIG_DFL);
        (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        (void)setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 16, 1 << 16});
        _exit((int)swi_file_replace("saves/slot", large, sizeof large));
    }
    int status;
    ck_assert(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
    assert_holds("saves/slot", "old");
    // As if it had been one of many writers.
    ck_assert_int_eq(link("saves/.swivel-0.tmp", "saves/.swivel-15.tmp"), 0);
    assert_ok(swi_file_replace("saves/other", "new", 3));
    ck_assert(unlink("saves/slot") == 0 && unlink("saves/other") == 0 && rmdir("saves") == 0);
}
END_TEST

// Each saves 1000 copies of its own letter: first to the file that all share, then to its own.
static void save_letters(uint32_t begin, uint32_t end, uint32_t worker, void *context)
{
    (void)worker;
    atomic_int *mistakes = context;
    sw_allocator heap = swi_default_allocator();
    for (uint32_t i = begin; i < end; i++) {
        char text[1000], path[32];
        memset(text, (int)('0' + i % 64), sizeof text);
        (void)snprintf(path, sizeof path, "saves/%u", i);
        swi_bytes own = {0}, shared = {0};
        *mistakes += swi_file_replace("saves/shared", text, sizeof text) != SW_OK ||
                     swi_file_replace(path, text, sizeof text) != SW_OK ||
                     swi_file_read(&heap, path, sizeof text, &own) != SW_OK ||
                     swi_file_read(&heap, "saves/shared", sizeof text, &shared) != SW_OK ||
                     memcmp(own.items, text, sizeof text) != 0 || shared.count != sizeof text ||
                     memcmp(shared.items, shared.items + 1, sizeof text - 1) != 0 ||
                     unlink(path) != 0;
        SWI_FREE(&heap, own);
        SWI_FREE(&heap, shared);
    }
}

START_TEST(more_savers_than_draft_names_keep_out_of_each_others_way)
{
    ck_assert_int_eq(mkdir("saves", 0777), 0);
    test_heap heap;
    sw_task_runner pool = make_pool(&heap, 40);
    atomic_int mistakes = 0;
    pool.finish(pool.context, pool.enqueue(pool.context, save_letters, 160, 1, &mistakes));
    swi_thread_pool_destroy(&pool);
    ck_assert_int_eq(mistakes, 0);
    ck_assert(unlink("saves/shared") == 0 && rmdir("saves") == 0);
}
END_TEST

START_TEST(saving_goes_on_when_no_draft_can_be_removed)
{
    for (int number = 0; number < 20; number++) {
        char path[32];
        (void)snprintf(path, sizeof path, ".swivel-%d.tmp", number);
        ck_assert_int_eq(mkdir(path, 0777), 0);
    }
    assert_ok(swi_file_replace("slot", "new", 3));
    assert_holds("slot", "new");
}
END_TEST

START_TEST(started_file_or_pipe_stays_open_for_more)
{
    ck_assert_int_eq(mkfifo("pipe", 0666), 0);
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    FILE *file;
    assert_ok(swi_file_start(_i ? "pipe" : "file", "one", 3, &file));
    ck_assert(fputs("two", file) >= 0 && fclose(file) == 0);
    char text[8] = "";
    if (_i) {
        ck_assert(read(reader, text, sizeof text) == 6 && strcmp(text, "onetwo") == 0);
    } else {
        assert_holds("file", "onetwo");
    }
    close(reader);
}
END_TEST

START_TEST(only_regular_files_within_the_limit_are_read)
{
    sw_allocator heap = swi_default_allocator();
    swi_bytes bytes;
    assert_ok(swi_file_replace("long", "12345", 5));
    ck_assert_int_eq(mkfifo("pipe", 0666), 0);
    assert_refused(swi_file_read(&heap, "long", 4, &bytes), SW_ERR_LIMIT, "5 bytes");
    assert_refused(swi_file_read(&heap, "pipe", 4, &bytes), SW_ERR_IO, "not a regular file");
    assert_refused(swi_file_read(&heap, ".", 4, &bytes), SW_ERR_IO, "folder");
    assert_refused(swi_file_read(&heap, "missing", 4, &bytes), SW_ERR_IO, "missing");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("platform");
    TCase *tcase = add_case(suite, "platform");
    tcase_add_checked_fixture(tcase, enter_scratch, remove_scratch);
    tcase_add_test(tcase, pool_visits_each_item_once_and_allocates_nothing);
    tcase_add_test(tcase, as_many_tasks_as_workers_can_wait_for_each_other);
    tcase_add_test(tcase, no_work_is_lost_with_hundreds_of_tickets_out);
    tcase_add_test(tcase, pool_refuses_bad_sizes_and_survives_a_full_heap);
    tcase_add_test(tcase, replacing_keeps_links_and_permissions);
    tcase_add_test(tcase, failed_write_leaves_the_old_file_and_no_other);
    tcase_add_test(tcase, next_save_removes_what_a_killed_one_left);
    tcase_add_test(tcase, more_savers_than_draft_names_keep_out_of_each_others_way);
    tcase_add_test(tcase, saving_goes_on_when_no_draft_can_be_removed);
    tcase_add_loop_test(tcase, started_file_or_pipe_stays_open_for_more, 0, 2);
    tcase_add_test(tcase, only_regular_files_within_the_limit_are_read);
    return suite;
}
