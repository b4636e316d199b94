#include "client/formats/csv_dialect.h"

#include <inttypes.h>

enum { SAMPLE_ROWS = 200, SAMPLE_CELLS = 64, LEAST_SAMPLE_ROWS = 8, SAMPLE_BYTES = 64 * KIB };

/* Summarises one row. Its lead is its first cell that is not empty, and the counts are of the cells
 * after that. */
typedef struct {
    int64_t line, count, first, end; /* `line` is 0 if there is no such row */
    span text;
    cell lead;
    cell_kind lead_kind;
    number lead_value;
    int64_t numbers, labels, others, quoted_numbers, integers, booleans;
    bool counts_up; /* Its numbers, including the lead, are consecutive integers. */
} row_summary;

static int64_t width(const row_summary *o)
{
    return o->end - o->first;
}

/* A number with a comma in it may need its quotes, so they say nothing about it. */
static bool is_quoted_by_choice(const cell *c)
{
    return c->is_quoted && !span_has(c->text, ",");
}

static row_summary summarise_row(const csv_tokenizer *rows, char grouping)
{
    row_summary o = {.line = rows->line,
                     .count = rows->count,
                     .first = rows->first,
                     .end = max64(rows->end, 1),
                     .lead = rows->cells[rows->first]};
    o.text = (span){o.lead.text.start, rows->cells[o.end - 1].text.end};
    o.lead_kind = csv_classify_cell(&o.lead, grouping, &o.lead_value);
    bool has_last = o.lead_kind == CELL_NUMBER;
    double last = o.lead_value.parts[0];
    o.counts_up = !has_last || number_is_plain_integer(&o.lead_value);
    for (const cell *c = rows->cells + o.first + 1; c < rows->cells + o.end; c++) {
        number value;
        const cell_kind kind = csv_classify_cell(c, grouping, &value);
        const bool is_integer = kind == CELL_NUMBER && number_is_plain_integer(&value);
        o.numbers += kind == CELL_NUMBER;
        o.labels += kind == CELL_LABEL;
        o.others += kind == CELL_MISSING || kind == CELL_MALFORMED;
        o.integers += is_integer;
        o.booleans += kind == CELL_NUMBER && (value.spelling & SPELT_BOOLEAN);
        o.quoted_numbers += kind == CELL_NUMBER && is_quoted_by_choice(c);
        o.counts_up &= is_integer && (!has_last || value.parts[0] == last + 1);
        has_last = true;
        last = value.parts[0];
    }
    return o;
}

/* Scores a delimiter by how many more numbers than other cells it gives in the first rows. */
static int64_t score(const scanner *lines, char delimiter, char grouping)
{
    csv_tokenizer rows;
    int64_t total = 0;
    csv_tokenizer_open(&rows, lines, delimiter, SAMPLE_CELLS);
    for (int i = 0; i < SAMPLE_ROWS && csv_tokenizer_next(&rows) == STATUS_OK; i++) {
        const row_summary o = summarise_row(&rows, grouping);
        if (o.count > 1 || delimiter == BLANKS)
            total += 2 * max64((o.lead_kind == CELL_NUMBER) + o.numbers - o.labels - o.others, 0);
        /* Splitting at blanks would silently make two numbers of 12 345. Preferring this delimiter
         * makes it an error instead. */
        for (int64_t j = 0; j < o.count && o.count > 1; j++)
            total += csv_is_spaced_number(&rows.cells[j]) ? 4 * SAMPLE_CELLS : 0;
        /* This breaks ties when there are no numbers. */
        total += o.count > 1 && delimiter != BLANKS;
        if (i >= LEAST_SAMPLE_ROWS && rows.at.lines.rest.start - lines->rest.start > SAMPLE_BYTES)
            break;
    }
    csv_tokenizer_close(&rows);
    return total;
}

/* In a tie the earlier candidate wins. So a tab is preferred to any run of blanks, and an empty
 * cell between two tabs is noticed. */
