// The outline of a map: the sides of its tiles that nothing covers, each with the points before
// and after it.
#ifndef SWI_OUTLINE_H
#define SWI_OUTLINE_H

#include "tilemap/cells.h"

/// About the centre of its cell.
typedef struct swi_face {
    uint32_t shape;
    swi_spot center;
    sw_vec2 before, a, b, after;
    sw_vec2 direction;
} swi_face;

typedef void swi_face_fn(void *context, const swi_face *face);

enum {
    SWI_TRACE_FOR_PROVIDER, ///< With ghosts; a one-way kind has only the faces that can hold.
    SWI_TRACE_FOR_DRAWING,  ///< Triggers too.
    SWI_TRACE_FOR_BODY,     ///< Of the kinds that stop `body`, as one.
};

typedef struct swi_tracer {
    const sw_world *world;
    const swi_tilemap *map;
    uint32_t purpose;
    uint32_t body;
    swi_face_fn *emit;
    void *context;
    swi_cursor cursor;
} swi_tracer;

/// Emits the faces of one cell. Reads only cells, and allocates nothing.
void swi_trace_cell(swi_tracer *tracer, sw_cell cell);

/// Whether a kind's shape is solid against the body from every side.
bool swi_kind_stops(const sw_world *world, uint32_t shape, uint32_t body);

/// A one-way kind's up, in the frame of its map.
sw_vec2 swi_kind_up(const sw_world *world, uint32_t shape);

#endif
