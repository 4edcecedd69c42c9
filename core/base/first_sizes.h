// The size that each struct which may grow had in its first release. That is the least that a
// caller may pass, so a check must use these and never `sizeof`. A schema holds that of its own
// definition.
#ifndef SWI_FIRST_SIZES_H
#define SWI_FIRST_SIZES_H

#include <stddef.h>

/// A struct's size in a release in which `last` was its last member.
#define SWI_SIZE_THROUGH(type, last) (offsetof(type, last) + sizeof(((type *)0)->last))

#define SWI_WORLD_DEF_V1 SWI_SIZE_THROUGH(sw_world_def, context)
#define SWI_DETAIL_V1 SWI_SIZE_THROUGH(sw_detail, region)
#define SWI_EVENT_V1 SWI_SIZE_THROUGH(sw_event, fraction)
#define SWI_QUERY_FILTER_V1 SWI_SIZE_THROUGH(sw_query_filter, ignore)
#define SWI_HIT_V1 SWI_SIZE_THROUGH(sw_hit, cell)
#define SWI_TILE_DEF_V1 SWI_SIZE_THROUGH(sw_tile_def, one_way_up)
#define SWI_DEBUG_DRAW_V1 SWI_SIZE_THROUGH(sw_debug_draw, view)
#define SWI_LOAD_DEF_V1 SWI_SIZE_THROUGH(sw_load_def, context)
#define SWI_TILED_BUILD_DEF_V1 SWI_SIZE_THROUGH(sw_tiled_build_def, context)
#define SWI_COMPONENT_DEF_V1 SWI_SIZE_THROUGH(sw_component_def, array_count_offset)
#define SWI_SYSTEM_DEF_V1 SWI_SIZE_THROUGH(sw_system_def, timer_offset)

#endif
