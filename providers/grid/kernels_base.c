// The kernels in the vectors that every processor of its family has: SSE2 or NEON.
#if defined(__SSE2__) || defined(__aarch64__)
#define WIDTH 4
#else
#define WIDTH 1
#endif

#include "lanes_all.h"

const grid_kernels grid_base_kernels = ALL_KERNELS(&grid_base_joint_kernels);
