#include "client/formats/modules.h"

#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static const struct {
    const char *file, *libraries, *packages;
} modules[] = {
    [MODULE_ARCHIVE] = {"format-archive.so", "libarchive, Expat and zlib",
                        "libarchive-dev, libexpat1-dev and zlib1g-dev"},
    [MODULE_HDF5] = {"format-hdf5.so", "libhdf5", "libhdf5-dev"},
    [MODULE_MATLAB] = {"format-matlab.so", "matio", "libmatio-dev and zlib1g-dev"},
};

const format_module *module_load(module_id id, const char *file_name, failure *error)
{
    char program[PATH_MAX], path[PATH_MAX + 64];
    if (!realpath("/proc/self/exe", program)) {
        failure_set(error, STATUS_SYSTEM, "", "cannot find this program's folder: %s",
                    strerror(errno));
        return NULL;
    }
    snprintf(path, sizeof path, "%s/../lib/gpublas/%s", dirname(program), modules[id].file);
    if (access(path, F_OK) != 0) {
        failure_set(
            error, STATUS_UNSUPPORTED, "",
            "%s needs %s, and this gpublas was built without that; install %s, and build it "
            "again",
            file_name, modules[id].libraries, modules[id].packages);
        return NULL;
    }
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    const format_module *module = library ? dlsym(library, "gpublas_format_module") : NULL;
    if (module && strcmp(module->release, GPUBLAS_RELEASE) == 0)
        return module;
    failure_set(error, STATUS_UNSUPPORTED, "", "%s needs %s, which could not be loaded: %s",
                file_name, modules[id].libraries,
                module ? "the module is from another release of gpublas" : dlerror());
    return NULL;
}
