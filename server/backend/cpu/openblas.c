#include "server/backend/cpu/openblas.h"

#include "server/backend/cpu/kernels.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define LIBRARY "libopenblas.so.0"
#define FORTRAN(name)                                          \
    {                                                          \
        "s" name "_", "d" name "_", "c" name "_", "z" name "_" \
    }

/* Fortran's entry points take only pointers, so one prototype serves all four precisions. */
static const char *const names[][PRECISION_COUNT] = {
    [OP_GEMM] = FORTRAN("gemm"),
    [OP_GEMV] = FORTRAN("gemv"),
};

typedef const void *in;

typedef union {
    void *symbol;
    void (*gemm)(in, in, in, in, in, in, in, in, in, in, in, void *, in);
    void (*gemv)(in, in, in, in, in, in, in, in, in, void *, in);
    const char *(*text)(void);
} function;

static function functions[COUNT_OF(names)][PRECISION_COUNT];

static bool find(void *library, const char *name, function *out, failure *error)
{
    out->symbol = dlsym(library, name);
    if (!out->symbol)
        failure_set(error, STATUS_SYSTEM, "", LIBRARY " has no %s", name);
    return out->symbol;
}

status openblas_load(device_info *info, failure *error)
{
    void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return fail(error, STATUS_SYSTEM, "%s; install OpenBLAS (Debian: libopenblas0)", dlerror());
    /* Only OpenBLAS has these two, so they also refuse a link that leads back to gpublas. */
    function config, core;
    if (!find(library, "openblas_get_config", &config, error) ||
        !find(library, "openblas_get_corename", &core, error))
        return error->code;
    for (int op = 0; op < COUNT_OF(names); op++)
        for (int type = 0; type < PRECISION_COUNT; type++)
            if (names[op][type] && !find(library, names[op][type], &functions[op][type], error))
                return error->code;
    snprintf(info->name, sizeof info->name, "CPU (%s)", core.text());
    snprintf(info->libraries, sizeof info->libraries, "%s", config.text());
    return STATUS_OK;
}

bool openblas_takes(const primitive *p)
{
    return (int)p->op < COUNT_OF(names) && names[p->op][p->type];
}

static void call_library(const primitive *p)
{
    const function f = functions[p->op][p->type];
    const int m = (int)p->m, n = (int)p->n, k = (int)p->k;
    const int lda = (int)p->strides[0], ldb = (int)p->strides[1], ldc = (int)p->strides[2];
    void *a = p->arrays[0], *b = p->arrays[1], *c = p->arrays[2];
    const element alpha = scalar_to_element(p->alpha, p->type);
    const element beta = scalar_to_element(p->beta, p->type);
    const char *trans_a = &"NTC"[p->trans_a - TRANS_NONE];
    const char *trans_b = &"NTC"[p->trans_b - TRANS_NONE];
    const bool plain = p->trans_a == TRANS_NONE;
    if (p->op == OP_GEMM)
        f.gemm(trans_a, trans_b, &m, &n, &k, &alpha, a, &lda, b, &ldb, &beta, c, &ldc);
    else
        f.gemv(trans_a, plain ? &m : &k, plain ? &k : &m, &alpha, a, &lda, b, &ldb, &beta, c, &ldc);
}

static void copy_vector(const primitive *from, const primitive *to, int index, int64_t length)
{
    cpu_kernel_run(&(primitive){.op = OP_COPY,
                                .type = from->type,
                                .n = length,
                                .arrays = {from->arrays[index], to->arrays[index]},
                                .strides = {from->strides[index], to->strides[index]}});
}

/* Some of OpenBLAS's kernels read one stride past a vector's end, so it gets only dense ones. */
bool openblas_run(const primitive *p)
{
    if (p->op == OP_GEMM || (p->strides[1] == 1 && p->strides[2] == 1)) {
        call_library(p);
        return true;
    }
    char *vectors = malloc((size_t)((p->k + p->m) * type_bytes(p->type) + OPENBLAS_SLACK_BYTES));
    if (!vectors)
        return false;
    primitive dense = *p;
    dense.arrays[1] = vectors;
    dense.arrays[2] = vectors + p->k * type_bytes(p->type);
    dense.strides[1] = dense.strides[2] = 1;
    copy_vector(p, &dense, 1, p->k);
    copy_vector(p, &dense, 2, p->m);
    call_library(&dense);
    copy_vector(&dense, p, 2, p->m);
    free(vectors);
    return true;
}
