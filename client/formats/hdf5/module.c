/* The module for HDF5, which also holds NetCDF-4 and MATLAB's version 7.3. It writes each matrix as
 * h5py would: row by row, and with a complex number's parts named r and i. */
#include "client/formats/container.h"
#include "client/formats/hdf5/library.h"
#include "client/formats/hdf5/variables.h"

#include <errno.h>

static status cannot_write(const write_target *to)
{
    const int cause = errno;
    const h5_message message = h5_cause();
    return fail(to->error, STATUS_SYSTEM, "cannot write %s: %s", to->name,
                strstr(message.text, "errno") ? strerror(cause) : message.text);
}

static status write_rows(const write_target *to, hid_t file, const char *name, const matrix *m)
{
    const bool is_quaternion = m->encoding.kind == 'q';
    const hsize_t sizes[] = {(hsize_t)m->rows, (hsize_t)m->cols, 4};
    scoped_id type = h5_memory_type(
        is_quaternion ? encoding_of(type_real(matrix_type(m))) : m->encoding, "r", "i");
    scoped_id space = H5Screate_simple(is_quaternion ? 3 : m->dimensions, sizes, NULL);
    scoped_id link = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(link, true);
    H5Pset_char_encoding(link, H5T_CSET_UTF8);
    scoped_id data = H5Dcreate2(file, name, type, space, link, H5P_DEFAULT, H5P_DEFAULT);
    if (data < 0 || H5Dwrite(data, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, m->data) < 0 ||
        H5Dflush(data) < 0)
        return cannot_write(to);
    return STATUS_OK;
}

static status write_file(const write_target *to, const output_member *matrices, int count)
{
    const hid_t file = h5_create_file(to->path);
    status result = file < 0 ? cannot_write(to) : STATUS_OK;
    for (int i = 0; i < count && result == STATUS_OK; i++) {
        matrix by_rows = *matrices[i].values;
        by_rows.mapping = NULL;
        result = matrix_convert(&by_rows, matrix_type(&by_rows), true, to->error);
        if (result == STATUS_OK)
            result = write_rows(to, file, matrices[i].name, &by_rows);
        matrix_release(&by_rows);
    }
    if (file >= 0 && H5Fclose(file) < 0 && result == STATUS_OK)
        return cannot_write(to);
    return result;
}

const format_module gpublas_format_module = {
    .release = GPUBLAS_RELEASE,
    .container = {
        .needs_path = true, .list = variables_list, .read = variables_read, .write = write_file}};
