#include "client/blas/daemon_link.h"

#include "client/lib/discover.h"
#include "client/lib/dispatch.h"
#include "client/lib/memory.h"
#include "protocol/os/backoff.h"
#include "protocol/os/machine_limits.h"

#include <string.h>
#include <sys/socket.h>

enum {
    FIRST_BACKOFF_US = 250000,
    LONGEST_BACKOFF_US = 30000000,
    /* A daemon answers `hello` at once, however busy it is. Each attempt on a hung one costs this
     * long. */
    HELLO_TIMEOUT_MS = 1000,
};

static bool forced;
static client_options options;
static failure options_fault;

static pthread_mutex_t link_lock = PTHREAD_MUTEX_INITIALIZER;

/* This records the call that is using the socket, so that another thread can cancel it. */
static struct {
    pthread_mutex_t lock;
    const atomic_bool *is_cancelled;
    int socket;
} running = {.lock = PTHREAD_MUTEX_INITIALIZER};

static struct {
    connection *connection;
    bool has_served;
    int64_t backoff_us;
    _Atomic int64_t retry_at_us;
    _Atomic route_reason backoff_reason;
    failure last_failure;
} state;

/* Closing a connection unmaps its shared arrays, so a lost connection stays open until the last of
 * them has been unshared. */
static struct {
    connection *owner;
    int count;
} arrays;

static _Atomic int64_t warm_until_us;
static _Atomic bool had_gpu;

int daemon_link_init(bool is_forced)
{
    forced = is_forced;
    options_read(NULL, &options, &options_fault);
    return options_copy_threads(&options).usual;
}

static void disconnect(void)
{
    connection *c = state.connection;
    state.connection = NULL;
    warm_until_us = 0;
    if (c && c != arrays.owner)
        connection_close(c);
}

static route_reason back_off(route_reason reason)
{
    disconnect();
    state.backoff_us = reason == REASON_CPU_DAEMON
                           ? LONGEST_BACKOFF_US
                           : clamp64(2 * state.backoff_us, FIRST_BACKOFF_US, LONGEST_BACKOFF_US);
    state.backoff_reason = reason;
    state.retry_at_us = clock_us() + state.backoff_us;
    return reason;
}

static route_reason connect_now(void)
{
    client_options for_hello = options;
    if (!forced && (options.timeout_ms == 0 || options.timeout_ms > HELLO_TIMEOUT_MS))
        for_hello.timeout_ms = HELLO_TIMEOUT_MS;
    failure error = options_fault;
    if (error.code != STATUS_OK ||
        discover_and_connect(NULL, &for_hello, &state.connection, &error) != STATUS_OK) {
        state.last_failure = error;
        return back_off(REASON_NO_DAEMON);
    }
    state.connection->requests.transport.timeout_ms = options.timeout_ms;
    state.has_served = false;
    had_gpu = strcmp(state.connection->hello.device.backend, "cpu") != 0;
    return had_gpu || forced ? REASON_OFFLOADED : back_off(REASON_CPU_DAEMON);
}

route_reason daemon_link_backoff_reason(void)
{
    return clock_us() < state.retry_at_us ? state.backoff_reason : REASON_OFFLOADED;
}

route_reason daemon_link_enter(int64_t max_wait_us)
{
    if (forced ? pthread_mutex_lock(&link_lock) != 0 : !lock_within(&link_lock, max_wait_us))
        return REASON_BUSY;
    route_reason result = daemon_link_backoff_reason();
    if (result == REASON_OFFLOADED && !state.connection)
        result = connect_now();
    if (result != REASON_OFFLOADED)
        daemon_link_leave();
    return result;
}

void daemon_link_leave(void)
{
    pthread_mutex_unlock(&link_lock);
}

device_rates daemon_link_rates(void)
{
    return state.connection->hello.rates;
}

/* Returns false if the call has been cancelled already. */
static bool set_running(const atomic_bool *is_cancelled)
{
    pthread_mutex_lock(&running.lock);
    running.is_cancelled = is_cancelled;
    running.socket = state.connection->requests.transport.channel.socket;
    pthread_mutex_unlock(&running.lock);
    return is_cancelled && !*is_cancelled;
}

void daemon_link_cancel(atomic_bool *is_cancelled)
{
    *is_cancelled = true;
    pthread_mutex_lock(&running.lock);
    if (running.is_cancelled == is_cancelled)
        shutdown(running.socket, SHUT_RDWR);
    pthread_mutex_unlock(&running.lock);
}

