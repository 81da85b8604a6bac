#include "launcher/run_options.h"

#include "base/app_files.h"
#include "base/help.h"

typedef struct {
    RunOptions *options;
    Arena *arena;
} Parser;

static const struct {
    const char *name;
    size_t field;
    bool takes_value; /* the field is a Texts; otherwise it is a bool */
} grants[] = {
    {"--allow-read", offsetof(RunOptions, readable), true},    {"--allow-write", offsetof(RunOptions, writable), true},
    {"--allow-env", offsetof(RunOptions, variables), true},    {"--allow-net", offsetof(RunOptions, allow_net), false},
    {"--allow-exec", offsetof(RunOptions, allow_exec), false}, {"--allow-all", offsetof(RunOptions, allow_all), false},
};

static OptionResult take_limit(Parser *parser, Limit limit, const char *option, ArgumentCursor *cursor, Error *error) {
    const char *value = argument_cursor_value(cursor, option, error);
    return value && limits_parse(&parser->options->limits, limit, value, error) ? OPTION_TAKEN : OPTION_FAILED;
}

static OptionResult take_report(Parser *parser, const char *option, ArgumentCursor *cursor, Error *error) {
    RunOptions *options = parser->options;
    options->report_path = argument_cursor_result_path(cursor, option, error);
    if (!options->report_path) return OPTION_FAILED;
    VECTOR_PUSH_IN(parser->arena, &options->report_words, option);
    VECTOR_PUSH_IN(parser->arena, &options->report_words, options->report_path);
    return OPTION_TAKEN;
}

/* Android's way to write one: three numbers, where -1 is no limit. */
static OptionResult take_resource_limit(Parser *parser, const char *option, ArgumentCursor *cursor, Error *error) {
    const char *value = argument_cursor_value(cursor, option, error);
    if (!value) return OPTION_FAILED;
    Texts pieces = {0};
    texts_split(&pieces, parser->arena, value, ',');
    uint64_t numbers[3];
    bool is_valid = pieces.count == COUNT_OF(numbers);
    for (size_t i = 0; is_valid && i < COUNT_OF(numbers); i++) {
        numbers[i] = RLIM_INFINITY;
        is_valid = text_equals(pieces.items[i], "-1") || option_parse_size(pieces.items[i], &numbers[i]);
    }
    if (!is_valid || numbers[0] >= RLIM_NLIMITS || numbers[1] > numbers[2]) {
        error_set(error, "--rlimit %s is not a resource's number, a soft limit and a hard limit, such as 7,64,64",
                  value);
        return OPTION_FAILED;
    }
    VECTOR_PUSH_IN(parser->arena, &parser->options->resource_limits,
                   (ResourceLimit){(int)numbers[0], {numbers[1], numbers[2]}});
    return OPTION_TAKEN;
}

static OptionResult take_option(void *context, const char *option, ArgumentCursor *cursor, Error *error) {
    Parser *parser = context;
    for (size_t i = 0; i < COUNT_OF(grants); i++) {
        void *field = (char *)parser->options + grants[i].field;
        if (grants[i].takes_value && option_is(option, grants[i].name)) {
            const char *value = argument_cursor_value(cursor, option, error);
            if (!value) return OPTION_FAILED;
            VECTOR_PUSH_IN(parser->arena, (Texts *)field, value);
            return OPTION_TAKEN;
        }
        if (text_equals(option, grants[i].name)) {
            *(bool *)field = true;
            return OPTION_TAKEN;
        }
    }
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        if (option_is(option, limit_option(limit))) return take_limit(parser, limit, option, cursor, error);
    }
    if (option_is(option, "--rlimit")) return take_resource_limit(parser, option, cursor, error);
    if (option_is(option, "--nice-name")) {
        parser->options->nice_name = argument_cursor_value(cursor, option, error);
        return parser->options->nice_name ? OPTION_TAKEN : OPTION_FAILED;
    }
    if (option_is(option, "--report")) return take_report(parser, option, cursor, error);
    if (help_is_option(option)) {
        parser->options->wants_help = true;
        error_set(error, "%s runs no app, and is for the command line", option);
        return OPTION_FAILED;
    }
    return trace_options_take(&parser->options->trace, option, cursor, error);
}

bool run_options_parse(Texts arguments, bool is_expanded, const Texts *environment, Arena *arena, RunOptions *options,
                       Error *error) {
    Parser parser = {options, arena};
    JavaCommandLine line = {.arguments = arguments,
                            .is_expanded = is_expanded,
                            .expanded = &options->expanded_arguments,
                            .take_option = take_option,
                            .context = &parser};
    *options = (RunOptions){0};
    if (!java_options_parse(&line, arena, &options->java, error)) return false;
    if (!options->allow_all) return true;

    /* The variables' options come before the command line's, so start again now that they are known to count. */
    line.arguments = options->expanded_arguments;
    line.is_expanded = true;
    line.environment = environment;
    Texts argument_files = options->java.argument_files;
    *options = (RunOptions){0};
    bool is_valid = java_options_parse(&line, arena, &options->java, error);
    options->java.argument_files = argument_files;
    return is_valid;
}

const char *const *run_options_find_bare_word(Texts arguments) {
    SCOPED_ARENA(arena);
    RunOptions options = {0};
    const JavaOptions *java = &options.java;
    JavaCommandLine line = {.arguments = arguments,
                            .is_expanded = true,
                            .keeps_class_path_unsettled = true,
                            .take_option = take_option,
                            .context = &(Parser){&options, &arena}};
    Error error;
    bool is_bare = java_options_parse(&line, &arena, &options.java, &error) && java->app_kind == JAVA_APP_MAIN_CLASS &&
                   !java->class_path_text && !java->module_path.count;
    return is_bare ? &arguments.items[arguments.count - java->app_arguments.count - 1] : NULL;
}

OptionResult run_options_take(RunOptions *options, Arena *arena, const char *option, ArgumentCursor *cursor,
                              Error *error) {
    return take_option(&(Parser){options, arena}, option, cursor, error);
}

const char *run_options_app_name(const RunOptions *options) {
    const JavaOptions *java = &options->java;
    const char *given = options->nice_name ? options->nice_name : java_options_find_property(java, APP_NAME_PROPERTY);
    if (given && *given) return given;
    if (!java->app) return "java";
    return java->app_kind == JAVA_APP_MAIN_CLASS || java->app_kind == JAVA_APP_MODULE ? java->app : basename(java->app);
}
