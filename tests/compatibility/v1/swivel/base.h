// Results, plain values and the conventions of every Swivel header.
//
// Units. Lengths are in world units, time in seconds, mass in kilograms, and angles in radians
// from +X toward +Y.
//
// Errors. A call that can fail returns an sw_result. On failure nothing has changed, and
// sw_last_error() names the value and the cure.
//
// Growth. An input struct that may grow starts with `struct_size` and comes from its
// sw_*_default(). An output struct that may grow is followed by its size. Arrays travel as sw_span
// or sw_buffer. A struct marked "frozen" never changes. A field named `reserved` is zero.
//
// Names. What a call makes ends with its _destroy(). A _list_ call fills the caller's buffer; a
// call that returns an sw_span lends Swivel's own array. A call that returns its answer in place of
// an sw_result gives zero, false or nothing for an object that does not exist.
//
// Threads. A comment covers the declarations down to the next blank line. Inline functions are
// [any-thread], and every other is marked with one of:
//   [any-thread]  callable at any time, from any thread;
//   [reads]       many threads at once, while no [writes] call runs on the same object;
//   [writes]      any thread, but alone on its object.
#ifndef SWIVEL_BASE_H
#define SWIVEL_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define SW_BEGIN_DECLS extern "C" {
#define SW_END_DECLS }
#else
#define SW_BEGIN_DECLS
#define SW_END_DECLS
#endif

#ifdef _WIN32
#define SW_EXPORT __declspec(dllexport)
#else
#define SW_EXPORT __attribute__((visibility("default")))
#endif

#if defined(SW_STATIC) || (defined(_WIN32) && !defined(SW_BUILDING))
#define SW_API
#else
#define SW_API SW_EXPORT
#endif

#if defined(__MINGW32__) && !defined(__clang__)
#define SW_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__)
#define SW_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define SW_PRINTF(text, first)
#endif

#define SW_VERSION_MAJOR 1
#define SW_VERSION_MINOR 0
#define SW_VERSION_PATCH 0

/// Where a field allows it: let Swivel choose the value.
#define SW_AUTO (-1.0f)

SW_BEGIN_DECLS

/// SW_OK or one of the SW_ERR_ values.
typedef int32_t sw_result;

enum {
    SW_OK = 0,
    SW_ERR_INVALID = 1,     ///< A value is out of range or malformed.
    SW_ERR_HANDLE = 2,      ///< A handle is null, stale or from another world.
    SW_ERR_UNSUPPORTED = 3, ///< The provider lacks a capability.
    SW_ERR_LIMIT = 4,       ///< A documented limit would be passed.
    SW_ERR_MEMORY = 5,      ///< The allocator refused.
    SW_ERR_STATE = 6,       ///< The call is not allowed at this moment.
    SW_ERR_VERSION = 7,     ///< A struct, file or plugin is of an unknown version.
    SW_ERR_NOT_FOUND = 8,   ///< Nothing has that name.
    SW_ERR_IO = 9,          ///< A file cannot be read or written.
    SW_ERR_FORMAT = 10,     ///< A file or buffer is damaged or ill-formed.
    SW_ERR_PROVIDER = 11,   ///< The provider broke its contract.
};

/// The message of this thread's last failure, valid until its next one. [any-thread]
SW_API const char *sw_last_error(void);

/// Sets this thread's message and returns `code`, for callbacks that report to Swivel. The
/// arguments may include sw_last_error(). [any-thread]
SW_API sw_result sw_fail(sw_result code, const char *format, ...) SW_PRINTF(2, 3);

/// The running library's version, such as "1.0.0". [any-thread]
SW_API const char *sw_version(void);

/// Frozen.
typedef struct sw_vec2 {
    float x, y;
} sw_vec2;

/// A rotation, as cosine and sine. Frozen.
typedef struct sw_rot {
    float c, s;
} sw_rot;

