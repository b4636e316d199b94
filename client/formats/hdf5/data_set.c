#include "client/formats/hdf5/data_set.h"

#include <inttypes.h>
#include <math.h>

/* These are the names that h5py, MATLAB, Octave, Julia and others give to a complex number's parts.
 */
static const char *const part_names[][2] = {
    {"r", "i"}, {"real", "imag"}, {"re", "im"}, {"Re", "Im"}};

static const char *const *complex_names(hid_t type)
{
    for (int i = 0; i < COUNT_OF(part_names) && H5Tget_nmembers(type) == 2; i++)
        if (H5Tget_member_index(type, part_names[i][0]) >= 0 &&
            H5Tget_member_index(type, part_names[i][1]) >= 0)
            return part_names[i];
    return NULL;
}

static bool is_number_class(H5T_class_t kind)
{
    return kind == H5T_FLOAT || kind == H5T_INTEGER;
}

/* Gives the nearest native encoding, or one of kind 0 if the elements are not numbers. */
static encoding encoding_for(hid_t type)
{
    const H5T_class_t kind = H5Tget_class(type);
    const int bytes = (int)H5Tget_size(type);
    if (kind == H5T_INTEGER && (bytes == 1 || bytes == 2 || bytes == 4 || bytes == 8))
        return (encoding){H5Tget_sign(type) == H5T_SGN_NONE ? 'u' : 'i', bytes, false};
    if (is_number_class(kind))
        return encoding_of(kind == H5T_FLOAT && bytes <= 4 ? TYPE_F32 : TYPE_F64);
    if (kind == H5T_COMPOUND && complex_names(type) &&
        is_number_class(H5Tget_member_class(type, 0)) &&
        is_number_class(H5Tget_member_class(type, 1)))
        return encoding_of(H5Tget_member_class(type, 0) == H5T_FLOAT && bytes <= 8 ? TYPE_C64
                                                                                   : TYPE_C128);
    if (kind == H5T_ENUM && bytes == 1 && H5Tget_nmembers(type) == 2 &&
        H5Tget_member_index(type, "FALSE") == 0 && H5Tget_member_index(type, "TRUE") == 1)
        return (encoding){'b', 1, false};
    return (encoding){0};
}

static excerpt describe_type(hid_t type)
{
    const H5T_class_t kind = H5Tget_class(type);
    if (kind == H5T_FLOAT)
        return catalog_type((encoding){'f', (int)H5Tget_size(type), false}, false);
    if (encoding_for(type).kind)
        return catalog_type(encoding_for(type), false);
    return span_excerpt(span_of(kind == H5T_STRING      ? "string"
                                : kind == H5T_COMPOUND  ? "records"
                                : kind == H5T_ENUM      ? "enumeration"
                                : kind == H5T_REFERENCE ? "reference"
                                                        : "other"));
}

catalog_entry data_set_describe(hid_t data)
{
    /* Even asking for a virtual data set's shape may open the other files. */
    if (h5_is_in_other_files(data))
        return (catalog_entry){.type = {"data in other files"}, .shape.rank = RANK_UNKNOWN};
    scoped_id type = H5Dget_type(data);
    scoped_id space = H5Dget_space(data);
    hsize_t sizes[H5S_MAX_RANK] = {0};
    catalog_entry out = {.type = describe_type(type), .has_numbers = encoding_for(type).kind != 0};
    out.shape.rank = H5Sget_simple_extent_dims(space, sizes, NULL);
    for (int i = 0; i < KEPT_SIZES; i++)
        out.shape.sizes[i] = (int64_t)sizes[i];
    if (out.shape.rank < 0 || H5Sget_simple_extent_type(space) == H5S_NULL)
        return (catalog_entry){.type = {"empty"}, .shape.rank = RANK_UNKNOWN};
    return out;
}

void shape_reverse(stored_shape *shape)
{
    const stored_shape old = *shape;
    for (int i = 0; i < old.rank && old.rank <= KEPT_SIZES; i++)
        shape->sizes[i] = old.sizes[old.rank - 1 - i];
}

