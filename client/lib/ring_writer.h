/* Posts records to the client's ring and collects their results. protocol/wire/ring.h has the
 * layout. The writer owns the client's mapping of the ring, and the caller must hold the
 * connection's lock. */
#ifndef CLIENT_LIB_RING_WRITER_H
#define CLIENT_LIB_RING_WRITER_H

#include "protocol/wire/messages.h"
#include "protocol/wire/ring.h"

typedef struct {
    ring *shared; /* NULL while there is none */
    int64_t posted, completed, failed;
    bool has_spare_cores;
    int64_t last_wait_us;
} ring_writer;

/* Starts to use a mapped ring, which `ring_writer_release` unmaps. */
void ring_writer_adopt(ring_writer *w, void *memory);
void ring_writer_release(ring_writer *w);

/* Posts a call or a free. The ring must have room for it. Returns true if the daemon is asleep, in
 * which case the caller must send it `wake`. */
bool ring_writer_post(ring_writer *w, const ring_record *r);

/* Updates `completed`. If a record has failed since the last time, it returns true and gives the
 * cause. */
bool ring_writer_collect(ring_writer *w, failure *cause);

/* Spins until `count` records are completed, for at most 500 us, or 50 us if the last wait was
 * long. The caller then sleeps if necessary, and sets `last_wait_us`. */
void ring_writer_spin(const ring_writer *w, int64_t count, int64_t start_us);

/* Asks the daemon for a message once `count` records are completed. Collect again afterwards,
 * because that may have happened already. */
void ring_writer_wake_at(ring_writer *w, int64_t count);

#endif
