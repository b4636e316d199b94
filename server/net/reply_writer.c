#include "server/net/reply_writer.h"

#include <errno.h>
#include <sys/socket.h>

enum { WRITES_PER_TURN = 8 };

void reply_writer_init(reply_writer *writer, channel *to)
{
    *writer = (reply_writer){.channel = to};
    STAILQ_INIT(&writer->jobs);
}

void reply_writer_add(reply_writer *writer, job *j)
{
    mail_push(&writer->jobs, &j->mail);
}

static bool is_empty(const reply_writer *writer)
{
    return writer->start == writer->end && !writer->sending && STAILQ_EMPTY(&writer->jobs);
}

void reply_writer_add_progress(reply_writer *writer)
{
    if (is_empty(writer)) {
        writer->start = 0;
        writer->end = reply_encode(&(reply){.kind = REPLY_PROGRESS}, writer->buffer);
    }
}

static void refill(reply_writer *writer, mail_queue *written)
{
    if (writer->start == writer->end)
        writer->start = writer->end = 0;
    const size_t last_start = sizeof writer->buffer - MAX_ENCODED_BYTES;
    while (!writer->sending && !STAILQ_EMPTY(&writer->jobs) && writer->end <= last_start) {
        job *j = (job *)mail_pop(&writer->jobs);
        writer->end += reply_encode(&j->reply, writer->buffer + writer->end);
        writer->sent_bytes = 0;
        if (job_has_failed(j) || j->reply.payload_bytes == 0)
            mail_push(written, &j->mail);
        else
            writer->sending = j;
    }
    if (writer->sending && writer->chunk_left_bytes == 0 &&
        writer->end + CHUNK_HEADER_BYTES <= sizeof writer->buffer) {
        writer->chunk_left_bytes =
            min64(writer->sending->reply.payload_bytes - writer->sent_bytes, CHUNK_BYTES);
        frame_chunk_header(writer->buffer + writer->end, writer->chunk_left_bytes);
        writer->end += CHUNK_HEADER_BYTES;
    }
}

write_result reply_writer_flush(reply_writer *writer, mail_queue *written)
{
    for (int writes = 0; writes < WRITES_PER_TURN && !is_empty(writer); writes++) {
        refill(writer, written);
        struct iovec parts[] = {
            {writer->buffer + writer->start, writer->end - writer->start},
            {writer->sending ? writer->sending->output + writer->sent_bytes : NULL,
             (size_t)writer->chunk_left_bytes}};
        const struct msghdr message = {.msg_iov = parts, .msg_iovlen = 2};
        const ssize_t sent = writer->channel->ops->send(writer->channel, &message);
        if (sent < 0)
            return errno == EAGAIN || errno == EINTR ? WRITE_HAS_MORE : WRITE_BROKEN;
        const int64_t of_buffer = min64(sent, (int64_t)parts[0].iov_len);
        writer->total_bytes += sent;
        writer->start += (size_t)of_buffer;
        writer->sent_bytes += sent - of_buffer;
        writer->chunk_left_bytes -= sent - of_buffer;
        if (writer->sending && writer->sent_bytes == writer->sending->reply.payload_bytes) {
            mail_push(written, &writer->sending->mail);
            writer->sending = NULL;
        }
    }
    return is_empty(writer) ? WRITE_EMPTY : WRITE_HAS_MORE;
}

void reply_writer_send_last(const reply_writer *writer, const failure *cause)
{
    char message[MAX_ENCODED_BYTES];
    const reply last = {.kind = REPLY_ANSWER, .error = *cause, .fatal = true};
    struct iovec whole = {message, reply_encode(&last, message)};
    if (writer->start == writer->end && !writer->sending)
        writer->channel->ops->send(writer->channel,
                                   &(struct msghdr){.msg_iov = &whole, .msg_iovlen = 1});
}

void reply_writer_discard(reply_writer *writer, mail_queue *dropped)
{
    if (writer->sending)
        mail_push(dropped, &writer->sending->mail);
    writer->sending = NULL;
    STAILQ_CONCAT(dropped, &writer->jobs);
}
