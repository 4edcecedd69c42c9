// swivel check, in a build without Check.
#include "command.h"

int command_check(int argc, char **argv)
{
    (void)argc;
    return complain(STATUS_USAGE,
                    "%s is not in this build, since the Check library was missing; install it "
                    "(Debian: check) and build again",
                    argv[0]);
}
