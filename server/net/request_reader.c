#include "server/net/request_reader.h"
#include "protocol/os/huge_pages.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#define TURN_BYTES MIB
#define MESSAGE_COST_BYTES (4 * KIB) /* decoding one takes about as long as reading this much */

static void keep_descriptors(request_reader *reader, struct msghdr *message)
{
    reader->too_many_descriptors |= (message->msg_flags & MSG_CTRUNC) != 0;
    for (struct cmsghdr *c = CMSG_FIRSTHDR(message); c; c = CMSG_NXTHDR(message, c)) {
        if (c->cmsg_level != SOL_SOCKET || c->cmsg_type != SCM_RIGHTS)
            continue;
        for (size_t at = 0; CMSG_LEN(at + sizeof(int)) <= c->cmsg_len; at += sizeof(int)) {
            int fd;
            memcpy(&fd, CMSG_DATA(c) + at, sizeof fd);
            const bool is_charged = account_charge(reader->account, RESOURCE_DESCRIPTORS, 1);
            if (is_charged && reader->descriptor_count < MAX_UNCLAIMED_DESCRIPTORS) {
                reader->descriptors[reader->descriptor_count++] = fd;
                continue;
            }
            reader->too_many_descriptors = true;
            if (is_charged)
                deferred_free_descriptor(reader->deferred_free, fd, reader->account);
            else
                close(fd);
        }
    }
}

