/* The stand-in for cuBLAS. Each routine reads its arguments as NVIDIA's manual describes them, and
 * becomes a primitive for the CPU back end. */
#include "tests/cuda/stand_in.h"

#include <cublas_v2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct cublasContext {
    cudaStream_t stream;
    cublasPointerMode_t pointer_mode;
    void *workspace;
    size_t workspace_bytes;
};

static cublasStatus_t enter(const char *function)
{
    const int result = stand_in_enter(function);
    return stand_in_has_failed() ? CUBLAS_STATUS_EXECUTION_FAILED : (cublasStatus_t)result;
}

cublasStatus_t cublasCreate(cublasHandle_t *handle)
{
    const cublasStatus_t result = enter("cublasCreate");
    if (result || !stand_in_take_memory(STAND_IN_HANDLE_BYTES))
        return result ? result : CUBLAS_STATUS_ALLOC_FAILED;
    *handle = calloc(1, sizeof **handle);
    return *handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle)
{
    stand_in_take_memory(-STAND_IN_HANDLE_BYTES);
    free(handle);
    return enter("cublasDestroy");
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t streamId)
{
    handle->stream = streamId;
    handle->workspace = NULL;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t *streamId)
{
    *streamId = handle->stream;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *workspace,
                                  size_t workspaceSizeInBytes)
{
    handle->workspace = workspace;
    handle->workspace_bytes = workspaceSizeInBytes;
    return (uintptr_t)workspace % 256 == 0 ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

#if CUBLAS_VERSION >= STAND_IN_EMULATING_VERSION
cublasStatus_t cublasSetEmulationStrategy(cublasHandle_t handle,
                                          cublasEmulationStrategy_t emulationStrategy)
{
    return CUBLAS_STATUS_SUCCESS;
}
#endif

cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode)
{
    handle->pointer_mode = mode;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetProperty(libraryPropertyType type, int *value)
{
    *value = type == MAJOR_VERSION ? CUBLAS_VER_MAJOR : CUBLAS_VER_MINOR;
    return CUBLAS_STATUS_SUCCESS;
}

const char *cublasGetStatusString(cublasStatus_t status)
{
    static _Thread_local char text[32];
    snprintf(text, sizeof text, "cuBLAS status %d", status);
    return text;
}

/* A routine's arguments. Those that it does not have stay 0. */
typedef struct {
    primitive_op op;
    cublasOperation_t op_a, op_b;
    cublasFillMode_t uplo;
    cublasSideMode_t side;
    cublasDiagType_t diag;
    int64_t m, n, k, kl, ku;
    const void *alpha, *beta;
    bool has_real_alpha, has_real_beta;
    element_type input_type; /* 0, which is TYPE_F32, also stands for the routine's own */
    struct {
        const void *start;
        int64_t stride, batch_stride;
    } a, b, c;
    int64_t batch;
} arguments;

static int trans_of(cublasOperation_t op)
{
    return op == CUBLAS_OP_N ? TRANS_NONE : op == CUBLAS_OP_T ? TRANS_PLAIN : TRANS_CONJ;
}

static scalar scalar_at(const void *from, element_type type, bool is_real)
{
    return from ? scalar_load(from, is_real ? type_real(type) : type) : (scalar){0, 0};
}

/* The back end must give scalars from the host, and take results on the device. */
static cublasStatus_t run(cublasHandle_t handle, element_type type, arguments in)
{
    const primitive p = {
        .op = in.op,
        .type = type,
        .type_a = in.input_type ? in.input_type : type,
        .trans_a = trans_of(in.op_a),
        .trans_b = trans_of(in.op_b),
        .uplo = in.uplo == CUBLAS_FILL_MODE_UPPER ? UPLO_UPPER : UPLO_LOWER,
        .side = in.side == CUBLAS_SIDE_LEFT ? SIDE_LEFT : SIDE_RIGHT,
        .diag = in.diag == CUBLAS_DIAG_UNIT ? DIAG_UNIT : DIAG_STORED,
        .m = max64(in.m, 1),
        .n = in.n,
        .k = in.k,
        .kl = in.kl,
        .ku = in.ku,
        .batch = max64(in.batch, 1),
        .alpha = scalar_at(in.alpha, type, in.has_real_alpha),
        .beta = scalar_at(in.beta, type, in.has_real_beta),
        .arrays = {(void *)in.a.start, (void *)in.b.start, (void *)in.c.start},
        .strides = {in.a.stride, in.b.stride, in.c.stride},
        .batch_strides = {in.a.batch_stride, in.b.batch_stride, in.c.batch_stride}};
    const cublasStatus_t result = enter("cublas");
    if (result)
        return result;
    if (primitive_is_reduction(&p) != (handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE))
        return CUBLAS_STATUS_INVALID_VALUE;
    const bool is_queued = stand_in_queue_primitive(handle->stream, &p) == cudaSuccess;
    cudaGetLastError(); /* cuBLAS has a runtime of its own, with its own last error */
    return is_queued ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
}

static void spoil_workspace(const stream_work *work)
{
    memset(work->address, 0xff, KIB);
    memset((char *)work->address + work->value - KIB, 0xff, KIB);
}

/* This writes both ends of the workspace, which must therefore be the product's alone. It skips the
 * arithmetic of the calibration's product, which would take the CPU many seconds. */
static cublasStatus_t run_emulated(cublasHandle_t handle, element_type type, arguments in)
{
    if (!handle->workspace)
        return CUBLAS_STATUS_INVALID_VALUE;
    control->emulated_products++;
    stand_in_queue(handle->stream, (stream_work){.run = spoil_workspace,
                                                 .address = handle->workspace,
                                                 .value = (int64_t)handle->workspace_bytes});
    in.k = in.m * in.n * in.k > 16 * GIB ? 1 : in.k;
    return run(handle, type, in);
}

cublasStatus_t cublasGemmEx_64(cublasHandle_t handle, cublasOperation_t transa,
                               cublasOperation_t transb, int64_t m, int64_t n, int64_t k,
                               const void *alpha, const void *A, cudaDataType Atype, int64_t lda,
                               const void *B, cudaDataType Btype, int64_t ldb, const void *beta,
                               void *C, cudaDataType Ctype, int64_t ldc,
                               cublasComputeType_t computeType, cublasGemmAlgo_t algo)
{
    if (Ctype == CUDA_R_64F || Ctype == CUDA_C_64F)
        return run_emulated(handle, Ctype == CUDA_R_64F ? TYPE_F64 : TYPE_C128,
                            (arguments){OP_GEMM, transa, transb, .m = m, .n = n, .k = k,
                                        .alpha = alpha, .beta = beta, .a = {A, lda, 0},
                                        .b = {B, ldb, 0}, .c = {C, ldc, 0}});
    if (Atype != Btype || Ctype != CUDA_R_32F)
        return CUBLAS_STATUS_NOT_SUPPORTED;
    const element_type input_type = Atype == CUDA_R_16F    ? TYPE_F16
                                    : Atype == CUDA_R_16BF ? TYPE_BF16
                                                           : TYPE_F32;
    return run(handle, TYPE_F32,
               (arguments){OP_GEMM, transa, transb, .m = m, .n = n, .k = k, .alpha = alpha,
                           .beta = beta, .input_type = input_type, .a = {A, lda, 0},
                           .b = {B, ldb, 0}, .c = {C, ldc, 0}});
}

#define JOIN(a, b, c) a##b##c
#define ROUTINE(letters, name) JOIN(cublas, letters, name)

#define LETTER S
#define ELEMENT float
#define REAL float
#define TYPE TYPE_F32
#define IS_COMPLEX 0
#define ASUM cublasSasum_64
#include "tests/cuda/cublas_routines.h"

#define LETTER D
#define ELEMENT double
#define REAL double
#define TYPE TYPE_F64
#define IS_COMPLEX 0
#define ASUM cublasDasum_64
#include "tests/cuda/cublas_routines.h"

#define LETTER C
#define ELEMENT cuComplex
#define REAL float
#define TYPE TYPE_C64
#define IS_COMPLEX 1
#define ASUM cublasScasum_64
#include "tests/cuda/cublas_routines.h"

#define LETTER Z
#define ELEMENT cuDoubleComplex
#define REAL double
#define TYPE TYPE_C128
#define IS_COMPLEX 1
#define ASUM cublasDzasum_64
#include "tests/cuda/cublas_routines.h"
