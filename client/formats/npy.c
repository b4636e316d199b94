#include "client/formats/npy.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "\x93NUMPY"
#define RECORDS "records"
#define NATIVE_ORDER (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>')

enum { MAGIC_BYTES = 6, VERSION_END = 8, MAX_DICTIONARY_BYTES = 65535 };

bool npy_recognises(const source *s)
{
    return span_has_magic(s->content, MAGIC);
}

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

/* The header is a Python dict. This gives what follows 'key': in it, or "". */
static const char *value_of(const char *dictionary, const char *key)
{
    const char *at = strstr(dictionary, key);
    if (!at || !at[strlen(key)])
        return "";
    at = skip_spaces(at + strlen(key) + 1);
    return *at == ':' ? skip_spaces(at + 1) : "";
}

static status parse_encoding(const char *text, npy_header *h, failure *error)
{
    static const char *const readable[] = {"f2", "f4", "f8", "f16", "c8", "c16", "c32", "i1",
                                           "i2", "i4", "i8", "u1",  "u2", "u4",  "u8",  "b1"};
    char *descr = h->descr.text;
    if (*text == '[')
        h->descr = (excerpt){RECORDS};
    else if ((*text != '\'' && *text != '"') || sscanf(text + 1, "%15[^'\"]", descr) != 1)
        return fail(error, STATUS_ARGUMENT, "its header has no 'descr'");
    const char *code = descr + is_one_of(descr[0], "<>|=");
    for (int i = 0; i < COUNT_OF(readable); i++)
        if (strcmp(code, readable[i]) == 0)
            h->encoding = (encoding){code[0], (int)strtol(code + 1, NULL, 10),
                                     is_one_of(descr[0], "<>") && descr[0] != NATIVE_ORDER};
    return STATUS_OK;
}

static status parse_shape(const char *text, stored_shape *shape, failure *error)
{
    if (*text != '(')
        return fail(error, STATUS_ARGUMENT, "its header has no 'shape'");
    for (text = skip_spaces(text + 1); *text != ')'; shape->rank++) {
        char *end;
        errno = 0;
        const int64_t size = strtoll(text, &end, 10);
        if (!isdigit((unsigned char)*text) || errno != 0)
            return fail(error, STATUS_ARGUMENT, "its header's 'shape' is not a list of sizes");
        if (shape->rank < KEPT_SIZES)
            shape->sizes[shape->rank] = size;
        text = end + strspn(end, "L, \t\r\n"); /* Python 2 wrote 3L */
    }
    return STATUS_OK;
}

static status parse_dictionary(const char *dictionary, npy_header *h, failure *error)
{
    const char *order = value_of(dictionary, "fortran_order");
    h->row_major = strncmp(order, "False", strlen("False")) == 0;
    if (!h->row_major && strncmp(order, "True", strlen("True")) != 0)
        return fail(error, STATUS_ARGUMENT, "its header has no 'fortran_order'");
    /* A record's fields may have any name, such as 'shape', and they come first. */
    const char *after_fields = strrchr(dictionary, ']');
    const status result = parse_encoding(value_of(dictionary, "descr"), h, error);
    if (result != STATUS_OK)
        return result;
    return parse_shape(value_of(after_fields ? after_fields : dictionary, "shape"), &h->shape,
                       error);
}

