#include "client/formats/raw.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { WORD_BYTES = 48, LIST_BYTES = 160 };

/* One file's share of the flags. A word is empty where its flag is absent. */
typedef struct {
    char shape[WORD_BYTES], type[WORD_BYTES], order[WORD_BYTES];
} description;

static status pick(const char *flag, const char *list, int index, int count, char out[WORD_BYTES],
                   failure *error)
{
    *out = '\0';
    if (!list)
        return STATUS_OK;
    int items = 1;
    for (const char *letter = list; *letter; letter++)
        items += *letter == ',';
    if (items != 1 && items != count)
        return fail_argument(error, STATUS_ARGUMENT, flag,
                             "--%s has %d values, for %d headerless file%s", flag, items, count,
                             count == 1 ? "" : "s");
    for (int i = 0; items > 1 && i < index; i++)
        list += strcspn(list, ",") + 1;
    snprintf(out, WORD_BYTES, "%.*s", (int)strcspn(list, ","), list);
    return STATUS_OK;
}

static status describe(matrix *m, const raw_flags *flags, int index, int count, description *d,
                       failure *error)
{
    if (pick("shape", flags->shape, index, count, d->shape, error) != STATUS_OK ||
        pick("type", flags->type, index, count, d->type, error) != STATUS_OK ||
        pick("order", flags->order, index, count, d->order, error) != STATUS_OK)
        return error->code;
    if (flags->shape && !matrix_parse_shape(d->shape, m))
        return fail_argument(error, STATUS_ARGUMENT, "shape",
                             "--shape is \"%s\", must be like 2x3, or a vector's length", d->shape);
    if (flags->type && !encoding_parse(d->type, &m->encoding))
        return fail_argument(error, STATUS_ARGUMENT, "type",
                             "--type is \"%s\", must be f32, f64, c64, c128, q128, q256 or i32",
                             d->type);
    m->row_major = strcmp(d->order, "col") != 0;
    if (flags->order && m->row_major && strcmp(d->order, "row") != 0)
        return fail_argument(error, STATUS_ARGUMENT, "order",
                             "--order is \"%s\", must be row or col", d->order);
    m->data = m->mapping;
    return STATUS_OK;
}

static bool looks_like_text(const matrix *m)
{
    for (int64_t i = 0; i < min64(m->mapping_bytes, 4096); i++)
        if ((unsigned char)m->mapping[i] < '\t')
            return false;
    return memchr(m->mapping, '\n', (size_t)min64(m->mapping_bytes, MIB));
}

/* Fills in what the flags leave open with something that fits the file's size: a shape that can
 * follow `previous` in a product, else the squarest. False if nothing fits. */
static bool complete(matrix *m, description *d, const matrix *previous)
{
    static const char *const types[] = {"f64", "f32", "c128"};
    for (int i = 0; !*d->type && i < COUNT_OF(types); i++) {
        encoding_parse(types[i], &m->encoding);
        if (*d->shape ? matrix_bytes(m) == m->mapping_bytes
                      : m->mapping_bytes % m->encoding.bytes == 0)
            snprintf(d->type, sizeof d->type, "%s", types[i]);
    }
    if (!*d->type || m->mapping_bytes % m->encoding.bytes != 0)
        return false;
    if (!*d->shape) {
        const int64_t count = m->mapping_bytes / m->encoding.bytes;
        m->dimensions = 2;
        m->rows = 1;
        for (int64_t rows = 2; rows * rows <= count; rows++)
            m->rows = count % rows == 0 ? rows : m->rows;
        if (previous && previous->cols > 0 && count % previous->cols == 0)
            m->rows = previous->cols;
        m->cols = count / m->rows;
    }
    snprintf(d->shape, sizeof d->shape, "%s", format_shape(m).text);
    if (!*d->order)
        snprintf(d->order, sizeof d->order, "row");
    return matrix_bytes(m) == m->mapping_bytes;
}

/* A list of equal values shrinks to one. */
static void extend_list(char list[LIST_BYTES], const char *word, int index)
{
    if (index > 0 && strcmp(list, word) == 0)
        return;
    char first[WORD_BYTES];
    snprintf(first, sizeof first, "%.*s", WORD_BYTES - 1, list);
    for (int i = 1; i < index && !strchr(first, ','); i++)
        snprintf(list + strlen(list), LIST_BYTES - strlen(list), ",%s", first);
    snprintf(list + strlen(list), LIST_BYTES - strlen(list), "%s%s", index > 0 ? "," : "", word);
}

static status ask_for_flags(matrix *const files[], int count, const raw_flags *flags,
                            const matrix *culprit, failure *error)
{
    char shapes[LIST_BYTES] = "", types[LIST_BYTES] = "", orders[LIST_BYTES] = "";
    for (int i = 0; i < count; i++) {
        description d = {0};
        if (describe(files[i], flags, i, count, &d, error) != STATUS_OK)
            return error->code;
        if (!flags->shape && looks_like_text(files[i]))
            return fail(error, STATUS_UNSUPPORTED,
                        "%s looks like text; save it as .npy or as raw binary data",
                        files[i]->name);
        if (!complete(files[i], &d, i > 0 ? files[i - 1] : NULL))
            return fail(error, STATUS_ARGUMENT,
                        "%s is not .npy, and its %" PRId64
                        " bytes do not make a headerless matrix%s",
                        files[i]->name, files[i]->mapping_bytes,
                        flags->shape || flags->type ? " that fits the flags" : "");
        extend_list(shapes, d.shape, i);
        extend_list(types, d.type, i);
        extend_list(orders, d.order, i);
    }
    return fail(error, STATUS_ARGUMENT,
                "%s has no header, so say what it holds (C and NumPy write row order; Fortran, "
                "Octave and R, col). These flags fit its size: --shape %s --type %s --order %s",
                culprit->name, shapes, types, orders);
}

status raw_parse(matrix *const files[], int count, const raw_flags *flags, failure *error)
{
    for (int i = 0; i < count; i++) {
        matrix *m = files[i];
        description d = {0};
        if (describe(m, flags, i, count, &d, error) != STATUS_OK)
            return error->code;
        if (m->mapping_bytes == 0 && !flags->shape)
            return fail(error, STATUS_ARGUMENT, "%s is empty", m->name);
        if (!flags->shape || !flags->type || (!flags->order && !matrix_is_vector(m)))
            return ask_for_flags(files, count, flags, m, error);
        if (matrix_bytes(m) != m->mapping_bytes)
            return fail(error, STATUS_ARGUMENT,
                        "%s has %" PRId64 " bytes, but %s of %s needs %" PRId64 "%s", m->name,
                        m->mapping_bytes, d.shape, d.type, matrix_bytes(m),
                        matrix_bytes(m) > m->mapping_bytes ? "; is it truncated?" : "");
    }
    return STATUS_OK;
}
