#include "zygote/limits/relay.h"

#include "base/file.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK_BYTES = 64 * KIB };

static ssize_t write_without_waiting(const RelayStream *stream, const void *bytes, size_t size_bytes) {
    if (stream->kind == SINK_SOCKET) return send(stream->sink, bytes, size_bytes, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (stream->kind != SINK_SHARED_STREAM) return write(stream->sink, bytes, size_bytes);
    /* The flag belongs to the caller's open file, so it is set for no longer than the write. */
    int flags = fcntl(stream->sink, F_GETFL);
    fcntl(stream->sink, F_SETFL, flags | O_NONBLOCK);
    ssize_t written = write(stream->sink, bytes, size_bytes);
    int cause = errno;
    fcntl(stream->sink, F_SETFL, flags);
    errno = cause;
    return written;
}

/* Returns how much the sink has no room for. Output that nobody reads any more still counts, since Java ignores a
 * failed write and would print for ever. */
static size_t pour(RelayStream *stream, const uint8_t *bytes, size_t size_bytes) {
    while (size_bytes && stream->kind != SINK_BROKEN) {
        ssize_t written = write_without_waiting(stream, bytes, size_bytes);
        if (written > 0) {
            bytes += written;
            size_bytes -= (size_t)written;
        } else if (written < 0 && errno == EAGAIN && stream->kind != SINK_FILE) {
            return size_bytes;
        } else {
            if (errno != EPIPE && errno != ECONNRESET) stream->relay->failure = errno;
            stream->kind = SINK_BROKEN;
        }
    }
    return 0;
}

static void note_overflow(Relay *relay) {
    if (relay->has_overflowed) return;
    relay->has_overflowed = true;
    relay->on_overflow(relay->context);
}

static void move_chunk(RelayStream *stream) {
    static uint8_t chunk[CHUNK_BYTES];
    Relay *relay = stream->relay;
    ssize_t got = read(stream->source.descriptor, chunk,
                       relay->is_draining ? MIN(stream->left_bytes, sizeof chunk) : sizeof chunk);
    if (relay->is_draining) stream->left_bytes = got > 0 ? stream->left_bytes - (size_t)got : 0;
    if (got <= 0) return;
    size_t allowed_bytes = MIN((size_t)got, relay->room_bytes);
    relay->room_bytes -= allowed_bytes;
    if (allowed_bytes < (size_t)got) note_overflow(relay);
    size_t rest_bytes = pour(stream, chunk, allowed_bytes);
    if (!rest_bytes) return;
    buffer_append(&stream->waiting, chunk + allowed_bytes - rest_bytes, rest_bytes);
    event_loop_pause(relay->loop, &stream->source, true);
    event_loop_watch_for_room(relay->loop, &stream->room, stream->sink);
}

static bool drain_streams(Relay *relay) {
    bool is_drained = true;
    for (RelayStream *stream = relay->streams; stream < relay->streams + relay->stream_count; stream++) {
        while (stream->left_bytes && !stream->waiting.count) move_chunk(stream);
        is_drained &= !stream->waiting.count;
    }
    return is_drained;
}

static void on_output(void *stream) {
    move_chunk(stream);
}

static void on_room(void *context) {
    RelayStream *stream = context;
    Relay *relay = stream->relay;
    Buffer *waiting = &stream->waiting;
    size_t rest_bytes = pour(stream, waiting->items, waiting->count);
    memmove(waiting->items, waiting->items + waiting->count - rest_bytes, rest_bytes);
    waiting->count = rest_bytes;
    if (rest_bytes) return;
    event_loop_forget(relay->loop, &stream->room);
    if (!relay->is_draining) {
        event_loop_pause(relay->loop, &stream->source, false);
    } else if (drain_streams(relay)) {
        relay->on_drained(relay->context);
    }
}

/* Not a pty's master, since opening that afresh would make a new terminal. */
static bool is_terminal(int descriptor) {
    return isatty(descriptor) && ioctl(descriptor, TIOCGPTN, &(unsigned){0}) != 0;
}

/* Fails for what is another user's. */
static int open_afresh(int descriptor, int flags) {
    AUTO_FREE char *path = memory_format("/proc/self/fd/%d", descriptor);
    return open(path, flags | O_NOCTTY | O_CLOEXEC);
}

/* What an app wrote to the terminal that is its input would pass us by. */
static void make_input_read_only(Relay *relay, int *input) {
    int flags = fcntl(*input, F_GETFL);
    if ((flags & O_ACCMODE) != O_RDWR || !is_terminal(*input)) return;
    relay->input = open_afresh(*input, O_RDONLY | O_NONBLOCK); /* a serial line would wait for its carrier */
    relay->has_input = relay->input >= 0;
    if (!relay->has_input) return;
    fcntl(relay->input, F_SETFL, flags & O_NONBLOCK);
    *input = relay->input;
}

/* A pipe or a terminal is opened afresh, so that it can be non-blocking for us alone. */
static void open_sink(RelayStream *stream, int descriptor, const struct stat *status) {
    bool is_stream = S_ISFIFO(status->st_mode) || S_ISCHR(status->st_mode);
    if (S_ISFIFO(status->st_mode) || is_terminal(descriptor)) {
        stream->kind = SINK_OWN_STREAM;
        stream->sink = open_afresh(descriptor, O_WRONLY | O_NONBLOCK);
        if (stream->sink >= 0) return;
    }
    stream->kind = is_stream ? SINK_SHARED_STREAM : S_ISSOCK(status->st_mode) ? SINK_SOCKET : SINK_FILE;
    stream->sink = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
}

/* We keep the app's end open too, so the pipe never ends: another child can be given it, and no writer is waited for.
 */
static bool add_stream(Relay *relay, int descriptor, const struct stat *status) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return false;
    RelayStream *stream = &relay->streams[relay->stream_count++];
    *stream = (RelayStream){.relay = relay,
                            .source = {.on_readable = on_output, .context = stream},
                            .room = {.on_readable = on_room, .context = stream},
                            .inlet = ends[1]};
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    event_loop_watch(relay->loop, &stream->source, ends[0]);
    open_sink(stream, descriptor, status);
    return stream->sink >= 0;
}

