#include "client/blas/call_stats.h"

#include "client/blas/cpu_library.h"
#include "client/blas/daemon_link.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The rows of the Python package's replacements follow those of the entries. */
enum { FIRST_REPLACEMENT = (FAMILY_COUNT + MAX_LAPACK_VARIANTS) * PRECISION_COUNT };
_Static_assert(FIRST_REPLACEMENT + 65 <= MAX_COUNTED_ROUTINES, "every routine has a row");

static call_counts own, *shared;
static atomic_bool has_counted;

/* A line is written with one system call, so that the lines of several processes do not mix. It
 * bypasses stderr's stream, which belongs to the program. */
typedef struct {
    char text[1024];
} line;

__attribute__((format(printf, 2, 3))) static void append(line *l, const char *format, ...)
{
    const size_t length = strlen(l->text);
    va_list values;
    va_start(values, format);
    vsnprintf(l->text + length, sizeof l->text - length, format, values);
    va_end(values);
}

static void print(const line *l)
{
    dprintf(STDERR_FILENO, "gpublas[%d]: %s\n", (int)getpid(), l->text);
}

bool call_stats_init(void)
{
    shared = counts_open_shared();
    if (shared && !secure_getenv("GPUBLAS_ACCELERATED") && cpu_library_local("", "Py_Initialize"))
        shared->has_plain_python = true;
    return shared;
}

static const char *name_of(const entry *e)
{
    return e->form == FORM_LAPACK ? e->lapack_name : reference_name(entry_family(e), e->type);
}

/* LAPACK's entries follow the families, since several of them may be served by one family. */
static int index_of(const entry *e)
{
    return (e->form == FORM_LAPACK ? FAMILY_COUNT + e->variant : e->family) * PRECISION_COUNT +
           e->type;
}

static void count(int index, const char *name, route_reason reason, int64_t time_ns)
{
    if (!has_counted)
        has_counted = true;
    counts_add(&own, index, name, reason, time_ns);
    if (!shared)
        return;
    counts_add(shared, index, name, reason, time_ns);
    if (reason == REASON_OFFLOADED && !daemon_link_had_gpu())
        shared->has_used_cpu_daemon = true;
    if (reason == REASON_NO_DAEMON || reason == REASON_REFUSED || reason == REASON_LOST) {
        const failure last = daemon_link_last_failure();
        counts_note_failure(shared, &last);
    }
}

void call_stats_count(const entry *e, route_reason reason, int64_t time_ns)
{
    count(index_of(e), name_of(e), reason, time_ns);
}

void call_stats_count_replacement(int index, const char *name, route_reason reason, int64_t time_ns)
{
    if (index >= 0 && index < MAX_COUNTED_ROUTINES - FIRST_REPLACEMENT)
        count(FIRST_REPLACEMENT + index, name, reason, time_ns);
}

void call_stats_log_offload(const entry *e, const call *c, int64_t elapsed_us)
{
    line l = {""};
    append(&l, "offloaded %s", name_of(e));
    for (const arg_spec *arg = call_family(c)->args; arg->kind != ARG_END; arg++)
        if (arg->kind == ARG_SIZE)
            append(&l, " %s=%" PRId64, arg->name, c->params[arg->index]);
    append(&l, " in %" PRId64 " us", elapsed_us);
    print(&l);
}

static void report_routine(const routine_counts *row)
{
    line l = {""};
    append(&l, "  %s: %" PRId64 " calls, %" PRId64 " offloaded", row->name, counts_sum(row->calls),
           row->calls[REASON_OFFLOADED]);
    for (int reason = REASON_OFFLOADED + 1; reason < REASON_COUNT; reason++)
        if (row->calls[reason] > 0)
            append(&l, "; %s: %" PRId64, words_for_reason[reason].label, row->calls[reason]);
    print(&l);
}

void call_stats_report(void)
{
    if (!has_counted)
        return;
    int64_t calls = 0;
    for (int i = 0; i < MAX_COUNTED_ROUTINES; i++)
        calls += counts_sum(own.routines[i].calls);
    line l = {""};
    append(&l, "%" PRId64 " calls, %" PRId64 " offloaded", calls,
           call_stats_total(REASON_OFFLOADED));
    print(&l);
    for (int i = 0; i < MAX_COUNTED_ROUTINES; i++)
        if (counts_sum(own.routines[i].calls) > 0)
            report_routine(&own.routines[i]);
    const failure last = daemon_link_last_failure();
    if (last.code != STATUS_OK) {
        l = (line){""};
        append(&l, "  last failure: %s", last.message);
        print(&l);
    }
}

int64_t call_stats_total(route_reason reason)
{
    int64_t sum = 0;
    for (int i = 0; i < MAX_COUNTED_ROUTINES; i++)
        sum += own.routines[i].calls[reason];
    return sum;
}

void call_stats_clear(void)
{
    if (atomic_exchange(&has_counted, false))
        memset(&own, 0, sizeof own);
}
