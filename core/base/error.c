#include <swivel/base.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define TEXT(x) #x
#define NUMBER_TEXT(x) TEXT(x)

static _Thread_local char last_error[1024];

const char *sw_last_error(void)
{
    return last_error;
}

sw_result sw_fail(sw_result code, const char *format, ...)
{
    // Formatted aside, since an argument may be the last message.
    char message[sizeof last_error] = "";
    va_list arguments;
    va_start(arguments, format);
    if (format) {
        (void)vsnprintf(message, sizeof message, format, arguments);
    }
    va_end(arguments);
    memcpy(last_error, message, sizeof message);
    return code;
}

const char *sw_version(void)
{
    return NUMBER_TEXT(SW_VERSION_MAJOR) "." NUMBER_TEXT(SW_VERSION_MINOR) "." NUMBER_TEXT(
        SW_VERSION_PATCH);
}
