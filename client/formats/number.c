#include "client/formats/number.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#define MINUS_SIGN "\u2212"

enum {
    MAX_NUMBER_BYTES = 1500, /* printf needs 1,385 for a double's every digit */
    EXACT_DIGITS = 15,
    EXACT_POWERS = 23,
    WIDE_DIGITS = 19, /* These two are the same limits for a 64-bit mantissa. */
    WIDE_POWERS = 28,
};

typedef struct {
    span rest;
    char grouping;
    unsigned spelling;
} reader;

static char peek(const reader *r, size_t ahead)
{
    return (char)(ahead < span_bytes(r->rest) ? r->rest.start[ahead] : 0);
}

static bool take(reader *r, char letter)
{
    const bool found = peek(r, 0) == letter;
    r->rest.start += found;
    return found;
}

/* `value` overflows after 19 digits, in which case it is not used. */
static int take_digits(reader *r, uint64_t *value)
{
    const char *first = r->rest.start, *at = first;
    uint64_t sum = *value;
    for (; at < r->rest.end && is_digit(*at); at++)
        sum = sum * 10 + (uint64_t)(*at - '0');
    *value = sum;
    r->rest.start = at;
    return (int)(at - first);
}

static bool has_three_digits_next(const reader *r)
{
    return is_digit(peek(r, 1)) && is_digit(peek(r, 2)) && is_digit(peek(r, 3)) &&
           !is_digit(peek(r, 4));
}

/* Fortran leaves out the E to make room for a third digit. */
static bool has_bare_exponent(const reader *r)
{
    return (peek(r, 0) == '+' || peek(r, 0) == '-') && (r->spelling & SPELT_POINT) &&
           has_three_digits_next(r) && !is_one_of(peek(r, 4), ".eEdDijkIJ");
}

static bool take_exponent(reader *r, int64_t *exponent)
{
    const int letter = peek(r, 0) | 0x20;
    const bool is_julias_single = peek(r, 0) == 'f' && (r->spelling & SPELT_POINT);
    if (letter == 'e' || letter == 'd' || letter == 'q' || is_julias_single)
        r->rest.start++;
    else if (!has_bare_exponent(r))
        return true;
    const bool is_negative = take(r, '-');
    if (!is_negative)
        take(r, '+');
    uint64_t size = 0;
    const int digits = take_digits(r, &size);
    size = digits > 9 ? INT32_MAX : size;
    *exponent += is_negative ? -(int64_t)size : (int64_t)size;
    r->spelling = (r->spelling | SPELT_OTHERWISE) & ~(unsigned)SPELT_LIKE_THOUSANDS;
    return digits > 0;
}

static double convert_slowly(span mantissa, int64_t exponent)
{
    char text[MAX_NUMBER_BYTES + 16], *end = text;
    for (const char *at = mantissa.start; at < mantissa.end; at++)
        if (is_digit(*at))
            *end++ = *at;
    *end++ = 'e';
    *end++ = exponent < 0 ? '-' : '+';
    const int64_t size = min64(llabs(exponent), 9999);
    for (int unit = 1000; unit > 0; unit /= 10)
        *end++ = (char)('0' + size / unit % 10);
    *end = '\0';
    return strtod(text, NULL);
}

static int count_leading_zeros(span mantissa)
{
    int zeros = 0;
    for (const char *at = mantissa.start; at < mantissa.end && !(*at >= '1' && *at <= '9'); at++)
        zeros += *at == '0';
    return zeros;
}

/* When both factors are exact, the product is rounded once, and so correctly. A second rounding,
 * from long double, does harm only if the first result lies halfway between two doubles. */
static double convert(span mantissa, uint64_t whole, int digits, int64_t exponent)
{
    static const long double powers[WIDE_POWERS] = {
        1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,
        1e10L, 1e11L, 1e12L, 1e13L, 1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L,
        1e20L, 1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};
    const int64_t size = llabs(exponent);
    if (digits <= EXACT_DIGITS && size < EXACT_POWERS)
        return exponent < 0 ? (double)(int64_t)whole / (double)powers[size]
                            : (double)(int64_t)whole * (double)powers[size];
    if (LDBL_MANT_DIG >= 64 && size < WIDE_POWERS &&
        (digits <= WIDE_DIGITS || digits - count_leading_zeros(mantissa) <= WIDE_DIGITS)) {
        const long double wide = exponent < 0 ? whole / powers[size] : whole * powers[size];
        const long double mirrored = wide + (wide - (double)wide);
        if (mirrored == wide || (double)mirrored != mirrored)
            return (double)wide;
    }
    return convert_slowly(mantissa, exponent);
}

static bool take_word(reader *r, double *out)
{
    r->spelling |= SPELT_OTHERWISE;
    *out = span_begins(r->rest, "nan") ? NAN : INFINITY;
    return span_skip(&r->rest, "nan") || span_skip(&r->rest, "infinity") ||
           span_skip(&r->rest, "inf");
}

