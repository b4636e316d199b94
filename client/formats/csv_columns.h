/* Finds the columns of delimited text by their names, and decides which ones are read. Columns are
 * counted from 0 here, and from 1 in what users write and read. One thread at a time may call. */
#ifndef CLIENT_FORMATS_CSV_COLUMNS_H
#define CLIENT_FORMATS_CSV_COLUMNS_H

#include "client/formats/csv_dialect.h"

/* A line above the numbers, taken as the columns' names. Close its tokenizer after use. */
typedef struct {
    csv_tokenizer row;
    bool fits;      /* It has a cell for each column. */
    int64_t offset; /* This is 1 if it has no cell for the rows' names, as R writes it. */
} csv_header;

/* The line may be a comment, as numpy.savetxt writes its header. `rows` gives the file and its
 * delimiter. */
void csv_header_open(csv_header *out, const csv_tokenizer *rows, const csv_layout *l, int64_t line);

/* The name is empty if the column has none. */
span csv_header_name(const csv_header *h, int64_t col);

/* It starts zeroed, and its owner frees the buffer. */
typedef struct {
    const int64_t *each;
    int64_t count;
    int64_t end; /* No column is at or past this. */
    byte_buffer buffer;
} column_list;

/* Lists the columns that --columns names, in its order; or else all those with numbers. */
status csv_columns_choose(const csv_tokenizer *rows, const csv_layout *l, const table_options *o,
                          column_list *out);

/* Writes a value for --columns that picks the columns in which the tokenizer's current row has no
 * words. Returns false if there are none, or if the text would be too long. */
bool csv_columns_suggest(const csv_tokenizer *rows, const column_list *columns, excerpt *out);

#endif
