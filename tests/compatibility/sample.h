// Scripts of calls that give every stored field a value of its own. write_samples.c runs them to
// write a release's sample files, and every_field.c runs them again to learn what those files hold.
#ifndef TEST_SAMPLE_H
#define TEST_SAMPLE_H

#include <swivel/swivel.h>

/// The number of the newest folder of samples: 1 for v1.
#define NEWEST_SAMPLES 2

/// The step between a script's stages, in seconds. It is not the default tick.
#define SAMPLE_STEP (1.0f / 64)

/// A world that a script is building, and the objects that later stages or the tests refer to.
typedef struct sample {
    sw_world *world;
    int version;        ///< A field that is newer than this folder of samples keeps its default.
    uint64_t user_data; ///< The last that was given out.
    sw_body_id map, hex_map, post, arm, flyer, loner;
    sw_body_id leaver, ghost, twins, dropper, latecomer;
    sw_body_id lift, shuttle, walker, pusher, rafter, climber, jumper;
    sw_shape_id first_twin, spare_shape;
    sw_joint_id wheel, spare_joint;
} sample;

/// A batch of calls. A step follows each.
typedef void sample_stage(sample *it);

typedef struct sample_script {
    const char *name; ///< Its files are NAME.swivel and NAME.swrec.
    sample_stage *const *stages;
    int stage_count;
    int saved_stage; ///< The save is made after this stage's calls, before its step.
} sample_script;

/// What every provider can load.
extern const sample_script portable_script;

/// What needs grid: level of detail, and sleep after a time other than the default.
extern const sample_script grid_script;

/// What came with version 2 of the formats, and so has no files in v1. It is in everyday.c.
extern const sample_script everyday_script;

/// An empty world, with the settings that every script starts from.
sample sample_begin(const char *provider, int version);

/// Runs the script as far as its save.
void sample_run_to_save(sample *it, const sample_script *script);

/// Ends the program if a call failed. The samples are written without a test framework.
#define MUST(call) sample_check(call, #call)
void sample_check(sw_result result, const char *call);

#endif
