// SWI_AVX2 marks a function that may use AVX2, and is defined only where one can be compiled. Its
// caller must first ask whether the processor has AVX2.
#ifndef SWI_AVX2_H
#define SWI_AVX2_H

// GCC does not align Windows' stack for these registers.
#if defined(__x86_64__) && !defined(_WIN32)
#include <immintrin.h>

#define SWI_AVX2 __attribute__((target("avx2")))
#endif

#endif
