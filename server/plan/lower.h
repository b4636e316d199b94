/* Lowering turns a valid call into a problem: one column-major primitive over views of the call's
 * operands. Row-major layout, quick returns and alpha = 0 are dealt with here, so no later stage
 * sees them. The functions use only their arguments, so any thread may call. */
#ifndef SERVER_PLAN_LOWER_H
#define SERVER_PLAN_LOWER_H

#include "protocol/call/validate.h"
#include "server/backend/primitive.h"

enum { NO_OPERAND = -1, MAX_VIEWS = MAX_OPERANDS };

/* An operand's region, seen as the matrix that the primitive works on. */
typedef struct {
    int operand;
    bool transposed; /* the matrix's rows are the region's columns */
    bool reversed;   /* a negative increment: the region's columns count from its end */
    bool repeated;   /* a zero increment: every element is the region's only one */
    bool spread;     /* a vector that stands for every row */
    bool constant;   /* a few elements that every part of the problem uses whole */
    bool conjugated; /* conjugated on its way in, and again on its way out */
    bool mirrored;   /* a triangle that stands for a symmetric or Hermitian matrix */
} view;

typedef enum {
    FORM_NOTHING,

    /* The views are m x k, k x n and m x n. Two more views add a second product, as in syr2k. */
    FORM_PRODUCT,
    FORM_STREAMING,  /* one pass over views of m x n */
    FORM_TRIANGULAR, /* a triangle and right-hand sides, as they are stored */
    FORM_UNTILED,    /* the operands as they are stored, all on the device at once */
    FORM_WHOLE_CALL, /* the same for LAPACK, where a solver takes the call itself */
    FORM_VIEWS,      /* a routine on views, whose operands are resident */
} problem_form;

typedef struct {
    problem_form form;

    /* This describes a product's mirrored input if it has one, and otherwise its output. */
    bool is_hermitian;

    /* This is 0 unless it is a product of quaternions. `whole.side` then says on which side of the
     * product the first view stands. */
    int quaternion_method;

    /* This is 4 if a streaming problem treats quaternions as reals, and otherwise 1. */
    int reals_each;
    int64_t solver_bytes; /* the workspace of LAPACK's solver, once that has been measured */
    primitive whole;      /* the primitive at its full size, without arrays */
    view views[MAX_VIEWS];
    int64_t origins[PRIMITIVE_ARRAYS]; /* in FORM_VIEWS, where each operand's first element is */
} problem;

problem lower(const call *c, const footprint *f);

/* Rewrites a level-3 problem of FORM_UNTILED as a product, which can be cut into tiles. */
void problem_make_product(problem *p);

/* Notes that a later input has the very same elements as an earlier one, so that they are
 * transferred once. */
void problem_merge_inputs(problem *p, int earlier, int later);

/* Fails if the problem cannot be cut up, and is too large or too slow for one primitive. */
status problem_check_limits(const problem *p, failure *error);

/* Estimates its real floating-point operations. */
double problem_flops(const problem *p);

/* Gives the same estimate, except that a product in a batch costs at least one of the device's
 * whole tiles. */
double problem_padded_flops(const problem *p);

/* Gives the number of its steps that must each wait for the one before, as in a triangular
 * solve. */
int64_t problem_serial_steps(const problem *p);

#endif
