#include "protocol/wire/messages.h"

#include "protocol/call/validate.h"
#include "protocol/wire/call_codec.h"
#include "protocol/wire/name_codec.h"

#include <stddef.h>
#include <string.h>

static const char *const op_words[REQUEST_COUNT] = {
    [REQUEST_HELLO] = "hello",     [REQUEST_INFO] = "info",     [REQUEST_SYNC] = "sync",
    [REQUEST_CALL] = "call",       [REQUEST_ALLOC] = "alloc",   [REQUEST_MAP] = "map",
    [REQUEST_FREE] = "free",       [REQUEST_SLOTS] = "slots",   [REQUEST_PUBLISH] = "publish",
    [REQUEST_OPEN] = "open",       [REQUEST_REMOVE] = "remove", [REQUEST_LIST] = "list",
    [REQUEST_RING] = "ring",       [REQUEST_WAKE] = "wake",     [REQUEST_HEALTH] = "health",
    [REQUEST_CLIENTS] = "clients", [REQUEST_KICK] = "kick",     [REQUEST_USERS] = "users",
    [REQUEST_SUSPEND] = "suspend",
};

static const char *const reply_words[] = {
    [REPLY_ANSWER] = "reply", [REPLY_PROGRESS] = "progress", [REPLY_WAKE] = "wake"};

static const struct {
    request_op op;
    bool is_optional; /* An optional field is 0 by default. */
    const char *key;
    size_t offset;
} request_fields[] = {
    {REQUEST_HELLO, false, "version", offsetof(request, version)},
    {REQUEST_ALLOC, false, "bytes", offsetof(request, bytes)},
    {REQUEST_FREE, false, "handle", offsetof(request, handle)},
    {REQUEST_PUBLISH, false, "handle", offsetof(request, handle)},
    {REQUEST_CLIENTS, true, "after", offsetof(request, client)},
    {REQUEST_KICK, false, "client", offsetof(request, client)},
    {REQUEST_USERS, true, "after", offsetof(request, client)},
    {REQUEST_SUSPEND, true, "client", offsetof(request, client)},
    {REQUEST_SUSPEND, false, "seconds", offsetof(request, seconds)},
    {REQUEST_SLOTS, false, "slot_count", offsetof(request, slot_count)},
    {REQUEST_SLOTS, false, "slot_bytes", offsetof(request, slot_bytes)},
};

static int64_t *number_at(const void *base, size_t offset)
{
    return (int64_t *)((char *)base + offset);
}

size_t request_encode(const request *r, char out[MAX_ENCODED_BYTES])
{
    field_writer w;
    field_writer_open(&w, out, MAX_ENCODED_BYTES);
    field_put_text(&w, "op", op_words[r->op]);
    field_put_int(&w, "id", r->id);
    field_put_flag(&w, "queued", r->queued);
    field_put_flag(&w, "administer", r->administers);
    field_put_flag(&w, "integers", r->takes_integers);
    if (r->payload_bytes > 0)
        field_put_int(&w, "payload", r->payload_bytes);
    for (int i = 0; i < COUNT_OF(request_fields); i++)
        if (request_fields[i].op == r->op)
            field_put_int(&w, request_fields[i].key, *number_at(r, request_fields[i].offset));
    if (*r->token)
        field_put_text(&w, "token", r->token);
    if (*r->program)
        field_put_text(&w, "program", r->program);
    if (r->op == REQUEST_SUSPEND)
        field_put_text(&w, "user", r->named.id.owner);
    else if (r->op == REQUEST_CALL)
        call_encode(&r->call, &w);
    else if (r->op == REQUEST_PUBLISH)
        named_matrix_encode(&r->named, &w);
    else
        name_encode(&r->named.id, &w);
    return field_writer_close(&w);
}

