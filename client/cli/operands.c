#include "client/cli/operands.h"

#include <inttypes.h>

static element_type type_as_single(element_type type)
{
    return type_parts(type) == 4 ? TYPE_Q128 : type_is_complex(type) ? TYPE_C64 : TYPE_F32;
}

element_type operands_type(const inputs *in, const arguments *a)
{
    element_type type = a->alpha.im != 0 || a->beta.im != 0 ? TYPE_C64 : TYPE_F32;
    bool has_only_integers = true;
    for (const matrix *m = in->matrices; m < in->matrices + in->count; m++) {
        type = type_promote(type, matrix_least_type(m));
        has_only_integers &= is_one_of(m->encoding.kind, "iub");
    }
    if (a->precision >= 0)
        return type_promote(type_as_single(type), (element_type)a->precision);
    return has_only_integers ? type_promote(type, TYPE_F64) : type;
}

status operands_product(const inputs *in, const arguments *given, matrix *result, failure *error)
{
    const matrix *a = &in->matrices[0], *b = &in->matrices[1];
    const int trans_a = given->trans_a, trans_b = given->trans_b;
    result->rows = op_rows(a, trans_a);
    result->cols = op_cols(b, trans_b);
    result->dimensions = b->dimensions == 1 && result->cols == 1 ? 1 : 2;
    if (op_cols(a, trans_a) == op_rows(b, trans_b))
        return STATUS_OK;
    const char *hint = "";
    if (op_cols(a, trans_a) == op_cols(b, trans_b))
        hint = trans_b == TRANS_NONE ? "; try --trans-b t" : "; try --trans-b n";
    else if (op_rows(a, trans_a) == op_rows(b, trans_b))
        hint = trans_a == TRANS_NONE ? "; try --trans-a t" : "; try --trans-a n";
    return fail(error, STATUS_ARGUMENT,
                "cannot multiply %s (%s%s) by %s (%s%s): %" PRId64 " columns against %" PRId64
                " rows%s",
                a->name, format_shape(a).text, trans_a == TRANS_NONE ? "" : ", transposed", b->name,
                format_shape(b).text, trans_b == TRANS_NONE ? "" : ", transposed",
                op_cols(a, trans_a), op_rows(b, trans_b), hint);
}

status operands_check_addend(const inputs *in, const arguments *a, const matrix *result,
                             failure *error)
{
    const matrix *addend = &in->matrices[2];
    if (in->count < 3 && (a->given & FLAG(BETA)))
        return fail_argument(error, STATUS_ARGUMENT, "beta",
                             "--beta scales a third operand, and there is none");
    if (in->count < 3 || (addend->rows == result->rows && addend->cols == result->cols) ||
        (matrix_is_vector(addend) && matrix_is_vector(result) &&
         matrix_count(addend) == matrix_count(result)))
        return STATUS_OK;
    return fail(error, STATUS_ARGUMENT, "cannot add %s (%s) to the product, which is %s",
                addend->name, format_shape(addend).text, format_shape(result).text);
}

status operands_format(const inputs *in, const arguments *a, const char *path, const matrix *result,
                       const reporter *to, file_format *out, failure *error)
{
    const span file = output_file_part(path ? path : "");
    const name_promise *promise = file_name_promise(file_name_uncompressed(file));
    *out = a->format != FORMAT_UNKNOWN ? a->format : file_name_format(file);
    if (*out != FORMAT_UNKNOWN)
        return STATUS_OK;
    if (promise)
        return fail(
            error, STATUS_UNSUPPORTED,
            "cannot write %s: that name promises %s, which gpublas does not write; use .npy, "
            ".npz, .mat, .h5, .mtx, .csv, .tsv or .txt",
            path, promise->description);
    if (in->first_is_raw)
        to->note("writing %s as raw data: --shape %s --type %s --order %s", path,
                 format_shape(result).text, type_word(matrix_type(result)),
                 result->row_major ? "row" : "col");
    else
        to->note("writing %s in .npy format", path);
    *out = in->first_is_raw ? FORMAT_RAW : FORMAT_NPY;
    return STATUS_OK;
}
