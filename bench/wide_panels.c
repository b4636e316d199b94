/* Preloaded, this gives ScaLAPACK panels of $PANEL_WIDTH, so that gpublas's peers have them too. */
#include <stdlib.h>

__attribute__((visibility("default"))) int pilaenv_(void)
{
    const char *width = getenv("PANEL_WIDTH");
    return width ? (int)strtol(width, NULL, 10) : 32;
}
