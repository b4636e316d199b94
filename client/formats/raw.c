#include "client/formats/raw.h"

#include "client/formats/fortran_records.h"
#include "client/formats/unsupported.h"

#include <inttypes.h>

enum { LIST_BYTES = 160 };

/* Fills in what the flags leave open with values that fit the file's size. It prefers a shape that
 * can follow `previous` in a product, and otherwise takes the squarest. Returns false if nothing
 * fits. */
static bool complete(matrix *m, raw_words *d, int64_t bytes, const matrix *previous)
{
    static const char *const types[] = {"f64", "f32", "c128"};
    for (int i = 0; !*d->type && i < COUNT_OF(types); i++) {
        encoding_parse(types[i], &m->encoding);
        if (*d->shape ? matrix_bytes(m) == bytes : bytes % m->encoding.bytes == 0)
            snprintf(d->type, sizeof d->type, "%s", types[i]);
    }
    if (!*d->type || bytes % m->encoding.bytes != 0)
        return false;
    if (!*d->shape) {
        const int64_t count = bytes / m->encoding.bytes;
        m->dimensions = 2;
        m->rows = 1;
        for (int64_t rows = 2; rows * rows <= count; rows++)
            m->rows = count % rows == 0 ? rows : m->rows;
        if (previous && previous->cols > 0 && count % previous->cols == 0)
            m->rows = previous->cols;
        m->cols = count / m->rows;
    }
    snprintf(d->shape, sizeof d->shape, "%s", format_shape(m).text);
    return matrix_bytes(m) == bytes;
}

/* A list of equal values shrinks to one. */
static void extend_list(char list[LIST_BYTES], const char *word, int index)
{
    if (index > 0 && strcmp(list, word) == 0)
        return;
    char first[FLAG_WORD_BYTES];
    snprintf(first, sizeof first, "%.*s", FLAG_WORD_BYTES - 1, list);
    for (int i = 1; i < index && !strchr(first, ','); i++)
        snprintf(list + strlen(list), LIST_BYTES - strlen(list), ",%s", first);
    snprintf(list + strlen(list), LIST_BYTES - strlen(list), "%s%s", index > 0 ? "," : "", word);
}

/* A record's length may pass for a header's field. */
static bool is_unsupported(const source *s)
{
    const char *description =
        fortran_records_survey(s->content).count > 0 ? NULL : unsupported_binary(s->content);
    if (description)
        source_set_failure(s, 0, "it is %s", description);
    return description;
}

static bool suggest(const source *s, matrix *m, raw_words *d, const matrix *previous)
{
    const records found = fortran_records_survey(s->content);
    const raw_words given = *d;
    const int64_t sizes[] = {found.count > 2 ? found.total_bytes : found.longest_bytes,
                             found.total_bytes, found.longest_bytes,
                             (int64_t)span_bytes(s->content)};
    for (int i = found.count ? 0 : COUNT_OF(sizes) - 1; i < COUNT_OF(sizes); i++) {
        *d = given;
        if (!*d->order)
            snprintf(d->order, sizeof d->order, found.count ? "col" : "row");
        if (complete(m, d, sizes[i], previous))
            return true;
    }
    return false;
}

static status ask_for_flags(const source *const files[], matrix *const matrices[], int count,
                            const file_flags *flags, const source *faulty_file)
{
    char shapes[LIST_BYTES] = "", types[LIST_BYTES] = "", orders[LIST_BYTES] = "";
    for (int i = 0; i < count; i++) {
        raw_words d = {0};
        if (is_unsupported(files[i]) ||
            flags_describe_raw(flags, i, count, &d, matrices[i], files[i]->error) != STATUS_OK)
            return STATUS_ARGUMENT;
        if (!suggest(files[i], matrices[i], &d, i > 0 ? matrices[i - 1] : NULL))
            return source_fail(files[i], 0,
                               "its format is unknown, and its %zu bytes do not make a headerless "
                               "matrix%s",
                               span_bytes(files[i]->content),
                               flags->shape || flags->type ? " that fits the flags" : "");
        extend_list(shapes, d.shape, i);
        extend_list(types, d.type, i);
        extend_list(orders, d.order, i);
    }
    return source_fail(
        faulty_file, 0,
        "it has no header, so say what it holds (C and NumPy write row order; Fortran, "
        "Octave and R, col). These flags fit its size: --shape %s --type %s --order %s",
        shapes, types, orders);
}

static status read_described(const source *s, const raw_words *d, matrix *m)
{
    const int64_t bytes = (int64_t)span_bytes(s->content), needed = matrix_bytes(m);
    const records found = fortran_records_survey(s->content);
    if (needed == bytes && found.count > 0)
        s->reporter->note("%s: read whole, as the flags say, though it looks like Fortran records "
                          "with %" PRId64 " bytes of data",
                          s->name, found.total_bytes);
    if (needed == bytes)
        return source_adopt_rest(s, s->content.start, m);
    if (found.count > 0)
        return fortran_records_read(s, &found, m);
    if (is_unsupported(s))
        return STATUS_ARGUMENT;
    if (needed == INT64_MAX)
        return source_fail(s, 0, "--shape %s is impossibly large", d->shape);
    return source_fail(s, 0, "it has %" PRId64 " bytes, but %s of %s needs %" PRId64 "%s", bytes,
                       d->shape, d->type, needed, needed > bytes ? "; is it truncated?" : "");
}

status raw_read(const source *const files[], matrix *const matrices[], int count,
                const file_flags *flags)
{
    for (int i = 0; i < count; i++) {
        const source *s = files[i];
        matrix *m = matrices[i];
        raw_words d = {0};
        if (flags_describe_raw(flags, i, count, &d, m, s->error) != STATUS_OK)
            return s->error->code;
        if (span_bytes(s->content) == 0 && !flags->shape)
            return source_fail(s, 0, "it is empty");
        if (!flags->shape || !flags->type || (!flags->order && !matrix_is_vector(m)))
            return ask_for_flags(files, matrices, count, flags, s);
        if (read_described(s, &d, m) != STATUS_OK)
            return s->error->code;
    }
    return STATUS_OK;
}

bool raw_flags_fit(const file_flags *flags, span content)
{
    const records found =
        flags->shape && flags->type ? fortran_records_survey(content) : (records){0};
    for (int count = 1; count <= MAX_INPUTS && flags->shape && flags->type; count++) {
        for (int index = 0; index < count; index++) {
            matrix m = {0};
            if (flags_describe_raw(flags, index, count, &(raw_words){0}, &m, &(failure){0}) ==
                    STATUS_OK &&
                (found.count > 0 || matrix_bytes(&m) == (int64_t)span_bytes(content)))
                return true;
        }
    }
    return false;
}

status fbin_read(const source *s, matrix *m)
{
    uint32_t sizes[2];
    if (span_bytes(s->content) < sizeof sizes)
        return source_fail(s, 0, "it is truncated: it ends inside its header");
    memcpy(sizes, s->content.start, sizeof sizes);
    m->rows = sizes[0];
    m->cols = sizes[1];
    m->dimensions = 2;
    m->row_major = true;
    m->encoding = encoding_of(TYPE_F32);
    return source_adopt_rest(s, s->content.start + sizeof sizes, m);
}
