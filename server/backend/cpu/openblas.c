#include "server/backend/cpu/openblas.h"

#include <dlfcn.h>
#include <stdio.h>

#define LIBRARY "libopenblas.so.0"
#define FORTRAN(name)                                          \
    {                                                          \
        "s" name "_", "d" name "_", "c" name "_", "z" name "_" \
    }

/* Fortran's entry points take only pointers, so one prototype serves all four precisions. */
static const char *const names[][PRECISION_COUNT] = {
    [OP_GEMM] = FORTRAN("gemm"),
    [OP_GEMV] = FORTRAN("gemv"),
    [OP_AXPY] = FORTRAN("axpy"),
    [OP_COPY] = FORTRAN("copy"),
    [OP_SWAP] = FORTRAN("swap"),
    [OP_DOT] = {"cblas_sdot", "cblas_ddot", "cblas_cdotu_sub", "cblas_zdotu_sub"},
    [OP_DOTC] = {NULL, NULL, "cblas_cdotc_sub", "cblas_zdotc_sub"},
    [OP_NRM2] = {"cblas_snrm2", "cblas_dnrm2", "cblas_scnrm2", "cblas_dznrm2"},
};

typedef const void *in;

typedef union {
    void *symbol;
    void (*gemm)(in, in, in, in, in, in, in, in, in, in, in, void *, in);
    void (*gemv)(in, in, in, in, in, in, in, in, in, void *, in);
    void (*axpy)(in, in, in, in, void *, in);
    void (*pair)(in, void *, in, void *, in);
    float (*sdot)(int, in, int, in, int);
    double (*ddot)(int, in, int, in, int);
    void (*complex_dot)(int, in, int, in, int, void *);
    float (*snrm2)(int, in, int);
    double (*dnrm2)(int, in, int);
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

static void run_dot(function f, const primitive *p, element *part)
{
    const int n = (int)p->n, inc_a = (int)p->strides[0], inc_b = (int)p->strides[1];
    if (p->type == TYPE_F32)
        part->f32[0] = f.sdot(n, p->arrays[0], inc_a, p->arrays[1], inc_b);
    else if (p->type == TYPE_F64)
        part->f64[0] = f.ddot(n, p->arrays[0], inc_a, p->arrays[1], inc_b);
    else
        f.complex_dot(n, p->arrays[0], inc_a, p->arrays[1], inc_b, part);
}

bool openblas_run(const primitive *p, element *part)
{
    if ((int)p->op >= COUNT_OF(names) || !names[p->op][p->type] || primitive_is_serial(p))
        return false;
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
    else if (p->op == OP_GEMV)
        f.gemv(trans_a, plain ? &m : &k, plain ? &k : &m, &alpha, a, &lda, b, &ldb, &beta, c, &ldc);
    else if (p->op == OP_AXPY)
        f.axpy(&n, &alpha, a, &lda, b, &ldb);
    else if (p->op == OP_COPY || p->op == OP_SWAP)
        f.pair(&n, a, &lda, b, &ldb);
    else if (p->op == OP_NRM2 && type_is_single(p->type))
        part->f32[0] = f.snrm2(n, a, lda);
    else if (p->op == OP_NRM2)
        part->f64[0] = f.dnrm2(n, a, lda);
    else
        run_dot(f, p, part);
    return true;
}
