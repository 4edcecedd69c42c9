// The kernels one float at a time: the reference that the SIMD versions must agree with.
#define WIDTH 1

#include "lanes_all.h"

const grid_kernels grid_scalar_kernels = ALL_KERNELS(&grid_scalar_joint_kernels);
