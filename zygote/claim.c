#include "zygote/claim.h"

void claim_queue_open(ClaimQueue *queue) {
    TAILQ_INIT(&queue->all);
    queue->count = 0;
}

void claim_queue_add(ClaimQueue *queue, Claim *claim) {
    claim->queue = queue;
    TAILQ_INSERT_TAIL(&queue->all, claim, link);
    queue->count++;
}

void claim_queue_answer_first(ClaimQueue *queue, Child *child, const char *message) {
    Claim *claim = TAILQ_FIRST(&queue->all);
    claim_withdraw(claim);
    claim->on_child(claim->context, child, message);
}

void claim_queue_fail_all(ClaimQueue *queue, const char *failure) {
    while (queue->count) claim_queue_answer_first(queue, NULL, failure);
}

void claim_withdraw(Claim *claim) {
    if (!claim->queue) return;
    TAILQ_REMOVE(&claim->queue->all, claim, link);
    claim->queue->count--;
    claim->queue = NULL;
}
