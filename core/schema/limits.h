// Limits that several calls and fields share, in metres, kilograms and seconds.
#ifndef SWI_LIMITS_H
#define SWI_LIMITS_H

#define SWI_BOUNDS 50000.0f ///< How far from the origin a body may be.
#define SWI_MAX_UNITS_PER_METER 1e4f
#define SWI_MAX_SUBSTEPS 64
#define SWI_DIVERGED_SPEED 1e12f ///< In m/s or rad/s. A body past this has diverged.
#define SWI_MIN_MASS 1e-6f
#define SWI_MAX_MASS 1e12f
#define SWI_MAX_INERTIA 1e30f ///< In kg·units², at any scale.
#define SWI_MAX_ANGLE 1e6f
#define SWI_MAX_SPEED 1e6f ///< As given; a world then holds bodies to its own maximum.
#define SWI_MAX_ACCELERATION 1e6f
#define SWI_MAX_FACTOR 1e3f ///< Gravity scale, friction, damping and the like.
#define SWI_MAX_FORCE 1e20f
#define SWI_MAX_DIRECTION 1e9f ///< Of each part of a vector that is normalised before use.

#endif
