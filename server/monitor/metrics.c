#include "server/monitor/metrics.h"

#include "server/net/listener.h"

#include <ctype.h>
#include <inttypes.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SCRAPERS = 32, SCRAPER_TIMEOUT_S = 10, LABELLED_USERS = 100 };

/* The settings belong to the loop thread, so this is a copy. */
static bool shows_users;

static void begin(FILE *out, const char *name, const char *type, const char *help)
{
    fprintf(out, "# HELP gpublas_%s %s\n# TYPE gpublas_%s %s\n", name, help, name, type);
}

static void write_label(FILE *out, const char *text, bool lowers)
{
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            fputc('\\', out);
        fputc(iscntrl((unsigned char)*text) ? '?' : lowers ? tolower(*text) : *text, out);
    }
}

static void write_amounts(FILE *out, const char *name, const char *help, const amounts *a,
                          bool bytes)
{
    begin(out, name, "gauge", help);
    for (int r = 0; r < RESOURCE_COUNT; r++)
        if (resource_table[r].counts_bytes == bytes)
            fprintf(out, "gpublas_%s{kind=\"%s\"} %" PRId64 "\n", name, resource_table[r].word,
                    a->of[r]);
}

static void write_counters(FILE *out, const counters *m)
{
    static const char *const phases[QUEUE_COUNT] = {"upload", "compute", "download"};
    begin(out, "calls_total", "counter", "Calls answered, with or without an error.");
    fprintf(out, "gpublas_calls_total %" PRId64 "\n", m->calls);
    begin(out, "errors_total", "counter", "Requests refused and clients dropped, by status.");
    for (int code = STATUS_OK + 1; code < STATUS_COUNT; code++) {
        fputs("gpublas_errors_total{status=\"", out);
        write_label(out, status_table[code].constant + strlen("GPUBLAS_ERR_"), true);
        fprintf(out, "\"} %" PRId64 "\n", m->errors[code]);
    }
    begin(out, "transferred_bytes_total", "counter",
          "Bytes of operands copied to and from the device.");
    for (int queue = QUEUE_UP; queue <= QUEUE_DOWN; queue += QUEUE_DOWN - QUEUE_UP)
        fprintf(out, "gpublas_transferred_bytes_total{direction=\"%s\"} %" PRId64 "\n",
                phases[queue], m->moved_bytes[queue]);
    begin(out, "phase_seconds_total", "counter",
          "Queueing time summed over requests, and the other phases summed over streams.");
    fprintf(out, "gpublas_phase_seconds_total{phase=\"queueing\"} %.6f\n",
            (double)m->queueing_us / 1e6);
    for (int queue = 0; queue < QUEUE_COUNT; queue++)
        fprintf(out, "gpublas_phase_seconds_total{phase=\"%s\"} %.6f\n", phases[queue],
                (double)m->busy_us[queue] / 1e6);
}

static double user_value(account *a, usage_kind kind)
{
    return kind == USED_KINDS ? (double)account_used(a, RESOURCE_DEVICE)
                              : (double)a->usage.of[kind] / (kind == USED_GPU_NS ? 1e9 : 1);
}

/* The users who came first get labels, and all later ones share one. With USED_KINDS, this writes
 * the device memory in use. */
static void write_users(FILE *out, ledger *l, usage_kind kind, const char *name, const char *help)
{
    double others = 0;
    bool has_others = false;
    begin(out, name, kind == USED_KINDS ? "gauge" : "counter", help);
    for (account *a = ledger_first(l); a; a = ledger_next(a)) {
        if (a->number > LABELLED_USERS) {
            others += user_value(a, kind);
            has_others = true;
        } else if (a->is_named) {
            fprintf(out, "gpublas_%s{user=\"", name);
            write_label(out, account_name(a), false);
            fprintf(out, "\"} %.15g\n", user_value(a, kind));
        }
    }
    if (has_others)
        fprintf(out, "gpublas_%s{user=\"(other users)\"} %.15g\n", name, others);
}

