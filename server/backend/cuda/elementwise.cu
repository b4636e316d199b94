#include "server/backend/cuda/elements.cuh"

namespace
{

template <typename T> void map(cudaStream_t stream, const primitive *p)
{
    T *const a = static_cast<T *>(p->arrays[0]);
    const int64_t ld = p->strides[0];
    const T alpha = from_scalar<T>(p->alpha);
    const primitive_op op = p->op;
    for_each_cell(stream, p->m, p->n, [=] __device__(int64_t i, int64_t j) {
        T &x = a[i + j * ld];
        const auto factor = traits<T>::re(alpha);
        if (op == OP_ZERO)
            x = T{};
        else if (op == OP_CONJUGATE)
            x = conjugate(x);
        else if (op == OP_SCALE_REAL)
            x = traits<T>::make(factor * traits<T>::re(x), factor * traits<T>::im(x));
        else
            x = alpha * x;
    });
}

template <typename T>
__global__ void pair_in_order(primitive_op op, int64_t n, T alpha, vector<T> x, vector<T> y)
{
    for (int64_t i = 0; i < n; i++) {
        const T held = x[i];
        if (op == OP_SWAP)
            x[i] = y[i];
        y[i] = op == OP_AXPY ? y[i] + alpha * held : held;
    }
}

template <typename T> void ger(cudaStream_t stream, const primitive *p)
{
    const vector<T> x(p, 0, p->m), y(p, 1, p->n);
    T *const c = static_cast<T *>(p->arrays[2]);
    const int64_t ldc = p->strides[2];
    const T alpha = from_scalar<T>(p->alpha);
    const bool conjugated = p->trans_b == TRANS_CONJ;
    for_each_cell(stream, p->m, p->n, [=] __device__(int64_t i, int64_t j) {
        const T factor = conjugated ? conjugate(y[j]) : y[j];
        if (!is_zero(factor))
            c[i + j * ldc] = c[i + j * ldc] + x[i] * (alpha * factor);
    });
}

template <typename Word>
void copy_words(cudaStream_t stream, char *to, int64_t to_pitch_bytes, const char *from,
                int64_t from_pitch_bytes, int64_t width_bytes, int64_t height)
{
    for_each_cell(stream, width_bytes / sizeof(Word), height, [=] __device__(int64_t i, int64_t j) {
        reinterpret_cast<Word *>(to + j * to_pitch_bytes)[i] =
            reinterpret_cast<const Word *>(from + j * from_pitch_bytes)[i];
    });
}

} // namespace

void kernel_map(cudaStream_t stream, const primitive *p)
{
    with_type(p->type, [=](auto zero) { map<decltype(zero)>(stream, p); });
}

void kernel_pair(cudaStream_t stream, const primitive *p)
{
    with_type(p->type, [=](auto zero) {
        using T = decltype(zero);
        pair_in_order<<<1, 1, 0, stream>>>(p->op, p->n, from_scalar<T>(p->alpha),
                                           vector<T>(p, 0, p->n), vector<T>(p, 1, p->n));
    });
}

void kernel_ger(cudaStream_t stream, const primitive *p)
{
    with_type(p->type, [=](auto zero) { ger<decltype(zero)>(stream, p); });
}

void kernel_copy(cudaStream_t stream, char *to, int64_t to_pitch_bytes, const char *from,
                 int64_t from_pitch_bytes, int64_t width_bytes, int64_t height)
{
    const uint64_t bits = reinterpret_cast<uint64_t>(to) | reinterpret_cast<uint64_t>(from) |
                          to_pitch_bytes | from_pitch_bytes | width_bytes;
    const auto copy = bits % 16 == 0  ? copy_words<uint4>
                      : bits % 8 == 0 ? copy_words<uint64_t>
                      : bits % 4 == 0 ? copy_words<uint32_t>
                                      : copy_words<uint8_t>;
    copy(stream, to, to_pitch_bytes, from, from_pitch_bytes, width_bytes, height);
}
