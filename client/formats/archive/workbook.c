#include "client/formats/archive/workbook.h"

#include "client/formats/archive/xml.h"
#include "client/formats/archive/zip.h"
#include "client/formats/number.h"

#include <limits.h>

enum { FORMAT_IDS = 1 << 16 };

typedef struct {
    workbook *book;
    catalog targets; /* the sheets' relationships by their ids, with keys like the sheets' own */
    bool is_in_text, is_in_phonetic_run, is_in_cell_styles;
    unsigned char date_formats[FORMAT_IDS / CHAR_BIT];
} reading;

bool workbook_recognises(const catalog *members)
{
    return zip_find(members, "xl/workbook.xml");
}

static status start_relationship(void *context, const char *element, const char **attributes)
{
    reading *r = context;
    const char *target = xml_attribute(attributes, "Target");
    char path[PATH_MAX];
    if (strcmp(element, "Relationship") != 0 ||
        !strstr(xml_attribute(attributes, "Type"), "/worksheet"))
        return STATUS_OK;
    snprintf(path, sizeof path, "%s%s", *target == '/' ? "" : "xl/", target + (*target == '/'));
    const catalog_entry *member = zip_find(r->book->members, path);
    if (!member)
        return source_fail(r->book->source, 0, "it is damaged: it lacks the sheet %s", path);
    return catalog_add(r->book->source, &r->targets, span_of(xml_attribute(attributes, "Id")),
                       (catalog_entry){.key = member - r->book->members->entries});
}

/* A sheet that is only a chart has no target here. */
static status start_in_workbook(void *context, const char *element, const char **attributes)
{
    reading *r = context;
    if (strcmp(element, "calcPr") == 0)
        r->book->is_outdated = is_one_of(*xml_attribute(attributes, "fullCalcOnLoad"), "1t");
    const catalog_entry *target = strcmp(element, "sheet") == 0
                                      ? zip_find(&r->targets, xml_attribute(attributes, "id"))
                                      : NULL;
    return target ? catalog_add(r->book->source, &r->book->sheets,
                                span_of(xml_attribute(attributes, "name")),
                                (catalog_entry){.key = target->key})
                  : STATUS_OK;
}

status workbook_open(const source *s, const catalog *members, workbook *out)
{
    *out = (workbook){.source = s, .members = members};
    reading r = {.book = out};
    status result = xml_parse(s, zip_find(members, "xl/_rels/workbook.xml.rels"),
                              &(xml_handlers){.start = start_relationship}, &r);
    if (result == STATUS_OK)
        result = xml_parse(s, zip_find(members, "xl/workbook.xml"),
                           &(xml_handlers){.start = start_in_workbook}, &r);
    catalog_free(&r.targets);
    return result;
}

void workbook_close(workbook *w)
{
    catalog_free(&w->sheets);
    storage_free(&w->strings.room);
    storage_free(&w->string_ends.room);
    storage_free(&w->date_styles.room);
}

static status start_in_strings(void *context, const char *element, const char **attributes)
{
    reading *r = context;
    (void)attributes;
    r->is_in_phonetic_run |= strcmp(element, "rPh") == 0;
    r->is_in_text = strcmp(element, "t") == 0 && !r->is_in_phonetic_run;
    return STATUS_OK;
}

static status take_string_text(void *context, span text)
{
    reading *r = context;
    return r->is_in_text ? source_append(r->book->source, &r->book->strings, text) : STATUS_OK;
}

static status end_in_strings(void *context, const char *element)
{
    reading *r = context;
    const char *end = (const char *)&r->book->strings.used;
    r->is_in_text = false;
    r->is_in_phonetic_run &= strcmp(element, "rPh") != 0;
    return strcmp(element, "si") == 0 ? source_append(r->book->source, &r->book->string_ends,
                                                      (span){end, end + sizeof(int64_t)})
                                      : STATUS_OK;
}

/* Looks for the letters of dates and times, outside quotes, brackets and escapes. */
static bool is_date_code(const char *code)
{
    for (; *code; code++) {
        if (is_one_of(*code, "ymdhsYMDHS"))
            return true;
        const char *close = *code == '"'   ? strchr(code + 1, '"')
                            : *code == '[' ? strchr(code, ']')
                                           : NULL;
        code = close ? close : code + (is_one_of(*code, "\\_*") && code[1]);
    }
    return false;
}

/* These are the standard's built-in formats for dates and times, with the East Asian ones. */
static bool is_built_in_date(int64_t id)
{
    return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47) ||
           (id >= 50 && id <= 58);
}

static status start_in_styles(void *context, const char *element, const char **attributes)
{
    reading *r = context;
    int64_t id;
    if (!number_parse_count(span_of(xml_attribute(attributes, "numFmtId")), &id) ||
        id >= FORMAT_IDS)
        id = 0;
    if (strcmp(element, "numFmt") == 0 && is_date_code(xml_attribute(attributes, "formatCode")))
        r->date_formats[id / CHAR_BIT] |= 1U << id % CHAR_BIT;
    r->is_in_cell_styles |= strcmp(element, "cellXfs") == 0;
    if (!r->is_in_cell_styles || strcmp(element, "xf") != 0)
        return STATUS_OK;
    const char is_date =
        (char)(is_built_in_date(id) || (r->date_formats[id / CHAR_BIT] >> id % CHAR_BIT & 1));
    return source_append(r->book->source, &r->book->date_styles, (span){&is_date, &is_date + 1});
}

static status end_in_styles(void *context, const char *element)
{
    (void)context;
    return strcmp(element, "cellXfs") == 0 ? STATUS_SKIPPED : STATUS_OK;
}

status workbook_read_strings_and_styles(workbook *w)
{
    reading r = {.book = w};
    const status result =
        xml_parse(w->source, zip_find(w->members, "xl/sharedStrings.xml"),
                  &(xml_handlers){start_in_strings, take_string_text, end_in_strings}, &r);
    return result != STATUS_OK
               ? result
               : xml_parse(w->source, zip_find(w->members, "xl/styles.xml"),
                           &(xml_handlers){start_in_styles, NULL, end_in_styles}, &r);
}

bool workbook_string(const workbook *w, int64_t index, span *out)
{
    const int64_t *ends = (const int64_t *)w->string_ends.room.start;
    const char *all = buffer_span(&w->strings).start;
    if (index >= w->string_ends.used / (int64_t)sizeof *ends)
        return false;
    *out = (span){all + (index > 0 ? ends[index - 1] : 0), all + ends[index]};
    return true;
}

bool workbook_is_date_style(const workbook *w, int64_t style)
{
    return style < w->date_styles.used && w->date_styles.room.start[style];
}
