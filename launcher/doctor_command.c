/* `roe doctor`: whether roe can run a sandboxed app here, and with what. It finds out by running one, so what it
 * reports is what the caller's own zygote enforces. */
#include "base/file.h"
#include "base/help.h"
#include "base/memory.h"
#include "base/paths.h"
#include "base/version.h"
#include "launcher/command.h"
#include "launcher/library.h"
#include "launcher/run_report.h"

#include <fts.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/utsname.h>
#include <unistd.h>

/* The trial may have to rebuild the boot files. */
enum { TRIAL_TIMEOUT_MS = 120 * 1000, STAT_BLOCK_BYTES = 512 };

/* A text that is not known is NULL. */
typedef struct {
    const char *problem; /* NULL if all is well */
    struct utsname system;
    const char *jdk, *jdk_version;
    Texts enforced;
    const char *cache;
    uint64_t cache_bytes, free_bytes;
    const char *socket;
    long zygote_pid; /* 0 if none is running */
} Findings;

static const struct {
    const char *name, *meaning;
} mechanisms[] = {
    {"landlock", "files are confined to the grants"},
    {"landlock-truncate", "Landlock covers truncation, so truncate(2) works in a write grant"},
    {"landlock-scopes", "Landlock also keeps signals and abstract sockets inside the app"},
    {"seccomp", "only listed system calls are allowed"},
    {"seccomp-notify", "the zygote decides sockets, programs, signals, watches and file attributes"},
    {"no-capabilities", "no privilege, even for root"},
    {"no-new-privs", "no program gains any"},
};

/* What follows `prefix` on the first line that starts with it, up to `end`. */
static const char *find_value(const char *text, const char *prefix, const char *end, Arena *arena) {
    Texts lines = {0};
    texts_split(&lines, arena, text, '\n');
    VECTOR_FOR_EACH (line, &lines) {
        const char *value = text_after(*line, prefix);
        if (value) return arena_copy_text(arena, value, strcspn(value, end));
    }
    return NULL;
}

static void try_an_app(Invocation *invocation, Findings *findings) {
    Arena *arena = &invocation->arena;
    RoeLaunch launch = {.arguments = (const char *[]){"-version", NULL},
                        .streams = (const int[]){ROE_NULL_STREAM, ROE_NULL_STREAM, ROE_NULL_STREAM},
                        .directory = "/"};
    RoeError failure = {"the zygote does not answer"};
    RoeJob *job = roe_launch(invocation->client, &launch, &failure);
    const RoeResult *result = job ? roe_wait(job, TRIAL_TIMEOUT_MS) : NULL;
    if (result && result->exit_code == 0) {
        texts_split(&findings->enforced, arena, result->enforced, ' ');
    } else if (result && !*result->message) {
        findings->problem = arena_format(arena, "`roe run -version` ends with status %d", result->exit_code);
    } else {
        findings->problem = arena_format(arena, "%s", result ? result->message : failure.message);
    }
    roe_release(job);
}

static void examine_zygote(Invocation *invocation, Findings *findings) {
    findings->socket = invocation->client->caller.socket.text;
    AUTO_CLOSE int connection = connection_open(findings->socket);
    Reply reply;
    if (connection < 0 || connection_send_command(connection, REQUEST_STATUS) != 0 ||
        connection_receive(connection, false, &reply) != 0) {
        return;
    }
    const char *pid = find_value(reply.message, "zygote: pid ", ",", &invocation->arena);
    findings->zygote_pid = pid ? strtol(pid, NULL, 10) : 0;
    findings->jdk = find_value(reply.message, "jdk: ", "", &invocation->arena);
    findings->cache = find_value(reply.message, "cache: ", "", &invocation->arena);
}

static void examine_jdk(Invocation *invocation, Findings *findings) {
    Arena *arena = &invocation->arena;
    Error error;
    if (!findings->jdk) findings->jdk = paths_find_jdk(&invocation->environment, arena, &error);
    SCOPED_BUFFER(release);
    if (findings->jdk && file_read(arena_format(arena, "%s/release", findings->jdk), &release, &error)) {
        findings->jdk_version = find_value(buffer_text(&release), "JAVA_VERSION=\"", "\"", arena);
    }
}

