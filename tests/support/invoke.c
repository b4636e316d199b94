#include "tests/support/invoke.h"

#include "tests/support/check.h"
#include "tests/support/model.h"

#include <dlfcn.h>

static void pack_scalars(const call *c, element out[SCALAR_COUNT])
{
    for (int i = 0; i < SCALAR_COUNT; i++)
        out[i] = scalar_to_element(c->scalars[i], c->type);
}

gpublas_status invoke_gpublas(gpublas_handle h, const call *c)
{
    element scalars[SCALAR_COUNT];
    pack_scalars(c, scalars);
    return invokers[c->family][c->type].gpublas(h, c, scalars);
}

void invoke_reference(const call *c)
{
    static void *library;
    library = library ? library : dlopen(REFERENCE_BLAS, RTLD_NOW | RTLD_LOCAL);
    require(library && !dlsym(library, "openblas_get_config"), "%s is not the reference BLAS",
            REFERENCE_BLAS);
    const invoker *row = &invokers[c->family][c->type];
    if (!row->reference_name) {
        model_run(c);
        return;
    }
    /* The reference's CBLAS layer loops for ever here; its Fortran would return at once. */
    if ((c->family == FAMILY_GEMV || c->family == FAMILY_GBMV) &&
        c->params[PARAM_LAYOUT] == LAYOUT_ROW && c->params[PARAM_TRANS_A] == TRANS_CONJ &&
        c->params[PARAM_M] == 0)
        return;
    const union {
        void *symbol;
        void (*function)(void);
    } found = {dlsym(library, row->reference_name)};
    require(found.symbol, "the reference has no %s", row->reference_name);
    element scalars[SCALAR_COUNT];
    pack_scalars(c, scalars);
    row->reference(found.function, c, scalars);
}
