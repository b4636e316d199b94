#include "client/formats/archive/compression.h"

#include "client/formats/npy.h"

#include <archive.h>
#include <fcntl.h>
#include <zlib.h>

enum { STEP_BYTES = MIB, TELLING_BYTES = 256 * MIB, GZIP_ONLY = 16 };

/* No compressor's header is sure to give the size. But a .npy header does, and otherwise the rate
 * so far shows when the rest cannot possibly fit. */
static status check_outlook(const source *s, const byte_buffer *out, int64_t limit,
                            int64_t consumed)
{
    const int64_t total = (int64_t)span_bytes(s->content);
    npy_header header;
    s->reporter->total = total;
    s->reporter->done = consumed;
    if (npy_parse_header(buffer_span(out), &header, &(failure){0}) == STATUS_OK &&
        header.encoding.kind) {
        if (out->used > npy_file_bytes(&header) && header.shape.rank <= KEPT_SIZES)
            return source_fail(s, 0, "it is longer than one array");
        return npy_file_bytes(&header) > limit ? source_check_expansion(s, npy_file_bytes(&header))
                                               : STATUS_OK;
    }
    const double expected = (double)out->used * (double)total / (double)max64(consumed, 1);
    if (out->used < min64(TELLING_BYTES, limit / 8) || expected < 2.0 * (double)limit)
        return STATUS_OK;
    return source_fail(
        s, 0,
        "at the rate so far it would expand to %s, and the limit is the %s of memory here; "
        "decompress it to a disk first",
        format_size(expected < 0x1p62 ? (int64_t)expected : INT64_MAX).text,
        format_size(limit).text);
}

/* Another gzip stream may follow, as bgzip writes them, and so may a tape's padding. */
static bool has_only_zeros(span rest)
{
    while (rest.start < rest.end && *rest.start == 0)
        rest.start++;
    return rest.start == rest.end;
}

static status inflate_all(const source *s, z_stream *z, byte_buffer *out)
{
    const int64_t limit = source_memory_bytes(s);
    for (span rest = s->content;;) {
        if (source_reserve(s, out, min64(STEP_BYTES, limit / 16)) != STATUS_OK)
            return STATUS_ARGUMENT;
        z->next_in = (Bytef *)rest.start;
        z->avail_in = (uInt)span_bytes(span_head(rest, STEP_BYTES));
        z->next_out = (Bytef *)out->room.start + out->used;
        z->avail_out = (uInt)min64(STEP_BYTES, limit / 16);
        const int code = inflate(z, Z_NO_FLUSH);
        rest.start = (const char *)z->next_in;
        out->used = (char *)z->next_out - out->room.start;
        if (code == Z_BUF_ERROR)
            return source_fail(s, 0, "it is truncated: its gzip stream does not end");
        if (code != Z_OK && code != Z_STREAM_END)
            return source_fail(s, 0, "its gzip stream is damaged: %s",
                               z->msg ? z->msg : zError(code));
        if (check_outlook(s, out, limit, rest.start - s->content.start) != STATUS_OK)
            return STATUS_ARGUMENT;
        if (code == Z_STREAM_END && has_only_zeros(rest))
            return STATUS_OK;
        if (code == Z_STREAM_END)
            inflateReset(z);
    }
}

/* This uses zlib, because libarchive does not verify gzip's checksum. */
static status expand_gzip(const source *s, byte_buffer *out)
{
    z_stream z = {0};
    if (inflateInit2(&z, MAX_WBITS + GZIP_ONLY) != Z_OK)
        return source_fail(s, 0, "out of memory");
    const status result = inflate_all(s, &z, out);
    inflateEnd(&z);
    return result;
}

static status refuse_stream(const source *s, struct archive *a)
{
    const char *cause = archive_error_string(a);
    return source_fail(s, 0, "its compressed stream is truncated or damaged%s%s", cause ? ": " : "",
                       cause ? cause : "");
}

static status read_all(const source *s, struct archive *a, byte_buffer *out)
{
    const int64_t limit = source_memory_bytes(s), step_bytes = min64(STEP_BYTES, limit / 16);
    struct archive_entry *entry;
    if (archive_read_open_memory2(a, s->content.start, span_bytes(s->content), STEP_BYTES) !=
        ARCHIVE_OK)
        return refuse_stream(s, a);
    const int code = archive_read_next_header(a, &entry);
    if ((code != ARCHIVE_OK && code != ARCHIVE_EOF) || archive_filter_count(a) < 2)
        return refuse_stream(s, a);
    for (la_ssize_t got = code == ARCHIVE_OK; got > 0;) {
        if (source_reserve(s, out, step_bytes) != STATUS_OK)
            return STATUS_ARGUMENT;
        got = archive_read_data(a, out->room.start + out->used, (size_t)step_bytes);
        if (got < 0)
            return refuse_stream(s, a);
        out->used += got;
        if (check_outlook(s, out, limit, archive_filter_bytes(a, -1)) != STATUS_OK)
            return STATUS_ARGUMENT;
    }
    return STATUS_OK;
}

status compression_expand(const source *s, byte_buffer *out)
{
    if (span_has_magic(s->content, "\x1f\x8b"))
        return expand_gzip(s, out);
    struct archive *a = archive_read_new();
    archive_read_support_format_raw(a);
    archive_read_support_format_empty(a);
    /* Without its own support for a filter, libarchive would run another program. */
    const int code = span_has_magic(s->content, "BZh")    ? archive_read_support_filter_bzip2(a)
                     : span_has_magic(s->content, "\xfd") ? archive_read_support_filter_xz(a)
                                                          : archive_read_support_filter_zstd(a);
    const status result =
        code == ARCHIVE_OK
            ? read_all(s, a, out)
            : source_fail(s, 0, "this libarchive was built without its kind of compression");
    archive_read_free(a);
    return result;
}

static ssize_t write_gzip(void *file, const char *bytes, size_t count)
{
    return (ssize_t)gzfwrite(bytes, 1, count, file);
}

static int close_gzip(void *file)
{
    return gzclose(file) == Z_OK ? 0 : EOF;
}

FILE *compression_open_gzip(int fd)
{
    gzFile file = gzdopen(fcntl(fd, F_DUPFD_CLOEXEC, 0), "wb");
    FILE *stream =
        file ? fopencookie(file, "w",
                           (cookie_io_functions_t){.write = write_gzip, .close = close_gzip})
             : NULL;
    if (file && !stream)
        gzclose(file);
    return stream;
}
