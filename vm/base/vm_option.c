#include "base/vm_option.h"

#include <fnmatch.h>
#include <stdlib.h>

#define FIELD(name) offsetof(JavaOptions, name)

static const struct {
    const char *text;
    size_t field;
    bool value;
} switches[] = {
    {"-Xint", FIELD(interpret_only), true},
    {"-Xmixed", FIELD(interpret_only), false},
    {"-Xshare:off", FIELD(shuns_app_image), true},
    {"--enable-preview", FIELD(enable_preview), true},
    {"-verbose", FIELD(verbose_class), true},
    {"-verbose:class", FIELD(verbose_class), true},
    {"-verbose:gc", FIELD(verbose_gc), true},
    {"-verbose:jni", FIELD(verbose_jni), true},
    {"-esa", FIELD(system_assertions), true},
    {"-enablesystemassertions", FIELD(system_assertions), true},
    {"-dsa", FIELD(system_assertions), false},
    {"-disablesystemassertions", FIELD(system_assertions), false},
    {"-XX:+ExitOnOutOfMemoryError", FIELD(exit_on_out_of_memory), true},
    {"-XX:-ExitOnOutOfMemoryError", FIELD(exit_on_out_of_memory), false},
    {"-XX:+HeapDumpOnOutOfMemoryError", FIELD(dump_heap_on_out_of_memory), true},
    {"-XX:-HeapDumpOnOutOfMemoryError", FIELD(dump_heap_on_out_of_memory), false},
    {"-XX:+DisableExplicitGC", FIELD(disable_explicit_gc), true},
    {"-XX:-DisableExplicitGC", FIELD(disable_explicit_gc), false},
    {"-XX:+StackTraceInThrowable", FIELD(omit_stack_traces), false},
    {"-XX:-StackTraceInThrowable", FIELD(omit_stack_traces), true},
    {"-XX:+ShowCodeDetailsInExceptionMessages", FIELD(omit_code_details), false},
    {"-XX:-ShowCodeDetailsInExceptionMessages", FIELD(omit_code_details), true},
    {"-Xrs", FIELD(reduces_signals), true},
    {"-XX:+ReduceSignalUsage", FIELD(reduces_signals), true},
    {"-XX:-ReduceSignalUsage", FIELD(reduces_signals), false},
    {"-Xcheck:jni", FIELD(check_jni), true},
    {"-XX:+CheckJNICalls", FIELD(check_jni), true},
    {"-XX:-CheckJNICalls", FIELD(check_jni), false},
    {"--check-jni", FIELD(check_jni), true},
    {"--gc-stress", FIELD(gc_stress), true},
    {"--check-heap", FIELD(check_heap), true},
    {"--compile-all", FIELD(compile_all), true},
    {"-Xcomp", FIELD(compile_all), true},
    {"--jit-eager", FIELD(jit_eager), true},
    {"-Xbatch", FIELD(compiles_in_foreground), true},
    {"-XX:-BackgroundCompilation", FIELD(compiles_in_foreground), true},
    {"-XX:+BackgroundCompilation", FIELD(compiles_in_foreground), false},
    {"--check-ir", FIELD(check_ir), true},
    {"-verbose:compiler", FIELD(verbose_compiler), true},
    {"--perf-map", FIELD(perf_map), true},
    {"-XX:+DumpPerfMapAtExit", FIELD(perf_map_at_exit), true},
    {"-XX:-DumpPerfMapAtExit", FIELD(perf_map_at_exit), false},
};

static const struct {
    const char *prefix;
    size_t field;
} texts[] = {
    {"-XX:HeapDumpPath=", FIELD(heap_dump_path)},
    {"--dump-ir=", FIELD(dumped_passes)},
    {"--dump-method=", FIELD(dumped_method)},
    {"--skip-pass=", FIELD(skipped_passes)},
};

static const struct {
    const char *prefix;
    size_t field;
    uint64_t unit;
    const char *property; /* set too, for the class library */
} sizes[] = {
    {"-Xms", FIELD(initial_heap_bytes), 1, NULL},
    {"-Xmx", FIELD(maximum_heap_bytes), 1, NULL},
    {"-Xss", FIELD(stack_bytes), 1, NULL},
    {"-XX:InitialHeapSize=", FIELD(initial_heap_bytes), 1, NULL},
    {"-XX:MaxHeapSize=", FIELD(maximum_heap_bytes), 1, NULL},
    {"-XX:ThreadStackSize=", FIELD(stack_bytes), KIB, NULL},
    {"-XX:MaxDirectMemorySize=", FIELD(maximum_direct_memory_bytes), 1, "sun.nio.MaxDirectMemorySize"},
    {"-XX:ActiveProcessorCount=", FIELD(active_processor_count), 1, NULL},
    {"-Xjitthreshold:", FIELD(jit_threshold), 1, NULL},
    {"-XX:AutoBoxCacheMax=", FIELD(largest_cached_integer), 1, "java.lang.Integer.IntegerCache.high"},
};

