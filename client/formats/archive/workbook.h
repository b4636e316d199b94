/* Reads what the sheets of an xlsx file share: their names, the strings, and the styles that make
 * a number a date. A workbook owns its memory until it is closed, and one thread at a time may use
 * it. */
#ifndef CLIENT_FORMATS_ARCHIVE_WORKBOOK_H
#define CLIENT_FORMATS_ARCHIVE_WORKBOOK_H

#include "client/formats/catalog.h"

typedef struct {
    const source *source;
    const catalog *members;
    catalog sheets;   /* An entry's key is the index of the sheet's XML among the members. */
    bool is_outdated; /* The writer has left it to Excel to compute the formulas. */
    byte_buffer strings, string_ends;
    byte_buffer date_styles; /* a bool for each style */
} workbook;

/* `members` is what `zip_list` gave. */
bool workbook_recognises(const catalog *members);

/* Finds the sheets. Close the workbook whatever the result. */
status workbook_open(const source *s, const catalog *members, workbook *out);
void workbook_close(workbook *w);

/* The next two functions need this one first. */
status workbook_read_strings_and_styles(workbook *w);

/* Returns false if there is no such string. */
bool workbook_string(const workbook *w, int64_t index, span *out);
bool workbook_is_date_style(const workbook *w, int64_t style);

#endif
