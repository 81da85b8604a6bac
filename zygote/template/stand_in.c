#include "zygote/template/stand_in.h"

#include "zygote/assignment.h"
#include "zygote/channel.h"
#include "zygote/template_contract.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

void stand_in_launch(const Heritage *templates) {
    static const char *words[] = {"--allow-all", "-cp", "/dev/null", "jdk.internal.util.StandInApp"};
    Heritage heritage = *templates;
    heritage.supervisor = getppid();
    Arena arena = {0};
    Texts arguments = {.items = words + heritage.is_confined, .count = COUNT_OF(words) - heritage.is_confined};
    Buffer payload = {0};
    Assignment assignment = {.request = request_new(arguments, texts_over(environ), &arena)};
    VECTOR_PUSH_IN(&arena, &assignment.grants.readable, "/dev/null");
    assignment_encode(&assignment, &payload);
    int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC), ends[2];
    Message message = {.kind = MESSAGE_ASSIGN,
                       .payload = buffer_bytes(&payload),
                       .descriptors = {nowhere, nowhere, nowhere, open("/dev", O_PATH | O_CLOEXEC)},
                       .descriptor_count = REQUEST_DESCRIPTOR_COUNT};
    /* The sandbox allows only a stream pair, which will do for one message. */
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 || !channel_send(ends[0], &message) ||
        dup3(ends[1], TEMPLATE_CHANNEL, O_CLOEXEC) < 0 || setsid() < 0) {
        _exit(EXIT_ROE_FAILED);
    }
    app_main(&heritage, NULL, true);
}
