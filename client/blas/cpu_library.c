#include "client/blas/cpu_library.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* By its own name, as libblas.so.3 may be the drop-in. */
#define DEFAULT_LIBRARY "libopenblas.so.0"

/* Nothing that is loaded here joins the global scope, so the program's LAPACK stays its own. */
#define LOAD (RTLD_LAZY | RTLD_LOCAL)

/* Tells every copy of the drop-in from other libraries. */
__attribute__((visibility("default"))) const char gpublas_drop_in[] = GPUBLAS_RELEASE;

/* Whether it is another library's, which is then kept loaded. */
static bool adopt(const void *function)
{
    Dl_info home, marked;
    void *library =
        function && dladdr(function, &home) ? dlopen(home.dli_fname, LOAD | RTLD_NOLOAD) : NULL;
    const void *marker = library ? dlsym(library, "gpublas_drop_in") : NULL;
    return library && !(marker && dladdr(marker, &marked) && marked.dli_fbase == home.dli_fbase);
}

static void *find_in(const char *path, int flags, const char *symbol)
{
    void *library = dlopen(path, flags);
    void *function = library ? dlsym(library, symbol) : NULL;
    function = adopt(function) ? function : NULL;
    if (library)
        dlclose(library);
    return function;
}

typedef struct {
    const char *own_path;
    bool is_past_own;
    int to_skip;
    char path[PATH_MAX];
} library_cursor;

static int pick_library(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size;
    library_cursor *cursor = context;
    if (cursor->is_past_own && cursor->to_skip-- == 0)
        return snprintf(cursor->path, sizeof cursor->path, "%s", info->dlpi_name) + 1;
    cursor->is_past_own |= strcmp(info->dlpi_name, cursor->own_path) == 0;
    return 0;
}

/* Python loads its modules, and with them a wheel's OpenBLAS, where RTLD_NEXT does not look. A
 * library that was loaded before this one may be forwarding to it, so those are passed over. */
static void *find_in_program(const char *symbol)
{
    static const char anchor;
    void *function = dlsym(RTLD_NEXT, symbol);
    Dl_info own;
    if (adopt(function))
        return function;
    function = NULL;
    for (int i = 0; !function && dladdr(&anchor, &own); i++) {
        /* One name at a time, since the callback may not load anything. */
        library_cursor cursor = {.own_path = own.dli_fname, .to_skip = i};
        if (!dl_iterate_phdr(pick_library, &cursor))
            break;
        function = find_in(cursor.path, LOAD | RTLD_NOLOAD, symbol);
    }
    return function;
}

static void *named_library;

static void open_named_library(void)
{
    const char *name = secure_getenv("GPUBLAS_CPU_BLAS");
    if (!name || !*name)
        return;
    named_library = dlopen(name, LOAD);
    const char *fault = !named_library ? dlerror()
                        : dlsym(named_library, "gpublas_drop_in")
                            ? "that library leads back to gpublas"
                            : NULL;
    if (fault) {
        dprintf(STDERR_FILENO, "gpublas: ignoring GPUBLAS_CPU_BLAS=%s: %s\n", name, fault);
        named_library = NULL;
    }
}

static void *find_in_named(const char *symbol)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_named_library);
    return named_library ? dlsym(named_library, symbol) : NULL;
}

static any_function *find(const char *symbol, void *(*first)(const char *),
                          void *(*second)(const char *))
{
    union {
        void *address;
        any_function *function;
    } found = {first(symbol)};
    if (!found.address)
        found.address = second(symbol);
    if (!found.address)
        found.address = find_in(DEFAULT_LIBRARY, LOAD, symbol);
    if (!found.address) {
        dprintf(STDERR_FILENO,
                "gpublas: no CPU library has %s; install OpenBLAS (Debian: libopenblas0), or set "
                "GPUBLAS_CPU_BLAS\n",
                symbol);
        abort();
    }
    dlerror(); /* the misses on the way are not the program's to find */
    return found.function;
}

any_function *cpu_library_routine(const char *symbol)
{
    return find(symbol, find_in_named, find_in_program);
}

any_function *cpu_library_handler(const char *symbol)
{
    return find(symbol, find_in_program, find_in_named);
}

any_function *cpu_library_next(const char *symbol)
{
    const union {
        void *address;
        any_function *function;
    } found = {find_in_program(symbol)};
    dlerror();
    return found.function;
}
