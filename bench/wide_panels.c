/* Preloaded, this gives ScaLAPACK panels of $PANEL_WIDTH, so that gpublas's peers have them too.
 * Built with SKIPS_ARITHMETIC, it also makes dgemm do nothing, which leaves the time of ScaLAPACK
 * and MPI. */
#include <stdlib.h>

__attribute__((visibility("default"))) int pilaenv_(void)
{
    const char *width = getenv("PANEL_WIDTH");
    return width ? (int)strtol(width, NULL, 10) : 32;
}

#ifdef SKIPS_ARITHMETIC
__attribute__((visibility("default"))) void dgemm_(void)
{
}
#endif
