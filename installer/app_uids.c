#include "installer/app_uids.h"

#include "base/byte_order_mark.h"
#include "base/file.h"
#include "zygote/installed/system_store.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

/* Above those of people and of systemd, and below where /etc/subuid starts. */
enum { DEFAULT_FIRST_UID = 70000, DEFAULT_LAST_UID = 99999 };

typedef struct {
    const char *file;
    uint32_t first, last;
} Range;

/* Returns what follows the number and any space around it, or NULL. */
static const char *read_id(const char *text, uint32_t *id) {
    while (isspace((unsigned char)*text)) text++;
    if (!isdigit((unsigned char)*text)) return NULL;
    char *end;
    unsigned long long value = strtoull(text, &end, 10);
    while (isspace((unsigned char)*end)) end++;
    *id = (uint32_t)value;
    return value < UINT32_MAX ? end : NULL;
}

bool id_parse(const char *text, bool is_group, uint32_t *id, Error *error) {
    const char *rest = read_id(text, id);
    if (rest && !*rest) return true;
    const struct group *group = is_group ? getgrnam(text) : NULL;
    const struct passwd *user = is_group ? NULL : getpwnam(text);
    if (!group && !user) return error_set(error, "there is no %s named %s", is_group ? "group" : "user", text);
    *id = group ? group->gr_gid : user->pw_uid;
    return true;
}

static bool read_range(const Texts *environment, Arena *arena, Range *range, Error *error) {
    const char *home = texts_find_variable(environment, "ROE_HOME");
    *range = (Range){arena_format(arena, "%s/app-uids", home && *home ? home : "/etc/roe"), DEFAULT_FIRST_UID,
                     DEFAULT_LAST_UID};
    SCOPED_BUFFER(contents);
    if (access(range->file, F_OK) != 0 && errno == ENOENT) return true;
    if (!file_read(range->file, &contents, error)) return false;
    const char *rest = read_id(byte_order_mark_skip(buffer_text(&contents)), &range->first);
    rest = rest && *rest == '-' ? read_id(rest + 1, &range->last) : NULL;
    return (rest && !*rest && range->first > 0 && range->first <= range->last) ||
           error_set(error, "%s must hold one range of uids, such as %d-%d", range->file, DEFAULT_FIRST_UID,
                     DEFAULT_LAST_UID);
}

static const char *claim_of(const AppStore *store, uid_t uid) {
    return arena_format(store->arena, "%s/" SYSTEM_STORE_UIDS "/%u", store->folder, uid);
}

static bool is_claimed_by(const AppStore *store, uid_t uid, const char *name) {
    char claimant[INSTALLED_NAME_LIMIT_BYTES + 1] = "";
    return readlink(claim_of(store, uid), claimant, sizeof claimant - 1) > 0 && text_equals(claimant, name);
}

static bool claim_new(const AppStore *store, const Range *range, InstalledApp *app, Error *error) {
    for (uint32_t uid = range->first; uid <= range->last; uid++) {
        const char *claim = claim_of(store, uid);
        if (faccessat(AT_FDCWD, claim, F_OK, AT_SYMLINK_NOFOLLOW) == 0 || getpwuid(uid) || getgrgid(uid)) continue;
        app->uid = uid;
        return (symlink(app->name, claim) == 0 &&
                path_make_durable(arena_format(store->arena, "%s/" SYSTEM_STORE_UIDS, store->folder))) ||
               error_set_errno(error, "cannot create %s", claim);
    }
    return error_set(error, "every uid from %u to %u has been used: put a wider range in %s", range->first, range->last,
                     range->file);
}

bool app_uid_settle(const AppStore *store, const Texts *environment, InstalledApp *app, bool *is_new, Error *error) {
    struct stat data;
    *is_new = false;
    if (app->uid) return true;
    if (lstat(app->data_folder, &data) == 0) {
        app->uid = data.st_uid;
        return is_claimed_by(store, app->uid, app->name) ||
               error_set(error, "%s holds data from before this was the system's store: uninstall the app, or move it",
                         app->data_folder);
    }
    Range range;
    *is_new = read_range(environment, store->arena, &range, error) && claim_new(store, &range, app, error);
    return *is_new;
}

void app_uid_return(const AppStore *store, uid_t uid) {
    unlink(claim_of(store, uid));
}
