// Asking before a data file runs code.
#ifndef TOOL_CONSENT_H
#define TOOL_CONSENT_H

#include <swivel/config.h>

/// If the files choose a plugin by its path, asks on a terminal whether to load it, and fails
/// unless the answer is yes. In a script, where nobody can answer, it warns and goes on.
sw_result consent_to_plugin(const sw_config *config);

#endif
