#include "server/backend/cuda/launch.cuh"
#include "server/backend/elementwise/elementwise.h"

namespace
{

template <element_type TYPE, void APPLY(const primitive *, int64_t, int64_t, element_type)>
__device__ void apply_to_all(const primitive &p)
{
    for_own_elements(p.m, p.n, [&](int64_t i, int64_t j) {
        if (mask_has(p.only, i, j))
            APPLY(&p, i, j, TYPE);
    });
}

#define AS_LOOP(op, traits, function)                          \
    case op:                                                   \
        if constexpr ((((traits)&TRAIT_RARE) != 0) == IS_RARE) \
            apply_to_all<TYPE, function>(p);                   \
        return;

/* Loading a kernel can stall every stream, so all the common operations share one, which is loaded
 * at the start. The rare ones have another, as they need more registers. */
template <element_type TYPE, bool IS_RARE> __global__ void elementwise(const primitive p)
{
    switch (p.op) {
        ELEMENTWISE_OPS(AS_LOOP)
        PLAN_OPS(AS_CASE)
        BLAS_OPS(AS_CASE)
        VIEW_OPS(AS_CASE)
        REDUCTION_OPS(AS_CASE)
        return;
    }
}

template <element_type TYPE> void launch(cudaStream_t stream, const primitive &p)
{
    const launch_shape shape = primitive_is_serial(&p) ? launch_shape{} : shape_for(p.m, p.n);
    const auto kernel =
        primitive_has(&p, TRAIT_RARE) ? elementwise<TYPE, true> : elementwise<TYPE, false>;
    kernel<<<shape.grid, shape.block, 0, stream>>>(p);
}

template <typename Word> __global__ void copy_words(const strided_copy c, int64_t words_per_element)
{
    for_own_elements(c.width_bytes / sizeof(Word), c.height, [&](int64_t i, int64_t j) {
        if (c.only.slope == 0 || mask_has(c.only, i / words_per_element, j))
            reinterpret_cast<Word *>(copy_side_run(&c.to, j))[i] =
                reinterpret_cast<const Word *>(copy_side_run(&c.from, j))[i];
    });
}

template <typename Word> void launch_copy(cudaStream_t stream, const strided_copy &c)
{
    const launch_shape shape = shape_for(c.width_bytes / sizeof(Word), c.height);
    copy_words<Word><<<shape.grid, shape.block, 0, stream>>>(
        c, c.only.slope == 0 ? 1 : c.element_bytes / sizeof(Word));
}

uint64_t address_bits(const copy_side &s)
{
    return reinterpret_cast<uint64_t>(s.start) | s.pitch_bytes | s.fold_bytes;
}

} // namespace

void kernel_elementwise(cudaStream_t stream, const primitive *p)
{
    with_type(p->type, [=](auto type) { launch<decltype(type)::value>(stream, *p); });
}

void kernel_copy(cudaStream_t stream, const strided_copy *c)
{
    const uint64_t bits = address_bits(c->to) | address_bits(c->from) | c->width_bytes |
                          (c->only.slope == 0 ? 0 : c->element_bytes);
    const auto copy = bits % 16 == 0  ? launch_copy<uint4>
                      : bits % 8 == 0 ? launch_copy<uint64_t>
                      : bits % 4 == 0 ? launch_copy<uint32_t>
                                      : launch_copy<uint8_t>;
    copy(stream, *c);
}
