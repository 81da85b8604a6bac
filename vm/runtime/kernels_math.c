/* The kernels of Math, where libm alone would not be as exact as Java asks. */
#include "runtime/kernels.h"

#include <math.h>

/* From about here glibc reduces an angle by another method, which loses digits close to a multiple of pi / 2. */
static bool is_huge(double angle) {
    return fabs(angle) > 1e8;
}

double kernel_sine(double angle) {
    return is_huge(angle) ? (double)sinl(angle) : sin(angle);
}

double kernel_cosine(double angle) {
    return is_huge(angle) ? (double)cosl(angle) : cos(angle);
}

double kernel_tangent(double angle) {
    return is_huge(angle) ? (double)tanl(angle) : tan(angle);
}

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
