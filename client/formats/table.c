#include "client/formats/table.h"

#include "client/formats/second_reading.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>

typedef struct {
    const source *source;
    const table_options *options;
    csv_tokenizer rows;
    csv_layout layout;
    column_list columns;

    storage values;
    int64_t count, row_count;
    int parts;
    int64_t inner_empty_rows;

    occurrence mark, leading_zero;
    unsigned mark_spelling;
    bool mark_is_certain; /* not every number with it is like 1,234 */
    spelling_counts spelling;
    /* A second part is an imaginary number in a column of even number, as in the pair 1.5 +2j. */
    int64_t complex_count, second_parts, signed_second_parts;
} reading;

static const char *hint_for(const reading *r, const cell *c, int64_t col)
{
    number value;
    const bool is_first_row = r->rows.line == r->layout.first_line;
    if (csv_classify_cell(c, 0, &value) == CELL_MISSING)
        return "; --missing nan reads it as NaN";
    if (csv_is_spaced_number(c))
        return "; take out its spaces, or if they part numbers, add --delimiter space";
    if (!r->options->decimal && number_parse(c->text, ',', &value))
        return "; if its commas separate thousands, add --decimal point";
    if (!r->options->decimal && number_parse(c->text, '.', &value))
        return "; if its points separate thousands, add --decimal comma";
    if (is_first_row && col == r->layout.margin && r->layout.end - col > 1 && !r->options->columns)
        return "; if it is a name, add --row-names yes, and for a header, --skip-lines";
    return is_first_row ? "; if this line is a header, add --skip-lines" : "";
}

/* The row below shows whether a word in the first row belongs to a column of words. */
static bool is_column_of_words(const reading *r, int64_t col)
{
    if (r->row_count > 0 || csv_classify_cell(&r->rows.cells[col], 0, &(number){0}) != CELL_LABEL)
        return false;
    csv_tokenizer below;
    csv_tokenizer_open(&below, &r->rows.at.lines, r->rows.delimiter, col + 1);
    const bool has_words = csv_tokenizer_next(&below) == STATUS_OK
                               ? below.count > col && csv_classify_cell(&below.cells[col], 0,
                                                                        &(number){0}) != CELL_NUMBER
                               : r->layout.headings > 0;
    csv_tokenizer_close(&below);
    return has_words;
}

static status refuse_empty(const reading *r, int64_t line, int64_t col)
{
    const bool is_corner = line == r->layout.first_line && col < r->layout.margin;
    return source_fail(r->source, line, "column %" PRId64 " is empty; %s", col + 1,
                       is_corner ? "if this line is a header, add --skip-lines and --row-names "
                                   "yes, or else --missing nan"
                       : r->rows.delimiter == '\t'
                           ? "--missing nan reads it as NaN, or if the tabs only align columns, "
                             "add --delimiter space"
                           : "--missing nan reads it as NaN");
}

static status refuse_cell(const reading *r, int64_t col)
{
    const cell *c = &r->rows.cells[col];
    if (span_bytes(c->text) == 0)
        return refuse_empty(r, r->rows.line, col);
    excerpt others;
    if (r->rows.count >= r->columns.end && is_column_of_words(r, col) &&
        csv_columns_suggest(&r->rows, &r->columns, &others))
        return source_fail(r->source, r->rows.line,
                           "column %" PRId64
                           " holds text, such as \"%s\"; --columns %s leaves it out",
                           col + 1, span_excerpt(c->text).text, others.text);
    return source_fail(r->source, r->rows.line, "\"%s\", in column %" PRId64 ", is not a number%s",
                       span_excerpt(c->text).text, col + 1, hint_for(r, c, col));
}

