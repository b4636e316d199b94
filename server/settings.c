#include "server/settings.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char settings_help[] =
    "Usage: gpublasd [OPTION]...\n"
    "Serves one GPU's BLAS to the programs on this machine.\n"
    "\n"
    "  --listen PATH          a Unix socket to listen on; may be repeated. The default is\n"
    "                         $XDG_RUNTIME_DIR/gpublas.sock, else " SYSTEM_SOCKET "\n"
    "  --backend NAME         cuda, cpu, or auto (the default): cuda if it works, else cpu\n"
    "  --device N             the GPU to serve (default 0)\n"
    "  --device-memory SIZE   cap on device memory (default: what is free at start)\n"
    "  --user-memory SIZE     cap on one user's device memory (default: the same)\n"
    "  --pinned-memory SIZE   cap on shared arrays and slots (default: half of the RAM)\n"
    "  --inline-memory SIZE   cap on operands sent through the socket (default: the same)\n"
    "  --log-level LEVEL      error, warning, info (the default) or debug\n"
    "  --help, --version\n"
    "\n"
    "A SIZE is in bytes, or has a binary suffix: 512M, 8G.\n";

enum {
    LISTEN = 256,
    BACKEND,
    DEVICE,
    DEVICE_MEMORY,
    USER_MEMORY,
    PINNED_MEMORY,
    INLINE_MEMORY,
    LOG_LEVEL,
    HELP,
    VERSION
};

static const struct option options[] = {
    {"listen", required_argument, NULL, LISTEN},
    {"backend", required_argument, NULL, BACKEND},
    {"device", required_argument, NULL, DEVICE},
    {"device-memory", required_argument, NULL, DEVICE_MEMORY},
    {"user-memory", required_argument, NULL, USER_MEMORY},
    {"pinned-memory", required_argument, NULL, PINNED_MEMORY},
    {"inline-memory", required_argument, NULL, INLINE_MEMORY},
    {"log-level", required_argument, NULL, LOG_LEVEL},
    {"help", no_argument, NULL, HELP},
    {"version", no_argument, NULL, VERSION},
    {0},
};

static const char *parse_size(const char *text, int64_t *bytes)
{
    static const char suffixes[] = "KMGT";
    char *end;
    double value = strtod(text, &end);
    const char *suffix = *end ? strchr(suffixes, toupper((unsigned char)*end)) : NULL;
    if (suffix) {
        value *= (double)(KIB << 10 * (suffix - suffixes));
        end += strcasecmp(end + 1, "iB") == 0 ? 3 : 1;
    }
    if (!isdigit((unsigned char)*text) || *end || value > (double)MAX_SPAN_BYTES)
        return "a size such as 512M or 8G";
    *bytes = (int64_t)value;
    return *bytes < MIN_DEVICE_QUOTA_BYTES ? "at least 16K" : NULL;
}

static int find_word(const char *text, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (strcmp(text, words[i]) == 0)
            return i;
    return -1;
}

/* Returns what the value should have been, or NULL if it is good. */
static const char *apply(settings *out, int option, const char *value)
{
    static const char *const backends[] = {"auto", "cuda", "cpu", NULL};
    static const char *const levels[] = {"error", "warning", "info", "debug", NULL};
    switch (option) {
    case LISTEN:
        if (out->listen_count == MAX_LISTENERS)
            return "given at most 8 times";
        out->listen[out->listen_count++] = value;
        return NULL;
    case BACKEND:
        out->backend = (backend_choice)find_word(value, backends);
        return find_word(value, backends) < 0 ? "auto, cuda or cpu" : NULL;
    case LOG_LEVEL:
        out->log_level = (log_level)find_word(value, levels);
        return find_word(value, levels) < 0 ? "error, warning, info or debug" : NULL;
    case DEVICE: {
        char *end;
        const long index = strtol(value, &end, 10);
        out->device_index = (int)index;
        return end == value || *end || index < 0 || index > INT_MAX ? "a GPU's number" : NULL;
    }
    case DEVICE_MEMORY:
        return parse_size(value, &out->quotas.device_bytes);
    case USER_MEMORY:
        return parse_size(value, &out->quotas.user_device_bytes);
    case PINNED_MEMORY:
        return parse_size(value, &out->quotas.pinned_bytes);
    case INLINE_MEMORY:
        return parse_size(value, &out->quotas.inline_bytes);
    default:
        out->action = option == HELP ? ACTION_HELP : ACTION_VERSION;
        return NULL;
    }
}

status settings_parse(settings *out, int argc, char **argv, failure *error)
{
    *out = (settings){.log_level = LEVEL_INFO};
    for (int option, row = 0; (option = getopt_long(argc, argv, ":", options, &row)) != -1;) {
        if (option == ':')
            return fail(error, STATUS_ARGUMENT, "%s needs a value", argv[optind - 1]);
        if (option == '?' && optopt > 0 && optopt < LISTEN)
            return fail(error, STATUS_ARGUMENT, "unknown option -%c", optopt);
        if (option == '?')
            return fail(error, STATUS_ARGUMENT, "unknown option %s", argv[optind - 1]);
        const char *expected = apply(out, option, optarg);
        if (expected)
            return fail(error, STATUS_ARGUMENT, "--%s is \"%s\", must be %s", options[row].name,
                        optarg, expected);
    }
    if (optind < argc)
        return fail(error, STATUS_ARGUMENT, "unexpected argument \"%s\"", argv[optind]);
    if (out->listen_count == 0)
        out->listen[out->listen_count++] =
            address_of_user_socket(out->user_socket) ? out->user_socket : SYSTEM_SOCKET;
    return STATUS_OK;
}
