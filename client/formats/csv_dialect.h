/* Works out the layout of delimited text: its delimiter, the lines above the numbers, and whether
 * the rows have names. If the layout is ambiguous, the error names the flag that settles it. The
 * results point into the file's text, and one thread at a time may call. */
#ifndef CLIENT_FORMATS_CSV_DIALECT_H
#define CLIENT_FORMATS_CSV_DIALECT_H

#include "client/formats/csv_tokenizer.h"

typedef enum { UNSAID, SAID_YES, SAID_NO } answer;

/* What the user's flags say about one file. A zero means that the flag was not given. */
typedef struct {
    char delimiter, decimal;
    answer row_names;
    bool has_skipped_lines;
    int64_t skipped_lines;
    bool fills_missing;  /* Empty cells and NA are NaN. */
    const char *columns; /* the list that --columns gives */
} table_options;

/* Returns the mark that may separate thousands, or 0. Once the user says that the comma is decimal,
 * for example, that is the point. */
static inline char table_grouping(const table_options *o)
{
    return (char)(o->decimal == '.' ? ',' : o->decimal == ',' ? '.' : 0);
}

typedef enum { NAMES_NONE, NAMES_DECLARED, NAMES_INFERRED } naming;

typedef struct {
    int64_t first_line;       /* the first line of numbers */
    int64_t first_line_cells; /* its cells, including the empty ones at its sides */
    /* A row's cells, including its name, are those from `margin` to before `end`. */
    int64_t margin, end;
    naming names;
    int64_t headings, first_heading_line, last_heading_line;
    span first_heading, first_name;
} csv_layout;

char csv_dialect_choose_delimiter(const scanner *lines, const table_options *o);

/* Finds the layout, and leaves the tokenizer just before the first row of numbers. */
status csv_dialect_find(csv_tokenizer *rows, const table_options *o, csv_layout *out);

#endif
