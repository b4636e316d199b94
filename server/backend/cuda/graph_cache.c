#include "server/backend/cuda/graph_cache.h"

#include "server/backend/cuda/cublas.h"

#include <string.h>

/* Making a graph takes as long as about this many uses of it save. */
enum { USES_BEFORE_A_GRAPH = 16, MOST_NODES = 8 };

/* These are all the fields that `cublas_run` reads for an operation of BLAS. Scalars are compared
 * by their bits, as 0 and -0 can give different results. */
static bool is_same_call(const primitive *a, const primitive *b)
{
    const size_t from_m_to_beta = offsetof(primitive, first_row) - offsetof(primitive, m);
    return memcmp(a->arrays, b->arrays, sizeof a->arrays) == 0 && a->op == b->op &&
           a->type == b->type && a->type_a == b->type_a && a->trans_a == b->trans_a &&
           a->trans_b == b->trans_b && a->uplo == b->uplo && a->side == b->side &&
           a->diag == b->diag && memcmp(&a->m, &b->m, from_m_to_beta) == 0 &&
           memcmp(a->strides, b->strides, sizeof a->strides) == 0 &&
           memcmp(a->batch_strides, b->batch_strides, sizeof a->batch_strides) == 0;
}

/* If a call needs a workspace, cuBLAS has its graph allocate one, which no quota would count. */
static bool has_only_kernels(cudaGraph_t graph)
{
    cudaGraphNode_t nodes[MOST_NODES + 1];
    size_t count = COUNT_OF(nodes);
    if (cudaGraphGetNodes(graph, nodes, &count) != cudaSuccess || count > MOST_NODES)
        return false;
    enum cudaGraphNodeType type;
    for (size_t i = 0; i < count; i++)
        if (cudaGraphNodeGetType(nodes[i], &type) != cudaSuccess || type != cudaGraphNodeTypeKernel)
            return false;
    return count > 0;
}

/* Nothing runs while the stream is captured. After any error the call is launched as usual, and
 * that finds a sticky one. */
static cudaGraphExec_t capture(cudaStream_t stream, cublasHandle_t blas, const primitive *p)
{
    cudaGraph_t graph = NULL;
    cudaGraphExec_t made = NULL;
    if (cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed) == cudaSuccess) {
        const bool is_whole = cublas_run(blas, p) == CUBLAS_STATUS_SUCCESS;
        if (cudaStreamEndCapture(stream, &graph) != cudaSuccess || !is_whole ||
            !has_only_kernels(graph) || cudaGraphInstantiate(&made, graph, 0) != cudaSuccess)
            made = NULL;
    }
    if (graph)
        cudaGraphDestroy(graph);
    cudaGetLastError();
    return made;
}

/* CUDA keeps a graph that is still running until it has finished. */
static void forget(cached_call *c)
{
    if (c->graph)
        cudaGraphExecDestroy(c->graph);
    c->graph = NULL;
    c->uses = 0;
}

cudaGraphExec_t graph_cache_find(graph_cache *cache, cudaStream_t stream, cublasHandle_t blas,
                                 const primitive *p)
{
    if (primitive_kind_of(p) != OP_KIND_BLAS || p->is_emulated)
        return NULL;
    cached_call *found = NULL, *oldest = cache->calls;
    for (cached_call *c = cache->calls; c < cache->calls + CACHED_CALLS && !found; c++) {
        found = c->uses > 0 && is_same_call(&c->call, p) ? c : NULL;
        oldest = c->last_used < oldest->last_used ? c : oldest;
    }
    if (!found) {
        found = oldest;
        forget(found);
        found->call = *p;
    }
    found->last_used = ++cache->uses;
    if (++found->uses == USES_BEFORE_A_GRAPH)
        found->graph = capture(stream, blas, p);
    return found->graph;
}

void graph_cache_clear(graph_cache *cache)
{
    for (int i = 0; i < CACHED_CALLS; i++)
        forget(&cache->calls[i]);
}
