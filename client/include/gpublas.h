/* gpublas: a GPU's BLAS, served by the gpublasd daemon. docs/c-api.md is the manual.
 *
 * The routines are CBLAS's, with a handle in front and a status back, and they mean what the
 * reference BLAS means. Any array may be ordinary, shared or resident memory. */
#ifndef GPUBLAS_H
#define GPUBLAS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* A connection to the daemon. Several threads may use one; their calls take turns. */
typedef struct gpublas_client *gpublas_handle;

/* After a status below GPUBLAS_ERR_LOST nothing has changed, and the connection can be used again.
 * From GPUBLAS_ERR_LOST to GPUBLAS_ERR_PROTOCOL it is dead, and only good for closing. */
typedef enum {
    // clang-format off
    /* BEGIN GENERATED statuses, by scripts/generate: do not edit */
    GPUBLAS_OK = 0,                 /* success */
    GPUBLAS_ERR_ARGUMENT = 1,       /* an argument is illegal */
    GPUBLAS_ERR_POINTER = 2,        /* an array is not inside a live buffer */
    GPUBLAS_ERR_OVERLAP = 3,        /* an output overlaps another operand */
    GPUBLAS_ERR_NO_MEMORY = 4,      /* memory or a quota ran out */
    GPUBLAS_ERR_LIMIT = 5,          /* a stated limit was passed */
    GPUBLAS_ERR_UNSUPPORTED = 6,    /* the request is not supported */
    GPUBLAS_ERR_SKIPPED = 7,        /* skipped, as an earlier queued call failed */
    GPUBLAS_ERR_NO_DAEMON = 8,      /* no daemon answers */
    GPUBLAS_ERR_PERMISSION = 9,     /* permission denied */
    GPUBLAS_ERR_SYSTEM = 10,        /* a system call failed */
    GPUBLAS_ERR_LOST = 11,          /* the connection is lost */
    GPUBLAS_ERR_TIMEOUT = 12,       /* the daemon fell silent */
    GPUBLAS_ERR_DEVICE = 13,        /* the device failed */
    GPUBLAS_ERR_PROTOCOL = 14       /* a message was malformed */
    /* END GENERATED */
    // clang-format on
} gpublas_status;

typedef enum { GPUBLAS_ROW_MAJOR = 101, GPUBLAS_COL_MAJOR = 102 } gpublas_layout;
typedef enum {
    GPUBLAS_NO_TRANS = 111,
    GPUBLAS_TRANS = 112,
    GPUBLAS_CONJ_TRANS = 113
} gpublas_transpose;

/* Set `size` to sizeof(gpublas_info) before the call. Later releases only add fields at the end. */
typedef struct {
    size_t size;
    char backend[16]; /* "cuda" or "cpu" */
    char device_name[128];
    char libraries[160];     /* the versions of the driver, CUDA and cuBLAS, or of OpenBLAS */
    char backend_note[256];  /* why the back end is not the GPU's, or empty */
    char daemon_version[24]; /* its release */
    char instance[24];       /* differs each time a daemon starts */
    char address[256];       /* where this connection leads */
    int32_t protocol_version;
    int32_t compute_major, compute_minor; /* the compute capability; 0 on the CPU */
    int64_t memory_bytes;                 /* the device's */

    /* This user's, over all connections. */
    int64_t quota_bytes, used_bytes; /* device memory */
    int64_t resident_quota_bytes;    /* the part of the quota that resident buffers may take */
    int64_t pinned_quota_bytes, pinned_used_bytes;
    int64_t inline_quota_bytes, inline_used_bytes;
} gpublas_info;

/* The library's release, such as "0.1.0". */
const char *gpublas_version(void);

const char *gpublas_strerror(gpublas_status code);

/* This thread's last failure: a sentence, and the name of the argument at fault, or "". */
const char *gpublas_last_error(void);
const char *gpublas_last_error_argument(void);

/* `address` is a socket's path. With NULL it is $GPUBLAS_SERVER, or else the first that answers of
 * $XDG_RUNTIME_DIR/gpublas.sock, /run/gpublas/gpublas.sock and /run/gpublas/gpuN.sock. */
gpublas_status gpublas_connect(const char *address, gpublas_handle *h);

/* `options` is NULL, or a NULL-terminated list of "key=value":
 *   timeout_ms    how long the daemon may be silent; 0 for ever. Default $GPUBLAS_TIMEOUT_MS, 30000
 *   copy_threads  how many threads copy large arrays. Default $GPUBLAS_COPY_THREADS, or by cores */
gpublas_status gpublas_connect_with(const char *address, const char *const *options,
                                    gpublas_handle *h);

/* Waits as gpublas_wait does, then frees the connection with its shared and resident arrays,
 * whatever the status. On the result of gpublas_async it only waits. */
