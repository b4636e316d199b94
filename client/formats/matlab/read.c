#include "client/formats/matlab/read.h"

#include "client/formats/mat_layout.h"
#include "client/formats/matlab/library.h"
#include "client/formats/sparse.h"

#include <zlib.h>

enum { MOST_NAME_BYTES = 1024, MOST_DEPTH = 16 };

static status check_complaints(const source *s)
{
    return matio_complaint()
               ? source_fail(s, 0, "its MATLAB data are damaged: %s", matio_complaint())
               : STATUS_OK;
}

/* Gives the encoding of one part of an element, or one of kind 0 if there are no numbers. */
static encoding encoding_for(enum matio_types type)
{
    static const char kinds[] = {
        [MAT_T_INT8] = 'i',   [MAT_T_UINT8] = 'u',  [MAT_T_INT16] = 'i', [MAT_T_UINT16] = 'u',
        [MAT_T_INT32] = 'i',  [MAT_T_UINT32] = 'u', [MAT_T_INT64] = 'i', [MAT_T_UINT64] = 'u',
        [MAT_T_SINGLE] = 'f', [MAT_T_DOUBLE] = 'f'};
    const bool is_number = (unsigned)type < sizeof kinds && kinds[type];
    return is_number ? (encoding){kinds[type], (int)Mat_SizeOf(type), false} : (encoding){0};
}

/* MATLAB may store doubles as small integers, so only the class tells the type. */
static encoding part_encoding(const matvar_t *v)
{
    static const enum matio_types types[] = {
        [MAT_C_SPARSE] = MAT_T_DOUBLE, [MAT_C_DOUBLE] = MAT_T_DOUBLE, [MAT_C_SINGLE] = MAT_T_SINGLE,
        [MAT_C_INT8] = MAT_T_INT8,     [MAT_C_UINT8] = MAT_T_UINT8,   [MAT_C_INT16] = MAT_T_INT16,
        [MAT_C_UINT16] = MAT_T_UINT16, [MAT_C_INT32] = MAT_T_INT32,   [MAT_C_UINT32] = MAT_T_UINT32,
        [MAT_C_INT64] = MAT_T_INT64,   [MAT_C_UINT64] = MAT_T_UINT64};
    return encoding_for((unsigned)v->class_type < COUNT_OF(types) ? types[v->class_type]
                                                                  : MAT_T_UNKNOWN);
}

static encoding element_encoding(const matvar_t *v)
{
    const encoding part = part_encoding(v);
    if (v->isComplex && part.kind)
        return encoding_of(v->class_type == MAT_C_SINGLE ? TYPE_C64 : TYPE_C128);
    return v->isLogical && part.bytes == 1 ? (encoding){'b', 1, false} : part;
}

static catalog_entry describe(const matvar_t *v, int64_t key)
{
    const encoding e = element_encoding(v);
    const char *other = v->class_type == MAT_C_CHAR     ? "char"
                        : v->class_type == MAT_C_CELL   ? "cell"
                        : v->class_type == MAT_C_STRUCT ? "struct"
                                                        : "object";
    catalog_entry out = {.type = e.kind ? catalog_type(e, v->class_type == MAT_C_SPARSE)
                                        : span_excerpt(span_of(other)),
                         .shape.rank = v->dims && v->rank > 0 ? v->rank : RANK_UNKNOWN,
                         .key = key};
    out.has_numbers = e.kind && out.shape.rank != RANK_UNKNOWN;
    for (int i = 0; i < out.shape.rank && i < KEPT_SIZES; i++)
        out.shape.sizes[i] = (int64_t)v->dims[i];
    return out;
}

static size_t field_count(matvar_t *v)
{
    const bool is_single = v->class_type == MAT_C_STRUCT && v->data && v->rank == 2 && v->dims &&
                           v->dims[0] == 1 && v->dims[1] == 1;
    return is_single ? Mat_VarGetNumberOfFields(v) : 0;
}

