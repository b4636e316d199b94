#include "server/exec/buffers.h"

#include "server/device/streams.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>

/* Back ends round allocations up to about this, so the charge does too. */
enum { GRANULE_BYTES = 256 };

enum { MEMORY_PRESSURE_US = 1000000 };

static int by_handle(const void *left, const void *right)
{
    const buffer *a = left, *b = right;
    return (a->handle > b->handle) - (a->handle < b->handle);
}

const buffer *buffers_find(const buffer_table *t, int64_t handle)
{
    buffer **node = tfind(&(buffer){.handle = handle}, &t->tree, by_handle);
    return node ? *node : NULL;
}

void buffers_note_memory_pressure(buffer_table *t)
{
    const bool is_own = account_allowance(t->account).own_limit_binds;
    *(is_own ? &t->account->memory_pressure_until_us : &t->device->memory_pressure_until_us) =
        device_now_us(t->device) + MEMORY_PRESSURE_US;
}

bool buffers_have_memory_pressure(const buffer_table *t)
{
    return device_now_us(t->device) <
           max64(t->account->memory_pressure_until_us, t->device->memory_pressure_until_us);
}

static void release_charges(account *a, int64_t bytes)
{
    account_release(a, RESOURCE_DEVICE, bytes);
    account_release(a, RESOURCE_RESIDENT, bytes);
}

void storage_release(storage *s)
{
    if (--s->references > 0)
        return;
    device_free(s->device, s->address, s->charged_bytes);
    release_charges(s->account, s->charged_bytes);
    free(s);
}

void buffers_count_device_bytes(buffer_table *t, int64_t bytes)
{
    counter_add(&t->device_bytes, bytes);
    if (t->device_bytes > t->usage.device_peak_bytes)
        t->usage.device_peak_bytes = t->device_bytes;
}

static void count(buffer *b, int64_t bytes)
{
    if (b->mapping)
        counter_add(&b->table->pinned_bytes, bytes - b->counted_bytes);
    else
        buffers_count_device_bytes(b->table, bytes - b->counted_bytes);
    b->counted_bytes = bytes;
}

static void destroy(void *node)
{
    buffer *b = node;
    count(b, 0);
    if (b->mapping)
        host_mapping_destroy(b->mapping);
    if (b->storage) {
        b->storage->used_at_us = device_now_us(b->table->device);
        storage_release(b->storage);
    }
    account_release(b->table->account, RESOURCE_HANDLES, 1);
    free(b);
}

static void remove_buffer(buffer_table *t, buffer *b)
{
    tdelete(b, &t->tree, by_handle);
    destroy(b);
}

/* Handles are never reused, so a stale one names nothing. A connection that has none may always
 * open a named matrix, so that a user who is at the limit can still save it. */
static bool add_buffer(buffer_table *t, job *j)
{
    if (j->request.op == REQUEST_OPEN && !t->tree)
        account_overdraw(t->account, RESOURCE_HANDLES, 1);
    else if (account_require(t->account, RESOURCE_HANDLES, 1, &j->reply.error) != STATUS_OK)
        return false;
    j->buffer = malloc(sizeof *j->buffer);
    if (j->buffer) {
        *j->buffer = (buffer){.handle = ++t->last_handle, .table = t};
        if (tsearch(j->buffer, &t->tree, by_handle))
            return true;
    }
    free(j->buffer);
    j->buffer = NULL;
    account_release(t->account, RESOURCE_HANDLES, 1);
    failure_set(&j->reply.error, STATUS_NO_MEMORY, "", "out of memory");
    return false;
}

static outcome conclude(buffer_table *t, job *j)
{
    if (!job_has_failed(j))
        j->reply.handle = j->buffer->handle;
    else if (j->buffer)
        remove_buffer(t, j->buffer);
    return OUTCOME_DONE;
}

static bool add_resident(buffer_table *t, job *j, storage *s, int64_t bytes)
{
    if (!add_buffer(t, j))
        return false;
    j->buffer->storage = s;
    j->buffer->address = s->address;
    j->buffer->bytes = bytes;
    s->references++;
    return true;
}

void buffers_share(buffer_table *t, job *j, storage *s, int64_t bytes)
{
    add_resident(t, j, s, bytes);
    conclude(t, j);
}

