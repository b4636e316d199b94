/* Copies standard input to standard output, writing anew whatever stands between a line with
 * "BEGIN GENERATED <section>" and the next with "END GENERATED". The build and
 * scripts/generate run it. With --json, it prints the routine table instead. */
#include "protocol/call/status.h"
#include "protocol/generator/c_syntax.h"
#include "protocol/generator/drop_in.h"
#include "protocol/generator/function_lists.h"
#include "protocol/generator/json.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void emit_signature(const family_spec *family, element_type type)
{
    c_list list = c_list_open("gpublas_status gpublas_%s(", family->names[type]);
    c_list_add(&list, "gpublas_handle h");
    for (const arg_spec *arg = family->args; arg->kind != ARG_END; arg++)
        c_list_add(&list, "%s%s", c_type_of(family, arg, type), arg->name);
    printf(")");
}

static void emit_prototype(const family_spec *family, element_type type)
{
    if (type == TYPE_F32 || !family->names[type - 1])
        printf("\n/* %s */\n", family->summary);
    emit_signature(family, type);
    printf(";\n");
}

/* The names of the arguments that describe one operand. Those that it lacks are NULL. */
typedef struct {
    const char *array, *stride, *batch_stride, *view_strides[VIEW_AXES];
} operand_names;

static void add_operand(c_list *list, const operand_names *names)
{
    const char *const *along = names->view_strides;
    if (along[0])
        c_list_add(list, "view_at(%s, %s, %s, %s)", names->array, along[0], along[1],
                   along[2] ? along[2] : "0");
    else if (names->batch_stride)
        c_list_add(list, "batch_at(%s, %s, %s)", names->array, names->stride, names->batch_stride);
    else
        c_list_add(list, "operand_at(%s, %s)", names->array, names->stride ? names->stride : "0");
}

static void emit_wrapper(const family_spec *family, element_type type)
{
    const arg_spec *params[PARAM_COUNT] = {0};
    operand_names operands[MAX_OPERANDS] = {0};
    char scalars[SCALAR_COUNT][24] = {"NULL", "NULL"};
    for (const arg_spec *arg = family->args; arg->kind != ARG_END; arg++) {
        if (arg_is_param(arg))
            params[arg->index] = arg;
        else if (arg->kind == ARG_ARRAY)
            operands[arg->index].array = arg->name;
        else if (arg->kind == ARG_STRIDE)
            operands[arg->index].stride = arg->name;
        else if (arg->kind == ARG_BATCH_STRIDE)
            operands[arg->index].batch_stride = arg->name;
        else if (arg->kind == ARG_VIEW_STRIDE)
            operands[arg->index].view_strides[arg->axis] = arg->name;
        else
            snprintf(scalars[arg->index], sizeof scalars[0], "%s%s",
                     c_scalar_by_value(arg, type) ? "&" : "", arg->name);
    }

    printf("\n");
    emit_signature(family, type);
    printf("\n{\n    const call made = {.family = %s, .type = %s,\n", family->constant,
           c_type_constant(type));
    c_list list = c_list_open("                       .params = {");
    for (int i = 0; i < PARAM_COUNT; i++) {
        const bool is_letter =
            params[i] && params[i]->choices && params[i]->choices->first == LETTERS;
        if (params[i])
            c_list_add(&list, is_letter ? "[%d] = upper_case(%s)" : "[%d] = %s", i,
                       params[i]->name);
    }
    if (list.column == list.indent)
        printf("0");
    printf("},\n");
    list = c_list_open("                       .operands = {");
    for (int i = 0; i < family_operand_count(family); i++)
        add_operand(&list, &operands[i]);
    printf("}};\n    return api_call(h, &made, %s, %s);\n}\n", scalars[0], scalars[1]);
}

static void emit_prototypes(void)
{
    for_each_routine(emit_prototype);
}

static void emit_wrappers(void)
{
    for_each_routine(emit_wrapper);
}

static void emit_statuses(void)
{
    for (int i = 0; i < STATUS_COUNT; i++) {
        const int columns =
            printf("    %s = %d%s", status_table[i].constant, i, i + 1 < STATUS_COUNT ? "," : "");
        printf("%*s/* %s */\n", 36 - columns, "", status_table[i].meaning);
    }
}

