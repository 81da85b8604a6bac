#include "base/java_options.h"

#include "base/app_files.h"
#include "base/argument_file.h"
#include "base/dalvik_option.h"
#include "base/vm_option.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>

typedef struct {
    const JavaCommandLine *line;
    Arena *arena;
    JavaOptions *options;
    Error *error;
    ArgumentCursor cursor;
    size_t expanded_end;   /* words before this one came out of an @argfile, or have been looked at */
    size_t expanded_bytes; /* of those that came out of one */
    bool owns_words, is_jar, is_version_only;
} Parser;

static const struct {
    const char *option;
    JavaVersionRequest request;
    bool is_all;
} version_options[] = {
    {"-version", JAVA_VERSION_TO_ERROR, true},
    {"--version", JAVA_VERSION_TO_OUTPUT, true},
    {"-showversion", JAVA_VERSION_TO_ERROR, false},
    {"--show-version", JAVA_VERSION_TO_OUTPUT, false},
};

bool option_is(const char *option, const char *name) {
    const char *rest = text_after(option, name);
    return rest && (!*rest || *rest == '=');
}

const char *argument_cursor_value(ArgumentCursor *cursor, const char *option, Error *error) {
    const char *equals = strchr(option, '=');
    if (equals) return equals + 1;
    if (cursor->next < cursor->words.count) return cursor->words.items[cursor->next++];
    error_set(error, "%s needs a value", option);
    return NULL;
}

bool option_parse_size(const char *text, uint64_t *size_bytes) {
    static const char units[] = "kmgt";
    if (!isdigit((unsigned char)*text)) return false;
    char *end;
    errno = 0;
    *size_bytes = strtoull(text, &end, 10);
    if (errno || !*end) return !errno;
    const char *unit = strchr(units, *end | ('a' - 'A'));
    return unit && !end[1] && !__builtin_mul_overflow(*size_bytes, KIB << 10 * (unit - units), size_bytes);
}

const char *java_options_find_property(const JavaOptions *options, const char *name) {
    for (size_t i = options->properties.count; i-- > 0;) {
        if (text_equals(options->properties.items[i].name, name)) return options->properties.items[i].value;
    }
    return NULL;
}

/* In place, so that many files cost no more than one long one. */
static void replace_next_word(Parser *parser, const Texts *replacement) {
    Texts *words = &parser->cursor.words;
    if (!parser->owns_words) {
        *words = (Texts){arena_copy(parser->arena, words->items, words->count * sizeof *words->items), words->count,
                         words->count};
        parser->owns_words = true;
    }
    VECTOR_RESERVE_IN(parser->arena, words, replacement->count);
    const char **place = words->items + parser->cursor.next;
    memmove(place + replacement->count, place + 1, (words->count - parser->cursor.next - 1) * sizeof *place);
    VECTOR_FOR_EACH (word, replacement) *place++ = *word;
    words->count += replacement->count - 1;
    parser->expanded_end = parser->cursor.next + replacement->count;
}

/* Replaces an @argfile at the cursor with its words, which are not expanded again. */
static bool expand_next_word(Parser *parser) {
    ArgumentCursor *cursor = &parser->cursor;
    while (!parser->line->is_expanded && cursor->next >= parser->expanded_end && cursor->next < cursor->words.count) {
        const char *word = cursor->words.items[cursor->next];
        if (word[0] != '@' || !word[1]) break;
        Texts words = {0};
        if (word[1] == '@') {
            VECTOR_PUSH_IN(parser->arena, &words, word + 1);
        } else {
            if (!argument_file_read(word + 1, parser->arena, &words, parser->error)) return false;
            VECTOR_PUSH_IN(parser->arena, &parser->options->argument_files, word + 1);
        }
        VECTOR_FOR_EACH (added, &words) parser->expanded_bytes += strlen(*added) + 1;
        if (parser->expanded_bytes > ARGUMENT_FILE_LIMIT_BYTES)
            return error_set(parser->error, "%s: the argument files hold more than %zu MiB", word + 1,
                             ARGUMENT_FILE_LIMIT_BYTES / MIB);
        replace_next_word(parser, &words);
    }
    return true;
}

static const char *take_value(Parser *parser, const char *option) {
    if (!strchr(option, '=') && !expand_next_word(parser)) return NULL;
    return argument_cursor_value(&parser->cursor, option, parser->error);
}