/* Goes through the variable's fields depth first. A struct that is nested too deep is one entry. */
static status add_variable(const source *s, matvar_t *variable, int64_t key, catalog *out)
{
    struct {
        matvar_t *variable;
        size_t next_field, name_bytes;
    } path[MOST_DEPTH] = {{variable, 0, strlen(variable->name)}};
    char name[MOST_NAME_BYTES];
    snprintf(name, sizeof name, "%s", variable->name);
    for (int depth = 0; depth >= 0;) {
        matvar_t *v = path[depth].variable;
        const size_t used = path[depth].name_bytes;
        const size_t fields = depth + 1 < MOST_DEPTH && used < sizeof name / 2 ? field_count(v) : 0;
        if (fields == 0 && catalog_add(s, out, span_of(name), describe(v, key)) != STATUS_OK)
            return STATUS_ARGUMENT;
        const size_t index = path[depth].next_field++;
        matvar_t *field = index < fields ? Mat_VarGetStructFieldByIndex(v, index, 0) : NULL;
        if (index >= fields) {
            depth--;
        } else if (field) {
            snprintf(name + used, sizeof name - used, ".%s", Mat_VarGetStructFieldnames(v)[index]);
            path[++depth].variable = field;
            path[depth].next_field = 0;
            path[depth].name_bytes = strlen(name);
        }
    }
    return STATUS_OK;
}

/* Returns NULL on failure. */
static mat_t *open_file(const source *s)
{
    matio_begin();
    if (mat_layout_version_5(s->content) == MAT_TRUNCATED) {
        source_set_failure(s, 0, "it is truncated: it ends inside a MATLAB variable");
        return NULL;
    }
    mat_t *file = Mat_Open(s->path, MAT_ACC_RDONLY);
    if (!file)
        source_set_failure(s, 0, "matio cannot open it as a MATLAB file");
    return file;
}

/* An entry's key is the position of its variable in the file. What has no name is MATLAB's own
 * store of objects. */
status matlab_list(const source *s, catalog *out)
{
    mat_t *file = open_file(s);
    if (!file)
        return STATUS_ARGUMENT;
    status result = STATUS_OK;
    matvar_t *v;
    out->item = "variable";
    for (int64_t key = 0; result == STATUS_OK && (v = Mat_VarReadNextInfo(file)); key++) {
        if (v->name && *v->name)
            result = add_variable(s, v, key, out);
        /* Version 4 keeps a sparse matrix as a table of coordinates, whose last row is the shape.
         */
        if (result == STATUS_OK && out->count > 0 && v->class_type == MAT_C_SPARSE &&
            Mat_GetVersion(file) == MAT_FT_MAT4)
            out->entries[out->count - 1].shape.rank = RANK_UNKNOWN;
        Mat_VarFree(v);
    }
    Mat_Close(file);
    return result != STATUS_OK ? result : check_complaints(s);
}

/* matio stops decompressing before the checksum, so it would not notice damage. */
static status verify_stream(const source *s, span stream)
{
    z_stream z = {0};
    unsigned char block[64 * KIB];
    const int64_t limit = source_memory_bytes(s);
    if (span_bytes(stream) == 0)
        return STATUS_OK;
    int code = inflateInit(&z);
    z.next_in = (Bytef *)stream.start;
    z.avail_in = (uInt)span_bytes(stream);
    while (code == Z_OK && (int64_t)z.total_out <= limit) {
        z.next_out = block;
        z.avail_out = sizeof block;
        code = inflate(&z, Z_NO_FLUSH);
    }
    const status result = code == Z_OK || code == Z_STREAM_END
                              ? source_check_expansion(s, (int64_t)z.total_out)
                              : source_fail(s, 0, "its compressed MATLAB data are damaged: %s",
                                            z.msg ? z.msg : "they do not end");
    inflateEnd(&z);
    return result;
}

static matrix vector_at(void *data, int64_t count, encoding e)
{
    return (matrix){.rows = data ? count : 0, .cols = 1, .encoding = e, .data = data};
}

static status copy_sparse(const source *s, const matvar_t *v, matrix *m)
{
    const mat_sparse_t *from = v->data;
    const mat_complex_split_t *parts = from->data;
    const encoding stored = encoding_for(v->data_type), index = {'u', sizeof *from->ir, false};
    const bool is_split = v->isComplex && parts;
    const matrix starts = vector_at(from->jc, from->njc, index),
                 indices = vector_at(from->ir, from->nir, index);
    const matrix real =
        vector_at(is_split ? parts->Re : from->data, stored.kind ? from->ndata : 0, stored);
    const matrix imaginary = vector_at(is_split ? parts->Im : NULL, real.rows, stored);
    if (sparse_allocate(s, m->encoding, m) != STATUS_OK)
        return s->error->code;
    return sparse_fill_compressed(
        s,
        &(compressed_arrays){false, 1, 1, &starts, &indices, &real, is_split ? &imaginary : NULL},
        m);
}

