#include "launcher/caller.h"

#include "base/runtime_folder.h"
#include "launcher/x86_64/system_call.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

static const char *const namespaces[] = {"/proc/self/ns/mnt", "/proc/self/ns/net", "/proc/self/ns/pid",
                                         "/proc/self/ns/user"};
/* Without ROE_HOME, these say where the cache and the installed apps are. */
static const char *const folder_variables[] = {"HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"};

static void mix(uint64_t *hash, uint64_t value) {
    *hash = (*hash ^ value) * 0x100000001b3;
    *hash ^= *hash >> 32;
}

static void mix_text(uint64_t *hash, const char *text) {
    for (; text && *text; text++) mix(hash, (uint8_t)*text);
    mix(hash, 0);
}

static void mix_groups(uint64_t *hash) {
    mix(hash, (uint64_t)SYSTEM_CALL(getegid));
    long count = SYSTEM_CALL(getgroups, 0);
    if (count <= 0) return;
    gid_t groups[count];
    count = SYSTEM_CALL(getgroups, count, groups);
    for (long i = 0; i < count; i++) mix(hash, groups[i]); // NOLINT(clang-analyzer-core.CallAndMessage): filled above
}

static void mix_namespaces(uint64_t *hash) {
    for (size_t i = 0; i < COUNT_OF(namespaces); i++) {
        char name[32] = "";
        SYSTEM_CALL(readlink, namespaces[i], name, sizeof name - 1);
        mix_text(hash, name);
    }
    struct utsname host; /* machines may share a home folder */
    if (SYSTEM_CALL(uname, &host) == 0) mix_text(hash, host.nodename);
}

static bool is_usable(const char *folder) {
    struct stat status;
    status.st_uid = (uid_t)-1;
    SYSTEM_CALL(stat, folder, &status);
    return status.st_uid == (uid_t)SYSTEM_CALL(geteuid) && SYSTEM_CALL(access, folder, W_OK) == 0;
}

void caller_describe(Caller *caller, const Texts *environment, const char *private_folder) {
    uint64_t hash = 0xcbf29ce484222325;
    for (int resource = 0; resource < WIRE_LIMIT_COUNT; resource++) {
        struct rlimit limit = {0};
        SYSTEM_CALL(getrlimit, resource, &limit);
        caller->soft_limits[resource] = limit.rlim_cur;
        mix(&hash, limit.rlim_max);
    }
    long known_bytes = SYSTEM_CALL(sched_getaffinity, 0, sizeof caller->affinity, caller->affinity);
    for (long i = MAX(known_bytes, 0); i < WIRE_AFFINITY_BYTES; i++) caller->affinity[i] = 0;

    const char *given = texts_find_variable(environment, "ROE_SOCKET");
    caller->is_socket_given = given && *given;
    if (caller->is_socket_given) {
        short_text_set(&caller->socket, given);
        return;
    }

    mix_groups(&hash);
    mix_namespaces(&hash);
    mix(&hash, (uint64_t)SYSTEM_CALL(getpriority, PRIO_PROCESS, 0));
    mix(&hash, (uint64_t)SYSTEM_CALL(prctl, PR_GET_NO_NEW_PRIVS)); /* the sign of a caller in a sandbox of its own */
    mix_text(&hash, private_folder);
    mix_text(&hash, texts_find_variable(environment, "JAVA_HOME"));
    RuntimeFolder folder = runtime_folder(environment, is_usable);
    for (size_t i = 0; i < COUNT_OF(folder_variables) && !folder.is_in_roe_home; i++) {
        mix_text(&hash, texts_find_variable(environment, folder_variables[i]));
    }
    short_text_set(&caller->socket, folder.base);
    short_text_add(&caller->socket, folder.rest);
    if (folder.wants_uid) short_text_add_number(&caller->socket, (uint64_t)SYSTEM_CALL(geteuid), 10);
    short_text_add(&caller->socket, "/" SOCKET_NAME_PREFIX);
    short_text_add_number(&caller->socket, hash, 16);
}

void caller_read_umask(Caller *caller) {
    caller->umask = (uint32_t)SYSTEM_CALL(umask, S_IRWXG | S_IRWXO);
    SYSTEM_CALL(umask, caller->umask);
}
