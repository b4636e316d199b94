/* An entry point, and how its arguments read as a call. Any thread may call. */
#ifndef CLIENT_BLAS_CONVENTION_H
#define CLIENT_BLAS_CONVENTION_H

#include "protocol/validate.h"

#include <stdatomic.h>

typedef void any_function(void);

typedef struct {
    const char *symbol;
    family_id family;
    element_type type;
    bool is_fortran, has_wide_integers, has_reference_name;

    _Atomic(any_function *) cpu; /* the CPU library's function of that name, once it is found */
    _Atomic(any_function *) straight; /* the same, if plain calls need not even be counted */
} entry;

/* `arguments` has the address of each one, and `scalars` gets those of alpha and beta. */
call convention_read(const entry *e, const void *const arguments[],
                     const void *scalars[SCALAR_COUNT]);

/* Makes an offloaded call's result the convention's: Fortran counts from 1. */
void convention_finish(const entry *e, const call *c, const footprint *f);

/* The argument that a validator's failure names, if the reference checks that one; else NULL. */
const arg_spec *convention_illegal_argument(const call *c, const failure *cause);

/* Calls the program's handler as the reference does. That may well not return. */
void convention_report(const entry *e, const call *c, const arg_spec *illegal);

#endif