static bool take_size(reader *r, double *out)
{
    const char *start = r->rest.start;
    uint64_t whole = 0;
    int digits = take_digits(r, &whole);
    int64_t exponent = 0;
    const bool may_be_grouped = digits >= 1 && digits <= 3 && *start != '0';
    r->spelling |= digits > 1 && *start == '0' ? SPELT_LEADING_ZERO : 0;
    while (r->grouping && may_be_grouped && peek(r, 0) == r->grouping && has_three_digits_next(r)) {
        r->rest.start++;
        digits += take_digits(r, &whole);
    }
    const char mark = peek(r, 0);
    if (mark == '.' || (mark == ',' && is_digit(peek(r, 1)))) {
        r->rest.start++;
        exponent = -take_digits(r, &whole);
        digits -= (int)exponent;
        r->spelling |= (mark == '.' ? SPELT_POINT : SPELT_COMMA) |
                       (may_be_grouped && exponent == -3 ? SPELT_LIKE_THOUSANDS : 0);
    }
    if (digits == 0)
        return r->rest.start == start && take_word(r, out);
    const span mantissa = {start, r->rest.start};
    if (span_bytes(r->rest) > 0 && !take_exponent(r, &exponent))
        return false;
    *out = convert(mantissa, whole, digits, exponent);
    r->spelling |= isinf(*out) ? SPELT_TOO_LARGE : 0;
    return true;
}

static bool take_real(reader *r, double *out)
{
    const bool is_negative =
        take(r, '-') || (peek(r, 0) == *MINUS_SIGN && span_skip(&r->rest, MINUS_SIGN));
    if (!is_negative)
        take(r, '+');
    if (!take_size(r, out))
        return false;
    *out = is_negative ? -*out : *out;
    return true;
}

/* Julia's imaginary unit is im, and it writes Inf*im. */
static bool take_unit(reader *r, const char *units)
{
    if (*units == 'i' && (span_skip(&r->rest, "im") || span_skip(&r->rest, "*im")))
        return true;
    const bool found = is_one_of(peek(r, 0), units);
    r->rest.start += found;
    return found;
}

/* MATLAB puts spaces around the sign, and older NumPy wrote 1+-2j. */
static bool take_term(reader *r, const char *units, double *out)
{
    r->rest = span_trim(r->rest);
    const bool is_negative = take(r, '-');
    if (!is_negative && !take(r, '+'))
        return false;
    r->rest = span_trim(r->rest);
    if (!take_real(r, out))
        return false;
    *out = is_negative ? -*out : *out;
    return take_unit(r, units);
}

static bool take_sum(reader *r, number *out)
{
    double *parts = out->parts;
    if (!take_real(r, &parts[0]))
        return false;
    if (span_bytes(r->rest) == 0)
        return true;
    out->part_count = 2;
    r->spelling |= SPELT_OTHERWISE;
    if (take_unit(r, "ijIJ")) {
        r->spelling |= SPELT_IMAGINARY;
        parts[1] = parts[0];
        parts[0] = 0;
        return true;
    }
    if (!take_term(r, "ijIJ", &parts[1]))
        return false;
    if (span_bytes(r->rest) == 0)
        return true;
    out->part_count = 4;
    return r->rest.start[-1] == 'i' && take_term(r, "j", &parts[2]) && take_term(r, "k", &parts[3]);
}

/* Accountants write (5) for -5, so one real number in brackets is not taken. */
static bool take_bracketed(reader *r, number *out)
{
    const span inside = span_trim((span){r->rest.start + 1, r->rest.end - 1});
    const char *comma = memchr(inside.start, ',', span_bytes(inside));
    r->spelling |= SPELT_OTHERWISE;
    r->rest = inside;
    if (!comma)
        return take_sum(r, out) && out->part_count > 1;
    out->part_count = 2;
    r->rest = span_trim((span){inside.start, comma});
    if (!take_real(r, &out->parts[0]) || span_bytes(r->rest) > 0)
        return false;
    r->rest = span_trim((span){comma + 1, inside.end});
    return take_real(r, &out->parts[1]);
}

/* Inlining all of it keeps the reader in registers. */
__attribute__((flatten)) bool number_parse(span text, char grouping, number *out)
{
    reader r = {text, grouping, 0};
    *out = (number){.part_count = 1};
    if (span_bytes(text) == 0 || span_bytes(text) > MAX_NUMBER_BYTES)
        return false;
    const bool is_bracketed = *text.start == '(' && text.end[-1] == ')';
    const bool is_good = is_bracketed ? take_bracketed(&r, out) : take_sum(&r, out);
    out->spelling = r.spelling;
    return is_good && span_bytes(r.rest) == 0;
}

bool number_parse_count(span text, int64_t *out)
{
    *out = 0;
    for (const char *at = text.start; at < text.end; at++)
        if (!is_digit(*at) || __builtin_mul_overflow(*out, 10, out) ||
            __builtin_add_overflow(*out, *at - '0', out))
            return false;
    return span_bytes(text) > 0;
}
