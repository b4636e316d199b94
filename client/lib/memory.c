#include "client/lib/memory.h"

#include "client/lib/memfd.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

static status free_handle(connection *c, int64_t handle, bool queued, failure *error)
{
    return request_queue_request(&c->requests,
                                 &(request){.op = REQUEST_FREE, .queued = queued, .handle = handle},
                                 -1, error);
}

static status fail_allocation(connection *c, int64_t handle, int64_t bytes, failure *error)
{
    failure_set(error, STATUS_NO_MEMORY, "",
                "no address space or memory here for an array of %s: %s", format_size(bytes).text,
                strerror(errno));
    failure ignored;
    if (handle != 0)
        free_handle(c, handle, false, &ignored);
    return STATUS_NO_MEMORY;
}

status memory_alloc_host(connection *c, int64_t bytes, void **out, failure *error)
{
    status result = request_queue_sync(&c->requests, error);
    if (result != STATUS_OK)
        return result;
    /* The quota is checked here too, because the pages are created before the daemon sees them. It
     * may have been raised since `hello`, so the daemon is asked before the request is refused. */
    if (bytes > c->hello.pinned_quota_bytes) {
        if (request_queue_request(&c->requests, &(request){.op = REQUEST_INFO}, -1, error) !=
            STATUS_OK)
            return error->code;
        c->hello = c->requests.answer.info;
    }
    if (bytes > c->hello.pinned_quota_bytes)
        return fail(error, STATUS_NO_MEMORY,
                    "out of pinned host memory: %s wanted, but the quota is %s",
                    format_size(bytes).text, format_size(c->hello.pinned_quota_bytes).text);
    connection_request_ring(c);
    char *memory = NULL;
    result = memfd_share(&c->requests, &(request){.op = REQUEST_MAP}, bytes, &memory, error);
    const bool shared = result == STATUS_OK;
    if (result == STATUS_UNSUPPORTED)
        memory =
            mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    else if (!shared)
        return result;
    const int64_t handle = shared ? c->requests.answer.handle : 0;
    if (memory == MAP_FAILED)
        return fail_allocation(c, handle, bytes, error);
    if (!pointer_map_add_host(&c->ranges, shared ? RANGE_SHARED : RANGE_PLAIN, memory, bytes,
                              handle)) {
        munmap(memory, (size_t)bytes);
        return fail_allocation(c, handle, bytes, error);
    }
    *out = memory;
    return STATUS_OK;
}

status memory_alloc_device(connection *c, int64_t bytes, void **out, failure *error)
{
    const status result = request_queue_request(
        &c->requests, &(request){.op = REQUEST_ALLOC, .bytes = bytes}, -1, error);
    return result != STATUS_OK ? result : memory_adopt_resident(c, bytes, out, error);
}

status memory_adopt_resident(connection *c, int64_t bytes, void **out, failure *error)
{
    const int64_t handle = c->requests.answer.handle;
    connection_request_ring(c);
    *out = pointer_map_add_resident(&c->ranges, bytes, handle);
    return *out ? STATUS_OK : fail_allocation(c, handle, bytes, error);
}

const char *memory_range_fault(const connection *c, const range_info *range)
{
    if (range->kind == RANGE_ORDINARY)
        return "is not from gpublas_host_alloc or gpublas_device_alloc, or was freed";
    if (range->kind == RANGE_DEAD)
        return "belongs to a connection that is closed, or to the parent process";
    if (range->owner != &c->ranges)
        return "belongs to another connection";
    return range->kind == RANGE_FREED ? "points into a buffer that was freed" : NULL;
}

/* The daemon keeps its own mapping for as long as queued calls need it. */
status memory_free(connection *c, const void *pointer, bool queued, failure *error)
{
    const range_info range = pointer_map_find(pointer);
    const char *fault = memory_range_fault(c, &range);
    if (!fault && pointer != range.start)
        fault = "is not the start of its buffer";
    if (fault)
        return fail_argument(error, STATUS_POINTER, "pointer", "free: pointer %s", fault);
    pointer_map_release(&c->ranges, pointer);
    call_cache_clear(&c->call_cache);
    if (range.kind != RANGE_PLAIN)
        return free_handle(c, range.handle, queued, error);
    return queued ? STATUS_OK : request_queue_sync(&c->requests, error);
}
