#include "client/formats/source.h"

#include "protocol/os/log_line.h"
#include "protocol/os/machine_limits.h"

#include <errno.h>
#include <inttypes.h>

void source_set_failure(const source *s, int64_t line, const char *format, ...)
{
    char cause[LINE_BYTES_MAX];
    va_list values;
    va_start(values, format);
    format_line(cause, format, values);
    va_end(values);
    /* A long path is cut at its start, because its end says most and the cause must still fit. */
    const char *name = s->name + max64((int64_t)strlen(s->name) - 200, 0);
    if (line > 0)
        failure_set(s->error, STATUS_ARGUMENT, "", "%s, line %" PRId64 ": %s", name, line, cause);
    else
        failure_set(s->error, STATUS_ARGUMENT, "", "%s: %s", name, cause);
}

static status check_possible(const source *s, int64_t line, const matrix *m)
{
    if (matrix_bytes(m) < INT64_MAX / 16)
        return STATUS_OK;
    return source_fail(s, line, "its header claims an impossible shape, %s", format_shape(m).text);
}

status source_adopt_rest(const source *s, const char *start, matrix *m)
{
    const int64_t needed = matrix_bytes(m), present = s->content.end - start;
    if (check_possible(s, 0, m) != STATUS_OK)
        return s->error->code;
    if (needed != present)
        return source_fail(
            s, 0, "it is %s: its shape, %s, needs %" PRId64 " bytes of data, but it has %" PRId64,
            needed > present ? "truncated" : "longer than one array", format_shape(m).text, needed,
            present);
    m->data = (char *)start;
    return STATUS_OK;
}

status source_allocate(const source *s, int64_t line, int64_t listed, matrix *m)
{
    if (check_possible(s, line, m) != STATUS_OK)
        return s->error->code;
    if (listed > (int64_t)span_bytes(s->content) / 2)
        return source_fail(s, line,
                           "the file is truncated: its %zu bytes cannot hold the %" PRId64
                           " entries that this header claims",
                           span_bytes(s->content), listed);
    if (listed < matrix_count(m) / 4 && matrix_bytes(m) > source_memory_bytes(s))
        return source_fail(s, line,
                           "as a dense matrix, this sparse %s would take %s, and the limit is the "
                           "%s of memory here",
                           format_shape(m).text, format_size(matrix_bytes(m)).text,
                           format_size(source_memory_bytes(s)).text);
    return matrix_allocate(m, s->error);
}

int64_t source_memory_bytes(const source *s)
{
    return s->memory_bytes > 0 ? s->memory_bytes : machine_usable_ram_bytes();
}

status source_check_expansion(const source *s, int64_t bytes)
{
    const int64_t limit = source_memory_bytes(s);
    if (bytes <= limit)
        return STATUS_OK;
    return source_fail(s, 0,
                       "it would expand to %s, and the limit is the %s of memory here; an "
                       "uncompressed .npy file may be of any size",
                       format_size(bytes).text, format_size(limit).text);
}

status source_allocate_expanded(const source *s, matrix *m)
{
    if (check_possible(s, 0, m) != STATUS_OK ||
        source_check_expansion(s, matrix_bytes(m)) != STATUS_OK)
        return STATUS_ARGUMENT;
    return matrix_allocate(m, s->error);
}

status source_reserve(const source *s, byte_buffer *to, int64_t bytes)
{
    if (to->room.start && bytes <= to->room.bytes - to->used)
        return STATUS_OK;
    if (source_check_expansion(s, to->used + bytes) != STATUS_OK)
        return STATUS_ARGUMENT;
    if (!storage_reserve(&to->room, max64(to->used + bytes, 1)))
        return source_fail(s, 0, "there is no room for its content, in memory or in $TMPDIR: %s",
                           strerror(errno));
    return STATUS_OK;
}

status source_append(const source *s, byte_buffer *to, span bytes)
{
    if (source_reserve(s, to, (int64_t)span_bytes(bytes)) != STATUS_OK)
        return STATUS_ARGUMENT;
    memcpy(to->room.start + to->used, bytes.start, span_bytes(bytes));
    to->used += (int64_t)span_bytes(bytes);
    return STATUS_OK;
}
