/* Parses an XML member of a zip archive as it is decompressed, through Expat. Names are given
 * without their namespace prefixes. As for every reader, source.h says who owns the memory and
 * which thread may call. */
#ifndef CLIENT_FORMATS_ARCHIVE_XML_H
#define CLIENT_FORMATS_ARCHIVE_XML_H

#include "client/formats/catalog.h"

/* Parsing goes on while these return STATUS_OK, and STATUS_SKIPPED ends it without a failure. The
 * last two may be NULL. An element's text may come in several pieces. */
typedef struct {
    status (*start)(void *context, const char *element, const char **attributes);
    status (*text)(void *context, span text);
    status (*end)(void *context, const char *element);
} xml_handlers;

/* Does nothing if `member` is NULL. */
status xml_parse(const source *s, const catalog_entry *member, const xml_handlers *on,
                 void *context);

/* Returns "" if the attribute is absent. */
const char *xml_attribute(const char **attributes, const char *name);

#endif
