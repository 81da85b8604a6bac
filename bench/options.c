#include "bench/options.h"

enum { DEFAULT_DURATION_US = 5 * 1000 * 1000, DEFAULT_PAUSE_US = 10 * 1000, MAXIMUM_RUN_COUNT = 1000 * 1000 };

static const char *const format_options[FORMAT_COUNT] = {"--json", "--csv", "--html"};
static const char *const single_run_options[] = {"--report", "--trace", "--timing"};

/* A stretch of the command line that is not java's. */
typedef struct {
    size_t start, end;
    bool is_for_run;
} Stretch;

typedef struct {
    BenchOptions *options;
    Arena *arena;
    VECTOR(Stretch) stretches;
} Parser;

static bool take_number(const char *option, ArgumentCursor *cursor, int least, int most, int *number, Error *error) {
    const char *text = argument_cursor_value(cursor, option, error);
    uint64_t value;
    if (!text) return false;
    if (text[strspn(text, "0123456789")] || !option_parse_size(text, &value) || value < (uint64_t)least ||
        value > (uint64_t)most) {
        return error_set(error, "%.*s takes a whole number from %d to %d, not \"%s\"", (int)strcspn(option, "="),
                         option, least, most, text);
    }
    *number = (int)value;
    return true;
}

static bool take_time(const char *option, ArgumentCursor *cursor, int64_t *time_us, Error *error) {
    const char *text = argument_cursor_value(cursor, option, error);
    if (!text) return false;
    Limits parsed = {0};
    bool is_zero = text_equals(text, "0") || text_equals(text, "0s") || text_equals(text, "0ms");
    if (!is_zero && !limits_parse(&parsed, LIMIT_TIME, text, error)) {
        return error_set(error, "%.*s takes a time with its unit, such as 10ms or 2s, not \"%s\"",
                         (int)strcspn(option, "="), option, text);
    }
    *time_us = (int64_t)parsed.amounts[LIMIT_TIME];
    return true;
}

/* The file may be left out, as with the other commands' --json, and the app must then not be taken for it. */
static bool take_output(const char *option, ArgumentCursor *cursor, const char **path, Error *error) {
    Texts rest = {.items = cursor->words.items + cursor->next, .count = cursor->words.count - cursor->next};
    bool has_file = strchr(option, '=') ||
                    (rest.count > 1 &&
                     (text_equals(rest.items[0], STANDARD_OUTPUT_PATH) ||
                      (*rest.items[0] != '@' && run_options_find_bare_word((Texts){.items = rest.items, .count = 1}))));
    *path = has_file ? argument_cursor_value(cursor, option, error) : STANDARD_OUTPUT_PATH;
    return *path;
}

static OptionResult result_of(bool is_taken) {
    return is_taken ? OPTION_TAKEN : OPTION_FAILED;
}

static OptionResult take_own_option(Parser *parser, const char *option, ArgumentCursor *cursor, Error *error) {
    BenchOptions *options = parser->options;
    if (option_is(option, "--runs"))
        return result_of(take_number(option, cursor, 1, MAXIMUM_RUN_COUNT, &options->run_count, error));
    if (option_is(option, "--warm-up-runs"))
        return result_of(take_number(option, cursor, 0, MAXIMUM_RUN_COUNT, &options->warm_up_count, error));
    if (option_is(option, "--expect-status"))
        return result_of(take_number(option, cursor, 0, UINT8_MAX, &options->expected_status, error));
    if (option_is(option, "--duration")) return result_of(take_time(option, cursor, &options->duration_us, error));
    if (option_is(option, "--pause")) return result_of(take_time(option, cursor, &options->pause_us, error));
    for (Format format = 0; format < FORMAT_COUNT; format++) {
        if (option_is(option, format_options[format]))
            return result_of(take_output(option, cursor, &options->output_paths[format], error));
    }
    for (size_t i = 0; i < COUNT_OF(single_run_options); i++) {
        if (!option_is(option, single_run_options[i])) continue;
        return result_of(error_set(error, "%s is for a single launch, with `roe run`", single_run_options[i]));
    }
    bool is_ways = option_is(option, "--ways"), is_input = option_is(option, "--input");
    if (!is_ways && !is_input && !option_is(option, "--preloaded-classes")) return OPTION_UNKNOWN;
    const char *value = argument_cursor_value(cursor, option, error);
    if (!value) return OPTION_FAILED;
    if (is_ways) {
        texts_split(&options->way_names, parser->arena, value, ',');
    } else if (is_input) {
        options->input_path = value;
    } else {
        VECTOR_PUSH_IN(parser->arena, &options->class_lists, value);
    }
    return OPTION_TAKEN;
}

static OptionResult take_option(void *context, const char *option, ArgumentCursor *cursor, Error *error) {
    Parser *parser = context;
    size_t start = cursor->next - 1;
    OptionResult result = take_own_option(parser, option, cursor, error);
    bool is_for_run = result == OPTION_UNKNOWN;
    if (is_for_run) result = run_options_take(&parser->options->run, parser->arena, option, cursor, error);
    if (result == OPTION_TAKEN)
        VECTOR_PUSH_IN(parser->arena, &parser->stretches, (Stretch){start, cursor->next, is_for_run});
    return result;
}

static void sort_words(const Parser *parser, const Texts *words) {
    BenchOptions *options = parser->options;
    const JavaOptions *java = &options->run.java;
    size_t app_place = words->count - java->app_arguments.count - 1, next = 0;
    for (size_t i = 0; i < words->count; i++) {
        if (next < parser->stretches.count && i == parser->stretches.items[next].end) next++;
        const Stretch *stretch = next < parser->stretches.count ? &parser->stretches.items[next] : NULL;
        const char *word = words->items[i];
        bool is_javas = !stretch || i < stretch->start;
        /* It has been expanded once, and must not be again. */
        if (is_javas && i <= app_place && *word == '@') word = arena_format(parser->arena, "@%s", word);
        if (is_javas || stretch->is_for_run) VECTOR_PUSH_IN(parser->arena, &options->app_words, word);
        if (is_javas && i < app_place) VECTOR_PUSH_IN(parser->arena, &options->java_words, word);
    }
}

bool bench_options_parse(Texts arguments, Arena *arena, BenchOptions *options, Error *error) {
    *options = (BenchOptions){.run_count = AUTOMATIC,
                              .warm_up_count = AUTOMATIC,
                              .duration_us = DEFAULT_DURATION_US,
                              .pause_us = DEFAULT_PAUSE_US,
                              .input_path = "/dev/null"};
    Parser parser = {.options = options, .arena = arena};
    Texts words;
    JavaCommandLine line = {.arguments = arguments, .expanded = &words, .take_option = take_option, .context = &parser};
    if (!java_options_parse(&line, arena, &options->run.java, error)) return false;
    if (!options->run.java.app) return error_set(error, "no app or main class was given");
    sort_words(&parser, &words);
    return true;
}
