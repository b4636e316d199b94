/* gpublas: BLAS and LAPACK on a GPU, served by the gpublasd daemon. docs/c-api.md is the manual.
 *
 * Call gpublas_connect to get a handle, pass it to the routines, and end with gpublas_close. Each
 * routine takes a handle and then CBLAS's arguments, computes what the reference BLAS computes, and
 * returns a status. A value that CBLAS would return, such as a dot product, is stored through the
 * last argument. LAPACK's routines take a handle, LAPACKE's arguments and then `info`, and
 * docs/lapack.md describes them.
 *
 * Any array may be in one of three kinds of memory, and one call may mix them:
 *   ordinary  Memory of your own, as from malloc. It is copied to and from the GPU in each call.
 *   shared    Host memory from gpublas_host_alloc. The GPU reads and writes it where it is.
 *   resident  GPU memory from gpublas_device_alloc. It stays on the GPU between calls.
 *
 * You own ordinary memory, and the library does not use it after a call returns. Shared and
 * resident arrays belong to their connection until you free them or close it.
 *
 * Any thread may call any function, but a handle must not be closed while another thread is using
 * it. A forked child cannot use its parent's handles, and must connect again. The library prints
 * nothing, and installs no signal handler. */
#ifndef GPUBLAS_H
#define GPUBLAS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* A connection to the daemon. Several threads may share one; their calls run one at a time. */
typedef struct gpublas_client *gpublas_handle;

/* The outcome of a call. gpublas_last_error gives the details of a failure.
 *
 * After GPUBLAS_ERR_LOST, GPUBLAS_ERR_TIMEOUT, GPUBLAS_ERR_DEVICE or GPUBLAS_ERR_PROTOCOL, the
 * connection is dead: close it, and connect again. After any other failure the call has changed
 * nothing, and the connection can still be used. */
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
    GPUBLAS_ERR_TIMEOUT = 12,       /* the daemon fell silent, or a deadline passed */
    GPUBLAS_ERR_DEVICE = 13,        /* the device failed */
    GPUBLAS_ERR_PROTOCOL = 14,      /* a message was malformed */
    GPUBLAS_ERR_NOT_FOUND = 15,     /* there is no such named matrix or client */
    GPUBLAS_ERR_ACCURACY = 16       /* a LAPACK result overflowed or failed its check */
    /* END GENERATED */
    // clang-format on
} gpublas_status;

/* The next five types have the values of their counterparts in CBLAS. */
typedef enum { GPUBLAS_ROW_MAJOR = 101, GPUBLAS_COL_MAJOR = 102 } gpublas_layout;
typedef enum {
    GPUBLAS_NO_TRANS = 111,
    GPUBLAS_TRANS = 112,
    GPUBLAS_CONJ_TRANS = 113
} gpublas_transpose;

typedef enum { GPUBLAS_UPPER = 121, GPUBLAS_LOWER = 122 } gpublas_uplo;
typedef enum { GPUBLAS_NON_UNIT = 131, GPUBLAS_UNIT = 132 } gpublas_diag;
typedef enum { GPUBLAS_LEFT = 141, GPUBLAS_RIGHT = 142 } gpublas_side;

/* The type of an element. The number in each name is the size of one element in bits, so
 * GPUBLAS_C64 is a complex number made of two floats. */
typedef enum {
    GPUBLAS_F32 = 201,
    GPUBLAS_F64 = 202,
    GPUBLAS_C64 = 203, /* complex */
    GPUBLAS_C128 = 204,
    GPUBLAS_Q128 = 205, /* quaternions: the parts of 1, i, j and k */
    GPUBLAS_Q256 = 206,
    GPUBLAS_F16 = 207,
    GPUBLAS_BF16 = 208,
    GPUBLAS_TF32 = 209, /* only for gpublas_sgemm_reduced: floats, of which 19 bits are used */

    /* The rest are for the routines on views, and for named arrays. */
    GPUBLAS_I64 = 210,
    GPUBLAS_U8 = 211,
    GPUBLAS_BOOL = 212, /* one byte, which is true unless it is 0 */
    GPUBLAS_I8 = 213,
    GPUBLAS_I16 = 214,
    GPUBLAS_I32 = 215,
    GPUBLAS_U16 = 216,
    GPUBLAS_U32 = 217,
    GPUBLAS_U64 = 218
} gpublas_type;

/* How gpublas_sqgemm and gpublas_dqgemm multiply matrices of quaternions. */
typedef enum {
    GPUBLAS_QGEMM_DIRECT = 221, /* It uses 16 real matrix products. */
    /* It uses 8, and is less accurate when the four parts differ greatly in size. */
    GPUBLAS_QGEMM_EIGHT = 222
} gpublas_qgemm_method;

/* The order for gpublas_argsort. A NaN counts as larger than any number. */
typedef enum { GPUBLAS_ASCENDING = 231, GPUBLAS_DESCENDING = 232 } gpublas_order;

/* What gpublas_map does to each element, and what gpublas_reduce and gpublas_scan do along an axis.
 * docs/views.md describes them. */
/* BEGIN GENERATED function constants, by scripts/generate: do not edit */
typedef enum {
    GPUBLAS_MAP_COPY = 301,
    GPUBLAS_MAP_NEGATIVE = 302,
    GPUBLAS_MAP_ABS = 303,
    GPUBLAS_MAP_SIGN = 304,
    GPUBLAS_MAP_SQUARE = 305,
    GPUBLAS_MAP_CONJ = 306,
    GPUBLAS_MAP_CEIL = 307,
    GPUBLAS_MAP_FLOOR = 308,
    GPUBLAS_MAP_TRUNC = 309,
    GPUBLAS_MAP_ROUND = 310,
    GPUBLAS_MAP_ISFINITE = 311,
    GPUBLAS_MAP_ISINF = 312,
    GPUBLAS_MAP_ISNAN = 313,
    GPUBLAS_MAP_SIGNBIT = 314,
    GPUBLAS_MAP_BITWISE_INVERT = 315,
    GPUBLAS_MAP_SQRT = 316,
    GPUBLAS_MAP_EXP = 317,
    GPUBLAS_MAP_EXPM1 = 318,
    GPUBLAS_MAP_LOG = 319,
    GPUBLAS_MAP_LOG1P = 320,
    GPUBLAS_MAP_LOG2 = 321,
    GPUBLAS_MAP_LOG10 = 322,
    GPUBLAS_MAP_SIN = 323,
    GPUBLAS_MAP_COS = 324,
    GPUBLAS_MAP_TAN = 325,
    GPUBLAS_MAP_ASIN = 326,
    GPUBLAS_MAP_ACOS = 327,
    GPUBLAS_MAP_ATAN = 328,
    GPUBLAS_MAP_SINH = 329,
    GPUBLAS_MAP_COSH = 330,
    GPUBLAS_MAP_TANH = 331,
    GPUBLAS_MAP_ASINH = 332,
    GPUBLAS_MAP_ACOSH = 333,
    GPUBLAS_MAP_ATANH = 334,
    GPUBLAS_MAP_ADD = 335,
    GPUBLAS_MAP_SUBTRACT = 336,
    GPUBLAS_MAP_MULTIPLY = 337,
    GPUBLAS_MAP_DIVIDE = 338,
    GPUBLAS_MAP_FLOOR_DIVIDE = 339,
    GPUBLAS_MAP_REMAINDER = 340,
    GPUBLAS_MAP_POW = 341,
    GPUBLAS_MAP_MAXIMUM = 342,
    GPUBLAS_MAP_MINIMUM = 343,
    GPUBLAS_MAP_EQUAL = 344,
    GPUBLAS_MAP_NOT_EQUAL = 345,
    GPUBLAS_MAP_LESS = 346,
    GPUBLAS_MAP_LESS_EQUAL = 347,
    GPUBLAS_MAP_GREATER = 348,
    GPUBLAS_MAP_GREATER_EQUAL = 349,
    GPUBLAS_MAP_BITWISE_AND = 350,
    GPUBLAS_MAP_BITWISE_OR = 351,
    GPUBLAS_MAP_BITWISE_XOR = 352,
    GPUBLAS_MAP_BITWISE_LEFT_SHIFT = 353,
    GPUBLAS_MAP_BITWISE_RIGHT_SHIFT = 354,
    GPUBLAS_MAP_COPYSIGN = 355,
    GPUBLAS_MAP_ATAN2 = 356,
    GPUBLAS_MAP_HYPOT = 357,
    GPUBLAS_MAP_LOGADDEXP = 358,
    GPUBLAS_MAP_NEXTAFTER = 359
} gpublas_function;

