#include "zygote/sandbox/enforced.h"

#include "zygote/sandbox/landlock.h"

Texts sandbox_enforced(const ZygoteSetup *setup, bool is_confined, Arena *arena) {
    Texts names = {0};
    int abi;
    Error error;
    if (!is_confined || !landlock_find_abi(setup->landlock_abi, &abi, &error)) return names;
    VECTOR_PUSH_IN(arena, &names, "landlock");
    VECTOR_PUSH_IN(arena, &names, arena_format(arena, "landlock-abi-%d", abi));
    if (abi >= LANDLOCK_ABI_TRUNCATE) VECTOR_PUSH_IN(arena, &names, "landlock-truncate");
    if (abi >= LANDLOCK_ABI_SCOPES) VECTOR_PUSH_IN(arena, &names, "landlock-scopes");
    VECTOR_PUSH_IN(arena, &names, "seccomp");
    VECTOR_PUSH_IN(arena, &names, "seccomp-notify");
    VECTOR_PUSH_IN(arena, &names, "no-capabilities");
    VECTOR_PUSH_IN(arena, &names, "no-new-privs");
    return names;
}
