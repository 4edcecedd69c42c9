// The joints' kernels in SSE2 or NEON.
#if defined(__SSE2__) || defined(__aarch64__)
#define WIDTH 4
#else
#define WIDTH 1
#endif

#include "lanes_joints.h"

const grid_joint_kernels grid_base_joint_kernels = JOINT_KERNELS;
