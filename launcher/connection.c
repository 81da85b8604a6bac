#include "launcher/connection.h"

#include "launcher/trace_link.h"
#include "launcher/x86_64/system_call.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static long connect_to(long connection, const char *path) {
    struct sockaddr_un address;
    address.sun_family = AF_UNIX;
    for (size_t i = 0; i < sizeof address.sun_path; i++) {
        address.sun_path[i] = path[i];
        if (!path[i]) return SYSTEM_CALL(connect, connection, &address, offsetof(struct sockaddr_un, sun_path) + i + 1);
    }
    long place = SYSTEM_CALL(open, path, O_PATH | O_CLOEXEC);
    if (place < 0) return place;
    ShortText alias;
    short_text_set(&alias, "/proc/self/fd/");
    short_text_add_number(&alias, (uint64_t)place, 10);
    long result = connect_to(connection, alias.text);
    SYSTEM_CALL(close, place);
    return result;
}

static int open_with_flags(const char *socket, int flags) {
    long connection = SYSTEM_CALL(socket, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags);
    if (connection < 0) return (int)connection;
    long result = connect_to(connection, socket);
    /* Whoever listens is about to be given our descriptors and environment. */
    struct ucred peer = {.uid = (uid_t)-1};
    socklen_t size = sizeof peer;
    if (!result) result = SYSTEM_CALL(getsockopt, connection, SOL_SOCKET, SO_PEERCRED, &peer, &size);
    if (!result && peer.uid != 0 && peer.uid != (uid_t)SYSTEM_CALL(geteuid)) result = -EPERM;
    if (result) SYSTEM_CALL(close, connection);
    return (int)(result ? result : connection);
}

int connection_open(const char *socket) {
    return open_with_flags(socket, 0);
}

int connection_open_if_room(const char *socket) {
    int connection = open_with_flags(socket, SOCK_NONBLOCK);
    if (connection >= 0) SYSTEM_CALL(fcntl, connection, F_SETFL, 0);
    return connection;
}

