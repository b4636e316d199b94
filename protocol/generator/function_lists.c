#include "protocol/generator/function_lists.h"

#include "protocol/call/functions.h"
#include "protocol/call/routines.h"

#include <stdio.h>

static void emit_enum(const choice_spec *choices, const char *prefix, const char *name)
{
    printf("typedef enum {\n");
    for (int i = 0; choices->words[i]; i++) {
        printf("    %s", prefix);
        for (const char *letter = choices->words[i]; *letter; letter++)
            putchar((int)upper_case(*letter));
        printf(" = %d%s\n", choices->first + i, choices->words[i + 1] ? "," : "");
    }
    printf("} %s;\n", name);
}

void emit_function_constants(void)
{
    emit_enum(&map_functions, "GPUBLAS_MAP_", "gpublas_function");
    printf("\n");
    emit_enum(&reductions, "GPUBLAS_REDUCE_", "gpublas_reduction");
}

static unsigned shown_traits(int function)
{
    return map_traits((map_function)function) & (ON_ALL | IS_BINARY | GIVES_BOOL);
}

static bool is_first_of_its_kind(int function)
{
    for (int earlier = 0; earlier < function; earlier++)
        if (shown_traits(earlier) == shown_traits(function))
            return false;
    return true;
}

static void emit_row(unsigned traits)
{
    static const char *const kinds[] = {"booleans", "integers", "reals", "complex numbers"};
    printf("|");
    for (int i = 0; map_functions.words[i]; i++)
        if (shown_traits(i) == traits)
            printf(" `%s`", map_functions.words[i]);
    const char *separator = traits & IS_BINARY ? " | a, b | " : " | a | ";
    for (int kind = 0; kind < COUNT_OF(kinds); kind++) {
        if (traits & (unsigned)ON_BOOL << kind) {
            printf("%s%s", separator, kinds[kind]);
            separator = ", ";
        }
    }
    printf(" | %s |\n", traits & GIVES_BOOL ? "booleans" : "the same");
}

void emit_function_table(void)
{
    printf("| functions | inputs | of | results |\n| --- | --- | --- | --- |\n");
    for (int i = 0; map_functions.words[i]; i++)
        if (is_first_of_its_kind(i))
            emit_row(shown_traits(i));
}

static void emit_python_row(const choice_spec *choices, int index, unsigned traits)
{
    static const struct {
        element_type type;
        char letter;
    } types[] = {{TYPE_BOOL, '?'}, {TYPE_I8, 'b'},  {TYPE_I16, 'h'}, {TYPE_I32, 'i'},
                 {TYPE_I64, 'l'},  {TYPE_U8, 'B'},  {TYPE_U16, 'H'}, {TYPE_U32, 'I'},
                 {TYPE_U64, 'L'},  {TYPE_F32, 'f'}, {TYPE_F64, 'd'}, {TYPE_C64, 'F'},
                 {TYPE_C128, 'D'}};
    printf("    \"%s\": (%d, \"", choices->words[index], choices->first + index);
    for (int i = 0; i < COUNT_OF(types); i++) {
        int result = 0;
        while (types[result].type != traits_result_type(traits, types[i].type))
            result++;
        putchar(traits_allow(traits, types[i].type) ? types[result].letter : '-');
    }
    printf("\"),\n");
}

void emit_python_functions(void)
{
    for (int i = 0; map_functions.words[i]; i++)
        emit_python_row(&map_functions, i, map_traits((map_function)i));
    for (int i = 0; reductions.words[i]; i++)
        emit_python_row(&reductions, i, reduction_traits((reduction)i));
}
