/* Fuzzes the file readers. The first byte chooses the file's name and the flags, and the rest is
 * its content. A matrix that is read must be readable to its last element, and must read back the
 * same after it is written as text. */
#include "client/formats/input.h"
#include "client/formats/mat_layout.h"
#include "client/formats/text.h"
#include "tests/fuzz/foreign_formats.h"
#include "tests/fuzz/fuzz.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_ELEMENTS = 4096 };

__attribute__((format(printf, 1, 2))) static void ignore(const char *format, ...)
{
    (void)format;
}

static reporter nobody = {.note = ignore};

static bool parse(inputs *in, loaded_file file, const file_flags *flags)
{
    failure error = {0};
    file.source.reporter = &nobody;
    file.source.error = &error;
    /* A sparse matrix or a range of a few bytes must not use up the machine's memory. */
    file.source.memory_bytes = MIB;
    *in = (inputs){.count = 1};
    const bool is_read = inputs_parse(in, &file, flags) == STATUS_OK;
    assert(is_read || *error.message);
    return is_read;
}

static void check_round_trip(const matrix *m)
{
    char *text = NULL;
    size_t bytes = 0;
    FILE *stream = open_memstream(&text, &bytes);
    text_write(stream, m, ',', &nobody);
    fclose(stream);
    inputs again;
    const bool is_read =
        parse(&again, (loaded_file){.source = {"b", {text, text + bytes}}}, &(file_flags){0});
    assert(is_read && again.matrices[0].rows == m->rows && again.matrices[0].cols == m->cols);
    for (int64_t i = 0; i < matrix_count(m) * matrix_parts(m); i++) {
        const int64_t at = i / matrix_parts(m);
        const int part = (int)(i % matrix_parts(m));
        const double first = matrix_get(m, at / m->cols, at % m->cols, part);
        const double second = matrix_get(again.matrices, at / m->cols, at % m->cols, part);
        assert(isnan(first) ? isnan(second)
                            : first == (type_is_single(matrix_type(m)) ? (float)second : second));
    }
    inputs_release(&again);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const file_flags choices[] = {{0},
                                         {"2x3", "f32", "col"},
                                         {.decimal = "comma", .row_names = "yes"},
                                         {.delimiter = "space", .skip_lines = "1"},
                                         {.missing = "nan"},
                                         {.columns = {"2-,x,1"}},
                                         {.columns = {"2"}, .missing = "nan"},
                                         {.delimiter = "auto"}};
    if (size == 0)
        return 0;
    const char *start = (const char *)data + 1;
    const span content = {start, start + size - 1};
    loaded_file file = {.source = {"a", content}, .variable = data[0] & 8 ? "x" : NULL};
    snprintf(file.file_name, sizeof file.file_name, "%s",
             data[0] & 16   ? "a.fbin"
             : data[0] & 32 ? "a.mat"
                            : "a");
    /* matio is not ours to fuzz, but finding a MATLAB file's variables is. */
    if (mat_layout_version_5(content) == MAT_WHOLE)
        assert(mat_layout_compressed(content, data[0] / 64).end <= content.end ||
               span_bytes(mat_layout_compressed(content, data[0] / 64)) == 0);
    if (mat_layout_version_5(content) != MAT_NONE || mat_layout_version_4(content) == MAT_WHOLE ||
        mentions_foreign_format(content))
        return 0;
    inputs in;
    const matrix *m = in.matrices;
    if (parse(&in, file, &choices[data[0] % COUNT_OF(choices)]) && !m->layers &&
        matrix_count(m) > 0 && matrix_count(m) <= MOST_ELEMENTS)
        check_round_trip(m);
    inputs_release(&in);
    return 0;
}
