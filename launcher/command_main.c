/* roe-command: all of the `roe` command line, but for the common case that quick_main.c has already tried. */
#include "base/file.h"
#include "base/paths.h"
#include "base/version.h"
#include "launcher/command.h"
#include "launcher/library.h"
#include "launcher/zygote_sockets.h"
#include "launcher/zygote_start.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static const char usage[] =
    "usage: roe run [OPTION...] APP [ARG...]            APP: a .jar, .dex, .apk, .class or .java file, or an installed "
    "name\n"
    "       roe run [OPTION...] -cp PATH MAIN [ARG...]\n"
    "       roe run [OPTION...] -m MODULE[/MAIN] [ARG...]\n"
    "       roe batch [-j N] [FILE]                     a job a line: {\"id\": \"a\", \"run\": [\"app.jar\"]}\n"
    "       roe install [OPTION...] [--name NAME] APP   keep a copy of APP, or of -cp PATH MAIN, with these options\n"
    "       roe uninstall NAME                          remove it and its data\n"
    "       roe list [--json] | ps [--json]             the installed apps; the running ones\n"
    "       roe kill PID|NAME\n"
    "       roe meminfo [--json] [PID]                  the memory of the running apps, space by space\n"
    "       roe heapdump PID FILE                       write an app's heap as HPROF\n"
    "       roe compile [--filter F] APP|-cp PATH       compile now; F is verify, speed-profile (the default) or "
    "speed\n"
    "       roe compile                                 finish all background compiling\n"
    "       roe dex --output OUT IN...                  class files, folders and jars to a .dex, .jar or .apk\n"
    "       roe dump [--verify] FILE                    list and disassemble DEX, or verify it\n"
    "       roe zygote start|stop|status\n"
    "       roe doctor [--json]                         the JDK, the cache, and what the sandbox enforces here\n"
    "       roe --help | --version\n"
    "\n"
    "Runs a Java app in a sandboxed fork of your zygote, which it starts if need be. With no grant the app can\n"
    "read its class path and the JDK, and write a private temporary folder.\n"
    "\n"
    "  --allow-read PATH    read a file, or all below a folder\n"
    "  --allow-write PATH   read and write it\n"
    "  --allow-env NAME     see an environment variable\n"
    "  --allow-net          connect and listen over IP\n"
    "  --allow-exec         run the system's programs, in the same sandbox\n"
    "  --allow-all          no sandbox: your own rights and environment\n"
    "\n"
    "  --cpu-limit 500ms    --memory-limit 64m    --disk-limit 16m\n"
    "  --time-limit 2s      --output-limit 1m     --thread-limit 32\n"
    "  --report FILE        write the verdict and the figures as JSON\n"
    "\n"
    "For install: --system uses the system zygote's apps, --persistent has it keep the app running, and\n"
    "--launch-user USER, --launch-group GROUP and --launch-anyone say who may launch it besides root.\n"
    "--preload gives it a zygote of its own, which initialises its main class or those in --preload-classes FILE,\n"
    "and runs --warm-up CLASS.METHOD, within --preload-limit 60s.\n"
    "\n"
    "As java has them: -cp, -jar, -p, -m, -D, -Xms, -Xmx, -Xss, -ea, -da, -Xint, -verbose:gc, -verbose:class,\n"
    "--add-opens, --add-exports, --add-modules, --enable-preview, -version, @argfile.\n"
    "\n"
    "The exit status is the app's own, 128 + N after signal N, 124 when a limit ended it,\n"
    "or 125 when roe itself fails.\n";

static const char *const app_commands[] = {"install", "uninstall", "list", "ps", "kill", "meminfo", "heapdump"};
static const char *const unimplemented_commands[] = {"bench"};

static int fail(Invocation *invocation, const char *format, const char *subject) {
    error_set(&invocation->error, format, subject);
    return FAILED;
}

static bool asks_for_help(const char *word) {
    return text_equals(word, "--help") || text_equals(word, "-h") || text_equals(word, "-help");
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
    const char *action = invocation->arguments.count == 1 ? invocation->arguments.items[0] : "";
    const Caller *caller = &invocation->client->caller;
    if (text_equals(action, "start")) {
        AUTO_CLOSE int connection = library_connect(invocation->client, &invocation->error);
        if (connection < 0) return FAILED;
        if (ask_zygote(connection, REQUEST_STATUS)) return EXIT_SUCCESS;
        return fail(invocation, "the zygote at %s does not answer", caller->socket.text);
    }
    if (text_equals(action, "stop")) {
        ask_all_zygotes(caller, REQUEST_STOP);
        return EXIT_SUCCESS;
    }
    if (!text_equals(action, "status")) return fail(invocation, "usage: %s", "roe zygote start|stop|status");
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

static int dispatch(char **arguments, Invocation *invocation) {
    const char *command = arguments[1];
    bool is_dex_tool = text_equals(command, "dex") || text_equals(command, "dump"); /* which have their own help */
    if (asks_for_help(command) || text_equals(command, "help") ||
        (!is_dex_tool && invocation->arguments.count && asks_for_help(invocation->arguments.items[0]))) {
        fputs(usage, stdout);
        return EXIT_SUCCESS;
    }
    if (text_equals(command, "--version")) {
        puts("roe " ROE_VERSION);
        return EXIT_SUCCESS;
    }
    invocation->private_folder = paths_private_folder(&invocation->arena, &invocation->error);
    if (!invocation->private_folder) return FAILED;
    if (text_equals(command, ZYGOTE_START_COMMAND)) return zygote_start_command(invocation);
    if (is_dex_tool) return become("roe-dex", arguments, invocation);
    for (size_t i = 0; i < COUNT_OF(app_commands); i++) {
        if (text_equals(command, app_commands[i])) return become("roe-apps", arguments, invocation);
    }
    RoeError failure;
    invocation->client = roe_open(NULL, &failure);
    if (!invocation->client) return fail(invocation, "%s", failure.message);
    if (text_equals(command, "batch")) return batch_command(invocation);
    if (text_equals(command, "compile")) return compile_command(invocation);
    if (text_equals(command, "doctor")) return doctor_command(invocation);
    if (text_equals(command, "run")) return run_command(invocation);
    if (text_equals(command, "zygote")) return control_zygote(invocation);
    for (size_t i = 0; i < COUNT_OF(unimplemented_commands); i++) {
        if (text_equals(command, unimplemented_commands[i]))
            return fail(invocation, "`roe %s` is not implemented", command);
    }
    return fail(invocation, "unknown command %s (`roe --help` lists them)", command);
}

int main(int count, char **arguments) {
    if (count < 2) {
        fputs(usage, stderr);
        return EXIT_ROE_FAILED;
    }
    Invocation invocation = {.arguments = texts_over(arguments + 2), .environment = texts_over(environ)};
    int status = dispatch(arguments, &invocation);
    if (status == FAILED) report("%s", invocation.error.message);
    roe_close(invocation.client);
    arena_free(&invocation.arena);
    return status == FAILED ? EXIT_ROE_FAILED : status;
}
