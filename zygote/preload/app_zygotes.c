#include "zygote/preload/app_zygotes.h"

#include "base/memory.h"
#include "zygote/preload/app_zygote.h"
#include "zygote/sandbox/path_rules.h"

enum {
    KEPT_ZYGOTES = 8,
    WAITING_TARGET = 2,
    /* As in the pool, forking waits for a launch to end, or to prove a long one. */
    REFILL_AFTER_END_MS = 1,
    REFILL_AFTER_START_MS = 200,
    /* Deaths of a zygote, with no launch served between them, after which the launches give up. */
    MAXIMUM_LOSSES = 3,
};

/* One configuration of one app. It lasts while it has a zygote. */
typedef struct ZygoteSlot {
    AppZygotes *all;
    Arena arena;
    InstalledApp app;
    Texts environment;
    Buffer identities; /* of the files that its rules were made for */
    AppZygote *zygote;
    bool is_retired; /* it takes no more claims */
    ClaimQueue claims;
    unsigned loss_count;
    unsigned long launch_count;
    Timer idle;
    TAILQ_ENTRY(ZygoteSlot) link;
} Slot;

struct AppZygotes {
    Runs *runs;
    Children *children;
    TAILQ_HEAD(Slots, ZygoteSlot) slots; /* the least recently used first */
    unsigned idle_seconds;
    Timer refill;
};

#define FOR_EACH_SLOT(slot, all) for (Slot *slot = TAILQ_FIRST(&(all)->slots); slot; (slot) = TAILQ_NEXT(slot, link))

static void serve_claims(void *context) {
    Slot *slot = context;
    AppZygotes *all = slot->all;
    for (Child *child; slot->claims.count &&
                       (child = app_zygote_take_child(slot->zygote, TAILQ_FIRST(&slot->claims.all)->is_measured));) {
        slot->loss_count = 0;
        slot->launch_count++;
        app_zygote_want(slot->zygote, 0);
        event_loop_start_timer(all->children->loop, &all->refill, REFILL_AFTER_START_MS);
        claim_queue_answer_first(&slot->claims, child, NULL);
    }
    if (slot->claims.count) {
        app_zygote_want(slot->zygote, WAITING_TARGET);
    } else if (slot->is_retired) {
        app_zygote_kill(slot->zygote);
    }
}

/* The launches that wait for it are served first. */
static void retire(void *context) {
    Slot *slot = context;
    slot->is_retired = true;
    if (!slot->claims.count) app_zygote_kill(slot->zygote);
}

static void slot_free(Slot *slot) {
    TAILQ_REMOVE(&slot->all->slots, slot, link);
    event_loop_stop_timer(slot->all->children->loop, &slot->idle);
    buffer_free(&slot->identities);
    arena_free(&slot->arena);
    free(slot);
}

static void on_zygote_end(void *context, const char *failure);

static bool start_zygote(Slot *slot) {
    static const AppZygoteEvents events = {serve_claims, on_zygote_end};
    slot->zygote = app_zygote_start(slot->all->runs, slot->all->children, &slot->app, slot->environment, &events, slot);
    if (slot->zygote) app_zygote_want(slot->zygote, WAITING_TARGET);
    return slot->zygote != NULL;
}

static void on_zygote_end(void *context, const char *failure) {
    Slot *slot = context;
    if (slot->claims.count && !failure && ++slot->loss_count < MAXIMUM_LOSSES && start_zygote(slot)) return;
    AUTO_FREE char *message =
        memory_format("cannot preload %s: %s", slot->app.name, failure ? failure : "its zygote keeps dying");
    claim_queue_fail_all(&slot->claims, message);
    slot_free(slot);
}

static Texts configuration_of(const Texts *environment, Arena *arena) {
    Texts configuration = {0};
    VECTOR_FOR_EACH (variable, environment) {
        if (request_is_locale_variable(*variable) || text_after(*variable, "TZ="))
            VECTOR_PUSH_IN(arena, &configuration, *variable);
    }
    return configuration;
}

static bool are_same_texts(const Texts *first, const Texts *second) {
    size_t same = 0;
    while (same < MIN(first->count, second->count) && text_equals(first->items[same], second->items[same])) same++;
    return same == first->count && same == second->count;
}

