/* Splits delimited text into rows of cells, and skips comments and empty rows. The tokenizer owns
 * its array of cells until it is closed, and the cells point into the file's text. One thread at a
 * time may use it. */
#ifndef CLIENT_FORMATS_CSV_TOKENIZER_H
#define CLIENT_FORMATS_CSV_TOKENIZER_H

#include "client/formats/scanner.h"

#include <csv.h>

#define BLANKS ' ' /* As a delimiter, this stands for any run of spaces and tabs. */

typedef struct {
    span text;
    bool is_quoted;
} cell;

typedef struct {
    scanner lines;
    int64_t comments, empty_rows; /* how many have been skipped so far */
} csv_position;

typedef struct {
    csv_position at;
    char delimiter;
    int64_t most_cells;     /* Further cells in a row are dropped. */
    bool keeps_empty_cells; /* A line of delimiters alone is then a row. */
    struct csv_parser quoting;
    storage room;

    /* These describe the current row. Without the blank cells at its sides, it runs from cell
     * `first` to before cell `end`. */
    const cell *cells;
    int64_t line, count, first, end;
} csv_tokenizer;

void csv_tokenizer_open(csv_tokenizer *s, const scanner *lines, char delimiter, int64_t most_cells);
void csv_tokenizer_close(csv_tokenizer *s);

/* Moves to the next row, or returns STATUS_NOT_FOUND at the end of the file. */
status csv_tokenizer_next(csv_tokenizer *s);

typedef enum {
    CELL_EMPTY,
    CELL_NUMBER,
    CELL_MISSING,   /* NA and the like */
    CELL_MALFORMED, /* more like a damaged number than a name, such as 1.5x, $3, 5% or **** */
    CELL_LABEL,
} cell_kind;

/* Returns whether the cell could be one number with spaces between its thousands, such as 12
 * 345. */
bool csv_is_spaced_number(const cell *c);

/* True and False are the numbers 1 and 0. */
cell_kind csv_classify_cell(const cell *c, char grouping, number *value);

#endif
