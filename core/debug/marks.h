// Private to `core/debug`: the figures that stand for what has no outline.
#ifndef SWI_DEBUG_MARKS_H
#define SWI_DEBUG_MARKS_H

#include "debug/painter.h"

void swi_draw_joints(const painter *paint);

/// A dynamic body's centre of mass, and its locked axes.
void swi_draw_mass(painter *paint, uint32_t body);

/// Arrows over a zone, for its flow and its gravity.
void swi_draw_zone(painter *paint, uint32_t body);

#endif
