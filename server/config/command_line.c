#include "server/config/command_line.h"

#include "server/config/config_file.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char command_line_help[] =
    "Usage: gpublasd [OPTION]...\n"
    "Serves one GPU's BLAS to the programs on this machine.\n"
    "\n"
    "  --listen ADDRESS       a socket's path, tls://HOST:PORT, or tcp://HOST:PORT, which is not\n"
    "                         encrypted; may be repeated. The default is\n"
    "                         $XDG_RUNTIME_DIR/gpublas.sock, else " SYSTEM_SOCKET "\n"
    "  --backend NAME         cuda, cpu, or auto (the default): cuda if it works, else cpu\n"
    "  --device N             the GPU to serve (default 0)\n"
    "  --fp64 MODE            how to multiply doubles: native, emulated with integers, or auto\n"
    "                         (the default), which emulates the sizes where that is faster\n"
    "  --config FILE          settings, as lines such as `user-memory = 8G`; flags override them\n"
    "  --token-file FILE      the tokens that admit TLS and TCP clients, one to a line\n"
    "  --tls-cert FILE        the daemon's certificate and its chain, in PEM format\n"
    "  --tls-key FILE         the certificate's private key\n"
    "  --metrics HOST:PORT    serve Prometheus's format at /metrics\n"
    "  --metrics-per-user     add each user's totals, which anyone who reaches the port can read\n"
    "  --expire-names TIME    remove a named matrix that is unused for, say, 7d (default never)\n"
    "  --weight N             a user's share of the time, against other users' (default 1)\n"
    "  --log-level LEVEL      error, warning, info (the default) or debug\n"
    "  --check                report faults in the settings, and limits that cannot be met\n"
    "  --help, --version\n"
    "\n"
    "Limits, for the daemon and for one user, with their defaults:\n"
    "  --device-memory SIZE   --user-memory SIZE          what is free at start; the same\n"
    "  --pinned-memory SIZE   --user-pinned-memory SIZE   half of the RAM; 7/8 of that\n"
    "  --inline-memory SIZE   --user-inline-memory SIZE   half of the RAM; 7/8 of that\n"
    "  --connections N        --user-connections N        16384; 4096\n"
    "  --requests N           --user-requests N           65536; 16384 unanswered\n"
    "  --calls N              --user-calls N              4096; 1024 running\n"
    "  --handles N            --user-handles N            4194304; 1048576\n"
    "  --mappings N           --user-mappings N           49152; 12288\n"
    "  --names N              --user-names N              262144; 65536\n"
    "\n"
    "Deadlines, in seconds:\n"
    "  --stall-timeout N      a client stops in the middle of a transfer (default 60)\n"
    "  --call-timeout N       one call runs (default 3600)\n"
    "  --stuck-timeout N      the device finishes nothing (default 60)\n"
    "  --shutdown-timeout N   calls in flight finish after SIGTERM (default 60)\n"
    "\n"
    "A SIZE is in bytes, has a binary suffix, as in 512M, 8G or 8GB, or is a percentage.\n"
    "SIGHUP reads the limits, deadlines, log level, tokens and certificate again.\n"
    "\n"
    "Examples:\n"
    "    gpublasd &\n"
    "    gpublasd --backend cuda --device 1 --listen /tmp/gpu1.sock --user-memory 16G\n";

enum { CONFIG = 256, CHECK, HELP, VERSION, FIRST_SETTING };

/* getopt takes any beginning that only one flag has. Released commands may use these, which later
 * flags have come to share. */
static const char *const abbreviations[][2] = {{"t", "token-file"},  {"me", "metrics"},
                                               {"met", "metrics"},   {"metr", "metrics"},
                                               {"metri", "metrics"}, {"metric", "metrics"}};

static void list_options(const setting *known, int count, struct option *out)
{
    for (int i = 0; i < count; i++) {
        *out++ = (struct option){known[i].key,
                                 known[i].is_switch ? optional_argument : required_argument, NULL,
                                 FIRST_SETTING + i};
        for (int j = 0; j < COUNT_OF(abbreviations); j++)
            if (strcmp(abbreviations[j][1], known[i].key) == 0)
                *out++ = (struct option){abbreviations[j][0], required_argument, NULL,
                                         FIRST_SETTING + i};
    }
}

/* A switch may come with no value. */
static status apply_setting(const setting *given, const char *value, settings *s, failure *error)
{
    const char *expected = given->parse(value ? value : "yes", (char *)s + given->offset);
    return expected ? fail(error, STATUS_ARGUMENT, "--%s is \"%s\", must be %s", given->key, value,
                           expected)
                    : STATUS_OK;
}

