/* Turns a sheet of an xlsx file into comma-separated text, so that its titles, headers and names
 * follow the same rules as any table's. The lines and columns of the text are those of the sheet.
 * As for every reader, source.h says who owns the memory and which thread may call. */
#ifndef CLIENT_FORMATS_ARCHIVE_SHEET_H
#define CLIENT_FORMATS_ARCHIVE_SHEET_H

#include "client/formats/container.h"

/* `members` is what `zip_list` gave. */
status sheet_list(const source *s, const catalog *members, catalog *out);
status sheet_extract(const source *s, const catalog *members, const catalog_entry *entry,
                     inner_file *out);

#endif
