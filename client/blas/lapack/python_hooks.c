/* Defines what the Python package asks of the drop-in: the choice of a side for each function that
 * it replaces, and a row for it in the report. Any thread may call. */
#include "client/blas/call_stats.h"
#include "client/blas/lapack/model.h"
#include "client/blas/offload.h"
#include "client/blas/route.h"
#include "client/blas/settings.h"
#include "client/blas/thread_state.h"

#pragma GCC visibility push(default)

/* Returns whether to offload work that is like a call of this routine of LAPACK, such as "dgesv".
 */
bool gpublas_drop_in_would_gain(const char *routine, int64_t m, int64_t n, int64_t nrhs,
                                bool with_vectors);

/* Counts a call that was offloaded. A name must have the same index in every process. */
void gpublas_drop_in_count(int index, const char *name, int64_t time_ns);

/* Counts a call that went to NumPy, because its input or its result was not finite. */
void gpublas_drop_in_count_not_finite(int index, const char *name, int64_t time_ns);

#pragma GCC visibility pop

/* The package also saves NumPy's and SciPy's copies into column order, which one core makes. */
#define SAVED_COPY_BYTES_PER_S 2e9

static bool would_gain(const char *routine, int64_t m, int64_t n, int64_t nrhs, bool with_vectors)
{
    family_id family;
    element_type type;
    if (!routine_find(routine, &family, &type) || !family_is_lapack(&families[family]))
        return false;
    footprint f;
    const call c = lapack_model_example(family, type, m, n, nrhs, with_vectors);
    if (validate_call(&c, &f, &(failure){0}) != STATUS_OK)
        return false;
    const workload w = workload_of(&c, &f);
    return lapack_model_route(&c, &f, (w.up_bytes + w.down_bytes) / SAVED_COPY_BYTES_PER_S) ==
           REASON_OFFLOADED;
}

bool gpublas_drop_in_would_gain(const char *routine, int64_t m, int64_t n, int64_t nrhs,
                                bool with_vectors)
{
    thread_state thread;
    thread_enter(&thread);
    route_start();
    device_rates unused;
    const bool gains = settings.offload == OFFLOAD_ALWAYS
                           ? offload_ask_rates(&unused) == REASON_OFFLOADED
                           : settings.offload == OFFLOAD_AUTO && thread.rounds_to_nearest &&
                                 would_gain(routine, m, n, nrhs, with_vectors);
    thread_leave(&thread);
    return gains;
}

void gpublas_drop_in_count(int index, const char *name, int64_t time_ns)
{
    route_start();
    call_stats_count_replacement(index, name, REASON_OFFLOADED, time_ns);
}

void gpublas_drop_in_count_not_finite(int index, const char *name, int64_t time_ns)
{
    route_start();
    call_stats_count_replacement(index, name, REASON_BAD_INPUT, time_ns);
}