typedef enum {
    GPUBLAS_REDUCE_SUM = 401,
    GPUBLAS_REDUCE_PROD = 402,
    GPUBLAS_REDUCE_MIN = 403,
    GPUBLAS_REDUCE_MAX = 404,
    GPUBLAS_REDUCE_ARGMIN = 405,
    GPUBLAS_REDUCE_ARGMAX = 406,
    GPUBLAS_REDUCE_DOT = 407,
    GPUBLAS_REDUCE_SQUARED_DISTANCE = 408
} gpublas_reduction;
/* END GENERATED */

/* The bits of `flags` in a gpublas_matrix. */
enum {
    GPUBLAS_PUBLIC = 1, /* Other users may open the matrix and read it. */
    GPUBLAS_VECTOR = 2, /* The matrix has one column, and stands for a one-dimensional array. */
    /* The matrix is row-major with no gaps, and its elements are an array of the given `shape`. */
    GPUBLAS_SHAPED = 4
};

/* The description of a named matrix. Set `size` to sizeof(gpublas_matrix) before you pass it to any
 * function. `ld` is the leading dimension, in elements. */
typedef struct {
    size_t size;
    gpublas_type type;
    gpublas_layout layout;
    int64_t rows, cols, ld;
    uint32_t flags;
    char owner[72], name[72]; /* gpublas_open and gpublas_next_name fill these in. */
    int64_t axes, shape[32];  /* These count only with GPUBLAS_SHAPED. */
} gpublas_matrix;

/* What gpublas_get_info reports. Set `size` to sizeof(gpublas_info) before the call. Later releases
 * only add fields at the end, so a program that was built with this header keeps working. */
typedef struct {
    size_t size;
    char backend[16]; /* "cuda" or "cpu" */
    char device_name[128];
    char libraries[160];     /* the versions of the driver, CUDA and cuBLAS, or of OpenBLAS */
    char backend_note[256];  /* why the daemon is not using a GPU; empty if it is */
    char daemon_version[24]; /* the daemon's release, such as "0.1.0" */
    char instance[24];       /* an identifier that changes each time a daemon starts */
    char address[256];       /* the address of the daemon that answered */
    int32_t protocol_version;
    int32_t compute_major, compute_minor; /* the compute capability; 0 on the CPU */
    int64_t memory_bytes;                 /* the size of the device's memory */

    /* These are this user's limits and usage, summed over all of the user's connections. Pinned
     * memory holds shared arrays and the buffers through which large ordinary arrays are copied.
     * Inline memory holds arrays that are sent along with a request. */
    int64_t quota_bytes, used_bytes; /* device memory */
    int64_t resident_quota_bytes;    /* the part of the quota that resident buffers may take */
    int64_t pinned_quota_bytes, pinned_used_bytes;
    int64_t inline_quota_bytes, inline_used_bytes;

    /* The daemon measured these rates when it started. */
    int64_t upload_bytes_per_s, download_bytes_per_s;
    int64_t sgemm_flops_per_s, dgemm_flops_per_s;

    /* A product of doubles whose three sizes all reach `emulated_from` is emulated with integers,
     * at this rate. Both are 0 if the daemon uses only native doubles. */
    int64_t emulated_from, emulated_flops_per_s;
} gpublas_info;

/* Returns the library's release, such as "0.1.0". */
const char *gpublas_version(void);

/* Returns a short description of a status. The string is a constant. */
const char *gpublas_strerror(gpublas_status code);

/* These describe the calling thread's last failure. The first returns a sentence, such as "dgemm:
 * lda is 1, must be at least m (2)". The second returns the name of the argument at fault, such as
 * "lda", or "" if there is none. The thread's next failure overwrites both strings, and a call that
 * succeeds does not clear them. */
const char *gpublas_last_error(void);
const char *gpublas_last_error_argument(void);

/* Connects to a daemon, and stores the handle in `*h`, or NULL on failure. It never starts a
 * daemon.
 *
 * `address` is the path of a Unix socket, or "tcp://HOST:PORT", or a comma-separated list of those.
 * If it is NULL, the library uses $GPUBLAS_SERVER. If that is not set either, it takes the first
 * daemon that answers at $XDG_RUNTIME_DIR/gpublas.sock, /run/gpublas/gpublas.sock or
 * /run/gpublas/gpuN.sock. */
gpublas_status gpublas_connect(const char *address, gpublas_handle *h);

/* Connects as gpublas_connect does, with options. `options` is NULL, or a NULL-terminated list of
 * "key=value" strings. An option that is not given is read from its environment variable.
 *   timeout_ms    $GPUBLAS_TIMEOUT_MS. How long the daemon may be silent before a call fails, or 0
 *                 for no limit. The default is 30000. A daemon that is at work on a long call
 *                 reports once a second, so this does not limit the length of a call.
 *   copy_threads  $GPUBLAS_COPY_THREADS. How many threads copy large ordinary arrays, from 1 to 30.
 *                 The default is three quarters of the usable cores, and at most 12. It
 *                 grows by a third while no core is idle.
 *   token_file    $GPUBLAS_TOKEN_FILE. The file that holds your token, which TLS and TCP require.
 *   tls_ca        $GPUBLAS_TLS_CA. A PEM file of the authorities to trust, in place of the
 * system's. */
gpublas_status gpublas_connect_with(const char *address, const char *const *options,
                                    gpublas_handle *h);

/* Waits for queued calls as gpublas_wait does, and returns that status. Whatever the status, it
 * then frees the connection and all of its shared and resident arrays. Given the handle from
 * gpublas_async, it only waits. Given NULL, it does nothing. */
gpublas_status gpublas_close(gpublas_handle h);

/* Ends the connection at once, so that a call that another thread is making on it soon returns
 * GPUBLAS_ERR_LOST. The handle must still be closed. This is safe in a signal handler. Given NULL,
 * it does nothing. */
void gpublas_cancel(gpublas_handle h);

/* Asks the daemon about its device and about this user's quotas. Set `info->size` first. */
gpublas_status gpublas_get_info(gpublas_handle h, gpublas_info *info);

/* Allocates zeroed shared memory. Your program uses it like any other memory, and the GPU reads and
 * writes it with no copy on the CPU. Where memory cannot be shared, as over TCP, you get memory
 * that is copied like an ordinary array. Release it with gpublas_free. */
gpublas_status gpublas_host_alloc(gpublas_handle h, int64_t bytes, void **pointer);

/* Allocates zeroed resident memory on the GPU. The CPU cannot read or write it, so dereferencing
 * the pointer faults; use gpublas_memcpy instead. Pointer arithmetic works: in a column-major
 * matrix of doubles, `(double *)a + j * lda` is column j. Release it with gpublas_free. */
gpublas_status gpublas_device_alloc(gpublas_handle h, int64_t bytes, void **pointer);

/* Frees a pointer from gpublas_host_alloc, gpublas_device_alloc or gpublas_open. Calls that were
 * queued earlier finish first. It frees the array even when it returns the failure of one of those
 * calls. Given NULL, it does nothing. */
gpublas_status gpublas_free(gpublas_handle h, const void *pointer);

/* Gives a name to a resident matrix, so that it outlives this connection and other programs can
 * open it. `pointer` must be the start of a resident buffer, which is read-only from then on. A
 * name is 1 to 64 ASCII letters, digits, '.', '_' or '-'. If this user already has a matrix of that
 * name, the new one replaces it.
 *
 * The memory is released once the name is gone and every pointer to it has been freed. All names
 * are lost when the daemon stops. */
gpublas_status gpublas_publish(gpublas_handle h, const char *name, const void *pointer,
                               const gpublas_matrix *matrix);

/* Opens a named matrix without copying it. `name` is "NAME" for one of your own, or "USER/NAME" for
 * another user's public one. It stores a read-only resident pointer in `*pointer` and the
 * description in `*matrix`. Release the pointer with gpublas_free. */
gpublas_status gpublas_open(gpublas_handle h, const char *name, const void **pointer,
                            gpublas_matrix *matrix);

/* Removes one of this user's names. Programs that have the matrix open can go on using it. */
gpublas_status gpublas_remove(gpublas_handle h, const char *name);

/* Lists the matrices that this user may read, one for each call. Start with `owner` and `name`
 * empty, and pass the same struct again to get the next. After the last matrix it returns
 * GPUBLAS_ERR_NOT_FOUND. */
gpublas_status gpublas_next_name(gpublas_handle h, gpublas_matrix *matrix);

/* Returns a second handle to the same connection. A call on it returns as soon as it is queued,
 * provided that all of its arrays are shared or resident; a call with an ordinary array still
 * waits. Calls on the two handles take effect in the order in which they were made.
 *
 * After a queued call fails, later queued calls are skipped. The next call that waits, on either
 * handle, returns that failure instead of running. The second handle need not be closed. */
gpublas_handle gpublas_async(gpublas_handle h);

