#include "zygote/sandbox/path_rules.h"

#include "base/file.h"
#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define OWN_ENTRY "/proc/self"

typedef enum { FOR_ALL, FOR_ITSELF, FOR_ITSELF_ON_REQUEST, FOR_NET, FOR_EXEC } Audience;

/* A path that this system lacks is passed over. */
static const struct {
    Audience audience;
    uint64_t access;
    const char *paths[20];
} system_paths[] = {
    /* Libraries, locales, time zones and fonts. The rules in /etc/fonts are links into /usr/share/fontconfig. */
    {FOR_ALL,
     ACCESS_READ,
     {"/usr/lib", "/usr/lib64", "/lib", "/lib64", "/usr/local/lib", "/etc/ld.so.cache", "/usr/share/locale",
      "/usr/share/zoneinfo", "/etc/localtime", "/etc/timezone", "/usr/share/fonts", "/etc/fonts",
      "/usr/share/fontconfig", "/usr/local/share/fonts", "/var/cache/fontconfig"}},
    /* Debian's JDK configuration; user and group names; what the JDK reads to size itself. */
    {FOR_ALL,
     ACCESS_READ,
     {"/etc/java-17-openjdk", "/etc/mime.types", "/etc/passwd", "/etc/group", "/etc/nsswitch.conf", "/proc/cpuinfo",
      "/proc/meminfo", "/proc/stat", "/proc/loadavg", "/proc/cgroups", "/sys/devices/system/cpu", "/sys/fs/cgroup",
      "/dev/random", "/dev/urandom"}},
    /* Its own entry in /proc, piece by piece, since `net` in it has the sockets of the whole machine. */
    {FOR_ITSELF, LANDLOCK_ACCESS_FS_READ_DIR, {OWN_ENTRY}},
    {FOR_ITSELF,
     LANDLOCK_ACCESS_FS_READ_FILE,
     {"/proc/self/status", "/proc/self/maps", "/proc/self/limits", "/proc/self/mounts"}},
    /* A rule in /proc costs every launch several microseconds, so these are left to the second try. */
    {FOR_ITSELF_ON_REQUEST,
     LANDLOCK_ACCESS_FS_READ_FILE,
     {"/proc/self/stat", "/proc/self/statm", "/proc/self/smaps", "/proc/self/cmdline", "/proc/self/cgroup",
      "/proc/self/mountinfo"}},
    {FOR_ALL, ACCESS_READ | ACCESS_CHANGE_FILE, {"/dev/null", "/dev/full"}},
    {FOR_ALL, ACCESS_READ, {"/dev/zero"}}, /* open for writing, it could be mapped as shared memory */
    /* Never the caller's terminal, since the app leads another session: see launcher/terminal.h. */
    {FOR_ALL, ACCESS_READ, {"/dev/tty"}},
    {FOR_NET,
     ACCESS_READ,
     {"/etc/resolv.conf", "/etc/hosts", "/etc/host.conf", "/etc/gai.conf", "/etc/services", "/etc/ssl/certs",
      "/etc/ssl/openssl.cnf", "/usr/share/ca-certificates", "/etc/pki/ca-trust/extracted", "/etc/protocols",
      "/proc/self/net/if_inet6", "/proc/self/net/ipv6_route"}},
    {FOR_EXEC,
     ACCESS_RUN,
     {"/usr/bin", "/usr/sbin", "/bin", "/sbin", "/usr/local/bin", "/usr/libexec", "/usr/lib", "/usr/lib64", "/lib",
      "/lib64"}},
    {FOR_EXEC, ACCESS_READ, {"/usr/share", "/usr/include"}},
    /* A program that cannot list its descriptors closes every possible one, and there may be a billion. */
    {FOR_EXEC, LANDLOCK_ACCESS_FS_READ_DIR, {"/proc"}},
};

typedef struct {
    const Ruleset *ruleset;
    const ZygoteSetup *setup;
    Error *error;
    OpenRules *kept; /* if set, takes the rules in place of the ruleset */
} Builder;

/* Since the supervisor checked the path, an app with a write grant could have put a link on the way. That gives
 * ENOTDIR. openat2 would do this in one call, but the filter refers it. */
static int open_without_links(const char *path) {
    int place = AT_FDCWD;
    for (const char *step = path;;) {
        char name[NAME_MAX + 2];
        size_t length = 1 + strcspn(step + 1, "/");
        snprintf(name, sizeof name, "%.*s", (int)length, step);
        step += length;
        AUTO_CLOSE int folder = place;
        place = openat(folder, name, O_PATH | O_CLOEXEC | O_NOFOLLOW | (*step ? O_DIRECTORY : 0));
        if (place < 0 || !*step++ || !*step) return place;
    }
}

static bool add_rule(const Builder *builder, int *target, uint64_t access) {
    access = landlock_fit_access(*target, access);
    if (!builder->kept) return ruleset_allow(builder->ruleset, *target, access);
    VECTOR_PUSH(builder->kept, (OpenRule){*target, access});
    *target = -1;
    return true;
}

