// What the core works out for a joint in each step, from where its bodies are.
#ifndef SWI_TUNING_H
#define SWI_TUNING_H

#include "world/world.h"

/// In metres. Its fields are as in sw_provider_joint.
typedef struct swi_tuning {
    sw_vec2 motor_velocity;
    float motor_speed;
    float hertz;
} swi_tuning;

swi_tuning swi_tune_joint(const sw_world *world, uint32_t joint);

/// Never 0.
uint64_t swi_tuning_hash(const swi_tuning *tuning);

/// Marks the joints whose tuning the provider lacks as dirty.
sw_result swi_check_tunings(sw_world *world);

#endif
