#include "client/lib/call_cache.h"

#include <string.h>

void call_cache_fill(call_cache *cache, const call *c, const footprint *f,
                     const range_info ranges[MAX_OPERANDS])
{
    for (int i = 0; i < f->count; i++)
        if (c->operands[i].kind != OPERAND_BUFFER || ranges[i].kind != RANGE_RESIDENT)
            return;
    *cache = (call_cache){.is_filled = true, .call = *c, .record.op = RECORD_CALL};
    record_encode(c, &cache->record);
    for (const arg_spec *arg = call_family(c)->args; arg->kind != ARG_END; arg++) {
        if (!arg_is_scalar(arg))
            continue;
        const element_type type = arg->kind == ARG_SCALAR ? c->type : type_real(c->type);
        cache->scalars[arg->index].value = scalar_to_element(c->scalars[arg->index], type);
        cache->scalars[arg->index].bytes = type_bytes(type);
    }
    for (int i = 0; i < f->count; i++) {
        cache->operands[i].buffer = ranges[i];
        cache->operands[i].span_bytes = region_span_bytes(&f->operands[i].region);
        cache->operands[i].written = f->operands[i].written;
    }
}

static bool has_same_scalars(const call_cache *cache, const void *const scalars[SCALAR_COUNT])
{
    for (int i = 0; i < SCALAR_COUNT; i++) {
        const size_t bytes = (size_t)cache->scalars[i].bytes;
        if (bytes > 0 && (!scalars[i] || pointer_map_may_be_resident(scalars[i]) ||
                          memcmp(scalars[i], &cache->scalars[i].value, bytes) != 0))
            return false;
    }
    return true;
}

/* The operand must lie in the same buffer, and be clear of every output's whole range. */
static bool place_operand(call_cache *cache, const call *c, int index)
{
    const operand *given = &c->operands[index], *kept = &cache->call.operands[index];
    const range_info *buffer = &cache->operands[index].buffer;
    const uintptr_t start = (uintptr_t)given->pointer, offset = start - (uintptr_t)buffer->start;
    const uintptr_t span = (uintptr_t)cache->operands[index].span_bytes;
    if (memcmp(given->view_strides, kept->view_strides, sizeof kept->view_strides) != 0 ||
        offset > (uintptr_t)buffer->bytes - span)
        return false;
    for (int i = 0; i < index; i++) {
        const uintptr_t other = (uintptr_t)c->operands[i].pointer;
        if ((cache->operands[i].written || cache->operands[index].written) &&
            other < start + span && start < other + (uintptr_t)cache->operands[i].span_bytes)
            return false;
    }
    cache->record.arrays[index].offset = (int64_t)offset;
    return true;
}

ring_record *call_cache_find(call_cache *cache, const call *c,
                             const void *const scalars[SCALAR_COUNT])
{
    if (!cache->is_filled || c->family != cache->call.family || c->type != cache->call.type ||
        memcmp(c->params, cache->call.params, sizeof c->params) != 0 ||
        !has_same_scalars(cache, scalars))
        return NULL;
    for (int i = 0; i < RECORD_ARRAYS && cache->operands[i].span_bytes > 0; i++)
        if (!place_operand(cache, c, i))
            return NULL;
    return &cache->record;
}
