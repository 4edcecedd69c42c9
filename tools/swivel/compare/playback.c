#include "compare/playback.h"

#include "base/stream.h"
#include "figures.h"

#include <swivel/debug.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define FRAMES_PER_SECOND 30.0
// Positions are rounded to a quantum: this share of the view, but within the two bounds.
#define QUANTA_PER_VIEW 8192.0
#define MIN_QUANTUM_METERS 1e-4
#define MAX_QUANTUM_METERS 0.01
#define TURN 6.283185307179586

enum {
    MAX_FRAMES = 1800,
    MAX_KEYFRAMES = 4000000, ///< Bodies times frames, which bounds memory here and in the browser.
    ANGLE_STEPS = 1024,
    CHANNELS = 4,
};

/// One body in one frame.
typedef struct keyframe {
    uint32_t drawing; ///< From 1; 0 while the body is not there.
    sw_pose pose;
} keyframe;

/// One body in every frame from its first.
typedef struct track {
    uint32_t first_frame;
    SWI_ARRAY(keyframe) keyframes;
    // The frame being drawn:
    uint32_t figure_count;
    swi_bytes figures;
    sw_pose pose;
    bool turns; ///< A lone, centred circle looks the same at any angle.
} track;

struct playback_writer {
    const sw_world *world;
    float meter;
    uint32_t steps, period;
    SWI_ARRAY(uint32_t) frame_steps;
    size_t keyframe_count;
    swi_map track_numbers, drawing_numbers;
    SWI_ARRAY(track) tracks;
    SWI_ARRAY(size_t) drawn; ///< The tracks in this frame.
    swi_bytes drawings;
    sw_vec2 origin; ///< Added to every position in this frame.
    bool has_view;
    sw_aabb first_view, view;
};

static void put_varint(swi_bytes *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7) {
        APPEND(*out, (uint8_t)(value | 0x80));
    }
    APPEND(*out, (uint8_t)value);
}

static void put_signed(swi_bytes *out, int64_t value)
{
    put_varint(out, value < 0 ? (uint64_t)-value * 2 - 1 : (uint64_t)value * 2);
}

static void put_length(swi_bytes *out, const playback_writer *it, float length)
{
    float meters = length / it->meter;
    uint32_t bits;
    memcpy(&bits, &meters, sizeof bits);
    for (int shift = 0; shift < 32; shift += 8) {
        APPEND(*out, (uint8_t)(bits >> shift));
    }
}

playback_writer *playback_open(const sw_world *world, float meter, uint32_t steps, float dt)
{
    // Steps between frames. The 1.01 keeps rounding in `dt` from making 2 steps into 1.
    double period =
        fmax(dt > 0 ? floor(1.01 / (FRAMES_PER_SECOND * dt)) : 1, ceil((double)steps / MAX_FRAMES));
    playback_writer *it = allocate(1, sizeof *it);
    *it = (playback_writer){.world = world,
                            .meter = meter,
                            .steps = steps,
                            .period = (uint32_t)fmax(period, 1),
                            .view = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}}};
    return it;
}

static float extent_of(sw_aabb box)
{
    return fmaxf(box.max.x - box.min.x, box.max.y - box.min.y);
}

/// The view holds the first frame, and what later comes near it; not a body that falls for ever.
static void widen_view(playback_writer *it, const sw_figure *figure, sw_pose pose)
{
    float reach = it->has_view ? fmaxf(extent_of(it->first_view) / 2, 10 * it->meter) : INFINITY;
    sw_aabb nearby = swg_aabb_grow(it->first_view, reach);
    for (uint32_t i = 0; i < figure->point_count; i++) {
        sw_vec2 at = place_point(pose, figure->points[i]);
        if (at.x > nearby.min.x && at.x < nearby.max.x && at.y > nearby.min.y &&
            at.y < nearby.max.y) {
            it->view = include_circle(it->view, at, figure->radius);
        }
    }
}