/* Waits until every queued call has finished, and returns the first failure among them. Each
 * failure is returned by only one call that waits, so check the status of every such call: if
 * another has returned the failure already, this function returns GPUBLAS_OK. */
gpublas_status gpublas_wait(gpublas_handle h);

/* Returns a descriptor for an event loop, or -1 on failure. The descriptor is readable whenever
 * gpublas_wait would not block. Poll it, but do not read or close it. The first call starts one
 * thread. */
int gpublas_fd(gpublas_handle h);

/* The routines follow. A complex number is a pair of (real, imaginary), and complex scalars and
 * arrays are passed as `void` pointers. Scalars must be in host memory. They are read before the
 * call returns, even if the call is queued. */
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

/* one triangle of C = alpha op(A) op(B) + beta C */
gpublas_status gpublas_sgemmt(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              gpublas_transpose trans_a, gpublas_transpose trans_b, int64_t n,
                              int64_t k, float alpha, const float *a, int64_t lda, const float *b,
                              int64_t ldb, float beta, float *c, int64_t ldc);
gpublas_status gpublas_dgemmt(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              gpublas_transpose trans_a, gpublas_transpose trans_b, int64_t n,
                              int64_t k, double alpha, const double *a, int64_t lda,
                              const double *b, int64_t ldb, double beta, double *c, int64_t ldc);
gpublas_status gpublas_cgemmt(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              gpublas_transpose trans_a, gpublas_transpose trans_b, int64_t n,
                              int64_t k, const void *alpha, const void *a, int64_t lda,
                              const void *b, int64_t ldb, const void *beta, void *c, int64_t ldc);
gpublas_status gpublas_zgemmt(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              gpublas_transpose trans_a, gpublas_transpose trans_b, int64_t n,
                              int64_t k, const void *alpha, const void *a, int64_t lda,
                              const void *b, int64_t ldb, const void *beta, void *c, int64_t ldc);

/* C = alpha A B + beta C, or with B A; A is symmetric */
gpublas_status gpublas_ssymm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, int64_t m, int64_t n, float alpha, const float *a,
                             int64_t lda, const float *b, int64_t ldb, float beta, float *c,
                             int64_t ldc);
gpublas_status gpublas_dsymm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, int64_t m, int64_t n, double alpha,
                             const double *a, int64_t lda, const double *b, int64_t ldb,
                             double beta, double *c, int64_t ldc);
gpublas_status gpublas_csymm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, int64_t m, int64_t n, const void *alpha,
                             const void *a, int64_t lda, const void *b, int64_t ldb,
                             const void *beta, void *c, int64_t ldc);
gpublas_status gpublas_zsymm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, int64_t m, int64_t n, const void *alpha,
                             const void *a, int64_t lda, const void *b, int64_t ldb,
                             const void *beta, void *c, int64_t ldc);

/* C = alpha A B + beta C, or with B A; A is Hermitian */
gpublas_status gpublas_chemm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, int64_t m, int64_t n, const void *alpha,
                             const void *a, int64_t lda, const void *b, int64_t ldb,
                             const void *beta, void *c, int64_t ldc);
gpublas_status gpublas_zhemm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, int64_t m, int64_t n, const void *alpha,
                             const void *a, int64_t lda, const void *b, int64_t ldb,
                             const void *beta, void *c, int64_t ldc);

/* C = alpha op(A) op(A)^T + beta C; C is symmetric */
gpublas_status gpublas_ssyrk(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, int64_t n, int64_t k, float alpha,
                             const float *a, int64_t lda, float beta, float *c, int64_t ldc);
gpublas_status gpublas_dsyrk(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, int64_t n, int64_t k, double alpha,
                             const double *a, int64_t lda, double beta, double *c, int64_t ldc);
gpublas_status gpublas_csyrk(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, int64_t n, int64_t k, const void *alpha,
                             const void *a, int64_t lda, const void *beta, void *c, int64_t ldc);
gpublas_status gpublas_zsyrk(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, int64_t n, int64_t k, const void *alpha,
                             const void *a, int64_t lda, const void *beta, void *c, int64_t ldc);

/* C = alpha op(A) op(A)^H + beta C; C is Hermitian */
gpublas_status gpublas_cherk(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, int64_t n, int64_t k, float alpha,
                             const void *a, int64_t lda, float beta, void *c, int64_t ldc);
gpublas_status gpublas_zherk(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, int64_t n, int64_t k, double alpha,
                             const void *a, int64_t lda, double beta, void *c, int64_t ldc);

/* C = X + X^T + beta C, with X = alpha op(A) op(B)^T */
gpublas_status gpublas_ssyr2k(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              gpublas_transpose trans, int64_t n, int64_t k, float alpha,
                              const float *a, int64_t lda, const float *b, int64_t ldb, float beta,
                              float *c, int64_t ldc);
gpublas_status gpublas_dsyr2k(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              gpublas_transpose trans, int64_t n, int64_t k, double alpha,
                              const double *a, int64_t lda, const double *b, int64_t ldb,
                              double beta, double *c, int64_t ldc);
gpublas_status gpublas_csyr2k(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              gpublas_transpose trans, int64_t n, int64_t k, const void *alpha,
                              const void *a, int64_t lda, const void *b, int64_t ldb,
                              const void *beta, void *c, int64_t ldc);
gpublas_status gpublas_zsyr2k(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              gpublas_transpose trans, int64_t n, int64_t k, const void *alpha,
                              const void *a, int64_t lda, const void *b, int64_t ldb,
                              const void *beta, void *c, int64_t ldc);

/* C = X + X^H + beta C, with X = alpha op(A) op(B)^H */
gpublas_status gpublas_cher2k(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              gpublas_transpose trans, int64_t n, int64_t k, const void *alpha,
                              const void *a, int64_t lda, const void *b, int64_t ldb, float beta,
                              void *c, int64_t ldc);
gpublas_status gpublas_zher2k(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              gpublas_transpose trans, int64_t n, int64_t k, const void *alpha,
                              const void *a, int64_t lda, const void *b, int64_t ldb, double beta,
                              void *c, int64_t ldc);

/* B = alpha op(A) B, or alpha B op(A); A is triangular */
gpublas_status gpublas_strmm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, gpublas_transpose trans, gpublas_diag diag,
                             int64_t m, int64_t n, float alpha, const float *a, int64_t lda,
                             float *b, int64_t ldb);
gpublas_status gpublas_dtrmm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, gpublas_transpose trans, gpublas_diag diag,
                             int64_t m, int64_t n, double alpha, const double *a, int64_t lda,
                             double *b, int64_t ldb);
gpublas_status gpublas_ctrmm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, gpublas_transpose trans, gpublas_diag diag,
                             int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda,
                             void *b, int64_t ldb);
gpublas_status gpublas_ztrmm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, gpublas_transpose trans, gpublas_diag diag,
                             int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda,
                             void *b, int64_t ldb);

/* B = alpha op(A)^-1 B, or alpha B op(A)^-1; A is triangular */
gpublas_status gpublas_strsm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, gpublas_transpose trans, gpublas_diag diag,
                             int64_t m, int64_t n, float alpha, const float *a, int64_t lda,
                             float *b, int64_t ldb);
gpublas_status gpublas_dtrsm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, gpublas_transpose trans, gpublas_diag diag,
                             int64_t m, int64_t n, double alpha, const double *a, int64_t lda,
                             double *b, int64_t ldb);
gpublas_status gpublas_ctrsm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, gpublas_transpose trans, gpublas_diag diag,
                             int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda,
                             void *b, int64_t ldb);
gpublas_status gpublas_ztrsm(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                             gpublas_uplo uplo, gpublas_transpose trans, gpublas_diag diag,
                             int64_t m, int64_t n, const void *alpha, const void *a, int64_t lda,
                             void *b, int64_t ldb);

/* y = alpha op(A) x + beta y; A is banded */
gpublas_status gpublas_sgbmv(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                             int64_t m, int64_t n, int64_t kl, int64_t ku, float alpha,
                             const float *a, int64_t lda, const float *x, int64_t incx, float beta,
                             float *y, int64_t incy);
gpublas_status gpublas_dgbmv(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                             int64_t m, int64_t n, int64_t kl, int64_t ku, double alpha,
                             const double *a, int64_t lda, const double *x, int64_t incx,
                             double beta, double *y, int64_t incy);
gpublas_status gpublas_cgbmv(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                             int64_t m, int64_t n, int64_t kl, int64_t ku, const void *alpha,
                             const void *a, int64_t lda, const void *x, int64_t incx,
                             const void *beta, void *y, int64_t incy);
gpublas_status gpublas_zgbmv(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                             int64_t m, int64_t n, int64_t kl, int64_t ku, const void *alpha,
                             const void *a, int64_t lda, const void *x, int64_t incx,
                             const void *beta, void *y, int64_t incy);

