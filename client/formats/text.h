/* Matrices as text. Each number has as few digits as read back exactly in its precision. The
 * program must be in the C locale. The caller checks the stream for errors. */
#ifndef CLIENT_FORMATS_TEXT_H
#define CLIENT_FORMATS_TEXT_H

#include "client/formats/matrix.h"

#include <stdio.h>

/* A row a line, complex numbers as 1+2j, and quaternions as 1+2i+3j+4k. */
void text_write(FILE *to, const matrix *m, char separator);

void text_write_matrix_market(FILE *to, const matrix *m);

/* For a person: aligned, and of a large matrix only the corners. */
void text_write_view(FILE *to, const matrix *m);

/* Parses 2, -1e3, 2j or 1+2j; i may stand for j. */
bool text_parse_scalar(const char *text, scalar *out);

#endif