static void take_figure(void *context, const sw_figure *figure)
{
    playback_writer *it = context;
    size_t number = number_id(&it->track_numbers, figure->body.bits);
    if (number == it->tracks.count) {
        APPEND(it->tracks, (track){.first_frame = it->frame_steps.count});
    }
    track *body = &it->tracks.items[number];
    if (body->figure_count++ == 0) {
        APPEND(it->drawn, number);
    }
    body->pose = (sw_pose){swg_add(figure->pose.position, it->origin), figure->pose.rotation};
    body->turns |=
        figure->kind != SW_FIGURE_CIRCLE || figure->points[0].x != 0 || figure->points[0].y != 0;
    put_varint(&body->figures, figure->kind);
    put_varint(&body->figures, figure->color);
    put_varint(&body->figures, figure->look);
    put_length(&body->figures, it, figure->radius);
    put_varint(&body->figures, figure->point_count);
    for (uint32_t i = 0; i < figure->point_count; i++) {
        put_length(&body->figures, it, figure->points[i].x);
        put_length(&body->figures, it, figure->points[i].y);
    }
    widen_view(it, figure, body->pose);
}

static void finish_keyframe(playback_writer *it, track *body)
{
    size_t known = it->drawing_numbers.count;
    size_t drawing =
        number_id(&it->drawing_numbers,
                  swi_fingerprint(SWI_EMPTY_FINGERPRINT, body->figures.items, body->figures.count));
    if (drawing == known) {
        put_varint(&it->drawings, body->figure_count);
        append_bytes(&it->drawings, body->figures.items, body->figures.count);
    }
    while (body->first_frame + body->keyframes.count < it->frame_steps.count) {
        APPEND(body->keyframes, (keyframe){0, body->pose});
    }
    APPEND(body->keyframes, (keyframe){(uint32_t)drawing + 1, body->pose});
    body->figure_count = 0;
    body->figures.count = 0;
}

void playback_step(playback_writer *it, uint32_t step, sw_vec2 origin)
{
    if ((step - 1) % it->period != 0 && step != it->steps) {
        return;
    }
    sw_debug_draw draw = sw_debug_draw_default(take_figure, it);
    draw.parts = SW_DRAW_SHAPES | SW_DRAW_TILES;
    it->origin = origin;
    it->drawn.count = 0;
    sw_world_draw(it->world, &draw);
    for (size_t i = 0; i < it->drawn.count; i++) {
        finish_keyframe(it, &it->tracks.items[it->drawn.items[i]]);
    }
    APPEND(it->frame_steps, step);
    if (!it->has_view && it->view.min.x <= it->view.max.x) {
        it->has_view = true;
        it->first_view = it->view;
    }
    size_t frames_left = (it->steps - step) / it->period;
    for (; frames_left > 0 && it->keyframe_count + frames_left * it->drawn.count > MAX_KEYFRAMES;
         frames_left /= 2) {
        it->period *= 2;
    }
    it->keyframe_count += it->drawn.count;
}

/// Which of the frames taken are kept.
typedef struct frame_choice {
    size_t stride, frames;
    float quantum;
} frame_choice;

static size_t taken_frame(const playback_writer *it, const frame_choice *kept, size_t frame)
{
    size_t last = it->frame_steps.count - 1;
    return frame * kept->stride < last ? frame * kept->stride : last;
}

/// The kept frames in which a track has keyframes: from `*first`, and this many.
static size_t kept_span(const playback_writer *it, const frame_choice *kept, const track *body,
                        size_t *first)
{
    size_t count = 0;
    *first = (body->first_frame + kept->stride - 1) / kept->stride;
    while (*first + count < kept->frames &&
           taken_frame(it, kept, *first + count) < body->first_frame + body->keyframes.count) {
        count++;
    }
    return count;
}

