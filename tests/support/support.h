// What every test program shares, main() included. builder.h adds the means to build any scene.
#ifndef TEST_SUPPORT_H
#define TEST_SUPPORT_H

#include <swivel/body.h>
#include <swivel/event.h>
#include <swivel/shape.h>
#include <swivel/world.h>

#include <check.h>
#include <string.h>

#define TICK (1.0f / 60.0f)

/// Each test program defines this.
Suite *test_suite(void);

/// The providers of this build, grid first.
extern const char *const providers[];
extern const int provider_count;

/// Adds a case to the suite, with a time limit that only a hang would exceed.
TCase *add_case(Suite *suite, const char *name);

/// The provider after this one, in a circle.
static inline const char *next_provider(int index)
{
    return providers[(index + 1) % provider_count];
}

/// In the test, `providers[_i]` is the provider.
#define add_provider_test(tcase, test) tcase_add_loop_test(tcase, test, 0, provider_count)

#define assert_ok(call) ck_assert_msg((call) == SW_OK, "%s: %s", #call, sw_last_error())

/// The call fails with `code`, and its message holds `words`.
#define assert_refused(call, code, words)                                                     \
    do {                                                                                      \
        ck_assert_int_eq(call, code);                                                         \
        ck_assert_msg(strstr(sw_last_error(), words), "\"%s\" lacks \"%s\"", sw_last_error(), \
                      words);                                                                 \
    } while (0)

/// In metres, with Y up: give `gravity_y` as -10 or 0.
sw_world *make_world(const char *provider, float gravity_y);
sw_body_id add_body(sw_world *world, uint32_t type, float x, float y, sw_geometry geometry);
sw_body_state state_of(const sw_world *world, sw_body_id body);
sw_shape_id first_shape(const sw_world *world, sw_body_id body);

/// Returns how many events of `kinds` those steps raised.
int run_ticks(sw_world *world, int ticks, uint32_t kinds);

/// Seeded, and uniform in [low, high). Inline, so that a program with its own main() can use it.
static inline float random_in(uint32_t *seed, float low, float high)
{
    *seed = *seed * 1664525U + 1013904223U;
    return low + (high - low) * (float)(*seed >> 8) / 16777216.0f;
}

/// An allocator that counts its calls and bytes, and can refuse one chosen allocation.
typedef struct test_heap {
    sw_allocator allocator;
    long calls;   ///< Allocations asked for.
    long bytes;   ///< In use.
    long fail_at; ///< The value of `calls` that is refused; 0 is none.
} test_heap;

void test_heap_init(test_heap *heap);

#endif