static status check_shape(const reading *r)
{
    const csv_tokenizer *row = &r->rows;
    const csv_layout *l = &r->layout;
    if (r->options->columns && row->end <= l->first_line_cells &&
        row->count >= max64(l->end, r->columns.end))
        return STATUS_OK;
    if (row->end > 0 && row->first < l->margin)
        return refuse_empty(r, l->first_line, row->first);
    if (row->end > l->end && row->end <= l->first_line_cells)
        return refuse_empty(r, l->first_line, l->end);
    if (row->end <= l->end && row->count >= max64(l->end, r->columns.end))
        return STATUS_OK;
    if (row->end == row->first + 1 &&
        csv_classify_cell(&row->cells[row->first], 0, &(number){0}) == CELL_LABEL)
        return refuse_cell(r, row->first);
    const int64_t lead = l->margin + (l->names != NAMES_NONE), has = max64(row->end - lead, 0);
    const bool is_cut = row->end < l->end && span_bytes(row->at.lines.rest) == 0;
    const bool may_be_decimal = row->delimiter == ',' && max64(row->end, l->end) == 2;
    return source_fail(r->source, row->line,
                       "the row has %" PRId64 " value%s, but line %" PRId64 " has %" PRId64 "%s",
                       has, has == 1 ? "" : "s", l->first_line, l->end - lead,
                       may_be_decimal      ? "; if its commas are decimal, add --decimal comma"
                       : is_cut            ? "; is the file truncated?"
                       : r->row_count == 1 ? "; if that line is a heading, add --skip-lines"
                                           : "");
}

/* One word among numbers is more likely a fault than a name. */
static status check_name(const reading *r)
{
    const cell *name = &r->rows.cells[r->layout.margin];
    number value;
    if (r->layout.names != NAMES_INFERRED || r->options->columns || name->is_quoted ||
        csv_classify_cell(name, table_grouping(r->options), &value) != CELL_NUMBER)
        return STATUS_OK;
    return source_fail(r->source, r->layout.first_line,
                       "the row starts with \"%s\", but line %" PRId64
                       " with a plain number; if the rows have names, add --row-names yes, and if "
                       "this line is a header, --skip-lines",
                       span_excerpt(r->layout.first_name).text, r->rows.line);
}

static status check_spelling(reading *r, span text, const number *value)
{
    const unsigned mark = value->spelling & (SPELT_POINT | SPELT_COMMA);
    const char decimal = r->options->decimal;
    if (value->spelling & SPELT_TOO_LARGE)
        return source_fail(r->source, r->rows.line, "%s is too large for f64",
                           span_excerpt(text).text);
    if (mark & (decimal == '.' ? SPELT_COMMA : decimal == ',' ? SPELT_POINT : 0))
        return source_fail(r->source, r->rows.line, "\"%s\" does not fit --decimal",
                           span_excerpt(text).text);
    if (mark && !r->mark.line) {
        r->mark = (occurrence){r->rows.line, text};
        r->mark_spelling = mark;
    }
    if (mark && mark != r->mark_spelling)
        return source_fail(r->source, r->rows.line,
                           "\"%s\" has another decimal mark than \"%s\" in line %" PRId64
                           "; if one of them separates thousands, add --decimal point or comma",
                           span_excerpt(text).text, span_excerpt(r->mark.text).text, r->mark.line);
    r->mark_is_certain |= mark && !(value->spelling & SPELT_LIKE_THOUSANDS);
    if ((value->spelling & SPELT_LEADING_ZERO) && r->count % 2 == 1 && !r->leading_zero.line)
        r->leading_zero = (occurrence){r->rows.line, text};
    return STATUS_OK;
}

static void count_spelling(reading *r, int64_t index, span text, const number *value)
{
    spelling_counts *counts = &r->spelling;
    const bool is_first_row = r->row_count == 0;
    if (number_is_plain_integer(value)) {
        ++*(is_first_row ? &counts->first_row_integers : &counts->later_integers);
        counts->first_column_integers += index == 0;
    } else if (value->spelling & SPELT_BOOLEAN) {
        ++*(is_first_row ? &counts->first_row_booleans : &counts->later_booleans);
    } else if (value->part_count > 1) {
        const bool is_second_part = index % 2 == 1 && (value->spelling & SPELT_IMAGINARY);
        r->complex_count++;
        r->second_parts += is_second_part;
        r->signed_second_parts += is_second_part && is_one_of(*text.start, "+-");
    }
}

