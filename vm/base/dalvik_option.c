#include "base/dalvik_option.h"

#include "base/vm_option.h"

#include <fnmatch.h>

#define GROWTH_LIMIT "-XX:HeapGrowthLimit="

/* They tune ART, or say where its own class library and images are. */
static const char *const ineffective_options[] = {
    "-Xbootclasspath:*",
    "-Xbootclasspath-locations:*",
    "-Ximage:*",
    "-Xdexopt:@(none|verified|all|full)",
    "-Xgc:*",
    "-Xzygote",
    "-X?(no)@(relocate|dex2oat|image-dex2oat)",
    "-XXlib:libart?(d).so",
    "-Xjit@(warmupthreshold|osrthreshold|initialsize|maxsize):*",
    "-Xusejit:true",
    "-XX:@(HeapMinFree|HeapMaxFree|HeapTargetUtilization|LargeObjectThreshold|BackgroundGC)=*",
    "-XX:@(DumpGCPerformanceOnShutdown|LowMemoryMode|IgnoreMaxFootprint)",
};

static bool is_ineffective(const char *option) {
    for (size_t i = 0; i < COUNT_OF(ineffective_options); i++) {
        if (fnmatch(ineffective_options[i], option, FNM_EXTMATCH) == 0) return true;
    }
    return false;
}

static OptionResult result_of(bool is_taken) {
    return is_taken ? OPTION_TAKEN : OPTION_FAILED;
}

static bool take_verbose_list(const char *list, Arena *arena, JavaOptions *options, Error *error) {
    Texts subjects = {0};
    texts_split(&subjects, arena, list, ',');
    VECTOR_FOR_EACH (subject, &subjects) {
        if (!vm_option_apply(arena_format(arena, "-verbose:%s", *subject), arena, options, error)) return false;
    }
    return true;
}

OptionResult dalvik_option_take(const char *option, ArgumentCursor *cursor, Arena *arena, JavaOptions *options,
                                Error *error) {
    if (text_equals(option, "-Xcompiler-option") || text_equals(option, "-Ximage-compiler-option")) {
        return result_of(argument_cursor_value(cursor, option, error));
    }
    if (text_equals(option, "-Xusejit:false")) return result_of(vm_option_apply("-Xint", arena, options, error));
    const char *list = text_after(option, "-verbose:");
    if (list && strchr(list, ',')) return result_of(take_verbose_list(list, arena, options, error));
    const char *limit = text_after(option, GROWTH_LIMIT);
    if (!limit && !is_ineffective(option)) return OPTION_UNKNOWN;
    VECTOR_PUSH_IN(arena, &options->vm_arguments, option);
    uint64_t size_bytes;
    return result_of(!limit || option_parse_size(limit, &size_bytes) ||
                     error_set(error, "%s: expected a number, with k, m or g for a size", option));
}

/* The growth limit is what an app gets of -Xmx, whichever comes first. */
void dalvik_options_settle(JavaOptions *options) {
    uint64_t limit_bytes = 0;
    VECTOR_FOR_EACH (option, &options->vm_arguments) {
        const char *limit = text_after(*option, GROWTH_LIMIT);
        if (limit) CHECK(option_parse_size(limit, &limit_bytes));
    }
    if (limit_bytes && (!options->maximum_heap_bytes || limit_bytes < options->maximum_heap_bytes)) {
        options->maximum_heap_bytes = limit_bytes;
    }
}