/* Retires those of the app's zygotes that are outdated. */
static Slot *find_slot(AppZygotes *all, const InstalledApp *app, const Texts *configuration, Bytes identities) {
    Slot *found = NULL;
    FOR_EACH_SLOT(slot, all) {
        if (slot->is_retired || !text_equals(slot->app.name, app->name)) continue;
        bool is_current = text_equals(slot->app.code, app->code) && slot->identities.count == identities.size &&
                          memcmp(slot->identities.items, identities.bytes, identities.size) == 0;
        if (!is_current) {
            retire(slot);
        } else if (are_same_texts(&slot->environment, configuration)) {
            found = slot;
        }
    }
    return found;
}

static void make_room(AppZygotes *all) {
    size_t count = 0;
    FOR_EACH_SLOT(slot, all) count += !slot->is_retired;
    FOR_EACH_SLOT(slot, all) {
        if (count < KEPT_ZYGOTES || slot->is_retired) continue;
        retire(slot);
        count--;
    }
}

static Slot *slot_new(AppZygotes *all, const InstalledApp *app, const Texts *configuration, Bytes identities) {
    make_room(all);
    Slot *slot = memory_allocate(1, sizeof *slot);
    *slot = (Slot){.all = all, .idle = {.on_time = retire, .context = slot}};
    slot->app = installed_app_copy(app, &slot->arena);
    slot->environment = texts_copy(configuration, &slot->arena);
    buffer_append(&slot->identities, identities.bytes, identities.size);
    claim_queue_open(&slot->claims);
    TAILQ_INSERT_TAIL(&all->slots, slot, link);
    if (start_zygote(slot)) return slot;
    slot_free(slot);
    return NULL;
}

bool app_zygotes_claim(AppZygotes *all, const InstalledApp *app, const Grants *grants, const Texts *environment,
                       Claim *claim) {
    SCOPED_ARENA(arena);
    SCOPED_BUFFER(identities);
    path_rules_identify(grants, &identities);
    Texts configuration = configuration_of(environment, &arena);
    Slot *slot = find_slot(all, app, &configuration, buffer_bytes(&identities));
    if (!slot) slot = slot_new(all, app, &configuration, buffer_bytes(&identities));
    if (!slot) return false;
    TAILQ_REMOVE(&all->slots, slot, link);
    TAILQ_INSERT_TAIL(&all->slots, slot, link);
    if (all->idle_seconds) event_loop_start_timer(all->children->loop, &slot->idle, all->idle_seconds * (int64_t)1000);
    claim_queue_add(&slot->claims, claim);
    serve_claims(slot);
    return true;
}

static void refill(void *context) {
    AppZygotes *all = context;
    FOR_EACH_SLOT(slot, all) {
        serve_claims(slot);
        app_zygote_want(slot->zygote, WAITING_TARGET);
    }
}

void app_zygotes_refill_soon(AppZygotes *all) {
    if (!TAILQ_EMPTY(&all->slots)) event_loop_start_timer(all->children->loop, &all->refill, REFILL_AFTER_END_MS);
}

AppZygotes *app_zygotes_new(Runs *runs, Children *children) {
    AppZygotes *all = memory_allocate(1, sizeof *all);
    *all = (AppZygotes){.runs = runs, .children = children, .refill = {.on_time = refill, .context = all}};
    TAILQ_INIT(&all->slots);
    return all;
}

void app_zygotes_set_idle_seconds(AppZygotes *all, unsigned seconds) {
    all->idle_seconds = seconds;
}

size_t app_zygotes_run_count(const AppZygotes *all) {
    size_t count = 0;
    FOR_EACH_SLOT(slot, all) count += app_zygote_state(slot->zygote).is_running;
    return count;
}

void app_zygotes_describe(const AppZygotes *all, Buffer *text) {
    FOR_EACH_SLOT(slot, all) {
        AppZygoteState state = app_zygote_state(slot->zygote);
        if (!state.is_running) continue;
        buffer_format(text, "\napp zygote: %s, ", slot->app.name);
        if (state.is_ready) {
            buffer_format(text, "pid %d, %zu waiting, %lu launched", state.pid, state.waiting_count,
                          slot->launch_count);
        } else {
            buffer_format(text, "preloading");
        }
        VECTOR_FOR_EACH (variable, &slot->environment) buffer_format(text, ", %s", *variable);
    }
}

void app_zygotes_close(AppZygotes *all) {
    event_loop_stop_timer(all->children->loop, &all->refill);
    for (Slot *slot = TAILQ_FIRST(&all->slots), *next; slot; slot = next) {
        next = TAILQ_NEXT(slot, link);
        app_zygote_free(slot->zygote);
        slot_free(slot);
    }
}
