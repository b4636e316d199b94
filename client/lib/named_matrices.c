#include "client/lib/named_matrices.h"

#include "client/lib/memory.h"

#include <stdio.h>
#include <string.h>

/* A program that was built with the first release's header has a shorter struct. */
static bool is_current(const gpublas_matrix *m)
{
    return m->size >= sizeof *m;
}

status named_matrices_publish(connection *c, const char *name, const void *pointer,
                              const gpublas_matrix *m, failure *error)
{
    const range_info range = pointer_map_find(pointer);
    request r = {.op = REQUEST_PUBLISH,
                 .handle = range.handle,
                 .named = {.type = m->type,
                           .layout = m->layout,
                           .rows = m->rows,
                           .cols = m->cols,
                           .ld = m->ld,
                           .is_public = m->flags & GPUBLAS_PUBLIC,
                           .is_vector = m->flags & GPUBLAS_VECTOR}};
    const uint32_t known_flags =
        GPUBLAS_PUBLIC | GPUBLAS_VECTOR | (is_current(m) ? GPUBLAS_SHAPED : 0);
    r.named.is_shaped = m->flags & known_flags & GPUBLAS_SHAPED;
    if (r.named.is_shaped) {
        r.named.axes = m->axes;
        memcpy(r.named.shape, m->shape, sizeof r.named.shape);
    }
    int64_t span_bytes;
    if (name_parse(name, &r.named.id, error) != STATUS_OK ||
        named_matrix_measure(&r.named, &span_bytes, error) != STATUS_OK)
        return error->code;
    if (m->flags & ~known_flags)
        return fail_argument(error, STATUS_ARGUMENT, "flags", "flags has a bit that means nothing");
    const char *fault = memory_range_fault(c, &range);
    if (!fault && (range.kind != RANGE_RESIDENT || pointer != range.start))
        fault = "is not the start of a resident buffer";
    if (fault)
        return fail_argument(error, STATUS_POINTER, "pointer", "publish: pointer %s", fault);
    return request_queue_request(&c->requests, &r, -1, error);
}

static void describe(const named_matrix *from, gpublas_matrix *m)
{
    m->type = (gpublas_type)from->type;
    m->layout = (gpublas_layout)from->layout;
    m->rows = from->rows;
    m->cols = from->cols;
    m->ld = from->ld;
    m->flags = (from->is_public ? GPUBLAS_PUBLIC : 0) | (from->is_vector ? GPUBLAS_VECTOR : 0);
    snprintf(m->owner, sizeof m->owner, "%s", from->id.owner);
    snprintf(m->name, sizeof m->name, "%s", from->id.name);
    if (!is_current(m))
        return;
    _Static_assert(sizeof m->shape == sizeof from->shape, "both hold as many axes");
    m->flags |= from->is_shaped ? GPUBLAS_SHAPED : 0;
    m->axes = from->axes;
    memcpy(m->shape, from->shape, sizeof m->shape);
}

static status ask_about(connection *c, request *r, const char *name, failure *error)
{
    const status result = name_parse(name, &r->named.id, error);
    return result != STATUS_OK ? result : request_queue_request(&c->requests, r, -1, error);
}

status named_matrices_open(connection *c, const char *name, const void **pointer, gpublas_matrix *m,
                           failure *error)
{
    const named_matrix *found = &c->requests.answer.named;
    int64_t span_bytes = 0;
    request r = {.op = REQUEST_OPEN, .takes_integers = is_current(m)};
    if (ask_about(c, &r, name, error) != STATUS_OK ||
        named_matrix_measure(found, &span_bytes, error) != STATUS_OK)
        return error->code;
    describe(found, m);
    return memory_adopt_resident(c, span_bytes, (void **)pointer, error);
}

status named_matrices_remove(connection *c, const char *name, failure *error)
{
    return ask_about(c, &(request){.op = REQUEST_REMOVE}, name, error);
}

status named_matrices_next(connection *c, gpublas_matrix *m, failure *error)
{
    request r = {.op = REQUEST_LIST, .takes_integers = is_current(m)};
    snprintf(r.named.id.owner, sizeof r.named.id.owner, "%.*s", MAX_NAME_BYTES, m->owner);
    snprintf(r.named.id.name, sizeof r.named.id.name, "%.*s", MAX_NAME_BYTES, m->name);
    const status result = request_queue_request(&c->requests, &r, -1, error);
    if (result != STATUS_OK)
        return result;
    if (!c->requests.answer.has_named)
        return fail(error, STATUS_NOT_FOUND, "there are no more named matrices");
    describe(&c->requests.answer.named, m);
    return STATUS_OK;
}