/* The values are real until one is not. */
static status append(reading *r, const number *value)
{
    const int parts = (int)max64(r->parts, value->part_count);
    if (!storage_reserve(&r->values, (r->count + 1) * parts * (int64_t)sizeof(double)))
        return source_fail(r->source, r->rows.line, "there is no room for its numbers: %s",
                           strerror(errno));
    double *values = (double *)r->values.start;
    for (int64_t i = parts > r->parts ? r->count * parts - 1 : -1; i >= 0; i--)
        values[i] = i % parts < r->parts ? values[i / parts * r->parts + i % parts] : 0;
    r->parts = parts;
    for (int part = 0; part < parts; part++)
        values[r->count * parts + part] = value->parts[part];
    r->count++;
    return STATUS_OK;
}

static bool parse_cell(const reading *r, const cell *c, number *out)
{
    if (number_parse(c->text, table_grouping(r->options), out))
        return true;
    const cell_kind kind = csv_classify_cell(c, 0, out);
    if (kind == CELL_NUMBER)
        return true;
    *out = (number){{NAN}, 1, SPELT_OTHERWISE};
    return r->options->fills_missing && (kind == CELL_EMPTY || kind == CELL_MISSING);
}

static status read_row(reading *r)
{
    if (check_shape(r) != STATUS_OK || check_name(r) != STATUS_OK)
        return STATUS_ARGUMENT;
    for (int64_t i = 0; i < r->columns.count; i++) {
        const cell *c = &r->rows.cells[r->columns.each[i]];
        number value;
        if (!parse_cell(r, c, &value))
            return refuse_cell(r, r->columns.each[i]);
        if (check_spelling(r, c->text, &value) != STATUS_OK || append(r, &value) != STATUS_OK)
            return STATUS_ARGUMENT;
        count_spelling(r, i, c->text, &value);
    }
    const span name = r->rows.cells[r->layout.margin].text;
    if ((r->layout.names != NAMES_NONE || r->options->columns) && is_name_of_total(name))
        r->spelling.total = (occurrence){r->rows.line, name};
    r->row_count++;
    r->inner_empty_rows = r->rows.at.empty_rows;
    return STATUS_OK;
}

/* Checks for ambiguities that show only once the whole file has been read. */
static status check_ambiguities(const reading *r)
{
    const table_options *o = r->options;
    const char delimiter = r->rows.delimiter;
    if (r->count == 0)
        return source_fail(r->source, 0, "it holds no numbers besides its row names");
    if (r->mark_spelling == (delimiter == ';' ? SPELT_POINT : SPELT_COMMA) && !r->mark_is_certain &&
        !o->decimal)
        return source_fail(r->source, r->mark.line,
                           "the mark in \"%s\" may be decimal or separate thousands; say which is "
                           "decimal with --decimal point or --decimal comma",
                           span_excerpt(r->mark.text).text);
    if (r->leading_zero.line && !r->mark.line && delimiter == ',' && r->layout.end == 2 &&
        !o->decimal && !o->delimiter)
        return source_fail(r->source, r->leading_zero.line,
                           "the comma before \"%s\" may be decimal; add --decimal comma or "
                           "--delimiter comma",
                           span_excerpt(r->leading_zero.text).text);
    return STATUS_OK;
}

static void note_count(const reading *r, int64_t count, const char *what)
{
    if (count > 0)
        r->source->reporter->note("%s: skipped %" PRId64 " %s%s", r->source->name, count, what,
                                  count == 1 ? "" : "s");
}