static bool take_module(Parser *parser, const char *option) {
    JavaOptions *options = parser->options;
    options->app = take_value(parser, option);
    if (!options->app) return false;
    options->app_kind = JAVA_APP_MODULE;
    const char *module = arena_copy_text(parser->arena, options->app, strcspn(options->app, "/"));
    return vm_option_apply(arena_format(parser->arena, "-Djdk.module.main=%s", module), parser->arena, options,
                           parser->error);
}

/* The boot image's modules have no finder behind them, so these boot the module system afresh. */
static bool take_module_query(Parser *parser, const char *option) {
    JavaOptions *options = parser->options;
    options->changes_modules = options->asks_about_modules = true;
    if (text_equals(option, "--list-modules")) return options->lists_modules = true;
    if (text_equals(option, "--validate-modules")) {
        vm_option_set_property(options, parser->arena, "jdk.module.validation", "true");
        return true;
    }
    options->described_module = take_value(parser, option);
    return options->described_module;
}

static bool take_option(Parser *parser, const char *option) {
    JavaOptions *options = parser->options;
    if (parser->line->take_option) {
        OptionResult result = parser->line->take_option(parser->line->context, option, &parser->cursor, parser->error);
        if (result != OPTION_UNKNOWN) return result == OPTION_TAKEN;
    }
    if (text_equals(option, "-cp") || text_equals(option, "-classpath") || option_is(option, "--class-path") ||
        option_is(option, "-Djava.class.path")) {
        options->class_path_text = take_value(parser, option);
        return options->class_path_text;
    }
    if (text_equals(option, "-m") || option_is(option, "--module")) return take_module(parser, option);
    if (text_equals(option, "--list-modules") || text_equals(option, "--validate-modules") ||
        text_equals(option, "-d") || option_is(option, "--describe-module")) {
        return take_module_query(parser, option);
    }
    if (text_equals(option, "--show-module-resolution")) option = "-Djdk.module.showModuleResolution=true";
    if (text_equals(option, "-jar")) return parser->is_jar = true;
    for (size_t i = 0; i < COUNT_OF(version_options); i++) {
        if (!text_equals(option, version_options[i].option)) continue;
        options->version = version_options[i].request;
        parser->is_version_only = version_options[i].is_all;
        return true;
    }
    OptionResult result = dalvik_option_take(option, &parser->cursor, parser->arena, options, parser->error);
    if (result != OPTION_UNKNOWN) return result == OPTION_TAKEN;
    const char *name = text_equals(option, "-p") ? "--module-path" : option;
    if (vm_option_takes_value(name)) {
        const char *value = take_value(parser, option);
        if (!value) return false;
        option = arena_format(parser->arena, "%s=%s", name, value);
    }
    return vm_option_apply(option, parser->arena, options, parser->error);
}

/* With a class path given, only a source file is told from a class by its ending: `a.jar` is a class name too. */
static void take_app(Parser *parser, const char *word) {
    JavaOptions *options = parser->options;
    options->app = word;
    JavaAppKind kind = app_file_kind(word);
    if (parser->is_jar) {
        options->app_kind = kind == JAVA_APP_DEX ? kind : JAVA_APP_JAR;
    } else {
        options->app_kind = !options->class_path_text || kind == JAVA_APP_SOURCE ? kind : JAVA_APP_MAIN_CLASS;
    }
}

/* Reads words until they run out or the app has been named. */
static bool take_words(Parser *parser, Texts words) {
    parser->cursor = (ArgumentCursor){.words = words};
    parser->owns_words = false;
    parser->expanded_end = 0;
    while (!parser->options->app && !parser->is_version_only) {
        if (!expand_next_word(parser)) return false;
        if (parser->cursor.next == parser->cursor.words.count) break;
        const char *word = parser->cursor.words.items[parser->cursor.next++];
        if (word[0] != '-') {
            take_app(parser, word);
        } else if (!take_option(parser, word)) {
            return false;
        }
    }
    return true;
}

