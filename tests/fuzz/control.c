/* Packets to init's control socket, with a form feed between them. The services are pretended: mk/87-fuzz.mk links the
 * calls that would signal one or save a property to `pretended_call`, and each other that changes anything to abort. */
#include "init/control.h"

#include "base/file.h"
#include "init/parser.h"
#include "init/services.h"
#include "init/spawn.h"
#include "tests/fuzz/support/folder.h"
#include "tests/fuzz/support/fuzz.h"
#include "tests/fuzz/support/init_use.h"

#include <sys/socket.h>

enum { NO_REAL_PID = INT32_MAX, REPLY_BYTES = 8192 };

static const char rc_file[] = "service a /works ${x:-y}\n"
                              "service b /works ${x}\n    gentle_kill\n    disabled\n"
                              "service c /fails\n    critical\n"
                              "service d /fails\n    oneshot\n";

pid_t spawn_service(const Init *init, Service *service, const Texts *arguments, Error *error) {
    (void)init, (void)service;
    VECTOR_FOR_EACH (word, arguments) fuzz_touch_text(*word);
    return text_equals(arguments->items[0], "/works") || error_set(error, "it fails") ? NO_REAL_PID : -1;
}

bool pretended_call(void) {
    return true;
}

/* A whole request gets a status and text, unless it waits for a service; anything else is hung up on. */
static void ask(Init *init, Bytes packet) {
    int ends[2];
    CHECK(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0);
    AUTO_CLOSE int caller = ends[0];
    CHECK(send(caller, packet.bytes, packet.size, 0) == (ssize_t)packet.size);
    Control control = {.clients = {{.descriptor = ends[1]}}};
    control_serve(init, &control, (struct pollfd[CONTROL_POLL_COUNT]){{.revents = POLLIN}});
    const Service *awaited = control.clients[0].awaited;
    if (awaited) {
        CHECK(awaited->state == SERVICE_STOPPING);
        file_close(&control.clients[0].descriptor);
        return;
    }
    CHECK(control.clients[0].descriptor == -1);
    uint8_t reply[REPLY_BYTES];
    ssize_t size = recv(caller, reply, sizeof reply, MSG_DONTWAIT);
    CHECK(packet.size && !packet.bytes[packet.size - 1] ? size == 1 && reply[0] <= 1 : size == 0);
    if (size && !reply[0]) CHECK(recv(caller, reply, sizeof reply, MSG_DONTWAIT) > 0); /* a refusal says why */
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    Init init = {.socket_folder = "sockets", .saved_properties_path = "properties"};
    fuzz_folder_write("main.rc", (Bytes){(const uint8_t *)rc_file, strlen(rc_file)});
    CHECK(parser_read(&init, "main.rc"));
    for (size_t start = 0, end; start <= size_bytes; start = end + 1) {
        const uint8_t *divider = memchr(bytes + start, '\f', size_bytes - start);
        end = divider ? (size_t)(divider - bytes) : size_bytes;
        ask(&init, (Bytes){bytes + start, end - start});
    }
    init_use_free(&init);
    return 0;
}
