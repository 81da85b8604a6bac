/* `roe compile`. It goes to the zygote as a launch would, so that it finds the very cache entry that one does. */
#include "base/file.h"
#include "launcher/command.h"
#include "launcher/library.h"
#include "launcher/run_options.h"
#include "launcher/zygote_sockets.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static bool take_filter(Invocation *invocation, Texts *rest, CompileFilter *filter) {
    for (ArgumentCursor cursor = {.words = invocation->arguments}; cursor.next < cursor.words.count;) {
        const char *word = cursor.words.items[cursor.next++];
        if (!option_is(word, "--filter")) {
            VECTOR_PUSH_IN(&invocation->arena, rest, word);
            continue;
        }
        const char *name = argument_cursor_value(&cursor, word, &invocation->error);
        if (!name) return false;
        *filter = compile_filter_named(name);
        if (!*filter) return error_set(&invocation->error, "--filter is verify, speed-profile or speed, not %s", name);
    }
    return rest->count || !*filter || error_set(&invocation->error, "--filter needs an APP, or -cp PATH");
}

static bool expand(Invocation *invocation, Texts words, Texts *expanded) {
    RunOptions options;
    VECTOR_PUSH_IN(&invocation->arena, &words, WIRE_ANY_MAIN_CLASS);
    if (!run_options_parse(words, false, &invocation->environment, &invocation->arena, &options, &invocation->error))
        return false;
    *expanded = options.expanded_arguments;
    return true;
}

/* Callers that differ in their limits or groups have zygotes of their own, which share the cache. */
static void finish_in_other_zygotes(Invocation *invocation, const RunRequest *request) {
    Texts sockets = zygote_sockets(request->caller, &invocation->arena);
    VECTOR_FOR_EACH (socket, &sockets) {
        if (text_equals(*socket, request->caller->socket.text)) continue;
        AUTO_CLOSE int connection = connection_open(*socket);
        Reply reply;
        if (connection >= 0 && connection_send_run(connection, request) == 0)
            connection_receive_accepted(connection, &reply);
    }
}

int compile_command(Invocation *invocation) {
    AUTO_CLOSE int directory = open(".", O_PATH | O_CLOEXEC);
    RunRequest request = {.caller = &invocation->client->caller,
                          .only_compiles = true,
                          .environment = invocation->environment,
                          .descriptors = {directory, directory, directory, directory}};
    Texts words = {0};
    if (!take_filter(invocation, &words, &request.filter)) return FAILED;
    if (words.count && !expand(invocation, words, &request.arguments)) return FAILED;
    if (!words.count) finish_in_other_zygotes(invocation, &request);
    AUTO_CLOSE int connection = library_submit(invocation->client, &request, &invocation->error);
    if (connection < 0) return FAILED;
    Reply reply;
    connection_receive_accepted(connection, &reply);
    if (reply.message_bytes) report("%s", reply.message);
    return (int)reply.status;
}
