#include "arch/x86_64/features.h"

#include <sys/platform/x86.h>

uint32_t cpu_features(void) {
    uint32_t features = 0;
    if (CPU_FEATURE_ACTIVE(AVX)) {
        features |= CPU_HAS_AVX;
        if (CPU_FEATURE_ACTIVE(AVX2)) features |= CPU_HAS_AVX2;
        if (CPU_FEATURE_ACTIVE(FMA)) features |= CPU_HAS_FMA;
    }
    if (CPU_FEATURE_ACTIVE(BMI1)) features |= CPU_HAS_BMI1;
    if (CPU_FEATURE_ACTIVE(BMI2)) features |= CPU_HAS_BMI2;
    if (CPU_FEATURE_ACTIVE(LZCNT)) features |= CPU_HAS_LZCNT;
    return features;
}
