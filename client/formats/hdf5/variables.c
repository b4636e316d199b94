#include "client/formats/hdf5/variables.h"

#include "client/formats/hdf5/data_set.h"
#include "client/formats/sparse.h"

#include <stdlib.h>

/* An entry's key is one of these. */
typedef enum {
    FORM_HIDDEN,
    FORM_GROUP,
    FORM_PLAIN,
    FORM_REVERSED,
    FORM_MATLAB_EMPTY,
    FORM_MATLAB_SPARSE,
    FORM_OCTAVE,
    FORM_OCTAVE_SPARSE,
} stored_form;

typedef struct {
    const source *source;
    catalog *out;
    char *whole_group; /* the last group that is one variable, and whose members are not listed */
    status result;
} listing;

static bool is_from_matlab(const source *s)
{
    return span_has_magic(s->content, "MATLAB 7.3");
}

static bool is_from_julia(const source *s)
{
    return span_has_magic(s->content, "HDF5-based Julia") ||
           span_has_magic(s->content, "Julia data file");
}

static catalog_entry describe_other(const char *type)
{
    return (catalog_entry){
        .type = span_excerpt(span_of(type)), .shape.rank = RANK_UNKNOWN, .key = FORM_PLAIN};
}

static catalog_entry describe_member(hid_t group, const char *name)
{
    scoped_id data = h5_open_object(group, name);
    return H5Iget_type(data) == H5I_DATASET ? data_set_describe(data) : describe_other("other");
}

/* The shape of these is known once they have been read. */
static catalog_entry describe_unread(const char *type, stored_form form)
{
    catalog_entry out = describe_other(type);
    out.has_numbers = true;
    out.key = form;
    return out;
}

static catalog_entry describe_matlab(hid_t object, const char *class)
{
    static const char *const numeric[] = {"double", "single", "logical", "int8",
                                          "int16",  "int32",  "int64",   "uint8",
                                          "uint16", "uint32", "uint64",  NULL};
    const bool is_group = H5Iget_type(object) == H5I_GROUP;
    double rows = 0;
    if (is_group && strcmp(class, "struct") == 0)
        return (catalog_entry){.key = FORM_GROUP};
    if (span_find(span_of(class), numeric) < 0)
        return describe_other(class);
    if (!is_group) {
        catalog_entry out = data_set_describe(object);
        shape_reverse(&out.shape);
        out.key = FORM_REVERSED;
        return h5_has_attribute(object, "MATLAB_empty") ? describe_unread(class, FORM_MATLAB_EMPTY)
                                                        : out;
    }
    if (!h5_number_attribute(object, "MATLAB_sparse", &rows) || !(rows >= 0 && rows < 0x1p62))
        return describe_other("other");
    const catalog_entry values = describe_member(object, "data");
    catalog_entry out = describe_unread("", FORM_MATLAB_SPARSE);
    snprintf(out.type.text, sizeof out.type.text, "sparse %.16s",
             values.has_numbers ? values.type.text : "f64");
    out.shape =
        (stored_shape){2, {(int64_t)rows, describe_member(object, "jc").shape.sizes[0] - 1}};
    return out;
}

/* Octave makes a group of each variable, with its type and its value. */
static catalog_entry describe_octave(hid_t group)
{
    const excerpt type = h5_text_data(group, "type");
    scoped_id value = h5_open_object(group, "value");
    if (span_begins(span_of(type.text), "sparse") && H5Iget_type(value) == H5I_GROUP)
        return describe_unread(type.text, FORM_OCTAVE_SPARSE);
    catalog_entry out = describe_member(group, "value");
    if (!out.has_numbers || strstr(type.text, "string"))
        return describe_other(type.text);
    if (h5_has_attribute(value, "OCTAVE_EMPTY_MATRIX"))
        return describe_other("empty matrix");
    shape_reverse(&out.shape);
    out.key = FORM_OCTAVE;
    return out;
}

static catalog_entry describe(const source *s, hid_t object)
{
    const H5I_type_t kind = H5Iget_type(object);
    const excerpt class = h5_text_attribute(object, "MATLAB_class");
    if (kind != H5I_GROUP && kind != H5I_DATASET)
        return (catalog_entry){.key = FORM_HIDDEN};
    if (*class.text)
        return describe_matlab(object, class.text);
    if (kind == H5I_GROUP)
        return h5_has_attribute(object, "OCTAVE_NEW_FORMAT") ? describe_octave(object)
                                                             : (catalog_entry){.key = FORM_GROUP};
    if (span_begins(span_of(h5_text_attribute(object, "NAME").text),
                    "This is a netCDF dimension but not"))
        return (catalog_entry){.key = FORM_HIDDEN};
    catalog_entry out = data_set_describe(object);
    out.key = is_from_julia(s) ? FORM_REVERSED : FORM_PLAIN;
    if (out.key == FORM_REVERSED)
        shape_reverse(&out.shape);
    return out;
}

/* MATLAB writes a struct's field as s.field, and no name of its own has a dot. */
static void replace_letter(char *text, char old, char new)
{
    for (; (text = strchr(text, old)); text++)
        *text = new;
}

static bool is_hidden(const listing *l, const char *path)
{
    const size_t length = l->whole_group ? strlen(l->whole_group) : 0;
    return (length > 0 && strncmp(path, l->whole_group, length) == 0 && path[length] == '/') ||
           (is_from_matlab(l->source) && *path == '#') ||
           (is_from_julia(l->source) &&
            (span_begins(span_of(path), "_types") || span_begins(span_of(path), "_creator")));
}

