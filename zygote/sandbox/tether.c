#include "zygote/sandbox/tether.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static bool arm(int end, pid_t group) {
    return fcntl(end, F_SETOWN, -group) == 0 && fcntl(end, F_SETSIG, SIGKILL) == 0 && fcntl(end, F_SETFL, O_ASYNC) == 0;
}

bool tether_tie(Tether *tether, pid_t group) {
    if (tether->is_tied) return true;
    tether->is_tied = pipe2(tether->ends, O_CLOEXEC) == 0;
    if (tether->is_tied && !(arm(tether->ends[0], group) && arm(tether->ends[1], group))) tether_cut(tether);
    return tether->is_tied;
}

void tether_cut(Tether *tether) {
    if (!tether->is_tied) return;
    tether->is_tied = false;
    close(tether->ends[0]);
    close(tether->ends[1]);
}
