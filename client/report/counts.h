/* A table that counts where each routine's calls ran, why, and for how long. A process may keep one
 * for itself, and `gpublas-cli run --report` shares one with every process that it starts. The
 * counters are atomic, so any thread of any of those processes may call. */
#ifndef CLIENT_REPORT_COUNTS_H
#define CLIENT_REPORT_COUNTS_H

#include "protocol/call/status.h"

#include <stdatomic.h>

/* Says that a call was offloaded, or why it was not. */
typedef enum {
    REASON_OFFLOADED,
    REASON_SMALL,
    REASON_SLOWER,
    REASON_COLD,
    REASON_NEVER,
    REASON_EMPTY,
    REASON_ILLEGAL,
    REASON_UNKNOWN_WIDTH,
    REASON_OVERLAP,
    REASON_ROUNDING,
    REASON_OPTION,
    REASON_PARTIAL_LAPACK,
    REASON_BAD_INPUT,
    REASON_DOUBTFUL,
    REASON_NO_MEMORY,
    REASON_NO_DAEMON,
    REASON_CPU_DAEMON,
    REASON_BUSY,
    REASON_REFUSED,
    REASON_LOST,
    REASON_COUNT
} route_reason;

/* Each reason has a label for GPUBLAS_VERBOSE, and a clause that explains it in the report. */
typedef struct {
    const char *label, *clause;
} reason_words;

extern const reason_words words_for_reason[REASON_COUNT];

enum { MAX_COUNTED_ROUTINES = 672 };

/* Other processes write these texts, so a reader must not count on their final zeros. */
typedef struct {
    atomic_bool is_named;
    char name[31];
    _Atomic int64_t calls[REASON_COUNT], time_ns[REASON_COUNT];
} routine_counts;

typedef struct {
    char layout[32]; /* It tells a table that this release can share from any other file. */
    atomic_bool has_used_cpu_daemon, has_plain_python, has_failure;
    char first_failure[sizeof((failure){0}.message)];
    routine_counts routines[MAX_COUNTED_ROUTINES];
} call_counts;

/* Each routine has an index of its own, which is the same in every process. */
void counts_add(call_counts *counts, int index, const char *name, route_reason reason,
                int64_t time_ns);

/* Keeps the message, unless the table has one already. */
void counts_note_failure(call_counts *counts, const failure *cause);

int64_t counts_sum(const _Atomic int64_t by_reason[REASON_COUNT]);

/* Makes a table that lasts as long as this process, and names it in the environment. */
status counts_share(call_counts **out, failure *error);

/* Returns the table that the environment names, or NULL if there is none to be had. */
call_counts *counts_open_shared(void);

#endif
