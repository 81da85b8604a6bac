/* A launch's place in the queue for a waiting child, at a template or at an app's own zygote. */
#pragma once

#include "zygote/child.h"

#include <sys/queue.h>

/* Its owner sets the first three fields. */
typedef struct Claim {
    /* Called once, perhaps as soon as it is queued, with a waiting child or else with why there is none.
     * With a child, `message` is NULL or something that the template said while it booted. */
    void (*on_child)(void *context, Child *child, const char *message);
    void *context;
    bool is_measured;
    struct ClaimQueue *queue; /* while queued */
    TAILQ_ENTRY(Claim) link;
} Claim;

typedef struct ClaimQueue {
    TAILQ_HEAD(, Claim) all;
    size_t count;
} ClaimQueue;

void claim_queue_open(ClaimQueue *queue);
void claim_queue_add(ClaimQueue *queue, Claim *claim);
void claim_queue_answer_first(ClaimQueue *queue, Child *child, const char *message);
void claim_queue_fail_all(ClaimQueue *queue, const char *failure);
/* Does nothing if the claim is not queued. */
void claim_withdraw(Claim *claim);
