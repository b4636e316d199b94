/* Starts real daemons for tests, each on a socket of its own. The test must end each daemon that it
 * starts, and only the test's own thread may call.
 *
 * GPUBLAS_TEST_BACKEND chooses the back end: cpu, which is the default, or cuda, which fails
 * without a GPU. With GPUBLAS_TEST_MEMCHECK, each daemon runs under a compute-sanitizer of its own,
 * because a sanitizer with several processes serves them one after another. */
#ifndef TESTS_SUPPORT_DAEMON_H
#define TESTS_SUPPORT_DAEMON_H

#include "tests/support/check.h"

#include <sys/types.h>

typedef struct {
    pid_t pid;
    pid_t child; /* the daemon, or the compute-sanitizer that runs it */
    char folder[32], socket[64];
    char tls_address[32]; /* empty unless it serves TLS */
} test_daemon;

/* Starts a daemon with these flags, which end with NULL. */
test_daemon daemon_start(const char *flag, ...);

/* These start a daemon whose back end is wrapped in tests/support/fault_backend.c. */
test_daemon daemon_start_faulty(void);
test_daemon daemon_start_faulty_with(const char *flag, const char *value);

/* This one also serves TLS, if the build has that. It sets the variables that a client needs. */
test_daemon daemon_start_faulty_with_tls(const char *flag, const char *value);

/* The CUDA back end's host code on the stand-in of tests/cuda, whichever back end is under test. */
test_daemon daemon_start_stand_in(const char *flag, const char *value);

/* Switches one of the faults in fault_backend.c, such as "hold", on or off. */
void daemon_set_fault(const test_daemon *d, const char *fault, bool on);

int64_t daemon_largest_batch(const test_daemon *d);

/* Sends a signal, unless it is 0, and returns the wait status once the daemon has ended. */
int daemon_end(test_daemon *d, int signal_number);

/* Checks that the daemon exits cleanly on SIGTERM, which includes the sanitizers' checks. */
void daemon_stop(test_daemon *d);

gpublas_handle daemon_connect(const test_daemon *d);

/* Makes the connection stage every ordinary array, through slots of this size. */
void stage_everything(gpublas_handle h, int64_t slot_bytes);

/* Makes a new connection send everything through the socket. */
void inline_everything(gpublas_handle h);

gpublas_info info_of(gpublas_handle h);
double *shared_doubles(gpublas_handle h, int64_t count, double value);
double *resident_doubles(gpublas_handle h, int64_t count, double value);

/* `start_common` and `stop_common` set up and tear down these two for a cmocka group. */
extern test_daemon common_daemon;
extern gpublas_handle common;
int start_common(void **state);
int stop_common(void **state);

#endif