static const struct {
    const char *name, *property;
    bool is_numbered;
} module_options[] = {
    {"--module-path", "jdk.module.path", false},
    {"--upgrade-module-path", "jdk.module.upgrade.path", false},
    {"--limit-modules", "jdk.module.limitmods", false},
    {"--add-modules", "jdk.module.addmods.", true},
    {"--patch-module", "jdk.module.patch.", true},
    {"--add-opens", "jdk.module.addopens.", true},
    {"--add-exports", "jdk.module.addexports.", true},
    {"--add-reads", "jdk.module.addreads.", true},
    {"--enable-native-access", "jdk.module.enable.native.access.", true},
};

static const struct {
    const char *name;
    bool enabled;
} assertion_options[] = {{"-ea", true}, {"-enableassertions", true}, {"-da", false}, {"-disableassertions", false}};

/* Patterns for the options that only tune HotSpot, and so have no effect. */
static const char *const tuning_options[] = {
    "-server",
    "-client",
    "-Xnoclassgc",
    "-Xshare:*",
    "-Xmn[0-9]*",
    "-Xverify:*",
    "-noverify",
    "-Xlog:disable",
    "--illegal-access=*", /* Java 17 ignores it too */
    "-XX:[+-]CompactStrings",
    "-XX:[+-]SegmentedCodeCache",
    "-XX:[+-]Use*",
    "-XX:[+-]Tiered*",
    "-XX:Tier*=*",
    "-XX:[+-]Unlock*VMOptions",
    "-XX:G1*=*",
    "-XX:*GCThreads=*",
    "-XX:*NewSize=*",
    "-XX:*Ratio=*",
    "-XX:InitialRAMPercentage=*",
    "-XX:MinRAMPercentage=*",
    "-XX:*MetaspaceSize=*",
    "-XX:*CodeCacheSize=*",
    "-XX:*Inline*",
    "-XX:CompressedClassSpaceSize=*",
    "-XX:MaxGCPauseMillis=*",
    "-XX:CICompilerCount=*",
    "-XX:CompileThreshold=*",
    "-XX:CompileCommand=*",
    "-XX:MaxTenuringThreshold=*",
    "-XX:SoftRefLRUPolicyMSPerMB=*",
    "-XX:InitiatingHeapOccupancyPercent=*",
    "-XX:SharedArchiveFile=*",
    "-XX:[+-]AlwaysPreTouch",
    "-XX:[+-]OmitStackTraceInFastThrow",
    "-XX:[+-]ParallelRefProcEnabled",
    "-XX:[+-]PerfDisableSharedMem",
    "-XX:[+-]DoEscapeAnalysis",
    "-XX:[+-]OptimizeStringConcat",
    "-XX:[+-]ExplicitGCInvokesConcurrent",
    "-XX:[+-]DisableAttachMechanism",
};

/* Patterns for java's options that a program could observe, and that roe does not have. */
static const char *const unsupported_options[] = {
    "-XX:OnOutOfMemoryError=*", "-javaagent:*", "-agentlib:*", "-agentpath:*", "-Xbootclasspath*", "-Xlog*",
};

static bool matches_any(const char *option, const char *const *patterns, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (fnmatch(patterns[i], option, 0) == 0) return true;
    }
    return false;
}

/* What the VM says of itself. HotSpot ignores a -D for these too. */
static bool is_read_only(const char *property) {
    return fnmatch("java.vm.@(name|vendor|version|specification.@(name|vendor|version))", property, FNM_EXTMATCH) ==
               0 ||
           text_equals(property, "jdk.debug");
}

void vm_option_set_property(JavaOptions *options, Arena *arena, const char *name, const char *value) {
    if (is_read_only(name)) return;
    VECTOR_PUSH_IN(arena, &options->properties, (JavaProperty){name, value});
    if (text_after(name, "jdk.module.")) options->changes_modules = true;
}

bool vm_option_takes_value(const char *option) {
    for (size_t i = 0; i < COUNT_OF(module_options); i++) {
        if (text_equals(option, module_options[i].name)) return true;
    }
    return false;
}

static void define_property(const char *definition, Arena *arena, JavaOptions *options) {
    const char *end = strchrnul(definition, '=');
    const char *name = arena_copy_text(arena, definition, (size_t)(end - definition));
    vm_option_set_property(options, arena, name, *end ? end + 1 : "");
}

static bool apply_switch(const char *option, JavaOptions *options) {
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        if (!text_equals(option, switches[i].text)) continue;
        *(bool *)((char *)options + switches[i].field) = switches[i].value;
        return true;
    }
    return false;
}

static bool apply_text(const char *option, JavaOptions *options) {
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const char *text = text_after(option, texts[i].prefix);
        if (!text) continue;
        *(const char **)((char *)options + texts[i].field) = text;
        return true;
    }
    return false;
}

static bool set_compilations(const char *option, const char *text, JavaOptions *options, Error *error) {
    char *end = NULL;
    options->first_compilation = strtoull(text, &end, 10);
    if (*end == '-') options->last_compilation = strtoull(end + 1, &end, 10);
    return (!*end && options->last_compilation) || error_set(error, "%s: expected two numbers, as in 1-500", option);
}

