#include "tests/support/model.h"

#include "protocol/philox.h"
#include "tests/support/check.h"

/* A 16-bit float's bits are those of a float, shifted, once f16's exponent is rebased. */
number number_load(const char *from, element_type type)
{
    number out = {{0}};
    if (type_bytes(type) == 2) {
        uint16_t bits;
        memcpy(&bits, from, sizeof bits);
        const uint32_t wide = (uint32_t)(bits & 0x7fff) << (type == TYPE_F16 ? 13 : 16);
        out.part[0] = scalar_load(&wide, TYPE_F32).re * (type == TYPE_F16 ? 0x1p112 : 1) *
                      (bits >> 15 ? -1 : 1);
        return out;
    }
    const element_type real = type == TYPE_TF32 ? TYPE_F32 : type_real(type);
    for (int i = 0; i < type_parts(type); i++)
        out.part[i] = scalar_load(from + i * type_bytes(real), real).re;
    return out;
}

void number_store(char *to, element_type type, number value)
{
    if (type_bytes(type) == 2) {
        uint32_t wide;
        scalar_store(&wide, TYPE_F32,
                     (scalar){fabs(value.part[0]) * (type == TYPE_F16 ? 0x1p-112 : 1), 0});
        const uint16_t bits =
            (uint16_t)(wide >> (type == TYPE_F16 ? 13 : 16) | (value.part[0] < 0) << 15);
        memcpy(to, &bits, sizeof bits);
        return;
    }
    const element_type real = type == TYPE_TF32 ? TYPE_F32 : type_real(type);
    for (int i = 0; i < type_parts(type); i++)
        scalar_store(to + i * type_bytes(real), real, (scalar){value.part[i], 0});
}

static number plus(number a, number b)
{
    for (int i = 0; i < 4; i++)
        a.part[i] += b.part[i];
    return a;
}

/* Hamilton's rule, on as many parts as there are: unit i times unit j is +- unit i xor j. */
static number times(number a, number b, int parts)
{
    static const int sign[4][4] = {{1, 1, 1, 1}, {1, -1, 1, -1}, {1, -1, -1, 1}, {1, 1, -1, -1}};
    number out = {{0}};
    for (int i = 0; i < parts; i++)
        for (int j = 0; j < parts; j++)
            out.part[i ^ j] += sign[i][j] * a.part[i] * b.part[j];
    return out;
}

/* One element of a call's output. */
typedef struct {
    const call *call;
    int64_t plane, i, j;
    int output, parts;
    number *rows, *cols; /* of a product's op(A) and op(B), each k long */
} position;

static char *address(position at, int index, int64_t i, int64_t j)
{
    const call *c = at.call;
    const operand *o = &c->operands[index];
    const bool row_major =
        c->params[c->family == FAMILY_CONVERT && index == 1 ? PARAM_LAYOUT_B : PARAM_LAYOUT] ==
        LAYOUT_ROW;
    return o->pointer +
           (at.plane * o->batch_stride + (row_major ? i * o->stride + j : i + j * o->stride)) *
               type_bytes(call_array_type(c, index));
}

static number get(position at, int index, int64_t i, int64_t j)
{
    const int64_t trans =
        index == at.output ? 0 : at.call->params[index == 0 ? PARAM_TRANS_A : PARAM_TRANS_B];
    number value =
        number_load(trans > TRANS_NONE ? address(at, index, j, i) : address(at, index, i, j),
                    call_array_type(at.call, index));
    for (int part = 1; part < 4 && trans == TRANS_CONJ; part++)
        value.part[part] = -value.part[part];
    return value;
}

static char *vector_address(const call *c, int index, int64_t length, int64_t i)
{
    const int64_t inc = c->operands[index].stride;
    return c->operands[index].pointer +
           (inc < 0 ? (length - 1 - i) * -inc : i * inc) * type_bytes(c->type);
}

/* A factor of 0 drops the value, whatever it is. */
static number scaled(position at, int which, number value)
{
    const scalar s = at.call->scalars[which];
    return scalar_is(s, 0)   ? (number){{0}}
           : scalar_is(s, 1) ? value
                             : times((number){{s.re, s.im}}, value, at.parts);
}

static number random_number(position at)
{
    uint32_t words[4];
    const call *c = at.call;
    philox((uint64_t)c->params[PARAM_SEED], (uint64_t)at.i, (uint64_t)at.j, words);
    const double u = unit_interval(words), v = unit_interval(words + 2);
    const double first = c->scalars[0].re, second = c->scalars[1].re;
    if (c->family == FAMILY_UNIFORM)
        return (number){{first + (second - first) * u, first + (second - first) * v}};
    const double radius = second * sqrt(-2 * log(1 - u));
    return (number){{first + radius * cos(2 * M_PI * v), first + radius * sin(2 * M_PI * v)}};
}

