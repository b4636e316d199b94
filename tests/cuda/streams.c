/* The stand-in's streams, events and copies. */
#include "tests/cuda/stand_in.h"

#include "tests/support/direct.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

struct CUstream_st {
    worker worker;
    int device;
    int64_t queued;
    _Atomic int64_t finished;
    cudaGraph_t captured;
};

/* A graph has one kernel. */
struct CUgraph_st {
    stream_work work;
};

struct CUgraphExec_st {
    stream_work work;
};

struct CUevent_st {
    int device;
    cudaStream_t stream;
    int64_t after; /* it is reached when its stream has finished this much work */
};

static void execute(worker_task *task)
{
    stream_work *work = (stream_work *)task;
    if (work->is_kernel)
        stand_in_enter("execution");
    if (!stand_in_has_failed()) {
        work->run(work);
        work->stream->finished++;
    }
    free(work);
}

cudaError_t stand_in_queue(cudaStream_t stream, stream_work work)
{
    if (work.is_kernel && stream->device != stand_in_current_device())
        return stand_in_note(cudaErrorInvalidResourceHandle);
    if (stream->captured) {
        stream->captured->work = work;
        return cudaSuccess;
    }
    stream_work *queued = malloc(sizeof *queued);
    if (!queued)
        abort();
    *queued = work;
    queued->stream = stream;
    stream->queued++;
    worker_post(&stream->worker, &queued->task, execute);
    return cudaSuccess;
}

static void run_primitive(const stream_work *work)
{
    direct_run(work->primitive);
}

cudaError_t stand_in_queue_primitive(cudaStream_t stream, const primitive *p)
{
    return stand_in_queue(stream,
                          (stream_work){.run = run_primitive, .is_kernel = true, .primitive = *p});
}

static void run_copy(const stream_work *work)
{
    strided_copy_run(work->copy);
}

cudaError_t stand_in_queue_copy(cudaStream_t stream, const strided_copy *copy, bool is_kernel)
{
    return stand_in_queue(stream,
                          (stream_work){.run = run_copy, .is_kernel = is_kernel, .copy = *copy});
}

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream)
{
    const int result = stand_in_enter("cudaMemcpyAsync");
    if (result || width > dpitch || width > spitch)
        return stand_in_note(result ? result : cudaErrorInvalidPitchValue);
    const strided_copy copy = {.to = {.start = dst, .pitch_bytes = (int64_t)dpitch},
                               .from = {.start = (char *)src, .pitch_bytes = (int64_t)spitch},
                               .width_bytes = (int64_t)width,
                               .height = (int64_t)height};
    return stand_in_queue_copy(stream, &copy, false);
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    return cudaMemcpy2DAsync(dst, count, src, count, count, 1, kind, stream);
}

/* The back end uses this only on a stream that has had no work yet. */
cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream)
{
    memset(devPtr, value, count);
    return stand_in_note(stand_in_enter(__func__));
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *leastPriority, int *greatestPriority)
{
    *leastPriority = 0;
    *greatestPriority = -5;
    return stand_in_note(stand_in_enter(__func__));
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *pStream, unsigned int flags, int priority)
{
    const int result = stand_in_enter(__func__);
    if (result)
        return stand_in_note(result);
    *pStream = calloc(1, sizeof **pStream);
    if (!*pStream || !worker_start(&(*pStream)->worker, "stand-in"))
        abort();
    (*pStream)->device = stand_in_current_device();
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned int flags)
{
    return cudaStreamCreateWithPriority(pStream, flags, 0);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    worker_stop(&stream->worker);
    free(stream);
    return stand_in_note(stand_in_enter(__func__));
}

static cudaError_t query(const char *function, cudaStream_t stream, int64_t count)
{
    const int result = stand_in_enter(function);
    return stand_in_note(result || stream->finished >= count ? result : cudaErrorNotReady);
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    return query(__func__, stream, stream->queued);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    cudaError_t result;
    while ((result = query(__func__, stream, stream->queued)) == cudaErrorNotReady)
        sched_yield();
    return result;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned int flags)
{
    const int result = stand_in_enter(__func__);
    if (result)
        return stand_in_note(result);
    *event = calloc(1, sizeof **event);
    if (!*event)
        abort();
    (*event)->device = stand_in_current_device();
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    const int result = stand_in_enter(__func__);
    if (result || event->device != stream->device)
        return stand_in_note(result ? result : cudaErrorInvalidResourceHandle);
    event->stream = stream;
    event->after = stream->queued;
    return cudaSuccess;
}

/* As in CUDA, an event that was never recorded counts as reached. */
cudaError_t cudaEventQuery(cudaEvent_t event)
{
    return event->stream ? query(__func__, event->stream, event->after) : cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    free(event);
    return stand_in_note(stand_in_enter(__func__));
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    const int result = stand_in_enter(__func__);
    if (!result)
        stream->captured = calloc(1, sizeof *stream->captured);
    return stand_in_note(result);
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *pGraph)
{
    *pGraph = stream->captured;
    stream->captured = NULL;
    return stand_in_note(stand_in_enter(__func__));
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *numNodes)
{
    nodes[0] = NULL;
    *numNodes = graph->work.run != NULL;
    return cudaSuccess;
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType *pType)
{
    *pType = cudaGraphNodeTypeKernel;
    return stand_in_note(stand_in_enter(__func__));
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *pGraphExec, cudaGraph_t graph,
                                 unsigned long long flags)
{
    const int result = stand_in_enter(__func__);
    if (result)
        return stand_in_note(result);
    *pGraphExec = malloc(sizeof **pGraphExec);
    if (!*pGraphExec)
        abort();
    (*pGraphExec)->work = graph->work;
    control->graphs++;
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream)
{
    const int result = stand_in_enter(__func__);
    control->graph_launches += !result;
    return result ? stand_in_note(result) : stand_in_queue(stream, graphExec->work);
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    free(graph);
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec)
{
    control->graphs--;
    free(graphExec);
    return cudaSuccess;
}
