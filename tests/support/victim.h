/* A process that makes calls in a loop, by one of the paths that a call can take, while a test
 * ends its calls early. It checks every outcome against the promises of docs/c-api.md:
 *
 * - A call that reports success is exactly right.
 * - A refused call has changed nothing, and the calls that were queued behind it have not run.
 * - After a lost connection, each element of an ordinary output has its old or its final value.
 * - A new resident buffer is all zeros.
 * - The drop-in is always right, in BLAS and in LAPACK. */
#ifndef TESTS_SUPPORT_VICTIM_H
#define TESTS_SUPPORT_VICTIM_H

#include "tests/support/daemon.h"
#include "tests/support/rng.h"

#include <stdatomic.h>

enum { PATH_COUNT = HAS_TLS ? 17 : 14 }; /* The last three paths go over TLS. */

/* This lives in memory that the victim shares with the test. */
typedef struct {
    pid_t pid;
    const char *path_name;
    bool is_drop_in;
    atomic_int rounds;     /* how often it has been through its loop */
    atomic_int last_round; /* it stops after this one, unless its connection ends first */
    atomic_int failures;   /* how many failures it has been told of */
    atomic_bool has_ended;
    char message[512]; /* the last failure's */
} victim;

/* Path 0 is the library's, with blocking calls. The victim answers SIGUSR1 by shutting down its
 * socket, as a broken link would. */
victim *victim_start(const test_daemon *d, int path, rng *choices);

/* Waits for it to end, fails the test if it saw a promise broken, and returns its last state. */
victim victim_finish(victim *v);

#endif
