#include "libcore/preload/preload_user_list.h"

#include "libcore/preload/preload_loading.h"
#include "runtime/exception.h"

static void add_section(ListVerdict *verdict, const Texts *patterns, bool initializes, const PreloadList *built_in,
                        Arena *arena) {
    VECTOR_FOR_EACH (pattern, patterns) {
        Texts descriptors = {0};
        preload_list_expand(*pattern, &descriptors, arena);
        if (!descriptors.count) VECTOR_PUSH_IN(arena, &verdict->unknown, *pattern);
        VECTOR_FOR_EACH (descriptor, &descriptors) {
            if (initializes && preload_list_has(&built_in->initialized, *descriptor)) {
                VECTOR_PUSH_IN(arena, &verdict->reviewed, *descriptor);
            } else {
                VECTOR_PUSH_IN(arena, &verdict->candidates, (Candidate){*descriptor, initializes, NULL});
            }
        }
    }
}

bool preload_user_list_judge(Thread *self, const PreloadList *list, const PreloadList *built_in, Arena *arena,
                             ListVerdict *verdict, Error *error) {
    *verdict = (ListVerdict){0};
    add_section(verdict, &list->initialized, true, built_in, arena);
    add_section(verdict, &list->loaded, false, built_in, arena);
    if (!preload_list_load(self, &verdict->reviewed, true)) return exception_to_error(self, error);
    return preload_trial(self, &verdict->candidates, &built_in->reset, arena, error);
}

static void refuse(const char *pattern, const char *reason, size_t *count) {
    SCOPED_ARENA(arena);
    report("cannot preload %s: %s", preload_list_name(&arena, pattern), reason);
    ++*count;
}

bool preload_user_list(Thread *self, const PreloadList *list, const PreloadList *built_in, Error *error) {
    SCOPED_ARENA(arena);
    ListVerdict verdict;
    if (!preload_user_list_judge(self, list, built_in, &arena, &verdict, error)) return false;
    size_t refused_count = 0;
    VECTOR_FOR_EACH (candidate, &verdict.candidates) {
        if (candidate->fault) refuse(candidate->descriptor, candidate->fault, &refused_count);
    }
    VECTOR_FOR_EACH (pattern, &list->reset) {
        if (!preload_list_has(&built_in->reset, *pattern))
            refuse(*pattern, "only the built-in list may name a class under [reset]", &refused_count);
    }
    VECTOR_FOR_EACH (pattern, &verdict.unknown)
        refuse(*pattern, "the JDK's modules have no such class", &refused_count);
    if (verdict.unknown.count) report("`roe install --preload` preloads an app's own classes");
    if (refused_count) {
        return error_set(error, "remove any unknown class and move any unsafe one under [load], or have "
                                "`roe preloaded-classes --output NEW_LIST LIST` do so");
    }
    VECTOR_FOR_EACH (candidate, &verdict.candidates) {
        if (!preload_class(self, candidate->descriptor, candidate->initializes)) return exception_to_error(self, error);
    }
    return true;
}
