#include "client/formats/catalog.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LIST_BYTES = 200 };

status catalog_add(const source *s, catalog *c, span name, catalog_entry entry)
{
    entry.name = strndup(name.start, span_bytes(name));
    const char *bytes = (const char *)&entry;
    if (!entry.name ||
        source_append(s, &c->room, (span){bytes, bytes + sizeof entry}) != STATUS_OK) {
        free(entry.name);
        return source_fail(s, 0, "there is no memory for the list of what it holds");
    }
    c->entries = (catalog_entry *)c->room.room.start;
    c->count++;
    return STATUS_OK;
}

void catalog_free(catalog *c)
{
    for (int64_t i = 0; i < c->count; i++)
        free(c->entries[i].name);
    storage_free(&c->room.room);
    *c = (catalog){0};
}

typedef struct {
    char text[LIST_BYTES + 2 * sizeof(excerpt)];
} name_list;

static name_list list_names(const catalog *c)
{
    name_list out = {""};
    size_t used = 0;
    for (int64_t i = 0; i < c->count; i++) {
        const bool is_full = used > LIST_BYTES - 2 * sizeof(excerpt);
        used += (size_t)snprintf(out.text + used, sizeof out.text - used, "%s%s", i ? ", " : "",
                                 is_full ? "...; gpublas-cli info lists them all"
                                         : span_excerpt(span_of(c->entries[i].name)).text);
        if (is_full)
            break;
    }
    return out;
}

/* People write HDF5's paths with and without the first slash. */
static const catalog_entry *find_entry(const catalog *c, const char *name)
{
    for (int skipped = 0; skipped <= (*name == '/'); skipped++)
        for (int64_t i = c->count - 1; i >= 0; i--)
            if (strcmp(c->entries[i].name, name + skipped) == 0)
                return &c->entries[i];
    return NULL;
}

static status pick_only_matrix(const source *s, const catalog *c, const catalog_entry **out)
{
    int64_t matrices = 0;
    *out = c->entries;
    for (int64_t i = c->count - 1; i >= 0; i--) {
        if (c->entries[i].has_numbers) {
            *out = &c->entries[i];
            matrices++;
        }
    }
    if (c->count == 1)
        return STATUS_OK;
    if (matrices == 0)
        return source_fail(s, 0, "none of its %ss (%s) is a matrix of numbers", c->item,
                           list_names(c).text);
    const char *quote = strpbrk((*out)->name, " ()&") ? "'" : "";
    if (matrices > 1)
        return source_fail(s, 0, "it holds %" PRId64 " %ss (%s); pick one, as in %s:%s%s%s",
                           c->count, c->item, list_names(c).text, s->name, quote, (*out)->name,
                           quote);
    s->reporter->note("%s: took %s, the only one of its %" PRId64
                      " %ss that is a matrix of numbers",
                      s->name, (*out)->name, c->count, c->item);
    return STATUS_OK;
}

status catalog_pick(const source *s, const catalog *c, const char *name, const catalog_entry **out)
{
    if (c->count == 0)
        return source_fail(s, 0, "it holds no %ss", c->item);
    if (!name && pick_only_matrix(s, c, out) != STATUS_OK)
        return STATUS_ARGUMENT;
    if (name)
        *out = find_entry(c, name);
    if (!*out)
        return source_fail(s, 0, "it has no %s of that name, only %s", c->item, list_names(c).text);
    if (!(*out)->has_numbers)
        return source_fail(s, 0, "%s is of the type \"%s\", and not a matrix of numbers",
                           (*out)->name, (*out)->type.text);
    return STATUS_OK;
}

status shape_apply(const source *s, const stored_shape *shape, matrix *m)
{
    m->layers = shape->rank == 3 && shape->sizes[2] == 4 && m->encoding.kind != 'c' ? 4 : 0;
    m->dimensions = m->layers ? 2 : shape->rank;
    m->rows = shape->rank > 0 ? shape->sizes[0] : 1;
    m->cols = shape->rank > 1 ? shape->sizes[1] : 1;
    if (m->dimensions > 2)
        return source_fail(
            s, 0, "it has %d dimensions, but a matrix has 2; reshape it, or save one slice",
            shape->rank);
    if (m->rows < 0 || m->cols < 0)
        return source_fail(s, 0, "its header claims an impossible shape");
    return STATUS_OK;
}

stored_shape shape_of(const matrix *m)
{
    return (stored_shape){m->layers ? 3 : m->dimensions, {m->rows, m->cols, m->layers}};
}

excerpt shape_format(const stored_shape *shape)
{
    char text[KEPT_SIZES * 24] = "";
    size_t used = 0;
    if (shape->rank <= 0)
        return shape->rank == 0 ? (excerpt){"1x1"} : (excerpt){"-"};
    for (int i = 0; i < shape->rank && i < KEPT_SIZES; i++)
        used += (size_t)snprintf(text + used, sizeof text - used, "%s%" PRId64, i ? "x" : "",
                                 shape->sizes[i]);
    snprintf(text + used, sizeof text - used, "%s", shape->rank > KEPT_SIZES ? "x..." : "");
    return span_excerpt(span_of(text));
}

excerpt catalog_type(encoding e, bool is_sparse)
{
    excerpt out;
    snprintf(out.text, sizeof out.text, "%s%s", is_sparse ? "sparse " : "",
             format_encoding(e).text);
    return out;
}
