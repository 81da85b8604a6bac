#include "init/service_options.h"

#include "init/commands.h"
#include "init/keywords.h"
#include "init/properties.h"
#include "init/sockets.h"
#include "init/values.h"

#include <fcntl.h>
#include <linux/ioprio.h>
#include <sched.h>
#include <sys/capability.h>
#include <sys/socket.h>

enum { MILLISECONDS_PER_MINUTE = 60 * 1000, DEFAULT_CRITICAL_MINUTES = 4 };

typedef struct {
    Init *init;
    Arena *arena;
    Service *service;
    const Statement *statement;
    const char *const *arguments;
    size_t count;
    Error *error;
} Option;

static void add_arguments(const Option *option, Texts *texts) {
    for (size_t i = 0; i < option->count; i++) VECTOR_PUSH_IN(option->arena, texts, option->arguments[i]);
}

static bool take_class(const Option *option) {
    add_arguments(option, &option->service->classes);
    return true;
}

static bool take_writepid(const Option *option) {
    add_arguments(option, &option->service->pid_files);
    return true;
}

static bool take_flag(const Option *option) {
    const char *name = option->statement->words.items[0];
    Service *service = option->service;
    service->is_disabled_by_file |= text_equals(name, "disabled");
    service->is_disabled = service->is_disabled_by_file;
    service->is_oneshot |= text_equals(name, "oneshot");
    service->is_gently_killed |= text_equals(name, "gentle_kill");
    service->overrides |= text_equals(name, "override");
    return true;
}

static bool take_user(const Option *option) {
    return value_user(option->arguments[0], &option->service->user, option->error);
}

static bool take_group(const Option *option) {
    option->service->groups.count = 0;
    for (size_t i = 0; i < option->count; i++) {
        gid_t group = 0;
        if (!value_group(option->arguments[i], &group, option->error)) return false;
        VECTOR_PUSH_IN(option->arena, &option->service->groups, group);
    }
    return true;
}

static bool take_capabilities(const Option *option) {
    option->service->has_capabilities = true;
    for (size_t i = 0; i < option->count; i++) {
        const char *name = option->arguments[i];
        cap_value_t capability = 0;
        if (cap_from_name(arena_format(option->arena, "cap_%s", text_after(name, "CAP_") ?: name), &capability) != 0) {
            return error_set(option->error, "there is no capability '%s'", name);
        }
        option->service->capabilities |= (uint64_t)1 << capability;
    }
    return true;
}

static bool take_onrestart(const Option *option) {
    Statement command = *option->statement;
    command.words = (Texts){.items = (const char **)option->arguments, .count = option->count};
    return command_parse(option->init, &command, &option->service->on_restart, option->error);
}

static bool take_critical(const Option *option) {
    int minutes = DEFAULT_CRITICAL_MINUTES;
    for (size_t i = 0; i < option->count; i++) {
        const char *argument = properties_expand(option->init, option->arguments[i], option->arena, option->error);
        if (!argument) return false;
        const char *window = text_after(argument, "window=");
        if (window && text_equals(window, "off")) return true;
        if (window && !value_integer(window, 0, INT32_MAX, &minutes, option->error)) return false;
        if (!window && !text_after(argument, "target="))
            return error_set(option->error, "'%s' is neither window= nor target=", argument);
    }
    option->service->is_critical = true;
    option->service->critical_window_ms = (int64_t)minutes * MILLISECONDS_PER_MINUTE;
    return true;
}

static bool take_restart_period(const Option *option) {
    return value_seconds(option->arguments[0], &option->service->restart_period_ms, option->error);
}

static bool take_timeout_period(const Option *option) {
    return value_seconds(option->arguments[0], &option->service->timeout_ms, option->error);
}

static bool take_setenv(const Option *option) {
    const char *name = option->arguments[0];
    if (!*name || strchr(name, '=')) return error_set(option->error, "'%s' cannot name a variable", name);
    VECTOR_PUSH_IN(option->arena, &option->service->variables,
                   arena_format(option->arena, "%s=%s", name, option->arguments[1]));
    return true;
}

static bool take_rlimit(const Option *option) {
    Limit limit;
    if (!value_limit(option->arguments, &limit, option->error)) return false;
    VECTOR_PUSH_IN(option->arena, &option->service->limits, limit);
    return true;
}

static bool take_priority(const Option *option) {
    option->service->has_priority = true;
    return value_integer(option->arguments[0], -20, 19, &option->service->priority, option->error);
}

static bool take_oom_score(const Option *option) {
    option->service->has_oom_score = true;
    return value_integer(option->arguments[0], -1000, 1000, &option->service->oom_score, option->error);
}

typedef struct {
    const char *word;
    int value;
} Choice;

static bool choose(const Option *option, const char *word, const Choice *choices, int *value) {
    Texts words = {0};
    for (; choices->word; choices++) {
        *value = choices->value;
        if (text_equals(word, choices->word)) return true;
        VECTOR_PUSH_IN(option->arena, &words, choices->word);
    }
    return error_set(option->error, "'%s' is not one of %s", word, texts_join(&words, option->arena, '|'));
}

