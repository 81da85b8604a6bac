/* The supervisor's part in heap dumps. It hands an app a descriptor and never waits for it, nor reads what it writes.
 */
#pragma once

#include "base/heap_dump_place.h"
#include "zygote/child.h"

/* `roe heapdump`: joins the app by a pipe to the command that listens at an abstract address, if that is `asker`'s, and
 * tells the app. If this fails, the command finds no pipe, or an empty one. */
void heap_dump_request(Child *child, uid_t asker, const char *address);

/* The file of a confined app's -XX:+HeapDumpOnOutOfMemoryError, which its grants need not cover. */
typedef struct {
    bool is_offered;
    HeapDumpPlace place;
    int folder;  /* or -1, */
    int failure; /* with this errno */
} HeapDumpOffer;

/* In the caller's directory, before the app starts. `option` is -XX:HeapDumpPath, or NULL. */
void heap_dump_offer_open(HeapDumpOffer *offer, const char *option, Arena *arena);
/* Answers MESSAGE_WANTS_DUMP_FILE. An app gets one file at most. Returns its absolute path, or NULL. */
const char *heap_dump_offer_answer(HeapDumpOffer *offer, Child *child, Arena *arena);
void heap_dump_offer_close(HeapDumpOffer *offer);