/* y = alpha A x + beta y; A is symmetric or Hermitian */
gpublas_status gpublas_ssymv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             float alpha, const float *a, int64_t lda, const float *x,
                             int64_t incx, float beta, float *y, int64_t incy);
gpublas_status gpublas_dsymv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             double alpha, const double *a, int64_t lda, const double *x,
                             int64_t incx, double beta, double *y, int64_t incy);
gpublas_status gpublas_chemv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             const void *alpha, const void *a, int64_t lda, const void *x,
                             int64_t incx, const void *beta, void *y, int64_t incy);
gpublas_status gpublas_zhemv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             const void *alpha, const void *a, int64_t lda, const void *x,
                             int64_t incx, const void *beta, void *y, int64_t incy);

/* y = alpha A x + beta y; A is symmetric or Hermitian, and banded */
gpublas_status gpublas_ssbmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             int64_t k, float alpha, const float *a, int64_t lda, const float *x,
                             int64_t incx, float beta, float *y, int64_t incy);
gpublas_status gpublas_dsbmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             int64_t k, double alpha, const double *a, int64_t lda,
                             const double *x, int64_t incx, double beta, double *y, int64_t incy);
gpublas_status gpublas_chbmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             int64_t k, const void *alpha, const void *a, int64_t lda,
                             const void *x, int64_t incx, const void *beta, void *y, int64_t incy);
gpublas_status gpublas_zhbmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             int64_t k, const void *alpha, const void *a, int64_t lda,
                             const void *x, int64_t incx, const void *beta, void *y, int64_t incy);

/* y = alpha A x + beta y; A is symmetric or Hermitian, and packed */
gpublas_status gpublas_sspmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             float alpha, const float *ap, const float *x, int64_t incx,
                             float beta, float *y, int64_t incy);
gpublas_status gpublas_dspmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             double alpha, const double *ap, const double *x, int64_t incx,
                             double beta, double *y, int64_t incy);
gpublas_status gpublas_chpmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             const void *alpha, const void *ap, const void *x, int64_t incx,
                             const void *beta, void *y, int64_t incy);
gpublas_status gpublas_zhpmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             const void *alpha, const void *ap, const void *x, int64_t incx,
                             const void *beta, void *y, int64_t incy);

/* x = op(A) x; A is triangular */
gpublas_status gpublas_strmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, const float *a,
                             int64_t lda, float *x, int64_t incx);
gpublas_status gpublas_dtrmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n,
                             const double *a, int64_t lda, double *x, int64_t incx);
gpublas_status gpublas_ctrmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, const void *a,
                             int64_t lda, void *x, int64_t incx);
gpublas_status gpublas_ztrmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, const void *a,
                             int64_t lda, void *x, int64_t incx);

/* x = op(A) x; A is triangular and banded */
gpublas_status gpublas_stbmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, int64_t k,
                             const float *a, int64_t lda, float *x, int64_t incx);
gpublas_status gpublas_dtbmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, int64_t k,
                             const double *a, int64_t lda, double *x, int64_t incx);
gpublas_status gpublas_ctbmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, int64_t k,
                             const void *a, int64_t lda, void *x, int64_t incx);
gpublas_status gpublas_ztbmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, int64_t k,
                             const void *a, int64_t lda, void *x, int64_t incx);

/* x = op(A) x; A is triangular and packed */
gpublas_status gpublas_stpmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n,
                             const float *ap, float *x, int64_t incx);
gpublas_status gpublas_dtpmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n,
                             const double *ap, double *x, int64_t incx);
gpublas_status gpublas_ctpmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, const void *ap,
                             void *x, int64_t incx);
gpublas_status gpublas_ztpmv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, const void *ap,
                             void *x, int64_t incx);

/* x = op(A)^-1 x; A is triangular */
gpublas_status gpublas_strsv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, const float *a,
                             int64_t lda, float *x, int64_t incx);
gpublas_status gpublas_dtrsv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n,
                             const double *a, int64_t lda, double *x, int64_t incx);
gpublas_status gpublas_ctrsv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, const void *a,
                             int64_t lda, void *x, int64_t incx);
gpublas_status gpublas_ztrsv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, const void *a,
                             int64_t lda, void *x, int64_t incx);

/* x = op(A)^-1 x; A is triangular and banded */
gpublas_status gpublas_stbsv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, int64_t k,
                             const float *a, int64_t lda, float *x, int64_t incx);
gpublas_status gpublas_dtbsv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, int64_t k,
                             const double *a, int64_t lda, double *x, int64_t incx);
gpublas_status gpublas_ctbsv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, int64_t k,
                             const void *a, int64_t lda, void *x, int64_t incx);
gpublas_status gpublas_ztbsv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, int64_t k,
                             const void *a, int64_t lda, void *x, int64_t incx);

/* x = op(A)^-1 x; A is triangular and packed */
gpublas_status gpublas_stpsv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n,
                             const float *ap, float *x, int64_t incx);
gpublas_status gpublas_dtpsv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n,
                             const double *ap, double *x, int64_t incx);
gpublas_status gpublas_ctpsv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, const void *ap,
                             void *x, int64_t incx);
gpublas_status gpublas_ztpsv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                             gpublas_transpose trans, gpublas_diag diag, int64_t n, const void *ap,
                             void *x, int64_t incx);

/* A = alpha x x^T + A; A is symmetric */
gpublas_status gpublas_ssyr(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                            float alpha, const float *x, int64_t incx, float *a, int64_t lda);
gpublas_status gpublas_dsyr(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                            double alpha, const double *x, int64_t incx, double *a, int64_t lda);

/* A = alpha x x^H + A; A is Hermitian */
gpublas_status gpublas_cher(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                            float alpha, const void *x, int64_t incx, void *a, int64_t lda);
gpublas_status gpublas_zher(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                            double alpha, const void *x, int64_t incx, void *a, int64_t lda);

/* A = alpha x x^T + A; A is symmetric and packed */
gpublas_status gpublas_sspr(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                            float alpha, const float *x, int64_t incx, float *ap);
gpublas_status gpublas_dspr(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                            double alpha, const double *x, int64_t incx, double *ap);

/* A = alpha x x^H + A; A is Hermitian and packed */
gpublas_status gpublas_chpr(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                            float alpha, const void *x, int64_t incx, void *ap);
gpublas_status gpublas_zhpr(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                            double alpha, const void *x, int64_t incx, void *ap);

/* A = X + X^H + A, with X = alpha x y^H */
gpublas_status gpublas_ssyr2(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             float alpha, const float *x, int64_t incx, const float *y,
                             int64_t incy, float *a, int64_t lda);
gpublas_status gpublas_dsyr2(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             double alpha, const double *x, int64_t incx, const double *y,
                             int64_t incy, double *a, int64_t lda);
gpublas_status gpublas_cher2(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             const void *alpha, const void *x, int64_t incx, const void *y,
                             int64_t incy, void *a, int64_t lda);
gpublas_status gpublas_zher2(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             const void *alpha, const void *x, int64_t incx, const void *y,
                             int64_t incy, void *a, int64_t lda);

/* A = X + X^H + A, with X = alpha x y^H; A is packed */
gpublas_status gpublas_sspr2(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             float alpha, const float *x, int64_t incx, const float *y,
                             int64_t incy, float *ap);
gpublas_status gpublas_dspr2(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             double alpha, const double *x, int64_t incx, const double *y,
                             int64_t incy, double *ap);
gpublas_status gpublas_chpr2(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             const void *alpha, const void *x, int64_t incx, const void *y,
                             int64_t incy, void *ap);
gpublas_status gpublas_zhpr2(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             const void *alpha, const void *x, int64_t incx, const void *y,
                             int64_t incy, void *ap);

/* y = alpha x + y */
gpublas_status gpublas_saxpy(gpublas_handle h, int64_t n, float alpha, const float *x,
                             int64_t incx, float *y, int64_t incy);
gpublas_status gpublas_daxpy(gpublas_handle h, int64_t n, double alpha, const double *x,
                             int64_t incx, double *y, int64_t incy);
gpublas_status gpublas_caxpy(gpublas_handle h, int64_t n, const void *alpha, const void *x,
                             int64_t incx, void *y, int64_t incy);
gpublas_status gpublas_zaxpy(gpublas_handle h, int64_t n, const void *alpha, const void *x,
                             int64_t incx, void *y, int64_t incy);

/* y = alpha x + beta y */
gpublas_status gpublas_saxpby(gpublas_handle h, int64_t n, float alpha, const float *x,
                              int64_t incx, float beta, float *y, int64_t incy);
gpublas_status gpublas_daxpby(gpublas_handle h, int64_t n, double alpha, const double *x,
                              int64_t incx, double beta, double *y, int64_t incy);
