// Measures how well a world holds together, by the same rules on every provider.
#ifndef TOOL_COMPARE_QUALITY_H
#define TOOL_COMPARE_QUALITY_H

#include "compare/trial.h"

typedef struct quality_monitor quality_monitor;

/// `meter` is the world's units per metre.
quality_monitor *quality_open(const sw_world *world, float meter, uint32_t steps, float dt);

/// Call it after every step. `origin` is as in origin.h.
void quality_step(quality_monitor *it, uint32_t step, sw_vec2 origin);

quality quality_close(quality_monitor *it);

#endif
