#include "client/formats/second_reading.h"

#include <inttypes.h>
#include <math.h>

/* Any small table of whole numbers may fit a pattern by chance, but hardly one with more rows. */
enum { CHANCE_ROWS = 8, FIRST_YEAR = 1700, LAST_YEAR = 2200 };

static const source *source_of(const table_view *t)
{
    return t->rows->at.lines.source;
}

#define note(t, format, ...) \
    source_of(t)->reporter->note("%s: " format, source_of(t)->name, __VA_ARGS__)

static double at(const matrix *m, int64_t row, int64_t col)
{
    return matrix_get(m, row, col, 0);
}

static bool is_whole(double value)
{
    return value == floor(value) || isnan(value);
}

/* Looks at the rows and the columns from these on. */
static bool has_fractions(const matrix *m, int64_t first_row, int64_t first_col)
{
    for (int64_t row = first_row; row < m->rows; row++)
        for (int64_t col = first_col; col < m->cols; col++)
            if (!is_whole(at(m, row, col)))
                return true;
    return false;
}

static bool is_beyond_chance(const matrix *m)
{
    return m->rows > CHANCE_ROWS || has_fractions(m, 1, 0);
}

static bool holds_indices(const matrix *m, int64_t first_row, int64_t col, double largest)
{
    for (int64_t row = first_row; row < m->rows; row++)
        if (!is_whole(at(m, row, col)) || !(at(m, row, col) >= 0 && at(m, row, col) <= largest))
            return false;
    return true;
}

static bool has_sizes_and_coordinates(const matrix *m)
{
    return m->cols == 3 && m->rows > 1 && matrix_parts(m) == 1 &&
           at(m, 0, 2) == (double)(m->rows - 1) && holds_indices(m, 0, 0, at(m, 0, 0)) &&
           holds_indices(m, 0, 1, at(m, 0, 1));
}

bool is_coordinate_list(const matrix *m)
{
    return has_sizes_and_coordinates(m) && is_beyond_chance(m);
}

bool is_name_of_total(span name)
{
    static const char *const words[] = {"total",  "totals", "subtotal", "grand total", "sum",
                                        "sums",   "summe",  "mean",     "average",     "avg",
                                        "median", "all",    "overall",  NULL};
    if (span_bytes(name) > 0 && name.end[-1] == ':')
        name.end--;
    return span_find(name, words) >= 0;
}

/* These head a column of names or keys, and would be odd as the name of a row. */
static bool is_name_of_key(span name)
{
    static const char *const words[] = {
        "id",    "index",   "idx",     "row",     "no.",    "key",     "name",
        "names", "label",   "gene",    "genes",   "geneid", "sample",  "samples",
        "probe", "feature", "subject", "country", "year",   "level_0", NULL};
    const span ending = {name.end - min64((int64_t)span_bytes(name), 3), name.end};
    return span_find(name, words) >= 0 ||
           (span_bytes(name) > 3 && is_one_of(*ending.start, "_ .") &&
            span_is((span){ending.start + 1, ending.end}, "id")) ||
           (span_bytes(name) > 2 &&
            (memcmp(name.end - 2, "ID", 2) == 0 || memcmp(name.end - 2, "Id", 2) == 0));
}

/* Nothing says where the header ends, and the first row has rows below it. */
static bool may_start_with_header(const table_view *t)
{
    return !t->options->has_skipped_lines && t->layout->headings == 0 && t->values->rows > 1;
}

static bool starts_with_integers(const table_view *t)
{
    return t->spelling->first_row_integers == t->values->cols;
}

static bool first_row_rises(const matrix *m, double largest_step)
{
    for (int64_t col = 1; col < m->cols; col++) {
        const double step = at(m, 0, col) - at(m, 0, col - 1);
        if (!(step > 0 && step <= largest_step))
            return false;
    }
    return true;
}

static bool first_row_is_years(const matrix *m)
{
    return m->cols > 1 && first_row_rises(m, 10) && at(m, 0, 0) >= FIRST_YEAR &&
           at(m, 0, m->cols - 1) <= LAST_YEAR &&
           !(at(m, 1, 0) >= FIRST_YEAR && at(m, 1, 0) <= LAST_YEAR);
}