gpublas_status gpublas_close(gpublas_handle h);

gpublas_status gpublas_get_info(gpublas_handle h, gpublas_info *info);

/* Shared memory: zeroed host memory that the GPU reaches with no copy on the CPU. */
gpublas_status gpublas_host_alloc(gpublas_handle h, int64_t bytes, void **pointer);

/* Resident memory: zeroed, on the GPU. Pointer arithmetic gives views; dereferencing faults. */
gpublas_status gpublas_device_alloc(gpublas_handle h, int64_t bytes, void **pointer);

/* Frees either kind, or nothing if `pointer` is NULL. Calls queued before it finish first. */
gpublas_status gpublas_free(gpublas_handle h, void *pointer);

/* The same connection and order, but calls on shared and resident arrays return once they are
 * queued. After a queued call fails, later ones are skipped, and the next call that waits returns
 * that failure. */
gpublas_handle gpublas_async(gpublas_handle h);

/* Returns when every queued call has finished. */
gpublas_status gpublas_wait(gpublas_handle h);

/* A descriptor that is readable whenever gpublas_wait would not block, or -1. Only poll it. */
int gpublas_fd(gpublas_handle h);

/* Complex scalars and arrays are pairs of (real, imaginary). Scalars are read at the call. */
// clang-format off
/* BEGIN GENERATED prototypes, by scripts/generate: do not edit */

/* C = alpha op(A) op(B) + beta C */
gpublas_status gpublas_sgemm(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans_a,
                             gpublas_transpose trans_b, int64_t m, int64_t n, int64_t k,
                             float alpha, const float *a, int64_t lda, const float *b, int64_t ldb,
                             float beta, float *c, int64_t ldc);
gpublas_status gpublas_dgemm(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans_a,
                             gpublas_transpose trans_b, int64_t m, int64_t n, int64_t k,
                             double alpha, const double *a, int64_t lda, const double *b,
                             int64_t ldb, double beta, double *c, int64_t ldc);
gpublas_status gpublas_cgemm(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans_a,
                             gpublas_transpose trans_b, int64_t m, int64_t n, int64_t k,
                             const void *alpha, const void *a, int64_t lda, const void *b,
                             int64_t ldb, const void *beta, void *c, int64_t ldc);
gpublas_status gpublas_zgemm(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans_a,
                             gpublas_transpose trans_b, int64_t m, int64_t n, int64_t k,
                             const void *alpha, const void *a, int64_t lda, const void *b,
                             int64_t ldb, const void *beta, void *c, int64_t ldc);

/* y = alpha op(A) x + beta y */
gpublas_status gpublas_sgemv(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                             int64_t m, int64_t n, float alpha, const float *a, int64_t lda,
                             const float *x, int64_t incx, float beta, float *y, int64_t incy);
gpublas_status gpublas_dgemv(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                             int64_t m, int64_t n, double alpha, const double *a, int64_t lda,
                             const double *x, int64_t incx, double beta, double *y, int64_t incy);
gpublas_status gpublas_cgemv(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                             int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda,
                             const void *x, int64_t incx, const void *beta, void *y, int64_t incy);
gpublas_status gpublas_zgemv(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                             int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda,
                             const void *x, int64_t incx, const void *beta, void *y, int64_t incy);

/* A = alpha x y^T + A */
gpublas_status gpublas_sger(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                            float alpha, const float *x, int64_t incx, const float *y,
                            int64_t incy, float *a, int64_t lda);
gpublas_status gpublas_dger(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                            double alpha, const double *x, int64_t incx, const double *y,
                            int64_t incy, double *a, int64_t lda);
gpublas_status gpublas_cgeru(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                             const void *alpha, const void *x, int64_t incx, const void *y,
                             int64_t incy, void *a, int64_t lda);
gpublas_status gpublas_zgeru(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                             const void *alpha, const void *x, int64_t incx, const void *y,
                             int64_t incy, void *a, int64_t lda);

/* A = alpha x y^H + A */
gpublas_status gpublas_cgerc(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                             const void *alpha, const void *x, int64_t incx, const void *y,
                             int64_t incy, void *a, int64_t lda);
gpublas_status gpublas_zgerc(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                             const void *alpha, const void *x, int64_t incx, const void *y,
                             int64_t incy, void *a, int64_t lda);

/* y = alpha x + y */
gpublas_status gpublas_saxpy(gpublas_handle h, int64_t n, float alpha, const float *x,
                             int64_t incx, float *y, int64_t incy);
gpublas_status gpublas_daxpy(gpublas_handle h, int64_t n, double alpha, const double *x,
                             int64_t incx, double *y, int64_t incy);