gpublas_status gpublas_caxpby(gpublas_handle h, int64_t n, const void *alpha, const void *x,
                              int64_t incx, const void *beta, void *y, int64_t incy);
gpublas_status gpublas_zaxpby(gpublas_handle h, int64_t n, const void *alpha, const void *x,
                              int64_t incx, const void *beta, void *y, int64_t incy);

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

/* result = alpha + x^T y, summed in double precision */
gpublas_status gpublas_sdsdot(gpublas_handle h, int64_t n, float alpha, const float *x,
                              int64_t incx, const float *y, int64_t incy, float *result);

/* result = x^T y, of floats, as a double */
gpublas_status gpublas_dsdot(gpublas_handle h, int64_t n, const float *x, int64_t incx,
                             const float *y, int64_t incy, double *result);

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

/* result = as iamax, of the smallest */
gpublas_status gpublas_isamin(gpublas_handle h, int64_t n, const float *x, int64_t incx,
                              int64_t *result);
gpublas_status gpublas_idamin(gpublas_handle h, int64_t n, const double *x, int64_t incx,
                              int64_t *result);
gpublas_status gpublas_icamin(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                              int64_t *result);
gpublas_status gpublas_izamin(gpublas_handle h, int64_t n, const void *x, int64_t incx,
                              int64_t *result);

/* (x, y) = (c x + s y, c y - s x) */
gpublas_status gpublas_srot(gpublas_handle h, int64_t n, float *x, int64_t incx, float *y,
                            int64_t incy, float c, float s);
gpublas_status gpublas_drot(gpublas_handle h, int64_t n, double *x, int64_t incx, double *y,
                            int64_t incy, double c, double s);
gpublas_status gpublas_csrot(gpublas_handle h, int64_t n, void *x, int64_t incx, void *y,
                             int64_t incy, float c, float s);
gpublas_status gpublas_zdrot(gpublas_handle h, int64_t n, void *x, int64_t incx, void *y,
                             int64_t incy, double c, double s);

/* applies the modified rotation in param to (x, y) */
gpublas_status gpublas_srotm(gpublas_handle h, int64_t n, float *x, int64_t incx, float *y,
                             int64_t incy, const float *param);
gpublas_status gpublas_drotm(gpublas_handle h, int64_t n, double *x, int64_t incx, double *y,
                             int64_t incy, const double *param);

/* (c, s) = the rotation that zeroes b; a becomes r, and b encodes (c, s) */
gpublas_status gpublas_srotg(gpublas_handle h, float *a, float *b, float *c, float *s);
gpublas_status gpublas_drotg(gpublas_handle h, double *a, double *b, double *c, double *s);

/* (c, s) = the rotation that zeroes b; a becomes r */
gpublas_status gpublas_crotg(gpublas_handle h, void *a, const void *b, float *c, void *s);
gpublas_status gpublas_zrotg(gpublas_handle h, void *a, const void *b, double *c, void *s);

/* param = the modified rotation that zeroes y1 */
gpublas_status gpublas_srotmg(gpublas_handle h, float *d1, float *d2, float *x1, float y1,
                              float *param);
gpublas_status gpublas_drotmg(gpublas_handle h, double *d1, double *d2, double *x1, double y1,
                              double *param);

/* gemm on each of a batch of matrices */
gpublas_status gpublas_sgemm_strided_batched(gpublas_handle h, gpublas_layout layout,
                                             gpublas_transpose trans_a, gpublas_transpose trans_b,
                                             int64_t m, int64_t n, int64_t k, float alpha,
                                             const float *a, int64_t lda, int64_t stride_a,
                                             const float *b, int64_t ldb, int64_t stride_b,
                                             float beta, float *c, int64_t ldc, int64_t stride_c,
                                             int64_t batch_count);
gpublas_status gpublas_dgemm_strided_batched(gpublas_handle h, gpublas_layout layout,
                                             gpublas_transpose trans_a, gpublas_transpose trans_b,
                                             int64_t m, int64_t n, int64_t k, double alpha,
                                             const double *a, int64_t lda, int64_t stride_a,
                                             const double *b, int64_t ldb, int64_t stride_b,
                                             double beta, double *c, int64_t ldc, int64_t stride_c,
                                             int64_t batch_count);
gpublas_status gpublas_cgemm_strided_batched(gpublas_handle h, gpublas_layout layout,
                                             gpublas_transpose trans_a, gpublas_transpose trans_b,
                                             int64_t m, int64_t n, int64_t k, const void *alpha,
                                             const void *a, int64_t lda, int64_t stride_a,
                                             const void *b, int64_t ldb, int64_t stride_b,
                                             const void *beta, void *c, int64_t ldc,
                                             int64_t stride_c, int64_t batch_count);
gpublas_status gpublas_zgemm_strided_batched(gpublas_handle h, gpublas_layout layout,
                                             gpublas_transpose trans_a, gpublas_transpose trans_b,
                                             int64_t m, int64_t n, int64_t k, const void *alpha,
                                             const void *a, int64_t lda, int64_t stride_a,
                                             const void *b, int64_t ldb, int64_t stride_b,
                                             const void *beta, void *c, int64_t ldc,
                                             int64_t stride_c, int64_t batch_count);

/* sgemm with A and B in f16 or bf16, or multiplied as TF32 */
gpublas_status gpublas_sgemm_reduced(gpublas_handle h, gpublas_layout layout,
                                     gpublas_transpose trans_a, gpublas_transpose trans_b,
                                     int64_t m, int64_t n, int64_t k, float alpha, const void *a,
                                     int64_t lda, const void *b, int64_t ldb, float beta, float *c,
                                     int64_t ldc, gpublas_type input_type);

/* gemm on quaternions, with real alpha and beta */
gpublas_status gpublas_sqgemm(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans_a,
                              gpublas_transpose trans_b, int64_t m, int64_t n, int64_t k,
                              float alpha, const float *a, int64_t lda, const float *b,
                              int64_t ldb, float beta, float *c, int64_t ldc,
                              gpublas_qgemm_method method);
gpublas_status gpublas_dqgemm(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans_a,
                              gpublas_transpose trans_b, int64_t m, int64_t n, int64_t k,
                              double alpha, const double *a, int64_t lda, const double *b,
                              int64_t ldb, double beta, double *c, int64_t ldc,
                              gpublas_qgemm_method method);

/* C = alpha op(A) + beta op(B) */
gpublas_status gpublas_sgeam(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans_a,
                             gpublas_transpose trans_b, int64_t m, int64_t n, float alpha,
                             const float *a, int64_t lda, float beta, const float *b, int64_t ldb,
                             float *c, int64_t ldc);
gpublas_status gpublas_dgeam(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans_a,
                             gpublas_transpose trans_b, int64_t m, int64_t n, double alpha,
                             const double *a, int64_t lda, double beta, const double *b,
                             int64_t ldb, double *c, int64_t ldc);
gpublas_status gpublas_cgeam(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans_a,
                             gpublas_transpose trans_b, int64_t m, int64_t n, const void *alpha,
                             const void *a, int64_t lda, const void *beta, const void *b,
                             int64_t ldb, void *c, int64_t ldc);
gpublas_status gpublas_zgeam(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans_a,
                             gpublas_transpose trans_b, int64_t m, int64_t n, const void *alpha,
                             const void *a, int64_t lda, const void *beta, const void *b,
                             int64_t ldb, void *c, int64_t ldc);

/* C = diag(x) A, or A diag(x) */
gpublas_status gpublas_sdgmm(gpublas_handle h, gpublas_layout layout, gpublas_side side, int64_t m,
                             int64_t n, const float *a, int64_t lda, const float *x, int64_t incx,
                             float *c, int64_t ldc);
gpublas_status gpublas_ddgmm(gpublas_handle h, gpublas_layout layout, gpublas_side side, int64_t m,
                             int64_t n, const double *a, int64_t lda, const double *x,
                             int64_t incx, double *c, int64_t ldc);
gpublas_status gpublas_cdgmm(gpublas_handle h, gpublas_layout layout, gpublas_side side, int64_t m,
                             int64_t n, const void *a, int64_t lda, const void *x, int64_t incx,
                             void *c, int64_t ldc);
gpublas_status gpublas_zdgmm(gpublas_handle h, gpublas_layout layout, gpublas_side side, int64_t m,
                             int64_t n, const void *a, int64_t lda, const void *x, int64_t incx,
                             void *c, int64_t ldc);

/* C = alpha op(A) op(B), element by element */
gpublas_status gpublas_shadamard(gpublas_handle h, gpublas_layout layout,
                                 gpublas_transpose trans_a, gpublas_transpose trans_b, int64_t m,
                                 int64_t n, float alpha, const float *a, int64_t lda,
                                 const float *b, int64_t ldb, float *c, int64_t ldc);
