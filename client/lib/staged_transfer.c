#include "client/lib/staged_transfer.h"

#include "client/lib/memfd.h"
#include "client/lib/tsan.h"
#include "protocol/os/backoff.h"

#include <sys/mman.h>

#define BYTES_PER_THREAD (512 * KIB)
#define BYTES_FOR_EXTRA_THREADS (64 * MIB) /* A smaller call ends before they have paid off. */
#define LEAST_CHUNK_BYTES (64 * KIB)
#define MOST_CHUNK_BYTES (256 * KIB)

/* This many slots keep copies going in both directions, and more only take longer to set up. */
enum { ENOUGH_SLOTS = 9 };

/* What one thread does before it comes back for more: a chunk of an order, or else some pages. */
typedef struct {
    const transfer *transfer;
    slot_order order;
    int64_t number; /* of the order */
    rect chunk;
    prefault_step pages;
} share;

static slots_header *header(const staged_transfer *s)
{
    return (slots_header *)s->memory;
}

static int64_t posted(const staged_transfer *s)
{
    return atomic_load_explicit(&header(s)->posted, memory_order_acquire);
}

static bool is_allowed(const staged_transfer *s, const slot_order *o)
{
    const transfer *t = s->transfer;
    if (o->slot < 0 || o->slot >= s->slot_count || o->operand < 0 ||
        o->operand >= t->footprint->count || t->call->operands[o->operand].kind != OPERAND_STAGED)
        return false;
    const extent *e = &t->footprint->operands[o->operand];
    return ((o->action == ORDER_FILL && e->read) || (o->action == ORDER_DRAIN && e->written)) &&
           region_contains(&e->region, o->part) && !rect_is_empty(o->part) &&
           o->part.rows * o->part.cols * e->region.element_bytes <= s->slot_bytes;
}

/* Orders are accepted in the groups in which the daemon posted them, so that a unit is taken whole
 * or not at all. */
static bool open_order(staged_transfer *s)
{
    slot_order *order = &s->order;
    if (s->claimed == s->accepted && !s->fault) {
        const int64_t count = posted(s);
        if (count < s->claimed || count > s->claimed + MAX_SLOTS)
            s->fault = "the count of orders in the slots is impossible";
        else if (!transfer_reserve_units(s->transfer, count - s->claimed))
            s->fault = "out of memory";
        else
            s->accepted = count;
    }
    if (s->claimed == s->accepted || s->fault)
        return false;
    *order = header(s)->orders[s->claimed % MAX_SLOTS];
    if (!is_allowed(s, order)) {
        s->fault = "the daemon asked for memory that is not part of the call";
        return false;
    }
    if (order->action == ORDER_DRAIN) {
        transfer_record_unit(s->transfer, (int)order->operand, order->part);
        prefault_note_write(&s->prefault, s->transfer, (int)order->operand, order->part,
                            s->threads + s->extra_threads);
    }
    const int64_t elements = order->part.rows * order->part.cols;
    const int64_t each_bytes =
        s->transfer->footprint->operands[order->operand].region.element_bytes;
    s->uncopied[order->slot] = elements;
    s->chunk_elements =
        clamp64(elements * each_bytes / 8, LEAST_CHUNK_BYTES, MOST_CHUNK_BYTES) / each_bytes;
    return true;
}

/* An order that has been opened is carried out whole, even after a fault. */
static bool claim_chunk(staged_transfer *s, share *out)
{
    if (!s->transfer || (rect_is_empty(s->chunk) && !open_order(s)))
        return false;
    rect_next_piece(s->order.part, s->chunk_elements, &s->chunk);
    *out = (share){
        .transfer = s->transfer, .order = s->order, .number = s->claimed, .chunk = s->chunk};
    if (rect_ends_with(s->order.part, s->chunk)) {
        s->chunk = (rect){0};
        s->claimed++;
    }
    return true;
}

/* The daemon posts an order only when earlier ones on the same slot or elements are done. TSan
 * cannot follow that through another process, so it is told. */
