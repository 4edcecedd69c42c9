// The staged scenes, in sets. README.md describes each.
#ifndef BENCH_SETS_H
#define BENCH_SETS_H

#include "stage.h"

extern const staged_scene heavy_scenes[], assorted_scenes[], hard_scenes[];

#endif
