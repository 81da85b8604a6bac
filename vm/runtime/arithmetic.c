#include "runtime/arithmetic.h"

#include <math.h>

/* Scripting languages keep integers in doubles, and libm's fmod takes a step for each bit of the quotient. */
double double_remainder(double dividend, double divisor) {
    if (!(dividend > 0 && dividend < 0x1p63 && divisor >= 1 && divisor < 0x1p63)) return fmod(dividend, divisor);
    int64_t whole_dividend = (int64_t)dividend, whole_divisor = (int64_t)divisor;
    bool are_whole = (double)whole_dividend == dividend && (double)whole_divisor == divisor;
    return are_whole ? (double)(whole_dividend % whole_divisor) : fmod(dividend, divisor);
}
