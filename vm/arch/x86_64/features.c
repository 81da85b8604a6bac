#include "arch/x86_64/features.h"

#include <sys/platform/x86.h>

enum { IS_SETTLED = 1 << 30 };

static uint32_t settled;

static uint32_t ask_library(void) {
    uint32_t features = 0;
    if (CPU_FEATURE_ACTIVE(AVX)) {
        features |= CPU_HAS_AVX;
        if (CPU_FEATURE_ACTIVE(AVX2)) features |= CPU_HAS_AVX2;
        if (CPU_FEATURE_ACTIVE(FMA)) features |= CPU_HAS_FMA;
    }
    if (CPU_FEATURE_ACTIVE(BMI1)) features |= CPU_HAS_BMI1;
    if (CPU_FEATURE_ACTIVE(BMI2)) features |= CPU_HAS_BMI2;
    if (CPU_FEATURE_ACTIVE(LZCNT)) features |= CPU_HAS_LZCNT;
    if (CPU_FEATURE_ACTIVE(SSE4_1)) {
        if (CPU_FEATURE_ACTIVE(AES)) features |= CPU_HAS_AES;
        if (CPU_FEATURE_ACTIVE(PCLMULQDQ)) features |= CPU_HAS_CARRYLESS_MULTIPLY;
        if (CPU_FEATURE_ACTIVE(SHA)) features |= CPU_HAS_SHA;
    }
    return features;
}

uint32_t cpu_features(void) {
    uint32_t features = __atomic_load_n(&settled, __ATOMIC_RELAXED);
    if (!features) __atomic_store_n(&settled, features = ask_library() | IS_SETTLED, __ATOMIC_RELAXED);
    return features & ~(uint32_t)IS_SETTLED;
}

void cpu_features_deny_all(void) {
    settled = IS_SETTLED;
}
