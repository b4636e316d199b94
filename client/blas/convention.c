#include "client/blas/convention.h"

#include "client/blas/auxiliary.h"
#include "client/blas/letters.h"

#include <inttypes.h>
#include <string.h>

enum { FORTRAN_NAME_LENGTH = 6 };

static int64_t read_integer(const entry *e, const arg_spec *arg, const void *from)
{
    if (arg->kind == ARG_CHOICE && e->is_fortran) {
        static int (*const readers[PARAM_COUNT])(char) = {[PARAM_TRANS_A] = trans_of,
                                                          [PARAM_TRANS_B] = trans_of,
                                                          [PARAM_UPLO] = uplo_of,
                                                          [PARAM_SIDE] = side_of,
                                                          [PARAM_DIAG] = diag_of};
        return readers[arg->index](*(const char *)from);
    }
    if (arg->kind == ARG_CHOICE || (e->is_fortran && !e->has_wide_integers))
        return *(const int32_t *)from;
    return e->has_wide_integers ? *(const int64_t *)from : (int32_t) * (const int64_t *)from;
}

call convention_read(const entry *e, const void *const arguments[],
                     const void *scalars[SCALAR_COUNT])
{
    call c = {.family = e->family, .type = e->type};
    const arg_spec *arg = call_family(&c)->args;
    if (e->is_fortran && arg->kind == ARG_CHOICE)
        c.params[arg++->index] = LAYOUT_COL;
    for (; arg->kind != ARG_END; arg++, arguments++) {
        if (arg->kind == ARG_ARRAY) {
            c.operands[arg->index] = operand_at(*arguments, 0);
        } else if (!arg_is_scalar(arg)) {
            *call_integer(&c, arg) = read_integer(e, arg, *arguments);
        } else if (*arguments) {
            scalars[arg->index] = *arguments;
            c.scalars[arg->index] =
                scalar_load(*arguments, arg->kind == ARG_SCALAR ? c.type : type_real(c.type));
        }
    }
    return c;
}

void convention_finish(const entry *e, const call *c, const footprint *f)
{
    if (e->is_fortran && c->family == FAMILY_IAMAX && f->effect == EFFECT_FULL)
        ++*(int64_t *)c->operands[1].pointer;
}

static const arg_spec *argument_named(const call *c, const char *name)
{
    const arg_spec *arg = call_family(c)->args;
    while (arg->kind != ARG_END && strcmp(arg->name, name) != 0)
        arg++;
    return arg;
}

const arg_spec *convention_illegal_argument(const call *c, const failure *cause)
{
    const arg_spec *arg = argument_named(c, cause->argument);
    return cause->code == STATUS_ARGUMENT && call_integer(c, arg) ? arg : NULL;
}

/* The reference makes a row-major call by a column-major one, in which these trade places. */
static const arg_spec *column_major_twin(const call *c, const arg_spec *arg)
{
    static const char *const pairs[FAMILY_COUNT][2][2] = {
        [FAMILY_GEMM] = {{"m", "n"}, {"lda", "ldb"}},
        [FAMILY_GBMV] = {{"m", "n"}, {"kl", "ku"}},
        [FAMILY_GER] = {{"m", "n"}, {"incx", "incy"}},
        [FAMILY_GERC] = {{"m", "n"}, {"incx", "incy"}},
        [FAMILY_GEMV] = {{"m", "n"}},
        [FAMILY_SYMM] = {{"m", "n"}},
        [FAMILY_HEMM] = {{"m", "n"}},
        [FAMILY_TRMM] = {{"m", "n"}},
        [FAMILY_TRSM] = {{"m", "n"}},
        [FAMILY_SYR2] = {{"incx", "incy"}},
        [FAMILY_SPR2] = {{"incx", "incy"}},
    };
    if ((c->family == FAMILY_SYR2 || c->family == FAMILY_SPR2) && !type_is_complex(c->type))
        return arg;
    for (int i = 0; i < 4 && pairs[c->family][i / 2][0]; i++)
        if (strcmp(arg->name, pairs[c->family][i / 2][i % 2]) == 0)
            return argument_named(c, pairs[c->family][i / 2][!(i % 2)]);
    return arg;
}

static void report_as_fortran(const call *c, const arg_spec *illegal)
{
    char name[FORTRAN_NAME_LENGTH + 1] = "      ";
    for (int i = 0; call_name(c)[i]; i++)
        name[i] = upper_case(call_name(c)[i]);
    const int32_t position = (int32_t)(illegal - call_family(c)->args);
    xerbla_(name, &position, FORTRAN_NAME_LENGTH);
}

/* CBLAS checks the choices itself, and leaves the rest to Fortran. */
void convention_report(const entry *e, const call *c, const arg_spec *illegal)
{
    if (e->is_fortran) {
        report_as_fortran(c, illegal);
        return;
    }
    const bool is_row_major = c->params[PARAM_LAYOUT] == LAYOUT_ROW;
    const int64_t value = *call_integer(c, illegal);
    RowMajorStrg = is_row_major;
    CBLAS_CallFromC = true;
    if (illegal->kind == ARG_CHOICE && !choice_word(illegal->choices, value))
        cblas_xerbla((int)(illegal - call_family(c)->args) + 1, e->symbol,
                     "%s is %" PRId64 ", which is illegal\n", illegal->name, value);
    else
        report_as_fortran(c, is_row_major ? column_major_twin(c, illegal) : illegal);
    RowMajorStrg = CBLAS_CallFromC = false;
}