static void emit_status_table(void)
{
    printf("| value | name | meaning |\n| --- | --- | --- |\n");
    for (int i = 0; i < STATUS_COUNT; i++)
        printf("| %d | `%s` | %s |\n", i, status_table[i].constant, status_table[i].meaning);
}

static void emit_table(unsigned group)
{
    printf("| routines | what they do | arguments |\n| --- | --- | --- |\n");
    for (const family_spec *family = families; family < families + FAMILY_COUNT; family++) {
        if ((family->rules & (RULE_EXTENSION | RULE_LAPACK | RULE_VIEWS)) != group)
            continue;
        printf("|");
        for (int t = 0; t < PRECISION_COUNT; t++)
            if (family->names[t])
                printf(" `%s`", family->names[t]);
        printf(" | ");
        for (const char *letter = family->summary; *letter; letter++)
            printf(*letter == '|' ? "\\%c" : "%c", *letter);
        for (const arg_spec *arg = family->args; arg->kind != ARG_END; arg++)
            printf("%s%s", arg == family->args ? " | " : ", ", arg->name);
        printf(" |\n");
    }
}

static void emit_routine_table(void)
{
    emit_table(0);
}

static void emit_extension_table(void)
{
    emit_table(RULE_EXTENSION);
}

static void emit_lapack_table(void)
{
    emit_table(RULE_LAPACK);
}

static void emit_view_table(void)
{
    emit_table(RULE_EXTENSION | RULE_VIEWS);
}

static void emit_python_table(void)
{
    static const char letters[] = {
        [ARG_VIEW_STRIDE] = 'i', [ARG_CHOICE] = 'i', [ARG_SIZE] = 'i',
        [ARG_INTEGER] = 'i',     [ARG_SCALAR] = 's', [ARG_REAL_SCALAR] = 'r',
        [ARG_ARRAY] = 'a',       [ARG_STRIDE] = 'l', [ARG_BATCH_STRIDE] = 'i'};
    for (const family_spec *family = families; family < families + FAMILY_COUNT; family++) {
        printf("    \"");
        for (const char *letter = family->constant + strlen("FAMILY_"); *letter; letter++)
            putchar(tolower(*letter));
        printf("\": ((");
        for (int t = 0; t < PRECISION_COUNT; t++)
            printf("%s\"%s\"", t > 0 ? ", " : "", family->names[t] ? family->names[t] : "");
        printf("), \"");
        for (const arg_spec *arg = family->args; arg->kind != ARG_END; arg++)
            printf("%s%c:%s", arg == family->args ? "" : " ", letters[arg->kind], arg->name);
        printf("\"),\n");
    }
}

static const struct {
    const char *marker;
    void (*emit)(void);
} sections[] = {
    {"BEGIN GENERATED prototypes", emit_prototypes},
    {"BEGIN GENERATED wrappers", emit_wrappers},
    {"BEGIN GENERATED statuses", emit_statuses},
    {"BEGIN GENERATED status table", emit_status_table},
    {"BEGIN GENERATED routine table", emit_routine_table},
    {"BEGIN GENERATED extension table", emit_extension_table},
    {"BEGIN GENERATED LAPACK table", emit_lapack_table},
    {"BEGIN GENERATED view table", emit_view_table},
    {"BEGIN GENERATED function constants", emit_function_constants},
    {"BEGIN GENERATED function table", emit_function_table},
    {"BEGIN GENERATED Python functions", emit_python_functions},
    {"BEGIN GENERATED Python table", emit_python_table},
    {"BEGIN GENERATED entry points", emit_entry_points},
    {"BEGIN GENERATED result subroutines", emit_result_subroutines},
};

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "--json") == 0) {
        emit_json();
        return fflush(stdout) != 0;
    }
    char *line = NULL;
    size_t capacity = 0;
    bool inside = false;
    while (getline(&line, &capacity, stdin) > 0) {
        inside = inside && !strstr(line, "END GENERATED");
        if (inside)
            continue;
        fputs(line, stdout);
        for (int i = 0; i < COUNT_OF(sections); i++) {
            if (strstr(line, sections[i].marker)) {
                sections[i].emit();
                inside = true;
            }
        }
    }
    free(line);
    if (inside)
        fprintf(stderr, "generate: a section has no END GENERATED line\n");
    return inside || fflush(stdout) != 0;
}
