#include "zygote/priming/regulars.h"

#include "base/file.h"
#include "base/hash_table.h"
#include "base/memory.h"

#include <fcntl.h>
#include <sys/stat.h>

enum {
    REGULAR_LIMIT = 8,
    FULL_PROFILE_VISITS = 8,
    /* As for the pool's forking: the last caller has had time to exit, and launches are not coming back to back. */
    PRIME_AFTER_END_MS = 1,
    FORGET_AFTER_MS = 60 * 1000,
};

/* A stored file is replaced and never changed, and a regular keeps its own open, so their numbers are not reused. */
typedef struct {
    uint64_t inode, size_bytes, modified_s, modified_ns;
} FileMark;

typedef struct {
    StoreName image_key;
    uint32_t is_confined, is_measured;
} Identity;

typedef struct {
    Regulars *all;
    Identity identity;
    Texts locale;
    Arena arena;
    FileMark marks[2]; /* of the odex and the image */
    int64_t last_visit_us;
    uint64_t visit_count;
    size_t word_count; /* of its last command, up to the app's own arguments */
    uint32_t word_hash;
    Timer expiry; /* active unless the place is free */

    /* From its second launch on. */
    WorkingSet *working_set;
    int files[2];
    Claim claim;
    Child *child;
    bool wants_child, has_given_profile, is_roused;
} Regular;

struct Regulars {
    EventLoop *loop;
    Pool *pool;
    Regular places[REGULAR_LIMIT];
    Timer priming;
};

static void drop_files(Regular *regular) {
    if (!regular->working_set) return;
    claim_withdraw(&regular->claim);
    if (regular->child) child_abandon(regular->child);
    regular->child = NULL;
    regular->wants_child = regular->has_given_profile = false;
    working_set_release(regular->working_set);
    regular->working_set = NULL;
    for (size_t i = 0; i < COUNT_OF(regular->files); i++) file_close(&regular->files[i]);
}

static void forget(void *context) {
    Regular *regular = context;
    drop_files(regular);
    event_loop_stop_timer(regular->all->loop, &regular->expiry);
    arena_free(&regular->arena);
    *regular = (Regular){.all = regular->all};
}

/* Priming */

static void on_child_lost(void *context, Child *child, const char *cause) {
    (void)child, (void)cause;
    ((Regular *)context)->child = NULL;
}

static void on_child(void *context, Child *child, const char *message) {
    static const ChildEvents events = {.on_lost = on_child_lost};
    (void)message;
    Regular *regular = context;
    Message order = {.kind = MESSAGE_PRIME, .descriptors = {regular->working_set->file}, .descriptor_count = 1};
    for (size_t i = 0; i < COUNT_OF(regular->files); i++) {
        if (regular->files[i] < 0) continue;
        order.value |= i == 0 ? PRIME_HAS_ODEX : PRIME_HAS_APP_IMAGE;
        order.descriptors[order.descriptor_count++] = regular->files[i];
    }
    if (child && child_prime(child, &order, &events, regular)) regular->child = child;
    regular->is_roused = false;
}

static void prime(void *context) {
    Regulars *regulars = context;
    for (Regular *regular = regulars->places; regular < regulars->places + REGULAR_LIMIT; regular++) {
        if (!regular->wants_child || regular->working_set->file < 0) continue;
        regular->wants_child = false;
        pool_claim(regulars->pool, regular->identity.is_confined, &regular->locale, &regular->claim);
        pool_refill_soon(regulars->pool);
    }
}

void regulars_prime_soon(Regulars *regulars) {
    event_loop_start_timer(regulars->loop, &regulars->priming, PRIME_AFTER_END_MS);
}

/* Visits */

static uint32_t hash_command(const Request *request, size_t word_count) {
    uint32_t hash = request->wants_result;
    for (size_t i = 0; i < MIN(word_count, request->arguments.count); i++)
        hash = hash_word((uint64_t)hash << 32 | hash_text(request->arguments.items[i]));
    return hash;
}

/* Once for each child, since the guess may be wrong again and again, and each rehearsal leaves some garbage. */
void regulars_rouse(Regulars *regulars, const Request *request) {
    for (Regular *regular = regulars->places; regular < regulars->places + REGULAR_LIMIT; regular++) {
        if (!regular->child || regular->is_roused || regular->word_hash != hash_command(request, regular->word_count))
            continue;
        Message order = {.kind = MESSAGE_ROUSE, .value = request->wants_receipt ? ROUSE_HAS_RECEIPT : 0};
        regular->is_roused = channel_send(regular->child->channel.descriptor, &order);
        return;
    }
}