static bool take_variable(Parser *parser, const char *name) {
    const char *value = texts_find_variable(parser->line->environment, name);
    if (!value) return true;
    Texts words = {0};
    if (!argument_variable_split(name, value, parser->arena, &words, parser->error)) return false;
    const JavaCommandLine *line = parser->line;
    JavaCommandLine plain = {.is_expanded = line->is_expanded}; /* a variable gives none of the caller's own options */
    parser->line = &plain;
    bool taken = take_words(parser, words);
    parser->line = line;
    if (!taken) return error_prefix(parser->error, "%s", name);
    return !parser->options->app || error_set(parser->error, "%s may hold only options", name);
}

static int is_jar_entry(const struct dirent *entry) {
    return text_ends_with(entry->d_name, ".jar") || text_ends_with(entry->d_name, ".JAR");
}

static int compare_entries(const struct dirent **left, const struct dirent **right) {
    return strcmp((*left)->d_name, (*right)->d_name);
}

/* Appends the jars that a wildcard stands for, or else the element itself. */
static void expand_wildcard(const char *element, Arena *arena, Texts *elements) {
    size_t count_before = elements->count;
    if (text_equals(element, "*") || text_ends_with(element, "/*")) {
        const char *folder = arena_copy_text(arena, element, strlen(element) - 1);
        struct dirent **entries = NULL;
        int count = scandir(*folder ? folder : ".", &entries, is_jar_entry, compare_entries);
        for (int i = 0; i < count; i++) {
            VECTOR_PUSH_IN(arena, elements, arena_format(arena, "%s%s", folder, entries[i]->d_name));
            free(entries[i]);
        }
        free(entries);
    }
    if (elements->count == count_before) VECTOR_PUSH_IN(arena, elements, element);
}

static void set_class_path(JavaOptions *options, Arena *arena, const char *text) {
    Texts elements = {0};
    texts_split(&elements, arena, text, ':');
    VECTOR_FOR_EACH (element, &elements) expand_wildcard(*element, arena, &options->class_path);
    options->class_path_text = texts_join(&options->class_path, arena, ':');
    VECTOR_FOR_EACH (element, &options->class_path) {
        if (!**element) *element = ".";
    }
}

static void settle_class_path(Parser *parser) {
    JavaOptions *options = parser->options;
    const char *text = options->class_path_text;
    if (options->app_kind == JAVA_APP_JAR || options->app_kind == JAVA_APP_DEX) {
        options->class_path_text = options->app;
        VECTOR_PUSH_IN(parser->arena, &options->class_path, options->app);
        return;
    }
    if (options->app_kind == JAVA_APP_CLASS_FILE) {
        const char *slash = strrchr(options->app, '/');
        text = slash ? arena_copy_text(parser->arena, options->app, MAX((size_t)(slash - options->app), 1)) : ".";
    }
    if (!text && parser->line->environment) text = texts_find_variable(parser->line->environment, "CLASSPATH");
    if (text || options->app_kind == JAVA_APP_MAIN_CLASS) {
        set_class_path(options, parser->arena, text ? text : "");
    } else {
        options->class_path_text = "";
    }
}

bool java_options_parse(const JavaCommandLine *line, Arena *arena, JavaOptions *options, Error *error) {
    *options = (JavaOptions){0};
    Parser parser = {.line = line, .arena = arena, .options = options, .error = error};
    if (line->environment &&
        !(take_variable(&parser, "JAVA_TOOL_OPTIONS") && take_variable(&parser, "JDK_JAVA_OPTIONS"))) {
        return false;
    }
    if (!take_words(&parser, line->arguments)) return false;
    if (line->expanded) *line->expanded = parser.cursor.words;
    if (!options->app && !parser.is_version_only && !options->asks_about_modules && !line->needs_no_app)
        return error_set(error, "no app or main class was given");
    for (size_t i = parser.cursor.next; i < parser.cursor.words.count; i++) {
        VECTOR_PUSH_IN(arena, &options->app_arguments, parser.cursor.words.items[i]);
    }
    dalvik_options_settle(options);
    if (options->maximum_heap_bytes && options->initial_heap_bytes > options->maximum_heap_bytes) {
        return error_set(error, "the initial heap size (-Xms) is larger than the maximum (-Xmx)");
    }
    if (!line->keeps_class_path_unsettled) settle_class_path(&parser);
    const char *module_path = java_options_find_property(options, "jdk.module.path");
    if (module_path) texts_split(&options->module_path, arena, module_path, ':');
    return true;
}
