#include "client/formats/archive/sheet.h"

#include "client/formats/archive/workbook.h"
#include "client/formats/archive/xml.h"
#include "client/formats/number.h"

#include <inttypes.h>

/* These are Excel's own limits. */
enum { MAX_ROWS = 1 << 20, MAX_COLUMNS = 1 << 14 };

typedef struct {
    int64_t row, col; /* from 1 */
} place;

/* A cell that has a value. Its text ends at this offset, where the next one's starts. */
typedef struct {
    int32_t row, col;
    int64_t end;
} kept_cell;

typedef struct {
    const workbook *book;
    byte_buffer cells, texts;
    place last, extent;

    /* These describe the current cell. */
    place at;
    char type[16];
    int64_t style;
    bool has_formula, is_in_value, is_in_phonetic_run;
    byte_buffer value;
} reading;

/* Parses a reference such as AB12, or only the number of a row. An absent part stays as it is. */
static bool parse_place(const char *text, place *out)
{
    int64_t col = 0;
    for (; *text >= 'A' && *text <= 'Z' && col <= MAX_COLUMNS; text++)
        col = 26 * col + *text - 'A' + 1;
    out->col = col > 0 ? col : out->col;
    return (!*text || number_parse_count(span_of(text), &out->row)) && out->row >= 1 &&
           out->row <= MAX_ROWS && out->col <= MAX_COLUMNS;
}

static status start_element(void *context, const char *element, const char **attributes)
{
    reading *r = context;
    const bool is_cell = strcmp(element, "c") == 0;
    r->has_formula = !is_cell && (r->has_formula || strcmp(element, "f") == 0);
    r->is_in_phonetic_run |= strcmp(element, "rPh") == 0;
    r->is_in_value =
        strcmp(element, "v") == 0 || (strcmp(element, "t") == 0 && !r->is_in_phonetic_run);
    if (!is_cell && strcmp(element, "row") != 0)
        return STATUS_OK;
    r->at = is_cell ? (place){r->at.row, r->at.col + 1} : (place){r->at.row + 1, 0};
    r->value.used = 0;
    snprintf(r->type, sizeof r->type, "%s", xml_attribute(attributes, "t"));
    if (!number_parse_count(span_of(xml_attribute(attributes, "s")), &r->style))
        r->style = 0;
    if (!parse_place(xml_attribute(attributes, "r"), &r->at))
        return source_fail(r->book->source, 0, "it is damaged: a cell lies outside the sheet");
    return STATUS_OK;
}

static status take_text(void *context, span text)
{
    reading *r = context;
    return r->is_in_value ? source_append(r->book->source, &r->value, text) : STATUS_OK;
}

/* Quotes and line ends become blanks, so that a cell needs no escapes and keeps to its line. */
static status append_quoted(reading *r, const char *prefix, span text)
{
    const source *s = r->book->source;
    if (source_reserve(s, &r->texts, (int64_t)(strlen(prefix) + span_bytes(text)) + 2) != STATUS_OK)
        return STATUS_ARGUMENT;
    char *to = r->texts.room.start + r->texts.used;
    *to++ = '"';
    to = mempcpy(to, prefix, strlen(prefix));
    for (const char *at = text.start; at < text.end; at++)
        *to++ = (char)(is_one_of(*at, "\"\r\n") ? ' ' : *at);
    *to++ = '"';
    r->texts.used = to - r->texts.room.start;
    return STATUS_OK;
}

/* A date is kept as a number of days, which must not pass for data. */
static status append_value(reading *r, span value)
{
    const source *s = r->book->source;
    if (strcmp(r->type, "b") == 0)
        return source_append(s, &r->texts,
                             span_of(is_one_of(*value.start, "1t") ? "TRUE" : "FALSE"));
    const bool is_number = number_parse(value, 0, &(number){0}) && !span_has(value, ",");
    /* Quotes would make a row's name of a number that is stored as text, or of "inf". */
    const bool starts_later_row = r->last.row > 0 && r->last.row < r->at.row;
    if (*r->type && strcmp(r->type, "n") != 0)
        return is_number && starts_later_row ? source_append(s, &r->texts, value)
                                             : append_quoted(r, "", value);
    if (workbook_is_date_style(r->book, r->style))
        return append_quoted(r, "a date or time, ", value);
    if (!is_number)
        return source_fail(s, r->at.row, "it is damaged: \"%s\" stands for a number",
                           span_excerpt(value).text);
    return source_append(s, &r->texts, value);
}

