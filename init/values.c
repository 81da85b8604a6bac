#include "init/values.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <strings.h>

static bool parse_whole(const char *text, int base, long lowest, long highest, long *value) {
    char *end = NULL;
    errno = 0;
    *value = strtol(text, &end, base);
    return errno == 0 && end != text && !*end && *value >= lowest && *value <= highest;
}

bool value_integer(const char *text, long lowest, long highest, int *value, Error *error) {
    long number = 0;
    if (!parse_whole(text, 10, lowest, highest, &number)) {
        return error_set(error, "'%s' is not a number from %ld to %ld", text, lowest, highest);
    }
    *value = (int)number;
    return true;
}

bool value_seconds(const char *text, int64_t *milliseconds, Error *error) {
    char *end = NULL;
    double seconds = strtod(text, &end);
    if (end == text || *end || !(seconds >= 0 && seconds <= INT32_MAX)) {
        return error_set(error, "'%s' is not a number of seconds", text);
    }
    *milliseconds = (int64_t)(seconds * 1000);
    return true;
}

bool value_mode(const char *text, mode_t *mode, Error *error) {
    long number = 0;
    if (!parse_whole(text, 8, 0, 07777, &number)) return error_set(error, "'%s' is not an octal mode", text);
    *mode = (mode_t)number;
    return true;
}

bool value_user(const char *text, uid_t *user, Error *error) {
    long number = 0;
    const struct passwd *entry = NULL;
    if (!parse_whole(text, 10, 0, SAME_USER - 1L, &number) && !(entry = getpwnam(text))) {
        return error_set(error, "there is no user '%s'", text);
    }
    *user = entry ? entry->pw_uid : (uid_t)number;
    return true;
}

bool value_group(const char *text, gid_t *group, Error *error) {
    long number = 0;
    const struct group *entry = NULL;
    if (!parse_whole(text, 10, 0, SAME_GROUP - 1L, &number) && !(entry = getgrnam(text))) {
        return error_set(error, "there is no group '%s'", text);
    }
    *group = entry ? entry->gr_gid : (gid_t)number;
    return true;
}

static bool parse_resource(const char *text, int *resource, Error *error) {
    static const char *const names[] = {
        [RLIMIT_CPU] = "cpu",           [RLIMIT_FSIZE] = "fsize",
        [RLIMIT_DATA] = "data",         [RLIMIT_STACK] = "stack",
        [RLIMIT_CORE] = "core",         [RLIMIT_RSS] = "rss",
        [RLIMIT_NPROC] = "nproc",       [RLIMIT_NOFILE] = "nofile",
        [RLIMIT_MEMLOCK] = "memlock",   [RLIMIT_AS] = "as",
        [RLIMIT_LOCKS] = "locks",       [RLIMIT_SIGPENDING] = "sigpending",
        [RLIMIT_MSGQUEUE] = "msgqueue", [RLIMIT_NICE] = "nice",
        [RLIMIT_RTPRIO] = "rtprio",     [RLIMIT_RTTIME] = "rttime",
    };
    const char *name = text_after(text, "RLIMIT_") ?: text_after(text, "RLIM_") ?: text;
    for (*resource = 0; *resource < (int)COUNT_OF(names); ++*resource) {
        if (strcasecmp(name, names[*resource]) == 0) return true;
    }
    return value_integer(text, 0, COUNT_OF(names) - 1, resource, error) ||
           error_set(error, "there is no resource '%s'", text);
}

static bool parse_bound(const char *text, rlim_t *bound, Error *error) {
    long number = -1;
    if (!text_equals(text, "unlimited") && !parse_whole(text, 10, -1, INT64_MAX, &number)) {
        return error_set(error, "'%s' is neither a number nor 'unlimited'", text);
    }
    *bound = number < 0 ? RLIM_INFINITY : (rlim_t)number;
    return true;
}

bool value_limit(const char *const *words, Limit *limit, Error *error) {
    return parse_resource(words[0], &limit->resource, error) && parse_bound(words[1], &limit->limit.rlim_cur, error) &&
           parse_bound(words[2], &limit->limit.rlim_max, error) &&
           (limit->limit.rlim_cur <= limit->limit.rlim_max || error_set(error, "the soft limit is above the hard one"));
}

bool value_name(const char *text, const char *what, Error *error) {
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.@:");
    if (length && !text[length] && text[0] != '.' && text[length - 1] != '.' && !strstr(text, "..")) return true;
    return error_set(error, "'%s' cannot name a %s: use letters, digits, _ - @ : and single inner dots", text, what);
}
