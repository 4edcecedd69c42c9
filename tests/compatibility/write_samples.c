// Writes a saved world and a recording of each script in sample.c into the current folder.
#include "sample.h"

#include <stdio.h>

static void write_files(const sample_script *script)
{
    char path[64];
    sample it = sample_begin("grid", NEWEST_SAMPLES);
    (void)snprintf(path, sizeof path, "%s.swrec", script->name);
    MUST(sw_world_record(it.world, path));
    for (int stage = 0; stage < script->stage_count; stage++) {
        script->stages[stage](&it);
        if (stage == script->saved_stage) {
            (void)snprintf(path, sizeof path, "%s.swivel", script->name);
            MUST(sw_world_save_file(it.world, path));
        }
        MUST(sw_world_step(it.world, SAMPLE_STEP));
    }
    MUST(sw_world_record(it.world, NULL));
    printf("%s: Swivel %s, revision 0x%x\n", script->name, sw_version(),
           (unsigned)sw_world_revision(it.world));
    MUST(sw_world_destroy(it.world));
}

int main(void)
{
    write_files(&portable_script);
    write_files(&grid_script);
    write_files(&everyday_script);
    return 0;
}
