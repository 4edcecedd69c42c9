// The kernels one float at a time: the twin that the vector paths must agree with.
#define WIDTH 1

#include "lanes_scan.h"
#include "lanes_solve.h"

const grid_kernels grid_scalar_kernels = {scan_cells, scan_tree, accelerate, advance, solve};
