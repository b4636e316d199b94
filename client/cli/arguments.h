/* Parses the words and flags of a command line, for gpublas-cli and gpublas-mpi. The strings in the
 * result point into argv. Only the main thread may call, because it uses getopt. */
#ifndef CLIENT_CLI_ARGUMENTS_H
#define CLIENT_CLI_ARGUMENTS_H

#include "client/formats/input.h"
#include "client/formats/output.h"

typedef enum {
    FLAG_ALPHA,
    FLAG_BETA,
    FLAG_TRANS,
    FLAG_TRANS_A,
    FLAG_TRANS_B,
    FLAG_UPLO,
    FLAG_SIDE,
    FLAG_UNIT,
    FLAG_CONJ,
    FLAG_METHOD,
    FLAG_RCOND,
    FLAG_LOG,
    FLAG_VECTORS,
    FLAG_Q_FACTOR,
    FLAG_U,
    FLAG_VT,
    FLAG_SEED,
    FLAG_PRECISION,
    FLAG_CHECK,
    FLAG_TIME,
    FLAG_OUTPUT,
    FLAG_FORMAT,
    FLAG_PUBLIC,
    FLAG_SHAPE,
    FLAG_TYPE,
    FLAG_ORDER,
    FLAG_DELIMITER,
    FLAG_DECIMAL,
    FLAG_SKIP_LINES,
    FLAG_ROW_NAMES,
    FLAG_COLUMNS,
    FLAG_MISSING,
    FLAG_QUATERNIONS,
    FLAG_BLOCK,
    FLAG_JSON,
    FLAG_DURATION,
    FLAG_REPORT,
    FLAG_SERVER,
    FLAG_HELP,
    FLAG_VERSION,
    FLAG_COUNT
} flag_id;

/* A set of flags is a bit mask, such as FLAG(ALPHA) | FLAG(BETA). */
typedef uint64_t flag_set;
#define FLAG(name) (UINT64_C(1) << FLAG_##name)

typedef struct {
    const char *command;
    char *const *words; /* the words after the command that are not flags, and then NULL */
    int word_count;
    flag_set given; /* the set of flags that were given */

    const char *server, *output, *duration;
    const char *vectors, *q_factor, *u, *vt; /* where further results go */
    file_format format;
    file_flags files;
    scalar alpha, beta;
    double rcond;
    int trans_a, trans_b, uplo, side, method;
    int precision; /* an element_type, or -1 */
    uint64_t seed;
    int64_t block;
} arguments;

/* Flags may appear anywhere, even before the command. */
status arguments_parse(arguments *out, int argc, char **argv, failure *error);

/* Returns the name of a given flag that is not in the set `allowed`, or NULL. */
const char *arguments_unexpected_flag(const arguments *a, flag_set allowed);

void arguments_print_help(flag_set allowed);

#endif