gpublas_status gpublas_dhadamard(gpublas_handle h, gpublas_layout layout,
                                 gpublas_transpose trans_a, gpublas_transpose trans_b, int64_t m,
                                 int64_t n, double alpha, const double *a, int64_t lda,
                                 const double *b, int64_t ldb, double *c, int64_t ldc);
gpublas_status gpublas_chadamard(gpublas_handle h, gpublas_layout layout,
                                 gpublas_transpose trans_a, gpublas_transpose trans_b, int64_t m,
                                 int64_t n, const void *alpha, const void *a, int64_t lda,
                                 const void *b, int64_t ldb, void *c, int64_t ldc);
gpublas_status gpublas_zhadamard(gpublas_handle h, gpublas_layout layout,
                                 gpublas_transpose trans_a, gpublas_transpose trans_b, int64_t m,
                                 int64_t n, const void *alpha, const void *a, int64_t lda,
                                 const void *b, int64_t ldb, void *c, int64_t ldc);

/* B = A, in another type or layout */
gpublas_status gpublas_convert(gpublas_handle h, int64_t m, int64_t n, gpublas_type type_a,
                               gpublas_layout layout_a, const void *a, int64_t lda,
                               gpublas_type type_b, gpublas_layout layout_b, void *b, int64_t ldb);

/* each element of A = alpha */
gpublas_status gpublas_sfill(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                             float alpha, float *a, int64_t lda);
gpublas_status gpublas_dfill(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                             double alpha, double *a, int64_t lda);
gpublas_status gpublas_cfill(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                             const void *alpha, void *a, int64_t lda);
gpublas_status gpublas_zfill(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                             const void *alpha, void *a, int64_t lda);

/* A = seeded random values from low to high */
gpublas_status gpublas_sfill_uniform(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                                     int64_t seed, float low, float high, float *a, int64_t lda);
gpublas_status gpublas_dfill_uniform(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                                     int64_t seed, double low, double high, double *a, int64_t lda);
gpublas_status gpublas_cfill_uniform(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                                     int64_t seed, float low, float high, void *a, int64_t lda);
gpublas_status gpublas_zfill_uniform(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                                     int64_t seed, double low, double high, void *a, int64_t lda);

/* A = seeded random values from a normal distribution */
gpublas_status gpublas_sfill_normal(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                                    int64_t seed, float mean, float deviation, float *a,
                                    int64_t lda);
gpublas_status gpublas_dfill_normal(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                                    int64_t seed, double mean, double deviation, double *a,
                                    int64_t lda);
gpublas_status gpublas_cfill_normal(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                                    int64_t seed, float mean, float deviation, void *a,
                                    int64_t lda);
gpublas_status gpublas_zfill_normal(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                                    int64_t seed, double mean, double deviation, void *a,
                                    int64_t lda);

/* dst = src, between any two kinds of memory */
gpublas_status gpublas_memcpy(gpublas_handle h, void *dst, const void *src, int64_t bytes);

/* dst = src, for `height` runs of `width` bytes; pitches are in bytes */
gpublas_status gpublas_memcpy_2d(gpublas_handle h, void *dst, int64_t dst_pitch, const void *src,
                                 int64_t src_pitch, int64_t width, int64_t height);

/* c = function(a) or function(a, b); a NULL input stands for the constant */
gpublas_status gpublas_map(gpublas_handle h, gpublas_function function, gpublas_type type,
                           int64_t n0, int64_t n1, int64_t n2, const void *a, int64_t a0,
                           int64_t a1, int64_t a2, const void *b, int64_t b0, int64_t b1,
                           int64_t b2, void *c, int64_t c0, int64_t c1, int64_t c2, double real,
                           double imaginary, int64_t integer);

/* c = a, in another type */
gpublas_status gpublas_cast(gpublas_handle h, gpublas_type type_a, gpublas_type type_c, int64_t n0,
                            int64_t n1, int64_t n2, const void *a, int64_t a0, int64_t a1,
                            int64_t a2, void *c, int64_t c0, int64_t c1, int64_t c2);

/* c = a where mask is true, and b elsewhere */
gpublas_status gpublas_where(gpublas_handle h, gpublas_type type, int64_t n0, int64_t n1,
                             int64_t n2, const void *mask, int64_t mask0, int64_t mask1,
                             int64_t mask2, const void *a, int64_t a0, int64_t a1, int64_t a2,
                             const void *b, int64_t b0, int64_t b1, int64_t b2, void *c,
                             int64_t c0, int64_t c1, int64_t c2);

/* c = the reduction of a, or of a and b, along the last axis */
gpublas_status gpublas_reduce(gpublas_handle h, gpublas_reduction reduction, gpublas_type type,
                              int64_t n0, int64_t n1, int64_t n2, const void *a, int64_t a0,
                              int64_t a1, int64_t a2, const void *b, int64_t b0, int64_t b1,
                              int64_t b2, void *c, int64_t c0, int64_t c1);

/* c = the running sums or products of a along the last axis */
gpublas_status gpublas_scan(gpublas_handle h, gpublas_reduction reduction, gpublas_type type,
                            int64_t n0, int64_t n1, int64_t n2, const void *a, int64_t a0,
                            int64_t a1, int64_t a2, void *c, int64_t c0, int64_t c1, int64_t c2);

/* c = the indices that sort a along the last axis, stably */
gpublas_status gpublas_argsort(gpublas_handle h, gpublas_order order, gpublas_type type,
                               int64_t n0, int64_t n1, int64_t n2, const void *a, int64_t a0,
                               int64_t a1, int64_t a2, int64_t *c, int64_t c0, int64_t c1,
                               int64_t c2);

/* each element of c = the one of a that is `index` steps further on */
gpublas_status gpublas_gather(gpublas_handle h, gpublas_type type, int64_t n0, int64_t n1,
                              int64_t n2, int64_t length, int64_t step, const void *a, int64_t a0,
                              int64_t a1, int64_t a2, const int64_t *index, int64_t index0,
                              int64_t index1, int64_t index2, void *c, int64_t c0, int64_t c1,
                              int64_t c2, int64_t *out_of_range);

/* each element of a goes to the one of c that is `index` steps further on */
gpublas_status gpublas_scatter(gpublas_handle h, gpublas_type type, int64_t n0, int64_t n1,
                               int64_t n2, int64_t length, int64_t step, const void *a, int64_t a0,
                               int64_t a1, int64_t a2, const int64_t *index, int64_t index0,
                               int64_t index1, int64_t index2, void *c, int64_t c0, int64_t c1,
                               int64_t c2, int64_t *out_of_range);

/* factors A as P L U */
gpublas_status gpublas_sgetrf(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                              float *a, int64_t lda, int64_t *ipiv, int64_t *info);
gpublas_status gpublas_dgetrf(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                              double *a, int64_t lda, int64_t *ipiv, int64_t *info);
gpublas_status gpublas_cgetrf(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                              void *a, int64_t lda, int64_t *ipiv, int64_t *info);
gpublas_status gpublas_zgetrf(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                              void *a, int64_t lda, int64_t *ipiv, int64_t *info);

/* B = op(A)^-1 B, from getrf's factors */
gpublas_status gpublas_sgetrs(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                              int64_t n, int64_t nrhs, const float *a, int64_t lda,
                              const int64_t *ipiv, float *b, int64_t ldb, int64_t *info);
gpublas_status gpublas_dgetrs(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                              int64_t n, int64_t nrhs, const double *a, int64_t lda,
                              const int64_t *ipiv, double *b, int64_t ldb, int64_t *info);
gpublas_status gpublas_cgetrs(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                              int64_t n, int64_t nrhs, const void *a, int64_t lda,
                              const int64_t *ipiv, void *b, int64_t ldb, int64_t *info);
gpublas_status gpublas_zgetrs(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                              int64_t n, int64_t nrhs, const void *a, int64_t lda,
                              const int64_t *ipiv, void *b, int64_t ldb, int64_t *info);

/* B = A^-1 B, and A becomes getrf's factors */
gpublas_status gpublas_sgesv(gpublas_handle h, gpublas_layout layout, int64_t n, int64_t nrhs,
                             float *a, int64_t lda, int64_t *ipiv, float *b, int64_t ldb,
                             int64_t *info);
gpublas_status gpublas_dgesv(gpublas_handle h, gpublas_layout layout, int64_t n, int64_t nrhs,
                             double *a, int64_t lda, int64_t *ipiv, double *b, int64_t ldb,
                             int64_t *info);
gpublas_status gpublas_cgesv(gpublas_handle h, gpublas_layout layout, int64_t n, int64_t nrhs,
                             void *a, int64_t lda, int64_t *ipiv, void *b, int64_t ldb,
                             int64_t *info);
