/* roe-command: all of the `roe` command line, but for the common case that quick_main.c has already tried. */
#include "base/file.h"
#include "base/help.h"
#include "base/paths.h"
#include "base/version.h"
#include "launcher/command.h"
#include "launcher/library.h"
#include "launcher/quick_report.h"
#include "launcher/zygote_sockets.h"
#include "launcher/zygote_start.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#define MAIN_PAGE "programs/roe"

/* The commands that are programs of their own, in the private folder. */
static const struct {
    const char *command, *program;
} delegates[] = {
    {"install", "roe-apps"},
    {"uninstall", "roe-apps"},
    {"list", "roe-apps"},
    {"ps", "roe-apps"},
    {"kill", "roe-apps"},
    {"meminfo", "roe-apps"},
    {"heapdump", "roe-apps"},
    {"dex", "roe-dex"},
    {"dump", "roe-dex"},
    {"bench", "roe-bench"},
    {"preloaded-classes", "roe-preloaded-classes"},
    {"--complete", "roe-complete"},
};

static int fail(Invocation *invocation, const char *format, const char *subject) {
    error_set(&invocation->error, format, subject);
    return FAILED;
}

/* Prints the answer, and returns whether there was one. */
static bool ask_zygote(int connection, RequestKind kind) {
    Reply reply;
    if (connection < 0 || connection_send_command(connection, kind) != 0) return false;
    if (connection_receive(connection, false, &reply) != 0 || reply.status != 0) return false;
    if (reply.message_bytes) puts(reply.message);
    /* A stopping supervisor holds the connection until it has exited. */
    return kind != REQUEST_STOP || TEMP_FAILURE_RETRY(read(connection, &reply, 1)) <= 0;
}

static bool ask_zygote_at(const char *socket, RequestKind kind) {
    AUTO_CLOSE int connection = connection_open(socket);
    return ask_zygote(connection, kind);
}

/* Returns whether any answered. */
static bool ask_all_zygotes(const Caller *caller, RequestKind kind) {
    SCOPED_ARENA(arena);
    Texts sockets = zygote_sockets(caller, &arena);
    bool has_answer = false;
    VECTOR_FOR_EACH (socket, &sockets) has_answer |= ask_zygote_at(*socket, kind);
    return has_answer;
}

static int control_zygote(Invocation *invocation) {
    Texts words = invocation->arguments;
    bool has_options = words.count > 1 && text_equals(words.items[0], "start");
    const char *action = words.count == 1 || has_options ? words.items[0] : "";
    const Caller *caller = &invocation->client->caller;
    if (text_equals(action, "start")) {
        Texts options = {.items = words.items + 1, .count = words.count - 1};
        if (has_options && !zygote_start_with_options(invocation, caller, options)) return FAILED;
        AUTO_CLOSE int connection = library_connect(invocation->client, &invocation->error);
        if (connection < 0) return FAILED;
        if (ask_zygote(connection, REQUEST_STATUS)) return EXIT_SUCCESS;
        return fail(invocation, "the zygote at %s does not answer", caller->socket.text);
    }
    if (text_equals(action, "stop")) {
        ask_all_zygotes(caller, REQUEST_STOP);
        return EXIT_SUCCESS;
    }
    if (!text_equals(action, "status")) {
        help_refuse_usage("zygote", &invocation->error);
        return FAILED;
    }
    if (ask_all_zygotes(caller, REQUEST_STATUS)) return EXIT_SUCCESS;
    puts("no zygote is running");
    return EXIT_FAILURE;
}

static int become(const char *name, char **arguments, Invocation *invocation) {
    const char *program = arena_format(&invocation->arena, "%s/%s", invocation->private_folder, name);
    execv(program, arguments);
    error_set_errno(&invocation->error, "cannot run %s", program);
    return FAILED;
}

/* NULL if there is no such command. Each has a page, which is how `roe --help` comes to list it. */
static const char *find_page(const char *command, Invocation *invocation) {
    const char *page = arena_format(&invocation->arena, "roe-%s", command);
    const char *path = arena_format(&invocation->arena, "%s/help/%s.txt", invocation->private_folder, page);
    return access(path, F_OK) == 0 ? page : NULL;
}

static int refuse_command(const char *command, Invocation *invocation) {
    return fail(invocation, "unknown command %s (`roe --help` lists them)", command);
}

static int help_command(Invocation *invocation) {
    if (!invocation->arguments.count) return help_print(MAIN_PAGE, stdout);
    const char *command = invocation->arguments.items[0], *page = find_page(command, invocation);
    return page ? help_print(page, stdout) : refuse_command(command, invocation);
}

static int dispatch(char **arguments, Invocation *invocation) {
    const char *command = arguments[1];
    if (help_is_wanted(MAIN_PAGE, texts_over(arguments + 1))) return help_print(MAIN_PAGE, stdout);
    if (text_equals(command, "--version")) {
        puts("roe " ROE_VERSION);
        return EXIT_SUCCESS;
    }
    invocation->private_folder = paths_private_folder(&invocation->arena, &invocation->error);
    if (!invocation->private_folder) return FAILED;
    if (text_equals(command, ZYGOTE_START_COMMAND)) return zygote_start_command(invocation);
    if (text_equals(command, QUICK_REPORT_COMMAND)) return finish_report_command(invocation);
    const char *page = find_page(command, invocation);
    if (page && help_is_wanted(page, invocation->arguments)) return help_print(page, stdout);
    if (text_equals(command, "help")) return help_command(invocation);
    for (size_t i = 0; i < COUNT_OF(delegates); i++) {
        if (text_equals(command, delegates[i].command)) return become(delegates[i].program, arguments, invocation);
    }
    RoeError failure;
    invocation->client = roe_open(NULL, &failure);
    if (!invocation->client) return fail(invocation, "%s", failure.message);
    if (text_equals(command, "batch")) return batch_command(invocation);
    if (text_equals(command, "compile")) return compile_command(invocation);
    if (text_equals(command, "doctor")) return doctor_command(invocation);
    if (text_equals(command, "run")) return run_command(invocation);
    if (text_equals(command, "zygote")) return control_zygote(invocation);
    return refuse_command(command, invocation);
}

int main(int count, char **arguments) {
    if (count < 2) {
        help_print(MAIN_PAGE, stderr);
        return EXIT_ROE_FAILED;
    }
    Invocation invocation = {.arguments = texts_over(arguments + 2), .environment = texts_over(environ)};
    int status = dispatch(arguments, &invocation);
    if (status == FAILED) report("%s", invocation.error.message);
    roe_close(invocation.client);
    arena_free(&invocation.arena);
    return status == FAILED ? EXIT_ROE_FAILED : status;
}
