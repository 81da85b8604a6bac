#include "init/actions.h"

#include "base/memory.h"
#include "init/commands.h"
#include "init/properties.h"
#include "init/services.h"
#include "init/wait.h"

#include <syslog.h>

/* Actions that trigger each other can outrun the queue. */
enum { QUEUE_LIMIT = 10000 };

static void release(Queued *queued) {
    free(queued->event);
    free(queued->property);
    free(queued->value);
}

static void insert(Init *init, size_t place, Queued queued) {
    if (init->queue.count >= QUEUE_LIMIT) {
        init_log(init, LOG_ERR,
                 "more than %d events are queued, so actions must be triggering each other: dropping them all",
                 QUEUE_LIMIT);
        VECTOR_FOR_EACH (dropped, &init->queue) release(dropped);
        init->queue.count = place = 0;
    }
    VECTOR_PUSH(&init->queue, queued);
    Queued *items = init->queue.items;
    memmove(items + place + 1, items + place, (init->queue.count - 1 - place) * sizeof *items);
    items[place] = queued;
}

static void append(Init *init, Queued queued) {
    insert(init, init->queue.count, queued);
}

void actions_queue_event(Init *init, const char *event) {
    append(init, (Queued){.event = memory_format("%s", event)});
}

void actions_note_property(Init *init, const char *name, const char *value) {
    if (init->has_property_triggers) {
        append(init, (Queued){.property = memory_format("%s", name), .value = memory_format("%s", value)});
    }
}

/* A change is judged by the value that it set, though the property may have changed again since. */
static bool matches(const Init *init, const Action *action, const Queued *cause) {
    if (action->event ? !cause->event || !text_equals(action->event, cause->event) : cause->event != NULL) return false;
    bool is_concerned = !cause->property;
    VECTOR_FOR_EACH (condition, &action->conditions) {
        bool is_changed = cause->property && text_equals(condition->name, cause->property);
        const char *value = is_changed ? cause->value : property_get(init, condition->name);
        if (text_equals(condition->value, "*") ? !is_changed && !*value : !text_equals(condition->value, value))
            return false;
        is_concerned |= is_changed;
    }
    return is_concerned;
}

static void queue_matches(Init *init, const Queued *cause) {
    size_t place = 0;
    VECTOR_FOR_EACH (action, &init->actions) {
        if (!matches(init, *action, cause)) continue;
        insert(init, place, (Queued){.commands = &(*action)->commands});
        place = MIN(place + 1, init->queue.count);
    }
}

static bool some_action_says(const Init *init, const char *command, const char *argument) {
    VECTOR_FOR_EACH (action, &init->actions) {
        VECTOR_FOR_EACH (said, &(*action)->commands) {
            const Texts *words = &said->statement.words;
            if (text_equals(words->items[0], command) && (!argument || text_equals(words->items[1], argument)))
                return true;
        }
    }
    return false;
}

/* Lets the events that the boot has triggered so far go first. */
static bool yields_to_queue(Init *init, void (*step)(Init *init)) {
    if (init->queue.count) append(init, (Queued){.step = step});
    return init->queue.count > 0;
}

static void complete_boot(Init *init) {
    if (!yields_to_queue(init, complete_boot)) property_store(init, "sys.boot_completed", "1");
}

static void start_property_triggers(Init *init) {
    if (yields_to_queue(init, start_property_triggers)) return;
    /* A file of nothing but services can only mean that they are to run. */
    if (!some_action_says(init, "start", NULL) && !some_action_says(init, "class_start", NULL) &&
        !some_action_says(init, "exec_start", NULL)) {
        services_start_class(init, NULL);
    }
    init->has_property_triggers = true;
    queue_matches(init, &(Queued){0});
    append(init, (Queued){.step = complete_boot});
}

static void trigger_boot(Init *init) {
    if (yields_to_queue(init, trigger_boot)) return;
    if (!some_action_says(init, "trigger", "boot")) actions_queue_event(init, "boot");
    append(init, (Queued){.step = start_property_triggers});
}

void actions_queue_boot(Init *init) {
    actions_queue_event(init, "early-init");
    actions_queue_event(init, "init");
    actions_queue_event(init, "late-init");
    append(init, (Queued){.step = trigger_boot});
}

void actions_clear(Init *init) {
    VECTOR_FOR_EACH (queued, &init->queue) release(queued);
    init->queue.count = 0;
    wait_clear(&init->wait);
}

bool actions_are_done(const Init *init) {
    return !init->queue.count && !init->wait.statement;
}

int64_t actions_step(Init *init) {
    int64_t due_ms = wait_step(init, &init->wait);
    if (due_ms) return due_ms;
    if (!init->queue.count) return NEVER;
    Queued *head = init->queue.items;
    if (head->commands && head->next_command < head->commands->count) {
        command_run(init, &head->commands->items[head->next_command++], &init->wait);
        return 0;
    }
    Queued taken = *head;
    memmove(head, head + 1, --init->queue.count * sizeof *head);
    if (taken.step) {
        taken.step(init);
    } else if (!taken.commands) {
        queue_matches(init, &taken);
    }
    release(&taken);
    return 0;
}
