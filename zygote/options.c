#include "zygote/options.h"

#include "base/java_options.h"
#include "zygote/system/activation.h"

#define FIELD(name) offsetof(ZygoteOptions, name)

static const struct {
    const char *name;
    size_t field;
    bool is_passed_on;
} valued[] = {
    {"--socket", FIELD(socket), false},
    {"--cache", FIELD(cache), false},
    {"--data", FIELD(data), true},
    {"--jdk", FIELD(jdk), true},
    {"--idle-seconds", FIELD(idle_seconds), true},
    {"--pool", FIELD(pool), true},
    {"--landlock-abi", FIELD(landlock_abi), true},
    {"--memory-cap", FIELD(caps[LIMIT_MEMORY]), true},
    {"--disk-cap", FIELD(caps[LIMIT_DISK]), true},
    {"--thread-cap", FIELD(caps[LIMIT_THREADS]), true},
    {"--preloaded-classes", FIELD(preloaded_classes), true},
    {"--stored-list", FIELD(stored_list), true},
    {"--socket-name", FIELD(socket_name), false},
    {"--abi-list", FIELD(abi_list), true},
    {"--nice-name", FIELD(nice_name), false},
    {"--maximum-supervisors", FIELD(maximum_supervisors), false},
    {"--class-path", FIELD(class_path), true},
    {"-classpath", FIELD(class_path), false},
    {"-cp", FIELD(class_path), false},
    {"-Djava.class.path", FIELD(class_path), false},
    {"--role", FIELD(role), false},
    {"--socket-folder", FIELD(socket_folder), true},
};

static OptionResult take_option(ZygoteOptions *options, const char *word, ArgumentCursor *cursor, Error *error) {
    for (size_t i = 0; i < COUNT_OF(valued); i++) {
        if (!option_is(word, valued[i].name)) continue;
        const char **value = (const char **)((char *)options + valued[i].field);
        *value = argument_cursor_value(cursor, word, error);
        return *value ? OPTION_TAKEN : OPTION_FAILED;
    }
    if (text_equals(word, "--detach")) {
        options->detach = true;
    } else if (text_equals(word, "--zygote") || text_equals(word, "-Xzygote")) {
        options->is_system = true;
    } else if (text_equals(word, "--start-system-server")) {
        options->is_system = options->starts_manager = true;
    } else if (!text_equals(word, "--enable-lazy-preload")) { /* a template always boots when it is first needed */
        return OPTION_UNKNOWN;
    }
    return OPTION_TAKEN;
}

/* Only java's own: a grant here would reach every user's apps. */
static bool check_vm_options(const Texts *vm_options, Error *error) {
    SCOPED_ARENA(arena);
    JavaCommandLine line = {.is_expanded = true};
    VECTOR_FOR_EACH (option, vm_options) VECTOR_PUSH_IN(&arena, &line.arguments, *option);
    VECTOR_PUSH_IN(&arena, &line.arguments, "Main");
    JavaOptions java = {0};
    if (!java_options_parse(&line, &arena, &java, error)) return false;
    return (java.app_kind == JAVA_APP_MAIN_CLASS && !java.app_arguments.count) ||
           error_set(error, "the zygote's VM options cannot name an app");
}

bool zygote_options_parse(Texts words, Arena *arena, ZygoteOptions *options, Error *error) {
    const char *folder = NULL; /* app_process ignores it too */
    *options = (ZygoteOptions){.socket_name = "zygote"};
    for (ArgumentCursor cursor = {.words = words}; cursor.next < words.count;) {
        const char *word = words.items[cursor.next++];
        OptionResult result = take_option(options, word, &cursor, error);
        if (result == OPTION_FAILED) return false;
        if (result == OPTION_TAKEN) continue;
        if (folder) return error_set(error, "unknown option %s", word);
        if (*word == '-') VECTOR_PUSH_IN(arena, &options->vm_options, word);
        if (*word != '-') folder = word;
    }
    options->is_system |= !options->socket && !options->detach && activation_is_offered(options->socket_name);
    if (options->is_system || options->role) {
        if (options->detach) return error_set(error, "the system zygote stays in the foreground: it has no --detach");
        return check_vm_options(&options->vm_options, error);
    }
    const char *stray = options->vm_options.count ? options->vm_options.items[0] : folder;
    if (stray) return error_set(error, "unknown option %s", stray);
    return !(options->class_path || options->abi_list || options->maximum_supervisors || options->nice_name) ||
           error_set(error, "those options are for the system zygote: add --zygote");
}

void zygote_options_append_for_member(const ZygoteOptions *options, Arena *arena, Texts *words) {
    for (size_t i = 0; i < COUNT_OF(valued); i++) {
        const char *value = *(const char *const *)((const char *)options + valued[i].field);
        if (value && valued[i].is_passed_on)
            VECTOR_PUSH_IN(arena, words, arena_format(arena, "%s=%s", valued[i].name, value));
    }
    VECTOR_FOR_EACH (option, &options->vm_options) VECTOR_PUSH_IN(arena, words, *option);
}

bool zygote_options_parse_number(const char *text, int *number, Error *error) {
    uint64_t value = 0;
    if (text && (!option_parse_size(text, &value) || value > INT32_MAX))
        return error_set(error, "%s is not a number", text);
    if (text) *number = (int)value;
    return true;
}
