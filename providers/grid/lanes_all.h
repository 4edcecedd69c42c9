// Every kernel, at the WIDTH that the including file defines.
#ifndef GRID_LANES_ALL_H
#define GRID_LANES_ALL_H

#include "joint_kernels.h"
#include "lanes_balls.h"
#include "lanes_batches.h"
#include "lanes_bodies.h"
#include "lanes_boxes.h"
#include "lanes_rolling.h"
#include "lanes_scan.h"
#include "lanes_solve.h"

#define ALL_KERNELS(joints)                                                                   \
    {                                                                                         \
        compute_bounds, find_keys, fill_cells, scan_cells, scan_tree, collide_pairs,          \
            collide_balls, load_slots, load_batch, integrate_velocities, integrate_positions, \
            solve, resist_rolling, store_batches, finalize_bodies, joints                     \
    }

#endif
