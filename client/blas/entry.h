/* What the generated entry points are made of. A call that is *plain*, which is to say legal and
 * small, goes straight to the CPU library; any other is left to route.h.
 *
 * The build defines NAME_PREFIX and NAME_SUFFIX, either of which may be empty, and
 * HAS_REFERENCE_NAMES if both are. Names that have a suffix take 64-bit integers. */
#ifndef CLIENT_BLAS_ENTRY_H
#define CLIENT_BLAS_ENTRY_H

#include "client/blas/letters.h"
#include "client/blas/route.h"

#define PASTE(a, b, c, d) a##b##c##d
#define JOIN(a, b, c, d) PASTE(a, b, c, d)
#define QUOTE(text) #text
#define TEXT_OF(name) QUOTE(name)

#define FORTRAN(name) JOIN(NAME_PREFIX, name, _, NAME_SUFFIX)
#define CBLAS(name) JOIN(NAME_PREFIX, cblas_, name, NAME_SUFFIX)

#if HAS_WIDE_INTEGERS
typedef int64_t integer;
#else
typedef int32_t integer;
#endif

/* An integer that is passed by value takes a whole register or stack slot. Passing all of that on
 * keeps a program right whose own library has 64-bit integers under the 32-bit names.
 *
 * For a like reason, the functions with a complex value pass on one `spare` argument: Intel's
 * convention has the result's address in front of the others. */
typedef int64_t word;

/* What Fortran passes for each character argument, after all the others. */
#define LETTER_LENGTH ((size_t)1)

#define ENTRY(symbol, ...)                                                                      \
    static entry here = {TEXT_OF(symbol), __VA_ARGS__, HAS_WIDE_INTEGERS, HAS_REFERENCE_NAMES}; \
    passage way
#define FORTRAN_ENTRY(name, family, type) ENTRY(FORTRAN(name), family, type, true)
#define CBLAS_ENTRY(name, family, type) ENTRY(CBLAS(name), family, type, false)

/* Takes the address of each argument. */
#define STAYS_LOCAL(...)                     \
    (goes_straight(&here, is_plain, &way) || \
     route_begin(&here, is_plain, (const void *[]){__VA_ARGS__}, &way))

#define FORTRAN_CPU(result) ((result(*)(const void *, ...))way.cpu)
#define CBLAS_CPU(name) ((__typeof__(CBLAS(name)) *)way.cpu)

#define QUICK static inline __attribute__((always_inline))

QUICK bool goes_straight(entry *e, bool is_plain, passage *way)
{
    way->cpu = atomic_load_explicit(&e->straight, memory_order_acquire);
    way->is_routed = false;
    return __builtin_expect(is_plain && way->cpu, true);
}

QUICK void leave(passage *way)
{
    if (way->is_routed)
        route_end(way);
}

QUICK bool is_among(int choice, int first, int last)
{
    return choice >= first && choice <= last;
}

/* Whether rows and columns trade places. */
QUICK bool swaps(int choice)
{
    return choice != TRANS_NONE && choice != SIDE_LEFT;
}

QUICK bool holds(int64_t ld, int64_t rows)
{
    return ld >= rows && ld > 0;
}

/* About 320 cubed. The CPU is done before a transfer would be, and for anything larger, weighing
 * the call adds under a percent. This uses no floating point, whose flags are the program's. */
QUICK bool is_small(element_type type, int64_t m, int64_t n, int64_t k)
{
    return (m | n | k) < 1 << 21 && m * n * k < 1 << (type_is_complex(type) ? 23 : 25);
}

#endif
