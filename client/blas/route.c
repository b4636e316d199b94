#include "client/blas/route.h"

#include "client/blas/cpu_library.h"
#include "client/blas/uplink.h"
#include "protocol/allowance.h"
#include "protocol/backoff.h"

#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OFFLOAD_AUTO, OFFLOAD_ALWAYS, OFFLOAD_NEVER };
enum { SILENT, REPORTS, LOGS };

static pthread_once_t started = PTHREAD_ONCE_INIT;
static int offload, verbosity;

static pthread_mutex_t forecasts_lock = PTHREAD_MUTEX_INITIALIZER;
static forecaster forecasts;

/* The CPU library's calls to its own exported names come here too, and stay with it. */
static _Thread_local bool is_in_cpu_library;

/* The program's, while ours are in force. */
typedef struct {
    int error_number, cancellation;
    bool rounds_to_nearest;
    fenv_t arithmetic;
} thread_state;

static thread_state thread_enter(void)
{
    thread_state saved = {.error_number = errno, .rounds_to_nearest = fegetround() == FE_TONEAREST};
    feholdexcept(&saved.arithmetic);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &saved.cancellation);
    return saved;
}

static void thread_leave(const thread_state *saved)
{
    pthread_setcancelstate(saved->cancellation, NULL);
    fesetenv(&saved->arithmetic);
    errno = saved->error_number;
}

static void lock_forecasts(void)
{
    pthread_mutex_lock(&forecasts_lock);
}

static void unlock_forecasts(void)
{
    pthread_mutex_unlock(&forecasts_lock);
}

static void after_fork_in_child(void)
{
    unlock_forecasts();
    uplink_forget();
    tally_clear();
}

/* The index of the variable's value among three, of which the first is the default. */
static int setting(const char *variable, const char *const words[3])
{
    const char *value = secure_getenv(variable);
    for (int i = 0; i < 3; i++)
        if (!value || !*value || strcmp(value, words[i]) == 0)
            return i;
    dprintf(STDERR_FILENO, "gpublas: ignoring %s=%s, which must be %s, %s or %s\n", variable, value,
            words[0], words[1], words[2]);
    return 0;
}

static void start(void)
{
    offload = setting("GPUBLAS_OFFLOAD", (const char *[]){"auto", "always", "never"});
    verbosity = setting("GPUBLAS_VERBOSE", (const char *[]){"0", "1", "2"});
    forecasts.cores = (int)usable_cores();
    forecasts.copy_threads = uplink_init(offload == OFFLOAD_ALWAYS);
    pthread_atfork(lock_forecasts, unlock_forecasts, after_fork_in_child);
}

__attribute__((destructor)) static void report_at_exit(void)
{
    if (verbosity != SILENT) {
        const failure last = uplink_last_failure();
        tally_report(&last);
    }
}

/* With the daemon's rates, once the caller has those. */
static double gain_s(const workload *w, const device_rates *rates)
{
    lock_forecasts();
    if (rates)
        forecasts.gpu = *rates;
    const double gain = forecast_gain_s(&forecasts, w, uplink_is_cold());
    unlock_forecasts();
    return gain;
}

static fate send_if_it_pays(passage *way, const void *const scalars[SCALAR_COUNT])
{
    const device_rates rates = uplink_rates();
    if (offload == OFFLOAD_AUTO && gain_s(&way->workload, &rates) == 0)
        return FATE_SLOWER;
    if (!recovery_reserve(&way->recovery, &way->footprint))
        return FATE_REFUSED;
    return uplink_call(&way->call, scalars, &way->recovery.record);
}

/* A thread waits for its turn only as long as the daemon would still be faster. */
static fate try_daemon(passage *way, const void *const scalars[SCALAR_COUNT])
{
    const double patience_s = offload == OFFLOAD_AUTO ? gain_s(&way->workload, NULL) : 0;
    if (offload == OFFLOAD_AUTO && patience_s == 0)
        return FATE_SLOWER;
    const bool was_cold = uplink_is_cold();
    const int64_t start_us = clock_us();
    fate result = uplink_enter((int64_t)(patience_s * 1e6));
    if (result == FATE_OFFLOADED) {
        result = send_if_it_pays(way, scalars);
        uplink_leave();
    }
    const int64_t elapsed_us = clock_us() - start_us;
    if (offload == OFFLOAD_AUTO && (result == FATE_OFFLOADED || result == FATE_BUSY)) {
        /* A wait in vain counts double, as the call has yet to run. */
        lock_forecasts();
        forecast_learn_gpu(&forecasts, &way->workload,
                           (double)elapsed_us / 1e6 * (result == FATE_BUSY ? 2 : 1), was_cold);
        unlock_forecasts();
    }
    if (result == FATE_OFFLOADED && verbosity == LOGS)
        tally_log_offload(&way->call, elapsed_us);
    return result;
}

