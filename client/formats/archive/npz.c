#include "client/formats/archive/npz.h"

#include "client/formats/archive/zip.h"
#include "client/formats/npy.h"
#include "client/formats/sparse.h"

#include <archive.h>
#include <archive_entry.h>
#include <limits.h>

enum { MOST_ARRAYS = 5, STEP_BYTES = 64 * MIB };

/* Holds the members that have been extracted. After a failure, every array is empty. */
typedef struct {
    const source *source;
    const catalog *members;
    inner_file files[MOST_ARRAYS];
    int count;
    status result;
} sparse_file;

bool npz_is_sparse(const catalog *members)
{
    const catalog_entry *format = zip_find(members, "format.npy");
    return format && !format->has_numbers && zip_find(members, "shape.npy") &&
           zip_find(members, "data.npy");
}

/* Returns the bytes that follow the member's header. */
static span take_member(sparse_file *f, const char *name, npy_header *header)
{
    const catalog_entry *entry = zip_find(f->members, name);
    inner_file *file = &f->files[f->count++];
    failure cause;
    *header = (npy_header){0};
    if (f->result == STATUS_OK)
        f->result = entry ? zip_extract(f->source, entry->key, file)
                          : source_fail(f->source, 0, "its sparse matrix lacks %s", name);
    if (f->result == STATUS_OK && npy_parse_header(file->content, header, &cause) != STATUS_OK)
        f->result = source_fail(f->source, 0, "%s: %s", name, cause.message);
    return f->result == STATUS_OK
               ? (span){file->content.start + header->header_bytes, file->content.end}
               : span_of("");
}

/* An array of more than two dimensions becomes a vector. */
static matrix take_array(sparse_file *f, const char *name, stored_shape *shape)
{
    npy_header h;
    const span data = take_member(f, name, &h);
    if (f->result == STATUS_OK &&
        (!h.encoding.kind || h.shape.rank < 1 || h.shape.rank > 3 ||
         (h.shape.rank == 3 && !h.row_major) ||
         npy_file_bytes(&h) != h.header_bytes + (int64_t)span_bytes(data)))
        f->result = source_fail(f->source, 0, "its sparse matrix has a damaged %s", name);
    if (f->result != STATUS_OK)
        return (matrix){.encoding = encoding_of(TYPE_F64)};
    *shape = h.shape;
    const bool is_table = h.shape.rank == 2;
    return (matrix){.rows =
                        is_table ? h.shape.sizes[0] : (int64_t)span_bytes(data) / h.encoding.bytes,
                    .cols = is_table ? h.shape.sizes[1] : 1,
                    .row_major = h.row_major,
                    .encoding = h.encoding,
                    .data = (char *)data.start};
}

static matrix take_indices(sparse_file *f, const char *name)
{
    return take_array(f, name, &(stored_shape){0});
}

/* The name is in ASCII or in UTF-32, whose zeros are dropped. */
static excerpt take_format(sparse_file *f)
{
    const span text = span_head(take_member(f, "format.npy", &(npy_header){0}), EXCERPT_BYTES);
    excerpt out = {""};
    for (const char *at = text.start; at < text.end; at++)
        out.text[strlen(out.text)] = *at;
    return out;
}

static stored_shape take_shape(sparse_file *f)
{
    const matrix sizes = take_indices(f, "shape.npy");
    stored_shape out = {.rank = (int)min64(matrix_count(&sizes), KEPT_SIZES)};
    for (int i = 0; i < out.rank; i++) {
        double size;
        matrix_decode(&sizes, i, 1, 1, &size);
        out.sizes[i] = size >= 0 && size < 0x1p62 ? (int64_t)size : -1;
    }
    return out;
}

static status close_file(sparse_file *f)
{
    for (int i = 0; i < f->count; i++)
        storage_free(&f->files[i].buffer.room);
    return f->result;
}

status npz_list_sparse(const source *s, const catalog *members, catalog *out)
{
    sparse_file f = {.source = s, .members = members};
    catalog_entry entry = {.shape = take_shape(&f), .has_numbers = true};
    snprintf(entry.type.text, sizeof entry.type.text, "sparse %.16s",
             zip_find(members, "data.npy")->type.text);
    return close_file(&f) != STATUS_OK ? STATUS_ARGUMENT
                                       : catalog_add(s, out, span_of("matrix"), entry);
}

