#include "client/formats/matrix_market.h"

#include "client/formats/scanner.h"
#include "client/formats/sparse.h"

#include <inttypes.h>

enum { ARRAY, COORDINATE };
enum { COMPLEX, PATTERN };
enum { GENERAL, SYMMETRIC, SKEW, HERMITIAN };

typedef struct {
    scanner lines;
    matrix *m;
    int format, field, symmetry;
    int64_t entries;
    storage listed; /* a bit for each element, if there is a symmetry */
} reading;

/* Some writers put comments above the banner, or give it other marks. It must then go on like a
 * banner, as a comment may merely mention the format. */
static bool find_banner(scanner *lines)
{
    for (bool is_first = true; scanner_next_content(lines, ""); is_first = false) {
        span *line = &lines->line;
        if (is_first && (span_skip(line, "%%MatrixMarket") || span_skip(line, "%MatrixMarket")))
            return true;
        const char *start = line->start;
        while (span_bytes(*line) > 0 && is_one_of(*line->start, "%# \t"))
            line->start++;
        const bool is_comment = line->start > start;
        if ((span_skip(line, "MatrixMarket") || span_skip(line, "Matrix Market")) &&
            (span_begins(span_trim(*line), "matrix coordinate") ||
             span_begins(span_trim(*line), "matrix array")))
            return true;
        if (!is_comment)
            break;
    }
    return false;
}

bool matrix_market_recognises(const source *s)
{
    scanner lines = scanner_open(s);
    return find_banner(&lines);
}

static status choose(reading *r, const char *const *words, const char *wanted, int *out)
{
    const span word = scanner_word(&r->lines);
    *out = span_find(word, words);
    return *out >= 0 ? STATUS_OK
                     : scanner_fail(&r->lines, "the banner has \"%s\" where it must have %s",
                                    span_excerpt(word).text, wanted);
}

static status read_banner(reading *r)
{
    static const char *const objects[] = {"matrix", NULL};
    static const char *const formats[] = {"array", "coordinate", NULL};
    static const char *const fields[] = {"complex", "pattern",          "real", "double", "float",
                                         "integer", "unsigned-integer", NULL};
    static const char *const symmetries[] = {"general", "symmetric", "skew-symmetric", "hermitian",
                                             NULL};
    find_banner(&r->lines);
    if (choose(r, objects, "matrix", &(int){0}) != STATUS_OK ||
        choose(r, formats, "array or coordinate", &r->format) != STATUS_OK ||
        choose(r, fields, "real, complex, integer or pattern", &r->field) != STATUS_OK ||
        choose(r, symmetries, "general, symmetric, skew-symmetric or hermitian", &r->symmetry) !=
            STATUS_OK)
        return STATUS_ARGUMENT;
    if (r->field == PATTERN && r->format == ARRAY)
        return scanner_fail(&r->lines, "a pattern must be in the coordinate format");
    return STATUS_OK;
}

static status read_sizes(reading *r)
{
    scanner *lines = &r->lines;
    matrix *m = r->m;
    m->dimensions = 2;
    m->encoding = encoding_of(r->field == COMPLEX ? TYPE_C128 : TYPE_F64);
    if (!scanner_next_content(lines, "%"))
        return scanner_fail(lines, "the file is truncated: it has no line of sizes");
    if (scanner_count(lines, "a number of rows", &m->rows) != STATUS_OK ||
        scanner_count(lines, "a number of columns", &m->cols) != STATUS_OK ||
        (r->format == COORDINATE &&
         scanner_count(lines, "a number of entries", &r->entries) != STATUS_OK) ||
        scanner_end_line(lines) != STATUS_OK)
        return STATUS_ARGUMENT;
    if (r->symmetry != GENERAL && m->rows != m->cols)
        return scanner_fail(lines, "a matrix with a symmetry must be square, and this is %s",
                            format_shape(m).text);
    if (r->format == ARRAY && matrix_bytes(m) < INT64_MAX)
        r->entries = r->symmetry == GENERAL ? matrix_count(m)
                     : r->symmetry == SKEW  ? (matrix_count(m) - m->rows) / 2
                                            : (matrix_count(m) + m->rows) / 2;
    if (source_allocate(lines->source, lines->number, r->entries, m) != STATUS_OK)
        return lines->source->error->code;
    if (r->format == COORDINATE && r->symmetry != GENERAL &&
        !storage_resize(&r->listed, matrix_count(m) / 8 + 1))
        return scanner_fail(lines, "out of memory");
    return STATUS_OK;
}