static void note_skipped(const reading *r)
{
    const csv_layout *l = &r->layout;
    const char *name = r->source->name;
    const reporter *to = r->source->reporter;
    if (l->headings == 1)
        to->note("%s: skipped line %" PRId64 " as a title or header: %s", name,
                 l->first_heading_line, span_excerpt(l->first_heading).text);
    else if (l->headings > 1)
        to->note("%s: skipped lines %" PRId64 " to %" PRId64 " as a title and header: %s", name,
                 l->first_heading_line, l->last_heading_line, span_excerpt(l->first_heading).text);
    if (l->names != NAMES_NONE && !r->options->columns)
        to->note("%s: skipped the first column as row names: %s", name,
                 span_excerpt(l->first_name).text);
    note_count(r, r->rows.at.comments, "comment");
    note_count(r, r->inner_empty_rows, "empty row");
    if (!r->options->columns)
        note_count(r, l->margin + l->first_line_cells - l->end, "empty column");
    if (r->mark_spelling == SPELT_COMMA && !r->options->decimal)
        to->note("%s: took its commas as decimal, as in %s", name, span_excerpt(r->mark.text).text);
}

static status read_rows(reading *r)
{
    status result = csv_dialect_find(&r->rows, r->options, &r->layout);
    if (result == STATUS_OK)
        result = csv_columns_choose(&r->rows, &r->layout, r->options, &r->columns);
    while (result == STATUS_OK && (result = csv_tokenizer_next(&r->rows)) == STATUS_OK)
        result = read_row(r);
    return result == STATUS_NOT_FOUND ? check_ambiguities(r) : result;
}

/* A format such as "%.4e %+.4ej" puts a blank between the two parts of a complex number. */
static void join_complex_pairs(reading *r, matrix *m)
{
    const reporter *to = r->source->reporter;
    if (2 * r->second_parts != r->count || r->complex_count != r->second_parts ||
        r->options->delimiter || r->options->columns)
        return;
    if (r->rows.delimiter != BLANKS || r->signed_second_parts < r->second_parts) {
        to->note("%s: took its real and imaginary columns as separate numbers; a complex one is "
                 "written 1+2j",
                 m->name);
        return;
    }
    double *values = (double *)m->data;
    for (int64_t i = 0; i < r->count / 2; i++) {
        values[2 * i] = values[4 * i];
        values[2 * i + 1] = values[4 * i + 3];
    }
    m->cols /= 2;
    to->note("%s: took each pair such as \"1.5 +2j\" as one complex number; --delimiter space "
             "keeps them apart",
             m->name);
}

static status finish(reading *r, matrix *m)
{
    m->rows = r->row_count;
    m->cols = r->columns.count;
    m->dimensions = 2;
    m->row_major = true;
    m->encoding = encoding_of(r->parts == 1 ? TYPE_F64 : r->parts == 2 ? TYPE_C128 : TYPE_Q256);
    matrix_own(m, &r->values);
    const table_view view = {&r->rows, &r->layout, r->options, &r->columns, &r->spelling, m};
    if (second_reading_refuse(&view) != STATUS_OK)
        return STATUS_ARGUMENT;
    note_skipped(r);
    second_reading_note(&view);
    join_complex_pairs(r, m);
    return STATUS_OK;
}

status table_read(const source *s, const table_options *o, matrix *m)
{
    reading r = {.source = s, .options = o, .parts = 1};
    scanner lines = scanner_open(s);
    while (lines.number < o->skipped_lines && scanner_next_line(&lines))
        continue;
    csv_tokenizer_open(&r.rows, &lines, csv_dialect_choose_delimiter(&lines, o), INT64_MAX);
    const status result = read_rows(&r) == STATUS_OK ? finish(&r, m) : STATUS_ARGUMENT;
    storage_free(&r.columns.buffer.room);
    storage_free(&r.values);
    csv_tokenizer_close(&r.rows);
    return result == STATUS_OK ? STATUS_OK : s->error->code;
}
