// The kernels in AVX2, which are used only where the processor has it. Shared headers are included
// before the target is switched, so that their functions stay fit for any processor.
#include "contacts.h"
#include "shapes.h"

#ifdef GRID_HAS_AVX2

#include <immintrin.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,bmi,bmi2,popcnt"))), apply_to = function)
#else
#pragma GCC target("avx2,bmi,bmi2,popcnt")
#endif

#define WIDTH 8

#include "lanes_all.h"

#ifdef __clang__
#pragma clang attribute pop
#endif

const grid_kernels grid_avx2_kernels = ALL_KERNELS(&grid_avx2_joint_kernels);

#endif