static FileMark mark_of(int descriptor) {
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) return (FileMark){0};
    return (FileMark){status.st_ino, (uint64_t)status.st_size, (uint64_t)status.st_mtim.tv_sec,
                      (uint64_t)status.st_mtim.tv_nsec};
}

static bool is_visited_by(const Regular *regular, const Visit *visit) {
    return regular->expiry.is_active && text_equals(regular->identity.image_key.text, visit->image_key->text) &&
           regular->identity.is_confined == visit->is_confined && regular->identity.is_measured == visit->is_measured &&
           request_has_locale(&visit->request->environment, &regular->locale);
}

/* Apps that come only once, as to a grader, take each other's places first. */
static Regular *least_missed(Regulars *regulars) {
    Regular *least = regulars->places;
    for (Regular *regular = least + 1; regular < regulars->places + REGULAR_LIMIT; regular++) {
        bool is_alike = !regular->working_set == !least->working_set;
        if (is_alike ? regular->last_visit_us < least->last_visit_us : !regular->working_set) least = regular;
    }
    return least;
}

static Regular *admit(Regulars *regulars, const Visit *visit) {
    Regular *regular = least_missed(regulars);
    forget(regular);
    regular->identity = (Identity){*visit->image_key, visit->is_confined, visit->is_measured};
    regular->locale = request_copy_locale(&visit->request->environment, &regular->arena);
    regular->expiry = (Timer){.on_time = forget, .context = regular};
    regular->claim = (Claim){.on_child = on_child, .context = regular};
    return regular;
}

static void keep_files(Regular *regular, const Visit *visit) {
    const int descriptors[] = {visit->odex, visit->app_image};
    FileMark marks[] = {mark_of(visit->odex), mark_of(visit->app_image)};
    if (memcmp(marks, regular->marks, sizeof marks) != 0) drop_files(regular);
    if (regular->working_set) return;
    memcpy(regular->marks, marks, sizeof marks);
    regular->working_set = working_set_new(visit->is_measured);
    bool has_all = true;
    for (size_t i = 0; i < COUNT_OF(descriptors); i++) {
        regular->files[i] = descriptors[i] < 0 ? -1 : fcntl(descriptors[i], F_DUPFD_CLOEXEC, 0);
        has_all &= descriptors[i] < 0 || regular->files[i] >= 0;
    }
    if (!has_all) drop_files(regular);
}

Welcome regulars_receive(Regulars *regulars, const Visit *visit) {
    event_loop_stop_timer(regulars->loop, &regulars->priming);
    if (!*visit->image_key->text) return (Welcome){0};
    Regular *regular = regulars->places, *end = regular + REGULAR_LIMIT;
    while (regular < end && !is_visited_by(regular, visit)) regular++;
    if (regular == end) {
        regular = admit(regulars, visit);
    } else {
        keep_files(regular, visit);
    }
    regular->last_visit_us = event_loop_now_us();
    event_loop_start_timer(regulars->loop, &regular->expiry, FORGET_AFTER_MS);
    regular->visit_count++;
    regular->word_count =
        visit->request->arguments.count - MIN(visit->app_argument_count, visit->request->arguments.count);
    regular->word_hash = hash_command(visit->request, regular->word_count);
    if (!regular->working_set) return (Welcome){0};
    /* A measured run would be charged for the rest of the priming, whose size other runs have decided. */
    bool is_busy = regular->child && regular->child->owes_answer && visit->is_measured;
    Welcome welcome = {is_busy ? NULL : regular->child, working_set_hold(regular->working_set),
                       regular->visit_count >= FULL_PROFILE_VISITS && !regular->has_given_profile};
    regular->has_given_profile |= welcome.wants_full_profile;
    if (is_busy) return welcome;
    regular->wants_child = !regular->claim.queue;
    regular->child = NULL;
    return welcome;
}

Regulars *regulars_new(EventLoop *loop, Pool *pool) {
    Regulars *regulars = memory_allocate(1, sizeof *regulars);
    *regulars = (Regulars){.loop = loop, .pool = pool, .priming = {.on_time = prime, .context = regulars}};
    for (size_t i = 0; i < REGULAR_LIMIT; i++) regulars->places[i].all = regulars;
    return regulars;
}

size_t regulars_count_children(const Regulars *regulars) {
    size_t count = 0;
    for (size_t i = 0; i < REGULAR_LIMIT; i++) count += regulars->places[i].child != NULL;
    return count;
}

void regulars_close(Regulars *regulars) {
    event_loop_stop_timer(regulars->loop, &regulars->priming);
    for (size_t i = 0; i < REGULAR_LIMIT; i++) forget(&regulars->places[i]);
}
