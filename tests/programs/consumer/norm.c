/* A user's program, in what C99 and C++ have in common. */
#include <gpublas.h>
#include <stdio.h>

int main(void)
{
    gpublas_handle h;
    double x[] = {3, 4}, norm = 0;
    if (gpublas_connect(NULL, &h) != GPUBLAS_OK || gpublas_dnrm2(h, 2, x, 1, &norm) != GPUBLAS_OK)
        return 3;
    printf("norm %g\n", norm);
    return gpublas_close(h);
}
