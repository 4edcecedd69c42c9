#include "platform/draft.h"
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

static bool find_full_path(const char *path, wchar_t out[SWI_PATH_MAX])
{
    wchar_t given[SWI_PATH_MAX];
    DWORD length = widen(path, given) ? GetFullPathNameW(given, SWI_PATH_MAX, out, NULL) : 0;
    return length > 0 && length < SWI_PATH_MAX;
}

swi_path_kind swi_path_resolve(const char *path, char out[SWI_PATH_MAX])
{
    wchar_t full[SWI_PATH_MAX];
    if (!find_full_path(path, full) || !narrow(full, out, SWI_PATH_MAX)) {
        return SWI_PATH_MISSING;
    }
    DWORD attributes = GetFileAttributesW(full);
    if (attributes == INVALID_FILE_ATTRIBUTES) {
        return SWI_PATH_MISSING;
    }
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? SWI_PATH_FOLDER : SWI_PATH_FILE;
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

// ---- Replacing a file ----

// A draft is locked by being open: nobody else may then delete it. Static functions here return 0
// or the system's error.

enum {
    RENAME_TRIES =
        200 // A nap apart. A rename fails while another writer or a reader has the target.
};

// Returns how many drafts in the target's folder are in use.
static unsigned remove_abandoned_drafts(const char *target)
{
    unsigned in_use = 0;
    for (unsigned number = 0; number < SWI_DRAFT_NAMES; number++) {
        swi_draft_path draft;
        wchar_t wide[SWI_PATH_MAX];
        swi_draft_name(target, number, &draft);
        in_use += widen(draft.text, wide) && !DeleteFileW(wide) &&
                  GetLastError() == ERROR_SHARING_VIOLATION;
    }
    return in_use;
}

// Gives ERROR_FILE_EXISTS if all the names are taken.
static DWORD create_among(const char *target, unsigned names, HANDLE *out)
{
    DWORD error = ERROR_FILE_EXISTS;
    for (unsigned number = 0; number < names; number++) {
        swi_draft_path draft;
        wchar_t wide[SWI_PATH_MAX];
        swi_draft_name(target, number, &draft);
        if (!widen(draft.text, wide)) {
            return GetLastError();
        }
        *out = CreateFileW(wide, GENERIC_WRITE | DELETE, 0, NULL, CREATE_NEW, FILE_ATTRIBUTE_NORMAL,
                           NULL);
        error = *out == INVALID_HANDLE_VALUE ? GetLastError() : 0;
        // Access is also denied to a name whose file is just being deleted.
        if (error != ERROR_FILE_EXISTS && error != ERROR_ACCESS_DENIED &&
            error != ERROR_SHARING_VIOLATION) {
            return error;
        }
    }
    return error == ERROR_ACCESS_DENIED ? error : ERROR_FILE_EXISTS;
}

static DWORD create_draft(const char *target, HANDLE *out)
{
    (void)remove_abandoned_drafts(target);
    DWORD error = create_among(target, SWI_DRAFT_NAMES, out);
    while (error && remove_abandoned_drafts(target) > 0 && error == ERROR_FILE_EXISTS) {
        swi_thread_nap();
        error = create_among(target, SWI_DRAFT_NAMES, out);
    }
    return error ? create_among(target, SWI_MAX_DRAFT_NAMES, out) : 0;
}

static DWORD write_and_sync(HANDLE file, const char *bytes, size_t size)
{
    bool good = true;
    while (size > 0 && good) {
        DWORD written = 0;
        good = WriteFile(file, bytes, size < MAXLONG ? (DWORD)size : MAXLONG, &written, NULL);
        bytes += written;
        size -= written;
    }
    return good && FlushFileBuffers(file) ? 0 : GetLastError();
}

// Through the handle, since closing it first would let another writer remove the draft.
static DWORD rename_open_file(HANDLE file, const wchar_t *target)
{
    union {
        FILE_RENAME_INFO info;
        char room[sizeof(FILE_RENAME_INFO) + SWI_PATH_MAX * sizeof(wchar_t)];
    } request;
    memset(&request, 0, sizeof request);
    request.info.ReplaceIfExists = TRUE;
    request.info.FileNameLength = (DWORD)(wcslen(target) * sizeof(wchar_t));
    memcpy(request.room + offsetof(FILE_RENAME_INFO, FileName), target,
           request.info.FileNameLength);
    for (int tries = 1;; tries++) {
        if (SetFileInformationByHandle(file, FileRenameInfo, &request, sizeof request)) {
            (void)FlushFileBuffers(file);
            return 0;
        }
        DWORD error = GetLastError();
        if (tries == RENAME_TRIES ||
            (error != ERROR_ACCESS_DENIED && error != ERROR_SHARING_VIOLATION)) {
            return error;
        }
        swi_thread_nap();
    }
}

static DWORD write_through_draft(const char *path, const wchar_t *target, const void *bytes,
                                 size_t size)
{
    HANDLE file = INVALID_HANDLE_VALUE;
    DWORD error = create_draft(path, &file);
    if (error) {
        return error;
    }
    error = write_and_sync(file, bytes, size);
    if (!error) {
        error = rename_open_file(file, target);
    }
    if (error) {
        FILE_DISPOSITION_INFO removal = {TRUE};
        (void)SetFileInformationByHandle(file, FileDispositionInfo, &removal, sizeof removal);
    }
    CloseHandle(file);
    return error;
}

sw_result swi_file_replace(const char *path, const void *bytes, size_t size)
{
    wchar_t target[SWI_PATH_MAX];
    DWORD error = find_full_path(path, target) ? write_through_draft(path, target, bytes, size)
                                               : ERROR_INVALID_NAME;
    if (!error) {
        return SW_OK;
    }
    fail_with_cause(SW_ERR_IO, "cannot write it", error);
    return sw_fail(SW_ERR_IO, "%s: %s", path, sw_last_error());
}

sw_result swi_file_start(const char *path, const void *bytes, size_t size, FILE **out)
{
    // A pipe, or a device such as NUL, has a full path that starts like this.
    wchar_t full[SWI_PATH_MAX];
    bool is_device = find_full_path(path, full) && wcsncmp(full, L"\\\\.\\", 4) == 0;
    *out = NULL;
    if (!is_device) {
        SWI_TRY(swi_file_replace(path, bytes, size));
    }
    FILE *file = swi_file_open(path, is_device ? "wb" : "ab");
    if (file && (!is_device || (fwrite(bytes, 1, size, file) == size && fflush(file) == 0))) {
        *out = file;
        return SW_OK;
    }
    sw_fail(SW_ERR_IO, "%s: cannot write it: %s", path, strerror(errno));
    if (file) {
        (void)fclose(file);
    }
    return SW_ERR_IO;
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