char csv_dialect_choose_delimiter(const scanner *lines, const table_options *o)
{
    static const char candidates[] = {';', '\t', ',', '|', BLANKS};
    char best = (char)(o->delimiter ? o->delimiter : BLANKS);
    int64_t best_score = 0;
    for (int i = 0; i < COUNT_OF(candidates) && !o->delimiter; i++) {
        const bool is_decimal = candidates[i] == o->decimal && !span_has(lines->rest, "\",") &&
                                !span_has(lines->rest, ",\"");
        const int64_t points = is_decimal ? 0 : score(lines, candidates[i], table_grouping(o));
        if (points > best_score) {
            best = candidates[i];
            best_score = points;
        }
    }
    return best;
}

/* Among other words, True and False are words too. */
static bool is_all_words(const row_summary *o)
{
    return o->numbers == o->booleans &&
           (o->lead_kind != CELL_NUMBER || (o->lead_value.spelling & SPELT_BOOLEAN)) &&
           (o->labels > 0 || (o->lead_kind == CELL_LABEL && o->others + o->booleans == 0));
}

static bool is_all_numbers(const row_summary *o)
{
    return o->lead_kind == CELL_NUMBER && o->numbers == width(o) - 1;
}

static bool leads_with(const row_summary *o, double value)
{
    return o->lead_kind == CELL_NUMBER && number_is_plain_integer(&o->lead_value) &&
           o->lead_value.parts[0] == value;
}

/* R quotes a row's name even if it is a number. */
static bool has_name(const row_summary *o)
{
    const bool is_set_apart =
        is_quoted_by_choice(&o->lead) && o->lead_kind == CELL_NUMBER && o->quoted_numbers == 0;
    return width(o) > 1 && (o->lead_kind == CELL_LABEL || is_set_apart);
}

/* The row's last cells may be empty. */
static bool reaches_as_far(const row_summary *header, const row_summary *row)
{
    return header->end >= row->end && header->end <= row->count;
}

static bool has_empty_corner(const row_summary *header, const row_summary *row)
{
    return header->first == row->first + 1 && reaches_as_far(header, row);
}

static bool is_one_short(const row_summary *header, const row_summary *row)
{
    return header->first == row->first && header->end == row->end - 1;
}

/* pandas numbers its columns from 0, and R quotes their names. */
static bool is_numbered_header(const row_summary *o, const row_summary *next)
{
    const bool is_quoted = is_quoted_by_choice(&o->lead) && o->quoted_numbers == o->numbers;
    const bool is_from_0 = o->counts_up && leads_with(o, 0);
    if (is_quoted && next->quoted_numbers < next->numbers)
        return true;
    if (has_empty_corner(o, next))
        return has_name(next) || is_from_0 ||
               (o->counts_up && leads_with(o, 1) && leads_with(next, 1));
    return is_one_short(o, next) && is_from_0 && o->numbers > 0 &&
           (has_name(next) || (leads_with(next, 0) && !next->counts_up));
}

/* A line that could be a row with a fault in it is not a heading. */
static bool is_heading(const row_summary *o, const row_summary *next, bool may_have_gaps)
{
    if (is_all_words(o))
        return true;
    if (next->line == 0)
        return false;
    if (is_all_numbers(o))
        return is_numbered_header(o, next);
    const bool lines_up = (o->first == next->first && o->end == next->end) ||
                          (may_have_gaps && o->count == next->count);
    if (may_have_gaps && o->labels > next->labels + 1 && next->numbers > o->numbers + 1)
        return true;
    if (o->lead_kind != CELL_LABEL)
        return !lines_up && o->labels > o->numbers;
    if (o->labels > 0)
        return !lines_up || !has_name(next);
    return !lines_up && (!has_name(next) || is_all_words(next));
}

static status read_summary(csv_tokenizer *rows, char grouping, row_summary *out)
{
    const status result = csv_tokenizer_next(rows);
    *out = result == STATUS_OK ? summarise_row(rows, grouping) : (row_summary){0};
    return result == STATUS_NOT_FOUND ? STATUS_OK : result;
}

static bool is_index_header(const row_summary *header, const row_summary *row)
{
    static const char *const words[] = {"id", "index", "idx", "row", "no.", "Unnamed: 0", NULL};
    return header->first == row->first && header->end == row->end && width(row) > 1 &&
           span_find(header->lead.text, words) >= 0 && row->lead_kind == CELL_NUMBER &&
           number_is_plain_integer(&row->lead_value);
}

