#include "client/formats/octave.h"

#include "client/formats/octave_values.h"

enum { MANY = INT32_MAX };

typedef struct {
    span name, type;
    int64_t type_line;
} variable;

/* Returns the type that the current line gives. Its start is NULL if this is another kind of line.
 */
static span take_type(scanner *lines)
{
    if (!octave_take_key(lines, "type"))
        return (span){NULL, NULL};
    span_skip(&lines->line, "global ");
    return lines->line;
}

/* Returns false at the end of the file. */
static bool next_variable(scanner *lines, variable *out)
{
    for (bool has_name = false; scanner_next_line(lines);) {
        out->type = has_name ? take_type(lines) : (span){NULL, NULL};
        out->type_line = lines->number;
        if (out->type.start)
            return true;
        has_name = octave_take_key(lines, "name");
        out->name = lines->line;
    }
    return false;
}

bool octave_recognises(const source *s)
{
    scanner lines = scanner_open(s), comments = lines;
    if (scanner_next_content(&lines, "#%"))
        comments.rest.end = lines.line.start;
    return next_variable(&comments, &(variable){0});
}

static int64_t count_in(scanner *lines)
{
    int64_t count;
    return number_parse_count(scanner_word(lines), &count) ? min64(count, MANY) : 1;
}

/* Moves to the next variable, and returns how many of those that follow are parts of this one, as
 * in a struct or a cell array. */
static int64_t pass_over(scanner *lines, span type)
{
    const bool is_cell = span_is(type, "cell");
    int64_t parts = is_cell;
    for (scanner ahead = *lines; scanner_next_line(&ahead) && !octave_take_key(&ahead, "name");
         *lines = ahead) {
        if (octave_take_key(&ahead, "length")) {
            const int64_t length = count_in(&ahead);
            if (!span_has(type, "string"))
                parts = length;
            else /* A string's text may look like anything, so it is skipped. */
                for (const char *end =
                         ahead.rest.start + min64(length, (int64_t)span_bytes(ahead.rest));
                     ahead.rest.start < end && scanner_next_line(&ahead);)
                    continue;
        } else if (is_cell &&
                   (octave_take_key(&ahead, "rows") || octave_take_key(&ahead, "columns"))) {
            parts = min64(parts * count_in(&ahead), MANY);
        } else if (is_cell && octave_take_key(&ahead, "ndims") && scanner_next_line(&ahead)) {
            while (span_bytes(span_trim(ahead.line)) > 0)
                parts = min64(parts * count_in(&ahead), MANY);
        }
    }
    return parts;
}

static bool is_numeric(span type)
{
    return !span_has(type, "string") && !span_has(type, "struct") &&
           (span_has(type, "matrix") || span_has(type, "scalar") || span_has(type, "range") ||
            span_is(type, "bool"));
}

/* An entry's key is the number of the line with its type. */
static status list(const source *s, catalog *out)
{
    scanner lines = scanner_open(s);
    int64_t parts = 0;
    out->item = "variable";
    for (variable each; next_variable(&lines, &each); parts += pass_over(&lines, each.type)) {
        const catalog_entry entry = {.type = span_excerpt(each.type),
                                     .shape.rank = RANK_UNKNOWN,
                                     .has_numbers = is_numeric(each.type),
                                     .key = each.type_line};
        if (parts > 0)
            parts--;
        else if (catalog_add(s, out, each.name, entry) != STATUS_OK)
            return STATUS_ARGUMENT;
    }
    return STATUS_OK;
}

static status read_variable(const source *s, const catalog_entry *entry, matrix *m)
{
    scanner lines = scanner_open(s);
    while (lines.number < entry->key && scanner_next_line(&lines))
        continue;
    const span name = span_of(entry->name), type = take_type(&lines);
    if (octave_read_values(&lines, name, type, m) != STATUS_OK)
        return s->error->code;
    if (scanner_next_content(&lines, "") && !is_one_of(*lines.line.start, "#%"))
        return scanner_fail(&lines, "%s has too many values for its shape, %s",
                            span_excerpt(name).text, format_shape(m).text);
    return STATUS_OK;
}

const container octave_container = {.list = list, .read = read_variable};
