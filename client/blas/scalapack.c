/* Widens the panels of ScaLAPACK's level-3 routines, which it takes from `pilaenv_`.
 *
 * Ranks that used different widths would deadlock or mix up their messages, and `pilaenv_` is not
 * always called by all of them. So a grid agrees when it is made. And `pilaenv_` does not know how
 * large a panel would get, so the routines are wrapped, and it answers differently only inside one.
 */
#include "client/blas/scalapack.h"

#include "client/blas/panel_memory.h"
#include "client/blas/panel_width.h"
#include "client/blas/route.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_CONTEXTS = 4096, MAX_ARGUMENTS = 19, MAX_WISH = 1 << 16 };

/* A descriptor's fields. */
enum { KIND, CONTEXT, ROWS, COLS, ROW_BLOCK, COL_BLOCK, FIRST_ROW, FIRST_COL };

static struct {
    int32_t wish, edge;
} grids[MAX_CONTEXTS];

_Thread_local widened_call widened;

static int own_wish(void)
{
    const char *text = secure_getenv("GPUBLAS_PANEL_WIDTH");
    char *end = NULL;
    const long width = text && *text ? strtol(text, &end, 10) : 0;
    if (end && !*end && width >= SCALAPACK_WIDTH && width <= MAX_WISH)
        return (int)width;
    if (end)
        dprintf(STDERR_FILENO,
                "gpublas: ignoring GPUBLAS_PANEL_WIDTH=%s, which must be from %d to %d\n", text,
                SCALAPACK_WIDTH, MAX_WISH);
    return route_would_offload() ? PANELS_BY_SIZE : PANELS_AS_THEY_ARE;
}

/* The largest wish wins, as wide panels do no harm on a CPU. */
static void agree(int32_t context, int32_t rows, int32_t cols)
{
    enum { TOO_MANY_CONTEXTS = INT32_MAX };
    void (*largest)(word, const char *, const char *, word, word, in, word, in, in, word, word,
                    word) = (__typeof__(largest))cpu_library_next("Cigamx2d");
    if (context < 0 || !largest) /* this process is not in the grid */
        return;
    word wish = context < MAX_CONTEXTS ? own_wish() : TOO_MANY_CONTEXTS;
    largest(context, "All", " ", 1, 1, &wish, 1, NULL, NULL, -1, -1, -1);
    if (context < MAX_CONTEXTS) {
        grids[context].wish = wish == TOO_MANY_CONTEXTS ? PANELS_AS_THEY_ARE : (int32_t)wish;
        grids[context].edge = rows < cols ? rows : cols;
    }
}

/* BLACS makes every grid through one of these two. */
EXPORTED void Cblacs_gridmap(int32_t *context, in map, word ld, word rows, word cols)
{
    ((__typeof__(Cblacs_gridmap) *)cpu_library_handler("Cblacs_gridmap"))(context, map, ld, rows,
                                                                          cols);
    agree(*context, (int32_t)rows, (int32_t)cols);
}

EXPORTED void blacs_gridmap_(int32_t *context, in map, in ld, int32_t *rows, int32_t *cols)
{
    ((__typeof__(blacs_gridmap_) *)cpu_library_handler("blacs_gridmap_"))(context, map, ld, rows,
                                                                          cols);
    agree(*context, *rows, *cols);
}

/* Fortran passes the letter's length too. */
EXPORTED word pilaenv_(in context, in precision, size_t length)
{
    static _Atomic(any_function *) own;
    if (widened.width)
        return widened.width;
    if (!own)
        own = cpu_library_next("pilaenv_");
    return own ? ((int32_t(*)(in, in, size_t))own)(context, precision, length) : SCALAPACK_WIDTH;
}

/* Where a family's sizes and descriptors stand among its arguments. A 0 ends a list. */
typedef struct {
    int sizes[4], descriptors[4];
} signature;

static int width_for(const signature *s, in const arguments[], int64_t element_bytes)
{
    const int32_t *first = arguments[s->descriptors[0]], context = first[CONTEXT];
    /* With 64-bit integers, what is read as the number of columns is 0 or less. */
    if (context < 0 || context >= MAX_CONTEXTS || first[COLS] <= 0)
        return 0;
    panel_call c = {INT32_MAX, 0, 0, grids[context].edge, element_bytes};
    for (const int *at = s->sizes; *at; at++) {
        c.smallest = min64(c.smallest, *(const int32_t *)arguments[*at]);
        c.largest = max64(c.largest, *(const int32_t *)arguments[*at]);
    }
    for (const int *at = s->descriptors; *at; at++) {
        const int32_t *d = arguments[*at];
        const bool is_cyclic = d[KIND] == 1 && d[FIRST_ROW] >= 0 && d[FIRST_COL] >= 0;
        c.largest_block =
            max64(c.largest_block, is_cyclic ? max64(d[ROW_BLOCK], d[COL_BLOCK]) : c.largest);
    }
    return panel_width(&c, grids[context].wish);
}

static void widen(_Atomic(any_function *) *own, const char *name, const signature *s,
                  in const a[MAX_ARGUMENTS])
{
    const widened_call outer = widened;
    void (*routine)(in, in, in, in, in, in, in, in, in, in, in, in, in, in, in, in, in, in, in) =
        (__typeof__(routine))own_function(own, name);
    widened.is_gemm = strcmp(name + 2, "gemm_") == 0;
    widened.width = width_for(s, a, name[1] == 's' ? 4 : name[1] == 'z' ? 16 : 8);
    routine(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13],
            a[14], a[15], a[16], a[17], a[18]);
    if (widened.is_gemm)
        panel_memory_return();
    widened = outer;
}

/* By their numbers of arguments. */
static const signature of_14 = {{2, 3}, {8, 13}}, of_15 = {{4, 5}, {10, 14}},
                       of_18 = {{2, 3}, {8, 12, 17}}, of_19 = {{2, 3, 4}, {9, 13, 18}};

// clang-format off
#define EACH_14(type) type a, type b, type c, type d, type e, type f, type g, type h, type i, type j, type k, type l, type m, type n
#define EACH_15(type) EACH_14(type), type o
#define EACH_18(type) EACH_15(type), type p, type q, type r
#define EACH_19(type) EACH_18(type), type s

#define WRAP(name, count) \
    EXPORTED void name(EACH_##count(in)) \
    { \
        static _Atomic(any_function *) own; \
        widen(&own, #name, &of_##count, (in[MAX_ARGUMENTS]){EACH_##count()}); \
    }
#define WRAP_COMPLEX(family, count) WRAP(pc##family##_, count) WRAP(pz##family##_, count)
#define WRAP_ALL(family, count) WRAP(ps##family##_, count) WRAP(pd##family##_, count) WRAP_COMPLEX(family, count)

WRAP_ALL(gemm, 19)
WRAP_ALL(symm, 18)
WRAP_COMPLEX(hemm, 18)
WRAP_ALL(syrk, 14)
WRAP_COMPLEX(herk, 14)
WRAP_ALL(syr2k, 18)
WRAP_COMPLEX(her2k, 18)
WRAP_ALL(trmm, 15)
WRAP_ALL(trsm, 15)
