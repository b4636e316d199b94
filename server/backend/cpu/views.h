/* Runs the operations on views on the calling thread, which may be any. */
#ifndef SERVER_BACKEND_CPU_VIEWS_H
#define SERVER_BACKEND_CPU_VIEWS_H

#include "server/backend/primitive.h"

void cpu_views_run(const primitive *p);

#endif
