#include "launcher/spare_connection.h"

#include "launcher/connection.h"
#include "launcher/wire.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

struct SpareConnection {
    int descriptor;
    uint64_t cookie; /* the kernel's name for the socket, since a host may close it and reuse the number */
    pid_t opener;    /* a fork of the host must not send on it too */
    uid_t user;      /* the zygote has checked this one */
    uint64_t fork_count;
    time_t opened_s;
};

/* An app is killed when its connection ends. A copy in an earlier fork would keep it alive after its host. */
static uint64_t fork_count;

static void count_fork(void) {
    __atomic_add_fetch(&fork_count, 1, __ATOMIC_SEQ_CST);
}

static void watch_forks(void) {
    pthread_atfork(NULL, count_fork, NULL);
}

static uint64_t read_fork_count(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    return __atomic_load_n(&fork_count, __ATOMIC_SEQ_CST);
}

static uint64_t read_cookie(int descriptor) {
    uint64_t cookie = 0;
    getsockopt(descriptor, SOL_SOCKET, SO_COOKIE, &cookie, &(socklen_t){sizeof cookie});
    return cookie;
}

static time_t now_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec;
}

/* Frees the record. Returns its descriptor, if that is still open. */
static int unwrap(SpareConnection *spare) {
    int descriptor = spare && read_cookie(spare->descriptor) == spare->cookie ? spare->descriptor : -1;
    free(spare);
    return descriptor;
}

void spare_connection_open(SpareConnection **place, const char *socket) {
    uint64_t earlier_fork_count = read_fork_count();
    int connection = connection_move_above_streams(connection_open_if_room(socket));
    if (connection < 0) return;
    uint64_t cookie = read_cookie(connection);
    SpareConnection *spare = cookie ? malloc(sizeof *spare) : NULL;
    if (spare) *spare = (SpareConnection){connection, cookie, getpid(), geteuid(), earlier_fork_count, now_s()};
    int surplus = spare ? unwrap(__atomic_exchange_n(place, spare, __ATOMIC_ACQ_REL)) : connection;
    if (surplus >= 0) close(surplus);
}

int spare_connection_take(SpareConnection **place) {
    SpareConnection *spare = __atomic_exchange_n(place, NULL, __ATOMIC_ACQ_REL);
    bool is_fit = spare && spare->opener == getpid() && spare->user == geteuid() &&
                  spare->fork_count == read_fork_count() &&
                  now_s() - spare->opened_s < WIRE_REQUEST_DEADLINE_SECONDS / 2;
    int connection = unwrap(spare);
    if (connection >= 0 && !is_fit) close(connection);
    return is_fit ? connection : -1;
}
