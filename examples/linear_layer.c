/* Trains Y = X W + 1 b^T by gradient descent, all on the device. Only the loss comes back. */
#include "example.h"

enum { SAMPLES = 4096, INPUTS = 64, OUTPUTS = 10, BATCH = 256, EPOCHS = 12 };

#define COL GPUBLAS_COL_MAJOR
#define PLAIN GPUBLAS_NO_TRANS

/* Column-major floats on the device. */
typedef struct {
    float *x, *y, *w, *b, *ones, *error, *norms;
} layer;

static float *upload(gpublas_handle h, const double *row_major, int rows, int cols)
{
    float *m = on_device(h, NULL, sizeof(float) * (size_t)rows * (size_t)cols);
    must(gpublas_convert(h, rows, cols, GPUBLAS_F64, GPUBLAS_ROW_MAJOR, row_major, cols,
                         GPUBLAS_F32, COL, m, rows));
    return m;
}

/* Data that a linear layer can fit exactly. */
static layer set_up(gpublas_handle h)
{
    double(*x)[INPUTS] = (void *)random_doubles((int64_t)SAMPLES * INPUTS);
    double(*truth)[OUTPUTS] = (void *)random_doubles((int64_t)(INPUTS + 1) * OUTPUTS);
    static double y[SAMPLES][OUTPUTS];
    for (int s = 0; s < SAMPLES; s++)
        for (int o = 0; o < OUTPUTS; o++)
            for (int i = 0; i <= INPUTS; i++)
                y[s][o] += (i < INPUTS ? x[s][i] : 1) * truth[i][o];
    const layer l = {.x = upload(h, x[0], SAMPLES, INPUTS),
                     .y = upload(h, y[0], SAMPLES, OUTPUTS),
                     .w = on_device(h, NULL, sizeof(float[OUTPUTS][INPUTS])),
                     .b = on_device(h, NULL, sizeof(float[OUTPUTS])),
                     .ones = on_device(h, NULL, sizeof(float[BATCH])),
                     .error = on_device(h, NULL, sizeof(float[OUTPUTS][BATCH])),
                     .norms = on_device(h, NULL, sizeof(float[SAMPLES / BATCH]))};
    must(gpublas_sfill_normal(h, COL, INPUTS, OUTPUTS, 42, 0, 0.1F, l.w, INPUTS));
    must(gpublas_sfill(h, COL, BATCH, 1, 1, l.ones, BATCH));
    free(x);
    free(truth);
    return l;
}

/* A mini-batch is a view: some rows of X and Y, with their leading dimension unchanged. */
static void step(gpublas_handle q, const layer *l, ptrdiff_t batch)
{
    const float *x = l->x + batch * BATCH, *y = l->y + batch * BATCH;
    const float rate = -0.8F / BATCH;

    /* E = X W + 1 b^T - Y */
    must(gpublas_sgeam(q, COL, PLAIN, PLAIN, BATCH, OUTPUTS, -1, y, SAMPLES, 0, NULL, BATCH,
                       l->error, BATCH));
    must(gpublas_sgemm(q, COL, PLAIN, PLAIN, BATCH, OUTPUTS, INPUTS, 1, x, SAMPLES, l->w, INPUTS, 1,
                       l->error, BATCH));
    must(gpublas_sger(q, COL, BATCH, OUTPUTS, 1, l->ones, 1, l->b, 1, l->error, BATCH));
    must(gpublas_snrm2(q, (int64_t)BATCH * OUTPUTS, l->error, 1, l->norms + batch));

    /* W += rate X^T E, and b += rate E^T 1, the sums of E's columns. */
    must(gpublas_sgemm(q, COL, GPUBLAS_TRANS, PLAIN, INPUTS, OUTPUTS, BATCH, rate, x, SAMPLES,
                       l->error, BATCH, 1, l->w, INPUTS));
    must(gpublas_sgemv(q, COL, GPUBLAS_TRANS, BATCH, OUTPUTS, rate, l->error, BATCH, l->ones, 1, 1,
                       l->b, 1));
}

int main(void)
{
    gpublas_handle h;
    must(gpublas_connect(NULL, &h));
    const layer l = set_up(h);
    float loss = 0;
    for (int epoch = 1; epoch <= EPOCHS; epoch++) {
        for (int batch = 0; batch < SAMPLES / BATCH; batch++)
            step(gpublas_async(h), &l, batch);
        must(gpublas_sdot(h, SAMPLES / BATCH, l.norms, 1, l.norms, 1, &loss));
        loss /= SAMPLES * OUTPUTS;
        printf("epoch %2d: mean squared error %.2e\n", epoch, loss);
    }
    must(gpublas_close(h));
    return verdict("final loss", loss, 1e-8);
}
