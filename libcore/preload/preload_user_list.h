/* A user's list, while a boot image is made. Both functions follow preload_begin, and may collect. */
#pragma once

#include "libcore/preload/preload_list.h"
#include "libcore/preload/preload_trial.h"

typedef struct {
    Texts reviewed;        /* the built-in list initialises these too, so they need no trial */
    Candidates candidates; /* the JDK's other classes, in the list's order */
    Texts unknown;         /* patterns that stand for none */
} ListVerdict;

/* Initialises the reviewed classes, and tries the others. */
MUST_CHECK bool preload_user_list_judge(Thread *self, const PreloadList *list, const PreloadList *built_in,
                                        Arena *arena, ListVerdict *verdict, Error *error);
/* Preloads its classes. If any is unknown or unsafe, this reports each with the reason, and fails. */
MUST_CHECK bool preload_user_list(Thread *self, const PreloadList *list, const PreloadList *built_in, Error *error);
