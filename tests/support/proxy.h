/* Forwards one connection to a daemon as ssh would: the bytes pass, and descriptors do not. */
#ifndef TESTS_SUPPORT_PROXY_H
#define TESTS_SUPPORT_PROXY_H

#include "tests/support/daemon.h"

#include <pthread.h>

typedef struct {
    gpublas_handle handle;
    int listener, daemon;
    _Atomic int64_t reply_budget_bytes; /* it hangs up once this much has gone to the client */
    _Atomic int64_t request_bytes;
    pthread_t thread;
} proxy;

void proxy_connect(proxy *p, const test_daemon *d);
void proxy_close(proxy *p);

#endif
