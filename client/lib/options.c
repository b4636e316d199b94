#include "client/lib/options.h"

#include "protocol/call/numbers.h"
#include "protocol/os/machine_limits.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* More threads than this only compete for memory bandwidth. */
enum { DEFAULT_MAX_THREADS = 12 };

typedef struct {
    const char *key, *variable;
    size_t offset;
    int64_t least, most; /* both 0 for a path */
} option;

static const option options[] = {
    {"timeout_ms", "GPUBLAS_TIMEOUT_MS", offsetof(client_options, timeout_ms), 0, INT32_MAX},
    {"copy_threads", "GPUBLAS_COPY_THREADS", offsetof(client_options, copy_threads), 1,
     MAX_COPY_THREADS},
    {"token_file", "GPUBLAS_TOKEN_FILE", offsetof(client_options, token_file), 0, 0},
    {"tls_ca", "GPUBLAS_TLS_CA", offsetof(client_options, tls_ca_file), 0, 0},
};

static status set(client_options *out, const option *o, const char *name, const char *text,
                  failure *error)
{
    if (o->most == 0)
        return snprintf((char *)out + o->offset, PATH_MAX, "%s", text) < PATH_MAX
                   ? STATUS_OK
                   : fail_argument(error, STATUS_ARGUMENT, "options", "%s is too long a path",
                                   name);
    char *end;
    const int64_t value = strtoll(text, &end, 10);
    if (end == text || *end || value < o->least || value > o->most)
        return fail_argument(error, STATUS_ARGUMENT, "options",
                             "%s is \"%s\", must be a whole number from %" PRId64 " to %" PRId64,
                             name, text, o->least, o->most);
    memcpy((char *)out + o->offset, &value, sizeof value);
    return STATUS_OK;
}

static const char *value_for(const option *o, const char *item)
{
    const size_t length = strlen(o->key);
    return strncmp(item, o->key, length) == 0 && item[length] == '=' ? item + length + 1 : NULL;
}

status options_read(const char *const *list, client_options *out, failure *error)
{
    *out =
        (client_options){.timeout_ms = 30000, .max_inline_bytes = 256 * KIB, .slot_bytes = 4 * MIB};
    const char *given[COUNT_OF(options)] = {0};
    for (; list && *list; list++) {
        int row = 0;
        while (row < COUNT_OF(options) && !value_for(&options[row], *list))
            row++;
        if (row == COUNT_OF(options))
            return fail_argument(error, STATUS_ARGUMENT, "options",
                                 "unknown option \"%s\"; there are timeout_ms=N, copy_threads=N, "
                                 "token_file=PATH and tls_ca=PATH",
                                 *list);
        given[row] = value_for(&options[row], *list);
    }
    status result = STATUS_OK;
    for (int row = 0; row < COUNT_OF(options) && result == STATUS_OK; row++) {
        const option *o = &options[row];
        const char *inherited = secure_getenv(o->variable);
        if (given[row])
            result = set(out, o, o->key, given[row], error);
        else if (inherited && *inherited)
            result = set(out, o, o->variable, inherited, error);
    }
    return result;
}

/* By default a quarter of the cores is left for the daemon and for everything else. */
copy_thread_counts options_copy_threads(const client_options *chosen)
{
    if (chosen->copy_threads > 0)
        return (copy_thread_counts){.usual = (int)chosen->copy_threads};
    const int64_t cores = machine_usable_cores();
    const int64_t usual = min64(divide_up(3 * cores, 4), DEFAULT_MAX_THREADS);
    return (copy_thread_counts){.usual = (int)usual, .extra = (int)min64(cores - usual, usual / 3)};
}

status options_token(const client_options *chosen, char out[MAX_TOKEN_BYTES + 2], failure *error)
{
    if (!*chosen->token_file)
        return fail(error, STATUS_PERMISSION,
                    "TCP needs a token; set GPUBLAS_TOKEN_FILE to a file that holds yours");
    line_reader file;
    token_line line;
    config_lines_open(&file, chosen->token_file, error);
    if (token_read(&file, &line))
        memcpy(out, line.token, sizeof line.token);
    else
        config_lines_reject(&file, "the file ends without a token");
    if (token_read(&file, &line))
        config_lines_reject(&file, "this is a second token; a client's file holds only its own");
    return config_lines_close(&file);
}
