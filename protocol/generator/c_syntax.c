#include "protocol/generator/c_syntax.h"

#include <stdarg.h>
#include <stdio.h>

enum { LINE_COLUMNS = 100 };

const char *c_type_constant(element_type type)
{
    static const char *const constants[] = {"TYPE_F32", "TYPE_F64", "TYPE_C64", "TYPE_C128"};
    return constants[type];
}

bool c_scalar_by_value(const arg_spec *arg, element_type type)
{
    return arg->kind == ARG_REAL_SCALAR || !type_is_complex(type);
}

const char *c_type_of(const family_spec *family, const arg_spec *arg, element_type type)
{
    if (arg->kind == ARG_CHOICE)
        return arg->choices->c_type;
    if (arg->kind != ARG_ARRAY && !arg_is_scalar(arg))
        return "int64_t ";
    if (arg->kind == ARG_ARRAY) {
        const array_spec *array = &family->arrays[arg->index];
        const element_type held =
            array->content == HOLDS_QUATERNIONS ? type : array_type(array, type);
        const char *input = held == TYPE_F32   ? "const float *"
                            : held == TYPE_F64 ? "const double *"
                            : held == TYPE_I64 ? "const int64_t *"
                                               : "const void *";
        return input + (array->role == ROLE_INPUT ? 0 : sizeof "const " - 1);
    }
    if (!c_scalar_by_value(arg, type))
        return "const void *";
    return type_is_single(type) ? "float " : "double ";
}

c_list c_list_open(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const int columns = vprintf(format, values);
    va_end(values);
    return (c_list){columns, columns};
}

void c_list_add(c_list *list, const char *format, ...)
{
    char item[2 * LINE_COLUMNS];
    va_list values;
    va_start(values, format);
    const int columns = vsnprintf(item, sizeof item, format, values);
    va_end(values);
    if (list->column > list->indent) {
        if (list->column + columns + 4 > LINE_COLUMNS)
            list->column = printf(",\n%*s", list->indent, "") - 2;
        else
            list->column += printf(", ");
    }
    list->column += printf("%s", item);
}

void for_each_routine(void (*emit)(const family_spec *family, element_type type))
{
    for (int f = 0; f < FAMILY_COUNT; f++)
        for (int t = 0; t < PRECISION_COUNT; t++)
            if (families[f].names[t])
                emit(&families[f], (element_type)t);
}
