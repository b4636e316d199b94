#include "client/formats/csv_tokenizer.h"

#include <ctype.h>

static const char *const spreadsheet_errors[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#REF!", "#NAME?",
                                                 "#NUM!", "#NULL!",  "#SPILL!", NULL};

static bool is_comment(span text)
{
    if (span_bytes(text) == 0 || (*text.start != '#' && *text.start != '%'))
        return false;
    for (int i = 0; spreadsheet_errors[i]; i++)
        if (span_begins(text, spreadsheet_errors[i]))
            return false;
    /* #1 is a row's name, and ### followed by a delimiter is a cell that was too narrow. */
    const char *after = text.start + 1;
    while (after < text.end && *after == '#')
        after++;
    return after == text.end || *text.start == '%' ||
           !(after == text.start + 1 ? is_digit(*after) : is_one_of(*after, ",;\t"));
}

static bool ends_cell(const csv_tokenizer *s, char letter)
{
    return letter == s->delimiter || (s->delimiter == BLANKS && letter == '\t');
}

static const char *find_delimiter(const csv_tokenizer *s, span text)
{
    const char one = s->delimiter, other = (char)(one == BLANKS ? '\t' : one);
    while (text.start < text.end && *text.start != one && *text.start != other)
        text.start++;
    return text.start;
}

static void note_length(void *text, size_t bytes, void *length)
{
    (void)text;
    *(int64_t *)length = (int64_t)bytes;
}

/* Feeds the text to libcsv piece by piece, until it says that the cell has ended. Returns false if
 * the quotes are not CSV's, as in a title that starts with a quoted word. */
static bool take_quoted(csv_tokenizer *s, cell *out)
{
    scanner lines = s->at.lines;
    const char *start = lines.line.start + 1;
    int64_t length = -1;
    for (;;) {
        const span piece = {lines.line.start, find_delimiter(s, lines.line)};
        const bool ends_line = piece.end == lines.line.end;
        if (csv_parse(&s->quoting, piece.start, span_bytes(piece), note_length, NULL, &length) !=
                span_bytes(piece) ||
            csv_parse(&s->quoting, ends_line ? "\n" : &s->delimiter, 1, note_length, NULL,
                      &length) != 1)
            break;
        lines.line.start = piece.end + (length < 0 && !ends_line);
        if (length >= 0 || (ends_line && !scanner_next_line(&lines)))
            break;
    }
    csv_fini(&s->quoting, NULL, NULL, NULL);
    if (length < 0)
        return false;
    /* Only a label has doubled quotes or line ends, and its exact text does not matter. */
    *out = (cell){span_trim((span){start, start + length}), true};
    s->at.lines = lines;
    return true;
}

/* This is a fast path for quoted numbers, which need no decoding and of which there may be
 * millions. */
static bool take_simply_quoted(csv_tokenizer *s, cell *out)
{
    span *line = &s->at.lines.line;
    const char *end = find_delimiter(s, *line), *start = line->start + 1;
    if (end <= start || memchr(start, '"', (size_t)(end - start)) != end - 1)
        return false;
    *out = (cell){span_trim((span){start, end - 1}), true};
    line->start = end;
    return true;
}

/* (1.5, 2) is one complex number. */
static const char *past_brackets(span text)
{
    enum { LONGEST_PAIR_BYTES = 128 };
    const char *close =
        *text.start != '('
            ? NULL
            : memchr(text.start, ')', (size_t)min64((int64_t)span_bytes(text), LONGEST_PAIR_BYTES));
    return close ? close : text.start;
}

/* Between blanks, 1.5 - 2i is still one number. Returns where it ends, or else the cell's end. */
static const char *past_imaginary_part(const csv_tokenizer *s, span real, const char *line_end)
{
    const span rest = span_trim((span){real.end, line_end});
    if (span_bytes(rest) < 4 || !is_one_of(*rest.start, "+-") || !is_blank(rest.start[1]))
        return real.end;
    const char *end = find_delimiter(s, span_trim((span){rest.start + 1, rest.end}));
    return number_parse((span){real.start, end}, 0, &(number){0}) ? end : real.end;
}

static cell take_cell(csv_tokenizer *s)
{
    span *line = &s->at.lines.line;
    while (line->start < line->end && is_blank(*line->start) && !ends_cell(s, *line->start))
        line->start++;
    cell found = {{line->start, line->start}, false};
    if (line->start == line->end ||
        (*line->start == '"' && (take_simply_quoted(s, &found) || take_quoted(s, &found))))
        return found;
    line->start = find_delimiter(s, (span){past_brackets(*line), line->end});
    if (s->delimiter == BLANKS && line->end - line->start > 2 && is_blank(line->start[2]))
        line->start = past_imaginary_part(s, (span){found.text.start, line->start}, line->end);
    found.text = span_trim((span){found.text.start, line->start});
    return found;
}

