#include "client/formats/loaded_file.h"

#include "client/formats/file_names.h"
#include "client/formats/modules.h"
#include "client/formats/raw.h"
#include "client/formats/unicode.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A compressed file can be made to hold itself. */
enum { MOST_DECODINGS = 4 };

static void unmap(loaded_file *f)
{
    if (f->mapping.start)
        munmap((char *)f->mapping.start, (size_t)max64((int64_t)span_bytes(f->mapping), 1));
    f->mapping = (span){NULL, NULL};
}

static void take_buffer(loaded_file *f, byte_buffer *from)
{
    unmap(f);
    f->source.content = span_of("");
    f->source.path = NULL;
    f->is_decoded = true;
    if (from->room.start) {
        const char *start = storage_take(&from->room, from->used);
        f->source.content = f->mapping = (span){start, start + from->used};
    }
}

static bool read_stream(int fd, loaded_file *f)
{
    byte_buffer all = {0};
    while (storage_reserve(&all.room, all.used + 1)) {
        const ssize_t got =
            read(fd, all.room.start + all.used, (size_t)(all.room.bytes - all.used));
        if (got == 0) {
            take_buffer(f, &all);
            return true;
        }
        if (got < 0 && errno != EINTR)
            break;
        all.used += max64(got, 0);
    }
    storage_free(&all.room);
    return false;
}

static bool read_content(int fd, loaded_file *f)
{
    struct stat file;
    if (fstat(fd, &file) != 0)
        return false;
    if (!S_ISREG(file.st_mode) || file.st_size == 0 || lseek(fd, 0, SEEK_CUR) != 0)
        return read_stream(fd, f);
    const char *start = mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (start == MAP_FAILED)
        return false;
    f->source.content = f->mapping = (span){start, start + file.st_size};
    f->source.path = strcmp(f->path, "-") != 0 && file.st_nlink > 0 ? f->path : NULL;
    return true;
}

static bool may_exist(const char *word, size_t length)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s", (int)length, word);
    return length < sizeof path && (strcmp(path, "-") == 0 || access(path, F_OK) == 0 ||
                                    (errno != ENOENT && errno != ENAMETOOLONG));
}

/* A NAME may have colons of its own, as TensorFlow's kernel:0 does. */
size_t loaded_file_path_length(const char *word)
{
    const size_t whole = strlen(word);
    if (!strchr(word, ':'))
        return whole;
    for (size_t length = whole; length > 0; length--)
        if ((length == whole || word[length] == ':') && may_exist(word, length))
            return length;
    return whole;
}

status loaded_file_open(loaded_file *f, const char *word)
{
    const size_t length = loaded_file_path_length(word);
    f->source.name = strcmp(word, "-") == 0 ? "standard input" : word;
    f->variable = word[length] ? word + length + 1 : NULL;
    if (length >= sizeof f->path)
        return source_fail(&f->source, 0, "%s", strerror(ENAMETOOLONG));
    snprintf(f->path, sizeof f->path, "%.*s", (int)length, word);
    memcpy(f->file_name, f->path, sizeof f->path);
    const int fd =
        strcmp(f->path, "-") == 0 ? dup(STDIN_FILENO) : open(f->path, O_RDONLY | O_CLOEXEC);
    const bool is_loaded = fd >= 0 && read_content(fd, f);
    const int cause = errno;
    if (fd >= 0)
        close(fd);
    return is_loaded ? STATUS_OK
                     : fail(f->source.error, STATUS_SYSTEM, "cannot read %s: %s", f->source.name,
                            strerror(cause));
}

static status decompress(const source *s, byte_buffer *out)
{
    const format_module *module = module_load(MODULE_ARCHIVE, s->name, s->error);
    return module ? module->decompress(s, out) : s->error->code;
}

static status decode_once(loaded_file *f, const file_flags *flags)
{
    const source *s = &f->source;
    const span name = span_of(f->file_name);
    byte_buffer decoded = {0};
    const status result =
        f->kind == KIND_UNICODE ? unicode_convert(s, &decoded) : decompress(s, &decoded);
    if (result != STATUS_OK) {
        storage_free(&decoded.room);
        /* Bare data may start with a compressor's magic number by chance. */
        f->kind = KIND_RAW;
        return !file_name_promise(name) && raw_flags_fit(flags, s->content) ? STATUS_OK : result;
    }
    if (f->kind == KIND_COMPRESSED)
        f->file_name[span_bytes(file_name_uncompressed(name))] = '\0';
    take_buffer(f, &decoded);
    return recognise(s, span_of(f->file_name), flags, &f->kind);
}

status loaded_file_decode(loaded_file *f, const file_flags *flags)
{
    f->kind = KIND_TABLE;
    if (f->is_sheet)
        return STATUS_OK;
    status result = recognise(&f->source, span_of(f->file_name), flags, &f->kind);
    for (int i = 0; result == STATUS_OK && (f->kind == KIND_COMPRESSED || f->kind == KIND_UNICODE);
         i++)
        result =
            i < MOST_DECODINGS
                ? decode_once(f, flags)
                : source_fail(&f->source, 0, "it is compressed more than %d times", MOST_DECODINGS);
    return result;
}

void loaded_file_enter(loaded_file *f, const char *name, inner_file *inner)
{
    if (inner->buffer.room.start)
        take_buffer(f, &inner->buffer);
    else
        f->source.content = inner->content;
    f->source.path = NULL;
    f->is_sheet = inner->is_sheet;
    snprintf(f->file_name, sizeof f->file_name, "%s", name);
}

void loaded_file_release(loaded_file *f, matrix *m)
{
    if (m && !m->mapping && f->mapping.start) {
        m->is_in_file = !f->is_decoded;
        m->mapping = (char *)f->mapping.start;
        m->mapping_bytes = max64((int64_t)span_bytes(f->mapping), 1);
        f->mapping.start = NULL;
    }
    unmap(f);
}
