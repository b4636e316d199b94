#include "server/config/settings.h"

#include "protocol/os/duration.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *parse_percent(const char *text, void *into)
{
    char *end;
    const double percent = strtod(text, &end);
    if (!isdigit((unsigned char)*text) || strcmp(end + strspn(end, " "), "%") != 0 ||
        percent < 0.01 || percent > 100)
        return "a percentage from 0.01% to 100%";
    *(int64_t *)into = limit_from_percent(percent);
    return NULL;
}

static const char *parse_size(const char *text, void *into)
{
    static const char suffixes[] = "KMGT";
    if (strchr(text, '%'))
        return parse_percent(text, into);
    char *end;
    double value = strtod(text, &end);
    end += strspn(end, " ");
    const char *suffix = *end ? strchr(suffixes, toupper((unsigned char)*end)) : NULL;
    if (suffix) {
        value *= (double)(KIB << 10 * (suffix - suffixes));
        end += strcasecmp(end + 1, "iB") == 0 ? 3 : strcasecmp(end + 1, "B") == 0 ? 2 : 1;
    }
    if (!isdigit((unsigned char)*text) || *end || value > (double)MAX_SPAN_BYTES)
        return "a size such as 512M or 8G";
    *(int64_t *)into = (int64_t)value;
    return value < MIN_DEVICE_QUOTA_BYTES ? "at least 16K" : NULL;
}

