#include "zygote/channel.h"

#include "base/file.h"

#include <errno.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct {
    int32_t kind, value;
    int32_t is_spilled; /* the last descriptor is a memfd that holds the payload */
} Header;

bool channel_new(int ends[2], Error *error) {
    return socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0 ||
           error_set_errno(error, "the zygote cannot make a socket");
}

static bool send_packet(int channel, const Message *message, bool is_spilled) {
    Header header = {message->kind, message->value, is_spilled};
    struct iovec parts[] = {{&header, sizeof header}, {(void *)message->payload.bytes, message->payload.size}};
    return send_with_descriptors(channel, parts, is_spilled ? 1 : 2, message->descriptors, message->descriptor_count,
                                 MSG_DONTWAIT);
}

bool channel_send(int channel, const Message *message) {
    if (message->payload.size <= sizeof(MessageSpace)) return send_packet(channel, message, false);
    AUTO_CLOSE int file = memfd_create("roe-message", MFD_CLOEXEC);
    if (file < 0 || !file_write_all(file, message->payload.bytes, message->payload.size)) return false;
    Message spilled = *message;
    CHECK(spilled.descriptor_count < MESSAGE_MAXIMUM_DESCRIPTORS);
    spilled.descriptors[spilled.descriptor_count++] = file;
    return send_packet(channel, &spilled, true);
}

void channel_send_failure(int channel, const Error *error) {
    Bytes cause = {(const uint8_t *)error->message, strlen(error->message)};
    send_packet(channel, &(Message){.kind = MESSAGE_FAILED, .payload = cause}, false);
}

bool channel_receive(int channel, MessageSpace *space, Message *message) {
    Header header;
    struct iovec parts[] = {{&header, sizeof header}, {space, sizeof *space}};
    *message = (Message){0};
    ssize_t got = receive_with_descriptors(channel, parts, COUNT_OF(parts), message->descriptors,
                                           &message->descriptor_count, MESSAGE_MAXIMUM_DESCRIPTORS);
    if (got < (ssize_t)sizeof header) return false;
    message->kind = header.kind;
    message->value = header.value;
    message->payload = (Bytes){space->bytes, (size_t)got - sizeof header};
    if (!header.is_spilled) return true;
    if (!message->descriptor_count) return false;
    AUTO_CLOSE int file = message->descriptors[--message->descriptor_count];
    Error error;
    return file_map_descriptor(file, "message", &message->payload, &error);
}

bool channel_receive_bare(int channel, MessageSpace *space, Message *message) {
    Header header;
    errno = 0;
    struct iovec parts[] = {{&header, sizeof header}, {space, sizeof *space}};
    ssize_t got = recvmsg(channel, &(struct msghdr){.msg_iov = parts, .msg_iovlen = COUNT_OF(parts)}, MSG_DONTWAIT);
    if (got < (ssize_t)sizeof header) return false;
    *message =
        (Message){.kind = header.kind, .value = header.value, .payload = {space->bytes, (size_t)got - sizeof header}};
    return true;
}

void channel_await_end(int channel) {
    TEMP_FAILURE_RETRY(poll(&(struct pollfd){.fd = channel}, 1, -1));
}
