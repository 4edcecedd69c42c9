// The joints' kernels one float at a time.
#define WIDTH 1

#include "lanes_joints.h"

const grid_joint_kernels grid_scalar_joint_kernels = JOINT_KERNELS;