static void write_page(FILE *out, net_context *context)
{
    begin(out, "info", "gauge", "The release, the back end and the device.");
    fprintf(out, "gpublas_info{release=\"%s\",backend=\"%s\",device=\"", context->about.release,
            context->about.device.backend);
    write_label(out, context->about.device.name, false);
    fputs("\"} 1\n", out);
    begin(out, "healthy", "gauge", "1 unless the daemon is stuck, has failed or is stopping.");
    fprintf(out, "gpublas_healthy %d\n", context->state == STATE_HEALTHY);
    write_counters(out, context->counters);
    const balance total = ledger_balance(context->ledger);
    write_amounts(out, "memory_used_bytes", "Memory that clients hold.", &total.used, true);
    write_amounts(out, "memory_limit_bytes", "The daemon's limits on memory.", &total.limit, true);
    write_amounts(out, "resources_used", "What else clients hold.", &total.used, false);
    write_amounts(out, "resources_limit", "The daemon's limits on that.", &total.limit, false);
    if (!shows_users)
        return;
    write_users(out, context->ledger, USED_GPU_NS, "user_gpu_seconds_total",
                "Time that the device has computed for a user.");
    write_users(out, context->ledger, USED_CALLS, "user_calls_total", "A user's calls.");
    write_users(out, context->ledger, USED_BYTES, "user_transferred_bytes_total",
                "Bytes copied to and from the device for a user.");
    write_users(out, context->ledger, USED_KINDS, "user_device_memory_bytes",
                "Device memory that a user holds.");
}

static enum MHD_Result respond(struct MHD_Connection *scraper, unsigned code, const char *text)
{
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(text), (char *)text, MHD_RESPMEM_MUST_COPY);
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE,
                            "text/plain; version=0.0.4; charset=utf-8");
    const enum MHD_Result result = MHD_queue_response(scraper, code, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *scraper, const char *path,
                                  const char *method, const char *version, const char *upload,
                                  size_t *upload_bytes, void **state)
{
    (void)version, (void)upload, (void)upload_bytes, (void)state;
    if (strcmp(path, "/metrics") != 0 ||
        (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0))
        return respond(scraper, MHD_HTTP_NOT_FOUND, "There is only GET /metrics.\n");
    char *page = NULL;
    FILE *out = open_memstream(&page, &(size_t){0});
    if (!out)
        return MHD_NO;
    write_page(out, context);
    const enum MHD_Result result =
        fclose(out) == 0 && page ? respond(scraper, MHD_HTTP_OK, page) : MHD_NO;
    free(page);
    return result;
}

metrics *metrics_start(const char *address, net_context *context, failure *error)
{
    endpoints found;
    listener l;
    if (address_resolve(address, &found, error) != STATUS_OK ||
        listener_open(&l, &found.each[0], error) != STATUS_OK) {
        failure_prefix(error, "metrics");
        return NULL;
    }
    shows_users = context->settings->fixed.metrics_per_user;
    metrics *m = MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD, 0, NULL, NULL, on_request, context,
                                  MHD_OPTION_LISTEN_SOCKET, l.socket, MHD_OPTION_CONNECTION_LIMIT,
                                  (unsigned)MAX_SCRAPERS, MHD_OPTION_CONNECTION_TIMEOUT,
                                  (unsigned)SCRAPER_TIMEOUT_S, MHD_OPTION_END);
    char text[ADDRESS_TEXT_BYTES];
    address_format(&l.address, text);
    if (m)
        log_line(LEVEL_INFO, "metrics are at http://%s/metrics", text + strlen(TCP_PREFIX));
    else
        failure_set(error, STATUS_SYSTEM, "", "cannot start the metrics' thread");
    return m;
}

void metrics_stop(metrics *m)
{
    if (m)
        MHD_stop_daemon(m);
}
