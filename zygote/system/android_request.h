/* Android's form of a request: a count of words and then the words, each on a line.
 * A spawn is put in the words of `roe run`, so that the one parser of those decides what it means. */
#pragma once

#include "base/reader.h"
#include "base/texts.h"
#include "zygote/system/identity.h"

enum { ANDROID_MAXIMUM_REQUEST_BYTES = 32 * KIB };

typedef enum {
    ANDROID_SPAWN,
    ANDROID_GET_PID,
    ANDROID_QUERY_ABI_LIST,
    ANDROID_PRELOAD,      /* the boot image has done that */
    ANDROID_ANNOUNCEMENT, /* of something that makes no difference here */
} AndroidRequestKind;

typedef struct {
    AndroidRequestKind kind;
    /* Of a spawn. */
    Identity identity;
    const char *name; /* the nice name, or else the class */
    Texts arguments;  /* options of `roe run`, the class, and its arguments */
} AndroidRequest;

typedef enum { FRAMING_WHOLE, FRAMING_PARTIAL, FRAMING_MALFORMED } Framing;

/* roe's own form begins with a letter. */
static inline bool android_request_begins_with(uint8_t first_byte) {
    return first_byte >= '0' && first_byte <= '9';
}

/* Takes one request's words from the reader, if they have all come. */
Framing android_request_split(Reader *reader, Arena *arena, Texts *words);
/* The ids that the words leave out are the caller's. */
MUST_CHECK bool android_request_parse(Texts words, const Identity *caller, Arena *arena, AndroidRequest *request,
                                      Error *error);

/* These never block. They return false if the client has gone, or does not read its replies. A pid of -1 is failure. */
bool android_reply_with_pid(int connection, pid_t pid);
bool android_reply_with_number(int connection, uint32_t number);
bool android_reply_with_text(int connection, const char *text);
