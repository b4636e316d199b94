#include "client/formats/archive/zip.h"

#include "client/formats/npy.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>

/* libarchive gets the checksum of a block of 4 GiB or more wrong. */
enum { BLOCK_BYTES = 64 * MIB };

typedef struct {
    const source *source;
    struct archive *archive;
    struct archive_entry *entry;
    int64_t position; /* of the current member */
} zip_reader;

static status refuse(const zip_reader *z)
{
    const char *cause = archive_error_string(z->archive);
    return source_fail(z->source, 0, "its zip archive is truncated or damaged%s%s",
                       cause ? ": " : "", cause ? cause : "");
}

/* Only the reader that starts from the archive's directory, at its end, is sure to notice that
 * members are missing. Free the archive whatever the result. */
static status open_reader(const source *s, zip_reader *z)
{
    *z = (zip_reader){s, archive_read_new(), NULL, -1};
    archive_read_support_format_zip_seekable(z->archive);
    if (archive_read_open_memory2(z->archive, s->content.start, span_bytes(s->content),
                                  BLOCK_BYTES) != ARCHIVE_OK)
        return source_fail(
            s, 0, "its zip archive is truncated or damaged: it has no directory at its end");
    return STATUS_OK;
}

/* libarchive takes names to be in the thread's locale, and the program's own has only ASCII. This
 * returns the locale to go back to. */
static locale_t use_utf_8(void)
{
    static locale_t unicode;
    if (!unicode)
        unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    return uselocale(unicode);
}

bool zip_write_header(struct archive *a, struct archive_entry *entry)
{
    locale_t before = use_utf_8();
    const int code = archive_write_header(a, entry);
    uselocale(before);
    return code == ARCHIVE_OK;
}

/* Returns STATUS_NOT_FOUND after the last member. */
static status next_member(zip_reader *z)
{
    locale_t before = use_utf_8();
    const int code = archive_read_next_header(z->archive, &z->entry);
    const bool has_name =
        code >= ARCHIVE_WARN && code != ARCHIVE_EOF && archive_entry_pathname(z->entry);
    uselocale(before);
    z->position++;
    return code == ARCHIVE_EOF ? STATUS_NOT_FOUND : has_name ? STATUS_OK : refuse(z);
}

/* Returns STATUS_NOT_FOUND after the last piece. */
static status next_piece(const zip_reader *z, span *out)
{
    const void *start = NULL;
    size_t bytes = 0;
    la_int64_t offset;
    if (archive_entry_is_encrypted(z->entry))
        return source_fail(z->source, 0, "its zip archive has a password; unpack it");
    const int code = archive_read_data_block(z->archive, &start, &bytes, &offset);
    *out = bytes > 0 ? (span){start, (const char *)start + bytes} : span_of("");
    return code == ARCHIVE_EOF ? STATUS_NOT_FOUND : code == ARCHIVE_OK ? STATUS_OK : refuse(z);
}

static status add_member(const zip_reader *z, catalog *out)
{
    const span name = span_of(archive_entry_pathname(z->entry));
    catalog_entry entry = {.type = {"file"}, .shape.rank = RANK_UNKNOWN, .has_numbers = true};
    npy_header header;
    span first;
    if (archive_entry_filetype(z->entry) != AE_IFREG || span_begins(name, "__MACOSX/"))
        return STATUS_OK;
    if (span_has(name, ".npy") && next_piece(z, &first) == STATUS_OK &&
        npy_parse_header(first, &header, &(failure){0}) == STATUS_OK)
        entry = npy_describe(&header);
    entry.is_file = true;
    entry.key = z->position;
    return catalog_add(z->source, out, name, entry);
}

status zip_list(const source *s, catalog *out)
{
    zip_reader z;
    status result = open_reader(s, &z);
    while (result == STATUS_OK && (result = next_member(&z)) == STATUS_OK)
        result = add_member(&z, out);
    archive_read_free(z.archive);
    return result == STATUS_NOT_FOUND ? STATUS_OK : result;
}

const catalog_entry *zip_find(const catalog *members, const char *name)
{
    for (int64_t i = 0; i < members->count; i++)
        if (strcasecmp(members->entries[i].name, name) == 0)
            return &members->entries[i];
    return NULL;
}

static bool is_within(span part, span whole)
{
    return (uintptr_t)part.start >= (uintptr_t)whole.start &&
           (uintptr_t)part.end <= (uintptr_t)whole.end;
}

static status find_member(zip_reader *z, int64_t key)
{
    status result = STATUS_OK;
    while (result == STATUS_OK && z->position < key)
        result = next_member(z);
    return result == STATUS_NOT_FOUND ? refuse(z) : result;
}

status zip_stream(const source *s, int64_t key, piece_reader *take, void *context)
{
    zip_reader z;
    int64_t bytes = 0;
    status result = open_reader(s, &z);
    if (result == STATUS_OK)
        result = find_member(&z, key);
    for (span piece; result == STATUS_OK && (result = next_piece(&z, &piece)) == STATUS_OK;) {
        if (bytes == 0 && span_bytes(piece) > 0 && !is_within(piece, s->content))
            result = source_check_expansion(s, archive_entry_size(z.entry));
        bytes += (int64_t)span_bytes(piece);
        if (result == STATUS_OK && bytes > archive_entry_size(z.entry))
            result =
                source_fail(s, 0, "its zip archive is damaged: a member is longer than it claims");
        if (result == STATUS_OK && span_bytes(piece) > 0)
            result = take(context, piece);
    }
    archive_read_free(z.archive);
    return result == STATUS_NOT_FOUND || result == STATUS_SKIPPED ? STATUS_OK : result;
}

typedef struct {
    const source *source;
    inner_file *out;
} extraction;

/* libarchive hands out an uncompressed member as pieces of the archive itself. */
static status keep_piece(void *context, span piece)
{
    const extraction *e = context;
    span *kept = &e->out->content;
    byte_buffer *buffer = &e->out->buffer;
    const bool is_first = span_bytes(*kept) == 0;
    if (buffer->used == 0 && is_within(piece, e->source->content) &&
        (is_first || piece.start == kept->end)) {
        *kept = (span){is_first ? piece.start : kept->start, piece.end};
        return STATUS_OK;
    }
    if ((buffer->used == 0 && source_append(e->source, buffer, *kept) != STATUS_OK) ||
        source_append(e->source, buffer, piece) != STATUS_OK)
        return STATUS_ARGUMENT;
    *kept = buffer_span(buffer);
    return STATUS_OK;
}

status zip_extract(const source *s, int64_t key, inner_file *out)
{
    out->content = span_of("");
    return zip_stream(s, key, keep_piece, &(extraction){s, out});
}