gpublas_status gpublas_caxpy(gpublas_handle h, int64_t n, const void *alpha, const void *x,
                             int64_t incx, void *y, int64_t incy);
gpublas_status gpublas_zaxpy(gpublas_handle h, int64_t n, const void *alpha, const void *x,
                             int64_t incx, void *y, int64_t incy);

/* x = alpha x */
gpublas_status gpublas_sscal(gpublas_handle h, int64_t n, float alpha, float *x, int64_t incx);
gpublas_status gpublas_dscal(gpublas_handle h, int64_t n, double alpha, double *x, int64_t incx);
gpublas_status gpublas_cscal(gpublas_handle h, int64_t n, const void *alpha, void *x, int64_t incx);
gpublas_status gpublas_zscal(gpublas_handle h, int64_t n, const void *alpha, void *x, int64_t incx);

/* x = alpha x, with a real alpha */
gpublas_status gpublas_csscal(gpublas_handle h, int64_t n, float alpha, void *x, int64_t incx);
gpublas_status gpublas_zdscal(gpublas_handle h, int64_t n, double alpha, void *x, int64_t incx);

/* y = x */
gpublas_status gpublas_scopy(gpublas_handle h, int64_t n, const float *x, int64_t incx, float *y,
                             int64_t incy);
gpublas_status gpublas_dcopy(gpublas_handle h, int64_t n, const double *x, int64_t incx, double *y,
                             int64_t incy);
gpublas_status gpublas_ccopy(gpublas_handle h, int64_t n, const void *x, int64_t incx, void *y,
                             int64_t incy);
gpublas_status gpublas_zcopy(gpublas_handle h, int64_t n, const void *x, int64_t incx, void *y,
                             int64_t incy);

/* x and y trade places */
gpublas_status gpublas_sswap(gpublas_handle h, int64_t n, float *x, int64_t incx, float *y,
                             int64_t incy);
gpublas_status gpublas_dswap(gpublas_handle h, int64_t n, double *x, int64_t incx, double *y,
                             int64_t incy);
gpublas_status gpublas_cswap(gpublas_handle h, int64_t n, void *x, int64_t incx, void *y,
                             int64_t incy);
gpublas_status gpublas_zswap(gpublas_handle h, int64_t n, void *x, int64_t incx, void *y,
                             int64_t incy);

/* result = x^T y */
gpublas_status gpublas_sdot(gpublas_handle h, int64_t n, const float *x, int64_t incx,
                            const float *y, int64_t incy, float *result);
gpublas_status gpublas_ddot(gpublas_handle h, int64_t n, const double *x, int64_t incx,
                            const double *y, int64_t incy, double *result);
gpublas_status gpublas_cdotu(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                             const void *y, int64_t incy, void *result);
gpublas_status gpublas_zdotu(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                             const void *y, int64_t incy, void *result);

/* result = x^H y */
gpublas_status gpublas_cdotc(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                             const void *y, int64_t incy, void *result);
gpublas_status gpublas_zdotc(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                             const void *y, int64_t incy, void *result);

/* result = the Euclidean norm of x */
gpublas_status gpublas_snrm2(gpublas_handle h, int64_t n, const float *x, int64_t incx,
                             float *result);
gpublas_status gpublas_dnrm2(gpublas_handle h, int64_t n, const double *x, int64_t incx,
                             double *result);
gpublas_status gpublas_scnrm2(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                              float *result);
gpublas_status gpublas_dznrm2(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                              double *result);

/* result = the sum of |Re x| + |Im x| */
gpublas_status gpublas_sasum(gpublas_handle h, int64_t n, const float *x, int64_t incx,
                             float *result);
gpublas_status gpublas_dasum(gpublas_handle h, int64_t n, const double *x, int64_t incx,
                             double *result);
gpublas_status gpublas_scasum(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                              float *result);
gpublas_status gpublas_dzasum(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                              double *result);

/* result = the first index, from 0, of the largest |Re x| + |Im x| */
gpublas_status gpublas_isamax(gpublas_handle h, int64_t n, const float *x, int64_t incx,
                              int64_t *result);
gpublas_status gpublas_idamax(gpublas_handle h, int64_t n, const double *x, int64_t incx,
                              int64_t *result);
gpublas_status gpublas_icamax(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                              int64_t *result);
gpublas_status gpublas_izamax(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                              int64_t *result);

/* dst = src, between any two kinds of memory */
gpublas_status gpublas_memcpy(gpublas_handle h, void *dst, const void *src, int64_t bytes);

/* dst = src, for `height` runs of `width` bytes; pitches are in bytes */
gpublas_status gpublas_memcpy_2d(gpublas_handle h, void *dst, int64_t dst_pitch, const void *src,
                                 int64_t src_pitch, int64_t width, int64_t height);
/* END GENERATED */
// clang-format on

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
