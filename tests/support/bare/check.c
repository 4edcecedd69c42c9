#include "check.h"

static bare_fixture *fixtures[2];
static int passed;

void bare_set_fixture(bare_fixture *set_up, bare_fixture *tear_down)
{
    fixtures[0] = set_up;
    fixtures[1] = tear_down;
}

void bare_run(bare_test *test, int first, int end)
{
    for (int index = first; index < end; index++) {
        if (fixtures[0]) {
            fixtures[0]();
        }
        test(index);
        if (fixtures[1]) {
            fixtures[1]();
        }
        passed++;
    }
}

int bare_count(void)
{
    return passed;
}
