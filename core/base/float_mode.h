// Results depend on the floating-point mode, so calls that compute set the default one.
#ifndef SWI_FLOAT_MODE_H
#define SWI_FLOAT_MODE_H

#include <stdint.h>

typedef struct swi_float_mode {
    uint64_t control;
} swi_float_mode;

/// Sets round-to-nearest with denormals and without traps, and returns the mode that was set.
swi_float_mode swi_float_mode_enter(void);

/// Sets a mode that swi_float_mode_enter() returned.
void swi_float_mode_leave(swi_float_mode mode);

#endif
