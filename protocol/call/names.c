#include "protocol/call/names.h"

#include "protocol/call/footprint.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

status name_check(const matrix_name *id, failure *error)
{
    const size_t length = strlen(id->name);
    if (length == 0 || length > MAX_NAME_BYTES || strspn(id->name, NAME_LETTERS) != length)
        return fail_argument(
            error, STATUS_ARGUMENT, "name",
            "the name \"%s\" must be 1 to %d ASCII letters, digits, '.', '_' or '-'", id->name,
            MAX_NAME_BYTES);
    if (strlen(id->owner) > MAX_NAME_BYTES)
        return fail_argument(error, STATUS_ARGUMENT, "owner",
                             "a user's name has at most %d bytes; use the uid", MAX_NAME_BYTES);
    return STATUS_OK;
}

status name_parse(const char *text, matrix_name *out, failure *error)
{
    text += *text == '@';
    const char *slash = strchr(text, '/');
    snprintf(out->owner, sizeof out->owner, "%.*s",
             slash ? (int)min64(slash - text, MAX_NAME_BYTES + 1) : 0, text);
    snprintf(out->name, sizeof out->name, "%s", slash && slash != text ? slash + 1 : text);
    return name_check(out, error);
}

static status check_shape(const named_matrix *m, failure *error)
{
    int64_t count = 1;
    bool is_legal = m->axes >= 0 && m->axes <= MAX_NAMED_AXES;
    for (int64_t axis = 0; is_legal && axis < m->axes; axis++)
        is_legal = m->shape[axis] >= 0 && !__builtin_mul_overflow(count, m->shape[axis], &count);
    if (is_legal && count == m->rows * m->cols && m->layout == LAYOUT_ROW &&
        m->ld == max64(m->cols, 1))
        return STATUS_OK;
    return fail_argument(error, STATUS_ARGUMENT, "shape",
                         "a shape has at most %d axes, and as many elements as its matrix, which "
                         "must be row-major with no gaps",
                         MAX_NAMED_AXES);
}

status named_matrix_measure(const named_matrix *m, int64_t *span_bytes, failure *error)
{
    if (!choice_word(&named_types, m->type))
        return fail_argument(error, STATUS_ARGUMENT, "type", "type is %" PRId64 ", must be %s",
                             m->type, named_types.legal);
    if (!choice_word(&layouts, m->layout))
        return fail_argument(error, STATUS_ARGUMENT, "layout", "layout is %" PRId64 ", must be %s",
                             m->layout, layouts.legal);
    const int64_t bytes = type_bytes((element_type)(m->type - FIRST_TYPE_CONSTANT));
    const bool by_rows = m->layout == LAYOUT_ROW;
    const int64_t run = by_rows ? m->cols : m->rows, runs = by_rows ? m->rows : m->cols;
    const region r = {.rows = run, .cols = runs, .ld = m->ld, .element_bytes = bytes};
    if (min64(run, runs) < 0 || max64(run, runs) > MAX_SIZE || m->ld < max64(run, 1) ||
        region_span_bytes(&r) > MAX_SPAN_BYTES || (m->is_vector && m->cols != 1))
        return fail(error, STATUS_ARGUMENT,
                    "no %s has %" PRId64 " rows, %" PRId64 " columns and an ld of %" PRId64,
                    m->is_vector ? "vector" : "matrix in this layout", m->rows, m->cols, m->ld);
    *span_bytes = region_span_bytes(&r);
    return m->is_shaped ? check_shape(m, error) : STATUS_OK;
}
