#include "client/formats/csv_columns.h"

#include <inttypes.h>

/* Units, or other notes, may stand between the names and the numbers. */
enum { MOST_HEADER_LINES = 8 };

void csv_header_open(csv_header *out, const csv_tokenizer *rows, const csv_layout *l, int64_t line)
{
    scanner lines = scanner_open(rows->at.lines.source);
    while (lines.number < line && scanner_next_line(&lines))
        continue;
    lines.rest = lines.line;
    if (span_bytes(lines.rest) > 1 && is_one_of(*lines.rest.start, "#%"))
        lines.rest.start++;
    *out = (csv_header){0};
    csv_tokenizer_open(&out->row, &lines, rows->delimiter, INT64_MAX);
    if (csv_tokenizer_next(&out->row) != STATUS_OK)
        return;
    const bool is_whole = out->row.count == l->first_line_cells || out->row.end == l->end;
    out->offset = !is_whole && l->names != NAMES_NONE && out->row.end == l->end - 1;
    out->fits = is_whole || out->offset;
}

span csv_header_name(const csv_header *h, int64_t col)
{
    const int64_t at = col - h->offset;
    return h->fits && at >= 0 && at < h->row.count ? h->row.cells[at].text : span_of("");
}

typedef struct {
    const source *source;
    const csv_layout *layout;
    csv_header headers[MOST_HEADER_LINES]; /* The nearest to the numbers is first. */
    int header_count;
    column_list *out;
} selection;

static status add_range(const source *s, int64_t first, int64_t end, column_list *to)
{
    for (int64_t col = first; col < end; col++) {
        const char *bytes = (const char *)&col;
        if (source_append(s, &to->buffer, (span){bytes, bytes + sizeof col}) != STATUS_OK)
            return STATUS_ARGUMENT;
        to->each = (const int64_t *)to->buffer.room.start;
        to->count++;
        to->end = max64(to->end, col + 1);
    }
    return STATUS_OK;
}

/* Returns how many columns have this name, in the nearest line that has it at all. */
static int64_t find_name(const selection *p, span name, int64_t *col)
{
    int64_t matches = 0;
    for (int i = 0; i < p->header_count && matches == 0; i++) {
        for (int64_t each = 0; each < p->layout->first_line_cells; each++) {
            if (span_equals(csv_header_name(&p->headers[i], each), name)) {
                *col = each;
                matches++;
            }
        }
    }
    return matches;
}

/* Parses N, N-M or N-, and returns false unless the file has all those columns. */
static bool parse_range(span text, const csv_layout *l, int64_t *first, int64_t *end)
{
    const char *dash = memchr(text.start, '-', span_bytes(text));
    if (!number_parse_count((span){text.start, dash ? dash : text.end}, first))
        return false;
    *end = dash ? l->end : *first;
    if (dash && dash + 1 < text.end && !number_parse_count((span){dash + 1, text.end}, end))
        return false;
    --*first;
    return *first >= 0 && *first < *end && *end <= l->first_line_cells;
}

static status refuse_item(const selection *p, span item, int64_t matches)
{
    if (matches > 1)
        return source_fail(p->source, 0,
                           "%" PRId64 " columns are named \"%s\"; give --columns a number", matches,
                           span_excerpt(item).text);
    const csv_header *h = p->headers;
    while (h < p->headers + p->header_count && !h->fits)
        h++;
    const bool has_names = h < p->headers + p->header_count;
    const span names =
        has_names ? (span){h->row.cells[0].text.start, h->row.cells[h->row.count - 1].text.end}
                  : span_of("");
    return source_fail(
        p->source, 0, "--columns has \"%s\", but the columns are 1 to %" PRId64 ", %s%s",
        span_excerpt(item).text, p->layout->end,
        has_names ? "with the names " : "and no line names them all", span_excerpt(names).text);
}

static status add_item(const selection *p, const cell *item)
{
    int64_t named = 0, first, end;
    const int64_t matches = span_bytes(item->text) > 0 ? find_name(p, item->text, &named) : 0;
    if (item->is_quoted || !parse_range(item->text, p->layout, &first, &end))
        return matches == 1 ? add_range(p->source, named, named + 1, p->out)
                            : refuse_item(p, item->text, matches);
    if (matches == 1 && (named != first || end != first + 1))
        p->source->reporter->note(
            "%s: took %s in --columns as a position; the column of that name is '\"%s\"'",
            p->source->name, span_excerpt(item->text).text, span_excerpt(item->text).text);
    return add_range(p->source, first, end, p->out);
}

/* The list is itself a row of CSV, so a name with a comma in it can be quoted. */
static status add_items(const selection *p, const char *list)
{
    const source flag = {.name = "--columns",
                         .content = span_of(list),
                         .reporter = &(reporter){0},
                         .error = p->source->error};
    const scanner line = scanner_open(&flag);
    csv_tokenizer items;
    csv_tokenizer_open(&items, &line, ',', INT64_MAX);
    status result =
        csv_tokenizer_next(&items) == STATUS_OK
            ? STATUS_OK
            : source_fail(
                  &flag, 0,
                  "it names no column; put double quotes around a name that starts with # or %%");
    for (int64_t i = 0; i < items.count && result == STATUS_OK; i++)
        result = add_item(p, &items.cells[i]);
    csv_tokenizer_close(&items);
    return result;
}

status csv_columns_choose(const csv_tokenizer *rows, const csv_layout *l, const table_options *o,
                          column_list *out)
{
    selection p = {.source = rows->at.lines.source, .layout = l, .out = out};
    if (!o->columns)
        return add_range(p.source, l->margin + (l->names != NAMES_NONE), l->end, out);
    p.header_count = (int)min64(l->first_line - 1, MOST_HEADER_LINES);
    for (int i = 0; i < p.header_count; i++)
        csv_header_open(&p.headers[i], rows, l, l->first_line - 1 - i);
    const status result = add_items(&p, o->columns);
    for (int i = 0; i < p.header_count; i++)
        csv_tokenizer_close(&p.headers[i].row);
    return result;
}

static bool has_no_word(const csv_tokenizer *rows, const column_list *columns, int64_t i)
{
    return i < columns->count &&
           csv_classify_cell(&rows->cells[columns->each[i]], 0, &(number){0}) != CELL_LABEL;
}

bool csv_columns_suggest(const csv_tokenizer *rows, const column_list *columns, excerpt *out)
{
    size_t used = 0;
    for (int64_t i = 0; i < columns->count && used < sizeof out->text; i++) {
        if (!has_no_word(rows, columns, i))
            continue;
        const int64_t first = columns->each[i];
        while (has_no_word(rows, columns, i + 1) && columns->each[i + 1] == columns->each[i] + 1)
            i++;
        char *at = out->text + used;
        const size_t room = sizeof out->text - used;
        used += (size_t)(first == columns->each[i]
                             ? snprintf(at, room, "%s%" PRId64, used ? "," : "", first + 1)
                             : snprintf(at, room, "%s%" PRId64 "-%" PRId64, used ? "," : "",
                                        first + 1, columns->each[i] + 1));
    }
    return used > 0 && used < sizeof out->text;
}
