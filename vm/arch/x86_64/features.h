/* The instructions beyond x86-64-v2 that compiled code may use. Stored code is good only where all of its are there.
 *
 * The C library has already asked the CPU, and GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX,-BMI2 makes it deny a feature. */
#pragma once

#include <stdint.h>

enum {
    CPU_HAS_AVX = 1 << 0,
    CPU_HAS_AVX2 = 1 << 1,
    CPU_HAS_FMA = 1 << 2,
    CPU_HAS_BMI1 = 1 << 3,
    CPU_HAS_BMI2 = 1 << 4,
    CPU_HAS_LZCNT = 1 << 5,
    CPU_HAS_AES = 1 << 6, /* these three are for crypto.h and checksums.h; denying SSE4_1 denies them */
    CPU_HAS_CARRYLESS_MULTIPLY = 1 << 7,
    CPU_HAS_SHA = 1 << 8,
};

uint32_t cpu_features(void);
/* For making code that runs anywhere: from now on there are none. */
void cpu_features_deny_all(void);
