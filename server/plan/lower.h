/* Lowering: from a valid call to one column-major primitive over views of its operands. Row-major
 * layout, quick returns and alpha = 0 end here. Pure. */
#ifndef SERVER_PLAN_LOWER_H
#define SERVER_PLAN_LOWER_H

#include "protocol/validate.h"
#include "server/backend/primitive.h"

enum { NO_OPERAND = -1 };

/* An operand's region, seen as the matrix that the primitive works on. */
typedef struct {
    int operand;
    bool transposed; /* the matrix's rows are the region's columns */
    bool reversed;   /* a negative increment: the region's columns count from its end */
    bool repeated;   /* a zero increment: every element is the region's only one */
    bool conjugated; /* conjugated on its way in, and again on its way out */
} view;

typedef enum {
    FORM_NOTHING,
    FORM_PRODUCT, /* views of m x k, k x n and m x n */
    FORM_SWEEP,   /* one or two views of m x n, and for a reduction its result as the third */
} problem_form;

typedef struct {
    problem_form form;
    primitive whole; /* at full size, without arrays */
    view views[PRIMITIVE_ARRAYS];
} problem;

problem lower(const call *c, const footprint *f);

/* Real floating-point operations, roughly, for a part of the problem of this size. */
double problem_flops(const problem *p, int64_t m, int64_t n, int64_t k);

#endif
