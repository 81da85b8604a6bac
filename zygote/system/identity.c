#include "zygote/system/identity.h"

#include <grp.h>
#include <string.h>
#include <sys/capability.h>
#include <sys/prctl.h>
#include <unistd.h>

static int compare_groups(const void *left, const void *right) {
    gid_t first = *(const gid_t *)left, second = *(const gid_t *)right;
    return (first > second) - (first < second);
}

void identity_sort_groups(Identity *identity) {
    if (identity->groups.items) qsort(identity->groups.items, identity->groups.count, sizeof(gid_t), compare_groups);
}

Identity identity_of_self(Arena *arena) {
    Identity self = {.uid = geteuid(), .gid = getegid()};
    int count = getgroups(0, NULL);
    VECTOR_RESERVE_IN(arena, &self.groups, (size_t)count + 1);
    self.groups.count = (size_t)getgroups(count, self.groups.items);
    identity_sort_groups(&self);
    return self;
}

Identity identity_copy(const Identity *identity, Arena *arena) {
    Identity copy = {.uid = identity->uid, .gid = identity->gid};
    VECTOR_FOR_EACH (group, &identity->groups) VECTOR_PUSH_IN(arena, &copy.groups, *group);
    return copy;
}

bool identity_equals(const Identity *identity, const Identity *other) {
    size_t count = identity->groups.count;
    return identity->uid == other->uid && identity->gid == other->gid && count == other->groups.count &&
           (!count || memcmp(identity->groups.items, other->groups.items, count * sizeof(gid_t)) == 0);
}

static bool has_groups_of(const Identity *identity, const Identity *other) {
    size_t next = 0, count = identity->groups.count;
    VECTOR_FOR_EACH (group, &other->groups) {
        while (next < count && identity->groups.items[next] < *group) next++;
        if (*group != identity->gid && (next == count || identity->groups.items[next] != *group)) return false;
    }
    return true;
}

bool identity_is_equivalent(const Identity *identity, const Identity *other) {
    return identity->uid == other->uid && identity->gid == other->gid && has_groups_of(identity, other) &&
           has_groups_of(other, identity);
}

/* The kernel does this with the change of uid, unless a securebit was inherited. */
static bool clear_capabilities(void) {
    cap_t none = cap_init();
    bool is_cleared = cap_set_proc(none) == 0;
    cap_free(none);
    return is_cleared;
}

bool identity_assume(const Identity *identity, Error *error) {
    SCOPED_ARENA(arena);
    uid_t uid = identity->uid;
    gid_t gid = identity->gid;
    Identity now = identity_of_self(&arena);
    if (identity_equals(&now, identity)) return true; /* root of a user namespace may be unable to set groups at all */
    if (setgroups(identity->groups.count, identity->groups.items) != 0 || setresgid(gid, gid, gid) != 0 ||
        setresuid(uid, uid, uid) != 0 || (uid != 0 && !clear_capabilities()) || prctl(PR_SET_DUMPABLE, 0) != 0) {
        return error_set_errno(error, "the zygote cannot become uid %u and gid %u", uid, gid);
    }
    now = identity_of_self(&arena); /* to those calls, -1 means no change */
    return (now.uid == uid && now.gid == gid) || error_set(error, "%u and %u are not a uid and a gid", uid, gid);
}
