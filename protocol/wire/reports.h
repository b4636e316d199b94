/* Defines what the daemon reports about itself and its clients. Each report is a flat struct of
 * numbers and text, with a table that gives its keys on the wire. The structs own no memory, and
 * any thread may call. */
#ifndef PROTOCOL_WIRE_REPORTS_H
#define PROTOCOL_WIRE_REPORTS_H

#include "protocol/call/names.h"
#include "protocol/wire/fields.h"

/* A back end's description of its device. */
typedef struct {
    char backend[16];
    char name[128];
    char libraries[160];
    int64_t compute_major, compute_minor;
    int64_t memory_bytes;
} device_info;

/* The rates that the daemon measured when it started. Each is per second. */
typedef struct {
    int64_t upload_bytes, download_bytes;
    int64_t sgemm_flops, dgemm_flops;

    /* A product of doubles whose three sizes all reach `emulated_from` is emulated, at this rate.
     * Both are 0 if none is. */
    int64_t emulated_from, emulated_flops;
} device_rates;

/* The answer to `hello` and `info`. The quotas and the usage are those of the requesting user. */
typedef struct {
    int64_t version;
    char release[24];
    char instance[24];
    char note[256]; /* why the daemon is not using a GPU; empty if it is */
    device_info device;
    device_rates rates;
    int64_t device_quota_bytes, device_used_bytes, resident_quota_bytes;
    int64_t pinned_quota_bytes, pinned_used_bytes;
    int64_t inline_quota_bytes, inline_used_bytes;
    int64_t max_message_bytes, max_in_flight;
} daemon_info;

/* The answer to `health`. Its figures cover the whole daemon. */
typedef struct {
    char state[16];                /* HEALTHY, or what is wrong */
    char user[MAX_NAME_BYTES + 1]; /* the requesting user */
    int64_t uptime_s, connections, calls, errors;
    int64_t device_used_bytes, device_limit_bytes;
    int64_t pinned_used_bytes, pinned_limit_bytes;
    int64_t inline_used_bytes, inline_limit_bytes;
    int64_t busy_us; /* for how long the device has been computing, in all */
} daemon_health;

#define HEALTHY "ok"

enum { PROGRAM_NAME_BYTES = 32 };

/* One connection, in the answer to `clients`. */
typedef struct {
    int64_t id, pid; /* the pid is 0 if it is unknown */
    char user[MAX_NAME_BYTES + 1];
    char address[64]; /* of a TCP peer, or empty */
    int64_t age_s, calls, pending;
    int64_t device_used_bytes, pinned_used_bytes, inline_used_bytes;
    char program[PROGRAM_NAME_BYTES]; /* as the client has named itself, or empty */
    int64_t gpu_us, moved_bytes, device_peak_bytes;
} client_report;

/* One user, in the answer to `users`. The totals are since the daemon started. */
typedef struct {
    int64_t id;
    char user[MAX_NAME_BYTES + 1];
    int64_t connections, calls, gpu_us, moved_bytes;
    int64_t device_used_bytes, device_quota_bytes, pinned_used_bytes, inline_used_bytes;
    int64_t names, named_bytes;
    int64_t weight_percent, suspended_s;
} user_report;

typedef struct {
    const char *key;
    size_t offset;
    size_t text_capacity; /* 0 for a number */
} report_field;

/* Each table ends with a NULL key. */
extern const report_field info_fields[], health_fields[], client_fields[], user_fields[];

static inline char *report_text(const void *record, const report_field *f)
{
    return (char *)record + f->offset;
}

static inline int64_t *report_number(const void *record, const report_field *f)
{
    return (int64_t *)report_text(record, f);
}

void report_encode(const report_field *fields, const void *record, field_writer *w);

/* A key that an older daemon does not send is left zero, or empty. */
void report_decode(const report_field *fields, field_reader r, void *record);

#endif
