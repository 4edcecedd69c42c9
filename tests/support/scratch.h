// A fixture that makes an empty working directory. Needs _XOPEN_SOURCE 700.
#ifndef TEST_SCRATCH_H
#define TEST_SCRATCH_H

#include <check.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char scratch[] = "/tmp/swivel-test-XXXXXX";

static inline void enter_scratch(void)
{
    ck_assert(mkdtemp(scratch) && chdir(scratch) == 0);
}

static inline int remove_entry(const char *path, const struct stat *status, int kind,
                               struct FTW *at)
{
    (void)status;
    (void)kind;
    (void)at;
    return remove(path);
}

static inline void remove_scratch(void)
{
    ck_assert_int_eq(nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

#endif
