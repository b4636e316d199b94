/* Walks a text file by lines and words. A copy is a bookmark. */
#ifndef CLIENT_FORMATS_SCANNER_H
#define CLIENT_FORMATS_SCANNER_H

#include "client/formats/number.h"
#include "client/formats/source.h"

typedef struct {
    const source *source;
    span line; /* what is left of this one, without its end */
    span rest; /* the lines after it */
    int64_t number;
    char line_end;
} scanner;

/* Before the first line, and past a byte-order mark. */
scanner scanner_open(const source *s);

bool scanner_next_line(scanner *s);

/* The next that is not blank and does not start with one of these marks. */
bool scanner_next_content(scanner *s, const char *comment_marks);

/* This line's next word, which is empty at the line's end. */
span scanner_word(scanner *s);

/* These read this line's next word, and fail if it is not what they want. */
status scanner_count(scanner *s, const char *what, int64_t *out);
status scanner_index(scanner *s, const char *what, int64_t size, int64_t *from_zero);
status scanner_value(scanner *s, int most_parts, number *out);
status scanner_end_line(scanner *s);

/* Reads a line of values for each of the matrix's rows. */
status scanner_rows(scanner *s, const matrix *m);

#define scanner_fail(s, ...) source_fail((s)->source, (s)->number, __VA_ARGS__)

#endif