bool relay_open(Relay *relay, int descriptors[REQUEST_DESCRIPTOR_COUNT], Error *error) {
    struct stat previous = {0}, status;
    make_input_read_only(relay, &descriptors[DESCRIPTOR_INPUT]);
    for (int index = DESCRIPTOR_OUTPUT; index <= DESCRIPTOR_ERROR; index++) {
        /* A closed stream stays one that cannot be written. */
        if ((fcntl(descriptors[index], F_GETFL) & O_ACCMODE) == O_RDONLY || fstat(descriptors[index], &status) != 0)
            continue;
        bool is_shared = relay->stream_count && file_is_same(&status, &previous);
        if (!is_shared && !add_stream(relay, descriptors[index], &status)) {
            return error_set_errno(error, "the zygote cannot relay the app's output");
        }
        descriptors[index] = relay->streams[relay->stream_count - 1].inlet;
        previous = status;
    }
    return true;
}

bool relay_drain(Relay *relay) {
    relay->is_draining = true;
    uint64_t unread_bytes = 0;
    for (RelayStream *stream = relay->streams; stream < relay->streams + relay->stream_count; stream++) {
        int size_bytes = 0;
        ioctl(stream->source.descriptor, FIONREAD, &size_bytes);
        stream->left_bytes = (size_t)size_bytes;
        unread_bytes += stream->left_bytes;
        event_loop_pause(relay->loop, &stream->source, true);
    }
    if (unread_bytes > relay->room_bytes) note_overflow(relay);
    return drain_streams(relay);
}

void relay_close(Relay *relay) {
    if (relay->has_input) close(relay->input);
    relay->has_input = false;
    while (relay->stream_count) {
        RelayStream *stream = &relay->streams[--relay->stream_count];
        event_loop_close(relay->loop, &stream->source);
        event_loop_forget(relay->loop, &stream->room);
        file_close(&stream->sink);
        file_close(&stream->inlet);
        buffer_free(&stream->waiting);
    }
}