static status read_values(const source *s, hid_t data, hid_t type, matrix *m)
{
    const char *const *names = m->encoding.kind == 'c' ? complex_names(type) : part_names[0];
    scoped_id native =
        m->encoding.kind == 'b' ? H5Tcopy(type) : h5_memory_type(m->encoding, names[0], names[1]);
    const haddr_t offset = H5Dget_offset(data);
    const int64_t bytes = matrix_bytes(m), file_bytes = (int64_t)span_bytes(s->content);
    const bool is_stored_plainly =
        bytes <= file_bytes && H5Dget_storage_size(data) == (hsize_t)bytes;
    if (is_stored_plainly && offset <= (haddr_t)(file_bytes - bytes) &&
        H5Tequal(type, native) > 0) {
        m->data = (char *)s->content.start + offset;
        return STATUS_OK;
    }
    /* A data set that is no larger than its file has not been expanded. */
    if ((bytes <= file_bytes ? matrix_allocate(m, s->error) : source_allocate_expanded(s, m)) !=
        STATUS_OK)
        return s->error->code;
    if (bytes > 0 && H5Dread(data, native, H5S_ALL, H5S_ALL, H5P_DEFAULT, m->data) < 0)
        return source_fail(s, 0, "cannot read its values: %s", h5_cause().text);
    return STATUS_OK;
}

/* NetCDF's conventions let a file keep scaled integers, and a special value for missing data. */
typedef struct {
    double scale, offset, fill, missing;
} packing;

static int64_t unpack(const matrix *from, const packing *p, const matrix *to)
{
    int64_t missing = 0;
    for (int64_t i = 0; i < matrix_count(from); i++) {
        double value;
        matrix_decode(from, i, 1, 1, &value);
        const bool is_missing = value == p->fill || value == p->missing;
        value = is_missing ? NAN : value * p->scale + p->offset;
        matrix_set(to, to->row_major ? i / to->cols : i % to->rows,
                   to->row_major ? i % to->cols : i / to->rows, &value);
        missing += is_missing;
    }
    return missing;
}

/* With no attribute for it, NetCDF still marks unwritten values, except in bytes. */
static double default_fill(hid_t data, const matrix *m)
{
    double fill = NAN;
    H5D_fill_value_t kind;
    if (m->encoding.bytes == 1 || H5Aexists_by_name(data, "/", "_NCProperties", H5P_DEFAULT) <= 0)
        return NAN;
    scoped_id layout = H5Dget_create_plist(data);
    if (H5Pfill_value_defined(layout, &kind) >= 0 && kind == H5D_FILL_VALUE_USER_DEFINED)
        H5Pget_fill_value(layout, H5T_NATIVE_DOUBLE, &fill);
    return fill;
}

static status apply_packing(const source *s, hid_t data, matrix *m)
{
    packing p = {1, 0, default_fill(data, m), NAN};
    h5_number_attribute(data, "scale_factor", &p.scale);
    h5_number_attribute(data, "add_offset", &p.offset);
    h5_number_attribute(data, "_FillValue", &p.fill);
    h5_number_attribute(data, "missing_value", &p.missing);
    const bool is_scaled = p.scale != 1 || p.offset != 0;
    if ((!is_scaled && isnan(p.fill) && isnan(p.missing)) || matrix_parts(m) > 1 || m->layers)
        return STATUS_OK;
    matrix unpacked = *m;
    unpacked.encoding = encoding_of(matrix_type(m));
    if (matrix_allocate(&unpacked, s->error) != STATUS_OK)
        return s->error->code;
    const int64_t missing = unpack(m, &p, &unpacked);
    matrix_release(m);
    *m = unpacked;
    if (is_scaled)
        s->reporter->note("%s: applied its scale_factor, %g, and its add_offset, %g", s->name,
                          p.scale, p.offset);
    if (missing > 0)
        s->reporter->note("%s: took the %" PRId64 " values that it marks as missing as NaN",
                          s->name, missing);
    return STATUS_OK;
}

status data_set_read(const source *s, hid_t data, bool is_reversed, matrix *m)
{
    catalog_entry about = data_set_describe(data);
    if (!about.has_numbers)
        return source_fail(s, 0, "it is damaged: a data set that should hold numbers does not");
    scoped_id type = H5Dget_type(data);
    if (is_reversed)
        shape_reverse(&about.shape);
    m->encoding = encoding_for(type);
    m->row_major = !is_reversed;
    if (shape_apply(s, &about.shape, m) != STATUS_OK || read_values(s, data, type, m) != STATUS_OK)
        return s->error->code;
    if (H5Tget_class(type) == H5T_FLOAT && H5Tget_size(type) > sizeof(double))
        s->reporter->note("%s: its long doubles are rounded to f64", s->name);
    return apply_packing(s, data, m);
}