static OptionResult apply_size(const char *option, Arena *arena, JavaOptions *options, Error *error) {
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const char *text = text_after(option, sizes[i].prefix);
        if (!text) continue;
        uint64_t *size = (uint64_t *)((char *)options + sizes[i].field);
        if (!option_parse_size(text, size) || __builtin_mul_overflow(*size, sizes[i].unit, size)) {
            error_set(error, "%s: expected a number, with k, m or g for a size", option);
            return OPTION_FAILED;
        }
        if (sizes[i].property) {
            vm_option_set_property(options, arena, sizes[i].property, arena_format(arena, "%lu", *size));
        }
        return OPTION_TAKEN;
    }
    return OPTION_UNKNOWN;
}

static bool set_heap_percentage(const char *option, const char *text, JavaOptions *options, Error *error) {
    char *end = NULL;
    options->maximum_heap_percent = strtod(text, &end);
    return (!*end && options->maximum_heap_percent > 0 && options->maximum_heap_percent <= 100) ||
           error_set(error, "%s: expected a number above 0, up to 100", option);
}

static bool apply_module_option(const char *option, Arena *arena, JavaOptions *options) {
    for (size_t i = 0; i < COUNT_OF(module_options); i++) {
        const char *rest = text_after(option, module_options[i].name), *name = module_options[i].property;
        if (!rest || *rest != '=') continue;
        if (module_options[i].is_numbered) {
            unsigned number = 0;
            VECTOR_FOR_EACH (property, &options->properties) number += text_after(property->name, name) != NULL;
            name = arena_format(arena, "%s%u", name, number);
        }
        vm_option_set_property(options, arena, name, rest + 1);
        return true;
    }
    return false;
}

static bool apply_assertion_option(const char *option, Arena *arena, JavaOptions *options) {
    for (size_t i = 0; i < COUNT_OF(assertion_options); i++) {
        const char *rest = text_after(option, assertion_options[i].name);
        if (!rest || (*rest && *rest != ':')) continue;
        JavaAssertionRule rule = {.enabled = assertion_options[i].enabled};
        if (!*rest || !*++rest) {
            options->assertions = rule.enabled;
            return true;
        }
        rule.is_package = text_ends_with(rest, "...");
        rule.name = arena_copy_text(arena, rest, strlen(rest) - (rule.is_package ? strlen("...") : 0));
        VECTOR_PUSH_IN(arena, &options->assertion_rules, rule);
        return true;
    }
    return false;
}

static void add_boot_places(JavaOptions *options, Arena *arena, const char *module, const char *search_path) {
    Texts paths = {0};
    texts_split(&paths, arena, search_path, ':');
    VECTOR_FOR_EACH (path, &paths) {
        if (**path) VECTOR_PUSH_IN(arena, &options->boot_places, (JavaBootPlace){module, *path});
    }
}

static bool patch_module(const char *option, const char *text, Arena *arena, JavaOptions *options, Error *error) {
    const char *equals = strchr(text, '=');
    if (!equals) return error_set(error, "%s: expected MODULE=PATH", option);
    add_boot_places(options, arena, arena_copy_text(arena, text, (size_t)(equals - text)), equals + 1);
    return apply_module_option(option, arena, options);
}

static void append_to_boot_class_path(const char *text, Arena *arena, JavaOptions *options) {
    static const char property[] = "jdk.boot.class.path.append";
    const char *earlier = java_options_find_property(options, property);
    vm_option_set_property(options, arena, property, earlier ? arena_format(arena, "%s:%s", earlier, text) : text);
    add_boot_places(options, arena, NULL, text);
}

bool vm_option_apply(const char *option, Arena *arena, JavaOptions *options, Error *error) {
    VECTOR_PUSH_IN(arena, &options->vm_arguments, option);
    const char *definition = text_after(option, "-D");
    if (definition) {
        define_property(definition, arena, options);
        return true;
    }
    const char *appended = text_after(option, "-Xbootclasspath/a:");
    if (appended) {
        append_to_boot_class_path(appended, arena, options);
        return true;
    }
    const char *patch = text_after(option, "--patch-module=");
    if (patch) return patch_module(option, patch, arena, options, error);
    const char *range = text_after(option, "--compile-only=");
    if (range) return set_compilations(option, range, options, error);
    const char *percentage = text_after(option, "-XX:MaxRAMPercentage=");
    if (percentage) return set_heap_percentage(option, percentage, options, error);
    OptionResult size = apply_size(option, arena, options, error);
    if (size != OPTION_UNKNOWN) return size == OPTION_TAKEN;
    if (apply_switch(option, options) || apply_text(option, options) || apply_module_option(option, arena, options) ||
        apply_assertion_option(option, arena, options) ||
        matches_any(option, tuning_options, COUNT_OF(tuning_options))) {
        return true;
    }
    if (matches_any(option, unsupported_options, COUNT_OF(unsupported_options))) {
        return error_set(error, "option %s is not supported", option);
    }
    return error_set(error, "unknown option %s", option);
}