gpublas_status gpublas_zgesv(gpublas_handle h, gpublas_layout layout, int64_t n, int64_t nrhs,
                             void *a, int64_t lda, int64_t *ipiv, void *b, int64_t ldb,
                             int64_t *info);

/* A = A^-1, from getrf's factors */
gpublas_status gpublas_sgetri(gpublas_handle h, gpublas_layout layout, int64_t n, float *a,
                              int64_t lda, const int64_t *ipiv, int64_t *info);
gpublas_status gpublas_dgetri(gpublas_handle h, gpublas_layout layout, int64_t n, double *a,
                              int64_t lda, const int64_t *ipiv, int64_t *info);
gpublas_status gpublas_cgetri(gpublas_handle h, gpublas_layout layout, int64_t n, void *a,
                              int64_t lda, const int64_t *ipiv, int64_t *info);
gpublas_status gpublas_zgetri(gpublas_handle h, gpublas_layout layout, int64_t n, void *a,
                              int64_t lda, const int64_t *ipiv, int64_t *info);

/* rcond = about 1 / (anorm |A^-1|), from getrf's factors */
gpublas_status gpublas_sgecon(gpublas_handle h, gpublas_layout layout, char norm, int64_t n,
                              const float *a, int64_t lda, float anorm, float *rcond,
                              int64_t *info);
gpublas_status gpublas_dgecon(gpublas_handle h, gpublas_layout layout, char norm, int64_t n,
                              const double *a, int64_t lda, double anorm, double *rcond,
                              int64_t *info);
gpublas_status gpublas_cgecon(gpublas_handle h, gpublas_layout layout, char norm, int64_t n,
                              const void *a, int64_t lda, float anorm, float *rcond, int64_t *info);
gpublas_status gpublas_zgecon(gpublas_handle h, gpublas_layout layout, char norm, int64_t n,
                              const void *a, int64_t lda, double anorm, double *rcond,
                              int64_t *info);

/* factors a positive definite A as L L^H or U^H U */
gpublas_status gpublas_spotrf(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              int64_t n, float *a, int64_t lda, int64_t *info);
gpublas_status gpublas_dpotrf(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              int64_t n, double *a, int64_t lda, int64_t *info);
gpublas_status gpublas_cpotrf(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              int64_t n, void *a, int64_t lda, int64_t *info);
gpublas_status gpublas_zpotrf(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              int64_t n, void *a, int64_t lda, int64_t *info);

/* B = A^-1 B, from potrf's factor */
gpublas_status gpublas_spotrs(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              int64_t n, int64_t nrhs, const float *a, int64_t lda, float *b,
                              int64_t ldb, int64_t *info);
gpublas_status gpublas_dpotrs(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              int64_t n, int64_t nrhs, const double *a, int64_t lda, double *b,
                              int64_t ldb, int64_t *info);
gpublas_status gpublas_cpotrs(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              int64_t n, int64_t nrhs, const void *a, int64_t lda, void *b,
                              int64_t ldb, int64_t *info);
gpublas_status gpublas_zpotrs(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              int64_t n, int64_t nrhs, const void *a, int64_t lda, void *b,
                              int64_t ldb, int64_t *info);

/* B = A^-1 B, and A becomes potrf's factor */
gpublas_status gpublas_sposv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             int64_t nrhs, float *a, int64_t lda, float *b, int64_t ldb,
                             int64_t *info);
gpublas_status gpublas_dposv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             int64_t nrhs, double *a, int64_t lda, double *b, int64_t ldb,
                             int64_t *info);
gpublas_status gpublas_cposv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             int64_t nrhs, void *a, int64_t lda, void *b, int64_t ldb,
                             int64_t *info);
gpublas_status gpublas_zposv(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo, int64_t n,
                             int64_t nrhs, void *a, int64_t lda, void *b, int64_t ldb,
                             int64_t *info);

/* one triangle of A^-1, from potrf's factor */
gpublas_status gpublas_spotri(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              int64_t n, float *a, int64_t lda, int64_t *info);
gpublas_status gpublas_dpotri(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              int64_t n, double *a, int64_t lda, int64_t *info);
gpublas_status gpublas_cpotri(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              int64_t n, void *a, int64_t lda, int64_t *info);
gpublas_status gpublas_zpotri(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              int64_t n, void *a, int64_t lda, int64_t *info);

/* rcond = about 1 / (anorm |A^-1|), from potrf's factor */
gpublas_status gpublas_spocon(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              int64_t n, const float *a, int64_t lda, float anorm, float *rcond,
                              int64_t *info);
gpublas_status gpublas_dpocon(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              int64_t n, const double *a, int64_t lda, double anorm, double *rcond,
                              int64_t *info);
gpublas_status gpublas_cpocon(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              int64_t n, const void *a, int64_t lda, float anorm, float *rcond,
                              int64_t *info);
gpublas_status gpublas_zpocon(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              int64_t n, const void *a, int64_t lda, double anorm, double *rcond,
                              int64_t *info);

/* factors a symmetric A as L D L^T or U D U^T */
gpublas_status gpublas_ssytrf(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              int64_t n, float *a, int64_t lda, int64_t *ipiv, int64_t *info);
gpublas_status gpublas_dsytrf(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              int64_t n, double *a, int64_t lda, int64_t *ipiv, int64_t *info);
gpublas_status gpublas_csytrf(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              int64_t n, void *a, int64_t lda, int64_t *ipiv, int64_t *info);
gpublas_status gpublas_zsytrf(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              int64_t n, void *a, int64_t lda, int64_t *ipiv, int64_t *info);

/* B = A^-1 B, from sytrf's factors */
gpublas_status gpublas_ssytrs(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              int64_t n, int64_t nrhs, const float *a, int64_t lda,
                              const int64_t *ipiv, float *b, int64_t ldb, int64_t *info);
gpublas_status gpublas_dsytrs(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              int64_t n, int64_t nrhs, const double *a, int64_t lda,
                              const int64_t *ipiv, double *b, int64_t ldb, int64_t *info);
gpublas_status gpublas_csytrs(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              int64_t n, int64_t nrhs, const void *a, int64_t lda,
                              const int64_t *ipiv, void *b, int64_t ldb, int64_t *info);
gpublas_status gpublas_zsytrs(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              int64_t n, int64_t nrhs, const void *a, int64_t lda,
                              const int64_t *ipiv, void *b, int64_t ldb, int64_t *info);

/* A = A^-1; A is triangular */
gpublas_status gpublas_strtri(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              gpublas_diag diag, int64_t n, float *a, int64_t lda, int64_t *info);
gpublas_status gpublas_dtrtri(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              gpublas_diag diag, int64_t n, double *a, int64_t lda, int64_t *info);
gpublas_status gpublas_ctrtri(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              gpublas_diag diag, int64_t n, void *a, int64_t lda, int64_t *info);
gpublas_status gpublas_ztrtri(gpublas_handle h, gpublas_layout layout, gpublas_uplo uplo,
                              gpublas_diag diag, int64_t n, void *a, int64_t lda, int64_t *info);

/* factors A as Q R, with Q as reflectors */
gpublas_status gpublas_sgeqrf(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                              float *a, int64_t lda, float *tau, int64_t *info);
gpublas_status gpublas_dgeqrf(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                              double *a, int64_t lda, double *tau, int64_t *info);
gpublas_status gpublas_cgeqrf(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                              void *a, int64_t lda, void *tau, int64_t *info);
gpublas_status gpublas_zgeqrf(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                              void *a, int64_t lda, void *tau, int64_t *info);

/* A = the first n columns of Q, from k of geqrf's reflectors */
gpublas_status gpublas_sorgqr(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                              int64_t k, float *a, int64_t lda, const float *tau, int64_t *info);
gpublas_status gpublas_dorgqr(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                              int64_t k, double *a, int64_t lda, const double *tau, int64_t *info);
gpublas_status gpublas_cungqr(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                              int64_t k, void *a, int64_t lda, const void *tau, int64_t *info);
gpublas_status gpublas_zungqr(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                              int64_t k, void *a, int64_t lda, const void *tau, int64_t *info);

/* C = op(Q) C, or C op(Q), from k of geqrf's reflectors */
gpublas_status gpublas_sormqr(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                              gpublas_transpose trans, int64_t m, int64_t n, int64_t k,
                              const float *a, int64_t lda, const float *tau, float *c, int64_t ldc,
                              int64_t *info);
gpublas_status gpublas_dormqr(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                              gpublas_transpose trans, int64_t m, int64_t n, int64_t k,
                              const double *a, int64_t lda, const double *tau, double *c,
                              int64_t ldc, int64_t *info);
gpublas_status gpublas_cunmqr(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                              gpublas_transpose trans, int64_t m, int64_t n, int64_t k,
                              const void *a, int64_t lda, const void *tau, void *c, int64_t ldc,
                              int64_t *info);
