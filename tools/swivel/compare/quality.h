// Measures how well a world holds together, by the same rules on every provider.
#ifndef TOOL_COMPARE_QUALITY_H
#define TOOL_COMPARE_QUALITY_H

#include "compare/trial.h"

typedef struct gauge gauge;

/// `meter` is the world's units per metre.
gauge *gauge_open(const sw_world *world, float meter, uint32_t steps, float dt);

/// Call it after every step.
void gauge_step(gauge *it, uint32_t step);

quality gauge_close(gauge *it);

#endif