/* What is absent, or closed to the user anyway, needs no rule. O_NOFOLLOW is for an absolute path that has no links. */
static bool allow_path_at(const Builder *builder, int folder, const char *path, int open_flags, uint64_t access) {
    AUTO_CLOSE int target =
        open_flags & O_NOFOLLOW ? open_without_links(path) : openat(folder, path, O_PATH | O_CLOEXEC);
    if (target < 0 && (errno == ENOENT || errno == ENOTDIR || errno == EACCES)) return true;
    return (target >= 0 && add_rule(builder, &target, access)) ||
           error_set_errno(builder->error, "cannot grant %s", path);
}

static bool allow_path(const Builder *builder, const char *path, int open_flags, uint64_t access) {
    return allow_path_at(builder, AT_FDCWD, path, open_flags, access);
}

/* Whoever can open a terminal can read its keys, or its screen. */
static bool is_terminal_device(const char *path) {
    return text_equals(path, "/dev/pts") || text_equals(path, "/dev/console") || text_after(path, "/dev/tty") ||
           text_after(path, "/dev/vcs") || text_after(path, "/dev/hvc");
}

/* A rule covers all below its folder. So a folder that holds one of roe's own has none, and what lies in it is granted
 * piece by piece. folders.h says how it is listed. /dev is granted in the same way, without its terminals. */
static bool allow_around_own_folders(const Builder *builder, const char *path, int open_flags, uint64_t access) {
    if (own_folder_around(builder->setup, path)) return true;
    bool holds_own_folder = own_folder_within(builder->setup, path);
    if (!holds_own_folder && !text_equals(path, "/dev")) return allow_path(builder, path, open_flags, access);
    bool is_allowed = holds_own_folder || allow_path(builder, path, open_flags, LANDLOCK_ACCESS_FS_READ_DIR);
    DIR *entries = opendir(path);
    for (struct dirent *entry; is_allowed && entries && (entry = readdir(entries));) {
        if (text_equals(entry->d_name, ".") || text_equals(entry->d_name, "..")) continue;
        AUTO_FREE char *inner = memory_format("%s/%s", text_equals(path, "/") ? "" : path, entry->d_name);
        is_allowed = is_terminal_device(inner) || allow_around_own_folders(builder, inner, O_NOFOLLOW, access);
    }
    if (entries) closedir(entries);
    return is_allowed;
}

static bool allow_system_paths(const Builder *builder, Audience audience) {
    for (size_t i = 0; i < COUNT_OF(system_paths); i++) {
        if (system_paths[i].audience != audience) continue;
        for (const char *const *path = system_paths[i].paths; *path; path++) {
            if (!allow_around_own_folders(builder, *path, 0, system_paths[i].access)) return false;
        }
    }
    return true;
}

/* The way to that folder costs more than the last step, so it is taken once. */
static bool allow_own_entry(const Builder *builder, Audience audience) {
    AUTO_CLOSE int entry = open(OWN_ENTRY, O_PATH | O_CLOEXEC);
    for (size_t i = 0; i < COUNT_OF(system_paths) && entry >= 0; i++) {
        if (system_paths[i].audience != audience) continue;
        for (const char *const *path = system_paths[i].paths; *path; path++) {
            const char *name = text_after(*path, OWN_ENTRY "/") ?: ".";
            if (!allow_path_at(builder, entry, name, 0, system_paths[i].access)) return false;
        }
    }
    return true;
}

static bool allow_platform(const Builder *builder) {
    const ZygoteSetup *setup = builder->setup;
    return allow_system_paths(builder, FOR_ALL) && allow_around_own_folders(builder, setup->jdk, 0, ACCESS_READ) &&
           allow_around_own_folders(builder, setup->private_folder, 0, ACCESS_READ);
}

void path_rules_open_common(OpenRules *rules, const ZygoteSetup *setup) {
    Error error; /* a child will meet it again, and report it */
    if (!allow_platform(&(Builder){.setup = setup, .error = &error, .kept = rules})) path_rules_close(rules);
}

void path_rules_close(OpenRules *rules) {
    while (rules->count) {
        int last = rules->items[--rules->count].target, first = last;
        for (; rules->count && rules->items[rules->count - 1].target == first - 1; rules->count--) first--;
        close_range((unsigned)first, (unsigned)last, 0);
    }
}

bool path_rules_add_common(const Ruleset *ruleset, const ZygoteSetup *setup, OpenRules *opened, Error *error) {
    Builder builder = {ruleset, setup, error, NULL};
    if (!opened->count && !allow_platform(&builder)) return false;
    VECTOR_FOR_EACH (rule, opened) {
        if (!ruleset_allow(ruleset, rule->target, rule->access))
            return error_set_errno(error, "cannot grant the system's files");
    }
    path_rules_close(opened);
    return allow_own_entry(&builder, FOR_ITSELF);
}

