#include "server/config/reload.h"

#include <string.h>

static void read_settings(worker_task *task)
{
    reload *r = (reload *)task;
    r->result = command_line_load(r->command_line, &r->fresh, &r->error);
    uv_async_send(&r->done);
}

static void adopt(reload *r)
{
    if (memcmp(&r->fresh.fixed, &r->in_force->fixed, sizeof r->fresh.fixed) != 0)
        log_line(
            LEVEL_WARNING,
            "listen, metrics, metrics-per-user, backend, device and fp64 change only at a restart");
    r->fresh.fixed = r->in_force->fixed;
    if (!r->fresh.tls) { /* A listener may still need the old certificate. */
        r->fresh.tls = r->in_force->tls;
        r->in_force->tls = NULL;
    }
    settings_free(r->in_force);
    *r->in_force = r->fresh;
    settings_init(&r->fresh);
    log_set_level(r->in_force->log_level);
}

static void on_read(uv_async_t *handle)
{
    reload *r = handle->data;
    const bool is_good = r->result == STATUS_OK;
    if (is_good)
        adopt(r);
    settings_free(&r->fresh);
    r->is_reading = false;
    r->on_done(r);
    if (is_good)
        log_line(LEVEL_INFO, "reloaded the settings");
    else
        log_line(LEVEL_ERROR, "keeping the old settings: %s", r->error.message);
    if (r->is_wanted_again)
        reload_begin(r);
}

bool reload_open(reload *r, uv_loop_t *loop)
{
    r->done.data = r;
    return uv_async_init(loop, &r->done, on_read) == 0 && worker_start(&r->worker, "reload");
}

void reload_begin(reload *r)
{
    r->is_wanted_again = r->is_reading;
    if (!r->is_reading)
        worker_post(&r->worker, &r->task, read_settings);
    r->is_reading = true;
}

void reload_close(reload *r)
{
    worker_stop(&r->worker);
    settings_free(&r->fresh);
}
