/* Parses numbers in the many ways that programs and people write them. The program must be in the C
 * locale. It allocates nothing, and any thread may call. */
#ifndef CLIENT_FORMATS_NUMBER_H
#define CLIENT_FORMATS_NUMBER_H

#include "client/formats/span.h"

/* These bits say how a number was written. A plain integer has none of the first three. */
enum {
    SPELT_POINT = 1,
    SPELT_COMMA = 2, /* a decimal comma */
    SPELT_OTHERWISE = 4,
    SPELT_LIKE_THOUSANDS = 8, /* 1.234 or 1,234 */
    SPELT_LEADING_ZERO = 16,
    SPELT_TOO_LARGE = 32,
    SPELT_IMAGINARY = 64, /* 2j, with no real part */
    SPELT_BOOLEAN = 128,
};

typedef struct {
    double parts[4];
    int part_count; /* 1, 2 or 4 */
    unsigned spelling;
} number;

/* It accepts reals such as -.5, 1,5, 1.5D+01, 0.1-100, NaN and Inf; complex numbers such as 2j,
 * 1+2j, 1+2i, 1 + 2im, (1+2j) and (1,2); and quaternions such as 1+2i+3j+4k. `grouping` is a mark
 * that may separate thousands, or 0. */
bool number_parse(span text, char grouping, number *out);

static inline bool number_is_plain_integer(const number *n)
{
    return !(n->spelling & (SPELT_POINT | SPELT_COMMA | SPELT_OTHERWISE));
}

/* Parses a whole number that consists only of digits. */
bool number_parse_count(span text, int64_t *out);

#endif
