// The joints' kernels in AVX2. As in kernels_avx2.c, shared headers come before the switch.
#include "joint_kernels.h"
#include "joint_rows.h"
#include "strain.h"

#ifdef GRID_HAS_AVX2

#include <immintrin.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,bmi,bmi2"))), apply_to = function)
#else
#pragma GCC target("avx2,bmi,bmi2")
#endif

#define WIDTH 8

#include "lanes_joints.h"

#ifdef __clang__
#pragma clang attribute pop
#endif

const grid_joint_kernels grid_avx2_joint_kernels = JOINT_KERNELS;

#endif