int connection_move_above_streams(int connection) {
    if (connection < 0 || connection > STDERR_FILENO) return connection;
    long moved = SYSTEM_CALL(fcntl, connection, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    SYSTEM_CALL(close, connection);
    return moved < 0 ? -EMFILE : (int)moved;
}

/* A user may have only RLIMIT_NOFILE descriptors in transit, and other launches that are waiting can hold them all. */
enum { TRANSIT_PAUSE_MS = 20, MAXIMUM_TRANSIT_PAUSES = 60 * 1000 / TRANSIT_PAUSE_MS };

/* Gathers a request, so that an ordinary one is a single system call. Failure is sticky. */
typedef struct {
    int connection;
    long failure;
    const int *descriptors;
    size_t descriptor_count; /* 0 once they have been sent */
    size_t size_bytes;
    uint8_t bytes[16 * KIB];
} Sender;

typedef union {
    struct cmsghdr header;
    uint8_t space[CMSG_SPACE(REQUEST_DESCRIPTOR_COUNT * sizeof(int))];
} Rights;

static void flush(Sender *sender) {
    size_t rights_bytes = sender->descriptor_count * sizeof(int);
    Rights control = {
        .header = {.cmsg_len = CMSG_LEN(rights_bytes), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
    for (size_t done = 0, pause_count = 0; done < sender->size_bytes && !sender->failure;) {
        struct iovec rest = {sender->bytes + done, sender->size_bytes - done};
        struct msghdr message = {.msg_iov = &rest, .msg_iovlen = 1};
        if (sender->descriptor_count) {
            int *rights = (int *)CMSG_DATA(&control.header);
            for (size_t i = 0; i < sender->descriptor_count; i++) rights[i] = sender->descriptors[i];
            message.msg_control = &control;
            message.msg_controllen = CMSG_SPACE(rights_bytes);
        }
        long sent = SYSTEM_CALL(sendmsg, sender->connection, &message, MSG_NOSIGNAL);
        if (sent >= 0) {
            sender->descriptor_count = 0;
            done += (size_t)sent;
        } else if (sent == -ETOOMANYREFS && pause_count++ < MAXIMUM_TRANSIT_PAUSES) {
            SYSTEM_CALL(poll, NULL, 0, TRANSIT_PAUSE_MS);
        } else if (sent != -EINTR) {
            sender->failure = sent == -EPIPE ? -ECONNRESET : sent;
        }
    }
    sender->size_bytes = 0;
}

static void put(Sender *sender, const void *bytes, size_t size_bytes) {
    for (const uint8_t *next = bytes; size_bytes;) {
        if (sender->size_bytes == sizeof sender->bytes) flush(sender);
        size_t step = MIN(size_bytes, sizeof sender->bytes - sender->size_bytes);
        for (size_t i = 0; i < step; i++) sender->bytes[sender->size_bytes + i] = next[i];
        sender->size_bytes += step;
        next += step;
        size_bytes -= step;
    }
}

static void put_u32(Sender *sender, size_t value) {
    put(sender, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
}

static size_t size_with_terminator(const char *text) {
    size_t size_bytes = 1;
    while (*text++) size_bytes++;
    return size_bytes;
}

static size_t size_of_texts(const Texts *texts) {
    size_t size_bytes = sizeof(uint32_t);
    VECTOR_FOR_EACH (text, texts) size_bytes += size_with_terminator(*text);
    return size_bytes;
}

static void put_texts(Sender *sender, const Texts *texts) {
    put_u32(sender, texts->count);
    VECTOR_FOR_EACH (text, texts) put(sender, *text, size_with_terminator(*text));
}

static void open_sender(Sender *sender, int connection, const int *descriptors, size_t descriptor_count,
                        size_t size_bytes) {
    sender->connection = connection;
    sender->descriptors = descriptors;
    sender->descriptor_count = descriptor_count;
    sender->failure = size_bytes > WIRE_MAXIMUM_REQUEST_BYTES ? -E2BIG : 0;
    sender->size_bytes = 0;
}

static void begin(Sender *sender, int connection, const int *descriptors, uint32_t kind, size_t rest_bytes) {
    open_sender(sender, connection, descriptors, descriptors ? REQUEST_DESCRIPTOR_COUNT : 0,
                rest_bytes + sizeof(uint32_t));
    put_u32(sender, WIRE_VERSION);
    put_u32(sender, rest_bytes + sizeof(uint32_t));
    put_u32(sender, kind);
}

int connection_send_run(int connection, const RunRequest *request) {
    const Caller *caller = request->caller;
    if (MAX(request->arguments.count, request->environment.count) > WIRE_MAXIMUM_TEXTS) return -E2BIG;
    uint32_t wishes = (request->wants_result ? WIRE_WANTS_RESULT : 0) |
                      (request->wants_receipt ? WIRE_WANTS_RECEIPT : 0) | (request->wants_pid ? WIRE_WANTS_PID : 0);
    if (request->only_compiles) wishes |= WIRE_ONLY_COMPILES | request->filter << WIRE_FILTER_SHIFT;
    if (request->trace) wishes |= WIRE_WANTS_TRACE;
    Sender sender;
    begin(&sender, connection, request->descriptors, REQUEST_RUN | wishes,
          sizeof caller->umask + sizeof caller->soft_limits + sizeof caller->affinity +
              size_of_texts(&request->arguments) + size_of_texts(&request->environment));
    put_u32(&sender, caller->umask);
    put(&sender, caller->soft_limits, sizeof caller->soft_limits);
    put(&sender, caller->affinity, sizeof caller->affinity);
    put_texts(&sender, &request->arguments);
    put_texts(&sender, &request->environment);
    if (request->trace) trace_link_mark(request->trace, PHASE_REQUEST);
    flush(&sender);
    return (int)sender.failure;
}

int connection_send_command(int connection, RequestKind kind) {
    Sender sender;
    begin(&sender, connection, NULL, kind, 0);
    flush(&sender);
    return (int)sender.failure;
}

int connection_send_question(int connection, const char *question) {
    Sender sender;
    begin(&sender, connection, NULL, REQUEST_QUESTION, size_with_terminator(question));
    put(&sender, question, size_with_terminator(question));
    flush(&sender);
    return (int)sender.failure;
}

int connection_send_words(int connection, const int *descriptors, const Texts *words) {
    size_t size_bytes = size_of_texts(words) - sizeof(uint32_t);
    Sender sender;
    open_sender(&sender, connection, descriptors, REQUEST_DESCRIPTOR_COUNT, size_bytes);
    put_u32(&sender, size_bytes);
    VECTOR_FOR_EACH (word, words) put(&sender, *word, size_with_terminator(*word));
    flush(&sender);
    return (int)sender.failure;
}

void connection_send_record(int connection, int descriptor, const void *record, size_t size_bytes) {
    Sender sender;
    open_sender(&sender, connection, &descriptor, descriptor >= 0, size_bytes);
    put(&sender, record, size_bytes);
    flush(&sender);
}

void connection_send_signal(int connection, int signal) {
    SYSTEM_CALL(sendto, connection, &(uint8_t){(uint8_t)signal}, 1, MSG_NOSIGNAL | MSG_DONTWAIT);
}

static void reply_for_lost_zygote(Reply *reply) {
    static const char message[] = "the zygote ended while the app was running";
    reply->status = EXIT_ROE_FAILED;
    reply->result = (RunResult){.exit_code = EXIT_ROE_FAILED};
    reply->message_bytes = sizeof message - 1;
    for (size_t i = 0; i < sizeof message; i++) reply->message[i] = message[i];
}

static long read_more_of_reply(int connection, Reply *reply, size_t done) {
    Rights control = {.header = {.cmsg_len = 0}};
    struct iovec rest = {(char *)reply + done, offsetof(Reply, message) + WIRE_MAXIMUM_MESSAGE_BYTES - done};
    struct msghdr message = {.msg_iov = &rest, .msg_iovlen = 1, .msg_control = &control};
    if (reply->trace_log < 0) message.msg_controllen = CMSG_LEN(sizeof(int));
    long got = SYSTEM_CALL(recvmsg, connection, &message, MSG_CMSG_CLOEXEC);
    if (got > 0 && control.header.cmsg_len == CMSG_LEN(sizeof(int)) && control.header.cmsg_type == SCM_RIGHTS) {
        reply->trace_log = *(int *)CMSG_DATA(&control.header);
    }
    return got;
}

static void read_reply(int connection, bool has_sent_signal, Reply *reply) {
    reply->status = reply->message_bytes = 0;
    reply->trace_log = -1;
    for (size_t done = 0; done < offsetof(Reply, message) + reply->message_bytes;) {
        long got = read_more_of_reply(connection, reply, done);
        if (got > 0) done += (size_t)got;
        if (reply->status == WIRE_STATUS_RETRY) return; /* all that another version of the wire shares with this */
        if ((got <= 0 && got != -EINTR) || reply->message_bytes > WIRE_MAXIMUM_MESSAGE_BYTES) {
            reply_for_lost_zygote(reply);
            /* A reset proves nothing once an unread signal could be its cause. */
            if (got == -ECONNRESET && !has_sent_signal) reply->status = WIRE_STATUS_RETRY;
            return;
        }
    }
    reply->message[reply->message_bytes] = 0;
}

void connection_receive_accepted(int connection, Reply *reply) {
    read_reply(connection, true, reply);
}

int connection_receive(int connection, bool has_sent_signal, Reply *reply) {
    read_reply(connection, has_sent_signal, reply);
    return reply->status == WIRE_STATUS_RETRY ? -ECONNRESET : 0;
}