static int64_t channel_value(const frame_choice *kept, const track *body, const keyframe *at,
                             int channel)
{
    switch (channel) {
    case 0:
        return at->drawing;
    case 1:
        return llround((double)at->pose.position.x / kept->quantum);
    case 2:
        return llround((double)at->pose.position.y / kept->quantum);
    default:
        return body->turns ? llround(sw_rot_angle(at->pose.rotation) / TURN * ANGLE_STEPS) : 0;
    }
}

static void put_channel(swi_bytes *out, const playback_writer *it, const frame_choice *kept,
                        const track *body, int channel)
{
    size_t first;
    size_t count = kept_span(it, kept, body, &first);
    int64_t previous = 0;
    int64_t previous_change = 0;
    for (size_t i = 0; i < count; i++) {
        const keyframe *at =
            &body->keyframes.items[taken_frame(it, kept, first + i) - body->first_frame];
        int64_t change = channel_value(kept, body, at, channel) - previous;
        if (channel == CHANNELS - 1) {
            // The short way round, so that the player can interpolate.
            change -= ANGLE_STEPS * llround((double)change / ANGLE_STEPS);
        }
        put_signed(out, change - previous_change);
        previous += change;
        previous_change = channel > 0 && i > 0 ? change : 0;
    }
}

static void encode(const playback_writer *it, const frame_choice *kept, swi_bytes *out)
{
    const float header[] = {kept->quantum, it->view.min.x, it->view.min.y, it->view.max.x,
                            it->view.max.y};
    for (size_t i = 0; i < SWI_LENGTH(header); i++) {
        put_length(out, it, header[i]);
    }
    put_varint(out, kept->frames);
    for (size_t i = 0; i < kept->frames; i++) {
        put_varint(out, it->frame_steps.items[taken_frame(it, kept, i)]);
    }
    put_varint(out, it->drawing_numbers.count);
    append_bytes(out, it->drawings.items, it->drawings.count);
    put_varint(out, it->tracks.count);
    for (size_t i = 0; i < it->tracks.count; i++) {
        size_t first;
        size_t count = kept_span(it, kept, &it->tracks.items[i], &first);
        put_varint(out, first);
        put_varint(out, count);
    }
    for (int channel = 0; channel < CHANNELS; channel++) {
        for (size_t i = 0; i < it->tracks.count; i++) {
            put_channel(out, it, kept, &it->tracks.items[i], channel);
        }
    }
}

/// Encodes and compresses the frames, keeping fewer and fewer until they fit in `budget` bytes.
static void compress_to_fit(const playback_writer *it, size_t budget, swi_bytes *out)
{
    double quantum = fmin(extent_of(it->view) / QUANTA_PER_VIEW, MAX_QUANTUM_METERS * it->meter);
    frame_choice kept = {.stride = 1,
                         .quantum = (float)fmax(quantum, MIN_QUANTUM_METERS * it->meter)};
    swi_bytes plain = {0};
    do {
        kept.frames = (it->frame_steps.count - 1 + kept.stride - 1) / kept.stride + 1;
        plain.count = 0;
        encode(it, &kept, &plain);
        uLongf size = compressBound(plain.count);
        RESERVE(*out, size);
        bool fits = compress(out->items, &size, plain.items, plain.count) == Z_OK && size <= budget;
        out->count = fits ? (uint32_t)size : 0;
        kept.stride += (kept.stride + 1) / 2;
    } while (out->count == 0 && kept.frames > 2);
    FREE(plain);
}

void playback_close(playback_writer *it, size_t budget, swi_bytes *out)
{
    if (it->has_view) {
        compress_to_fit(it, budget, out);
    }
    for (size_t i = 0; i < it->tracks.count; i++) {
        FREE(it->tracks.items[i].keyframes);
        FREE(it->tracks.items[i].figures);
    }
    swi_map_free(command_heap(), &it->track_numbers);
    swi_map_free(command_heap(), &it->drawing_numbers);
    FREE(it->frame_steps);
    FREE(it->tracks);
    FREE(it->drawn);
    FREE(it->drawings);
    free(it);
}