/* Compares the first row, or else the first column, with all the other values. */
static bool is_far_larger(const matrix *m, bool of_row)
{
    double least = INFINITY, largest_other = 0;
    for (int64_t row = 0; row < m->rows; row++) {
        for (int64_t col = 0; col < m->cols; col++) {
            if ((of_row ? row : col) == 0)
                least = fmin(least, at(m, row, col));
            else
                largest_other = fmax(largest_other, fabs(at(m, row, col)));
        }
        if (least < 100 || 10 * largest_other >= least)
            return false;
    }
    return true;
}

static status ask_about_header(const table_view *t, const char *doubt)
{
    const int64_t line = t->layout->first_line;
    return source_fail(source_of(t), line,
                       "%s; add --skip-lines %" PRId64 " if so, or else --skip-lines %" PRId64,
                       doubt, line, line - 1);
}

static status check_first_row(const table_view *t)
{
    const matrix *m = t->values;
    const spelling_counts *counts = t->spelling;
    const bool has_names = t->layout->names != NAMES_NONE;
    if (t->options->has_skipped_lines || m->rows < 2)
        return STATUS_OK;
    if (starts_with_integers(t) && !has_names &&
        (is_coordinate_list(m) || (has_sizes_and_coordinates(m) && t->rows->at.comments > 0)))
        return source_fail(
            source_of(t), t->layout->first_line,
            "this looks like Matrix Market's line of sizes, but its banner is missing; "
            "put \"%%%%MatrixMarket matrix coordinate real general\" (or symmetric) in line "
            "1, or for a plain table, add --skip-lines %" PRId64,
            t->layout->first_line - 1);
    if (!may_start_with_header(t))
        return STATUS_OK;
    if (counts->first_row_booleans > 0 && counts->later_booleans == 0)
        return ask_about_header(t, "only this line has True or False, so it may be a header");
    if (starts_with_integers(t) && m->cols > 1 && first_row_rises(m, 1) &&
        counts->later_integers == 0 && t->rows->delimiter != BLANKS &&
        (has_names || at(m, 0, 0) == 0))
        return ask_about_header(t,
                                "these whole numbers may only number the columns, as pandas does");
    if (has_names && (is_name_of_key(t->layout->first_name) || first_row_is_years(m) ||
                      (starts_with_integers(t) && m->cols > 1 && is_far_larger(m, true))))
        return ask_about_header(t, "this line may be a header whose names are numbers");
    return STATUS_OK;
}

/* pandas leaves each level of an index unnamed, and calls it "Unnamed: 0" when it reads it back. */
static status check_unnamed_columns(const table_view *t, const csv_header *h)
{
    const int64_t first = t->columns->each[0];
    int64_t col = first;
    if (t->options->columns || t->options->row_names == SAID_NO || !h->fits ||
        h->row.end + h->offset != t->layout->end)
        return STATUS_OK;
    while (col < t->layout->end &&
           (span_begins(csv_header_name(h, col), "Unnamed: ") ||
            (span_bytes(csv_header_name(h, col)) == 0 && h->row.end - h->row.first > 1)))
        col++;
    if (col == first || col == t->layout->end)
        return STATUS_OK;
    return source_fail(source_of(t), t->layout->last_heading_line,
                       "this header gives column %" PRId64
                       " no name, so it may be an index; add --columns %" PRId64
                       "- if so, or else --columns %" PRId64 "-",
                       first + 1, col + 1, first + 1);
}

status second_reading_refuse(const table_view *t)
{
    if (check_first_row(t) != STATUS_OK)
        return STATUS_ARGUMENT;
    csv_header h;
    csv_header_open(&h, t->rows, t->layout, t->layout->last_heading_line);
    const status result = check_unnamed_columns(t, &h);
    csv_tokenizer_close(&h.row);
    return result;
}

/* Returns what the first row could be instead of data, or NULL. */
static const char *describe_first_row(const table_view *t)
{
    const matrix *m = t->values;
    if (t->options->has_skipped_lines || m->rows < 2 || !starts_with_integers(t))
        return NULL;
    const bool is_size = (m->cols == 1 || (m->cols == 2 && at(m, 0, 1) == 2)) &&
                         at(m, 0, 0) == (double)(m->rows - 1);
    if ((is_size && is_beyond_chance(m)) || has_sizes_and_coordinates(m))
        return "a line of sizes";
    if (!may_start_with_header(t))
        return NULL;
    const bool counts_up = first_row_rises(m, 1), stands_out = t->spelling->later_integers == 0;
    const bool is_unlike_most = 2 * t->spelling->later_integers < matrix_count(m) - m->cols;
    const bool counts_on = at(m, 1, 0) == at(m, 0, m->cols - 1) + 1;
    if (counts_up && at(m, 0, 0) == 0 &&
        (stands_out || (m->cols > 1 && !counts_on && t->rows->delimiter != BLANKS)))
        return "pandas' header of column numbers";
    const bool has_names = t->layout->names != NAMES_NONE;
    const bool is_header = first_row_is_years(m) || (m->cols > 1 && is_far_larger(m, true)) ||
                           (m->cols > 1 && has_names && first_row_rises(m, INFINITY)) ||
                           (m->cols > 2 && (stands_out || (is_unlike_most && counts_up)) &&
                            first_row_rises(m, INFINITY));
    return is_header ? "a header" : NULL;
}