status npy_parse_header(span content, npy_header *out, failure *error)
{
    *out = (npy_header){0};
    if (!span_has_magic(content, MAGIC))
        return fail(error, STATUS_ARGUMENT, "it is not in .npy format");
    const uint8_t *file = (const uint8_t *)content.start;
    const int64_t bytes = (int64_t)span_bytes(content);
    const int version = bytes > MAGIC_BYTES ? file[MAGIC_BYTES] : 1;
    if (version < 1 || version > 3)
        return fail(error, STATUS_UNSUPPORTED, "it is .npy version %d; only 1 to 3 are known",
                    version);
    const int start = VERSION_END + (version == 1 ? 2 : 4);
    int64_t length = 0;
    for (int i = start - 1; i >= VERSION_END && start <= bytes; i--)
        length = length << 8 | file[i];
    if (start + length > bytes)
        return fail(error, STATUS_ARGUMENT, "it is truncated: it ends inside its header");
    if (length > MAX_DICTIONARY_BYTES)
        return fail(error, STATUS_LIMIT, "its header is longer than the limit of %d bytes",
                    MAX_DICTIONARY_BYTES);
    char *dictionary = strndup(content.start + start, (size_t)length);
    if (!dictionary)
        return fail(error, STATUS_NO_MEMORY, "out of memory");
    const status result = parse_dictionary(dictionary, out, error);
    free(dictionary);
    out->header_bytes = start + length;
    return result;
}

int64_t npy_file_bytes(const npy_header *h)
{
    int64_t bytes = h->encoding.bytes;
    for (int i = 0; i < h->shape.rank && i < KEPT_SIZES; i++)
        if (__builtin_mul_overflow(bytes, h->shape.sizes[i], &bytes))
            return INT64_MAX;
    return __builtin_add_overflow(bytes, h->header_bytes, &bytes) ? INT64_MAX : bytes;
}

catalog_entry npy_describe(const npy_header *h)
{
    const bool has_numbers = h->encoding.kind != 0;
    return (catalog_entry){.type = has_numbers ? catalog_type(h->encoding, false) : h->descr,
                           .shape = h->shape,
                           .has_numbers = has_numbers};
}

status npy_read(const source *s, matrix *m)
{
    npy_header h;
    failure cause;
    if (npy_parse_header(s->content, &h, &cause) != STATUS_OK)
        return source_fail(s, 0, "%s", cause.message);
    if (strcmp(h.descr.text, RECORDS) == 0)
        return source_fail(s, 0, "it holds records, not a matrix of numbers");
    if (!h.encoding.kind)
        return source_fail(s, 0,
                           "its type is '%s'; save it as float32, float64, complex64 or complex128",
                           h.descr.text);
    m->encoding = h.encoding;
    m->row_major = h.row_major;
    if (shape_apply(s, &h.shape, m) != STATUS_OK)
        return STATUS_ARGUMENT;
    if (m->encoding.bytes / matrix_parts(m) == sizeof(long double))
        s->reporter->note("%s: its long doubles are rounded to f64", s->name);
    return source_adopt_rest(s, s->content.start + h.header_bytes, m);
}

void npy_write_header(const matrix *m, char out[NPY_HEADER_BYTES])
{
    enum { START = VERSION_END + 2, LENGTH = NPY_HEADER_BYTES - START };
    char shape[48] = "", dictionary[2 * LENGTH];
    const bool quaternions = m->encoding.kind == 'q'; /* which must be row-major */
    const encoding e = quaternions ? encoding_of(type_real(matrix_type(m))) : m->encoding;
    if (quaternions)
        snprintf(shape, sizeof shape, "%" PRId64 ", %" PRId64 ", 4", m->rows, m->cols);
    else if (m->dimensions == 1)
        snprintf(shape, sizeof shape, "%" PRId64 ",", m->rows);
    else if (m->dimensions == 2)
        snprintf(shape, sizeof shape, "%" PRId64 ", %" PRId64, m->rows, m->cols);
    const int length =
        snprintf(dictionary, sizeof dictionary,
                 "{'descr': '%c%c%d', 'fortran_order': %s, 'shape': (%s), }", NATIVE_ORDER, e.kind,
                 e.bytes, m->row_major || matrix_is_vector(m) ? "False" : "True", shape);
    const char preamble[START] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, LENGTH, 0};
    memset(out, ' ', NPY_HEADER_BYTES);
    memcpy(out, preamble, START);
    memcpy(out + START, dictionary, (size_t)length);
    out[NPY_HEADER_BYTES - 1] = '\n';
}