/* Memory from the pool may hold another client's data. */
static void zero(buffer_table *t, const buffer *b, failure *error)
{
    const int64_t granule_elements = GRANULE_BYTES / type_bytes(TYPE_C128);
    const primitive fill = {.op = OP_FILL,
                            .type = TYPE_C128,
                            .m = granule_elements,
                            .n = b->storage->charged_bytes / GRANULE_BYTES,
                            .arrays = {b->address},
                            .strides = {granule_elements}};
    device_run(t->device, t->zeroed_on, &fill, error);
    t->zeroing = (pending_op){.owner = &t->account->clock, .usage = &t->usage, .kind = QUEUE_RUN};
    streams_track(t->device, t->zeroed_on, &t->zeroing);
}

static outcome begin_alloc(buffer_table *t, job *j)
{
    failure *error = &j->reply.error;
    if (j->request.bytes <= 0 || j->request.bytes > MAX_SPAN_BYTES) {
        failure_set(error, j->request.bytes <= 0 ? STATUS_ARGUMENT : STATUS_NO_MEMORY, "bytes",
                    "cannot allocate %" PRId64 " bytes of device memory", j->request.bytes);
        return OUTCOME_DONE;
    }
    const int64_t bytes = round_up(j->request.bytes, GRANULE_BYTES);
    if (account_require(t->account, RESOURCE_RESIDENT, bytes, error) != STATUS_OK)
        return OUTCOME_DONE;
    t->zeroed_on = device_pick_lane(t->device, bytes <= 64 * MIB ? CLASS_SHORT : CLASS_LONG)
                       ->streams[QUEUE_UP];
    const bool has_turn = streams_allows(t->device, t->zeroed_on, &t->account->clock);
    /* The buffer is within the quota, so only the workspaces of running calls can be in its way. */
    if (!has_turn || !account_charge(t->account, RESOURCE_DEVICE, bytes)) {
        if (has_turn)
            buffers_note_memory_pressure(t);
        account_release(t->account, RESOURCE_RESIDENT, bytes);
        return OUTCOME_WAITING;
    }
    storage *s = malloc(sizeof *s);
    char *address = s ? device_alloc(t->device, bytes) : NULL;
    if (!address) {
        free(s);
        release_charges(t->account, bytes);
        failure_set(error, STATUS_NO_MEMORY, "", "out of device memory: the device has not %s free",
                    format_size(bytes).text);
        return OUTCOME_DONE;
    }
    *s = (storage){address, bytes, t->device, t->account, .references = 1};
    j->begun = add_resident(t, j, s, j->request.bytes);
    if (j->begun) {
        count(j->buffer, bytes);
        zero(t, j->buffer, error);
    }
    storage_release(s);
    return j->begun ? OUTCOME_MOVED : OUTCOME_DONE;
}

outcome buffers_alloc(buffer_table *t, job *j)
{
    if (!j->begun)
        return begin_alloc(t, j);
    return t->zeroed_on->events_done < t->zeroing.sequence ? OUTCOME_WAITING : conclude(t, j);
}

outcome buffers_map(buffer_table *t, job *j)
{
    if (!j->begun) {
        j->begun = add_buffer(t, j) && host_mapping_open(t->device, t->account, j, MAPPING_ARRAY,
                                                         &j->buffer->mapping) == STATUS_OK;
        return j->begun ? OUTCOME_MOVED : conclude(t, j);
    }
    buffer *b = j->buffer;
    if (host_mapping_is_busy(b->mapping))
        return OUTCOME_WAITING;
    host_mapping_check_pinned(b->mapping, &j->reply.error);
    b->address = b->mapping->pinned;
    b->bytes = b->mapping->bytes;
    count(b, b->bytes);
    return conclude(t, j);
}

/* The answer waits for the unpinning, so that the quota is free again when the client hears it. */
outcome buffers_free(buffer_table *t, job *j)
{
    if (!j->begun) {
        j->buffer = (buffer *)buffers_find(t, j->request.handle);
        if (!j->buffer) {
            failure_set(&j->reply.error, STATUS_POINTER, "handle", "free: unknown handle %" PRId64,
                        j->request.handle);
            return OUTCOME_DONE;
        }
        j->begun = true;
        if (j->buffer->mapping)
            host_mapping_unpin(j->buffer->mapping);
    }
    if (j->buffer->mapping && host_mapping_is_busy(j->buffer->mapping))
        return OUTCOME_WAITING;
    remove_buffer(t, j->buffer);
    return OUTCOME_DONE;
}

void buffers_clear(buffer_table *t)
{
    tdestroy(t->tree, destroy);
    t->tree = NULL;
}
