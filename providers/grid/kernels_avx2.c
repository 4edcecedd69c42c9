// The kernels in AVX2, which are used only where the processor has it.
#include "kernels.h"

#ifdef GRID_HAS_AVX2

#include <immintrin.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC target("avx2")
#endif

#define WIDTH 8

#include "lanes_scan.h"
#include "lanes_solve.h"

#ifdef __clang__
#pragma clang attribute pop
#endif

const grid_kernels grid_avx2_kernels = {scan_cells, scan_tree, accelerate, advance, solve};

#endif
