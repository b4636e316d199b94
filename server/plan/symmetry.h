/* The product planner's handling of matrices of which one triangle is stored: inputs that are
 * completed on the device, and outputs of which only that triangle goes back. */
#ifndef SERVER_PLAN_SYMMETRY_H
#define SERVER_PLAN_SYMMETRY_H

#include "server/plan/builder.h"

/* Call before opening a block of a mirrored input. One that lies in the missing triangle is read
 * from its mirror image, transposed. Blocks must be square on the diagonal. */
void symmetry_face(plan *p, int array, rect block);

/* Loads the block's next panel. On the diagonal, each stored element still travels once. */
void symmetry_load_input(plan *p, int array, rect panel);

/* These two serve any product's output, triangular or not. */
void symmetry_load_output(plan *p, int array, rect strip);
void symmetry_store_output(plan *p, int array, rect strip);

#endif