static bool overlaps(const passage *way)
{
    uint64_t starts[MAX_OPERANDS];
    for (int i = 0; i < MAX_OPERANDS; i++)
        starts[i] = (uintptr_t)way->call.operands[i].pointer;
    failure ignored;
    return validate_overlap(&way->call, &way->footprint, starts, &ignored) != STATUS_OK;
}

static fate decide(const entry *e, const void *const arguments[], const thread_state *thread,
                   passage *way, const arg_spec **illegal)
{
    const void *scalars[SCALAR_COUNT] = {NULL};
    failure error;
    way->call = convention_read(e, arguments, scalars);
    if (validate_call(&way->call, &way->footprint, &error) != STATUS_OK) {
        *illegal = convention_illegal_argument(&way->call, &error);
        return FATE_ILLEGAL;
    }
    if (offload == OFFLOAD_NEVER)
        return FATE_NEVER;
    if (way->footprint.effect == EFFECT_NONE)
        return FATE_EMPTY;
    way->workload = workload_of(&way->call, &way->footprint);
    if (offload == OFFLOAD_AUTO && way->workload.flops == 0)
        return FATE_SMALL;
    if (!thread->rounds_to_nearest)
        return FATE_ROUNDING;
    return overlaps(way) ? FATE_OVERLAP : try_daemon(way, scalars);
}

static any_function *cpu_function(entry *e)
{
    if (!e->cpu)
        e->cpu = cpu_library_routine(e->symbol);
    if (!e->straight && offload != OFFLOAD_ALWAYS && verbosity == SILENT)
        e->straight = e->cpu;
    return e->cpu;
}

bool route_begin(entry *e, bool is_plain, const void *const arguments[], passage *way)
{
    const thread_state thread = thread_enter();
    pthread_once(&started, start);
    *way = (passage){0};
    const arg_spec *illegal = NULL;
    fate f = offload == OFFLOAD_NEVER ? FATE_NEVER : FATE_SMALL;
    if (!is_in_cpu_library && (!is_plain || offload == OFFLOAD_ALWAYS))
        f = decide(e, arguments, &thread, way, &illegal);
    if (!is_in_cpu_library && (verbosity != SILENT || offload == OFFLOAD_ALWAYS))
        tally_count(e->family, e->type, f);

    /* A wheel's library has a handler of its own, under a name of its own. */
    const bool reports = illegal && e->has_reference_name;
    const bool is_local =
        f != FATE_OFFLOADED && !(f == FATE_EMPTY && offload == OFFLOAD_ALWAYS) && !reports;
    if (f == FATE_OFFLOADED) {
        convention_finish(e, &way->call, &way->footprint);
        recovery_release(&way->recovery);
    } else if (is_local) {
        way->cpu = cpu_function(e);
        recovery_put_aside(&way->recovery, &way->call, &way->footprint);
        /* From an illegal call the CPU library may never return. */
        way->is_routed = !is_in_cpu_library && f != FATE_ILLEGAL;
        is_in_cpu_library |= way->is_routed;
        way->start_us = clock_us();
    }
    thread_leave(&thread);
    if (reports)
        convention_report(e, &way->call, illegal);
    return is_local;
}

void route_end(passage *way)
{
    const thread_state thread = thread_enter();
    is_in_cpu_library = false;
    if (way->workload.flops > 0) {
        lock_forecasts();
        forecast_learn_cpu(&forecasts, &way->workload, (double)(clock_us() - way->start_us) / 1e6);
        unlock_forecasts();
    }
    recovery_put_back(&way->recovery, &way->call, &way->footprint);
    recovery_release(&way->recovery);
    thread_leave(&thread);
}

bool route_would_offload(void)
{
    const thread_state thread = thread_enter();
    pthread_once(&started, start);
    const fate f = offload == OFFLOAD_AUTO ? uplink_enter(0) : FATE_NEVER;
    if (f == FATE_OFFLOADED)
        uplink_leave();
    thread_leave(&thread);
    return offload == OFFLOAD_ALWAYS || f == FATE_OFFLOADED || f == FATE_BUSY;
}

int route_copy_threads(void)
{
    pthread_once(&started, start);
    return forecasts.copy_threads;
}
