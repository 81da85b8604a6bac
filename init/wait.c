#include "init/wait.h"

#include "init/properties.h"

#include <unistd.h>

enum { PATH_POLL_MS = 10 };

void wait_clear(Wait *wait) {
    free(wait->path);
    free(wait->property);
    free(wait->value);
    *wait = (Wait){0};
}

int64_t wait_step(const Init *init, Wait *wait) {
    if (wait->service || (wait->property && !text_equals(property_get(init, wait->property), wait->value)))
        return NEVER;
    if (wait->path && access(wait->path, F_OK) != 0) {
        if (now_ms() < wait->deadline_ms) return now_ms() + PATH_POLL_MS;
        statement_report(wait->statement, "wait: %s did not appear in time", wait->path);
    }
    wait_clear(wait);
    return 0;
}

void waits_note_end(Init *init, const Service *ended) {
    if (init->wait.service == ended) wait_clear(&init->wait);
    VECTOR_FOR_EACH (service, &init->services) {
        if ((*service)->wait.service == ended) wait_clear(&(*service)->wait);
    }
}
