#include "client/transfer.h"

#include <stdlib.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* An output this large would not stay in the cache anyway. */
#define UNCACHED_OUTPUT_BYTES (8 * MIB)
enum { LINE_BYTES = 64, MIN_UNCACHED_RUN_BYTES = 512 };

bool transfer_reserve_units(const transfer *t, int64_t count)
{
    final_units *r = t->record;
    if (!r || r->count + count <= r->capacity)
        return true;
    final_unit *grown = reallocarray(r->units, (size_t)(2 * (r->count + count)), sizeof *grown);
    if (!grown)
        return false;
    r->units = grown;
    r->capacity = 2 * (r->count + count);
    return true;
}

void transfer_record_unit(const transfer *t, int operand, rect part)
{
    if (t->record)
        t->record->units[t->record->count++] = (final_unit){operand, part};
}

void transfer_gather(const transfer *t, int operand, rect part, char *packed)
{
    const region *r = &t->footprint->operands[operand].region;
    strided_copy_run(region_gather(r, t->call->operands[operand].pointer, part, packed));
    if (t->moved)
        t->moved->up += part.rows * part.cols * r->element_bytes;
}

/* Ordinary stores first read each line that they overwrite. Streaming stores do not, which more
 * than doubles the speed of a download. */
static void copy_past_cache(strided_copy c)
{
#ifdef __SSE2__
    for (int64_t i = 0; i < c.height; i++) {
        char *to = c.to.start + i * c.to.pitch_bytes;
        const char *from = c.from.start + i * c.from.pitch_bytes;
        const size_t head = -(uintptr_t)to % LINE_BYTES;
        const size_t end = head + ((size_t)c.width_bytes - head) / LINE_BYTES * LINE_BYTES;
        memcpy(to, from, head);
        for (size_t at = head; at < end; at += sizeof(__m128i))
            _mm_stream_si128((__m128i *)(to + at), _mm_loadu_si128((const __m128i *)(from + at)));
        memcpy(to + end, from + end, (size_t)c.width_bytes - end);
    }
    _mm_sfence();
#else
    strided_copy_run(c);
#endif
}

void transfer_scatter(const transfer *t, int operand, rect part, const char *packed)
{
    const region *r = &t->footprint->operands[operand].region;
    const strided_copy copy =
        strided_copy_merged(region_scatter(r, t->call->operands[operand].pointer, part, packed));
    if (strided_copy_is_plain(&copy) && region_packed_bytes(r) >= UNCACHED_OUTPUT_BYTES &&
        copy.width_bytes >= MIN_UNCACHED_RUN_BYTES)
        copy_past_cache(copy);
    else
        strided_copy_run(copy);
    if (t->moved)
        t->moved->down += part.rows * part.cols * r->element_bytes;
}
