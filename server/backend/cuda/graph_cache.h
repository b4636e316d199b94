/* Replays a short cuBLAS call that keeps coming as a CUDA graph. cuBLAS takes about 10 us of the
 * host's time to choose and launch a product's kernel, and a graph takes 1.5. A graph holds the
 * call's addresses and scalars, so it serves only the very same call, as an iteration makes it.
 *
 * Each stream has a cache of its own, which starts as zeros. Only the executor may call. */
#ifndef SERVER_BACKEND_CUDA_GRAPH_CACHE_H
#define SERVER_BACKEND_CUDA_GRAPH_CACHE_H

#include "server/backend/primitive.h"

#include <cublas_v2.h>

enum { CACHED_CALLS = 16 };

typedef struct {
    primitive call;
    int64_t uses, last_used;
    cudaGraphExec_t graph; /* NULL until the call has come often enough */
} cached_call;

typedef struct {
    cached_call calls[CACHED_CALLS];
    int64_t uses;
} graph_cache;

/* Counts a use of the primitive. Gives its graph, or NULL if it must be launched as usual. */
cudaGraphExec_t graph_cache_find(graph_cache *cache, cudaStream_t stream, cublasHandle_t blas,
                                 const primitive *p);

void graph_cache_clear(graph_cache *cache);

#endif
