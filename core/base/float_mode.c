// These stay out of line and clobber memory, so that no arithmetic is moved across them.
#include "base/float_mode.h"

#if defined(__SSE2__)

#define DEFAULT_MODE 0x1F80U
#define STICKY_FLAGS 0x3FU

static uint64_t read_mode(void)
{
    uint32_t mode;
    __asm__ volatile("stmxcsr %0" : "=m"(mode) : : "memory");
    return mode & ~STICKY_FLAGS;
}

static void write_mode(uint64_t mode)
{
    uint32_t word = (uint32_t)mode;
    __asm__ volatile("ldmxcsr %0" : : "m"(word) : "memory");
}

#elif defined(__aarch64__)

#define DEFAULT_MODE 0U

static uint64_t read_mode(void)
{
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode) : : "memory");
    return mode;
}

static void write_mode(uint64_t mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

#else

#include <fenv.h>

#define DEFAULT_MODE ((uint64_t)FE_TONEAREST)

static uint64_t read_mode(void)
{
    return (uint64_t)fegetround();
}
static void write_mode(uint64_t mode)
{
    (void)fesetround((int)mode);
}

#endif

swi_float_mode swi_float_mode_enter(void)
{
    swi_float_mode previous = {read_mode()};
    if (previous.control != DEFAULT_MODE) {
        write_mode(DEFAULT_MODE);
    }
    return previous;
}

void swi_float_mode_leave(swi_float_mode mode)
{
    if (mode.control != DEFAULT_MODE) {
        write_mode(mode.control);
    }
}
