#ifndef LOADER_TESTS_H
#define LOADER_TESTS_H

#include "support.h"

#include <swivel/provider.h>

const IPhysicsProvider *template_entry(uint32_t host_abi_major);

sw_provider_info find(const char *provider);

/// The attempt fails with `code`, and the message holds both sets of words.
void assert_not_found(const char *provider, sw_result code, const char *words, const char *more);

void add_discovery_tests(Suite *suite);
void add_table_tests(Suite *suite);

#endif
