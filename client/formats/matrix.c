#include "client/formats/matrix.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* A reordering copy works in squares of this size, so that both sides stay in the cache. */
enum { COPY_EDGE = 32 };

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

element_type matrix_type(const matrix *m)
{
    if (m->encoding.kind == 'q')
        return m->encoding.bytes == 16 ? TYPE_Q128 : TYPE_Q256;
    if (m->encoding.kind == 'c')
        return m->encoding.bytes == 8 ? TYPE_C64 : TYPE_C128;
    return m->encoding.kind == 'f' && m->encoding.bytes == 4 ? TYPE_F32 : TYPE_F64;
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

static char *element_at(const matrix *m, int64_t row, int64_t col)
{
    return m->data + (m->row_major ? row * m->cols + col : row + col * m->rows) * m->encoding.bytes;
}

static double decode_real(const char *from, char kind, int bytes, bool swapped)
{
    union {
        char raw[8];
        int8_t i8;
        int16_t i16;
        int32_t i32;
        int64_t i64;
        uint64_t u64;
        float f32;
        double f64;
    } v = {.u64 = 0};
    for (int i = 0; i < bytes; i++)
        v.raw[i] = from[swapped ? bytes - 1 - i : i];
    if (kind == 'f' || kind == 'c' || kind == 'q')
        return bytes == 4 ? v.f32 : v.f64;
    const int64_t whole = bytes == 1 ? v.i8 : bytes == 2 ? v.i16 : bytes == 4 ? v.i32 : v.i64;
    if (kind == 'b')
        return whole != 0;
    return kind == 'i' ? (double)whole : (double)((uint64_t)whole & UINT64_MAX >> (64 - 8 * bytes));
}

double matrix_get(const matrix *m, int64_t row, int64_t col, int part)
{
    const encoding e = m->encoding;
    const int parts = m->layers ? m->layers : type_parts(matrix_type(m));
    const int bytes = m->layers ? e.bytes : e.bytes / parts;
    const int64_t index = m->row_major ? row * m->cols + col : row + col * m->rows;
    /* In Fortran's order, a third dimension varies slowest. */
    const int64_t at =
        m->layers && !m->row_major ? part * matrix_count(m) + index : index * parts + part;
    return part < parts ? decode_real(m->data + at * bytes, e.kind, bytes, e.swapped) : 0;
}

status matrix_allocate(matrix *m, failure *error)
{
    const int64_t bytes = max64(matrix_bytes(m), 1);
    char *memory =
        mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return fail(error, STATUS_NO_MEMORY, "no memory for %s (%s, %s)", m->name,
                    format_shape(m).text, format_size(bytes).text);
    madvise(memory, (size_t)bytes, MADV_HUGEPAGE);
    m->data = m->mapping = memory;
    m->mapping_bytes = bytes;
    return STATUS_OK;
}

bool matrix_is_stored_as(const matrix *m, element_type type, bool row_major)
{
    const encoding wanted = encoding_of(type);
    return m->encoding.kind == wanted.kind && m->encoding.bytes == wanted.bytes &&
           !m->encoding.swapped && (m->row_major == row_major || matrix_is_vector(m));
}

static void copy_element(const matrix *to, const matrix *from, int64_t row, int64_t col)
{
    const element_type type = matrix_type(to), real = type_real(type);
    for (int part = 0; part < type_parts(type); part++)
        scalar_store(element_at(to, row, col) + part * type_bytes(real), real,
                     (scalar){matrix_get(from, row, col, part), 0});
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
    for (int64_t top = 0; top < to->rows; top += COPY_EDGE)
        for (int64_t left = 0; left < to->cols; left += COPY_EDGE)
            for (int64_t i = top; i < min64(top + COPY_EDGE, to->rows); i++)
                for (int64_t j = left; j < min64(left + COPY_EDGE, to->cols); j++)
                    copy_element(to, &source, i, j);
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
    if (m->encoding.kind != 'f' || !m->row_major)
        return matrix_convert(m, type_promote(matrix_type(m), TYPE_Q128), true, error);
    m->encoding = (encoding){'q', 4 * m->encoding.bytes, m->encoding.swapped};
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