/* A group's members are visited straight after it. */
static herr_t visit(hid_t root, const char *path, const H5L_info_t *link, void *context)
{
    listing *l = context;
    if (is_hidden(l, path))
        return 0;
    scoped_id object = h5_open_object(root, path);
    if (object < 0 && link->type == H5L_TYPE_HARD) {
        l->result =
            source_fail(l->source, 0, "its HDF5 is damaged at %s: %s", path, h5_cause().text);
        return 1;
    }
    const catalog_entry entry =
        object >= 0 ? describe(l->source, object)
                    : describe_other(link->type == H5L_TYPE_SOFT ? "link that is not followed"
                                                                 : "link to another file");
    if (entry.key == FORM_HIDDEN || entry.key == FORM_GROUP)
        return 0;
    free(l->whole_group);
    l->whole_group = strdup(path);
    l->result = catalog_add(l->source, l->out, span_of(path), entry);
    if (l->result == STATUS_OK && is_from_matlab(l->source))
        replace_letter(l->out->entries[l->out->count - 1].name, '/', '.');
    return l->result != STATUS_OK;
}

static status refuse_file(const source *s)
{
    return source_fail(s, 0, "cannot open it as HDF5: %s", h5_cause().text);
}

status variables_list(const source *s, catalog *out)
{
    listing l = {s, out, NULL, STATUS_OK};
    out->item = is_from_matlab(s) ? "variable" : "data set";
    scoped_id file = h5_open_file(s->path);
    if (file < 0 || H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, visit, &l) < 0)
        l.result = refuse_file(s);
    free(l.whole_group);
    return l.result;
}

static status read_member(const source *s, hid_t group, const char *name, bool is_reversed,
                          matrix *m)
{
    scoped_id data = h5_open_object(group, name);
    m->name = s->name;
    if (H5Iget_type(data) != H5I_DATASET)
        return source_fail(s, 0, "it is damaged: the variable lacks its \"%s\"", name);
    return data_set_read(s, data, is_reversed, m);
}

static int64_t size_at(const matrix *sizes, int64_t index)
{
    double size = -1;
    if (index < matrix_count(sizes))
        matrix_decode(sizes, index, 1, 1, &size);
    return size >= 0 && size < 0x1p62 ? (int64_t)size : -1;
}

/* MATLAB stores an empty matrix's sizes in place of its values. */
static status read_empty(const source *s, hid_t data, matrix *m)
{
    matrix sizes = {.name = s->name};
    status result = data_set_read(s, data, false, &sizes);
    const stored_shape shape = {(int)min64(matrix_count(&sizes), KEPT_SIZES),
                                {result == STATUS_OK ? size_at(&sizes, 0) : 0,
                                 result == STATUS_OK ? size_at(&sizes, 1) : 0}};
    matrix_release(&sizes);
    m->encoding = encoding_of(TYPE_F64);
    if (result == STATUS_OK)
        result = shape_apply(s, &shape, m);
    if (result == STATUS_OK && m->rows > 0 && m->cols > 0)
        return source_fail(s, 0, "it is damaged: an empty matrix has the shape %s",
                           format_shape(m).text);
    return result == STATUS_OK ? matrix_allocate(m, s->error) : result;
}

/* MATLAB leaves out the indices and the values of a matrix that has only zeros. */
static status read_sparse(const source *s, hid_t group, const char *const names[3], int64_t rows,
                          matrix *m)
{
    matrix arrays[3] = {
        {0}, {.encoding = encoding_of(TYPE_F64)}, {.encoding = encoding_of(TYPE_F64)}};
    status result = STATUS_OK;
    for (int i = 0; i < COUNT_OF(arrays) && result == STATUS_OK; i++)
        if (i == 0 || H5Lexists(group, names[i], H5P_DEFAULT) > 0)
            result = read_member(s, group, names[i], false, &arrays[i]);
    if (result == STATUS_OK)
        result = shape_apply(s, &(stored_shape){2, {rows, matrix_count(&arrays[0]) - 1}}, m);
    if (result == STATUS_OK)
        result = sparse_allocate(s, arrays[2].encoding, m);
    if (result == STATUS_OK)
        result = sparse_fill_compressed(
            s, &(compressed_arrays){false, 1, 1, &arrays[0], &arrays[1], &arrays[2], NULL}, m);
    for (int i = 0; i < COUNT_OF(arrays); i++)
        matrix_release(&arrays[i]);
    return result;
}

static status read_octave_sparse(const source *s, hid_t group, matrix *m)
{
    scoped_id value = h5_open_object(group, "value");
    matrix rows = {0};
    status result = read_member(s, value, "nr", false, &rows);
    if (result == STATUS_OK)
        result = read_sparse(s, value, (const char *const[]){"cidx", "ridx", "data"},
                             size_at(&rows, 0), m);
    matrix_release(&rows);
    return result;
}

status variables_read(const source *s, const catalog_entry *entry, matrix *m)
{
    scoped_id file = h5_open_file(s->path);
    char *path = file < 0 ? NULL : strdup(entry->name);
    if (!path)
        return refuse_file(s);
    if (is_from_matlab(s))
        replace_letter(path, '.', '/');
    scoped_id object = h5_open_object(file, path);
    free(path);
    if (object < 0)
        return refuse_file(s);
    if (entry->key == FORM_MATLAB_EMPTY)
        return read_empty(s, object, m);
    if (entry->key == FORM_MATLAB_SPARSE)
        return read_sparse(s, object, (const char *const[]){"jc", "ir", "data"},
                           entry->shape.sizes[0], m);
    if (entry->key == FORM_OCTAVE_SPARSE)
        return read_octave_sparse(s, object, m);
    if (entry->key == FORM_OCTAVE)
        return read_member(s, object, "value", true, m);
    return data_set_read(s, object, entry->key == FORM_REVERSED, m);
}