static void encode_info(const daemon_info *info, field_writer *w)
{
    field_writer inner, features;
    field_open_map(w, "info", &inner);
    report_encode(info_fields, info, &inner);
    field_open_map(&inner, "features", &features);
    field_put_flag(&features, op_words[REQUEST_MAP], true);
    field_put_flag(&features, op_words[REQUEST_SLOTS], true);
    field_put_flag(&features, op_words[REQUEST_RING], true);
    field_put_flag(&features, op_words[REQUEST_PUBLISH], true);
    field_put_flag(&features, op_words[REQUEST_HEALTH], true);
    field_put_flag(&features, "views", true);
    field_close_map(&inner, &features);
    field_close_map(w, &inner);
}

static void encode_report(const char *key, const report_field *fields, const void *record,
                          field_writer *w)
{
    field_writer inner;
    field_open_map(w, key, &inner);
    report_encode(fields, record, &inner);
    field_close_map(w, &inner);
}

size_t reply_encode(const reply *r, char out[MAX_ENCODED_BYTES])
{
    field_writer w;
    field_writer_open(&w, out, MAX_ENCODED_BYTES);
    field_put_text(&w, "op", reply_words[r->kind]);
    if (r->kind != REPLY_ANSWER)
        return field_writer_close(&w);
    field_put_int(&w, "id", r->id);
    field_put_int(&w, "status", r->error.code);
    field_put_flag(&w, "fatal", r->fatal);
    if (r->error.code != STATUS_OK) {
        field_put_text(&w, "message", r->error.message);
        field_put_text(&w, "argument", r->error.argument);
        return field_writer_close(&w);
    }
    if (r->payload_bytes > 0)
        field_put_int(&w, "payload", r->payload_bytes);
    if (r->handle != 0)
        field_put_int(&w, "handle", r->handle);
    if (r->has_info)
        encode_info(&r->info, &w);
    if (r->has_health)
        encode_report("health", health_fields, &r->health, &w);
    if (r->has_client)
        encode_report("client", client_fields, &r->client, &w);
    if (r->has_user)
        encode_report("user", user_fields, &r->user, &w);
    if (r->has_named) {
        field_writer inner;
        field_open_map(&w, "matrix", &inner);
        named_matrix_encode(&r->named, &inner);
        field_put_int(&inner, "idle", r->named_idle_s);
        field_close_map(&w, &inner);
    }
    return field_writer_close(&w);
}

static int64_t decode_payload_bytes(field_reader r)
{
    const int64_t bytes = field_int_or(r, "payload", 0);
    if (bytes < 0 || bytes > MAX_OPERANDS * MAX_SPAN_BYTES)
        field_reject(r, "payload", "a possible number of bytes");
    return bytes;
}

static void decode_hello(field_reader r, request *out)
{
    out->administers = field_flag(r, "administer");
    if (field_find(r, "token"))
        field_text(r, "token", out->token, sizeof out->token);
    /* Released daemons ignore this key, whatever its type. */
    const msgpack_object *program = field_find(r, "program");
    if (program && program->type == MSGPACK_OBJECT_STR)
        field_text(r, "program", out->program, sizeof out->program);
}

