#include "client/formats/matrix.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* A reordering copy works in squares of this size, so that both sides stay in the cache. */
enum { COPY_EDGE = 64 };

static const struct {
    const char *word;
    encoding encoding;
} named[] = {
    [TYPE_F32] = {"f32", {'f', 4, false}},
    [TYPE_F64] = {"f64", {'f', 8, false}},
    [TYPE_C64] = {"c64", {'c', 8, false}},
    [TYPE_C128] = {"c128", {'c', 16, false}},
    [TYPE_Q128] = {"q128", {'q', 16, false}},
    [TYPE_Q256] = {"q256", {'q', 32, false}},
    {"i32", {'i', 4, false}},
};

encoding encoding_of(element_type type)
{
    return named[type].encoding;
}

bool encoding_parse(const char *word, encoding *out)
{
    for (int i = 0; i < COUNT_OF(named); i++) {
        if (strcmp(word, named[i].word) == 0) {
            *out = named[i].encoding;
            return true;
        }
    }
    return false;
}

const char *type_word(element_type type)
{
    return named[type].word;
}

encoding_text format_encoding(encoding e)
{
    encoding_text out = {"bool"};
    if (e.kind == 'B')
        return (encoding_text){"bf16"};
    if (e.kind != 'b')
        snprintf(out.text, sizeof out.text, "%c%d", e.kind, 8 * e.bytes);
    return out;
}

element_type matrix_type(const matrix *m)
{
    if (m->encoding.kind == 'q')
        return m->encoding.bytes == 16 ? TYPE_Q128 : TYPE_Q256;
    if (m->encoding.kind == 'c')
        return m->encoding.bytes == 8 ? TYPE_C64 : TYPE_C128;
    const bool is_float = m->encoding.kind == 'f' || m->encoding.kind == 'B';
    return is_float && m->encoding.bytes <= 4 ? TYPE_F32 : TYPE_F64;
}

element_type matrix_least_type(const matrix *m)
{
    return m->encoding.bytes <= 2 ? TYPE_F32 : matrix_type(m);
}

element_type type_promote(element_type a, element_type b)
{
    const bool single = type_is_single(a) && type_is_single(b);
    if (type_parts(a) == 4 || type_parts(b) == 4)
        return single ? TYPE_Q128 : TYPE_Q256;
    if (type_is_complex(a) || type_is_complex(b))
        return single ? TYPE_C64 : TYPE_C128;
    return single ? TYPE_F32 : TYPE_F64;
}

int64_t matrix_bytes(const matrix *m)
{
    int64_t bytes;
    if (__builtin_mul_overflow(m->rows, m->cols, &bytes) ||
        __builtin_mul_overflow(bytes, (int64_t)m->encoding.bytes * max64(m->layers, 1), &bytes))
        return INT64_MAX;
    return bytes;
}

static int64_t index_of(const matrix *m, int64_t row, int64_t col)
{
    return m->row_major ? row * m->cols + col : row + col * m->rows;
}