/* Decoding costs far more than multiplying, so each element of a product's factors is read once. */
static void load_factors(position at, int64_t m, int64_t n, int64_t k)
{
    for (int64_t l = 0; l < k && m > 0 && n > 0; l++) {
        for (int64_t i = 0; i < m; i++)
            at.rows[i * k + l] = get(at, 0, i, l);
        for (int64_t j = 0; j < n; j++)
            at.cols[j * k + l] = get(at, 1, l, j);
    }
}

static number value_at(position at)
{
    const call *c = at.call;
    const int64_t i = at.i, j = at.j;
    const bool left = c->params[PARAM_SIDE] == SIDE_LEFT;
    number sum = {{0}};
    switch (c->family) {
    case FAMILY_GEAM:
        return plus(scaled(at, SCALAR_ALPHA, get(at, 0, i, j)),
                    scaled(at, SCALAR_BETA, get(at, 1, i, j)));
    case FAMILY_DGMM:
        return times(
            get(at, 0, i, j),
            number_load(vector_address(c, 1, c->params[left ? PARAM_M : PARAM_N], left ? i : j),
                        c->type),
            at.parts);
    case FAMILY_HADAMARD:
        return scaled(at, SCALAR_ALPHA, times(get(at, 0, i, j), get(at, 1, i, j), at.parts));
    case FAMILY_CONVERT:
        return get(at, 0, i, j);
    case FAMILY_FILL:
        return (number){{c->scalars[0].re, c->scalars[0].im}};
    case FAMILY_UNIFORM:
    case FAMILY_NORMAL:
        return random_number(at);
    default:
        for (int64_t l = 0, k = c->params[PARAM_K]; l < k; l++)
            sum = plus(sum, times(at.rows[i * k + l], at.cols[j * k + l], at.parts));
        return plus(scaled(at, SCALAR_ALPHA, sum), scaled(at, SCALAR_BETA, get(at, 2, i, j)));
    }
}

static void run_matrices(position at)
{
    const call *c = at.call;
    const int64_t *p = c->params;
    const int64_t planes = c->family == FAMILY_GEMM_BATCHED ? p[PARAM_BATCH] : 1;
    const int64_t m = p[c->family == FAMILY_GEMMT ? PARAM_N : PARAM_M], n = p[PARAM_N];
    const bool is_product = c->family < FAMILY_GEAM; /* the rest go element by element */
    const int64_t k = is_product ? p[PARAM_K] : 0;
    at.rows = must_calloc(m * k, sizeof(number));
    at.cols = must_calloc(n * k, sizeof(number));
    for (at.plane = 0; at.plane < planes; at.plane++) {
        load_factors(at, m, n, k);
        for (at.j = 0; at.j < n; at.j++)
            for (at.i = 0; at.i < m; at.i++)
                if (p[PARAM_UPLO] != (at.i > at.j ? UPLO_UPPER : at.i < at.j ? UPLO_LOWER : -1))
                    number_store(address(at, at.output, at.i, at.j), call_array_type(c, at.output),
                                 value_at(at));
    }
    free(at.rows);
    free(at.cols);
}

static void run_iamin(const call *c)
{
    int64_t best = 0;
    double least = 0;
    for (int64_t i = 0; i < c->params[PARAM_N] && c->operands[0].stride > 0; i++) {
        const number x = number_load(vector_address(c, 0, c->params[PARAM_N], i), c->type);
        if (i == 0 || fabs(x.part[0]) + fabs(x.part[1]) < least) {
            best = i;
            least = fabs(x.part[0]) + fabs(x.part[1]);
        }
    }
    memcpy(c->operands[1].pointer, &best, sizeof best);
}

void model_run(const call *c)
{
    const int output = family_operand_count(call_family(c)) - 1;
    const position at = {
        .call = c, .output = output, .parts = type_parts(call_array_type(c, output))};
    const operand *first = &c->operands[0], *second = &c->operands[1];
    const int64_t n = c->params[PARAM_N];
    if (c->family == FAMILY_MEMCPY) {
        memcpy(first->pointer, second->pointer, (size_t)n);
    } else if (c->family == FAMILY_MEMCPY_2D) {
        for (int64_t i = 0; i < n; i++)
            memcpy(first->pointer + i * first->stride, second->pointer + i * second->stride,
                   (size_t)c->params[PARAM_M]);
    } else if (c->family == FAMILY_AXPBY) {
        for (int64_t i = 0; i < n; i++) {
            char *y = vector_address(c, 1, n, i);
            number_store(
                y, c->type,
                plus(scaled(at, SCALAR_ALPHA, number_load(vector_address(c, 0, n, i), c->type)),
                     scaled(at, SCALAR_BETA, number_load(y, c->type))));
        }
    } else if (c->family == FAMILY_IAMIN) {
        run_iamin(c);
    } else {
        run_matrices(at);
    }
}
