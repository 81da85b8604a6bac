#include "zygote/template/dump_descriptors.h"

#include "base/file.h"
#include "zygote/channel.h"
#include "zygote/template_contract.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <unistd.h>

static pthread_mutex_t reading = PTHREAD_MUTEX_INITIALIZER;

/* A message of another kind is dropped: `roe heapdump` then sees its pipe end. */
static int receive(MessageKind kind, int patience_ms) {
    static SPARSE MessageSpace space;
    struct pollfd channel = {.fd = TEMPLATE_CHANNEL, .events = POLLIN};
    Message message;
    while (TEMP_FAILURE_RETRY(poll(&channel, 1, patience_ms)) == 1 && channel_receive(channel.fd, &space, &message)) {
        int descriptor = message.descriptor_count ? message.descriptors[0] : -1;
        errno = message.value;
        if (message.kind == kind) return descriptor;
        file_close(&descriptor);
    }
    errno = EPIPE;
    return -1;
}

static int take_request(void) {
    pthread_mutex_lock(&reading);
    int pipe = receive(MESSAGE_DUMP_PIPE, 0);
    pthread_mutex_unlock(&reading);
    return pipe;
}

static int create_file(void) {
    pthread_mutex_lock(&reading);
    bool has_asked = channel_send(TEMPLATE_CHANNEL, &(Message){.kind = MESSAGE_WANTS_DUMP_FILE});
    int file = has_asked ? receive(MESSAGE_DUMP_FILE, -1) : -1;
    pthread_mutex_unlock(&reading);
    return file;
}

void dump_descriptors_attend(AppRequest *app, bool is_confined) {
    app->take_heap_dump_request = take_request;
    if (is_confined) app->create_heap_dump_file = create_file;
}