static void copy_chunk(staged_transfer *s, const share *own)
{
    const slot_order *o = &own->order;
    const rect chunk = own->chunk;
    const int64_t before = (chunk.col - o->part.col) * o->part.rows + chunk.row - o->part.row;
    char *packed = s->memory + SLOTS_HEADER_BYTES + o->slot * s->slot_bytes +
                   before * own->transfer->footprint->operands[o->operand].region.element_bytes;
    tsan_acquire(s);
    if (o->action == ORDER_FILL)
        transfer_gather(own->transfer, (int)o->operand, chunk, packed);
    else
        transfer_scatter(own->transfer, (int)o->operand, chunk, packed);
    tsan_release(s);
    const int64_t elements = chunk.rows * chunk.cols;
    if (atomic_fetch_sub(&s->uncopied[o->slot], elements) == elements)
        atomic_store_explicit(&header(s)->slots[o->slot].done, own->number + 1,
                              memory_order_release);
}

/* Once one step has lacked pages, the others are not checked. In a mapped file, reading ahead makes
 * pages present without mapping them. */
static void fault_in(staged_transfer *s, prefault_step pages)
{
    if (!s->has_fresh_output && !prefault_lacks_pages(pages))
        return;
    s->has_fresh_output = true;
    prefault_run(pages);
}

static bool has_work(const staged_transfer *s)
{
    return s->prefault.left_bytes > 0 || posted(s) != s->claimed;
}

/* Faults in pages that a copy is about to need, or else copies one chunk. If `prefaults` is set and
 * no chunk is waiting, it faults in other pages. The caller holds the lock, and this function
 * releases it. */
static bool serve_locked(staged_transfer *s, bool prefaults)
{
    share own = {0};
    const bool has_share = prefault_claim(&s->prefault, true, &own.pages) || claim_chunk(s, &own) ||
                           (prefaults && prefault_claim(&s->prefault, false, &own.pages));
    s->copying += has_share;
    pthread_mutex_unlock(&s->lock);
    if (!has_share)
        return false;

    if (has_work(s))
        thread_pool_wake(&s->thread_pool);
    if (own.transfer)
        copy_chunk(s, &own);
    else
        fault_in(s, own.pages);
    s->copying--;
    return true;
}

static bool serve_as_helper(void *context)
{
    staged_transfer *s = context;
    return has_work(s) && pthread_mutex_trylock(&s->lock) == 0 && serve_locked(s, true);
}

/* The lock is held only for a moment, and sleeping on it would make its holder wake this thread. */
static bool serve_as_caller(staged_transfer *s, bool prefaults)
{
    if (prefaults ? s->prefault.left_bytes == 0 : posted(s) == s->claimed)
        return false;
    for (const int64_t start_us = clock_us(); pthread_mutex_trylock(&s->lock) != 0;)
        backoff_spin(clock_us() - start_us < BUSY_SPIN_US);
    return serve_locked(s, prefaults);
}

static void wait_for_helpers(staged_transfer *s)
{
    while (s->copying > 0)
        crowding_pause(&s->thread_pool.crowding);
    tsan_acquire(s);
    thread_pool_end(&s->thread_pool);
}

static void begin_with_helpers(staged_transfer *s, int64_t bytes)
{
    thread_pool_begin(&s->thread_pool, (int)min64(s->threads, bytes / BYTES_PER_THREAD) - 1);
}

/* Making the slots' pages takes one thread as long as a product of size 8192 takes the GPU. They
 * are made here, so that they count against this process and not the daemon. */
static void fault_in_slots(staged_transfer *s)
{
    pthread_mutex_lock(&s->lock);
    prefault_set_slots(&s->prefault, s->memory, slots_total_bytes(s->slot_count, s->slot_bytes));
    pthread_mutex_unlock(&s->lock);
    begin_with_helpers(s, s->prefault.left_bytes);
    while (serve_as_caller(s, true))
        continue;
    wait_for_helpers(s);
    s->used_at_us = clock_us();
}

static status share_slots(staged_transfer *s, request_queue *q, request *r)
{
    failure error;
    memfd made;
    if (memfd_open(q, slots_total_bytes(r->slot_count, r->slot_bytes), &made, &error) != STATUS_OK)
        return error.code;
    s->memory = made.memory;
    thread_pool_init(&s->thread_pool, serve_as_helper, s);
    fault_in_slots(s);
    const status result = memfd_send(q, r, &made, &error);
    if (result != STATUS_OK)
        staged_transfer_close(s);
    return result;
}

