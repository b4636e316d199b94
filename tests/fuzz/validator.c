/* A valid call, with some of its numbers moved to near a power of two, where overflows are. The
 * input is a routine and a seed, and then three bytes for each change. */
#include "tests/fuzz/fuzz.h"

static int64_t *number_in(call *c, int index)
{
    if (index < PARAM_COUNT)
        return &c->params[index];
    operand *o = &c->operands[(index - PARAM_COUNT) % MAX_OPERANDS];
    int64_t *const numbers[] = {&o->stride, &o->batch_stride, &o->offset_bytes};
    return numbers[(index - PARAM_COUNT) / MAX_OPERANDS];
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 3)
        return 0;
    call c = fuzz_valid_call((data[0] << 8 | data[1]) % fuzz_routine_count(), data[2]);
    for (const uint8_t *change = data + 3; change + 3 <= data + size; change += 3) {
        const uint64_t value = (UINT64_C(1) << change[1] % 64) + change[2] - 128;
        *number_in(&c, change[0] % (PARAM_COUNT + 3 * MAX_OPERANDS)) =
            (int64_t)(change[1] >= 192 ? -value : value);
    }
    fuzz_call(&c);
    return 0;
}
