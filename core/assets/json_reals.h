// Parsing JSON without letting Jansson see a real number.
//
// For each one, Jansson 2.14 and earlier call localeconv(), whose answer is one buffer for the
// whole process. If another thread in another locale calls it meanwhile, either may get the wrong
// decimal point, and Jansson aborts. So it is given a one-digit integer in place of each real, and
// the reals are put into its tree afterwards.
#ifndef SWI_ASSETS_JSON_REALS_H
#define SWI_ASSETS_JSON_REALS_H

#include <jansson.h>

/// The length of the string at `text`, with its quotes. One that is not closed ends with its line.
size_t swi_json_string_length(const char *text);

/// As json_loads(), in the C locale. Of `error` it sets the line and the text, and it leaves that
/// empty if memory runs out.
json_t *swi_json_loads(const char *text, size_t flags, json_error_t *error);

#endif