/* libuv's own pipes would queue descriptors without limit, hence recvmsg. */
static size_t receive(void *context, char *into, size_t capacity)
{
    request_reader *reader = context;
    channel *from = reader->channel;
    /* Bytes that have left the socket are taken even after the turn, as poll would not show them.
     */
    const bool has_turn = reader->allowance_bytes > 0;
    if ((!has_turn && from->ops->buffered_bytes(from) == 0) || reader->at_end ||
        reader->too_many_descriptors)
        return 0;
    union {
        struct cmsghdr alignment;
        char bytes[CMSG_SPACE(MAX_UNCLAIMED_DESCRIPTORS * sizeof(int))];
    } control;
    struct iovec space = {into, (size_t)min64((int64_t)capacity, TURN_BYTES)};
    struct msghdr message = {.msg_iov = &space,
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    const ssize_t got =
        (has_turn ? from->ops->receive : from->ops->receive_buffered)(from, &message);
    if (got <= 0) {
        reader->at_end = got == 0 || (errno != EAGAIN && errno != EINTR);
        reader->allowance_bytes = 0;
        return 0;
    }
    keep_descriptors(reader, &message);
    reader->total_bytes += got;
    /* After a short read from a plain socket, another would be a wasted system call. */
    reader->allowance_bytes =
        from->ops->is_plain && (size_t)got < space.iov_len ? 0 : reader->allowance_bytes - got;
    return (size_t)got;
}

void request_reader_init(request_reader *reader, channel *from, account *a, deferred_free *d)
{
    *reader = (request_reader){.channel = from,
                               .account = a,
                               .deferred_free = d,
                               .cutoff_bytes = INT64_MAX,
                               .framer = {.read = receive, .context = reader}};
}

void request_reader_destroy(request_reader *reader)
{
    if (reader->partial)
        request_reader_release(reader, reader->partial);
    reader->partial = NULL;
    while (reader->descriptor_count > 0)
        deferred_free_descriptor(reader->deferred_free,
                                 reader->descriptors[--reader->descriptor_count], reader->account);
}

void request_reader_new_turn(request_reader *reader)
{
    reader->allowance_bytes = TURN_BYTES;
}

/* Under TLS this is too many, as it counts the records' own bytes. */
static int64_t unread_bytes(const request_reader *reader)
{
    int in_socket = 0;
    ioctl(reader->channel->socket, FIONREAD, &in_socket);
    return in_socket + (int64_t)reader->channel->ops->buffered_bytes(reader->channel);
}

void request_reader_cut_off(request_reader *reader)
{
    reader->cutoff_bytes = reader->total_bytes + unread_bytes(reader);
}

static bool has_passed_cutoff(const request_reader *reader)
{
    const int64_t in_framer = (int64_t)framer_buffered_bytes(&reader->framer);
    return reader->cutoff_bytes < INT64_MAX &&
           (reader->total_bytes - in_framer >= reader->cutoff_bytes ||
            in_framer + unread_bytes(reader) == 0);
}

static int claim_descriptor(request_reader *reader)
{
    if (reader->descriptor_count == 0)
        return -1;
    const int fd = reader->descriptors[0];
    memmove(reader->descriptors, reader->descriptors + 1,
            (size_t)--reader->descriptor_count * sizeof fd);
    return fd;
}

static status check_request(job *j)
{
    const request *r = &j->request;
    failure *error = &j->reply.error;
    if (r->op == REQUEST_HELLO && r->version < 1)
        return fail_argument(error, STATUS_UNSUPPORTED, "version",
                             "version is %" PRId64 ", but the first is 1", r->version);
    if (r->op == REQUEST_CALL && validate_call(&r->call, &j->footprint, error) != STATUS_OK)
        return error->code;
    const int64_t input_bytes = call_request_bytes(&r->call);
    if (r->payload_bytes != input_bytes)
        return fail_argument(error, STATUS_ARGUMENT, "payload",
                             "payload is %" PRId64 ", but the inline operands have %" PRId64
                             " bytes",
                             r->payload_bytes, input_bytes);
    j->reply.payload_bytes = call_reply_bytes(&r->call, &j->footprint);
    return STATUS_OK;
}

static void read_request(request_reader *reader, frame message, job *j)
{
    failure *error = &j->reply.error;
    if (request_decode(message, &j->request, error) == STATUS_OK)
        check_request(j);
    if (!reader->greeted && j->request.op != REQUEST_HELLO && error->code != STATUS_PROTOCOL)
        failure_set(error, STATUS_PROTOCOL, "op", "the first message must be hello");
    j->reply.id = j->request.id;
    j->reply.fatal = error->code == STATUS_PROTOCOL || (!reader->greeted && job_has_failed(j));
    reader->greeted = true;
    if (request_takes_descriptor(j->request.op))
        j->fd = claim_descriptor(reader);
    framer_expect(&reader->framer, j->request.payload_bytes);
}

/* Reserves memory for the job's payloads, and returns false if it must wait for some. A refused job
 * needs none, as its payload is read and dropped. */
static bool reserve(request_reader *reader, job *j)
{
    const int64_t bytes = j->request.payload_bytes + j->reply.payload_bytes;
    if (job_has_failed(j) || bytes == 0)
        return true;
    if (!account_charge(reader->account, RESOURCE_INLINE, bytes)) {
        const int64_t quota_bytes = account_limit(reader->account, RESOURCE_INLINE);
        if (bytes > quota_bytes)
            failure_set(
                &j->reply.error, STATUS_NO_MEMORY, "",
                "%s: the inline operands need %s, past the user's limit of %s (setting: %s)",
                call_name(&j->request.call), format_size(bytes).text, format_size(quota_bytes).text,
                resource_table[RESOURCE_INLINE].user_key);
        return job_has_failed(j);
    }
    j->reserved_bytes = bytes;
    reader->inline_bytes += bytes;
    /* The memory is zeroed because a reply fills only the triangle of a triangular output's
     * rectangle. */
    j->input = calloc((size_t)bytes, 1);
    huge_pages_advise(j->input, bytes);
    if (j->input)
        j->output = j->input + j->request.payload_bytes;
    else
        failure_set(&j->reply.error, STATUS_NO_MEMORY, "", "no memory for %s of inline operands",
                    format_size(bytes).text);
    return true;
}

/* Says whether a stream that has stopped short will never go on, and why. */
static frame_result explain_stop(const request_reader *reader, bool inside_message, failure *error)
{
    if (reader->too_many_descriptors)
        failure_set(error, STATUS_PROTOCOL, "",
                    "descriptors were lost: more than %d came that no request asked for, or the "
                    "user has too many in the daemon",
                    MAX_UNCLAIMED_DESCRIPTORS);
    else if (reader->at_end && inside_message)
        failure_set(error, STATUS_PROTOCOL, "", "a message is truncated: the stream ended in it");
    else
        return FRAME_MORE;
    return FRAME_BAD;
}

static read_result hand_over(request_reader *reader, const failure *fault, job **out)
{
    *out = reader->partial;
    reader->partial = NULL;
    if (fault) {
        (*out)->reply.error = *fault;
        (*out)->reply.fatal = true;
    }
    return READ_JOB;
}

static read_result read_payload(request_reader *reader, job **out)
{
    job *j = reader->partial;
    if (j->reply.fatal)
        return hand_over(reader, NULL, out);
    reader->has_room = reader->has_room || reserve(reader, j);
    if (!reader->has_room)
        return READ_NEEDS_MEMORY;
    failure fault;
    frame_result result = framer_payload(&reader->framer, j->input, j->request.payload_bytes,
                                         &reader->received_bytes, &fault);
    if (result == FRAME_MORE)
        result = explain_stop(reader, true, &fault);
    if (result == FRAME_MORE)
        return READ_NEEDS_BYTES;
    return hand_over(reader, result == FRAME_BAD ? &fault : NULL, out);
}

read_result request_reader_next(request_reader *reader, job **out)
{
    if (reader->partial)
        return read_payload(reader, out);
    if (has_passed_cutoff(reader))
        return READ_ENDED;
    if (reader->charged_jobs < reader->held_jobs &&
        !account_charge(reader->account, RESOURCE_REQUESTS, 1))
        return READ_NEEDS_ANSWER;
    reader->charged_jobs = reader->held_jobs;
    frame message;
    failure fault;
    frame_result result = framer_message(
        &reader->framer, reader->greeted ? MAX_MESSAGE_BYTES : MAX_HELLO_BYTES, &message, &fault);
    if (result == FRAME_MORE)
        result = explain_stop(reader, framer_buffered_bytes(&reader->framer) > 0, &fault);
    if (result == FRAME_MORE)
        return reader->at_end || has_passed_cutoff(reader) ? READ_ENDED : READ_NEEDS_BYTES;

    reader->partial = calloc(1, sizeof *reader->partial);
    if (!reader->partial)
        return READ_ENDED;
    reader->partial->fd = -1;
    reader->held_jobs++;
    reader->allowance_bytes -= MESSAGE_COST_BYTES;
    reader->has_room = false;
    reader->received_bytes = 0;
    if (result == FRAME_BAD)
        return hand_over(reader, &fault, out);
    read_request(reader, message, reader->partial);
    if (reader->partial->request.op == REQUEST_WAKE && !job_has_failed(reader->partial)) {
        request_reader_release(reader, reader->partial);
        reader->partial = NULL;
        return READ_WAKE;
    }
    return read_payload(reader, out);
}

bool request_reader_release(request_reader *reader, job *j)
{
    const int64_t bytes = j->reserved_bytes;
    deferred_free_memory(reader->deferred_free, j->input, bytes);
    if (bytes > 0)
        account_release(reader->account, RESOURCE_INLINE, bytes);
    reader->inline_bytes -= bytes;
    if (reader->charged_jobs > --reader->held_jobs) {
        reader->charged_jobs--;
        account_release(reader->account, RESOURCE_REQUESTS, 1);
    }
    if (j->fd >= 0)
        deferred_free_descriptor(reader->deferred_free, j->fd, reader->account);
    free(j);
    return bytes > 0;
}
