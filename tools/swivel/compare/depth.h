// Measures penetration from shapes and poses alone. Providers' own reports are taken at different
// moments of a step, and one that misses a contact reports nothing at all.
#ifndef TOOL_COMPARE_DEPTH_H
#define TOOL_COMPARE_DEPTH_H

#include "compare/solidity.h"

typedef struct sounder sounder;

/// `rules` must outlive it. `meter` is the world's units per metre.
sounder *sounder_open(const solidity *rules, float meter);
void sounder_close(sounder *it);

/// Call it whenever shapes may have changed.
void sounder_next_step(sounder *it);

/// How deep a dynamic body is in anything that ought to keep it out, or `least` if that is more.
/// The larger `least` is, the less there is to do.
double sounder_measure(sounder *it, sw_body_id body, double least);

#endif