static status read_value(reading *r, int64_t row, int64_t col)
{
    number re = {.parts = {1}}, im = {.parts = {0}};
    if ((r->field != PATTERN && scanner_value(&r->lines, 1, &re) != STATUS_OK) ||
        (r->field == COMPLEX && scanner_value(&r->lines, 1, &im) != STATUS_OK))
        return STATUS_ARGUMENT;
    const double x = re.parts[0], y = im.parts[0];
    if (row == col && r->symmetry == SKEW && (x != 0 || y != 0))
        return scanner_fail(&r->lines, "a skew-symmetric matrix must have zeros on its diagonal");
    sparse_add(r->m, row, col, x, y);
    if (row != col && r->symmetry != GENERAL)
        sparse_add(r->m, col, row, r->symmetry == SKEW ? 0 - x : x,
                   r->symmetry == SYMMETRIC ? y : 0 - y);
    return STATUS_OK;
}

/* A file that lists both halves would otherwise be doubled off its diagonal. */
static status check_mirror(const reading *r, int64_t row, int64_t col)
{
    const int64_t here = row * r->m->cols + col, mirror = col * r->m->cols + row;
    unsigned char *bits = (unsigned char *)r->listed.start;
    if (!bits || row == col)
        return STATUS_OK;
    bits[here / 8] |= 1U << here % 8;
    if (!(bits[mirror / 8] >> mirror % 8 & 1))
        return STATUS_OK;
    return scanner_fail(
        &r->lines,
        "entries %" PRId64 ",%" PRId64 " and %" PRId64 ",%" PRId64
        " are both given, but the symmetry implies one; make the banner say general",
        row + 1, col + 1, col + 1, row + 1);
}

static status next_entry(reading *r, int64_t done)
{
    if (scanner_next_content(&r->lines, "%"))
        return STATUS_OK;
    return scanner_fail(&r->lines,
                        "the file is truncated: it has %" PRId64 " of %" PRId64 " entries", done,
                        r->entries);
}

static status read_entries(reading *r)
{
    const int64_t below = r->symmetry == SKEW;
    int64_t row = below, col = 0;
    for (int64_t done = 0; done < r->entries; done++) {
        if (next_entry(r, done) != STATUS_OK ||
            (r->format == COORDINATE &&
             (scanner_index(&r->lines, "row", r->m->rows, &row) != STATUS_OK ||
              scanner_index(&r->lines, "column", r->m->cols, &col) != STATUS_OK ||
              check_mirror(r, row, col) != STATUS_OK)) ||
            read_value(r, row, col) != STATUS_OK || scanner_end_line(&r->lines) != STATUS_OK)
            return STATUS_ARGUMENT;
        if (++row == r->m->rows) {
            col++;
            row = r->symmetry == GENERAL ? 0 : col + below;
        }
    }
    if (scanner_next_content(&r->lines, "%"))
        return scanner_fail(
            &r->lines, "the file is too long: its header promises %" PRId64 " entries", r->entries);
    return STATUS_OK;
}

status matrix_market_read(const source *s, matrix *m)
{
    reading r = {.lines = scanner_open(s), .m = m};
    const bool is_good = read_banner(&r) == STATUS_OK && read_sizes(&r) == STATUS_OK &&
                         read_entries(&r) == STATUS_OK;
    storage_free(&r.listed);
    return is_good ? STATUS_OK : s->error->code;
}
