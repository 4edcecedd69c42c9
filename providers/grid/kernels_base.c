// The kernels in the vectors that every processor of its family has: SSE2 or NEON.
#if defined(__SSE2__) || defined(__aarch64__)
#define WIDTH 4
#else
#define WIDTH 1
#endif

#include "lanes_scan.h"
#include "lanes_solve.h"

const grid_kernels grid_base_kernels = {scan_cells, scan_tree, accelerate, advance, solve};
