/* Writes a connection's replies and their payloads without blocking. Several small replies share
 * one write. The writer owns each job until it hands it back. Only the loop thread may call. */
#ifndef SERVER_NET_REPLY_WRITER_H
#define SERVER_NET_REPLY_WRITER_H

#include "protocol/os/channel.h"
#include "server/exec/job.h"

typedef struct {
    channel *channel;
    mail_queue jobs;
    job *sending; /* its reply is encoded, and its payload is under way */
    int64_t sent_bytes, chunk_left_bytes;
    int64_t total_bytes; /* written so far */
    size_t start, end;
    char buffer[2 * MAX_ENCODED_BYTES];
} reply_writer;

typedef enum { WRITE_EMPTY, WRITE_HAS_MORE, WRITE_BROKEN } write_result;

void reply_writer_init(reply_writer *writer, channel *to);
void reply_writer_add(reply_writer *writer, job *j);

/* Adds a `progress` message, unless there is something else to write. */
void reply_writer_add_progress(reply_writer *writer);

/* Writes a bounded amount, and appends the jobs that it has finished with to `written`. */
write_result reply_writer_flush(reply_writer *writer, mail_queue *written);

/* Tells the client why its connection ends, unless another message is half written. */
void reply_writer_send_last(const reply_writer *writer, const failure *cause);

/* Moves all of the writer's jobs to `dropped`, unwritten. */
void reply_writer_discard(reply_writer *writer, mail_queue *dropped);

#endif