/// Where a body's origin is, and how it is turned. Frozen.
typedef struct sw_pose {
    sw_vec2 position;
    sw_rot rotation;
} sw_pose;

/// Frozen.
typedef struct sw_aabb {
    sw_vec2 min, max;
} sw_aabb;

/// A tile map's cell. Frozen.
typedef struct sw_cell {
    int32_t column, row;
} sw_cell;

static inline sw_vec2 sw_v2(float x, float y)
{
    sw_vec2 v = {x, y};
    return v;
}

/// Cosine and sine, with the same bits on every machine. [any-thread]
SW_API sw_rot sw_rot_from_angle(float angle);

/// The angle in [-pi, pi], with the same bits on every machine. [any-thread]
SW_API float sw_rot_angle(sw_rot rotation);

/// A read-only array whose elements lie `stride` bytes apart. Frozen.
typedef struct sw_span {
    const void *items;
    uint32_t count, stride;
} sw_span;

/// The caller's room for results. Frozen.
typedef struct sw_buffer {
    void *items;
    uint32_t capacity, stride;
} sw_buffer;

static inline sw_span sw_span_make(const void *items, size_t count, size_t stride)
{
    sw_span span = {items, (uint32_t)count, (uint32_t)stride};
    return span;
}

static inline sw_buffer sw_buffer_make(void *items, size_t capacity, size_t stride)
{
    sw_buffer buffer = {items, (uint32_t)capacity, (uint32_t)stride};
    return buffer;
}

static inline const void *sw_span_at(sw_span span, uint32_t index)
{
    return (const char *)span.items + (size_t)index * span.stride;
}

#define SW_SPAN(items, count) sw_span_make(items, count, sizeof *(items))
#define SW_BUFFER(items, capacity) sw_buffer_make(items, capacity, sizeof *(items))
/// A pointer to element `index` of a span.
#define SW_AT(type, span, index) ((const type *)sw_span_at(span, index))

/// Handles name one object in one world; zero names nothing. One that outlives its object is
/// refused, as is one from another world.
typedef struct sw_body_id {
    uint64_t bits;
} sw_body_id;

typedef struct sw_shape_id {
    uint64_t bits;
} sw_shape_id;

typedef struct sw_joint_id {
    uint64_t bits;
} sw_joint_id;

/// A handle's bits without its world's tag: the form to hash, order, send or store. It is a valid
/// handle in that world, and in any world loaded or restored from it.
#define SW_PORTABLE(id) ((id).bits & UINT64_C(0x000FFFFFFFFFFFFF))

/// Frozen. `allocate` returns NULL when it cannot; `alignment` is a power of two up to 64.
typedef struct sw_allocator {
    void *(*allocate)(void *context, size_t size, size_t alignment);
    void (*release)(void *context, void *memory, size_t size);
    void *context;
} sw_allocator;

/// Works on items `begin` to `end - 1`. `worker` is below the runner's worker count, and no two
/// calls that run at once share it.
typedef void sw_task_fn(uint32_t begin, uint32_t end, uint32_t worker, void *task_context);

/// A game's job system. Frozen.
typedef struct sw_task_runner {
    /// Starts `task` over `count` items, in ranges of at least `min_range` where it can. Returns a
    /// ticket, or NULL if the work is already done. Several tickets may be outstanding.
    void *(*enqueue)(void *context, sw_task_fn *task, uint32_t count, uint32_t min_range,
                     void *task_context);
    /// Returns once the ticket's work is done.
    void (*finish)(void *context, void *ticket);
    void *context;
    uint32_t worker_count; ///< 1 to 64, the stepping thread included.
} sw_task_runner;

enum {
    SW_LOG_INFO = 0,
    SW_LOG_WARNING = 1
};

/// `level` is an SW_LOG_ value. `message` is valid only in the call.
typedef void sw_log_fn(void *context, uint32_t level, const char *message);

/// One simulation, on one provider. See world.h.
typedef struct sw_world sw_world;

SW_END_DECLS
#endif
