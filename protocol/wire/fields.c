#include "protocol/wire/fields.h"

#include <assert.h>
#include <string.h>

const msgpack_object *field_find(field_reader r, const char *key)
{
    const size_t key_bytes = strlen(key);
    const msgpack_object *found = NULL;
    for (uint32_t i = 0; i < r.map->via.map.size; i++) {
        const msgpack_object_kv *pair = &r.map->via.map.ptr[i];
        if (pair->key.type != MSGPACK_OBJECT_STR || pair->key.via.str.size != key_bytes ||
            memcmp(pair->key.via.str.ptr, key, key_bytes) != 0)
            continue;
        if (found)
            field_reject(r, key, "given only once");
        found = &pair->val;
    }
    return found && found->type != MSGPACK_OBJECT_NIL ? found : NULL;
}

void field_reject(field_reader r, const char *key, const char *expected)
{
    if (r.error->code == STATUS_OK)
        failure_set(r.error, STATUS_ARGUMENT, key, "%s must be %s", key, expected);
}

int64_t field_int(field_reader r, const char *key)
{
    const msgpack_object *value = field_find(r, key);
    if (value && value->type == MSGPACK_OBJECT_NEGATIVE_INTEGER)
        return value->via.i64;
    if (value && value->type == MSGPACK_OBJECT_POSITIVE_INTEGER && value->via.u64 <= INT64_MAX)
        return (int64_t)value->via.u64;
    field_reject(r, key, value ? "a signed 64-bit integer" : "given");
    return 0;
}

int64_t field_int_or(field_reader r, const char *key, int64_t fallback)
{
    return field_find(r, key) ? field_int(r, key) : fallback;
}

int64_t field_ints(field_reader r, const char *key, int64_t *out, int64_t most)
{
    const msgpack_object *list = field_find(r, key);
    bool is_legal = list && list->type == MSGPACK_OBJECT_ARRAY && list->via.array.size <= most;
    for (uint32_t i = 0; is_legal && i < list->via.array.size; i++) {
        const msgpack_object *each = &list->via.array.ptr[i];
        is_legal = each->type == MSGPACK_OBJECT_POSITIVE_INTEGER && each->via.u64 <= INT64_MAX;
        out[i] = is_legal ? (int64_t)each->via.u64 : 0;
    }
    if (!is_legal)
        field_reject(r, key, "a short list of integers that are not negative");
    return is_legal ? list->via.array.size : 0;
}

bool field_flag(field_reader r, const char *key)
{
    const msgpack_object *value = field_find(r, key);
    if (value && value->type == MSGPACK_OBJECT_BOOLEAN)
        return value->via.boolean;
    if (value)
        field_reject(r, key, "true or false");
    return false;
}

/* Some libraries send a whole float as an integer. */
static bool as_number(const msgpack_object *value, double *out)
{
    if (value->type == MSGPACK_OBJECT_FLOAT32 || value->type == MSGPACK_OBJECT_FLOAT64)
        *out = value->via.f64;
    else if (value->type == MSGPACK_OBJECT_POSITIVE_INTEGER)
        *out = (double)value->via.u64;
    else if (value->type == MSGPACK_OBJECT_NEGATIVE_INTEGER)
        *out = (double)value->via.i64;
    else
        return false;
    return true;
}

scalar field_scalar(field_reader r, const char *key)
{
    const msgpack_object *value = field_find(r, key);
    scalar out = {0, 0};
    if (value && as_number(value, &out.re))
        return out;
    if (value && value->type == MSGPACK_OBJECT_ARRAY && value->via.array.size == 2 &&
        as_number(&value->via.array.ptr[0], &out.re) &&
        as_number(&value->via.array.ptr[1], &out.im))
        return out;
    field_reject(r, key, value ? "a number or [re, im]" : "given");
    return (scalar){0, 0};
}

void field_text(field_reader r, const char *key, char *out, size_t capacity)
{
    const msgpack_object *value = field_find(r, key);
    size_t length = 0;
    if (!value || value->type != MSGPACK_OBJECT_STR) {
        field_reject(r, key, value ? "a string" : "given");
    } else {
        for (; length < value->via.str.size && length + 1 < capacity; length++) {
            const char letter = value->via.str.ptr[length];
            out[length] = (char)(letter >= ' ' && letter <= '~' ? letter : '?');
        }
    }
    out[length] = '\0';
}

static int append(void *context, const char *data, size_t bytes)
{
    field_writer *w = context;
    assert(bytes <= w->capacity - w->bytes);
    memcpy(w->data + w->bytes, data, bytes);
    w->bytes += bytes;
    return 0;
}

/* The header is always a map16, so its size is fixed and the count of keys can be filled in at the
 * end. */
void field_writer_open(field_writer *w, char *data, size_t capacity)
{
    *w = (field_writer){.data = data, .capacity = capacity};
    msgpack_packer_init(&w->packer, w, append);
    append(w, "\xde\0\0", 3);
}

size_t field_writer_close(field_writer *w)
{
    w->data[1] = (char)(w->keys >> 8);
    w->data[2] = (char)w->keys;
    return w->bytes;
}

static void put_string(field_writer *w, const char *text)
{
    msgpack_pack_str(&w->packer, strlen(text));
    msgpack_pack_str_body(&w->packer, text, strlen(text));
}

static void put_key(field_writer *w, const char *key)
{
    w->keys++;
    put_string(w, key);
}

void field_put_int(field_writer *w, const char *key, int64_t value)
{
    put_key(w, key);
    msgpack_pack_int64(&w->packer, value);
}

void field_put_ints(field_writer *w, const char *key, const int64_t *values, int64_t count)
{
    put_key(w, key);
    msgpack_pack_array(&w->packer, (size_t)count);
    for (int64_t i = 0; i < count; i++)
        msgpack_pack_int64(&w->packer, values[i]);
}

void field_put_flag(field_writer *w, const char *key, bool value)
{
    if (!value)
        return;
    put_key(w, key);
    msgpack_pack_true(&w->packer);
}

void field_put_text(field_writer *w, const char *key, const char *value)
{
    put_key(w, key);
    put_string(w, value);
}

void field_put_scalar(field_writer *w, const char *key, scalar value)
{
    put_key(w, key);
    if (value.im != 0)
        msgpack_pack_array(&w->packer, 2);
    msgpack_pack_double(&w->packer, value.re);
    if (value.im != 0)
        msgpack_pack_double(&w->packer, value.im);
}

void field_open_map(field_writer *w, const char *key, field_writer *inner)
{
    put_key(w, key);
    field_writer_open(inner, w->data + w->bytes, w->capacity - w->bytes);
}

void field_close_map(field_writer *w, field_writer *inner)
{
    w->bytes += field_writer_close(inner);
}
