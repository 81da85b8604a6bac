#include "zygote/heap_dumps.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static bool connect_to_asker(int connection, uid_t asker, const char *address) {
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    size_t length = strnlen(address, sizeof name.sun_path - 1);
    memcpy(name.sun_path + 1, address, length);
    struct ucred peer;
    return connect(connection, &name, (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + length)) == 0 &&
           getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 && peer.uid == asker;
}

/* The app gets a pipe and not the connection, since it could do more with a socket than write to it. */
void heap_dump_request(Child *child, uid_t asker, const char *address) {
    AUTO_CLOSE int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    int ends[2];
    if (!connect_to_asker(connection, asker, address) || pipe2(ends, O_NONBLOCK | O_CLOEXEC) != 0) return;
    if (send_with_descriptors(connection, &(struct iovec){"", 1}, 1, &ends[0], 1, MSG_DONTWAIT) &&
        child_tell(child, &(Message){.kind = MESSAGE_DUMP_PIPE, .descriptors = {ends[1]}, .descriptor_count = 1})) {
        sigqueue(child->process.pid, SIGQUIT, (union sigval){0});
    }
    close(ends[0]);
    close(ends[1]);
}

void heap_dump_offer_open(HeapDumpOffer *offer, const char *option, Arena *arena) {
    offer->is_offered = true;
    offer->place = heap_dump_place_of(option, arena);
    offer->folder = open(*offer->place.folder ? offer->place.folder : ".", O_PATH | O_DIRECTORY | O_CLOEXEC);
    offer->failure = errno;
}

const char *heap_dump_offer_answer(HeapDumpOffer *offer, Child *child, Arena *arena) {
    AUTO_CLOSE int file = -1;
    int failure = offer->is_offered ? offer->failure : EACCES;
    if (offer->is_offered && offer->folder >= 0) {
        file = heap_dump_file_create(offer->folder, heap_dump_place_name(&offer->place, child->process.pid, arena));
        failure = errno;
    }
    heap_dump_offer_close(offer);
    child_tell(
        child,
        &(Message){.kind = MESSAGE_DUMP_FILE, .value = failure, .descriptors = {file}, .descriptor_count = file >= 0});
    return file < 0 ? NULL
                    : realpath(arena_format(arena, "/proc/self/fd/%d", file), ARENA_ARRAY(arena, char, PATH_MAX));
}

void heap_dump_offer_close(HeapDumpOffer *offer) {
    if (offer->is_offered) file_close(&offer->folder);
    offer->is_offered = false;
}
