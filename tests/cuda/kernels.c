/* Stand-ins for the back end's own kernels. Like a real launch, each leaves its error as the
 * thread's last one. */
#include "server/backend/cuda/kernels.h"

#include "server/backend/elementwise/access.h"
#include "tests/cuda/stand_in.h"

static bool can_launch(void)
{
    return stand_in_note(stand_in_enter("launch")) == cudaSuccess;
}

void kernel_elementwise(cudaStream_t stream, const primitive *p)
{
    if (can_launch())
        stand_in_queue_primitive(stream, p);
}

void kernel_reduce(cudaStream_t stream, const primitive *p)
{
    kernel_elementwise(stream, p);
}

void kernel_map_view(cudaStream_t stream, const primitive *p)
{
    kernel_elementwise(stream, p);
}

void kernel_reduce_view(cudaStream_t stream, const primitive *p)
{
    kernel_elementwise(stream, p);
}

cudaError_t kernel_sort_view(cudaStream_t stream, const primitive *p)
{
    kernel_elementwise(stream, p);
    return cudaGetLastError();
}

void kernel_copy(cudaStream_t stream, const strided_copy *c)
{
    if (can_launch())
        stand_in_queue_copy(stream, c, true);
}

static void fold(const stream_work *work)
{
    const primitive *p = &work->primitive;
    const element_type type = p->op == OP_ASUM ? type_real(p->type) : p->type;
    const scalar part = load(p->scratch, type);
    store(p->arrays[2], type, p->first_col > 0 ? plus(load(p->arrays[2], type), part) : part);
}

void kernel_fold(cudaStream_t stream, const primitive *p)
{
    if (can_launch())
        stand_in_queue(stream, (stream_work){.run = fold, .is_kernel = true, .primitive = *p});
}

static void report(const stream_work *work)
{
    __atomic_store_n((int64_t *)work->address, work->value, __ATOMIC_RELEASE);
}

static void launch_together(bool (*takes)(const primitive *p), cudaStream_t stream,
                            const primitive *items, int count, batch_report to)
{
    if (!can_launch())
        return;
    for (int i = 0; i < count; i++)
        if (takes(&items[i]))
            stand_in_queue_primitive(stream, &items[i]);
    if (to.mailbox)
        stand_in_queue(stream, (stream_work){.run = report,
                                             .is_kernel = true,
                                             .address = &to.mailbox->finished,
                                             .value = to.sequence});
}

void kernel_small_gemms(cudaStream_t stream, const primitive *items, int count, batch_report to)
{
    launch_together(primitive_is_small_gemm, stream, items, count, to);
}

void kernel_small_vectors(cudaStream_t stream, const primitive *items, int count, batch_report to)
{
    launch_together(primitive_is_small_vector, stream, items, count, to);
}