static status send_call(const call *c, const void *const scalars[SCALAR_COUNT],
                        output_record *record, const atomic_bool *is_cancelled)
{
    failure error;
    status result = connection_enter(state.connection, &error);
    if (result == STATUS_OK) {
        transport *t = &state.connection->requests.transport;
        transport_check_descriptor(t); /* Cancelling must not shut down a socket of the program. */
        result = transport_is_dead(t) || set_running(is_cancelled)
                     ? dispatch_call(state.connection, c, scalars, false, record, &error)
                     : STATUS_LOST;
        set_running(NULL);
        connection_leave(state.connection);
    }
    if (result != STATUS_OK && !*is_cancelled)
        state.last_failure = error;
    return result;
}

route_reason daemon_link_call(const call *c, const void *const scalars[SCALAR_COUNT],
                              output_record *record, const atomic_bool *is_cancelled)
{
    status result = send_call(c, scalars, record, is_cancelled);
    /* The daemon may have been restarted since the last call, or the program may have closed the
     * socket. Neither is a reason to back off, and nor is a cancelled call. */
    if (result == STATUS_LOST && state.has_served && record->count == 0 && !*is_cancelled) {
        disconnect();
        if (connect_now() != REASON_OFFLOADED)
            return REASON_LOST;
        result = send_call(c, scalars, record, is_cancelled);
    }
    if (*is_cancelled) {
        disconnect();
        return REASON_LOST;
    }
    if (status_is_fatal(result)) {
        back_off(REASON_NO_DAEMON);
        return REASON_LOST;
    }
    state.has_served = true;
    /* The call has passed the same validator here, so only its data can be illegal. */
    if (result != STATUS_OK)
        return result == STATUS_ARGUMENT   ? REASON_BAD_INPUT
               : result == STATUS_ACCURACY ? REASON_DOUBTFUL
                                           : REASON_REFUSED;
    state.backoff_us = 0;
    warm_until_us = clock_us() + SLOTS_IDLE_MS * INT64_C(1000);
    return REASON_OFFLOADED;
}

/* The limit on size lets each rank have two such arrays, and still leaves half of the quota for the
 * slots. */
char *daemon_link_share(int64_t bytes)
{
    if (daemon_link_enter(0) != REASON_OFFLOADED)
        return NULL;
    connection *c = state.connection;
    void *array = NULL;
    failure ignored; /* If the failure is fatal, the next call meets it again. */
    if ((!arrays.owner || arrays.owner == c) &&
        bytes <= c->hello.pinned_quota_bytes / (4 * machine_rank_count()) &&
        connection_enter(c, &ignored) == STATUS_OK) {
        if (memory_alloc_host(c, bytes, &array, &ignored) == STATUS_OK) {
            arrays.owner = c;
            arrays.count++;
        }
        connection_leave(c);
    }
    daemon_link_leave();
    return array;
}

void daemon_link_unshare(const char *array)
{
    pthread_mutex_lock(&link_lock);
    connection *c = arrays.owner;
    failure ignored;
    if (connection_enter(c, &ignored) == STATUS_OK) {
        memory_free(c, array, false, &ignored);
        connection_leave(c);
    }
    if (--arrays.count == 0)
        arrays.owner = NULL;
    if (!arrays.owner && c != state.connection)
        connection_close(c);
    daemon_link_leave();
}

bool daemon_link_has_stale_arrays(void)
{
    if (pthread_mutex_trylock(&link_lock) != 0)
        return false;
    const bool are_stale = arrays.owner && arrays.owner != state.connection;
    daemon_link_leave();
    return are_stale;
}

bool daemon_link_is_cold(void)
{
    return clock_us() > warm_until_us;
}

bool daemon_link_had_gpu(void)
{
    return had_gpu;
}

failure daemon_link_last_failure(void)
{
    failure last = {.code = STATUS_OK};
    if (pthread_mutex_trylock(&link_lock) == 0) {
        last = state.last_failure;
        daemon_link_leave();
    }
    return last;
}

/* Another thread of the parent may have been in the middle of a call, so its connection is not even
 * freed. */
void daemon_link_reset_after_fork(void)
{
    link_lock = running.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    running.is_cancelled = NULL;
    state.connection = NULL;
    state.last_failure.code = STATUS_OK;
    warm_until_us = 0;
}
