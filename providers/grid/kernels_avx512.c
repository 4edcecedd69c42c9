// The kernels of kernels_avx2.c again, still eight lanes wide. AVX-512 doubles the registers, which
// saves the longer kernels most of their spills.
#include "contacts.h"
#include "shapes.h"

#ifdef GRID_HAS_AVX2

#include <immintrin.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512vl,avx512dq,bmi,bmi2,popcnt"))), \
                             apply_to = function)
#else
#pragma GCC target("avx512f,avx512vl,avx512dq,bmi,bmi2,popcnt")
#endif

#define WIDTH 8

#include "lanes_all.h"

#ifdef __clang__
#pragma clang attribute pop
#endif

const grid_kernels grid_avx512_kernels = ALL_KERNELS(&grid_avx2_joint_kernels);

#endif
