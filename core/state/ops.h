// The world's recorded calls. These numbers are stored in users' files: only ever add to them.
#ifndef SWI_OPS_H
#define SWI_OPS_H

#include "world/recording.h"

enum {
    SWI_OP_STEP = SWI_OP_WORLD,
    SWI_OP_STATE,
    SWI_OP_END,
    SWI_OP_SETTINGS,
    SWI_OP_SOURCES,
    SWI_OP_DETAIL,
    SWI_OP_LAYER_NAME,
    SWI_OP_LAYER_COLLIDES,
    SWI_OP_IGNORE,
    SWI_OP_BODY_CREATE,
    SWI_OP_BODY_SET,
    SWI_OP_SHAPE_CREATE,
    SWI_OP_SHAPE_SET,
    SWI_OP_SHAPE_DESTROY,
    SWI_OP_JOINT_CREATE,
    SWI_OP_JOINT_SET,
    SWI_OP_JOINT_DESTROY,
    SWI_OP_SHIFT_ORIGIN,
    SWI_OP_SHAPE_FILTER,
    SWI_OP_SHAPE_USER_DATA,
    // From here on, each is a body, a vector, a number and perhaps a point.
    SWI_OP_BODY_DESTROY = 32,
    SWI_OP_WAKE,
    SWI_OP_DROP_THROUGH,
    SWI_OP_TELEPORT,
    SWI_OP_MOVE_TO,
    SWI_OP_VELOCITY,
    SWI_OP_ANGULAR_VELOCITY,
    SWI_OP_FORCE,
    SWI_OP_ACCELERATION,
    SWI_OP_IMPULSE,
    SWI_OP_TORQUE,
    SWI_OP_ANGULAR_IMPULSE,
    SWI_OP_SLEEP,
    SWI_OP_BOTH_VELOCITIES,
};

#endif
