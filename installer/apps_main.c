/* roe-apps: the commands of `roe` that manage apps. They need libraries that a launch should not wait for. */
#include "base/help.h"
#include "base/paths.h"
#include "installer/commands.h"
#include "zygote/temporary.h"

#include <locale.h>
#include <stdio.h>
#include <unistd.h>

static const struct {
    const char *name;
    int (*run)(Invocation *invocation);
} commands[] = {
    {"install", install_command}, {"uninstall", uninstall_command}, {"list", list_command},         {"ps", ps_command},
    {"kill", kill_command},       {"meminfo", meminfo_command},     {"heapdump", heapdump_command},
};

bool invocation_take_flag(Invocation *invocation, const char *flag) {
    Texts *words = &invocation->arguments;
    size_t kept = 0, count = words->count;
    VECTOR_FOR_EACH (word, words) {
        if (!text_equals(*word, flag)) words->items[kept++] = *word;
    }
    words->count = kept;
    return kept < count;
}

int invocation_show_usage(Invocation *invocation, const char *command) {
    help_refuse_usage(command, &invocation->error);
    return FAILED;
}

static int dispatch(const char *command, Invocation *invocation) {
    invocation->private_folder = paths_private_folder(&invocation->arena, &invocation->error);
    if (!invocation->private_folder) return FAILED;
    RoeError failure;
    invocation->client = roe_open(NULL, &failure);
    for (size_t i = 0; invocation->client && i < COUNT_OF(commands); i++) {
        if (text_equals(command, commands[i].name)) return commands[i].run(invocation);
    }
    error_set(&invocation->error, "%s", invocation->client ? "roe-apps is for `roe` to start" : failure.message);
    return FAILED;
}

int main(int count, char **arguments) {
    if (count == 3 && text_equals(arguments[1], REMOVE_OPTION)) return !temporary_folder_remove(arguments[2]);
    setlocale(LC_CTYPE, ""); /* which characters of a name can be shown */
    Invocation invocation = {.arguments = texts_over(arguments + MIN(count, 2)), .environment = texts_over(environ)};
    int status = dispatch(count < 2 ? "" : arguments[1], &invocation);
    if (status != FAILED && (fflush(stdout) != 0 || ferror(stdout))) {
        error_set_errno(&invocation.error, "cannot write the output");
        status = FAILED;
    }
    if (status == FAILED) report("%s", invocation.error.message);
    roe_close(invocation.client);
    arena_free(&invocation.arena);
    return status == FAILED ? EXIT_ROE_FAILED : status;
}
