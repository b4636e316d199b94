#include "client/lib/transfer.h"

#include <stdlib.h>

/* An output this large would not stay in the cache anyway. */
#define UNCACHED_OUTPUT_BYTES (8 * MIB)

/* A GPU reads slowly from a core's own cache, where a small input would still be. A large one
 * pushes its earlier parts out in time, and is faster to copy through the cache. */
#define UNCACHED_INPUT_BYTES (16 * MIB)

bool transfer_reserve_units(const transfer *t, int64_t count)
{
    output_record *r = t->record;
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
    const strided_copy copy = region_gather(r, t->call->operands[operand].pointer, part, packed);
    if (t->call->operands[operand].kind == OPERAND_STAGED &&
        region_packed_bytes(r) <= UNCACHED_INPUT_BYTES)
        strided_copy_stream(copy);
    else
        strided_copy_run(copy);
    if (t->moved)
        t->moved->up += part.rows * part.cols * r->element_bytes;
}

static output_options options_of(const transfer *t, int operand)
{
    return t->record ? t->record->options[operand] : (output_options){0};
}

static char *destination_of(const transfer *t, int operand, region *out)
{
    const output_options options = options_of(t, operand);
    *out = t->footprint->operands[operand].region;
    out->ld = options.destination ? options.destination_ld : out->ld;
    return options.destination ? options.destination : t->call->operands[operand].pointer;
}

static void copy_output(const region *r, strided_copy copy)
{
    if (region_packed_bytes(r) >= UNCACHED_OUTPUT_BYTES)
        strided_copy_stream(copy);
    else
        strided_copy_run(copy);
}

static void copy_backup(const transfer *t, int operand, rect part, bool restores)
{
    const char *backup = options_of(t, operand).backup;
    if (!backup)
        return;
    const region *r = &t->footprint->operands[operand].region, packed = region_packed(r);
    const copy_side array = region_side(r, t->call->operands[operand].pointer, part);
    const copy_side kept = region_side(&packed, backup, part);
    copy_output(r,
                restores ? region_copy(r, part, array, kept) : region_copy(r, part, kept, array));
}

void transfer_scatter(const transfer *t, int operand, rect part, const char *packed)
{
    region r;
    char *destination = destination_of(t, operand, &r);
    copy_backup(t, operand, part, false);
    copy_output(&r, region_scatter(&r, destination, part, packed));
    if (t->moved)
        t->moved->down += part.rows * part.cols * r.element_bytes;
}

char *transfer_fresh_memory(const transfer *t, int operand, region *out)
{
    const output_options options = options_of(t, operand);
    const extent *e = &t->footprint->operands[operand];
    char *destination = destination_of(t, operand, out);
    if (options.backup)
        *out = region_packed(out);
    else if (!e->written || (e->read && !options.destination))
        out->cols = 0;
    return options.backup ? options.backup : destination;
}

void transfer_restore(const transfer *t)
{
    for (int64_t i = 0; i < t->record->count; i++)
        copy_backup(t, t->record->units[i].operand, t->record->units[i].part, true);
}
