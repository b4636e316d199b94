#include "protocol/os/gnutls_library.h"

#include "protocol/call/numbers.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

gnutls_functions gnutls;
static failure load_failure;

#define GNUTLS_ROW(name) {"gnutls_" #name, &gnutls.name},

static void load(void)
{
    static const struct {
        const char *name;
        void *pointer;
    } symbols[] = {{"gnutls_free", &gnutls.free}, GNUTLS_FUNCTIONS(GNUTLS_ROW)};
    void *library = dlopen("libgnutls.so.30", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    void *symbol = library;
    for (int i = 0; symbol && i < COUNT_OF(symbols); i++) {
        symbol = dlsym(library, symbols[i].name);
        memcpy(symbols[i].pointer, &symbol, sizeof symbol);
    }
    if (!symbol)
        failure_set(&load_failure, STATUS_UNSUPPORTED, "",
                    "TLS needs GnuTLS, which is libgnutls30 on Debian: %s", dlerror());
}

status gnutls_library_load(failure *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (load_failure.code != STATUS_OK)
        *error = load_failure;
    return load_failure.code;
}
