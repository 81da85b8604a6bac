/* Each command reads its arguments, and then acts unless it is only being checked. */
#include "init/commands.h"

#include "base/file.h"
#include "base/memory.h"
#include "init/actions.h"
#include "init/keywords.h"
#include "init/properties.h"
#include "init/services.h"
#include "init/values.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <syslog.h>
#include <unistd.h>

enum { DEFAULT_WAIT_MS = 5000 };

typedef struct {
    Init *init;
    const Statement *statement;
    const char *name;
    const char *const *arguments;
    size_t count;
    bool is_check;
    Wait *wait;
    Error *error;
} Call;

struct CommandRow {
    Keyword keyword;
    bool (*run)(const Call *call);
};

static bool succeeded(const Call *call, int result, const char *path) {
    return result == 0 || error_set_errno(call->error, "%s", path);
}

static bool control_service(const Call *call) {
    const char *name = call->arguments[call->count - 1];
    if (call->count == 2 && !text_equals(call->arguments[0], "--only-if-running")) {
        return error_set(call->error, "the only option is --only-if-running");
    }
    const Service *service = services_find(call->init, name, call->error);
    if (!service || call->is_check || (call->count == 2 && service->state != SERVICE_RUNNING)) return service != NULL;
    return services_control(call->init, call->name, name, call->error);
}

static bool control_class(const Call *call) {
    bool only_enabled = call->count == 2;
    if (only_enabled && !text_equals(call->arguments[0], "--only-enabled")) {
        return error_set(call->error, "the only option is --only-enabled");
    }
    if (call->is_check) return true;
    const char *class = call->arguments[call->count - 1];
    if (text_equals(call->name, "class_start")) services_start_class(call->init, class);
    VECTOR_FOR_EACH (entry, &call->init->services) {
        Service *service = *entry;
        if (!service_is_in_class(service, class)) continue;
        if (text_equals(call->name, "class_stop")) service_stop(call->init, service, true);
        if (text_equals(call->name, "class_reset")) service_stop(call->init, service, false);
        if (text_equals(call->name, "class_restart") && !(only_enabled && service->is_disabled))
            service_restart(call->init, service);
    }
    return true;
}

static void wait_for_service(const Call *call, const Service *service) {
    *call->wait = (Wait){.statement = call->statement, .service = service};
}

static bool run_exec_start(const Call *call) {
    Service *service = services_find(call->init, call->arguments[0], call->error);
    if (!service || call->is_check) return service != NULL;
    service->is_oneshot = true;
    if (!service_start(call->init, service, call->error)) return false;
    wait_for_service(call, service);
    return true;
}

/* [LABEL [USER [GROUP...]]] -- PROGRAM [ARGUMENT...]. The label is SELinux's, and means nothing here. */
static bool run_exec(const Call *call) {
    size_t dashes = 0;
    while (dashes < call->count && !text_equals(call->arguments[dashes], "--")) dashes++;
    size_t first = dashes == call->count ? 0 : dashes + 1;
    if (first == call->count) return error_set(call->error, "no program follows --");
    SCOPED_ARENA(arena);
    Service draft = service_with_defaults(NULL, call->statement);
    draft.is_oneshot = true;
    if (first > 2 && !value_user(call->arguments[1], &draft.user, call->error)) return false;
    for (size_t i = 2; i + 1 < first; i++) {
        VECTOR_PUSH_IN(&arena, &draft.groups, SAME_GROUP);
        if (!value_group(call->arguments[i], &draft.groups.items[i - 2], call->error)) return false;
    }
    if (call->is_check) return true;
    Texts arguments = {.items = (const char **)call->arguments + first, .count = call->count - first};
    const Service *service = services_start_unnamed(call->init, &draft, &arguments, call->error);
    if (service && text_equals(call->name, "exec")) wait_for_service(call, service);
    return service != NULL;
}

static bool run_trigger(const Call *call) {
    if (!call->is_check) actions_queue_event(call->init, call->arguments[0]);
    return true;
}

static bool run_setprop(const Call *call) {
    if (call->is_check) return value_name(call->arguments[0], "property", call->error);
    return property_set(call->init, call->arguments[0], call->arguments[1], call->error);
}

static bool run_wait_for_prop(const Call *call) {
    if (call->is_check) return value_name(call->arguments[0], "property", call->error);
    *call->wait = (Wait){.statement = call->statement,
                         .property = memory_format("%s", call->arguments[0]),
                         .value = memory_format("%s", call->arguments[1])};
    return true;
}

