#include "server/sched/quotas.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    OWN_DESCRIPTORS = 256, /* for the driver, the listeners and the metrics */
    MOST_MAPPINGS = 49152, /* Linux gives a process about 65,000, after which every mmap fails */
};

// clang-format off
const resource_row resource_table[RESOURCE_COUNT] = {
    [RESOURCE_DEVICE]      = {"device", "device memory", true, "device-memory", "user-memory", 0, 0},
    [RESOURCE_RESIDENT]    = {"resident", "device memory for resident buffers", true, NULL, NULL, 0, 0},
    [RESOURCE_PINNED]      = {"pinned", "pinned host memory", true, "pinned-memory", "user-pinned-memory", 0, 0},
    [RESOURCE_INLINE]      = {"inline", "memory for inline operands", true, "inline-memory", "user-inline-memory", 0, 0},
    [RESOURCE_CONNECTIONS] = {"connections", "connections", false, "connections", "user-connections", 16384, 4096},
    [RESOURCE_REQUESTS]    = {"requests", "requests", false, "requests", "user-requests", 65536, 16384},
    [RESOURCE_CALLS]       = {"calls", "running calls", false, "calls", "user-calls", 4096, 1024},
    [RESOURCE_HANDLES]     = {"handles", "buffers", false, "handles", "user-handles", 1 << 22, 1 << 20},
    [RESOURCE_MAPPINGS]    = {"mappings", "shared mappings", false, "mappings", "user-mappings", MOST_MAPPINGS, 12288},
    [RESOURCE_NAMES]       = {"names", "named matrices", false, "names", "user-names", 1 << 18, 1 << 16},
    [RESOURCE_DESCRIPTORS] = {"descriptors", "descriptors", false, NULL, NULL, 16384, 4096},
};
// clang-format on

static int64_t unless_zero(int64_t value, int64_t otherwise)
{
    return value ? value : otherwise;
}

static int64_t resolve(resource r, int64_t limit, int64_t whole)
{
    if (limit >= 0)
        return limit;
    const int64_t share =
        (int64_t)((double)whole * (double)limit / (double)limit_from_percent(100));
    return max64(share, resource_table[r].counts_bytes ? MIN_DEVICE_QUOTA_BYTES : 1);
}

static int64_t resident_bytes(int64_t device_bytes)
{
    return device_bytes - clamp64(device_bytes / 8, MIN_DEVICE_QUOTA_BYTES / 2, 256 * MIB);
}

amounts quotas_for_daemon(const quotas *q, const capacity *c)
{
    const int64_t device_bytes = clamp64(
        unless_zero(resolve(RESOURCE_DEVICE, q->daemon.of[RESOURCE_DEVICE], c->device_bytes),
                    c->usable_device_bytes),
        MIN_DEVICE_QUOTA_BYTES, c->device_bytes);
    /* Where the GPU's memory is the RAM, host memory has only what the device's quota leaves. */
    const int64_t host_bytes =
        c->device_takes_ram ? max64(c->ram_bytes - device_bytes, c->ram_bytes / 16) : c->ram_bytes;
    amounts out;
    for (resource r = 0; r < RESOURCE_COUNT; r++)
        out.of[r] = unless_zero(resolve(r, q->daemon.of[r], c->ram_bytes),
                                resource_table[r].counts_bytes ? host_bytes / 2
                                                               : resource_table[r].daemon_default);
    out.of[RESOURCE_DEVICE] = device_bytes;
    out.of[RESOURCE_RESIDENT] = resident_bytes(out.of[RESOURCE_DEVICE]);

    const int64_t half = max64((c->descriptors - OWN_DESCRIPTORS) / 2, c->descriptors / 8);
    out.of[RESOURCE_CONNECTIONS] = min64(out.of[RESOURCE_CONNECTIONS], half);
    out.of[RESOURCE_DESCRIPTORS] = min64(out.of[RESOURCE_DESCRIPTORS], half);
    out.of[RESOURCE_MAPPINGS] = min64(out.of[RESOURCE_MAPPINGS], MOST_MAPPINGS);
    return out;
}

/* By default no user may take the last eighth of a resource. Device memory has its reserve for that
 * purpose instead. */
static int64_t user_default(resource r, int64_t daemon_limit)
{
    const int64_t most = r == RESOURCE_DEVICE ? daemon_limit : daemon_limit - daemon_limit / 8;
    return min64(unless_zero(resource_table[r].user_default, most), most);
}

static void fill_gaps(user_terms *terms, const user_terms *from)
{
    for (resource r = 0; r < RESOURCE_COUNT; r++)
        terms->limits.of[r] = unless_zero(terms->limits.of[r], from->limits.of[r]);
    terms->weight = terms->weight > 0 ? terms->weight : from->weight;
}

static bool is_member(const quota_section *section, const group_list *groups)
{
    for (int i = 0; section->is_group && *section->id && i < groups->count; i++)
        if (groups->each[i] == strtoul(section->id, NULL, 10))
            return true;
    return false;
}

user_terms quotas_for_user(const quotas *q, const amounts *daemon, const char *id,
                           const group_list *groups)
{
    user_terms out = {0};
    for (int i = 0; i < q->section_count; i++)
        if (!q->sections[i].is_group && strcmp(q->sections[i].id, id) == 0)
            out = q->sections[i].terms;
    for (int i = 0; i < q->section_count; i++)
        if (is_member(&q->sections[i], groups))
            fill_gaps(&out, &q->sections[i].terms);
    fill_gaps(&out, &q->user);
    fill_gaps(&out, &(user_terms){.weight = 1});
    for (resource r = 0; r < RESOURCE_COUNT; r++) {
        const int64_t given = resolve(r, out.limits.of[r], daemon->of[r]);
        out.limits.of[r] = min64(unless_zero(given, user_default(r, daemon->of[r])), daemon->of[r]);
    }
    out.limits.of[RESOURCE_RESIDENT] = resident_bytes(out.limits.of[RESOURCE_DEVICE]);
    return out;
}

static size_text format_amount(resource r, int64_t amount)
{
    size_text count;
    snprintf(count.text, sizeof count.text, "%" PRId64, amount);
    return resource_table[r].counts_bytes ? format_size(amount) : count;
}

static void compare_limits(const amounts *wanted, const amounts *most, const char *where,
                           void (*warn)(const char *))
{
    for (resource r = 0; r < RESOURCE_COUNT; r++) {
        char sentence[256];
        if (wanted->of[r] <= most->of[r])
            continue;
        snprintf(sentence, sizeof sentence, "%s%s is %s, which cannot be met: %s %s",
                 where ? resource_table[r].user_key : resource_table[r].daemon_key,
                 where ? where : "", format_amount(r, wanted->of[r]).text,
                 where ? "the whole daemon's limit is" : "this machine allows",
                 format_amount(r, most->of[r]).text);
        warn(sentence);
    }
}

void quotas_find_unmet(const quotas *q, const capacity *c, void (*warn)(const char *sentence))
{
    const amounts daemon = quotas_for_daemon(q, c);
    amounts possible = daemon;
    possible.of[RESOURCE_PINNED] = possible.of[RESOURCE_INLINE] = c->ram_bytes;
    compare_limits(&q->daemon, &possible, NULL, warn);
    compare_limits(&q->user.limits, &daemon, "", warn);
    for (int i = 0; i < q->section_count; i++) {
        const quota_section *s = &q->sections[i];
        char where[MAX_NAME_BYTES + 16];
        snprintf(where, sizeof where, " in [%s %s]", s->is_group ? "group" : "user", s->name);
        compare_limits(&s->terms.limits, &daemon, where, warn);
    }
}
