/* The run command: a program with the drop-in BLAS preloaded. */
#include "client/candidates.h"
#include "client/cli/say.h"
#include "client/cli/work.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define DROP_IN "libgpublas-blas.so.1"

/* As in a shell. */
enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_BY_SIGNAL = 128 };

/* At the end, so that what the user has put there keeps its place. */
static status append_to(const char *variable, const char *joint, const char *item, failure *error)
{
    const char *old = getenv(variable);
    char *list;
    if (asprintf(&list, "%s%s%s", old ? old : "", old && *old ? joint : "", item) < 0)
        return fail(error, STATUS_NO_MEMORY, "out of memory");
    const bool is_set = setenv(variable, list, 1) == 0;
    free(list);
    return is_set ? STATUS_OK : fail(error, STATUS_NO_MEMORY, "out of memory");
}

/* The loader splits LD_PRELOAD at spaces and colons, and LD_LIBRARY_PATH only at colons. */
static status preload(failure *error)
{
    char path[PATH_MAX];
    if (installed_file("../lib/" DROP_IN, path, error) != STATUS_OK)
        return error->code;
    if (strpbrk(path, ":;$"))
        return fail(error, STATUS_UNSUPPORTED,
                    "cannot preload %s, as the loader takes no path with ':', ';' or '$'", path);
    if (!strchr(path, ' '))
        return append_to("LD_PRELOAD", ":", path, error);
    *strrchr(path, '/') = '\0';
    return append_to("LD_LIBRARY_PATH", ":", path, error) != STATUS_OK
               ? error->code
               : append_to("LD_PRELOAD", ":", DROP_IN, error);
}

/* The program may change its directory, so paths become absolute. */
static status pass_on(const char *addresses, failure *error)
{
    char *list = strdup(addresses), *rest = list;
    status result = list ? STATUS_OK : fail(error, STATUS_NO_MEMORY, "out of memory");
    unsetenv("GPUBLAS_SERVER");
    for (const char *address; result == STATUS_OK && (address = strsep(&rest, ","));) {
        char absolute[PATH_MAX];
        const bool is_relative = *address != '/' && realpath(address, absolute) &&
                                 !strchr(absolute, ',') &&
                                 address_check(absolute, error) == STATUS_OK;
        result = append_to("GPUBLAS_SERVER", ",", is_relative ? absolute : address, error);
    }
    free(list);
    return result;
}

/* A named daemon that does not answer may yet come back, and the drop-in then finds it. */
static status find_daemon(work *w)
{
    daemon_link *d = &w->daemon;
    const char *named = candidates_named(w->arguments.server);
    d->serves_others = true;
    const status result = daemon_connect(d, named, true, &w->error);
    if (result == STATUS_PERMISSION || result == STATUS_ARGUMENT)
        return result;
    if (result != STATUS_OK)
        say("%s; BLAS runs on the CPU meanwhile", w->error.message);
    else if (strcmp(d->info.backend, "cpu") == 0)
        say("the daemon is on the CPU, not on a GPU: %s", d->info.backend_note);
    gpublas_close(d->handle);
    d->handle = NULL;

    const char *address = d->private_pid > 0 ? d->socket : named;
    return address ? pass_on(address, &w->error) : STATUS_OK;
}

static _Noreturn void become(char *const *program)
{
    execvp(program[0], program);
    const int cause = errno;
    say("cannot run %s: %s", program[0], strerror(cause));
    _exit(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
}

/* Passes on the signals that are sent to this process. A terminal's reach the program anyway. */
static int wait_for(pid_t child, const sigset_t *signals)
{
    int outcome = 0;
    while (waitpid(child, &outcome, WNOHANG) == 0) {
        siginfo_t about;
        if (sigwaitinfo(signals, &about) > 0 && about.si_signo != SIGCHLD && about.si_code <= 0 &&
            about.si_pid != child)
            kill(child, about.si_signo);
    }
    return outcome;
}

static _Noreturn void end_as(int outcome)
{
    if (WIFSIGNALED(outcome)) {
        sigset_t none;
        sigemptyset(&none);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0}); /* the core that matters is the program's */
        signal(WTERMSIG(outcome), SIG_DFL);
        sigprocmask(SIG_SETMASK, &none, NULL);
        raise(WTERMSIG(outcome));
    }
    exit(WIFSIGNALED(outcome) ? EXIT_BY_SIGNAL + WTERMSIG(outcome) : WEXITSTATUS(outcome));
}

/* Somebody must stay to end the private daemon and remove its socket. */
static status supervise(work *w)
{
    static const int watched[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t signals, before;
    sigemptyset(&signals);
    for (int i = 0; i < COUNT_OF(watched); i++)
        sigaddset(&signals, watched[i]);
    sigprocmask(SIG_BLOCK, &signals, &before);
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, there is no status to wait for */
    const pid_t child = fork();
    if (child < 0)
        return fail(&w->error, STATUS_SYSTEM, "cannot fork: %s", strerror(errno));
    if (child == 0) {
        sigprocmask(SIG_SETMASK, &before, NULL);
        become(w->arguments.words);
    }
    const int outcome = wait_for(child, &signals);
    daemon_disconnect(&w->daemon);
    end_as(outcome);
}

status run_program(work *w)
{
    const char *name = basename(w->arguments.words[0]);
    if (strncmp(name, "mpirun", strlen("mpirun")) == 0 ||
        strncmp(name, "mpiexec", strlen("mpiexec")) == 0)
        say("this reaches only the ranks on this machine, and ScaLAPACK needs it on all; across "
            "machines, use %s gpublas-cli run -- PROGRAM",
            name);
    if (find_daemon(w) != STATUS_OK || preload(&w->error) != STATUS_OK)
        return w->error.code;
    if (w->daemon.private_pid > 0)
        return supervise(w);
    become(w->arguments.words);
}
