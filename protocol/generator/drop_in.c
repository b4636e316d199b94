#include "protocol/generator/drop_in.h"

#include "protocol/generator/c_syntax.h"

#include <stdio.h>
#include <string.h>

static bool is_reference(const family_spec *family)
{
    return !(family->rules & RULE_EXTENSION);
}

/* Level 1 has no illegal arguments, and no layout. */
static bool has_layout(const family_spec *family)
{
    return family->args[0].kind == ARG_CHOICE;
}

static bool is_level_3(const family_spec *family)
{
    return family_is_level_3((family_id)(family - families));
}

static bool is_layout(const arg_spec *arg)
{
    return arg->kind == ARG_CHOICE && arg->index == PARAM_LAYOUT;
}

static bool is_integer(const arg_spec *arg)
{
    return arg_is_param(arg) || arg->kind == ARG_STRIDE;
}

/* Its first routine's name, without the precision. */
static const char *stem_of(const family_spec *family)
{
    return (family->names[TYPE_F32] ? family->names[TYPE_F32] : family->names[TYPE_C64]) + 1;
}

static const char *param_name(const family_spec *family, param_id param)
{
    const arg_spec *arg = family->args;
    while (arg->kind != ARG_END && !(arg_is_param(arg) && arg->index == (int)param))
        arg++;
    return arg->name;
}

static void emit_stride_test(const family_spec *family, const arg_spec *arg)
{
    const array_spec *array = &family->arrays[arg->index];
    const char *rows = param_name(family, array->rows), *cols = param_name(family, array->cols);
    const char *swap = param_name(family, array->swapped_by);
    if (array->shape == SHAPE_VECTOR)
        printf("%s != 0", arg->name);
    else if (array->shape == SHAPE_BAND || array->shape == SHAPE_HALF_BAND)
        printf("%s - %s", arg->name, array->shape == SHAPE_BAND ? "kl > ku" : "k > 0");
    else if (array->shape == SHAPE_TRIANGLE && !swap)
        printf("holds(%s, %s)", arg->name, rows);
    else if (array->shape == SHAPE_TRIANGLE)
        printf("holds(%s, swaps(%s) ? %s : %s)", arg->name, swap, cols, rows);
    else if (!swap)
        printf("holds(%s, layout == LAYOUT_ROW ? %s : %s)", arg->name, cols, rows);
    else
        printf("holds(%s, swaps(%s) != (layout == LAYOUT_ROW) ? %s : %s)", arg->name, swap, cols,
               rows);
}

static void emit_argument_test(const family_spec *family, const arg_spec *arg)
{
    if (arg->kind == ARG_STRIDE) {
        emit_stride_test(family, arg);
    } else if (arg->kind == ARG_SIZE) {
        printf("%s >= 0", arg->name);
    } else {
        int last = 0;
        while (arg->choices->words[last + 1])
            last++;
        printf("is_among(%s, %d, %d)", arg->name, arg->choices->first, arg->choices->first + last);
    }
}

static void emit_quick_test(const family_spec *family)
{
    printf("\n");
    c_list list = c_list_open("QUICK bool %s_is_plain(", stem_of(family));
    if (is_level_3(family))
        c_list_add(&list, "element_type type");
    for (const arg_spec *arg = family->args; arg->kind != ARG_END; arg++)
        if (is_integer(arg))
            c_list_add(&list, "%s %s", arg->kind == ARG_CHOICE ? "int" : "int64_t", arg->name);
    printf(")\n{\n    return ");
    for (const arg_spec *arg = family->args; arg->kind != ARG_END; arg++) {
        if (is_integer(arg)) {
            printf(is_layout(arg) ? "" : " &&\n           ");
            emit_argument_test(family, arg);
        }
    }
    if (family->rules & RULE_HERMITIAN)
        printf(" &&\n           trans != TRANS_PLAIN");
    if (family->rules & RULE_SYMMETRIC)
        printf(" &&\n           (trans != TRANS_CONJ || !type_is_complex(type))");
    if (is_level_3(family))
        printf(" &&\n           is_small(type, %s, n, %s)", param_name(family, PARAM_M) ? "m" : "n",
               param_name(family, PARAM_K) ? "k" : "swaps(side) ? n : m");
    printf(";\n}\n");
}

void emit_quick_tests(void)
{
    for (const family_spec *family = families; family < families + FAMILY_COUNT; family++)
        if (is_reference(family) && has_layout(family))
            emit_quick_test(family);
}

/* One routine in one of the two conventions. */
typedef struct {
    const family_spec *family;
    element_type type;
    bool is_fortran;
    const arg_spec *result; /* the argument that this convention returns instead, or NULL */
    const char *returns;
    char name[24];
} entry_point;

static entry_point entry_point_of(const family_spec *family, element_type type, bool is_fortran)
{
    static const char *const c_types[] = {[TYPE_F32] = "float",
                                          [TYPE_F64] = "double",
                                          [TYPE_C64] = "float _Complex",
                                          [TYPE_C128] = "double _Complex",
                                          [TYPE_I64] = "int64_t"};
    entry_point e = {family, type, is_fortran, NULL, "void", ""};
    const arg_spec *last = family->args;
    while (last[1].kind != ARG_END)
        last++;
    const bool has_result = strcmp(last->name, "result") == 0;
    const element_type held = has_result ? array_type(&family->arrays[last->index], type) : type;
    if (has_result && (is_fortran || !type_is_complex(held))) {
        e.result = last;
        e.returns = c_types[held];
    }
    snprintf(e.name, sizeof e.name, "%s%s", family->names[type],
             has_result && !e.result ? "_sub" : "");
    return e;
}

