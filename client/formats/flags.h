/* Interprets the flags that describe input files, such as --shape and --delimiter. Each flag is
 * NULL, or one value for all the files of its kind, or a comma-separated list with a value for
 * each. A failure names the flag as its argument. It allocates nothing, and any thread may call. */
#ifndef CLIENT_FORMATS_FLAGS_H
#define CLIENT_FORMATS_FLAGS_H

#include "client/formats/csv_dialect.h"

enum { MAX_INPUTS = 3 };

typedef struct {
    const char *shape, *type, *order;                                   /* of headerless files */
    const char *delimiter, *decimal, *skip_lines, *row_names, *missing; /* of delimited text */
    /* The value of --columns is itself a list, so the flag is repeated to give each file its own.
     */
    const char *columns[MAX_INPUTS];
} file_flags;

enum { FLAG_WORD_BYTES = 48 };

/* The values that apply to one headerless file. A word is empty if its flag is absent. */
typedef struct {
    char shape[FLAG_WORD_BYTES], type[FLAG_WORD_BYTES], order[FLAG_WORD_BYTES];
} raw_words;

/* These describe file number `index` among the `count` files of its kind. */
status flags_describe_raw(const file_flags *flags, int index, int count, raw_words *words,
                          matrix *m, failure *error);
status flags_describe_table(const file_flags *flags, int index, int count, table_options *out,
                            failure *error);

#endif