static status apply_flags(command_line *c, settings *s, failure *error)
{
    setting known[MAX_SETTINGS];
    struct option options[FIRST_SETTING - CONFIG + MAX_SETTINGS + COUNT_OF(abbreviations) + 1] = {
        {"config", required_argument, NULL, CONFIG},
        {"check", no_argument, NULL, CHECK},
        {"help", no_argument, NULL, HELP},
        {"version", no_argument, NULL, VERSION}};
    list_options(known, settings_list(known), options + FIRST_SETTING - CONFIG);
    optind = 0;
    for (int option; (option = getopt_long(c->argc, c->argv, "+:", options, NULL)) != -1;) {
        if (option == ':')
            return fail(error, STATUS_ARGUMENT, "%s needs a value", c->argv[optind - 1]);
        if (option == '?' && optopt > 0 && optopt < CONFIG)
            return fail(error, STATUS_ARGUMENT, "unknown option -%c", optopt);
        if (option == '?')
            return fail(error, STATUS_ARGUMENT, "unknown option %s", c->argv[optind - 1]);
        if (option == CONFIG) {
            c->config_file = optarg;
        } else if (option < FIRST_SETTING) {
            c->action = option == CHECK  ? ACTION_CHECK
                        : option == HELP ? ACTION_HELP
                                         : ACTION_VERSION;
        } else if (apply_setting(&known[option - FIRST_SETTING], optarg, s, error) != STATUS_OK) {
            return STATUS_ARGUMENT;
        }
    }
    if (optind < c->argc)
        return fail(error, STATUS_ARGUMENT, "unexpected argument \"%s\"", c->argv[optind]);
    return STATUS_OK;
}

status command_line_parse(command_line *out, int argc, char **argv, failure *error)
{
    settings trial;
    settings_init(&trial);
    *out = (command_line){.argc = argc, .argv = argv};
    const status result = apply_flags(out, &trial, error);
    out->gives_listen = trial.fixed.listen_count > 0;
    return result;
}

/* systemd names the unit's folders, the most particular last. */
static void find_config_file(char out[PATH_MAX])
{
    for (const char *folder = getenv("CONFIGURATION_DIRECTORY"); folder && *folder;) {
        char path[PATH_MAX];
        const size_t length = strcspn(folder, ":");
        snprintf(path, sizeof path, "%.*s/gpublasd.conf", (int)length, folder);
        if (access(path, F_OK) == 0 || errno != ENOENT)
            memcpy(out, path, sizeof path);
        folder += length + (folder[length] == ':');
    }
}

static status load_certificate(settings *s, failure *error)
{
    if (*s->tls_certificate_file && *s->tls_key_file)
        return tls_identity_load(s->tls_certificate_file, s->tls_key_file, &s->tls, error);
    for (int i = 0; i < s->fixed.listen_count; i++)
        if (address_is_tls(s->fixed.listen[i]))
            return fail(error, STATUS_ARGUMENT, "listening on %s needs --tls-cert and --tls-key",
                        s->fixed.listen[i]);
    return *s->tls_certificate_file || *s->tls_key_file
               ? fail(error, STATUS_ARGUMENT, "--tls-cert and --tls-key go together")
               : STATUS_OK;
}

status command_line_load(const command_line *c, settings *out, failure *error)
{
    settings_init(out);
    if (c->config_file)
        snprintf(out->config_file, sizeof out->config_file, "%s", c->config_file);
    else
        find_config_file(out->config_file);
    if ((c->config_file || *out->config_file) && config_file_read(out, error) != STATUS_OK)
        return error->code;
    if (c->gives_listen) {
        memset(out->fixed.listen, 0, sizeof out->fixed.listen);
        out->fixed.listen_count = 0;
    }
    command_line again = *c;
    if (apply_flags(&again, out, error) != STATUS_OK || load_certificate(out, error) != STATUS_OK)
        return error->code;
    for (int i = 0; i < out->fixed.listen_count; i++)
        if (address_is_tcp(out->fixed.listen[i]) && !*out->token_file)
            return fail(error, STATUS_ARGUMENT, "listening on %s needs --token-file",
                        out->fixed.listen[i]);
    if (!*out->token_file)
        return STATUS_OK;
    if (tokens_load(&out->tokens, out->token_file, error) != STATUS_OK)
        return error->code;
    if (out->tokens.is_exposed)
        log_line(LEVEL_WARNING, "every user of this machine can read %s", out->token_file);
    if (out->tokens.count == 0)
        log_line(LEVEL_WARNING, "%s holds no token, so no TCP client is admitted", out->token_file);
    return STATUS_OK;
}
