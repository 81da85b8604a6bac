#include "zygote/system/activation.h"

#include "base/java_options.h"
#include "base/memory.h"

#include <ctype.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

enum { FIRST_SYSTEMD_DESCRIPTOR = 3 };

static char *variable_for(const char *name) {
    char *variable = memory_format("ANDROID_SOCKET_%s", name);
    for (char *at = variable; *at; at++) {
        if (!isalnum((unsigned char)*at)) *at = '_';
    }
    return variable;
}

static const char *systemd_count(void) {
    const char *pid = getenv("LISTEN_PID");
    return pid && strtol(pid, NULL, 10) == getpid() ? getenv("LISTEN_FDS") : NULL;
}

bool activation_is_offered(const char *name) {
    AUTO_FREE char *variable = variable_for(name);
    return getenv(variable) || systemd_count();
}

static int option_of(int descriptor, int option) {
    int value = -1;
    getsockopt(descriptor, SOL_SOCKET, option, &value, &(socklen_t){sizeof value});
    return value;
}

/* Android's init leaves the listening to the service. Listening again also makes the socket ours in a caller's eyes. */
static bool prepare(int descriptor, const char *source, Error *error) {
    if (option_of(descriptor, SO_DOMAIN) != AF_UNIX || option_of(descriptor, SO_TYPE) != SOCK_STREAM)
        return error_set(error, "%s does not give a Unix stream socket", source);
    return (listen(descriptor, SOMAXCONN) == 0 && fcntl(descriptor, F_SETFL, O_NONBLOCK) == 0 &&
            fcntl(descriptor, F_SETFD, FD_CLOEXEC) == 0 &&
            /* Credentials in each message would take the place of a request's descriptors. */
            setsockopt(descriptor, SOL_SOCKET, SO_PASSCRED, &(int){0}, sizeof(int)) == 0) ||
           error_set_errno(error, "cannot listen on the socket of %s", source);
}

int activation_take(const char *name, Error *error) {
    AUTO_FREE char *variable = variable_for(name);
    const char *given = getenv(variable), *count = systemd_count();
    uint64_t number = FIRST_SYSTEMD_DESCRIPTOR;
    if (given && (!option_parse_size(given, &number) || number > INT32_MAX)) {
        error_set(error, "%s=%s is not a descriptor's number", variable, given);
    } else if (!given && !count) {
        error_set(error, "the system zygote has no socket: it needs %s from init, systemd's, or --socket", variable);
    } else if (!given && !text_equals(count, "1")) {
        error_set(error, "LISTEN_FDS is %s, and the zygote takes one socket", count);
    } else if (prepare((int)number, given ? variable : "LISTEN_FDS", error)) {
        return (int)number;
    }
    return -1;
}