/* Gives -1 unless the text is a number from 0 to INT_MAX. */
static int64_t whole_number(const char *text)
{
    char *end;
    const long long value = strtoll(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && value <= INT_MAX ? value : -1;
}

static const char *parse_count(const char *text, void *into)
{
    return (*(int64_t *)into = whole_number(text)) < 1 ? "a whole number from 1 to 2147483647"
                                                       : NULL;
}

static const char *parse_user_count(const char *text, void *into)
{
    return strchr(text, '%') ? parse_percent(text, into) : parse_count(text, into);
}

static const char *parse_weight(const char *text, void *into)
{
    char *end;
    const double weight = *(double *)into = strtod(text, &end);
    return !*end && weight >= 0.01 && weight <= 100 ? NULL : "a number from 0.01 to 100";
}

static const char *parse_expiry(const char *text, void *into)
{
    *(int64_t *)into = 0;
    return strcmp(text, "never") == 0 || (duration_parse(text, into) && *(int64_t *)into > 0)
               ? NULL
               : "never, or " DURATION_EXAMPLES;
}

static const char *parse_seconds(const char *text, void *into)
{
    return parse_count(text, into) ? "a whole number of seconds, from 1 to 2147483647" : NULL;
}

static const char *parse_device(const char *text, void *into)
{
    return (*(int *)into = (int)whole_number(text)) < 0 ? "a GPU's number" : NULL;
}

static int find_word(const char *text, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (strcmp(text, words[i]) == 0)
            return i;
    return -1;
}

static const char *parse_switch(const char *text, void *into)
{
    const int index = find_word(text, (const char *const[]){"no", "yes", "false", "true", NULL});
    *(int *)into = index % 2 == 1;
    return index < 0 ? "yes or no" : NULL;
}

static const char *parse_backend(const char *text, void *into)
{
    const int index = find_word(text, (const char *const[]){"auto", "cuda", "cpu", NULL});
    *(backend_choice *)into = (backend_choice)index;
    return index < 0 ? "auto, cuda or cpu" : NULL;
}

static const char *parse_fp64(const char *text, void *into)
{
    const int index = find_word(text, (const char *const[]){"auto", "native", "emulated", NULL});
    *(fp64_choice *)into = (fp64_choice)index;
    return index < 0 ? "auto, native or emulated" : NULL;
}

static const char *parse_level(const char *text, void *into)
{
    const int index =
        find_word(text, (const char *const[]){"error", "warning", "info", "debug", NULL});
    *(log_level *)into = (log_level)index;
    return index < 0 ? "error, warning, info or debug" : NULL;
}

static const char *parse_path(const char *text, void *into)
{
    return *text && snprintf(into, PATH_MAX, "%s", text) < PATH_MAX ? NULL : "a file's path";
}

static const char *parse_listen(const char *text, void *into)
{
    fixed_settings *s = into;
    failure error;
    if (s->listen_count == MAX_LISTENERS)
        return "given at most 8 times";
    if (address_check(text, &error) != STATUS_OK)
        return error.code == STATUS_LIMIT ? "a path of at most 107 bytes"
                                          : "a socket's path, tls://HOST:PORT or tcp://HOST:PORT";
    snprintf(s->listen[s->listen_count++], ADDRESS_TEXT_BYTES, "%s", text);
    return NULL;
}

static const char *parse_metrics(const char *text, void *into)
{
    failure error;
    memset(into, 0, ADDRESS_TEXT_BYTES);
    snprintf(into, ADDRESS_TEXT_BYTES, TCP_PREFIX "%s", text);
    return address_check(into, &error) == STATUS_OK ? NULL : "HOST:PORT, such as 127.0.0.1:9400";
}

static setting row(const char *key, const char *(*parse)(const char *, void *), size_t offset)
{
    return (setting){.key = key,
                     .parse = parse,
                     .offset = offset,
                     .may_repeat = parse == parse_listen,
                     .is_path = parse == parse_listen || parse == parse_path,
                     .is_switch = parse == parse_switch,
                     .is_for_user = offset >= offsetof(settings, quotas.user) &&
                                    offset < offsetof(settings, quotas.user) + sizeof(user_terms)};
}

int settings_list(setting out[MAX_SETTINGS])
{
    setting *next = out;
    *next++ = row("listen", parse_listen, offsetof(settings, fixed));
    *next++ = row("backend", parse_backend, offsetof(settings, fixed.backend));
    *next++ = row("device", parse_device, offsetof(settings, fixed.device_index));
    *next++ = row("fp64", parse_fp64, offsetof(settings, fixed.fp64));
    *next++ = row("metrics", parse_metrics, offsetof(settings, fixed.metrics));
    *next++ = row("token-file", parse_path, offsetof(settings, token_file));
    *next++ = row("metrics-per-user", parse_switch, offsetof(settings, fixed.metrics_per_user));
    *next++ = row("tls-cert", parse_path, offsetof(settings, tls_certificate_file));
    *next++ = row("tls-key", parse_path, offsetof(settings, tls_key_file));
    *next++ = row("expire-names", parse_expiry, offsetof(settings, name_expiry_s));
    *next++ = row("weight", parse_weight, offsetof(settings, quotas.user.weight));
    *next++ = row("log-level", parse_level, offsetof(settings, log_level));
    *next++ = row("stall-timeout", parse_seconds, offsetof(settings, deadlines.stall_s));
    *next++ = row("call-timeout", parse_seconds, offsetof(settings, deadlines.call_s));
    *next++ = row("stuck-timeout", parse_seconds, offsetof(settings, deadlines.stuck_s));
    *next++ = row("shutdown-timeout", parse_seconds, offsetof(settings, deadlines.shutdown_s));
    for (resource r = 0; r < RESOURCE_COUNT; r++) {
        const resource_row *limit = &resource_table[r];
        if (!limit->daemon_key)
            continue;
        const size_t within = r * sizeof(int64_t);
        *next++ = row(limit->daemon_key, limit->counts_bytes ? parse_size : parse_count,
                      offsetof(settings, quotas.daemon) + within);
        *next++ = row(limit->user_key, limit->counts_bytes ? parse_size : parse_user_count,
                      offsetof(settings, quotas.user.limits) + within);
    }
    return (int)(next - out);
}

void settings_init(settings *s)
{
    memset(s, 0, sizeof *s);
    s->log_level = LEVEL_INFO;
    s->deadlines = (deadlines){.stall_s = 60, .call_s = 3600, .stuck_s = 60, .shutdown_s = 60};
}

void settings_free(settings *s)
{
    free(s->quotas.sections);
    tls_identity_release(s->tls);
    tokens_free(&s->tokens);
    settings_init(s);
}
