/* A stored m x n quaternion matrix is also a real 4m x n one.
 *
 * The direct method expands each element of A to the 4 x 4 real matrix that multiplies by it. Its
 * 16 real products are then a single gemm, 4m x n x 4k, on B and C as they lie.
 *
 * The other splits A and B into 8 real planes each, multiplies those as one batch, and combines the
 * 8 products into C. */
#include "server/plan/quaternion.h"

enum { A, B, C, PLANES = 8 };

/* A real matrix in the workspace that stands for a block: each element takes rows_each x cols_each
 * reals in each plane. */
typedef struct {
    int64_t rows_each, cols_each, planes;
    int64_t offset_bytes, ld, plane_stride;
} scratch;

static bool is_direct(const plan *p)
{
    return p->problem.quaternion_method == METHOD_DIRECT;
}

static scratch shape_of(const plan *p, int array)
{
    if (!is_direct(p))
        return (scratch){1, 1, .planes = PLANES};
    const bool b_must_turn = array == B && p->problem.whole.trans_b != TRANS_NONE;
    return (scratch){4, array == A ? 4 : 1, .planes = array == A || b_must_turn};
}

/* With `array` past C, only the offset means anything: it is the end of them all. */
static scratch scratch_of(const plan *p, int array)
{
    const int64_t real_bytes = type_bytes(p->problem.whole.type);
    scratch s = {0};
    for (int each = A; each <= array; each++) {
        const int64_t offset_bytes =
            s.offset_bytes +
            round_up(s.planes * s.plane_stride * real_bytes, WORKSPACE_ALIGNMENT_BYTES);
        s = shape_of(p, each);
        s.offset_bytes = offset_bytes;
        s.ld = builder_aligned_ld(s.rows_each * p->product.block[each == B ? 2 : 0], real_bytes);
        s.plane_stride = s.ld * s.cols_each * p->product.block[each == A ? 2 : 1];
    }
    return s;
}

int64_t quaternion_scratch_bytes(const plan *p)
{
    return scratch_of(p, C + 1).offset_bytes;
}

int64_t quaternion_reals_each(const plan *p)
{
    return is_direct(p) ? 4 : PLANES;
}

/* Makes array `slot` of a step the real matrix that stands for this part of the view. */
static void use_real(const plan *p, step *s, int slot, int array, rect part)
{
    const scratch real = scratch_of(p, array);
    const int64_t row = part.row - p->product.corner[array == B ? 2 : 0];
    const int64_t col = part.col - p->product.corner[array == A ? 2 : 1];
    place where = {IN_WORKSPACE,
                   p->product.scratch_offset_bytes + real.offset_bytes +
                       (row * real.rows_each + col * real.cols_each * real.ld) *
                           type_bytes(p->problem.whole.type),
                   real.ld};
    if (real.planes == 0) {
        where = builder_place(p, array, part);
        where.ld *= 4;
    }
    s->run.places[slot] = where;
    s->run.primitive.strides[slot] = where.ld;
    s->run.primitive.batch_strides[slot] = real.plane_stride;
}

static void use_quaternions(const plan *p, step *s, int slot, int array, rect part)
{
    s->run.places[slot] = builder_place(p, array, part);
    s->run.primitive.strides[slot] = s->run.places[slot].ld;
}

void quaternion_prepare(plan *p, int array, rect panel)
{
    if (shape_of(p, array).planes == 0)
        return;
    const primitive *whole = &p->problem.whole;
    step *s = builder_add_step(p, QUEUE_RUN);
    s->run.primitive =
        (primitive){.op = !is_direct(p) ? OP_QUATERNION_SPLIT
                          : array == A  ? OP_QUATERNION_EXPAND
                                        : OP_QUATERNION_COPY,
                    .type = whole->type,
                    .trans_a = array == A ? whole->trans_a : whole->trans_b,
                    .side = (array == A) == (whole->side == SIDE_LEFT) ? SIDE_LEFT : SIDE_RIGHT,
                    .m = panel.rows,
                    .n = panel.cols};
    use_quaternions(p, s, 0, array, panel);
    use_real(p, s, 2, array, panel);
}

void quaternion_multiply(plan *p, const primitive *part, const rect parts[PRIMITIVE_ARRAYS])
{
    step *s = builder_add_step(p, QUEUE_RUN);
    primitive *real = &s->run.primitive;
    *real = *part;
    real->trans_a = real->trans_b = TRANS_NONE;
    for (int array = A; array <= C; array++)
        use_real(p, s, array, array, parts[array]);
    if (is_direct(p)) {
        real->m *= 4;
        real->k *= 4;
        return;
    }
    real->batch = PLANES;
    real->alpha = (scalar){1, 0};
    real->beta = (scalar){0, 0};

    s = builder_add_step(p, QUEUE_RUN);
    s->run.primitive = *part;
    s->run.primitive.op = OP_QUATERNION_COMBINE;
    use_real(p, s, 0, C, parts[C]);
    use_quaternions(p, s, 2, C, parts[C]);
}
