/* Messages between the router and the processes that it has started, each over a sequenced-packet socket pair.
 *
 *   u32 HANDOVER_VERSION | u32 kind | u32 launcher | u32 uid | u32 gid | u32 count | groups | text and its terminator
 *
 * A parcel is a socket that holds one message, with a request that has been read and its descriptors. So the router
 * passes a request on without seeing it or holding any of its files. */
#pragma once

#include "zygote/system/identity.h"

/* Where a supervisor or the app manager finds its end of the pair. */
enum { HANDOVER_CHANNEL = 3 };

typedef enum {
    HANDOVER_WELCOME, /* from the router, first: whom to run as, and the installed app that it is for, if any */
    /* From the router, these two are to be served for `launcher`; but a parcel with a text is back, with the reason.
     * To the router, they are for the installed app named by the text, or if there is none for `identity`. */
    HANDOVER_CONNECTION,
    HANDOVER_PARCEL,
    HANDOVER_SURVEY,   /* the text is a question, by `launcher`. It brings the SurveyDescriptors */
    HANDOVER_HURRY,    /* from the router, which has many supervisors: leave if you are idle */
    HANDOVER_LEAVING,  /* to the router: send me nothing more to serve */
    HANDOVER_RELEASED, /* its answer, which follows all that it had sent */
} HandoverKind;

typedef enum {
    SURVEY_ANSWERS, /* a file to append to */
    SURVEY_PENDING, /* a socket to close after that. A byte sent there says that some supervisor was not asked */
    SURVEY_DESCRIPTOR_COUNT,
} SurveyDescriptor;

typedef struct {
    HandoverKind kind;
    uid_t launcher;
    Identity identity;
    const char *text; /* NULL for none */
    int descriptors[SURVEY_DESCRIPTOR_COUNT], descriptor_count;
} Handover;

/* Leaves errno set on failure, and the descriptors open. */
MUST_CHECK bool handover_send(int channel, const Handover *handover);
/* Returns false at the channel's end, or for a malformed message. Release the descriptors in either case. */
MUST_CHECK bool handover_receive(int channel, Arena *arena, Handover *handover);
