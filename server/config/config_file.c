#include "server/config/config_file.h"

#include "protocol/os/config_lines.h"

#include <grp.h>
#include <ini.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>

/* A group's entry lists all of its members. */
enum { LARGEST_GROUP_BYTES = 4 << 20 };

typedef struct {
    settings *settings;
    line_reader lines;
    setting known[MAX_SETTINGS];
    int known_count;
    int given_on_line[MAX_SETTINGS]; /* in this section */
    quota_section *section;          /* NULL before the first */
} reading;

static bool find_user_id(const char *user, char id[MAX_NAME_BYTES + 1])
{
    struct passwd entry, *found = NULL;
    char texts[16 << 10];
    if (strncmp(user, TOKEN_USER_PREFIX, strlen(TOKEN_USER_PREFIX)) == 0)
        snprintf(id, MAX_NAME_BYTES + 1, "%s", user);
    else if (strspn(user, "0123456789") == strlen(user))
        snprintf(id, MAX_NAME_BYTES + 1, "%llu", strtoull(user, NULL, 10));
    else if (getpwnam_r(user, &entry, texts, sizeof texts, &found) == 0 && found)
        snprintf(id, MAX_NAME_BYTES + 1, "%u", (unsigned)entry.pw_uid);
    else
        return false;
    return true;
}

static bool find_group_id(const char *group, char id[MAX_NAME_BYTES + 1])
{
    struct group entry, *found = NULL;
    char *texts = malloc(LARGEST_GROUP_BYTES);
    if (strspn(group, "0123456789") == strlen(group))
        snprintf(id, MAX_NAME_BYTES + 1, "%llu", strtoull(group, NULL, 10));
    else if (texts && getgrnam_r(group, &entry, texts, LARGEST_GROUP_BYTES, &found) == 0 && found)
        snprintf(id, MAX_NAME_BYTES + 1, "%u", (unsigned)entry.gr_gid);
    free(texts);
    return *id;
}

static bool parse_heading(const char *heading, quota_section *out)
{
    char kind[8];
    int end = 0;
    if (sscanf(heading, "[ %7[a-z]%*[ \t]%64[^] \t] ]%n", kind, out->name, &end) != 2 || end == 0 ||
        heading[end])
        return false;
    out->is_group = strcmp(kind, "group") == 0;
    return out->is_group || strcmp(kind, "user") == 0;
}

/* inih does not report a section until it has a key, so this reads the heading itself. The section
 * of an unknown user or group keeps an empty id, and its keys are still checked. */
static void begin_section(reading *r, const char *heading)
{
    quota_section fresh = {0};
    if (!parse_heading(heading, &fresh))
        config_lines_reject(
            &r->lines,
            "a section must be [user NAME] or [group NAME]; other settings go before the first");
    else if (fresh.is_group && !find_group_id(fresh.name, fresh.id))
        log_line(LEVEL_WARNING, "%s:%d: there is no group %s, so this section has no effect",
                 r->lines.path, r->lines.number, fresh.name);
    else if (!fresh.is_group && !find_user_id(fresh.name, fresh.id))
        log_line(LEVEL_WARNING,
                 "%s:%d: there is no user %s, so this section has no effect; give a name, a uid, "
                 "or " TOKEN_USER_PREFIX "NAME for a token",
                 r->lines.path, r->lines.number, fresh.name);
    quotas *q = &r->settings->quotas;
    for (int i = 0; i < q->section_count; i++)
        if (*fresh.id && q->sections[i].is_group == fresh.is_group &&
            strcmp(q->sections[i].id, fresh.id) == 0)
            config_lines_reject(&r->lines, "this %s has a section already",
                                fresh.is_group ? "group" : "user");
    quota_section *grown = reallocarray(q->sections, (size_t)q->section_count + 1, sizeof fresh);
    if (!grown) {
        config_lines_reject(&r->lines, "out of memory");
        return;
    }
    q->sections = grown;
    r->section = &grown[q->section_count++];
    *r->section = fresh;
    memset(r->given_on_line, 0, sizeof r->given_on_line);
}

static char *next_line(char *into, int capacity, void *context)
{
    reading *r = context;
    const char *line = config_lines_next(&r->lines);
    if (line && snprintf(into, (size_t)capacity, "%s", line) >= capacity)
        config_lines_reject(&r->lines, "a setting has at most %d bytes", capacity - 1);
    else if (line && *line == '[')
        begin_section(r, line);
    return line && r->lines.error->code == STATUS_OK ? into : NULL;
}

/* Removes the quotes around a value, and makes a relative path count from the file's folder. */
static void complete(const reading *r, const setting *known, const char *value, char out[PATH_MAX])
{
    int length = (int)strlen(value);
    if (length >= 2 && strchr("\"'", *value) && value[length - 1] == *value) {
        value++;
        length -= 2;
    }
    const char *file = r->lines.path, *slash = strrchr(file, '/');
    const bool is_relative = known->is_path && length > 0 && *value != '/' && !strstr(value, "://");
    snprintf(out, PATH_MAX, "%.*s%.*s", is_relative && slash ? (int)(slash + 1 - file) : 0, file,
             length, value);
}

static void apply(reading *r, int index, const char *value)
{
    const setting *known = &r->known[index];
    if (r->section && !known->is_for_user) {
        config_lines_reject(
            &r->lines,
            "%s cannot be set for one user; a section takes weight and the user-... keys",
            known->key);
        return;
    }
    if (r->given_on_line[index] && !known->may_repeat)
        config_lines_reject(&r->lines, "%s is also set on line %d", known->key,
                            r->given_on_line[index]);
    r->given_on_line[index] = r->lines.number;
    char text[PATH_MAX];
    complete(r, known, value, text);
    char *into =
        r->section ? (char *)&r->section->terms + (known->offset - offsetof(settings, quotas.user))
                   : (char *)r->settings + known->offset;
    const char *expected = known->parse(text, into);
    if (expected)
        config_lines_reject(&r->lines, "%s is \"%s\", must be %s", known->key, text, expected);
}

static int take_setting(void *context, const char *section, const char *key, const char *value)
{
    reading *r = context;
    (void)section;
    int index = 0;
    while (index < r->known_count && strcmp(r->known[index].key, key) != 0)
        index++;
    if (index < r->known_count)
        apply(r, index, value);
    else
        config_lines_reject(
            &r->lines,
            "unknown key \"%s\"; the keys are gpublasd's flags, without the dashes in front", key);
    return r->lines.error->code == STATUS_OK;
}

status config_file_read(settings *s, failure *error)
{
    reading r = {.settings = s};
    r.known_count = settings_list(r.known);
    config_lines_open(&r.lines, s->config_file, error);
    const int bad_line = ini_parse_stream(next_line, &r, take_setting, &r);
    if (bad_line != 0 && (error->code == STATUS_OK || bad_line < r.lines.number)) {
        error->code = STATUS_OK;
        r.lines.number = bad_line;
        config_lines_reject(&r.lines, "a line must be `key = value`, `[user NAME]` or a comment");
    }
    return config_lines_close(&r.lines);
}
