#include "client/formats/safetensors.h"

#include <endian.h>
#include <jansson.h>

/* The format itself sets the limit on the header. */
enum { LENGTH_BYTES = 8, MAX_HEADER_BYTES = 100000000 };

static uint64_t header_bytes(const source *s)
{
    uint64_t length;
    memcpy(&length, s->content.start, sizeof length);
    return le64toh(length);
}

bool safetensors_recognises(const source *s)
{
    return span_bytes(s->content) >= LENGTH_BYTES + 2 && header_bytes(s) >= 2 &&
           header_bytes(s) <= MAX_HEADER_BYTES && s->content.start[LENGTH_BYTES] == '{' &&
           is_one_of(s->content.start[LENGTH_BYTES + 1], "\"} \n");
}

/* The kind is 0 for a type that is not read, such as the 8-bit floats. */
static encoding encoding_named(const char *dtype)
{
    static const struct {
        const char *name;
        char kind;
        int bytes;
    } types[] = {{"F64", 'f', 8}, {"F32", 'f', 4}, {"F16", 'f', 2}, {"BF16", 'B', 2},
                 {"C64", 'c', 8}, {"I64", 'i', 8}, {"I32", 'i', 4}, {"I16", 'i', 2},
                 {"I8", 'i', 1},  {"U64", 'u', 8}, {"U32", 'u', 4}, {"U16", 'u', 2},
                 {"U8", 'u', 1},  {"BOOL", 'b', 1}};
    for (int i = 0; i < COUNT_OF(types); i++)
        if (strcmp(dtype, types[i].name) == 0)
            return (encoding){types[i].kind, types[i].bytes, BYTE_ORDER != LITTLE_ENDIAN};
    return (encoding){0};
}

typedef struct {
    const char *dtype;
    stored_shape shape;
    span data;
} tensor;

static status parse_tensor(const source *s, const char *name, json_t *about, tensor *out)
{
    const span data = {s->content.start + LENGTH_BYTES + header_bytes(s), s->content.end};
    json_t *sizes = NULL;
    json_int_t first = 0, end = 0;
    bool is_good = json_unpack(about, "{s:s,s:o,s:[II!]}", "dtype", &out->dtype, "shape", &sizes,
                               "data_offsets", &first, &end) == 0 &&
                   json_is_array(sizes) && first >= 0 && first <= end;
    out->shape.rank = (int)json_array_size(sizes);
    for (int i = 0; is_good && i < out->shape.rank && i < KEPT_SIZES; i++) {
        const json_t *size = json_array_get(sizes, (size_t)i);
        out->shape.sizes[i] = json_integer_value(size);
        is_good = json_is_integer(size) && out->shape.sizes[i] >= 0;
    }
    if (!is_good)
        return source_fail(s, 0, "its safetensors header does not describe %s properly", name);
    if ((uint64_t)end > span_bytes(data))
        return source_fail(s, 0,
                           "it is truncated: %s needs %lld bytes after the header, but it has %zu",
                           name, end, span_bytes(data));
    out->data = (span){data.start + first, data.start + end};
    return STATUS_OK;
}

/* Returns NULL on failure. */
static json_t *parse_header(const source *s)
{
    json_error_t fault;
    if (header_bytes(s) > span_bytes(s->content) - LENGTH_BYTES) {
        source_set_failure(s, 0, "it is truncated: it ends inside its safetensors header");
        return NULL;
    }
    json_t *header = json_loadb(s->content.start + LENGTH_BYTES, header_bytes(s),
                                JSON_REJECT_DUPLICATES, &fault);
    if (!header)
        source_set_failure(s, 0, "its safetensors header is damaged: %s", fault.text);
    json_object_del(header, "__metadata__");
    return header;
}

static status add_tensor(const source *s, const char *name, json_t *about, catalog *out)
{
    tensor t = {0};
    if (parse_tensor(s, name, about, &t) != STATUS_OK)
        return STATUS_ARGUMENT;
    const encoding e = encoding_named(t.dtype);
    const excerpt type = e.kind ? catalog_type(e, false) : span_excerpt(span_of(t.dtype));
    return catalog_add(s, out, span_of(name),
                       (catalog_entry){.type = type, .shape = t.shape, .has_numbers = e.kind != 0});
}

static status list(const source *s, catalog *out)
{
    json_t *header = parse_header(s);
    status result = header ? STATUS_OK : STATUS_ARGUMENT;
    out->item = "tensor";
    for (void *at = json_object_iter(header); at && result == STATUS_OK;
         at = json_object_iter_next(header, at))
        result = add_tensor(s, json_object_iter_key(at), json_object_iter_value(at), out);
    json_decref(header);
    return result;
}

static status adopt_tensor(const source *s, const tensor *t, matrix *m)
{
    source part = *s;
    part.content = t->data;
    m->encoding = encoding_named(t->dtype);
    m->row_major = true;
    return shape_apply(s, &t->shape, m) != STATUS_OK ? STATUS_ARGUMENT
                                                     : source_adopt_rest(&part, t->data.start, m);
}

static status read_tensor(const source *s, const catalog_entry *entry, matrix *m)
{
    json_t *header = parse_header(s);
    tensor t = {0};
    const bool is_read =
        header &&
        parse_tensor(s, entry->name, json_object_get(header, entry->name), &t) == STATUS_OK &&
        adopt_tensor(s, &t, m) == STATUS_OK;
    json_decref(header);
    return is_read ? STATUS_OK : STATUS_ARGUMENT;
}

const container safetensors_container = {.list = list, .read = read_tensor};
