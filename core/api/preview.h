// For the ECS, whose queries find a kinematic body where its transform says that it is.
#ifndef SWI_PREVIEW_H
#define SWI_PREVIEW_H

#include <swivel/base.h>

/// Stands a body at its target, if it has one, or back where it was. Only queries may come between.
void swi_body_preview(sw_world *world, sw_body_id id, bool at_target);

#endif
