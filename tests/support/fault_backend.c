/* The back end under test, with faults that files in the working directory switch on:
 *   hold     no work is seen to finish
 *   fail     the device fails
 *   refuse   one step in eight is refused as unsupported, and is not queued
 *   error    one step in eight gives an error that is not sticky, whether it was queued or not
 *   lacking  it says that it cannot do gemv
 *   freeze   the executor does not come back from the back end
 *   scarce   allocations over 256 KiB fail, as if other programs had the memory
 *   skew     alpha is a thousandth too large, other than in a batch
 *   skew_convert  a conversion of doubles leaves its first element twice too large
 *   idle     steps do nothing and end at once, so a daemon that starts now measures enormous
 *            rates, however busy the machine is
 *   boast    if it is there at the start, even the CPU back end says that it is a GPU
 * The file `batch` there is as long as the largest batch so far. fault_solver.h has more. */
#include "server/backend/cpu/cpu.h"
#include "tests/support/fault_solver.h"
#include "tests/support/rng.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The real back end's instance stays in use, with these functions in place of its own. */
static backend_ops real, faulty;

static status faulty_supports(backend *self, const primitive *p, failure *error)
{
    if (p->op == OP_GEMV && is_on("lacking"))
        return fail(error, STATUS_UNSUPPORTED, "an injected lack");
    return real.supports(self, p, error);
}

static status faulty_alloc(backend *self, int64_t bytes, char **memory, failure *error)
{
    if (bytes > 256 * KIB && is_on("scarce"))
        return fail(error, STATUS_NO_MEMORY, "an injected shortage");
    return real.alloc(self, bytes, memory, error);
}

typedef struct {
    backend_stream *stream;
    int64_t seen, idle; /* the real events that were done, and those that were never queued */
} event_counts;

static event_counts *counts_of(backend_stream *stream)
{
    static event_counts all[16];
    event_counts *found = all;
    while (found->stream && found->stream != stream)
        found++;
    found->stream = stream;
    return found;
}

static status faulty_record_event(backend *self, backend_stream *stream, failure *error)
{
    if (!is_on("idle"))
        return real.record_event(self, stream, error);
    counts_of(stream)->idle++;
    return STATUS_OK;
}

static status faulty_events_done(backend *self, backend_stream *stream, int64_t *count,
                                 failure *error)
{
    event_counts *counts = counts_of(stream);
    const status result =
        is_on("hold") ? STATUS_OK : real.events_done(self, stream, &counts->seen, error);
    *count = counts->seen + counts->idle;
    return result;
}

/* Chooses how a step fails, and whether the real back end gets it all the same. */
static status choose_result(bool *is_queued, failure *error)
{
    static rng choices = {{1}};
    const status fault = is_on("refuse")  ? STATUS_UNSUPPORTED
                         : is_on("error") ? STATUS_SYSTEM
                                          : STATUS_OK;
    const status result = fault != STATUS_OK && rng_one_in(&choices, 8) ? fault : STATUS_OK;
    *is_queued = result == STATUS_OK || (result == STATUS_SYSTEM && rng_one_in(&choices, 2));
    if (result != STATUS_OK)
        failure_set(error, result, "", "an injected launch error");
    return result;
}

static status faulty_copy(backend *self, backend_stream *stream, const strided_copy *copy,
                          failure *error)
{
    if (is_on("idle"))
        return STATUS_OK;
    bool is_queued;
    const status result = choose_result(&is_queued, error);
    return is_queued && real.copy(self, stream, copy, error) != STATUS_OK ? error->code : result;
}

static status faulty_run(backend *self, backend_stream *stream, const primitive *p, failure *error)
{
    if (is_on("idle"))
        return STATUS_OK;
    primitive skewed = *p;
    skewed.alpha.re *= is_on("skew") ? 1.001 : 1;
    bool is_queued;
    const status result = choose_result(&is_queued, error);
    if (is_queued && real.run(self, stream, &skewed, error) != STATUS_OK)
        return error->code;
    if (p->op != OP_CONVERT || !is_on("skew_convert"))
        return result;
    const primitive twice = {.op = OP_SCALE_REAL,
                             .type = TYPE_F64,
                             .m = 1,
                             .n = 1,
                             .alpha.re = 2,
                             .arrays = {p->arrays[2]},
                             .strides = {1}};
    return real.run(self, stream, &twice, error);
}

/* A fault hits either the batch's first half or its second. */
static status faulty_run_batch(backend *self, backend_stream *stream, const primitive *items,
                               int count, status *results, failure *error)
{
    static int largest, faults;
    const int file = count > largest ? creat("batch", 0600) : -1;
    if (file >= 0 && ftruncate(file, count) == 0)
        largest = count;
    if (file >= 0)
        close(file);
    bool is_queued;
    const status result = choose_result(&is_queued, error);
    if (result == STATUS_OK)
        return real.run_batch(self, stream, items, count, results, error);
    const int spared = count / 2, first = ++faults % 2 ? 0 : count - spared;
    for (int i = 0; i < count; i++)
        results[i] = i >= first && i < first + spared ? STATUS_OK : result;
    real.run_batch(self, stream, items + first, spared, results + first, error);
    return result;
}

static status faulty_solver_stream_open(backend *self, solver_stream **stream, failure *error)
{
    if (real.solver_stream_open(self, stream, error) != STATUS_OK)
        return error->code;
    fault_solver_wrap(stream);
    return STATUS_OK;
}

static status faulty_check(backend *self, failure *error)
{
    while (is_on("freeze"))
        usleep(10000);
    if (is_on("fail"))
        return fail(error, STATUS_DEVICE, "the device failed while testing: an injected fault");
    return real.check(self, error);
}

__attribute__((visibility("default"))) backend_open BACKEND_ENTRY;

status BACKEND_ENTRY(int device_index, backend **opened, failure *error)
{
    union {
        backend_open *open;
        void *symbol;
    } entry = {cpu_backend_open};
    const char *name = getenv("GPUBLAS_TEST_BACKEND");
    if (name && strcmp(name, "cuda") == 0) {
        void *module = dlopen(BUILD_FOLDER "/lib/gpublas/backend-cuda.so", RTLD_NOW);
        entry.symbol = module ? dlsym(module, BACKEND_ENTRY_NAME) : NULL;
    }
    if (!entry.symbol)
        return fail(error, STATUS_SYSTEM, "there is no CUDA module");
    if (entry.open(device_index, opened, error) != STATUS_OK)
        return error->code;
    if (is_on("boast"))
        strcpy((*opened)->info.backend, "cuda");
    faulty = real = *(*opened)->ops;
    faulty.supports = faulty_supports;
    faulty.alloc = faulty_alloc;
    faulty.record_event = faulty_record_event;
    faulty.events_done = faulty_events_done;
    faulty.copy = faulty_copy;
    faulty.run = faulty_run;
    faulty.run_batch = faulty_run_batch;
    faulty.solver_stream_open = faulty_solver_stream_open;
    faulty.check = faulty_check;
    (*opened)->ops = &faulty;
    return STATUS_OK;
}
