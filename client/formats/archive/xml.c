#include "client/formats/archive/xml.h"

#include "client/formats/archive/zip.h"

#include <expat.h>

typedef struct {
    const source *source;
    const char *member;
    XML_Parser parser;
    const xml_handlers *on;
    void *context;
    status result;
} parsing;

static const char *without_prefix(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *xml_attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(without_prefix(*attributes), name) == 0)
            return attributes[1];
    return "";
}

static void stop_unless_ok(parsing *p, status result)
{
    p->result = result;
    if (result != STATUS_OK)
        XML_StopParser(p->parser, XML_FALSE);
}

static void on_start(void *context, const char *element, const char **attributes)
{
    parsing *p = context;
    if (p->result == STATUS_OK)
        stop_unless_ok(p, p->on->start(p->context, without_prefix(element), attributes));
}

static void on_text(void *context, const char *text, int bytes)
{
    parsing *p = context;
    if (p->result == STATUS_OK && p->on->text)
        stop_unless_ok(p, p->on->text(p->context, (span){text, text + bytes}));
}

static void on_end(void *context, const char *element)
{
    parsing *p = context;
    if (p->result == STATUS_OK && p->on->end)
        stop_unless_ok(p, p->on->end(p->context, without_prefix(element)));
}

/* An empty piece ends the document. */
static status feed(void *context, span rest)
{
    parsing *p = context;
    do {
        const span piece = span_head(rest, MIB);
        if (XML_Parse(p->parser, piece.start, (int)span_bytes(piece), span_bytes(piece) == 0) !=
                XML_STATUS_OK &&
            p->result == STATUS_OK)
            p->result = source_fail(p->source, 0, "its %s is damaged: %s", p->member,
                                    XML_ErrorString(XML_GetErrorCode(p->parser)));
        rest.start = piece.end;
    } while (span_bytes(rest) > 0 && p->result == STATUS_OK);
    return p->result;
}

status xml_parse(const source *s, const catalog_entry *member, const xml_handlers *on,
                 void *context)
{
    if (!member)
        return STATUS_OK;
    parsing p = {s, member->name, XML_ParserCreate(NULL), on, context, STATUS_OK};
    if (!p.parser)
        return source_fail(s, 0, "out of memory");
    XML_SetUserData(p.parser, &p);
    XML_SetElementHandler(p.parser, on_start, on_end);
    XML_SetCharacterDataHandler(p.parser, on_text);
    status result = zip_stream(s, member->key, feed, &p);
    if (result == STATUS_OK && p.result == STATUS_OK)
        result = feed(&p, span_of(""));
    XML_ParserFree(p.parser);
    return result == STATUS_SKIPPED ? STATUS_OK : result;
}
