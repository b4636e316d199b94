/* Counts where each call ran and why: in this process for GPUBLAS_VERBOSE and gpublas-mpi, and in
 * the shared table of `gpublas-cli run --report`. The counters are static, and any thread may
 * call. */
#ifndef CLIENT_BLAS_CALL_STATS_H
#define CLIENT_BLAS_CALL_STATS_H

#include "client/blas/entry.h"
#include "client/report/counts.h"
#include "protocol/call/call.h"

/* Call this once, before the others. It returns whether there is a shared table to count in. */
bool call_stats_init(void);

void call_stats_count(const entry *e, route_reason reason, int64_t time_ns);

/* Counts a call of one of the Python package's functions. */
void call_stats_count_replacement(int index, const char *name, route_reason reason,
                                  int64_t time_ns);

/* Prints one line on standard error about a call of this entry, which was offloaded as `c`. */
void call_stats_log_offload(const entry *e, const call *c, int64_t elapsed_us);

/* Prints this process's counts, unless there are none, and the connection's last failure. */
void call_stats_report(void);

/* Resets the counts, so that a forked child reports only its own calls. */
void call_stats_clear(void);

/* Returns how many calls of all routines this process has counted with this reason. */
int64_t call_stats_total(route_reason reason);

#endif
