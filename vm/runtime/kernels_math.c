#include "runtime/kernels.h"

#include <math.h>

double kernel_power(double base, double exponent) {
    if (exponent == 2) return base * base;
    /* As on HotSpot. glibc's pow is sometimes one unit out. */
    if (exponent == 0.5 && base > 0) return sqrt(base);
    if (fabs(base) == 1 && !isfinite(exponent)) return NAN; /* C says 1 */
    return pow(base, exponent);
}

/* glibc's log10 can be two units out in the last place, and Java allows one. */
double kernel_logarithm_10(double value) {
    return (double)log10l(value);
}
