/* Writes the lists of protocol/call/functions.h to standard output, for gpublas.h, for the manual
 * and for the Python package. */
#ifndef PROTOCOL_GENERATOR_FUNCTION_LISTS_H
#define PROTOCOL_GENERATOR_FUNCTION_LISTS_H

void emit_function_constants(void);
void emit_function_table(void);
void emit_python_functions(void);

#endif