static status end_cell(reading *r)
{
    const source *s = r->book->source;
    span value = span_trim(buffer_span(&r->value));
    int64_t index;
    /* Programs that write formulas cannot compute them, and store nothing or 0. */
    if (r->has_formula && strcmp(r->type, "str") != 0 &&
        (span_bytes(value) == 0 || (r->book->is_outdated && span_is(value, "0"))))
        return source_fail(s, r->at.row,
                           "the formula in column %" PRId64
                           " has not been computed; open the file in a "
                           "spreadsheet program, recalculate it and save it",
                           r->at.col);
    if (strcmp(r->type, "s") == 0 && span_bytes(value) > 0 &&
        !(number_parse_count(value, &index) && workbook_string(r->book, index, &value)))
        return source_fail(s, r->at.row, "it is damaged: a cell's text is missing");
    if (span_bytes(value) == 0)
        return STATUS_OK;
    if (r->at.col < 1 || r->at.row < r->last.row ||
        (r->at.row == r->last.row && r->at.col <= r->last.col))
        return source_fail(s, r->at.row, "it is damaged: its cells are out of order");
    if (append_value(r, value) != STATUS_OK)
        return STATUS_ARGUMENT;
    r->last = r->at;
    r->extent = (place){r->at.row, max64(r->extent.col, r->at.col)};
    const kept_cell kept = {(int32_t)r->at.row, (int32_t)r->at.col, r->texts.used};
    return source_append(s, &r->cells, (span){(const char *)&kept, (const char *)(&kept + 1)});
}

static status end_element(void *context, const char *element)
{
    reading *r = context;
    r->is_in_value = false;
    r->is_in_phonetic_run &= strcmp(element, "rPh") != 0;
    return strcmp(element, "c") == 0 ? end_cell(r) : STATUS_OK;
}

/* Every row gets all the columns, as in a spreadsheet's own export. The rows above the first cell
 * become blank lines. */
static status write_rows(const reading *r, byte_buffer *out)
{
    const kept_cell *next = (const kept_cell *)r->cells.room.start;
    if (!next)
        return source_fail(r->book->source, 0, "the sheet is empty");
    const kept_cell *end = next + r->cells.used / (int64_t)sizeof *next;
    if (source_reserve(r->book->source, out, r->texts.used + r->extent.row * r->extent.col) !=
        STATUS_OK)
        return STATUS_ARGUMENT;
    char *to = (char *)memset(out->room.start, '\n', (size_t)next->row - 1) + next->row - 1;
    for (int64_t row = next->row, start = 0; row <= r->extent.row; row++) {
        for (int64_t col = 1; col <= r->extent.col; col++) {
            if (next < end && next->row == row && next->col == col) {
                to = mempcpy(to, r->texts.room.start + start, (size_t)(next->end - start));
                start = next++->end;
            }
            *to++ = col < r->extent.col ? ',' : '\n';
        }
    }
    out->used = to - out->room.start;
    return STATUS_OK;
}

status sheet_extract(const source *s, const catalog *members, const catalog_entry *entry,
                     inner_file *out)
{
    workbook book;
    reading r = {.book = &book};
    const bool is_read =
        workbook_open(s, members, &book) == STATUS_OK &&
        workbook_read_strings_and_styles(&book) == STATUS_OK &&
        xml_parse(s, &members->entries[entry->key],
                  &(xml_handlers){start_element, take_text, end_element}, &r) == STATUS_OK &&
        write_rows(&r, &out->buffer) == STATUS_OK;
    out->content = buffer_span(&out->buffer);
    out->is_sheet = true;
    storage_free(&r.cells.room);
    storage_free(&r.texts.room);
    storage_free(&r.value.room);
    workbook_close(&book);
    return is_read ? STATUS_OK : STATUS_ARGUMENT;
}

static status find_value(void *is_found, const char *element, const char **attributes)
{
    (void)attributes;
    *(bool *)is_found =
        strcmp(element, "v") == 0 || strcmp(element, "is") == 0 || strcmp(element, "f") == 0;
    return *(bool *)is_found ? STATUS_SKIPPED : STATUS_OK;
}

status sheet_list(const source *s, const catalog *members, catalog *out)
{
    workbook book;
    status result = workbook_open(s, members, &book);
    for (int64_t i = 0; i < book.sheets.count && result == STATUS_OK; i++) {
        const catalog_entry *sheet = &book.sheets.entries[i];
        catalog_entry entry = {.shape.rank = RANK_UNKNOWN, .is_file = true, .key = sheet->key};
        result = xml_parse(s, &members->entries[sheet->key], &(xml_handlers){.start = find_value},
                           &entry.has_numbers);
        entry.type = entry.has_numbers ? (excerpt){"sheet"} : (excerpt){"empty sheet"};
        if (result == STATUS_OK)
            result = catalog_add(s, out, span_of(sheet->name), entry);
    }
    workbook_close(&book);
    return result;
}
