#include "platform/module.h"
#include "platform/platform.h"
#include "platform/thread.h"

#ifdef _WIN32
#include <errno.h>
#include <process.h>
#include <windows.h>

static bool widen(const char *text, wchar_t out[SWI_PATH_MAX])
{
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, out, SWI_PATH_MAX) > 0;
}

static bool narrow(const wchar_t *text, char *out, int size)
{
    return WideCharToMultiByte(CP_UTF8, 0, text, -1, out, size, NULL, NULL) > 0;
}

static sw_result fail_with_cause(sw_result code, const char *what, DWORD error)
{
    wchar_t wide[256];
    char cause[768] = "";
    DWORD flags =
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    if (FormatMessageW(flags, NULL, error, 0, wide, ARRAYSIZE(wide), NULL)) {
        narrow(wide, cause, sizeof cause);
    }
    return sw_fail(code, "%s: %s(error %lu)", what, cause, error);
}

double swi_now(void)
{
    LARGE_INTEGER count;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return (double)count.QuadPart / (double)rate.QuadPart;
}

// ---- Threads ----

static unsigned __stdcall run_thread(void *context)
{
    const swi_thread *thread = context;
    thread->run(thread->context);
    return 0;
}

bool swi_thread_start(swi_thread *thread)
{
    thread->handle = (void *)_beginthreadex(NULL, 0, run_thread, thread, 0, NULL);
    return thread->handle != NULL;
}

void swi_thread_join(swi_thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void swi_thread_yield(void)
{
    SwitchToThread();
}

void swi_thread_nap(void)
{
    Sleep(1);
}

bool swi_semaphore_init(swi_semaphore *semaphore)
{
    semaphore->handle = CreateSemaphoreW(NULL, 0, MAXLONG, NULL);
    return semaphore->handle != NULL;
}

void swi_semaphore_destroy(swi_semaphore *semaphore)
{
    CloseHandle(semaphore->handle);
}

void swi_semaphore_post(swi_semaphore *semaphore, uint32_t count)
{
    ReleaseSemaphore(semaphore->handle, (LONG)count, NULL);
}

void swi_semaphore_wait(swi_semaphore *semaphore)
{
    WaitForSingleObject(semaphore->handle, INFINITE);
}

// ---- Files ----

FILE *swi_file_open(const char *path, const char *mode)
{
    wchar_t wide_path[SWI_PATH_MAX];
    wchar_t wide_mode[SWI_PATH_MAX];
    if (!widen(path, wide_path) || !widen(mode, wide_mode)) {
        errno = EINVAL;
        return NULL;
    }
    return _wfopen(wide_path, wide_mode);
}

swi_path_kind swi_path_resolve(const char *path, char out[SWI_PATH_MAX])
{
    wchar_t given[SWI_PATH_MAX];
    wchar_t full[SWI_PATH_MAX];
    DWORD length = widen(path, given) ? GetFullPathNameW(given, SWI_PATH_MAX, full, NULL) : 0;
    if (length == 0 || length >= SWI_PATH_MAX || !narrow(full, out, SWI_PATH_MAX)) {
        return SWI_PATH_MISSING;
    }
    DWORD attributes = GetFileAttributesW(full);
    if (attributes == INVALID_FILE_ATTRIBUTES) {
        return SWI_PATH_MISSING;
    }
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? SWI_PATH_FOLDER : SWI_PATH_FILE;
}

// Returns 0 or the system's error. It closes the file.
static DWORD write_and_close(HANDLE file, const char *bytes, size_t size)
{
    bool good = true;
    while (size > 0 && good) {
        DWORD written = 0;
        good = WriteFile(file, bytes, size < MAXLONG ? (DWORD)size : MAXLONG, &written, NULL);
        bytes += written;
        size -= written;
    }
    DWORD error = good && FlushFileBuffers(file) ? 0 : GetLastError();
    CloseHandle(file);
    return error;
}

static DWORD write_beside_and_rename(const char *path, const void *bytes, size_t size)
{
    char name[SWI_PATH_MAX + 32];
    wchar_t draft[SWI_PATH_MAX];
    wchar_t target[SWI_PATH_MAX];
    (void)snprintf(name, sizeof name, "%s.%lu.tmp", path, GetCurrentThreadId());
    if (!widen(name, draft) || !widen(path, target)) {
        return GetLastError();
    }
    HANDLE file =
        CreateFileW(draft, GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
    if (file == INVALID_HANDLE_VALUE) {
        return GetLastError();
    }
    DWORD error = write_and_close(file, bytes, size);
    if (!error && !MoveFileExW(draft, target, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) {
        error = GetLastError();
    }
    if (error) {
        DeleteFileW(draft);
    }
    return error;
}

sw_result swi_file_replace(const char *path, const void *bytes, size_t size)
{
    DWORD error = write_beside_and_rename(path, bytes, size);
    if (!error) {
        return SW_OK;
    }
    fail_with_cause(SW_ERR_IO, "cannot write it", error);
    return sw_fail(SW_ERR_IO, "%s: %s", path, sw_last_error());
}

sw_result swi_folder_visit(const char *folder, swi_name_fn *visit, void *context)
{
    char text[SWI_PATH_MAX + 2];
    wchar_t pattern[SWI_PATH_MAX];
    WIN32_FIND_DATAW entry;
    (void)snprintf(text, sizeof text, "%s\\*", folder);
    HANDLE listing = widen(text, pattern) ? FindFirstFileW(pattern, &entry) : INVALID_HANDLE_VALUE;
    if (listing == INVALID_HANDLE_VALUE) {
        return SW_OK;
    }
    sw_result result = SW_OK;
    do {
        if (narrow(entry.cFileName, text, sizeof text)) {
            result = visit(context, text);
        }
    } while (result == SW_OK && FindNextFileW(listing, &entry));
    FindClose(listing);
    return result;
}

// ---- Modules ----

const char *swi_environment(const char *name)
{
    static _Thread_local char value[2 * SWI_PATH_MAX];
    wchar_t wide_name[SWI_PATH_MAX];
    const wchar_t *wide_value = widen(name, wide_name) ? _wgetenv(wide_name) : NULL;
    return wide_value && narrow(wide_value, value, sizeof value) ? value : NULL;
}

bool swi_module_own_path(char out[SWI_PATH_MAX])
{
    static const wchar_t landmark[] = L"swivel";
    HMODULE module = NULL;
    wchar_t path[SWI_PATH_MAX];
    DWORD flags =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    return GetModuleHandleExW(flags, landmark, &module) &&
           GetModuleFileNameW(module, path, SWI_PATH_MAX) && narrow(path, out, SWI_PATH_MAX);
}

sw_result swi_module_load(const char *path, const char *symbol, swi_function **out)
{
    // A bad file must raise no dialog, and its own imports must not come from the working
    // directory.
    wchar_t wide[SWI_PATH_MAX];
    DWORD flags = LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS;
    DWORD mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
    HMODULE module = widen(path, wide) ? LoadLibraryExW(wide, NULL, flags) : NULL;
    DWORD error = GetLastError();
    SetThreadErrorMode(mode, NULL);
    if (!module) {
        return fail_with_cause(SW_ERR_FORMAT, "the system cannot load it", error);
    }
    *out = (swi_function *)GetProcAddress(module, symbol);
    if (!*out) {
        return sw_fail(SW_ERR_FORMAT, "it is not a Swivel plugin: it does not export %s", symbol);
    }
    return SW_OK;
}
#endif
