#include "client/formats/text.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBER_BYTES = 32, VIEW_EDGE = 3, VIEW_WHOLE_ROWS = 20, VIEW_WHOLE_COLS = 8 };

typedef struct {
    char text[4 * (NUMBER_BYTES + 2)];
} number_text;

static void format_real(char out[NUMBER_BYTES], double value, bool single)
{
    if (isnan(value)) {
        snprintf(out, NUMBER_BYTES, "nan");
        return;
    }
    const int most_digits = single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    for (int digits = single ? FLT_DIG : DBL_DIG; digits <= most_digits; digits++) {
        snprintf(out, NUMBER_BYTES, "%.*g", digits, value);
        if (digits == most_digits || (single ? strtof(out, NULL) : strtod(out, NULL)) == value)
            break;
    }
}

static number_text format_element(const matrix *m, int64_t row, int64_t col, bool as_pair)
{
    const element_type type = matrix_type(m);
    number_text out;
    format_real(out.text, matrix_get(m, row, col, 0), type_is_single(type));
    for (int part = 1; part < type_parts(type); part++) {
        char imaginary[NUMBER_BYTES];
        format_real(imaginary, matrix_get(m, row, col, part), type_is_single(type));
        const char *joint = as_pair ? " " : imaginary[0] == '-' ? "" : "+";
        const size_t length = strlen(out.text);
        snprintf(out.text + length, sizeof out.text - length, "%s%s%.*s", joint, imaginary,
                 !as_pair, &"ijk"[type_is_complex(type) ? 1 : part - 1]);
    }
    return out;
}

void text_write(FILE *to, const matrix *m, char separator)
{
    for (int64_t i = 0; i < m->rows && m->cols > 0 && !ferror(to); i++)
        for (int64_t j = 0; j < m->cols; j++)
            fprintf(to, "%s%c", format_element(m, i, j, false).text,
                    j + 1 < m->cols ? separator : '\n');
}

void text_write_matrix_market(FILE *to, const matrix *m)
{
    fprintf(to, "%%%%MatrixMarket matrix array %s general\n%" PRId64 " %" PRId64 "\n",
            type_is_complex(matrix_type(m)) ? "complex" : "real", m->rows, m->cols);
    for (int64_t j = 0; j < m->cols && m->rows > 0 && !ferror(to); j++)
        for (int64_t i = 0; i < m->rows; i++)
            fprintf(to, "%s\n", format_element(m, i, j, true).text);
}

/* The indices to show, with -1 where the rest are left out. */
static int choose_shown(int64_t size, int whole, int64_t shown[VIEW_WHOLE_ROWS])
{
    const int count = size <= whole ? (int)size : 2 * VIEW_EDGE + 1;
    for (int i = 0; i < count; i++)
        shown[i] = size <= whole || i < VIEW_EDGE ? i : i == VIEW_EDGE ? -1 : size - count + i;
    return count;
}

static number_text format_cell(const matrix *m, int64_t row, int64_t col)
{
    return row < 0 || col < 0 ? (number_text){"..."} : format_element(m, row, col, false);
}

void text_write_view(FILE *to, const matrix *m)
{
    int64_t rows[VIEW_WHOLE_ROWS], cols[VIEW_WHOLE_ROWS], widths[VIEW_WHOLE_ROWS] = {0};
    const int row_count = choose_shown(m->rows, VIEW_WHOLE_ROWS, rows);
    const int col_count = choose_shown(m->cols, VIEW_WHOLE_COLS, cols);
    for (int i = 0; i < row_count; i++)
        for (int j = 0; j < col_count; j++)
            widths[j] = max64(widths[j], (int64_t)strlen(format_cell(m, rows[i], cols[j]).text));
    for (int i = 0; i < row_count; i++)
        for (int j = 0; j < col_count; j++)
            fprintf(to, "%*s%s", (int)widths[j], format_cell(m, rows[i], cols[j]).text,
                    j + 1 < col_count ? "  " : "\n");
    if (row_count < m->rows || col_count < m->cols)
        fprintf(to, "(%s %s; -o FILE or a pipe gets all of it)\n", format_shape(m).text,
                type_word(matrix_type(m)));
}

static bool is_imaginary_unit(const char *text)
{
    return strcmp(text, "j") == 0 || strcmp(text, "i") == 0;
}

bool text_parse_scalar(const char *text, scalar *out)
{
    char *end, *last;
    const double first = strtod(text, &end);
    *out = is_imaginary_unit(end) ? (scalar){0, first} : (scalar){first, 0};
    if (end == text || !*end || is_imaginary_unit(end))
        return end != text;
    out->im = strtod(end, &last);
    return (*end == '+' || *end == '-') && last != end && is_imaginary_unit(last);
}