static bool run_wait(const Call *call) {
    int64_t timeout_ms = DEFAULT_WAIT_MS;
    if (call->count == 2 && !value_seconds(call->arguments[1], &timeout_ms, call->error)) return false;
    if (call->is_check) return true;
    *call->wait = (Wait){.statement = call->statement,
                         .path = memory_format("%s", call->arguments[0]),
                         .deadline_ms = now_ms() + timeout_ms};
    return true;
}

static bool run_export(const Call *call) {
    const char *name = call->arguments[0];
    if (!*name || strchr(name, '=')) return error_set(call->error, "'%s' cannot name a variable", name);
    return call->is_check || succeeded(call, setenv(name, call->arguments[1], true), name);
}

static bool run_setrlimit(const Call *call) {
    Limit limit;
    return value_limit(call->arguments, &limit, call->error) &&
           (call->is_check || succeeded(call, setrlimit(limit.resource, &limit.limit), call->arguments[0]));
}

static bool run_loglevel(const Call *call) {
    int level = 0;
    if (!value_integer(call->arguments[0], LOG_EMERG, LOG_DEBUG, &level, call->error)) return false;
    if (!call->is_check) call->init->log_level = level;
    return true;
}

/* None of the commands on files follows a link at the end of its path: init may be root, and the folder another's. */

static bool change_mode(const Call *call, const char *path, mode_t mode) {
    return succeeded(call, fchmodat(AT_FDCWD, path, mode, AT_SYMLINK_NOFOLLOW), path);
}

static bool run_mkdir(const Call *call) {
    size_t count = call->count;
    while (text_after(call->arguments[count - 1], "encryption=") || text_after(call->arguments[count - 1], "key=")) {
        if (--count == 0) return error_set(call->error, "there is no path");
    }
    mode_t mode = 0755;
    uid_t user = SAME_USER;
    gid_t group = SAME_GROUP;
    if ((count > 1 && !value_mode(call->arguments[1], &mode, call->error)) ||
        (count > 2 && !value_user(call->arguments[2], &user, call->error)) ||
        (count > 3 && !value_group(call->arguments[3], &group, call->error))) {
        return false;
    }
    if (call->is_check) return true;
    const char *path = call->arguments[0];
    bool is_new = mkdir(path, S_IRWXU) == 0;
    if (!is_new && errno != EEXIST) return succeeded(call, -1, path);
    AUTO_CLOSE int folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    return succeeded(call, folder < 0 || fchown(folder, user, group) || ((is_new || count > 1) && fchmod(folder, mode)),
                     path);
}

static bool run_chmod(const Call *call) {
    mode_t mode = 0;
    return value_mode(call->arguments[0], &mode, call->error) &&
           (call->is_check || change_mode(call, call->arguments[1], mode));
}

static bool run_chown(const Call *call) {
    uid_t user = SAME_USER;
    gid_t group = SAME_GROUP;
    const char *path = call->arguments[call->count - 1];
    return value_user(call->arguments[0], &user, call->error) &&
           (call->count == 2 || value_group(call->arguments[1], &group, call->error)) &&
           (call->is_check || succeeded(call, lchown(path, user, group), path));
}

/* O_NONBLOCK: a FIFO with nobody at its other end must not hold init up. */
static bool write_file(const Call *call, const char *path, Bytes contents) {
    AUTO_CLOSE int file =
        open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, 0600);
    return succeeded(call, file < 0 || !file_write_all(file, contents.bytes, contents.size), path);
}

static bool run_write(const Call *call) {
    const char *text = call->arguments[1];
    return call->is_check || write_file(call, call->arguments[0], (Bytes){(const uint8_t *)text, strlen(text)});
}

static bool run_copy(const Call *call) {
    if (call->is_check) return true;
    const char *path = call->arguments[0];
    SCOPED_BUFFER(contents);
    AUTO_CLOSE int source = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    struct stat status = {0};
    if (!succeeded(call, source < 0 || fstat(source, &status), path)) return false;
    if (!S_ISREG(status.st_mode)) return error_set(call->error, "%s is not a regular file", path);
    return succeeded(call, !file_read_descriptor(source, &contents), path) &&
           write_file(call, call->arguments[1], buffer_bytes(&contents));
}

static bool run_symlink(const Call *call) {
    return call->is_check || succeeded(call, symlink(call->arguments[0], call->arguments[1]), call->arguments[1]);
}