static status find_names(const csv_tokenizer *rows, const table_options *o,
                         const row_summary *header, const row_summary *row, const row_summary *next,
                         naming *out)
{
    const bool is_short = header->line && is_one_short(header, row);
    const bool is_declared =
        (header->line && has_empty_corner(header, row)) ||
        (is_short && (has_name(row) || is_all_numbers(header) || span_is(header->lead.text, "V1")));
    const bool is_numbered = (leads_with(row, 0) || leads_with(row, 1)) &&
                             leads_with(next, row->lead_value.parts[0] + 1);
    *out = is_declared ? NAMES_DECLARED : has_name(row) ? NAMES_INFERRED : NAMES_NONE;
    if (*out == NAMES_NONE && header->line && !o->columns &&
        (is_index_header(header, row) || (is_short && is_numbered && width(header) > 1)))
        return source_fail(rows->at.lines.source, header->line,
                           "by this header, the first column may only number the rows; add "
                           "--row-names yes or --row-names no");
    return STATUS_OK;
}

static status check_one_column(const csv_tokenizer *rows, const table_options *o,
                               const row_summary *header, const row_summary *row)
{
    const bool is_one_name = header->line && header->count == 1 &&
                             (header->lead.is_quoted || !span_has(header->lead.text, " "));
    if (!is_one_name || rows->delimiter != ',' || o->delimiter || o->decimal || row->count != 2 ||
        row->integers != 1 || row->lead.is_quoted || !leads_with(row, row->lead_value.parts[0]))
        return STATUS_OK;
    return source_fail(rows->at.lines.source, row->line,
                       "under one name, \"%s\" may be one number or two; add --decimal comma or "
                       "--delimiter comma",
                       span_excerpt(row->text).text);
}

static void note_heading(csv_layout *l, const row_summary *heading)
{
    if (l->headings++ == 0) {
        l->first_heading_line = heading->line;
        l->first_heading = heading->text;
    }
    l->last_heading_line = heading->line;
}

/* Where cells may be empty, a column at the side is empty only if it is so in every row. */
static void include_sparse_sides(csv_tokenizer *rows, csv_layout *l)
{
    const csv_position start = rows->at;
    while ((l->margin > 0 || l->end < l->first_line_cells) &&
           csv_tokenizer_next(rows) == STATUS_OK) {
        l->margin = min64(l->margin, rows->first);
        l->end = max64(l->end, min64(rows->end, l->first_line_cells));
    }
    rows->at = start;
    rows->keeps_empty_cells = true;
}

status csv_dialect_find(csv_tokenizer *rows, const table_options *o, csv_layout *out)
{
    const source *s = rows->at.lines.source;
    const char grouping = table_grouping(o);
    row_summary header = {0}, row, next = {0};
    csv_position before_row = rows->at;
    *out = (csv_layout){0};
    status result = read_summary(rows, grouping, &row);
    while (result == STATUS_OK && row.line) {
        const csv_position before_next = rows->at;
        result = read_summary(rows, grouping, &next);
        if (o->has_skipped_lines || !is_heading(&row, &next, o->fills_missing || o->columns))
            break;
        note_heading(out, &row);
        header = row;
        row = next;
        before_row = before_next;
    }
    rows->at = before_row;
    if (result != STATUS_OK)
        return result;
    if (!row.line)
        return header.line ? source_fail(s, header.line, "no row holds numbers; the last is \"%s\"",
                                         span_excerpt(header.text).text)
                           : source_fail(s, 0, "it holds no numbers");
    out->names = o->row_names == SAID_YES ? NAMES_DECLARED : NAMES_NONE;
    if (check_one_column(rows, o, &header, &row) != STATUS_OK ||
        (o->row_names == UNSAID &&
         find_names(rows, o, &header, &row, &next, &out->names) != STATUS_OK))
        return STATUS_ARGUMENT;
    out->first_line = row.line;
    out->first_line_cells = row.count;
    out->first_name = row.lead.text;
    /* A column that has a name in the header but no value in this row must not be skipped. */
    const bool names_all =
        header.line && width(&header) >= width(&row) && reaches_as_far(&header, &row);
    out->margin = names_all ? min64(header.first, row.first) : row.first;
    out->end = names_all ? header.end : row.end;
    if (o->fills_missing)
        include_sparse_sides(rows, out);
    return STATUS_OK;
}
