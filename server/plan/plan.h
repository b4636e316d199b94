/* A plan: the uploads, primitives and downloads that solve a problem within a memory budget.
 *
 * Steps stand in three queues, each of which runs in order. A step's dependencies are therefore
 * just three counts. Steps are made on demand, so a plan's size does not depend on their number.
 *
 * Pure: a plan knows offsets, never addresses, and the same inputs give the same steps. */
#ifndef SERVER_PLAN_PLAN_H
#define SERVER_PLAN_PLAN_H

#include "server/plan/lower.h"

typedef enum { QUEUE_UP, QUEUE_RUN, QUEUE_DOWN, QUEUE_COUNT } queue_id;

enum {
    PLAN_WINDOW = 32, /* how many steps may wait in each queue */

    /* Every product and every streaming problem has a plan that fits in this much. */
    MIN_BUDGET_BYTES = 4096,
    MAX_STEPS_PER_EXTENSION = 6, /* how many steps `extend` may add to any one queue */
    MAX_TILE_BUFFERS = 4,
    IN_WORKSPACE = -1,

    /* A wave is the work that a GPU does at once, in squares of `panel_edge`. */
    SQUARES_A_WAVE = 32,
};

/* A place in device memory, counted from the start of the call's workspace or of a resident
 * operand. */
typedef struct {
    int operand;
    int64_t offset_bytes;
    int64_t ld;
} place;

/* A unit is a part of an output that a client can keep if it loses the daemon in mid-download,
 * because the rest can be computed without it. This says how a download divides into units. */
typedef enum {
    /* Each piece is a unit, however the download is cut. It is cut between columns if it can be. */
    UNITS_ARE_PIECES,
    UNITS_ARE_ROWS,
    UNITS_JOIN_NEXT, /* this download and the next make one unit */
} download_units;

typedef struct {
    int64_t after[QUEUE_COUNT]; /* this many steps of each queue must have finished on the device */
    union {
        struct {
            int operand;
            rect part; /* of the operand's region */
            place place;
            download_units units;
        } move;
        struct {
            primitive primitive; /* without its arrays */
            place places[PRIMITIVE_ARRAYS];
        } run;
    };
} step;

typedef struct {
    int64_t budget_bytes;
    int64_t panel_bytes;       /* the least transfer that is worth a step of its own */
    int64_t panel_edge;        /* products with fewer rows or columns than this run badly */
    int64_t max_launch_flops;  /* the most work for one primitive, which may yet be sliced */
    int64_t max_untiled_flops; /* the same, for the primitives of an untiled plan */
    int64_t unit_bytes;        /* no download that joins another is larger */
    double copy_bytes_per_us, flops_per_us; /* the device's rates, in this precision */
} plan_limits;

typedef struct {
    extent extent;
    bool resident; /* in device memory, and aligned to its element's size */
} plan_operand;

/* Where a part of an operand is on the device. */
typedef struct {
    place origin;
    rect held;
} tile;

/* The workspace buffers that one view's tiles use in turn. A resident view that is used in place
 * has none. */
typedef struct {
    int count, current;
    int64_t offset_bytes, buffer_bytes;
    int64_t free_after[MAX_TILE_BUFFERS][QUEUE_COUNT];
    tile tile;

    /* Two views of one input, as in A times its transpose, share a tile whenever both need the same
     * part. */
    int alias;            /* the earlier view of the same input, or NO_OPERAND */
    bool is_aliased;      /* a later view has this one as its alias */
    bool uses_alias_tile; /* its current tile is its alias's */
    int64_t sent[2]; /* A shared tile has been sent the rows, and the columns, before these two. */
} tile_buffers;

typedef struct {
    int64_t block[3];  /* rows, columns and depth of a full block */
    int64_t corner[3]; /* where the current block starts */
    int64_t panels[2], panels_done[2];
    rect inputs[2];
    bool fresh[MAX_VIEWS]; /* this input's block is new, and must be uploaded or prepared */
    int64_t scratch_offset_bytes;
} product_state;

typedef struct {
    int64_t first_width, width; /* of C's first columns, and of each later panel */
    int64_t a_done, done;       /* the stored columns of A that are up, and the columns of C */
    bool cuts_first_columns, has_a;
} column_state;

typedef struct {
    int64_t slab, panel, chunk; /* full sizes: right-hand sides, and columns and rows of A */
    bool keeps_a;               /* all of A is on the device once the first slab is done */
    int64_t slab_start, panels_done, parts_done;
} triangular_state;

typedef struct {
    int64_t chunk_elements;
    rect chunk;
} streaming_state;

typedef struct {
    int64_t start, length;
} slice_state;

typedef struct {
    int64_t block[VIEW_AXES], corner[VIEW_AXES];
} block_state;

typedef struct plan {
    problem problem;
    plan_operand operands[MAX_OPERANDS];
    plan_limits limits;
    int64_t workspace_bytes;

    int64_t plane; /* the matrix of a batch that a product is working on */
    tile_buffers buffers[MAX_VIEWS];
    column_state columns;
    union {
        product_state product;
        triangular_state triangular;
        streaming_state streaming;
        slice_state slices;
        block_state blocks;
    };

    /* This adds a few more steps. It is set to NULL once it has said that there are no more. */
    bool (*extend)(struct plan *p);
    int64_t fence[QUEUE_COUNT]; /* what every further step waits for */
    int64_t made[QUEUE_COUNT], taken[QUEUE_COUNT];
    step steps[QUEUE_COUNT][PLAN_WINDOW];
} plan;

/* Gives the queue's next step. It gives NULL if the queue has none left, or has none until the
 * other queues have moved on. */
const step *plan_peek(plan *p, queue_id queue);
void plan_take(plan *p, queue_id queue);
bool plan_is_finished(const plan *p);

#endif
