#include "client/formats/text.h"

#include "client/formats/file_names.h"
#include "client/formats/second_reading.h"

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
    if (!isfinite(value)) {
        snprintf(out, NUMBER_BYTES, "%s", isnan(value) ? "NaN" : value < 0 ? "-Inf" : "Inf");
        return;
    }
    const int most_digits = single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    for (int digits = single ? FLT_DIG : DBL_DIG; digits <= most_digits; digits++) {
        snprintf(out, NUMBER_BYTES, "%.*g", digits, value);
        /* Many readers reach a float by way of a double, which rounds twice. */
        if (digits == most_digits ||
            (single ? strtof(out, NULL) == value && (float)strtod(out, NULL) == value
                    : strtod(out, NULL) == value))
            break;
    }
}

/* The parts are written as a sum, such as 1+2j, unless `between` gives a character to separate
 * them. */
static number_text format_element(const matrix *m, int64_t row, int64_t col, char between)
{
    const element_type type = matrix_type(m);
    number_text out;
    format_real(out.text, matrix_get(m, row, col, 0), type_is_single(type));
    for (int part = 1; part < type_parts(type); part++) {
        char imaginary[NUMBER_BYTES];
        format_real(imaginary, matrix_get(m, row, col, part), type_is_single(type));
        const char *joint = between ? (char[]){between, 0} : imaginary[0] == '-' ? "" : "+";
        const size_t length = strlen(out.text);
        snprintf(out.text + length, sizeof out.text - length, "%s%s%.*s", joint, imaginary,
                 !between, &"ijk"[type_is_complex(type) ? 1 : part - 1]);
    }
    return out;
}

/* Whole numbers that count up from 0, above other numbers, would pass for pandas' header. */
static bool starts_like_header(const matrix *m)
{
    bool counts_up = m->rows > 1 && m->cols > 1 && matrix_parts(m) == 1 &&
                     strpbrk(format_element(m, 1, 0, 0).text, ".eIN");
    for (int64_t j = 0; j < m->cols && counts_up; j++)
        counts_up = matrix_get(m, 0, j, 0) == (double)j;
    return counts_up;
}

void text_write(FILE *to, const matrix *m, char separator, reporter *report)
{
    /* A decimal point in the first number settles the doubt for a reader. */
    const bool is_doubtful =
        (separator != ' ' && starts_like_header(m)) ||
        (is_coordinate_list(m) && !strpbrk(format_element(m, 0, 0, 0).text, ".eIN"));
    const char *first_suffix = is_doubtful ? ".0" : "";
    report->total = m->rows;
    for (int64_t i = 0; i < m->rows && m->cols > 0 && !ferror(to); report->done = ++i)
        for (int64_t j = 0; j < m->cols; j++)
            fprintf(to, "%s%s%c", format_element(m, i, j, 0).text, i + j == 0 ? first_suffix : "",
                    j + 1 < m->cols ? separator : '\n');
}

void text_write_matrix_market(FILE *to, const matrix *m, reporter *report)
{
    fprintf(to, "%%%%MatrixMarket matrix array %s general\n%" PRId64 " %" PRId64 "\n",
            matrix_parts(m) == 2 ? "complex" : "real", m->rows, m->cols);
    report->total = m->cols;
    for (int64_t j = 0; j < m->cols && m->rows > 0 && !ferror(to); report->done = ++j)
        for (int64_t i = 0; i < m->rows; i++)
            fprintf(to, "%s\n", format_element(m, i, j, ' ').text);
}

void text_write_octave(FILE *to, const matrix *m, reporter *report)
{
    const bool is_complex = matrix_parts(m) == 2;
    fprintf(to, "# name: %s\n# type: %s%smatrix\n# rows: %" PRId64 "\n# columns: %" PRId64 "\n",
            file_name_variable(m->name).text, type_is_single(matrix_type(m)) ? "float " : "",
            is_complex ? "complex " : "", m->rows, m->cols);
    report->total = m->rows;
    for (int64_t i = 0; i < m->rows && m->cols > 0 && !ferror(to); report->done = ++i)
        for (int64_t j = 0; j < m->cols; j++)
            fprintf(to, is_complex ? " (%s)%s" : " %s%s", format_element(m, i, j, ',').text,
                    j + 1 < m->cols ? "" : "\n");
}

/* Chooses the indices to show, with -1 in place of those that are left out. */
static int choose_shown(int64_t size, int whole, int64_t shown[VIEW_WHOLE_ROWS])
{
    const int count = size <= whole ? (int)size : 2 * VIEW_EDGE + 1;
    for (int i = 0; i < count; i++)
        shown[i] = size <= whole || i < VIEW_EDGE ? i : i == VIEW_EDGE ? -1 : size - count + i;
    return count;
}

static number_text format_cell(const matrix *m, int64_t row, int64_t col)
{
    return row < 0 || col < 0 ? (number_text){"..."} : format_element(m, row, col, 0);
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
