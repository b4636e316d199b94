/* Copies large ordinary arrays through the slots, by carrying out the daemon's orders to fill and
 * drain them. The threads share each order, a chunk at a time, so that a slot is full soon after
 * it is asked for, and a few slots are enough. A call gets up to one thread for each 512 KiB. The
 * struct owns the slots and the helper threads, and the caller must hold the connection's lock. */
#ifndef CLIENT_LIB_STAGED_TRANSFER_H
#define CLIENT_LIB_STAGED_TRANSFER_H

#include "client/lib/options.h"
#include "client/lib/prefault.h"
#include "client/lib/request_queue.h"
#include "client/lib/thread_pool.h"
#include "client/lib/transfer.h"
#include "protocol/wire/slots.h"

typedef struct {
    char *memory; /* NULL until the first large call */
    int64_t slot_count, slot_bytes;
    int threads;       /* including the calling one */
    int extra_threads; /* for when no core is idle, or an output is fresh */
    bool is_unsupported;
    int64_t used_at_us;
    thread_pool thread_pool;
    _Atomic int64_t uncopied[MAX_SLOTS]; /* the elements that each slot's order still lacks */

    /* It guards the fields below, but the atomic ones may be read without it. */
    pthread_mutex_t lock;
    const transfer *transfer;
    int64_t accepted;        /* orders for which the record of final units has room */
    _Atomic int64_t claimed; /* orders of which threads have taken every chunk */
    slot_order order;        /* the next order, if threads have taken a part of it */
    rect chunk;              /* the last chunk that was taken of that order, or else empty */
    int64_t chunk_elements;
    atomic_int copying;
    atomic_bool has_fresh_output; /* This call has had to fault pages in. */
    _Atomic(const char *) fault;
    prefault_list prefault; /* the outputs in a call, and otherwise the slots */
} staged_transfer;

/* Creates the slots if there are none yet, in which case no queued request may be outstanding.
 * Returns false if there can be none now, and the call must go inline. */
bool staged_transfer_open(staged_transfer *s, request_queue *q, const client_options *options,
                          int64_t pinned_quota_bytes);

/* Carries out the orders for the call that was just sent, until that call is answered. */
void staged_transfer_serve(staged_transfer *s, request_queue *q, const transfer *t);

void staged_transfer_close(staged_transfer *s);

#endif