bool staged_transfer_open(staged_transfer *s, request_queue *q, const client_options *options,
                          int64_t pinned_quota_bytes)
{
    if (s->memory && clock_us() - s->used_at_us > SLOTS_IDLE_MS * INT64_C(1000))
        fault_in_slots(s);
    if (s->memory || s->is_unsupported)
        return s->memory;
    const copy_thread_counts threads = options_copy_threads(options);
    request r = {.op = REQUEST_SLOTS,
                 .slot_count = min64(2 * threads.usual + 4, ENOUGH_SLOTS),
                 .slot_bytes = options->slot_bytes};
    while (r.slot_bytes > 64 * KIB && r.slot_count * r.slot_bytes > pinned_quota_bytes / 4)
        r.slot_bytes /= 2;
    *s = (staged_transfer){.slot_count = r.slot_count,
                           .slot_bytes = r.slot_bytes,
                           .threads = threads.usual,
                           .extra_threads = threads.extra,
                           .lock = PTHREAD_MUTEX_INITIALIZER};
    s->is_unsupported = share_slots(s, q, &r) == STATUS_UNSUPPORTED;
    return s->memory;
}

static void set_transfer(staged_transfer *s, const transfer *t)
{
    pthread_mutex_lock(&s->lock);
    s->transfer = t;
    s->has_fresh_output = false;
    if (t)
        prefault_set_outputs(&s->prefault, t);
    else
        prefault_clear(&s->prefault);
    pthread_mutex_unlock(&s->lock);
}

static int64_t staged_bytes(const transfer *t)
{
    int64_t bytes = 0;
    for (int i = 0; i < t->footprint->count; i++)
        if (t->call->operands[i].kind == OPERAND_STAGED)
            bytes += region_packed_bytes(&t->footprint->operands[i].region);
    return bytes;
}

/* Clearing new pages can be half as much work again as the copies. So it gets the extra threads
 * too, but for one, which leaves the daemon a core. */
static void add_threads_if_needed(staged_transfer *s)
{
    thread_pool_add_if_crowded(&s->thread_pool, s->extra_threads);
    if (s->has_fresh_output)
        thread_pool_add_until_end(&s->thread_pool, s->extra_threads - 1);
}

static void serve_until_answered(staged_transfer *s, request_queue *q, bool may_add_threads)
{
    int64_t seen = s->claimed, seen_at_us = clock_us();
    for (bool is_answered = false; !is_answered && !s->fault;) {
        const bool served = serve_as_caller(s, false);
        if (s->claimed != seen) {
            seen = s->claimed;
            seen_at_us = clock_us();
            transport_restart_timeout(&q->transport);
        }
        if (served) {
            if (may_add_threads)
                add_threads_if_needed(s);
            continue;
        }
        const int64_t sleep_us = backoff_sleep_us(clock_us() - seen_at_us);
        if (sleep_us == 0)
            crowding_pause(&s->thread_pool.crowding);
        is_answered = request_queue_poll(q, sleep_us);
    }
}

void staged_transfer_serve(staged_transfer *s, request_queue *q, const transfer *t)
{
    set_transfer(s, t);
    const int64_t bytes = staged_bytes(t);
    begin_with_helpers(s, bytes);
    serve_until_answered(s, q, bytes >= BYTES_FOR_EXTRA_THREADS);

    /* Even if the daemon was lost, the orders that it had posted are valid. */
    while (serve_as_caller(s, false))
        continue;
    set_transfer(s, NULL);
    wait_for_helpers(s);
    s->used_at_us = clock_us();
    if (s->fault) {
        failure cause;
        failure_set(&cause, STATUS_PROTOCOL, "", "%s", s->fault);
        transport_fail(&q->transport, &cause);
    }
}

void staged_transfer_close(staged_transfer *s)
{
    if (!s->memory)
        return;
    thread_pool_stop(&s->thread_pool);
    munmap(s->memory, (size_t)slots_total_bytes(s->slot_count, s->slot_bytes));
    s->memory = NULL;
}
