/* A supervisor's apps, as `roe ps` and `roe kill` see them. */
#pragma once

#include "base/buffer.h"
#include "zygote/client.h"
#include "zygote/setup.h"

typedef struct RosterEntry {
    const char *name;
    bool is_installed;
    uid_t launcher;
    void (*kill)(void *context);                                        /* may remove the entry */
    void (*dump_heap)(void *context, uid_t asker, const char *address); /* while it has a process */
    void *context;
    bool is_zygote; /* the app's own */

    pid_t pid; /* 0 unless it has a process */
    int64_t start_us;
    LIST_ENTRY(RosterEntry) link;
} RosterEntry;

typedef LIST_HEAD(, RosterEntry) Roster;

/* The caller owns the entry, and has set its first seven fields. */
void roster_add(Roster *roster, RosterEntry *entry);
/* Does nothing to an entry that was never added. */
void roster_remove(RosterEntry *entry);

/* A SurveyAnswer, whose context is the Roster. launcher/question.h has the questions. */
void roster_answer(void *roster, uid_t asker, const char *question, Buffer *answer);
/* Replies to a REQUEST_QUESTION, now or later. */
void roster_serve(Roster *roster, const ZygoteSetup *setup, Client *client);
