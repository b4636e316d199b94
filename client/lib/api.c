/* The hand-written part of gpublas.h: checks on handles and pointers, the connection's lock, and
 * each thread's last failure. */
#include "client/lib/api.h"

#include "client/lib/discover.h"
#include "client/lib/dispatch.h"
#include "client/lib/memory.h"
#include "client/lib/named_matrices.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static _Thread_local failure last_failure;

/* The functions here fill in a local `failure` first, so that one from which the library recovered
 * does not replace the thread's last. */
static gpublas_status report(status result, const failure *error)
{
    if (result != STATUS_OK)
        last_failure = *error;
    return (gpublas_status)result;
}

static gpublas_status report_null(const char *name)
{
    return (gpublas_status)fail_argument(&last_failure, STATUS_ARGUMENT, name, "%s is NULL", name);
}

static gpublas_status enter(gpublas_handle h)
{
    return h ? (gpublas_status)connection_enter(h->connection, &last_failure) : report_null("h");
}

static gpublas_status leave(gpublas_handle h, status result, const failure *error)
{
    connection_leave(h->connection);
    return report(result, error);
}

const char *gpublas_version(void)
{
    return GPUBLAS_RELEASE;
}

const char *gpublas_strerror(gpublas_status code)
{
    return (unsigned)code < STATUS_COUNT ? status_table[code].meaning : "unknown status";
}

const char *gpublas_last_error(void)
{
    return last_failure.message;
}

const char *gpublas_last_error_argument(void)
{
    return last_failure.argument;
}

gpublas_status gpublas_connect(const char *address, gpublas_handle *h)
{
    return gpublas_connect_with(address, NULL, h);
}

gpublas_status gpublas_connect_with(const char *address, const char *const *options,
                                    gpublas_handle *h)
{
    if (!h)
        return report_null("h");
    failure error;
    client_options chosen;
    connection *c = NULL;
    status result = options_read(options, &chosen, &error);
    if (result == STATUS_OK)
        result = discover_and_connect(address, &chosen, &c, &error);
    *h = c ? &c->blocking : NULL;
    return report(result, &error);
}

gpublas_status gpublas_close(gpublas_handle h)
{
    if (!h)
        return GPUBLAS_OK;
    const gpublas_status result = h->connection->is_inherited ? GPUBLAS_OK : gpublas_wait(h);
    if (!h->queues)
        connection_close(h->connection);
    return result;
}

void gpublas_cancel(gpublas_handle h)
{
    if (h)
        transport_shut_down(&h->connection->requests.transport);
}

gpublas_handle gpublas_async(gpublas_handle h)
{
    return h ? &h->connection->queueing : NULL;
}

gpublas_status gpublas_wait(gpublas_handle h)
{
    failure error;
    const gpublas_status entered = enter(h);
    return entered ? entered
                   : leave(h, request_queue_sync(&h->connection->requests, &error), &error);
}

int gpublas_fd(gpublas_handle h)
{
    if (enter(h) != GPUBLAS_OK)
        return -1;
    failure error;
    connection *c = h->connection;
    const status result = completion_fd_start(&c->completion_fd, &c->requests, &c->lock, &error);
    return leave(h, result, &error) == GPUBLAS_OK ? c->completion_fd.fd : -1;
}

static void fill_info(gpublas_info *out, const connection *c)
{
    const daemon_info *from = &c->requests.answer.info;
    gpublas_info info = {.size = out->size,
                         .protocol_version = (int32_t)from->version,
                         .compute_major = (int32_t)from->device.compute_major,
                         .compute_minor = (int32_t)from->device.compute_minor,
                         .memory_bytes = from->device.memory_bytes,
                         .quota_bytes = from->device_quota_bytes,
                         .used_bytes = from->device_used_bytes,
                         .resident_quota_bytes = from->resident_quota_bytes,
                         .pinned_quota_bytes = from->pinned_quota_bytes,
                         .pinned_used_bytes = from->pinned_used_bytes,
                         .inline_quota_bytes = from->inline_quota_bytes,
                         .inline_used_bytes = from->inline_used_bytes,
                         .upload_bytes_per_s = from->rates.upload_bytes,
                         .download_bytes_per_s = from->rates.download_bytes,
                         .sgemm_flops_per_s = from->rates.sgemm_flops,
                         .dgemm_flops_per_s = from->rates.dgemm_flops,
                         .emulated_from = from->rates.emulated_from,
                         .emulated_flops_per_s = from->rates.emulated_flops};
    snprintf(info.backend, sizeof info.backend, "%s", from->device.backend);
    snprintf(info.device_name, sizeof info.device_name, "%s", from->device.name);
    snprintf(info.libraries, sizeof info.libraries, "%s", from->device.libraries);
    snprintf(info.backend_note, sizeof info.backend_note, "%s", from->note);
    snprintf(info.daemon_version, sizeof info.daemon_version, "%s", from->release);
    snprintf(info.instance, sizeof info.instance, "%s", from->instance);
    snprintf(info.address, sizeof info.address, "%s", c->address);
    memcpy(out, &info, out->size < sizeof info ? out->size : sizeof info);
}