static bool run_remove(const Call *call) {
    int flags = text_equals(call->name, "rmdir") ? AT_REMOVEDIR : 0;
    return call->is_check || succeeded(call, unlinkat(AT_FDCWD, call->arguments[0], flags), call->arguments[0]);
}

#define EXEC_USAGE "[LABEL [USER [GROUP...]]] -- PROGRAM [ARGUMENT...]"

static const CommandRow rows[] = {
    {{"start", 1, 1, "SERVICE"}, control_service},
    {{"stop", 1, 1, "SERVICE"}, control_service},
    {{"restart", 1, 2, "[--only-if-running] SERVICE"}, control_service},
    {{"enable", 1, 1, "SERVICE"}, control_service},
    {{"class_start", 1, 1, "CLASS"}, control_class},
    {{"class_stop", 1, 1, "CLASS"}, control_class},
    {{"class_reset", 1, 1, "CLASS"}, control_class},
    {{"class_restart", 1, 2, "[--only-enabled] CLASS"}, control_class},
    {{"exec", 1, ANY_NUMBER, EXEC_USAGE}, run_exec},
    {{"exec_background", 1, ANY_NUMBER, EXEC_USAGE}, run_exec},
    {{"exec_start", 1, 1, "SERVICE"}, run_exec_start},
    {{"trigger", 1, 1, "EVENT"}, run_trigger},
    {{"setprop", 2, 2, "NAME VALUE"}, run_setprop},
    {{"wait_for_prop", 2, 2, "NAME VALUE"}, run_wait_for_prop},
    {{"wait", 1, 2, "PATH [SECONDS]"}, run_wait},
    {{"export", 2, 2, "NAME VALUE"}, run_export},
    {{"setrlimit", 3, 3, "RESOURCE SOFT HARD"}, run_setrlimit},
    {{"loglevel", 1, 1, "LEVEL"}, run_loglevel},
    {{"mkdir", 1, 6, "PATH [MODE [USER [GROUP]]]"}, run_mkdir},
    {{"chmod", 2, 2, "MODE PATH"}, run_chmod},
    {{"chown", 2, 3, "USER [GROUP] PATH"}, run_chown},
    {{"write", 2, 2, "PATH TEXT"}, run_write},
    {{"copy", 2, 2, "FROM TO"}, run_copy},
    {{"symlink", 2, 2, "TARGET PATH"}, run_symlink},
    {{"rm", 1, 1, "PATH"}, run_remove},
    {{"rmdir", 1, 1, "PATH"}, run_remove},
};

static const char *const device_only[] = {
    "bootchart",
    "class_start_post_data",
    "class_reset_post_data",
    "copy_per_line",
    "domainname",
    "enter_default_mount_ns",
    "hostname",
    "ifup",
    "init_user0",
    "insmod",
    "installkey",
    "interface_*",
    "load_*",
    "mark_post_data",
    "mount*",
    "perform_apex_config",
    "readahead",
    "remount_userdata",
    "restorecon*",
    "swapo*",
    "sysclktz",
    "umount*",
    "update_linker_config",
    "verity_*",
    NULL,
};

bool command_parse(Init *init, const Statement *statement, Commands *commands, Error *error) {
    for (const CommandRow *row = rows; row < rows + COUNT_OF(rows); row++) {
        if (!text_equals(row->keyword.name, statement->words.items[0])) continue;
        if (!keyword_check_count(&row->keyword, statement, error)) return false;
        VECTOR_PUSH_IN(&init->arena, commands, (Command){*statement, row});
        return true;
    }
    return keyword_skip_device_only(device_only, statement) ||
           error_set(error, "there is no command '%s'", statement->words.items[0]);
}

/* With no `wait`, it is only checked. */
static bool call(Init *init, const Command *command, Wait *wait, Error *error) {
    bool is_check = !wait;
    SCOPED_ARENA(arena);
    Texts words;
    if (!properties_expand_all(is_check ? NULL : init, &command->statement.words, &arena, &words, error)) return false;
    VECTOR_FOR_EACH (word, &command->statement.words) {
        if (is_check && strstr(*word, "${")) return true;
    }
    const char *name = command->row->keyword.name;
    return command->row->run(
               &(Call){init, &command->statement, name, words.items + 1, words.count - 1, is_check, wait, error}) ||
           error_prefix(error, "%s", name);
}

bool command_check(Init *init, const Command *command, Error *error) {
    return call(init, command, NULL, error);
}

void command_run(Init *init, const Command *command, Wait *wait) {
    Error error;
    if (!call(init, command, wait, &error)) statement_report(&command->statement, "%s", error.message);
}