gpublas_status gpublas_zunmqr(gpublas_handle h, gpublas_layout layout, gpublas_side side,
                              gpublas_transpose trans, int64_t m, int64_t n, int64_t k,
                              const void *a, int64_t lda, const void *tau, void *c, int64_t ldc,
                              int64_t *info);

/* B = the least-squares solution of op(A) X = B; A has full rank */
gpublas_status gpublas_sgels(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                             int64_t m, int64_t n, int64_t nrhs, float *a, int64_t lda, float *b,
                             int64_t ldb, int64_t *info);
gpublas_status gpublas_dgels(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                             int64_t m, int64_t n, int64_t nrhs, double *a, int64_t lda, double *b,
                             int64_t ldb, int64_t *info);
gpublas_status gpublas_cgels(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                             int64_t m, int64_t n, int64_t nrhs, void *a, int64_t lda, void *b,
                             int64_t ldb, int64_t *info);
gpublas_status gpublas_zgels(gpublas_handle h, gpublas_layout layout, gpublas_transpose trans,
                             int64_t m, int64_t n, int64_t nrhs, void *a, int64_t lda, void *b,
                             int64_t ldb, int64_t *info);

/* B = the shortest least-squares solution of A X = B; A has any rank */
gpublas_status gpublas_sgelsd(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                              int64_t nrhs, const float *a, int64_t lda, float *b, int64_t ldb,
                              float *s, float rcond, int64_t *rank, int64_t *info);
gpublas_status gpublas_dgelsd(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                              int64_t nrhs, const double *a, int64_t lda, double *b, int64_t ldb,
                              double *s, double rcond, int64_t *rank, int64_t *info);
gpublas_status gpublas_cgelsd(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                              int64_t nrhs, const void *a, int64_t lda, void *b, int64_t ldb,
                              float *s, float rcond, int64_t *rank, int64_t *info);
gpublas_status gpublas_zgelsd(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                              int64_t nrhs, const void *a, int64_t lda, void *b, int64_t ldb,
                              double *s, double rcond, int64_t *rank, int64_t *info);

/* as gelsd, and the first min(m, n) rows of A become V^H */
gpublas_status gpublas_sgelss(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                              int64_t nrhs, float *a, int64_t lda, float *b, int64_t ldb, float *s,
                              float rcond, int64_t *rank, int64_t *info);
gpublas_status gpublas_dgelss(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                              int64_t nrhs, double *a, int64_t lda, double *b, int64_t ldb,
                              double *s, double rcond, int64_t *rank, int64_t *info);
gpublas_status gpublas_cgelss(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                              int64_t nrhs, void *a, int64_t lda, void *b, int64_t ldb, float *s,
                              float rcond, int64_t *rank, int64_t *info);
gpublas_status gpublas_zgelss(gpublas_handle h, gpublas_layout layout, int64_t m, int64_t n,
                              int64_t nrhs, void *a, int64_t lda, void *b, int64_t ldb, double *s,
                              double rcond, int64_t *rank, int64_t *info);

/* w = the eigenvalues of a Hermitian A, and A = its eigenvectors */
gpublas_status gpublas_ssyevd(gpublas_handle h, gpublas_layout layout, char jobz,
                              gpublas_uplo uplo, int64_t n, float *a, int64_t lda, float *w,
                              int64_t *info);
gpublas_status gpublas_dsyevd(gpublas_handle h, gpublas_layout layout, char jobz,
                              gpublas_uplo uplo, int64_t n, double *a, int64_t lda, double *w,
                              int64_t *info);
gpublas_status gpublas_cheevd(gpublas_handle h, gpublas_layout layout, char jobz,
                              gpublas_uplo uplo, int64_t n, void *a, int64_t lda, float *w,
                              int64_t *info);
gpublas_status gpublas_zheevd(gpublas_handle h, gpublas_layout layout, char jobz,
                              gpublas_uplo uplo, int64_t n, void *a, int64_t lda, double *w,
                              int64_t *info);

/* as syevd, for the m eigenvalues in a range */
gpublas_status gpublas_ssyevdx(gpublas_handle h, gpublas_layout layout, char jobz, char range,
                               gpublas_uplo uplo, int64_t n, float *a, int64_t lda, float vl,
                               float vu, int64_t il, int64_t iu, int64_t *m, float *w,
                               int64_t *info);
gpublas_status gpublas_dsyevdx(gpublas_handle h, gpublas_layout layout, char jobz, char range,
                               gpublas_uplo uplo, int64_t n, double *a, int64_t lda, double vl,
                               double vu, int64_t il, int64_t iu, int64_t *m, double *w,
                               int64_t *info);
gpublas_status gpublas_cheevdx(gpublas_handle h, gpublas_layout layout, char jobz, char range,
                               gpublas_uplo uplo, int64_t n, void *a, int64_t lda, float vl,
                               float vu, int64_t il, int64_t iu, int64_t *m, float *w,
                               int64_t *info);
gpublas_status gpublas_zheevdx(gpublas_handle h, gpublas_layout layout, char jobz, char range,
                               gpublas_uplo uplo, int64_t n, void *a, int64_t lda, double vl,
                               double vu, int64_t il, int64_t iu, int64_t *m, double *w,
                               int64_t *info);

/* as syevd, for A x = w B x; B becomes potrf's factor */
gpublas_status gpublas_ssygvd(gpublas_handle h, gpublas_layout layout, int64_t itype, char jobz,
                              gpublas_uplo uplo, int64_t n, float *a, int64_t lda, float *b,
                              int64_t ldb, float *w, int64_t *info);
gpublas_status gpublas_dsygvd(gpublas_handle h, gpublas_layout layout, int64_t itype, char jobz,
                              gpublas_uplo uplo, int64_t n, double *a, int64_t lda, double *b,
                              int64_t ldb, double *w, int64_t *info);
gpublas_status gpublas_chegvd(gpublas_handle h, gpublas_layout layout, int64_t itype, char jobz,
                              gpublas_uplo uplo, int64_t n, void *a, int64_t lda, void *b,
                              int64_t ldb, float *w, int64_t *info);
gpublas_status gpublas_zhegvd(gpublas_handle h, gpublas_layout layout, int64_t itype, char jobz,
                              gpublas_uplo uplo, int64_t n, void *a, int64_t lda, void *b,
                              int64_t ldb, double *w, int64_t *info);

/* wr + i wi = the eigenvalues of A, and vr = its right eigenvectors */
gpublas_status gpublas_sgeev(gpublas_handle h, gpublas_layout layout, char jobvl, char jobvr,
                             int64_t n, const float *a, int64_t lda, float *wr, float *wi,
                             float *vl, int64_t ldvl, float *vr, int64_t ldvr, int64_t *info);
gpublas_status gpublas_dgeev(gpublas_handle h, gpublas_layout layout, char jobvl, char jobvr,
                             int64_t n, const double *a, int64_t lda, double *wr, double *wi,
                             double *vl, int64_t ldvl, double *vr, int64_t ldvr, int64_t *info);

/* w = the eigenvalues of A, and vr = its right eigenvectors */
gpublas_status gpublas_cgeev(gpublas_handle h, gpublas_layout layout, char jobvl, char jobvr,
                             int64_t n, const void *a, int64_t lda, void *w, void *vl,
                             int64_t ldvl, void *vr, int64_t ldvr, int64_t *info);
gpublas_status gpublas_zgeev(gpublas_handle h, gpublas_layout layout, char jobvl, char jobvr,
                             int64_t n, const void *a, int64_t lda, void *w, void *vl,
                             int64_t ldvl, void *vr, int64_t ldvr, int64_t *info);

/* factors A as U diag(s) V^H */
gpublas_status gpublas_sgesdd(gpublas_handle h, gpublas_layout layout, char jobz, int64_t m,
                              int64_t n, float *a, int64_t lda, float *s, float *u, int64_t ldu,
                              float *vt, int64_t ldvt, int64_t *info);
gpublas_status gpublas_dgesdd(gpublas_handle h, gpublas_layout layout, char jobz, int64_t m,
                              int64_t n, double *a, int64_t lda, double *s, double *u, int64_t ldu,
                              double *vt, int64_t ldvt, int64_t *info);
gpublas_status gpublas_cgesdd(gpublas_handle h, gpublas_layout layout, char jobz, int64_t m,
                              int64_t n, void *a, int64_t lda, float *s, void *u, int64_t ldu,
                              void *vt, int64_t ldvt, int64_t *info);
gpublas_status gpublas_zgesdd(gpublas_handle h, gpublas_layout layout, char jobz, int64_t m,
                              int64_t n, void *a, int64_t lda, double *s, void *u, int64_t ldu,
                              void *vt, int64_t ldvt, int64_t *info);
/* END GENERATED */
// clang-format on

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
