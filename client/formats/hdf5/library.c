#include "client/formats/hdf5/library.h"

enum { LONGEST_TEXT_BYTES = 256 };

void h5_close(const hid_t *id)
{
    if (*id > 0)
        H5Idec_ref(*id);
}

/* Closing the options would clear the cause of a failure, so they are kept. */
static hid_t file_options(void)
{
    static hid_t options;
    if (!options) {
        H5dont_atexit(); /* After a failed write, libhdf5's own clean-up crashes. */
        H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
        options = H5Pcreate(H5P_FILE_ACCESS);
        H5Pset_file_locking(options, true, true); /* Many clusters' file systems have no locks. */
    }
    return options;
}

hid_t h5_open_file(const char *path)
{
    const hid_t options = file_options();
    return H5Fopen(path, H5F_ACC_RDONLY, options);
}

hid_t h5_create_file(const char *path)
{
    const hid_t options = file_options();
    return H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, options);
}

/* The signature is libhdf5's. */
static herr_t refuse_link(const char *file, const char *group, const char *other_file,
                          const char *object, unsigned *flags, hid_t options, void *context)
{
    (void)file, (void)group, (void)other_file, (void)object, (void)flags, (void)options,
        (void)context;
    return -1;
}

hid_t h5_open_object(hid_t parent, const char *name)
{
    static hid_t options;
    if (!options) {
        options = H5Pcreate(H5P_LINK_ACCESS);
        H5Pset_elink_cb(options, refuse_link, NULL);
    }
    return H5Oopen(parent, name, options);
}

/* A missing filter first shows as a missing folder of plug-ins, which says less. */
static herr_t keep_innermost(unsigned depth, const H5E_error2_t *error, void *message)
{
    h5_message *out = message;
    if (error->desc && (depth == 0 || strstr(error->desc, "required filter")))
        snprintf(out->text, sizeof out->text, "%s", error->desc);
    return 0;
}

h5_message h5_cause(void)
{
    h5_message out = {"libhdf5 gives no cause"};
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &out);
    return out;
}

hid_t h5_memory_type(encoding e, const char *real_name, const char *imaginary_name)
{
    const size_t bytes = (size_t)e.bytes;
    if (e.kind == 'f')
        return H5Tcopy(bytes == sizeof(float) ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE);
    if (e.kind == 'c') {
        const hid_t pair = H5Tcreate(H5T_COMPOUND, bytes);
        const hid_t part = bytes == 2 * sizeof(float) ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
        H5Tinsert(pair, real_name, 0, part);
        H5Tinsert(pair, imaginary_name, bytes / 2, part);
        return pair;
    }
    const hid_t type = H5Tcopy(bytes == 1   ? H5T_NATIVE_INT8
                               : bytes == 2 ? H5T_NATIVE_INT16
                               : bytes == 4 ? H5T_NATIVE_INT32
                                            : H5T_NATIVE_INT64);
    H5Tset_sign(type, e.kind == 'i' ? H5T_SGN_2 : H5T_SGN_NONE);
    return type;
}

bool h5_has_attribute(hid_t object, const char *name)
{
    return H5Aexists(object, name) > 0;
}

bool h5_number_attribute(hid_t object, const char *name, double *out)
{
    if (!h5_has_attribute(object, name))
        return false;
    scoped_id attribute = H5Aopen(object, name, H5P_DEFAULT);
    scoped_id space = H5Aget_space(attribute);
    return H5Sget_simple_extent_npoints(space) == 1 &&
           H5Aread(attribute, H5T_NATIVE_DOUBLE, out) >= 0;
}

static bool is_short_text(hid_t type, hid_t space)
{
    return H5Tget_class(type) == H5T_STRING && H5Tis_variable_str(type) == 0 &&
           H5Tget_size(type) < LONGEST_TEXT_BYTES && H5Sget_simple_extent_npoints(space) == 1;
}

excerpt h5_text_attribute(hid_t object, const char *name)
{
    char text[LONGEST_TEXT_BYTES] = "";
    if (!h5_has_attribute(object, name))
        return (excerpt){""};
    scoped_id attribute = H5Aopen(object, name, H5P_DEFAULT);
    scoped_id type = H5Aget_type(attribute);
    scoped_id space = H5Aget_space(attribute);
    char *allocated = NULL;
    if (is_short_text(type, space))
        H5Aread(attribute, type, text);
    else if (H5Tis_variable_str(type) > 0 && H5Sget_simple_extent_npoints(space) == 1 &&
             H5Aread(attribute, type, &allocated) >= 0 && allocated)
        snprintf(text, sizeof text, "%s", allocated);
    H5free_memory(allocated);
    return span_excerpt(span_of(text));
}

bool h5_is_in_other_files(hid_t data)
{
    scoped_id layout = H5Dget_create_plist(data);
    return H5Pget_external_count(layout) != 0 || H5Pget_layout(layout) == H5D_VIRTUAL;
}

excerpt h5_text_data(hid_t parent, const char *name)
{
    char text[LONGEST_TEXT_BYTES] = "";
    scoped_id data = h5_open_object(parent, name);
    if (data < 0 || h5_is_in_other_files(data))
        return (excerpt){""};
    scoped_id type = H5Dget_type(data);
    scoped_id space = H5Dget_space(data);
    if (is_short_text(type, space))
        H5Dread(data, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, text);
    return span_excerpt(span_of(text));
}
