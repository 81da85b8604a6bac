/* The command line that `roevm` and `roe run` share with `java`, parsed into plain data.
 * Everything in a JavaOptions lives in the arena that it was parsed into, or in the caller's own strings. */
#pragma once

#include "base/error.h"
#include "base/texts.h"

/* What JavaOptions.app names. */
typedef enum {
    JAVA_APP_NONE,       /* nothing: only a version, or facts about modules, were asked for */
    JAVA_APP_MAIN_CLASS, /* a class name, as typed */
    JAVA_APP_JAR,        /* `-jar FILE` or FILE.jar; the class path is that file */
    JAVA_APP_DEX,        /* FILE.dex or FILE.apk; the class path is that file */
    JAVA_APP_CLASS_FILE, /* FILE.class; the class path is its folder */
    JAVA_APP_SOURCE,     /* FILE.java */
    JAVA_APP_MODULE,     /* MODULE or MODULE/MAIN */
} JavaAppKind;

typedef enum {
    JAVA_VERSION_NONE,
    JAVA_VERSION_TO_ERROR,  /* -version, -showversion */
    JAVA_VERSION_TO_OUTPUT, /* --version, --show-version */
} JavaVersionRequest;

typedef struct {
    const char *name, *value;
} JavaProperty;

/* One -ea or -da that names something. */
typedef struct {
    const char *name; /* with dots; a package has lost its "...", and the unnamed one is "" */
    bool is_package, enabled;
} JavaAssertionRule;

/* A jar or folder of --patch-module or -Xbootclasspath/a. */
typedef struct {
    const char *module; /* NULL for the second */
    const char *path;
} JavaBootPlace;

typedef struct {
    JavaAppKind app_kind;
    const char *app;
    Texts app_arguments;
    Texts argument_files;       /* the paths of the @argfiles */
    JavaVersionRequest version; /* printed before the app, if there is one, runs */
    bool asks_about_modules;    /* to validate, list or describe them, in place of running an app */
    bool lists_modules;
    const char *described_module;

    const char *class_path_text; /* the value of java.class.path, with wildcards expanded */
    Texts class_path;            /* the places that it names; an empty element is "." here */
    Texts module_path;
    VECTOR(JavaBootPlace) boot_places;

    /* In order; a later one wins. Module options are here as HotSpot passes them: jdk.module.path, jdk.module.main,
     * jdk.module.addopens.0 and so on. java.class.path and sun.java.command are not. */
    VECTOR(JavaProperty) properties;
    bool changes_modules; /* some jdk.module.* property is set */
    Texts vm_arguments;   /* what RuntimeMXBean.getInputArguments gives */

    VECTOR(JavaAssertionRule) assertion_rules;
    bool assertions, system_assertions; /* the defaults where no rule applies */

    /* 0 is "not given". */
    uint64_t initial_heap_bytes, maximum_heap_bytes, stack_bytes;
    uint64_t maximum_direct_memory_bytes; /* also in `properties`, as sun.nio.MaxDirectMemorySize */
    uint64_t largest_cached_integer;      /* also in `properties` */
    uint64_t active_processor_count;
    uint64_t jit_threshold;
    double maximum_heap_percent; /* of the machine's memory */

    uint64_t first_compilation, last_compilation; /* --compile-only */

    /* NULL is "not given". */
    const char *heap_dump_path;
    const char *dumped_passes, *dumped_method, *skipped_passes;

    bool interpret_only, enable_preview;
    bool shuns_app_image; /* -Xshare:off */
    bool verbose_gc, verbose_class, verbose_jni;
    bool exit_on_out_of_memory, disable_explicit_gc;
    bool dump_heap_on_out_of_memory;
    bool omit_stack_traces; /* -XX:-StackTraceInThrowable */
    bool omit_code_details; /* -XX:-ShowCodeDetailsInExceptionMessages */
    bool reduces_signals;   /* -Xrs */
    bool gc_stress, check_heap, check_jni;
    bool jit_eager, compiles_in_foreground;
    bool compile_all, check_ir, verbose_compiler;
    bool perf_map, perf_map_at_exit;
} JavaOptions;

/* The words of a command line that are still to be read. */
typedef struct {
    Texts words;
    size_t next;
} ArgumentCursor;

typedef enum { OPTION_UNKNOWN, OPTION_TAKEN, OPTION_FAILED } OptionResult;

typedef struct {
    Texts arguments;          /* without the program's name */
    const Texts *environment; /* supplies CLASSPATH, JDK_JAVA_OPTIONS and JAVA_TOOL_OPTIONS; NULL to honour none */
    bool is_expanded;         /* @argfiles have been replaced already, so no word is one */
    Texts *expanded;          /* if not NULL, receives the arguments with their @argfiles replaced */
    bool needs_no_app;
    bool keeps_class_path_unsettled; /* leaves class_path empty, and class_path_text as it was given or NULL */

    /* If not NULL, is offered each option first. It takes a value with argument_cursor_value. */
    OptionResult (*take_option)(void *context, const char *option, ArgumentCursor *cursor, Error *error);
    void *context;
} JavaCommandLine;

/* Reads @argfiles, and the folders of class-path wildcards, relative to the working directory. */
MUST_CHECK bool java_options_parse(const JavaCommandLine *line, Arena *arena, JavaOptions *options, Error *error);
/* The value of the last property of that name, or NULL. */
const char *java_options_find_property(const JavaOptions *options, const char *name);

/* Whether `option` is `name` or `name=VALUE`. */
bool option_is(const char *option, const char *name);
/* The value of `--name=VALUE`, or else the next word. */
MUST_CHECK const char *argument_cursor_value(ArgumentCursor *cursor, const char *option, Error *error);
/* Digits with an optional k, m, g or t. */
MUST_CHECK bool option_parse_size(const char *text, uint64_t *size_bytes);