static void examine_cache(Invocation *invocation, Findings *findings) {
    UserFolders folders;
    Error error;
    if (!findings->cache && paths_user_folders(&invocation->environment, &invocation->arena, &folders, &error))
        findings->cache = folders.cache;
    if (!findings->cache) return;
    struct statvfs disk;
    if (statvfs(findings->cache, &disk) == 0) findings->free_bytes = disk.f_bavail * disk.f_frsize;
    FTS *tree = fts_open((char *[]){(char *)findings->cache, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    for (const FTSENT *entry; tree && (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_F) findings->cache_bytes += (uint64_t)entry->fts_statp->st_blocks * STAT_BLOCK_BYTES;
    }
    if (tree) fts_close(tree);
}

static long landlock_abi_of(const Findings *findings) {
    VECTOR_FOR_EACH (name, &findings->enforced) {
        const char *number = text_after(*name, "landlock-abi-");
        if (number) return strtol(number, NULL, 10);
    }
    return 0;
}

static const char *or_unknown(const char *text) {
    return text ? text : "unknown";
}

static void print_text(const Findings *findings) {
    printf("roe:      %s\nkernel:   %s %s\n", ROE_VERSION, findings->system.sysname, findings->system.release);
    printf("jdk:      %s, version %s\n", or_unknown(findings->jdk), or_unknown(findings->jdk_version));
    printf("cache:    %s, %.1f MiB used, %.0f MiB free\n", or_unknown(findings->cache),
           (double)findings->cache_bytes / MIB, (double)findings->free_bytes / MIB);
    if (findings->zygote_pid) {
        printf("zygote:   pid %ld, at %s\n", findings->zygote_pid, findings->socket);
    } else {
        printf("zygote:   none at %s\n", findings->socket);
    }
    if (findings->problem) {
        printf("problem:  %s\n", findings->problem);
        return;
    }
    printf("sandbox:  in force, with Landlock ABI %ld\n", landlock_abi_of(findings));
    VECTOR_FOR_EACH (name, &findings->enforced) {
        for (size_t i = 0; i < COUNT_OF(mechanisms); i++) {
            if (text_equals(*name, mechanisms[i].name)) printf("  %-19s%s\n", *name, mechanisms[i].meaning);
        }
    }
}

static json_t *text_or_null(const char *text) {
    return text ? run_report_text(text) : json_null();
}

static json_t *number_or_null(long number) {
    return number ? json_integer(number) : json_null();
}

static bool print_json(const Findings *findings) {
    json_t *enforced = json_array();
    VECTOR_FOR_EACH (name, &findings->enforced) json_array_append_new(enforced, json_string(*name));
    /* clang-format off */
    json_t *all = json_pack("{sb so ss ss so so s{so so} s{so sI sI} s{so so}}",
        "ok", !findings->problem, "problem", text_or_null(findings->problem),
        "version", ROE_VERSION, "kernel", findings->system.release,
        "landlock_abi", number_or_null(landlock_abi_of(findings)), "enforced", enforced,
        "jdk", "home", text_or_null(findings->jdk), "version", text_or_null(findings->jdk_version),
        "cache", "folder", text_or_null(findings->cache), "used_bytes", (json_int_t)findings->cache_bytes,
                 "free_bytes", (json_int_t)findings->free_bytes,
        "zygote", "pid", number_or_null(findings->zygote_pid), "socket", text_or_null(findings->socket));
    /* clang-format on */
    bool is_written = json_dumpf(all, stdout, 0) == 0 && putchar('\n') != EOF && fflush(stdout) == 0;
    json_decref(all);
    return is_written;
}

int doctor_command(Invocation *invocation) {
    bool wants_json = invocation->arguments.count == 1 && text_equals(invocation->arguments.items[0], "--json");
    if (invocation->arguments.count && !wants_json) {
        help_refuse_usage("doctor", &invocation->error);
        return FAILED;
    }
    Findings findings = {0};
    uname(&findings.system);
    try_an_app(invocation, &findings);
    examine_zygote(invocation, &findings);
    examine_jdk(invocation, &findings);
    examine_cache(invocation, &findings);
    if (!wants_json) print_text(&findings);
    if (wants_json ? !print_json(&findings) : fflush(stdout) != 0) {
        error_set_errno(&invocation->error, "cannot write to standard output");
        return FAILED;
    }
    return findings.problem ? EXIT_FAILURE : EXIT_SUCCESS;
}
