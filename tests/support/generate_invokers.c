/* Writes the table that invoke.h declares, to standard output. */
#include "protocol/generator/c_syntax.h"

#include <stdio.h>
#include <string.h>

static bool has_result(const family_spec *family)
{
    return strcmp(family_arg_name(family, ARG_ARRAY, family_operand_count(family) - 1), "result") ==
           0;
}

/* Returns the operand that CBLAS returns by value, or -1. */
static int returned_operand(const family_spec *family, element_type type)
{
    const int last = family_operand_count(family) - 1;
    const array_spec *array = &family->arrays[last];
    return has_result(family) && !type_is_complex(array_type(array, type)) ? last : -1;
}

static void emit_value(c_list *list, const arg_spec *arg, element_type type)
{
    if (arg_is_param(arg))
        c_list_add(list, "c->params[%d]", arg->index);
    else if (arg->kind == ARG_STRIDE)
        c_list_add(list, "c->operands[%d].stride", arg->index);
    else if (arg->kind == ARG_BATCH_STRIDE)
        c_list_add(list, "c->operands[%d].batch_stride", arg->index);
    else if (arg->kind == ARG_VIEW_STRIDE)
        c_list_add(list, "c->operands[%d].view_strides[%d]", arg->index, arg->axis);
    else if (arg->kind == ARG_ARRAY)
        c_list_add(list, "(void *)c->operands[%d].pointer", arg->index);
    else if (c_scalar_by_value(arg, type))
        c_list_add(list, "scalars[%d].%s[0]", arg->index, type_is_single(type) ? "f32" : "f64");
    else
        c_list_add(list, "&scalars[%d]", arg->index);
}

static void emit_reference(const family_spec *family, element_type type)
{
    const int returned = returned_operand(family, type);
    const char *result = "void";
    printf("static void cblas_%s(void (*function)(void), const call *c, const element *scalars)\n"
           "{\n    (void)scalars;\n",
           family->names[type]);
    if (returned >= 0) {
        const element_type held = array_type(&family->arrays[returned], type);
        result = held == TYPE_I64 ? "int" : held == TYPE_F32 ? "float" : "double";
        printf("    *(%s *)c->operands[%d].pointer =\n", held == TYPE_I64 ? "int64_t" : result,
               returned);
    }
    c_list list = c_list_open("    ((%s (*)(", result);
    for (const arg_spec *arg = family->args; arg->kind != ARG_END; arg++) {
        const bool is_int = arg_is_param(arg) || arg->kind == ARG_STRIDE;
        if (arg->kind != ARG_ARRAY || arg->index != returned)
            c_list_add(&list, "%s", is_int ? "int" : c_type_of(family, arg, type));
    }
    list = c_list_open("))function)(");
    for (const arg_spec *arg = family->args; arg->kind != ARG_END; arg++)
        if (arg->kind != ARG_ARRAY || arg->index != returned)
            emit_value(&list, arg, type);
    printf(");\n}\n");
}

static void emit_functions(const family_spec *family, element_type type)
{
    const char *name = family->names[type];
    printf(
        "static gpublas_status call_%s(gpublas_handle h, const call *c, const element *scalars)\n"
        "{\n    (void)scalars;\n",
        name);
    c_list list = c_list_open("    return gpublas_%s(", name);
    c_list_add(&list, "h");
    for (const arg_spec *arg = family->args; arg->kind != ARG_END; arg++)
        emit_value(&list, arg, type);
    printf(");\n}\n");
    if (family_is_blas(family))
        emit_reference(family, type);
}

static void emit_row(const family_spec *family, element_type type)
{
    const char *name = family->names[type];
    const bool is_sub = has_result(family) && returned_operand(family, type) < 0;
    printf("    [%s][%d] = {.gpublas = call_%s", family->constant, (int)type, name);
    if (family_is_blas(family))
        printf(", cblas_%s, \"cblas_%s%s\"", name, name, is_sub ? "_sub" : "");
    printf("},\n");
}

int main(void)
{
    printf("#include \"tests/support/invoke.h\"\n");
    for_each_routine(emit_functions);
    printf("const invoker invokers[FAMILY_COUNT][PRECISION_COUNT] = {\n");
    for_each_routine(emit_row);
    printf("};\n");
    return 0;
}
