/* The commands of gpublas-cli. To add one, write its function in this folder, declare it here, and
 * give it a row in command_table.c. Each runs on the main thread, and leaves any failure in the
 * context. */
#ifndef CLIENT_CLI_COMMANDS_COMMANDS_H
#define CLIENT_CLI_COMMANDS_COMMANDS_H

#include "client/cli/context.h"

/* products.c */
status run_gemm(command_context *ctx);
status run_qgemm(command_context *ctx);
status run_gemv(command_context *ctx);
status run_ger(command_context *ctx);
status run_trsm(command_context *ctx);
status run_transpose(command_context *ctx);

/* systems.c */
status run_solve(command_context *ctx);
status run_lstsq(command_context *ctx);
status run_inv(command_context *ctx);
status run_det(command_context *ctx);

/* decompositions.c */
status run_chol(command_context *ctx);
status run_qr(command_context *ctx);
status run_eigh(command_context *ctx);
status run_eig(command_context *ctx);
status run_svd(command_context *ctx);

/* vectors.c */
status run_axpy(command_context *ctx);
status run_scal(command_context *ctx);
status run_dot(command_context *ctx);
status run_dotc(command_context *ctx);
status run_nrm2(command_context *ctx);
status run_asum(command_context *ctx);
status run_iamax(command_context *ctx);

/* names.c */
status run_put(command_context *ctx);
status run_get(command_context *ctx);
status run_ls(command_context *ctx);
status run_rm(command_context *ctx);

/* status.c and top.c */
status run_top(command_context *ctx);
status run_status(command_context *ctx);
status run_kick(command_context *ctx);

/* convert.c */
status run_random(command_context *ctx);
status run_show(command_context *ctx);
status run_list_file(command_context *ctx);

/* bench.c, info.c and run.c */
status run_bench(command_context *ctx);
status run_info(command_context *ctx);
status run_program(command_context *ctx);

#endif
