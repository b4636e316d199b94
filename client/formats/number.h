/* Numbers as programs and people spell them. The program must be in the C locale. */
#ifndef CLIENT_FORMATS_NUMBER_H
#define CLIENT_FORMATS_NUMBER_H

#include "client/formats/span.h"

/* How a number was spelt. A plain integer has none of the first three. */
enum {
    SPELT_POINT = 1,
    SPELT_COMMA = 2, /* a decimal one */
    SPELT_OTHERWISE = 4,
    SPELT_LIKE_THOUSANDS = 8, /* 1.234 or 1,234 */
    SPELT_LEADING_ZERO = 16,
    SPELT_TOO_LARGE = 32,
};

typedef struct {
    double parts[4];
    int part_count; /* 1, 2 or 4 */
    unsigned spelling;
} number;

/* Takes -.5, 1,5, 1.5D+01, 0.1-100, NaN and Inf; 2j, 1+2j, 1+2i, (1+2j) and (1,2); and
 * 1+2i+3j+4k. `grouping` is a mark that may stand between thousands, or 0. */
bool number_parse(span text, char grouping, number *out);

static inline bool number_is_plain_integer(const number *n)
{
    return !(n->spelling & (SPELT_POINT | SPELT_COMMA | SPELT_OTHERWISE));
}

/* Digits only. */
bool number_parse_count(span text, int64_t *out);

#endif