static double decode_half(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                        : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                       : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

static double decode_real(const char *from, char kind, int bytes, bool swapped)
{
    union {
        char raw[16];
        int8_t i8;
        int16_t i16;
        int32_t i32;
        int64_t i64;
        float f32;
        double f64;
        long double longest;
    } v = {.raw = {0}};
    for (int i = 0; i < bytes; i++)
        v.raw[i] = from[swapped ? bytes - 1 - i : i];
    if (kind == 'B') { /* A bfloat16 is the upper half of a float. */
        v.i32 = (int32_t)((uint32_t)(uint16_t)v.i16 << 16);
        return v.f32;
    }
    if (kind == 'f' || kind == 'c' || kind == 'q')
        return bytes == 8   ? v.f64
               : bytes == 4 ? v.f32
               : bytes == 2 ? decode_half((uint16_t)v.i16)
                            : (double)v.longest;
    const int64_t whole = bytes == 1 ? v.i8 : bytes == 2 ? v.i16 : bytes == 4 ? v.i32 : v.i64;
    if (kind == 'b')
        return whole != 0;
    return kind == 'i' ? (double)whole : (double)((uint64_t)whole & UINT64_MAX >> (64 - 8 * bytes));
}

static double decode_part(const matrix *m, int64_t index, int part)
{
    const encoding e = m->encoding;
    const int parts = m->layers ? m->layers : matrix_parts(m);
    const int bytes = m->layers ? e.bytes : e.bytes / parts;
    /* In Fortran's order, a third dimension varies slowest. */
    const int64_t at =
        m->layers && !m->row_major ? part * matrix_count(m) + index : index * parts + part;
    return part < parts ? decode_real(m->data + at * bytes, e.kind, bytes, e.swapped) : 0;
}

double matrix_get(const matrix *m, int64_t row, int64_t col, int part)
{
    return decode_part(m, index_of(m, row, col), part);
}

void matrix_decode(const matrix *m, int64_t first, int64_t count, int parts, double *out)
{
    const element_type type = matrix_type(m);
    const char *from = m->data + first * m->encoding.bytes;
    if (m->layers || parts != matrix_parts(m) || !matrix_is_stored_as(m, type, m->row_major)) {
        for (int64_t i = 0; i < count; i++)
            for (int part = 0; part < parts; part++)
                *out++ = decode_part(m, first + i, part);
    } else if (type_is_single(type)) {
        for (int64_t i = 0; i < count * parts; i++) {
            float value;
            memcpy(&value, from + i * (int64_t)sizeof value, sizeof value);
            out[i] = value;
        }
    } else {
        memcpy(out, from, (size_t)(count * m->encoding.bytes));
    }
}

void matrix_set(const matrix *m, int64_t row, int64_t col, const double *parts)
{
    const int count = matrix_parts(m);
    const int64_t first = index_of(m, row, col) * count;
    for (int part = 0; part < count; part++) {
        if (m->encoding.bytes == count * (int)sizeof(float))
            ((float *)m->data)[first + part] = (float)parts[part];
        else
            ((double *)m->data)[first + part] = parts[part];
    }
}

void matrix_own(matrix *m, storage *elements)
{
    m->is_in_file = false;
    m->mapping_bytes = max64(matrix_bytes(m), 1);
    m->data = m->mapping = storage_take(elements, m->mapping_bytes);
}

status matrix_allocate(matrix *m, failure *error)
{
    storage elements = {0};
    if (!storage_resize(&elements, matrix_bytes(m)))
        return fail(error, STATUS_NO_MEMORY, "no room for %s (%s, %s) in memory or in $TMPDIR: %s",
                    m->name, format_shape(m).text, format_size(matrix_bytes(m)).text,
                    strerror(errno));
    matrix_own(m, &elements);
    return STATUS_OK;
}

bool matrix_is_stored_as(const matrix *m, element_type type, bool row_major)
{
    const encoding wanted = encoding_of(type);
    return m->encoding.kind == wanted.kind && m->encoding.bytes == wanted.bytes &&
           !m->encoding.swapped && (m->row_major == row_major || matrix_is_vector(m));
}

/* A run is a row or a column, whichever `from` keeps together. */
static void copy_square(const matrix *to, const matrix *from, int64_t first_run, int64_t start)
{
    const int64_t runs = from->row_major ? from->rows : from->cols, length = matrix_ld(from);
    const int64_t count = min64(COPY_EDGE, length - start);
    const int parts = matrix_parts(to);
    double values[4 * COPY_EDGE] = {0};
    for (int64_t run = first_run; run < min64(first_run + COPY_EDGE, runs); run++) {
        matrix_decode(from, run * length + start, count, parts, values);
        for (int64_t i = 0; i < count; i++)
            matrix_set(to, from->row_major ? run : start + i, from->row_major ? start + i : run,
                       values + i * parts);
    }
}

void matrix_copy(const matrix *to, const matrix *from)
{
    const element_type type = matrix_type(to);
    if (matrix_count(to) == 0)
        return;
    if (matrix_is_stored_as(from, type, to->row_major)) {
        memcpy(to->data, from->data, (size_t)matrix_bytes(to));
        return;
    }
    matrix source = *from;
    source.rows = to->rows;
    source.cols = to->cols;
    for (int64_t run = 0; run < matrix_count(to) / matrix_ld(&source); run += COPY_EDGE)
        for (int64_t start = 0; start < matrix_ld(&source); start += COPY_EDGE)
            copy_square(to, &source, run, start);
}

status matrix_convert(matrix *m, element_type type, bool row_major, failure *error)
{
    matrix converted = *m;
    converted.row_major = row_major;
    converted.encoding = encoding_of(type);
    converted.layers = 0;
    if (!matrix_is_stored_as(m, type, row_major)) {
        const status result = matrix_allocate(&converted, error);
        if (result != STATUS_OK)
            return result;
        matrix_copy(&converted, m);
        matrix_release(m);
    }
    *m = converted;
    return STATUS_OK;
}

status matrix_as_quaternions(matrix *m, failure *error)
{
    if (m->encoding.kind == 'c')
        return fail(error, STATUS_ARGUMENT, "%s is complex, but a quaternion has 4 real parts",
                    m->name);
    if (!matrix_is_stored_as(m, matrix_type(m), true) || !m->row_major)
        return matrix_convert(m, type_promote(matrix_type(m), TYPE_Q128), true, error);
    m->encoding = (encoding){'q', 4 * m->encoding.bytes, false};
    m->layers = 0;
    return STATUS_OK;
}

void matrix_release(matrix *m)
{
    if (m->mapping)
        munmap(m->mapping, (size_t)m->mapping_bytes);
    m->mapping = NULL;
}

static bool parse_count(const char **text, int64_t *out)
{
    if (!isdigit((unsigned char)**text))
        return false;
    char *end;
    errno = 0;
    *out = strtoll(*text, &end, 10);
    *text = end;
    return errno == 0;
}

bool matrix_parse_shape(const char *text, matrix *m)
{
    m->cols = m->dimensions = 1;
    if (!parse_count(&text, &m->rows))
        return false;
    if (*text != 'x' && *text != 'X')
        return *text == '\0';
    text++;
    m->dimensions = 2;
    return parse_count(&text, &m->cols) && *text == '\0';
}

shape_text format_shape(const matrix *m)
{
    shape_text out;
    if (m->dimensions == 1)
        snprintf(out.text, sizeof out.text, "%" PRId64, m->rows);
    else
        snprintf(out.text, sizeof out.text, "%" PRId64 "x%" PRId64, m->rows, m->cols);
    return out;
}
