#include "protocol/wire/reports.h"

// clang-format off
#define NUMBER(type, key, member) {key, offsetof(type, member), 0}
#define TEXT(type, key, member)   {key, offsetof(type, member), sizeof(((type *)0)->member)}
// clang-format on

const report_field info_fields[] = {
    NUMBER(daemon_info, "version", version),
    TEXT(daemon_info, "release", release),
    TEXT(daemon_info, "instance", instance),
    TEXT(daemon_info, "note", note),
    TEXT(daemon_info, "backend", device.backend),
    TEXT(daemon_info, "device", device.name),
    TEXT(daemon_info, "libraries", device.libraries),
    NUMBER(daemon_info, "compute_major", device.compute_major),
    NUMBER(daemon_info, "compute_minor", device.compute_minor),
    NUMBER(daemon_info, "memory", device.memory_bytes),
    NUMBER(daemon_info, "upload_rate", rates.upload_bytes),
    NUMBER(daemon_info, "download_rate", rates.download_bytes),
    NUMBER(daemon_info, "sgemm_rate", rates.sgemm_flops),
    NUMBER(daemon_info, "dgemm_rate", rates.dgemm_flops),
    NUMBER(daemon_info, "emulated_from", rates.emulated_from),
    NUMBER(daemon_info, "emulated_rate", rates.emulated_flops),
    NUMBER(daemon_info, "device_quota", device_quota_bytes),
    NUMBER(daemon_info, "device_used", device_used_bytes),
    NUMBER(daemon_info, "resident_quota", resident_quota_bytes),
    NUMBER(daemon_info, "pinned_quota", pinned_quota_bytes),
    NUMBER(daemon_info, "pinned_used", pinned_used_bytes),
    NUMBER(daemon_info, "inline_quota", inline_quota_bytes),
    NUMBER(daemon_info, "inline_used", inline_used_bytes),
    NUMBER(daemon_info, "max_message", max_message_bytes),
    NUMBER(daemon_info, "max_in_flight", max_in_flight),
    {0},
};

const report_field health_fields[] = {
    TEXT(daemon_health, "state", state),
    TEXT(daemon_health, "user", user),
    NUMBER(daemon_health, "uptime", uptime_s),
    NUMBER(daemon_health, "connections", connections),
    NUMBER(daemon_health, "calls", calls),
    NUMBER(daemon_health, "errors", errors),
    NUMBER(daemon_health, "device_used", device_used_bytes),
    NUMBER(daemon_health, "device_limit", device_limit_bytes),
    NUMBER(daemon_health, "pinned_used", pinned_used_bytes),
    NUMBER(daemon_health, "pinned_limit", pinned_limit_bytes),
    NUMBER(daemon_health, "inline_used", inline_used_bytes),
    NUMBER(daemon_health, "inline_limit", inline_limit_bytes),
    NUMBER(daemon_health, "busy_us", busy_us),
    {0},
};

const report_field client_fields[] = {
    NUMBER(client_report, "id", id),
    NUMBER(client_report, "pid", pid),
    TEXT(client_report, "user", user),
    TEXT(client_report, "address", address),
    NUMBER(client_report, "age", age_s),
    NUMBER(client_report, "calls", calls),
    NUMBER(client_report, "pending", pending),
    NUMBER(client_report, "device_used", device_used_bytes),
    NUMBER(client_report, "pinned_used", pinned_used_bytes),
    NUMBER(client_report, "inline_used", inline_used_bytes),
    TEXT(client_report, "program", program),
    NUMBER(client_report, "gpu_us", gpu_us),
    NUMBER(client_report, "transferred", moved_bytes),
    NUMBER(client_report, "device_peak", device_peak_bytes),
    {0},
};

const report_field user_fields[] = {
    NUMBER(user_report, "id", id),
    TEXT(user_report, "user", user),
    NUMBER(user_report, "connections", connections),
    NUMBER(user_report, "calls", calls),
    NUMBER(user_report, "gpu_us", gpu_us),
    NUMBER(user_report, "transferred", moved_bytes),
    NUMBER(user_report, "device_used", device_used_bytes),
    NUMBER(user_report, "device_quota", device_quota_bytes),
    NUMBER(user_report, "pinned_used", pinned_used_bytes),
    NUMBER(user_report, "inline_used", inline_used_bytes),
    NUMBER(user_report, "names", names),
    NUMBER(user_report, "named_used", named_bytes),
    NUMBER(user_report, "weight_percent", weight_percent),
    NUMBER(user_report, "suspended", suspended_s),
    {0},
};

void report_encode(const report_field *fields, const void *record, field_writer *w)
{
    for (const report_field *f = fields; f->key; f++) {
        if (f->text_capacity)
            field_put_text(w, f->key, report_text(record, f));
        else
            field_put_int(w, f->key, *report_number(record, f));
    }
}

void report_decode(const report_field *fields, field_reader r, void *record)
{
    for (const report_field *f = fields; f->key; f++) {
        if (!f->text_capacity)
            *report_number(record, f) = field_int_or(r, f->key, 0);
        else if (field_find(r, f->key))
            field_text(r, f->key, report_text(record, f), f->text_capacity);
        else
            *report_text(record, f) = '\0';
    }
}
