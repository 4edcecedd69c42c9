// Describing providers, for `swivel providers` and for reports.
#ifndef TOOL_PROVIDERS_H
#define TOOL_PROVIDERS_H

#include "json_out.h"

#include <swivel/plugins.h>

/// Every provider found and then every file refused, in an array that the caller frees.
sw_result list_providers(sw_provider_info **out, uint32_t *count);

/// The members of an object.
void put_provider(json_out *out, const sw_provider_info *provider);

#endif