static bool is_parameter(const entry_point *e, const arg_spec *arg)
{
    return arg != e->result && !(e->is_fortran && is_layout(arg));
}

static bool is_by_value(const entry_point *e, const arg_spec *arg)
{
    return !e->is_fortran &&
           (is_integer(arg) || (arg_is_scalar(arg) && c_scalar_by_value(arg, e->type)));
}

static const char *parameter_type(const entry_point *e, const arg_spec *arg)
{
    if (arg->kind == ARG_CHOICE)
        return e->is_fortran ? "const char *" : "int ";
    if (is_integer(arg))
        return e->is_fortran ? "const integer *" : "word ";
    return is_by_value(e, arg) ? c_type_of(e->family, arg, e->type) : "void *";
}

static bool returns_complex(const entry_point *e)
{
    return strstr(e->returns, "_Complex");
}

static void emit_plainness(const entry_point *e)
{
    printf("    const bool is_plain =");
    if (!has_layout(e->family)) {
        printf(" true;\n");
        return;
    }
    printf("\n");
    c_list list = c_list_open("        %s_is_plain(", stem_of(e->family));
    if (is_level_3(e->family))
        c_list_add(&list, "%s", c_type_constant(e->type));
    for (const arg_spec *arg = e->family->args; arg->kind != ARG_END; arg++) {
        if (e->is_fortran && is_layout(arg))
            c_list_add(&list, "LAYOUT_COL");
        else if (e->is_fortran && arg->kind == ARG_CHOICE)
            c_list_add(&list, "%.*s_of(*%s)", (int)strcspn(arg->name, "_"), arg->name, arg->name);
        else if (is_integer(arg))
            c_list_add(&list, "%s%s",
                       e->is_fortran             ? "*"
                       : arg->kind == ARG_CHOICE ? ""
                                                 : "(integer)",
                       arg->name);
    }
    printf(");\n");
}

static void emit_cpu_call(const entry_point *e)
{
    const char *keeps = e->result ? "result = " : "";
    c_list list = e->is_fortran ? c_list_open("        %sFORTRAN_CPU(%s)(", keeps, e->returns)
                                : c_list_open("        %sCBLAS_CPU(%s)(", keeps, e->name);
    for (const arg_spec *arg = e->family->args; arg->kind != ARG_END; arg++)
        if (is_parameter(e, arg))
            c_list_add(&list, "%s", arg->name);
    for (const arg_spec *arg = e->family->args; arg->kind != ARG_END; arg++)
        if (e->is_fortran && is_parameter(e, arg) && arg->kind == ARG_CHOICE)
            c_list_add(&list, "LETTER_LENGTH");
    if (returns_complex(e))
        c_list_add(&list, "spare");
    printf(");\n");
}

static void emit_entry_point(const entry_point *e)
{
    const char *convention = e->is_fortran ? "FORTRAN" : "CBLAS";
    printf("\n");
    c_list list = c_list_open("%s %s(%s)(", e->returns, convention, e->name);
    for (const arg_spec *arg = e->family->args; arg->kind != ARG_END; arg++)
        if (is_parameter(e, arg))
            c_list_add(&list, "%s%s", parameter_type(e, arg), arg->name);
    if (returns_complex(e))
        c_list_add(&list, "void *spare");
    printf(")\n{\n    %s_ENTRY(%s, %s, %s);\n", convention, e->name, e->family->constant,
           c_type_constant(e->type));
    if (e->result)
        printf("    %s result = 0;\n", e->returns);
    emit_plainness(e);
    list = c_list_open("    if (STAYS_LOCAL(");
    for (const arg_spec *arg = e->family->args; arg->kind != ARG_END; arg++)
        if (!e->is_fortran || !is_layout(arg))
            c_list_add(&list, "%s%s", arg == e->result || is_by_value(e, arg) ? "&" : "",
                       arg->name);
    printf(")) {\n");
    emit_cpu_call(e);
    printf("        leave(&way);\n    }\n%s}\n", e->result ? "    return result;\n" : "");
}

static void emit_both_conventions(const family_spec *family, element_type type)
{
    for (int is_fortran = 1; is_fortran >= 0 && is_reference(family); is_fortran--) {
        const entry_point e = entry_point_of(family, type, is_fortran);
        emit_entry_point(&e);
    }
}

void emit_entry_points(void)
{
    for_each_routine(emit_both_conventions);
}

static void emit_result_subroutine(const family_spec *family, element_type type)
{
    const entry_point e = entry_point_of(family, type, true);
    if (!is_reference(family) || !e.result)
        return;
    const char *stored =
        family->arrays[e.result->index].content == HOLDS_INDEX ? "integer" : e.returns;
    printf("\n");
    c_list list = c_list_open("void %ssub_(", e.name);
    for (const arg_spec *arg = family->args; arg != e.result; arg++)
        c_list_add(&list, "%s%s", parameter_type(&e, arg), arg->name);
    c_list_add(&list, "%s *result", stored);
    printf(")\n{\n");
    list = c_list_open("    *result = %s%s_(", stored == e.returns ? "" : "(integer)", e.name);
    for (const arg_spec *arg = family->args; arg != e.result; arg++)
        c_list_add(&list, "%s", arg->name);
    printf("%s);\n}\n", returns_complex(&e) ? ", NULL" : "");
}

void emit_result_subroutines(void)
{
    for_each_routine(emit_result_subroutine);
}