static bool take_ioprio(const Option *option) {
    static const Choice classes[] = {
        {"rt", IOPRIO_CLASS_RT}, {"be", IOPRIO_CLASS_BE}, {"idle", IOPRIO_CLASS_IDLE}, {0}};
    int class = 0, level = 0;
    if (!choose(option, option->arguments[0], classes, &class) ||
        !value_integer(option->arguments[1], 0, 7, &level, option->error))
        return false;
    option->service->io_priority = class << IOPRIO_CLASS_SHIFT | level;
    return true;
}

static bool take_namespace(const Option *option) {
    /* A new pid namespace needs a /proc of its own. */
    static const Choice kinds[] = {{"pid", CLONE_NEWPID | CLONE_NEWNS}, {"mnt", CLONE_NEWNS}, {0}};
    for (size_t i = 0; i < option->count; i++) {
        int flags = 0;
        if (!choose(option, option->arguments[i], kinds, &flags)) return false;
        option->service->namespaces |= flags;
    }
    return true;
}

static bool take_file(const Option *option) {
    static const Choice modes[] = {{"r", O_RDONLY}, {"w", O_WRONLY}, {"rw", O_RDWR}, {0}};
    PassedFile file = {.path = properties_expand(option->init, option->arguments[0], option->arena, option->error)};
    if (!file.path || !choose(option, option->arguments[1], modes, &file.open_flags)) return false;
    VECTOR_PUSH_IN(option->arena, &option->service->files, file);
    return true;
}

static bool take_socket(const Option *option) {
    static const Choice types[] = {{"stream", SOCK_STREAM}, {"dgram", SOCK_DGRAM}, {"seqpacket", SOCK_SEQPACKET}, {0}};
    static const Choice suffixes[] = {{"passcred", true}, {"listen", false}, {0}};
    Socket socket = {.name = option->arguments[0], .user = SAME_USER, .group = SAME_GROUP, .descriptor = -1};
    Texts type = {0};
    texts_split(&type, option->arena, option->arguments[1], '+');
    if (!value_name(socket.name, "socket", option->error) || !choose(option, type.items[0], types, &socket.type) ||
        !value_mode(option->arguments[2], &socket.mode, option->error) ||
        (option->count > 3 && !value_user(option->arguments[3], &socket.user, option->error)) ||
        (option->count > 4 && !value_group(option->arguments[4], &socket.group, option->error))) {
        return false;
    }
    if (text_equals(socket.name, CONTROL_SOCKET_NAME)) return error_set(option->error, "%s is init's own", socket.name);
    for (size_t i = 1; i < type.count; i++) {
        int passes_credentials = 0;
        if (!choose(option, type.items[i], suffixes, &passes_credentials)) return false;
        socket.passes_credentials |= passes_credentials;
    }
    VECTOR_PUSH_IN(option->arena, &option->service->sockets, socket);
    return true;
}

static const struct {
    Keyword keyword;
    bool (*take)(const Option *option);
} rows[] = {
    {{"class", 1, ANY_NUMBER, "NAME..."}, take_class},
    {{"user", 1, 1, "USER"}, take_user},
    {{"group", 1, ANY_NUMBER, "GROUP..."}, take_group},
    {{"capabilities", 0, ANY_NUMBER, "[CAPABILITY...]"}, take_capabilities},
    {{"disabled", 0, 0, ""}, take_flag},
    {{"oneshot", 0, 0, ""}, take_flag},
    {{"gentle_kill", 0, 0, ""}, take_flag},
    {{"override", 0, 0, ""}, take_flag},
    {{"onrestart", 1, ANY_NUMBER, "COMMAND"}, take_onrestart},
    {{"critical", 0, 2, "[window=MINUTES] [target=TARGET]"}, take_critical},
    {{"restart_period", 1, 1, "SECONDS"}, take_restart_period},
    {{"timeout_period", 1, 1, "SECONDS"}, take_timeout_period},
    {{"setenv", 2, 2, "NAME VALUE"}, take_setenv},
    {{"rlimit", 3, 3, "RESOURCE SOFT HARD"}, take_rlimit},
    {{"priority", 1, 1, "NICENESS"}, take_priority},
    {{"ioprio", 2, 2, "rt|be|idle LEVEL"}, take_ioprio},
    {{"oom_score_adjust", 1, 1, "SCORE"}, take_oom_score},
    {{"namespace", 1, 2, "pid|mnt..."}, take_namespace},
    {{"file", 2, 2, "PATH r|w|rw"}, take_file},
    {{"writepid", 1, ANY_NUMBER, "PATH..."}, take_writepid},
    {{"socket", 3, 6, "NAME TYPE MODE [USER [GROUP]]"}, take_socket},
};

static const char *const device_only[] = {
    "console",           "enter_namespace", "interface",       "keycodes", "memcg.*",
    "reboot_on_failure", "seclabel",        "shared_kallsyms", "shutdown", "sigstop",
    "stdio_to_kmsg",     "task_profiles",   "updatable",       NULL,
};

bool service_option_parse(Init *init, Service *service, const Statement *statement, Error *error) {
    const Texts *words = &statement->words;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (!text_equals(rows[i].keyword.name, words->items[0])) continue;
        return keyword_check_count(&rows[i].keyword, statement, error) &&
               (rows[i].take(
                    &(Option){init, &init->arena, service, statement, words->items + 1, words->count - 1, error}) ||
                error_prefix(error, "%s", words->items[0]));
    }
    return keyword_skip_device_only(device_only, statement) ||
           error_set(error, "there is no service option '%s'", words->items[0]);
}