static void decode_request(field_reader r, void *into)
{
    request *out = into;
    out->id = field_int_or(r, "id", 0);
    out->queued = field_flag(r, "queued");
    out->payload_bytes = decode_payload_bytes(r);
    if (r.error->code != STATUS_OK) {
        r.error->code = STATUS_PROTOCOL;
        return;
    }
    char word[40];
    field_text(r, "op", word, sizeof word);
    for (int op = REQUEST_HELLO; op < REQUEST_COUNT; op++)
        if (strcmp(word, op_words[op]) == 0)
            out->op = (request_op)op;
    if (out->op == REQUEST_UNKNOWN && r.error->code == STATUS_OK)
        failure_set(r.error, STATUS_UNSUPPORTED, "op", "unknown op \"%s\"", word);
    for (int i = 0; i < COUNT_OF(request_fields); i++) {
        const char *key = request_fields[i].key;
        if (request_fields[i].op == out->op)
            *number_at(out, request_fields[i].offset) =
                request_fields[i].is_optional ? field_int_or(r, key, 0) : field_int(r, key);
    }
    /* Released daemons ignore this key, whatever its type. */
    const msgpack_object *integers = request_has_name(out->op) ? field_find(r, "integers") : NULL;
    out->takes_integers =
        integers && integers->type == MSGPACK_OBJECT_BOOLEAN && integers->via.boolean;
    if (out->op == REQUEST_CALL)
        call_decode(r, &out->call);
    else if (out->op == REQUEST_PUBLISH)
        named_matrix_decode(r, &out->named);
    else if (request_has_name(out->op))
        name_decode(r, &out->named.id);
    else if (out->op == REQUEST_HELLO)
        decode_hello(r, out);
    else if (out->op == REQUEST_SUSPEND && field_find(r, "user"))
        field_text(r, "user", out->named.id.owner, sizeof out->named.id.owner);
}

static bool decode_report(field_reader r, const char *key, const report_field *fields, void *record)
{
    const msgpack_object *map = field_find(r, key);
    if (!map || map->type != MSGPACK_OBJECT_MAP)
        return false;
    report_decode(fields, (field_reader){map, r.error}, record);
    return true;
}

static void decode_reply(field_reader r, void *into)
{
    reply *out = into;
    char word[16];
    field_text(r, "op", word, sizeof word);
    out->payload_bytes = decode_payload_bytes(r);
    out->kind = REPLY_ANSWER;
    while (out->kind < REPLY_UNKNOWN && strcmp(word, reply_words[out->kind]) != 0)
        out->kind++;
    if (out->kind != REPLY_ANSWER)
        return;
    out->id = field_int(r, "id");
    out->fatal = field_flag(r, "fatal");
    out->handle = field_int_or(r, "handle", 0);
    const int64_t code = field_int(r, "status");
    out->error.code = code >= 0 && code < STATUS_COUNT ? (status)code : STATUS_UNSUPPORTED;
    if (code != STATUS_OK) {
        field_text(r, "message", out->error.message, sizeof out->error.message);
        field_text(r, "argument", out->error.argument, sizeof out->error.argument);
    }
    out->has_info = decode_report(r, "info", info_fields, &out->info);
    out->has_health = decode_report(r, "health", health_fields, &out->health);
    out->has_client = decode_report(r, "client", client_fields, &out->client);
    out->has_user = decode_report(r, "user", user_fields, &out->user);
    const msgpack_object *named = field_find(r, "matrix");
    out->has_named = named && named->type == MSGPACK_OBJECT_MAP;
    if (out->has_named) {
        named_matrix_decode((field_reader){named, r.error}, &out->named);
        out->named_idle_s = field_int_or((field_reader){named, r.error}, "idle", 0);
    }
}

static status decode(frame message, void (*read)(field_reader, void *), void *out, failure *error)
{
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    error->code = STATUS_OK;
    if (msgpack_unpack_next(&unpacked, message.data, message.bytes, NULL) ==
            MSGPACK_UNPACK_SUCCESS &&
        unpacked.data.type == MSGPACK_OBJECT_MAP)
        read((field_reader){&unpacked.data, error}, out);
    else
        failure_set(error, STATUS_PROTOCOL, "",
                    "a message is not valid msgpack, or is nested too deeply");
    msgpack_unpacked_destroy(&unpacked);
    return error->code;
}

status request_decode(frame message, request *out, failure *error)
{
    *out = (request){0};
    return decode(message, decode_request, out, error);
}

status reply_decode(frame message, reply *out, failure *error)
{
    if (decode(message, decode_reply, out, error) == STATUS_OK)
        return STATUS_OK;
    error->code = STATUS_PROTOCOL;
    return failure_prefix(error, "the daemon's message is malformed");
}