static void join_parts(const matvar_t *v, const matrix *m)
{
    const mat_complex_split_t *parts = v->data;
    const matrix real = vector_at(parts->Re, matrix_count(m), part_encoding(v));
    const matrix imaginary = vector_at(parts->Im, matrix_count(m), part_encoding(v));
    const matrix joined = vector_at(m->data, matrix_count(m), m->encoding);
    for (int64_t i = 0; i < matrix_count(m); i++)
        matrix_set(&joined, i, 0,
                   (double[]){matrix_get(&real, i, 0, 0), matrix_get(&imaginary, i, 0, 0)});
}

static matvar_t *find_field(matvar_t *v, const char *name)
{
    char path[MOST_NAME_BYTES], *rest = path;
    snprintf(path, sizeof path, "%s", name + strnlen(name, strlen(v->name)));
    for (const char *field; v && (field = strtok_r(rest, ".", &rest));)
        v = Mat_VarGetStructFieldByName(v, field, 0);
    return v;
}

/* matio reads into memory of its own, which must then be copied. */
static status load_values(const source *s, mat_t *file, matvar_t *variable, const matvar_t *v)
{
    if (Mat_VarReadDataAll(file, variable) == 0 && !matio_complaint() && v->data)
        return STATUS_OK;
    return source_fail(s, 0, "its MATLAB data are damaged: %s",
                       matio_complaint() ? matio_complaint() : "values are missing");
}

/* `v` is the variable itself, or one of its fields. */
static status read_dense(const source *s, mat_t *file, matvar_t *variable, const matvar_t *v,
                         matrix *m)
{
    if (v == variable && !v->isComplex && !m->layers && matrix_count(m) <= INT32_MAX) {
        if (Mat_VarReadDataLinear(file, variable, m->data, 0, 1, (int)matrix_count(m)) != 0)
            return source_fail(s, 0, "its MATLAB data are damaged: values are missing");
        return check_complaints(s);
    }
    if (load_values(s, file, variable, v) != STATUS_OK)
        return STATUS_ARGUMENT;
    if (v->isComplex)
        join_parts(v, m);
    else
        memcpy(m->data, v->data, (size_t)min64(matrix_bytes(m), (int64_t)v->nbytes));
    return STATUS_OK;
}

static status read_variable(const source *s, mat_t *file, matvar_t *variable,
                            const catalog_entry *entry, matrix *m)
{
    const matvar_t *v = variable && variable->name ? find_field(variable, entry->name) : NULL;
    if (!v)
        return source_fail(s, 0, "its MATLAB data are damaged: a variable cannot be found again");
    const bool is_sparse = v->class_type == MAT_C_SPARSE;
    const span stream = Mat_GetVersion(file) == MAT_FT_MAT5
                            ? mat_layout_compressed(s->content, entry->key)
                            : span_of("");
    if (is_sparse && Mat_GetVersion(file) == MAT_FT_MAT4 && v->dims[0] == 1)
        return source_fail(
            s, 0,
            "matio cannot read a sparse matrix of only zeros from version 4; save it with -v7");
    if (is_sparse &&
        (verify_stream(s, stream) != STATUS_OK || load_values(s, file, variable, v) != STATUS_OK))
        return STATUS_ARGUMENT;
    const stored_shape shape = describe(v, entry->key).shape;
    m->encoding = element_encoding(v);
    if (shape_apply(s, &shape, m) != STATUS_OK)
        return STATUS_ARGUMENT;
    if (is_sparse)
        return copy_sparse(s, v, m);
    if (source_allocate_expanded(s, m) != STATUS_OK || verify_stream(s, stream) != STATUS_OK)
        return s->error->code;
    return matrix_count(m) == 0 ? STATUS_OK : read_dense(s, file, variable, v, m);
}

status matlab_read(const source *s, const catalog_entry *entry, matrix *m)
{
    mat_t *file = open_file(s);
    if (!file)
        return STATUS_ARGUMENT;
    for (int64_t i = 0; i < entry->key; i++)
        Mat_VarFree(Mat_VarReadNextInfo(file));
    matvar_t *variable = Mat_VarReadNextInfo(file);
    const status result = read_variable(s, file, variable, entry, m);
    Mat_VarFree(variable);
    Mat_Close(file);
    return result;
}
