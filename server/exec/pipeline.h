/* Runs one call's plan, a bounded amount in each turn, without ever blocking. Only the executor may
 * call.
 *
 * A transfer is cut into pieces, and a long primitive into slices. Each of those is an op, which
 * goes through four stages:
 *
 *                  begun              launched        completed              retired
 *      upload      client fills slot  copy is queued  slot is free
 *      primitive                      it is queued    it has finished
 *      download    slot is taken      copy is queued  client drains slot     slot is free
 *
 * An op is queued on a stream only when all that it needs is there, so no stream waits for a client
 * or for another stream. Ops whose slots the client has dealt with overtake the others. A copy
 * thread that loses its core therefore holds up one slot, and not the whole call. */
#ifndef SERVER_EXEC_PIPELINE_H
#define SERVER_EXEC_PIPELINE_H

#include "server/exec/solve_task.h"
#include "server/exec/staging.h"
#include "server/plan/slice.h"

typedef enum {
    ROUTE_DIRECT, /* The operand is shared or resident, so the back end can reach it. */
    ROUTE_INLINE,
    ROUTE_STAGED,
} operand_route;

/* Where one of the call's operands is, and how its elements get to and from the device. */
typedef struct {
    operand_route route;
    region region;   /* its layout at `from` and `to` */
    char *from, *to; /* where it is read, and where it is written */
    int staged_as;   /* its number in orders to the client */
} operand_binding;

typedef struct {
    const operand_binding *binding; /* NULL for a primitive */
    rect part;
    char *on_device;
    int64_t pitch_bytes;
    int slot;      /* a staging slot, or a bounce buffer */
    char *scratch; /* the primitive's own scratch, if its stream's is too small */
    int64_t scratch_bytes;
    int64_t step;

    /* The stream links this, so an op may be moved only before its launch and after it
     * completes. */
    pending_op pending_op;
    bool joins_next;
    bool writes_output; /* the copy goes straight into one of the client's arrays */
} pipeline_op;

/* The ops of one of the plan's queues. Each count says how many have passed that stage. */
typedef struct {
    stream *stream;
    rect piece; /* the last piece of the current step that was begun */
    int64_t begun, launched, completed, retired;
    int slots_held;
    bool wants_slot;
} op_queue;

typedef struct {
    device *device;
    user_clock *owner;
    usage *usage;
    float estimate_us; /* A short call is charged this estimate, with its first primitive. */
    staging *staging;
    solve_task *solve; /* For LAPACK, this runs the one step of QUEUE_RUN, which has no stream. */

    /* This points to the job's failure, which is set if the back end rejects a step. */
    failure *error;
    char *workspace;

    /* The workspace ends with this much scratch for emulated products, whose sizes are at most
     * `emulated_size`. It is 0 if the call is native. */
    int64_t emulation_bytes, emulated_size;
    int64_t piece_bytes; /* the size of a staged operand's pieces */
    operand_binding bindings[MAX_OPERANDS];
    op_queue queues[QUEUE_COUNT];
    slice_position slice; /* the last slice of QUEUE_RUN's current step that was begun */
    bool cancelled;
    bool has_written; /* a step may have changed an output that the client can see */

    /* A step has failed, and the client must finish with its slots before the call ends. */
    bool awaits_client;
    pipeline_op ops[QUEUE_COUNT][MAX_SLOTS];
    plan plan;
} pipeline;

/* The caller must have set the plan, and the fields above `queues`. */
void pipeline_start(pipeline *pl, stream *const streams[QUEUE_COUNT]);

outcome pipeline_turn(pipeline *pl);

/* Stops queuing work. The pipeline is done once the device has finished what is already queued. */
void pipeline_cancel(pipeline *pl);

/* Whether every step has finished, and every output has been delivered. */
bool pipeline_has_succeeded(const pipeline *pl);

/* Whether all of its work is on the device's streams. */
bool pipeline_is_launched(const pipeline *pl);

#endif