gpublas_status gpublas_get_info(gpublas_handle h, gpublas_info *info)
{
    if (!info)
        return report_null("info");
    if (info->size < offsetof(gpublas_info, device_name))
        return (gpublas_status)fail_argument(&last_failure, STATUS_ARGUMENT, "info",
                                             "info->size is %zu; set it to sizeof(gpublas_info)",
                                             info->size);
    const gpublas_status entered = enter(h);
    if (entered != GPUBLAS_OK)
        return entered;
    failure error;
    const status result =
        request_queue_request(&h->connection->requests, &(request){.op = REQUEST_INFO}, -1, &error);
    if (result == STATUS_OK)
        fill_info(info, h->connection);
    return leave(h, result, &error);
}

static gpublas_status allocate(gpublas_handle h, int64_t bytes, void **pointer,
                               status (*alloc)(connection *, int64_t, void **, failure *))
{
    if (!pointer)
        return report_null("pointer");
    *pointer = NULL;
    if (bytes < 0)
        return (gpublas_status)fail_argument(&last_failure, STATUS_ARGUMENT, "bytes",
                                             "bytes is %" PRId64 ", must not be negative", bytes);
    failure error;
    const gpublas_status entered = enter(h);
    return entered ? entered
                   : leave(h, alloc(h->connection, max64(bytes, 1), pointer, &error), &error);
}

gpublas_status gpublas_host_alloc(gpublas_handle h, int64_t bytes, void **pointer)
{
    return allocate(h, bytes, pointer, memory_alloc_host);
}

gpublas_status gpublas_device_alloc(gpublas_handle h, int64_t bytes, void **pointer)
{
    return allocate(h, bytes, pointer, memory_alloc_device);
}

gpublas_status gpublas_free(gpublas_handle h, const void *pointer)
{
    if (!pointer)
        return GPUBLAS_OK;
    failure error;
    const gpublas_status entered = enter(h);
    return entered ? entered
                   : leave(h, memory_free(h->connection, pointer, h->queues, &error), &error);
}

static gpublas_status enter_with(gpublas_handle h, const char *name, const gpublas_matrix *matrix)
{
    if (!name || !matrix)
        return report_null(name ? "matrix" : "name");
    if (matrix->size < offsetof(gpublas_matrix, axes))
        return (gpublas_status)fail_argument(
            &last_failure, STATUS_ARGUMENT, "matrix",
            "matrix->size is %zu; set it to sizeof(gpublas_matrix)", matrix->size);
    return enter(h);
}

gpublas_status gpublas_publish(gpublas_handle h, const char *name, const void *pointer,
                               const gpublas_matrix *matrix)
{
    failure error;
    const gpublas_status entered = enter_with(h, name, matrix);
    return entered ? entered
                   : leave(h, named_matrices_publish(h->connection, name, pointer, matrix, &error),
                           &error);
}

gpublas_status gpublas_open(gpublas_handle h, const char *name, const void **pointer,
                            gpublas_matrix *matrix)
{
    if (!pointer)
        return report_null("pointer");
    *pointer = NULL;
    failure error;
    const gpublas_status entered = enter_with(h, name, matrix);
    return entered ? entered
                   : leave(h, named_matrices_open(h->connection, name, pointer, matrix, &error),
                           &error);
}

gpublas_status gpublas_remove(gpublas_handle h, const char *name)
{
    failure error;
    const gpublas_status entered = name ? enter(h) : report_null("name");
    return entered ? entered : leave(h, named_matrices_remove(h->connection, name, &error), &error);
}

gpublas_status gpublas_next_name(gpublas_handle h, gpublas_matrix *matrix)
{
    failure error;
    const gpublas_status entered = enter_with(h, "", matrix);
    return entered ? entered : leave(h, named_matrices_next(h->connection, matrix, &error), &error);
}

gpublas_status api_call(gpublas_handle h, const call *c, const void *alpha, const void *beta)
{
    const gpublas_status entered = enter(h);
    if (entered != GPUBLAS_OK)
        return entered;
    failure error;
    const void *const scalars[] = {alpha, beta};
    return leave(h, dispatch_call(h->connection, c, scalars, h->queues, NULL, &error), &error);
}