static status fill(sparse_file *f, span format, const matrix *values, const stored_shape *blocks,
                   const matrix *m)
{
    if (span_is(format, "coo")) {
        const matrix rows = take_indices(f, "row.npy"), cols = take_indices(f, "col.npy");
        return f->result != STATUS_OK ? f->result
                                      : sparse_fill_coordinates(f->source, &rows, &cols, values, m);
    }
    if (span_is(format, "dia")) {
        const matrix offsets = take_indices(f, "offsets.npy");
        return f->result != STATUS_OK ? f->result
                                      : sparse_fill_diagonals(f->source, &offsets, values, m);
    }
    const bool has_blocks = span_is(format, "bsr");
    if (!has_blocks && !span_is(format, "csr") && !span_is(format, "csc"))
        return source_fail(f->source, 0, "its sparse format, \"%s\", is unknown",
                           span_excerpt(format).text);
    const matrix starts = take_indices(f, "indptr.npy"), indices = take_indices(f, "indices.npy");
    const compressed_arrays arrays = {.by_rows = !span_is(format, "csc"),
                                      .block_rows = has_blocks ? blocks->sizes[1] : 1,
                                      .block_cols = has_blocks ? blocks->sizes[2] : 1,
                                      .starts = &starts,
                                      .indices = &indices,
                                      .values = values};
    return f->result != STATUS_OK ? f->result : sparse_fill_compressed(f->source, &arrays, m);
}

status npz_read_sparse(const source *s, const catalog *members, matrix *m)
{
    sparse_file f = {.source = s, .members = members};
    stored_shape blocks = {0};
    const excerpt format = take_format(&f);
    const stored_shape shape = take_shape(&f);
    const matrix values = take_array(&f, "data.npy", &blocks);
    m->row_major = true;
    if (f.result == STATUS_OK)
        f.result = shape.rank == 2
                       ? shape_apply(s, &shape, m)
                       : source_fail(s, 0, "its sparse array has %d dimensions, but a matrix has 2",
                                     shape.rank);
    if (f.result == STATUS_OK)
        f.result = sparse_allocate(s, values.encoding, m);
    if (f.result == STATUS_OK)
        f.result = fill(&f, span_of(format.text), &values, &blocks, m);
    return close_file(&f);
}

static bool write_member(struct archive *a, const output_member *member)
{
    const int64_t bytes = matrix_bytes(member->values);
    char name[PATH_MAX], header[NPY_HEADER_BYTES];
    snprintf(name, sizeof name, "%s.npy", member->name);
    npy_write_header(member->values, header);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, NPY_HEADER_BYTES + bytes);
    bool is_written =
        zip_write_header(a, entry) && archive_write_data(a, header, sizeof header) == sizeof header;
    archive_entry_free(entry);
    for (int64_t done = 0; done < bytes && is_written; done += STEP_BYTES) {
        const int64_t step_bytes = min64(STEP_BYTES, bytes - done);
        is_written =
            archive_write_data(a, member->values->data + done, (size_t)step_bytes) == step_bytes;
    }
    return is_written;
}

/* As with numpy.savez, the members are not compressed. */
status npz_write(const write_target *to, const output_member *matrices, int count)
{
    struct archive *a = archive_write_new();
    bool is_written = archive_write_set_format_zip(a) == ARCHIVE_OK &&
                      archive_write_zip_set_compression_store(a) == ARCHIVE_OK &&
                      archive_write_set_bytes_per_block(a, 0) == ARCHIVE_OK &&
                      archive_write_open_FILE(a, to->stream) == ARCHIVE_OK;
    for (int i = 0; i < count && is_written; i++)
        is_written = write_member(a, &matrices[i]);
    is_written = is_written && archive_write_close(a) == ARCHIVE_OK;
    if (!is_written)
        failure_set(to->error, STATUS_SYSTEM, "", "cannot write %s: %s", to->name,
                    archive_errno(a) > 0 ? strerror(archive_errno(a)) : "libarchive failed");
    archive_write_free(a);
    return is_written ? STATUS_OK : STATUS_SYSTEM;
}
