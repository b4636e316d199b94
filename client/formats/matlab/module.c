/* The module for MATLAB's files. It writes version 5, which Octave and SciPy read too, unless a
 * matrix needs version 7.3. */
#include "client/formats/container.h"
#include "client/formats/matlab/library.h"
#include "client/formats/matlab/read.h"

#include <errno.h>
#include <sys/stat.h>

enum { FILE_HEADER_BYTES = 128, TAG_BYTES = 8, FLAGS_AND_SIZES_BYTES = 32, SMALL_BYTES = 4 };

static int64_t element_bytes(int64_t content_bytes)
{
    return TAG_BYTES + (content_bytes + TAG_BYTES - 1) / TAG_BYTES * TAG_BYTES;
}

static int64_t version_5_bytes(const output_member *each)
{
    const int64_t name_bytes = (int64_t)strlen(each->name), parts = matrix_parts(each->values);
    return TAG_BYTES + FLAGS_AND_SIZES_BYTES +
           element_bytes(name_bytes > SMALL_BYTES ? name_bytes : 0) +
           parts * element_bytes(matrix_bytes(each->values) / parts);
}

static status cannot_write(const write_target *to)
{
    return fail(to->error, STATUS_SYSTEM, "cannot write %s: %s", to->name,
                errno               ? strerror(errno)
                : matio_complaint() ? matio_complaint()
                                    : "matio failed");
}

/* Gives the values by columns, with any imaginary parts after all the real ones. */
static status arrange(const matrix *from, matrix *out, failure *error)
{
    const element_type real = type_real(matrix_type(from));
    *out = *from;
    out->mapping = NULL;
    if (matrix_parts(from) == 1)
        return matrix_convert(out, real, false, error);
    out->cols *= 2;
    out->row_major = false;
    out->encoding = encoding_of(real);
    if (matrix_allocate(out, error) != STATUS_OK)
        return error->code;
    for (int64_t col = 0; col < out->cols; col++)
        for (int64_t row = 0; row < out->rows; row++)
            matrix_set(out, row, col,
                       (double[]){matrix_get(from, row, col % from->cols, col >= from->cols)});
    return STATUS_OK;
}

static status write_variable(const write_target *to, mat_t *file, const output_member *each)
{
    const matrix *m = each->values;
    const bool is_single = type_is_single(matrix_type(m)), is_complex = matrix_parts(m) == 2;
    matrix arranged;
    if (arrange(m, &arranged, to->error) != STATUS_OK)
        return to->error->code;
    mat_complex_split_t parts = {arranged.data, arranged.data + matrix_bytes(&arranged) / 2};
    errno = 0;
    matvar_t *v = Mat_VarCreate(each->name, is_single ? MAT_C_SINGLE : MAT_C_DOUBLE,
                                is_single ? MAT_T_SINGLE : MAT_T_DOUBLE, 2,
                                (size_t[]){(size_t)m->rows, (size_t)m->cols},
                                is_complex ? &parts : (void *)arranged.data,
                                MAT_F_DONT_COPY_DATA | (is_complex ? MAT_F_COMPLEX : 0));
    const status result =
        v && Mat_VarWrite(file, v, MAT_COMPRESSION_NONE) == 0 ? STATUS_OK : cannot_write(to);
    Mat_VarFree(v);
    matrix_release(&arranged);
    return result;
}

/* In version 5, matio does not notice that the disk is full, so the file's size is checked. */
static status write_file(const write_target *to, const output_member *matrices, int count)
{
    int64_t bytes = FILE_HEADER_BYTES, longest_bytes = 0;
    for (int i = 0; i < count; i++) {
        const matrix *m = matrices[i].values;
        bytes += version_5_bytes(&matrices[i]);
        longest_bytes =
            max64(longest_bytes, max64(version_5_bytes(&matrices[i]), max64(m->rows, m->cols)));
    }
    const bool is_version_5 = longest_bytes <= INT32_MAX;
    matio_begin();
    mat_t *file = Mat_CreateVer(to->path, NULL, is_version_5 ? MAT_FT_MAT5 : MAT_FT_MAT73);
    if (!file)
        return cannot_write(to);
    status result = STATUS_OK;
    for (int i = 0; i < count && result == STATUS_OK; i++)
        result = write_variable(to, file, &matrices[i]);
    struct stat written;
    const bool is_whole = Mat_Close(file) == 0 && !matio_complaint() &&
                          stat(to->path, &written) == 0 &&
                          (!is_version_5 || written.st_size == bytes);
    return result != STATUS_OK || is_whole ? result : cannot_write(to);
}

const format_module gpublas_format_module = {
    .release = GPUBLAS_RELEASE,
    .container = {
        .needs_path = true, .list = matlab_list, .read = matlab_read, .write = write_file}};
