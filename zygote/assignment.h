/* What the supervisor gives a waiting child: the payload of MESSAGE_ASSIGN. The message's descriptors are the
 * request's, and then the odex, the app image and the trace log, where it has them. */
#pragma once

#include "zygote/request.h"
#include "zygote/sandbox/grants.h"

/* For a child that is to become an app's own zygote: see Preloading. */
typedef struct {
    bool is_wanted;
    const char *class_list, *warm_up;
    Texts code;
} PreloadOrder;

typedef struct {
    Request request;
    Grants grants;
    bool relays_to_terminal; /* standard error is the relay's pipe, and the caller's own is a terminal */
    bool has_odex, has_app_image, is_recorded, wants_full_profile;
    Texts places;                 /* as in AppRequest */
    Texts notes;                  /* for the child to print, since writing to a caller's terminal may block */
    const char *temporary_folder; /* of a child of such a zygote, which learns it only now */
    PreloadOrder preload;
} Assignment;

/* Empties the variables that the app was not granted, which native code could read in its process. Their names stay, so
 * that it can say which it was denied. */
void assignment_withhold_variables(Assignment *assignment, const RunOptions *options, Arena *arena);
void assignment_encode(const Assignment *assignment, Buffer *buffer);
MUST_CHECK bool assignment_decode(Bytes bytes, Arena *arena, Assignment *assignment);