bool path_rules_add_temporary(const Ruleset *ruleset, const char *folder, Error *error) {
    return allow_path(&(Builder){ruleset, NULL, error, NULL}, folder, 0, ACCESS_WRITE | LANDLOCK_ACCESS_FS_EXECUTE);
}

bool path_rules_add_job(const Ruleset *ruleset, const ZygoteSetup *setup, const Texts *files, Error *error) {
    Builder builder = {ruleset, setup, error, NULL};
    VECTOR_FOR_EACH (file, files) {
        if (!allow_path(&builder, *file, 0, LANDLOCK_ACCESS_FS_READ_FILE)) return false;
    }
    return allow_system_paths(&builder, FOR_ALL) && allow_own_entry(&builder, FOR_ITSELF) &&
           allow_own_entry(&builder, FOR_ITSELF_ON_REQUEST) &&
           allow_around_own_folders(&builder, setup->jdk, 0, ACCESS_READ);
}

/* Pipes and sockets have no path, and Landlock leaves them alone. */
static bool allow_stream(const Builder *builder, int stream) {
    struct stat status;
    if (fstat(stream, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISCHR(status.st_mode))) return true;
    int flags = fcntl(stream, F_GETFL), mode = flags & O_ACCMODE;
    uint64_t access =
        (mode != O_WRONLY ? LANDLOCK_ACCESS_FS_READ_FILE : 0) | (mode != O_RDONLY ? ACCESS_CHANGE_FILE : 0);
    /* Only with a stream that writes to the terminal anyway, which --output-limit takes away. */
    bool writes_to_terminal = mode != O_RDONLY && S_ISCHR(status.st_mode) && isatty(stream);
    if (writes_to_terminal && !allow_path(builder, "/dev/tty", 0, ACCESS_CHANGE_FILE)) return false;
    return flags & O_PATH || ruleset_allow(builder->ruleset, stream, access) || errno == EBADFD ||
           error_set_errno(builder->error, "cannot grant descriptor %d", stream);
}

bool path_rules_add_grants(const Ruleset *ruleset, const ZygoteSetup *setup, const Grants *grants, Error *error) {
    Builder builder = {ruleset, setup, error, NULL};
    /* What an app can read it could copy to its temporary folder and run there. */
    uint64_t run = grants->exec ? LANDLOCK_ACCESS_FS_EXECUTE : 0;
    VECTOR_FOR_EACH (path, &grants->readable) {
        bool is_installed_code = own_folder_around(setup, *path);
        if (!(is_installed_code ? allow_path : allow_around_own_folders)(&builder, *path, O_NOFOLLOW,
                                                                         ACCESS_READ | run))
            return false;
    }
    VECTOR_FOR_EACH (path, &grants->writable) {
        if (!allow_path(&builder, *path, O_NOFOLLOW, ACCESS_WRITE | run)) return false;
    }
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (!allow_stream(&builder, stream)) return false;
    }
    return (!grants->net || allow_system_paths(&builder, FOR_NET)) &&
           (!grants->exec ||
            (allow_system_paths(&builder, FOR_EXEC) && allow_around_own_folders(&builder, setup->jdk, 0, ACCESS_RUN)));
}

static bool is_for(Audience audience, const Grants *grants) {
    return (audience != FOR_NET || grants->net) && (audience != FOR_EXEC || grants->exec);
}

bool path_rules_allow_own_entry(pid_t session, const Grants *grants, const char *path, bool is_folder) {
    char *rest;
    pid_t pid = (pid_t)strtol(path + strlen("/proc/"), &rest, 10);
    if (pid <= 0 || (*rest && *rest != '/') || getsid(pid) != session) return false;
    for (size_t i = 0; i < COUNT_OF(system_paths); i++) {
        for (const char *const *own = system_paths[i].paths; *own && is_for(system_paths[i].audience, grants); own++) {
            const char *name = text_after(*own, OWN_ENTRY);
            if (name && (is_folder || text_equals(name, rest))) return true;
        }
    }
    return false;
}

static void append_identity(Buffer *identities, const char *path) {
    struct stat status;
    bool exists = stat(path, &status) == 0;
    buffer_append_u64(identities, exists ? status.st_dev : 0);
    buffer_append_u64(identities, exists ? status.st_ino : 0);
}

void path_rules_identify(const Grants *grants, Buffer *identities) {
    VECTOR_FOR_EACH (path, &grants->readable) append_identity(identities, *path);
    VECTOR_FOR_EACH (path, &grants->writable) append_identity(identities, *path);
    for (size_t i = 0; i < COUNT_OF(system_paths); i++) {
        for (const char *const *path = system_paths[i].paths; *path && is_for(system_paths[i].audience, grants);
             path++) {
            if (text_after(*path, "/etc/")) append_identity(identities, *path);
        }
    }
}
