/* Looks at a table that has been read for signs that some of its numbers are not data: a header of
 * numbers, a line of sizes, an index, or a row of totals. Where the plain reading is the likely
 * one, it is kept and a note says what was taken. Otherwise the error names the flag that settles
 * it. A flag that the user gave ends the doubt. One thread at a time may call. */
#ifndef CLIENT_FORMATS_SECOND_READING_H
#define CLIENT_FORMATS_SECOND_READING_H

#include "client/formats/csv_columns.h"

typedef struct {
    int64_t line; /* 0 if there has been none */
    span text;
} occurrence;

/* Says how a table's numbers were written, which its values do not show. */
typedef struct {
    int64_t first_row_integers, later_integers;
    int64_t first_row_booleans, later_booleans;
    int64_t first_column_integers;
    occurrence total; /* a row whose name is Total, or the like */
} spelling_counts;

typedef struct {
    const csv_tokenizer *rows;
    const csv_layout *layout;
    const table_options *options;
    const column_list *columns;
    const spelling_counts *spelling;
    const matrix *values;
} table_view;

bool is_name_of_total(span name);

/* Call the first before any note about the table is printed, and the second after the others. */
status second_reading_refuse(const table_view *t);
void second_reading_note(const table_view *t);

/* Returns whether the first row could be the sizes above a list of coordinates, as in Matrix
 * Market, with too much in common with one to be chance. */
bool is_coordinate_list(const matrix *m);

#endif
