/* The table's strings are our own, and none has a character that JSON would have to escape. */
#include "protocol/generator/json.h"

#include "protocol/generator/c_syntax.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

static const char *const kinds[] = {
    [ARG_CHOICE] = "choice",           [ARG_SIZE] = "size",
    [ARG_INTEGER] = "integer",         [ARG_SCALAR] = "scalar",
    [ARG_REAL_SCALAR] = "real scalar", [ARG_ARRAY] = "array",
    [ARG_STRIDE] = "stride",           [ARG_BATCH_STRIDE] = "batch stride",
    [ARG_VIEW_STRIDE] = "view stride"};

static const char *const shapes[] = {
    [SHAPE_MATRIX] = "matrix",       [SHAPE_VECTOR] = "vector", [SHAPE_FLAT] = "flat",
    [SHAPE_TRIANGLE] = "triangle",   [SHAPE_PACKED] = "packed", [SHAPE_BAND] = "band",
    [SHAPE_HALF_BAND] = "half band", [SHAPE_VIEW] = "view"};

static const char *const roles[] = {[ROLE_INPUT] = "input",
                                    [ROLE_OUTPUT] = "output",
                                    [ROLE_UPDATE] = "update",
                                    [ROLE_SCALED] = "update unless beta is 0",
                                    [ROLE_MULTIPLIED] = "update unless alpha is 0"};

static void emit_text(const char *key, const char *text)
{
    assert(text && !strpbrk(text, "\"\\\n"));
    printf(", \"%s\": \"%s\"", key, text);
}

/* Names the argument that holds this parameter, if the routine has one. */
static void emit_param(const family_spec *family, const char *key, param_id param)
{
    if (param > PARAM_COUNT)
        emit_text(key, family_size_name(family, param));
    for (const arg_spec *arg = family->args; arg->kind != ARG_END; arg++)
        if (arg_is_param(arg) && arg->index == (int)param)
            emit_text(key, arg->name);
}

static const char *type_word(element_type type)
{
    return type == TYPE_BYTE ? "byte" : choice_word(&named_types, FIRST_TYPE_CONSTANT + type);
}

static void emit_array(const family_spec *family, const array_spec *array, element_type precision)
{
    emit_text("shape", shapes[array->shape]);
    emit_text("role", roles[array->role]);
    if (array->content == HOLDS_TYPE_A || array->content == HOLDS_TYPE_B)
        emit_param(family, "type_from",
                   array->content == HOLDS_TYPE_A ? PARAM_TYPE_A : PARAM_TYPE_B);
    else if (array->content == HOLDS_RESULTS)
        emit_param(family, "result_of", PARAM_FUNCTION);
    else
        emit_text("type", type_word(array_type(array, precision)));
    /* A band's row in the table does not give its rows and columns. */
    const bool is_band = array->shape == SHAPE_BAND;
    emit_param(family, "rows", is_band ? PARAM_M : array->rows);
    emit_param(family, "cols", is_band ? PARAM_N : array->cols);
    emit_param(family, "swapped_by", array->swapped_by);
    if (array->length > 0)
        printf(", \"length\": %d", array->length);
}

static void emit_choices(const family_spec *family, const arg_spec *arg, element_type precision)
{
    const choice_spec *choices = arg->choices;
    printf(", \"choices\": {");
    for (int i = 0; choices->words[i]; i++) {
        const int64_t value = choice_value(choices, i);
        if (*choices->words[i] &&
            !(arg->index == PARAM_TRANS_A && family_refuses_transpose(family, precision, value)))
            printf("%s\"%s\": %d", i > 0 ? ", " : "", choices->words[i], (int)value);
    }
    printf("}");
}

static void emit_routine(const family_spec *family, element_type precision)
{
    static const char *separator = "";
    printf("%s{\"name\": \"%s\"", separator, family->names[precision]);
    separator = ",\n";
    emit_text("precision", type_word(precision));
    emit_text("summary", family->summary);
    if (family_is_lapack(family))
        printf(", \"lapack\": true");
    if (family_takes_views(family))
        printf(", \"views\": true");
    printf(", \"arguments\": [");
    for (const arg_spec *arg = family->args; arg->kind != ARG_END; arg++) {
        printf("%s{\"name\": \"%s\"", arg == family->args ? "" : ", ", arg->name);
        emit_text("kind", kinds[arg->kind]);
        if (arg->kind == ARG_CHOICE)
            emit_choices(family, arg, precision);
        else if (arg->kind == ARG_ARRAY)
            emit_array(family, &family->arrays[arg->index], precision);
        else if (!arg_is_param(arg) && !arg_is_scalar(arg))
            emit_text("of", family_arg_name(family, ARG_ARRAY, arg->index));
        if (arg->kind == ARG_VIEW_STRIDE)
            printf(", \"axis\": %d", arg->axis);
        printf("}");
    }
    printf("]}");
}

void emit_json(void)
{
    printf("{\"routines\": [\n");
    for_each_routine(emit_routine);
    printf("\n]}\n");
}