static bool first_column_counts_rows(const matrix *m)
{
    for (int64_t row = 1; row < m->rows; row++)
        if (at(m, row, 0) != at(m, 0, 0) + (double)row)
            return false;
    return m->rows > 1 && (at(m, 0, 0) == 0 || at(m, 0, 0) == 1);
}

static bool first_column_may_be_index(const table_view *t, span name)
{
    const matrix *m = t->values;
    const bool has_header = t->layout->headings > 0;
    if (m->cols < 2 || t->spelling->first_column_integers < m->rows)
        return false;
    if (is_name_of_key(name))
        return true;
    if (first_column_counts_rows(m))
        return has_header || m->rows > CHANCE_ROWS || (m->rows > 2 && has_fractions(m, 0, 1));
    return has_header && t->layout->names == NAMES_NONE && m->rows > 1 &&
           (has_fractions(m, 0, 1) || is_far_larger(m, false));
}

static void note_columns(const table_view *t, const csv_header *h)
{
    const matrix *m = t->values;
    const int64_t first = t->columns->each[0], last = t->columns->end - 1;
    if (m->cols == 3 && m->rows > 2 && t->layout->names == NAMES_NONE &&
        t->options->row_names == UNSAID && t->spelling->first_column_integers == m->rows &&
        holds_indices(m, 0, 0, INT32_MAX) && holds_indices(m, 0, 1, INT32_MAX) &&
        has_fractions(m, 0, 2) && !first_column_counts_rows(m))
        note(t, "took it as a table of 3 columns, though it could list a sparse matrix's %s",
             "coordinates; that needs Matrix Market's banner and line of sizes");
    else if (t->options->row_names == UNSAID &&
             first_column_may_be_index(t, csv_header_name(h, first)))
        note(t,
             "took column %" PRId64 " as data, though it could be an index; --columns %" PRId64
             "- leaves it out",
             first + 1, first + 2);
    if (m->cols > 2 && is_name_of_total(csv_header_name(h, last)))
        note(t, "took the column \"%s\" as data; --columns %" PRId64 "-%" PRId64 " leaves it out",
             span_excerpt(csv_header_name(h, last)).text, first + 1, last);
}

static bool last_row_is_sum(const matrix *m)
{
    bool is_sum = (m->rows > 3 || (m->rows == 3 && has_fractions(m, 0, 0))) && m->cols > 1 &&
                  matrix_parts(m) == 1,
         has_size = false;
    for (int64_t col = 0; col < m->cols && is_sum; col++) {
        double sum = 0;
        for (int64_t row = 0; row < m->rows - 1; row++)
            sum += at(m, row, col);
        is_sum = fabs(sum - at(m, m->rows - 1, col)) <= 1e-9 * fabs(sum) && isfinite(sum);
        has_size |= sum != 0;
    }
    return is_sum && has_size;
}

void second_reading_note(const table_view *t)
{
    const char *first_row = describe_first_row(t);
    const occurrence *total = &t->spelling->total;
    if (first_row)
        note(t,
             "took line %" PRId64 " as data, though it could be %s; --skip-lines %" PRId64
             " skips it",
             t->layout->first_line, first_row, t->layout->first_line);
    if (total->line)
        note(t, "took line %" PRId64 ", \"%s\", as data; delete it if it only sums up other rows",
             total->line, span_excerpt(total->text).text);
    else if (last_row_is_sum(t->values))
        note(t,
             "took the last row as data, though it is the total of the %" PRId64 " rows above it",
             t->values->rows - 1);
    if (t->options->columns)
        return;
    csv_header h;
    csv_header_open(&h, t->rows, t->layout, t->layout->last_heading_line);
    note_columns(t, &h);
    csv_tokenizer_close(&h.row);
}
