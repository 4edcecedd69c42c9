// Private to `core/continuous`.
#ifndef SWI_CONTINUOUS_STATE_H
#define SWI_CONTINUOUS_STATE_H

#include "continuous/flight.h"
#include "continuous/zone.h"

typedef struct swi_continuous {
    SWI_ARRAY(swi_zone) zones; ///< By body.
    uint32_t epoch;            ///< Rises whenever static geometry is added or moved. Never 0.
    swi_flights flights;
} swi_continuous;

#endif