/* A comment may also follow a row's last number, after a space. */
static void drop_last_comment(csv_tokenizer *s)
{
    span *line = &s->at.lines.line;
    const char *mark = memchr(line->start, '#', span_bytes(*line));
    if (!mark || mark == line->start || mark[-1] != ' ' || !is_comment((span){mark, line->end}) ||
        (mark + 1 < line->end && is_one_of(mark[1], ",;\t\"")) ||
        memchr(line->start, '"', (size_t)(mark - line->start)))
        return;
    line->end = mark;
    s->at.comments++;
}

static status split_line(csv_tokenizer *s)
{
    span *line = &s->at.lines.line;
    s->line = s->at.lines.number;
    s->count = s->first = s->end = 0;
    drop_last_comment(s);
    for (bool has_more = true; has_more && s->count < s->most_cells; line->start += has_more) {
        if (s->delimiter == BLANKS && span_bytes(*line = span_trim(*line)) == 0)
            break;
        if (!storage_reserve(&s->room, (s->count + 1) * (int64_t)sizeof(cell)))
            return scanner_fail(&s->at.lines, "there is no memory for a row this long");
        cell *cells = (cell *)s->room.start;
        cells[s->count] = take_cell(s);
        s->cells = cells;
        if (span_bytes(cells[s->count++].text) > 0) {
            s->first = s->end == 0 ? s->count - 1 : s->first;
            s->end = s->count;
        }
        has_more = line->start < line->end;
    }
    return STATUS_OK;
}

void csv_tokenizer_open(csv_tokenizer *s, const scanner *lines, char delimiter, int64_t most_cells)
{
    *s = (csv_tokenizer){.at.lines = *lines, .delimiter = delimiter, .most_cells = most_cells};
    csv_init(&s->quoting, CSV_STRICT);
    csv_set_delim(&s->quoting, (unsigned char)delimiter);
    csv_set_blk_size(&s->quoting, 1 << 20);
}

void csv_tokenizer_close(csv_tokenizer *s)
{
    csv_free(&s->quoting);
    storage_free(&s->room);
}

status csv_tokenizer_next(csv_tokenizer *s)
{
    while (scanner_next_line(&s->at.lines)) {
        if (is_comment(span_trim(s->at.lines.line))) {
            s->at.comments++;
            continue;
        }
        if (split_line(s) != STATUS_OK)
            return STATUS_NO_MEMORY;
        /* A lone "" is how pandas writes a missing value in one column. */
        if (s->end > 0 || (s->count == 1 && s->cells[0].is_quoted) ||
            (s->keeps_empty_cells && s->count > 1))
            return STATUS_OK;
        s->at.empty_rows++;
    }
    return STATUS_NOT_FOUND;
}

static bool is_date_or_time(span text)
{
    int marks = 0;
    for (const char *at = text.start + 1; at < text.end; at++)
        marks += *at == ':' ? 2 : is_one_of(*at, "-/") && is_digit(at[-1]);
    return marks >= 2 && is_digit(*text.start);
}

static bool has_word(span text)
{
    int letters = 0;
    for (const char *at = text.start; at < text.end && letters < 3; at++)
        letters = isalpha((unsigned char)*at) ? letters + 1 : 0;
    return letters == 3;
}

static bool starts_like_number(span text)
{
    static const char *const fronts[] = {"\u2212", "\u2013", "\u00a0",
                                         "\u20ac", "\u00a3", "\ufeff"};
    for (bool moved = true; moved && text.start < text.end;) {
        moved = is_one_of(*text.start, "+-.,$([{<>='\"~* ");
        text.start += moved;
        for (int i = 0; i < COUNT_OF(fronts); i++)
            moved |= span_skip(&text, fronts[i]);
    }
    return text.start < text.end && is_digit(*text.start);
}

bool csv_is_spaced_number(const cell *c)
{
    number value;
    return span_bytes(c->text) < sizeof(excerpt) && span_has(c->text, " ") &&
           number_parse(c->text, ' ', &value) && value.part_count == 1;
}

cell_kind csv_classify_cell(const cell *c, char grouping, number *value)
{
    static const char *const missing[] = {"NA", "N/A", "<NA>", "null", "None", "missing",
                                          "?",  ".",   "-",    "--",   NULL};
    static const char *const booleans[] = {"False", "True", NULL};
    enum { TELLING_BYTES = 80 };
    if (number_parse(c->text, grouping, value))
        return CELL_NUMBER;
    const span text = {c->text.start,
                       c->text.start + min64((int64_t)span_bytes(c->text), TELLING_BYTES)};
    if (span_bytes(text) == 0)
        return CELL_EMPTY;
    const int truth = span_find(text, booleans);
    if (truth >= 0) {
        *value = (number){{truth}, 1, SPELT_BOOLEAN | SPELT_OTHERWISE};
        return CELL_NUMBER;
    }
    if (span_find(text, missing) >= 0 || span_find(text, spreadsheet_errors) >= 0)
        return CELL_MISSING;
    if (span_begins(text, "##") || span_begins(text, "**")) /* The number was too wide. */
        return CELL_MALFORMED;
    return starts_like_number(text) && !has_word(text) && !is_date_or_time(text) ? CELL_MALFORMED
                                                                                 : CELL_LABEL;
}
