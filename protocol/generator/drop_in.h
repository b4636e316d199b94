/* Writes the drop-in BLAS's entry points, in the terms of client/blas/entry.h. */
#ifndef PROTOCOL_GENERATOR_DROP_IN_H
#define PROTOCOL_GENERATOR_DROP_IN_H

/* For each family of levels 2 and 3, the quick test of whether a call is legal and small. */
void emit_quick_tests(void);

void emit_entry_points(void);

/* The subroutines through which the reference's CBLAS calls Fortran's functions. */
void emit_result_subroutines(void);

#endif
