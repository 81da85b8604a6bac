#include "zygote/folder_visits.h"

#include "cache/store_folder.h"

/* Listing an entry takes less time than translating and verifying this much of a class file. */
enum { BYTES_PER_ENTRY = 128 };
enum { LONGEST_PAUSE = 15, IMAGELESS_PERIOD = 16 };

/* A grader puts one submission after another in the same folder, so the main class's file counts where there is one. */
uint32_t folder_visits_name_app(const StoreLookup *lookup) {
    if (!store_lookup_may_copy_folders(lookup)) return 0;
    uint32_t name = hash_text(lookup->options->app);
    VECTOR_FOR_EACH (folder, &lookup->folders) {
        struct stat status;
        if (!store_lookup_find_main_class(lookup, folder->path, &status)) status = folder->status;
        const uint64_t facts[] = {name, status.st_dev, status.st_ino, (uint64_t)status.st_ctim.tv_sec,
                                  (uint64_t)status.st_ctim.tv_nsec};
        name = hash_bytes(facts, sizeof facts);
    }
    return name | 1;
}

static FolderVisitor *find_visitor(FolderVisits *visits, uint32_t app) {
    for (size_t i = 0; app && i < FOLDER_VISITOR_LIMIT; i++) {
        if (visits->visitors[i].app == app) return &visits->visitors[i];
    }
    return NULL;
}

static FolderVisitor *add_visitor(FolderVisits *visits, uint32_t app) {
    FolderVisitor *oldest = visits->visitors;
    for (size_t i = 1; i < FOLDER_VISITOR_LIMIT; i++) {
        if (visits->visitors[i].last_visit < oldest->last_visit) oldest = &visits->visitors[i];
    }
    *oldest = (FolderVisitor){.app = app, .last_visit = ++visits->visit_count};
    return oldest;
}

void folder_visits_note_loads(FolderVisits *visits, uint32_t app, uint32_t size_bytes) {
    if (!app) return;
    FolderVisitor *visitor = find_visitor(visits, app);
    if (!visitor) visitor = add_visitor(visits, app);
    uint32_t allowance = MIN(size_bytes / BYTES_PER_ENTRY, FOLDER_ENTRY_LIMIT);
    visitor->allowance = MAX(visitor->allowance, allowance);
}

uint32_t folder_visits_admit(FolderVisits *visits, uint32_t app) {
    FolderVisitor *visitor = find_visitor(visits, app);
    if (!visitor) return 0;
    visitor->last_visit = ++visits->visit_count;
    visitor->launch_count++;
    if (!visitor->pause_left) return visitor->allowance > visitor->failed_allowance ? visitor->allowance : 0;
    visitor->pause_left--;
    return 0;
}

void folder_visits_note_failure(FolderVisits *visits, uint32_t app, uint32_t allowance) {
    FolderVisitor *visitor = find_visitor(visits, app);
    if (visitor) visitor->failed_allowance = allowance;
}

bool folder_visits_note_listing(FolderVisits *visits, uint32_t app, const StoreName *link) {
    FolderVisitor *visitor = find_visitor(visits, app);
    if (!visitor) return false;
    uint32_t hash = hash_text(link->text) | 1;
    bool has_changed = visitor->last_link && visitor->last_link != hash;
    visitor->last_link = hash;
    visitor->pause_left = has_changed ? visitor->pause : 0;
    visitor->pause = has_changed ? MIN(2 * visitor->pause + 1, LONGEST_PAUSE) : 0;
    if (has_changed) visitor->launch_count = visitor->imageless_count = 0;
    return !has_changed;
}

static uint64_t loaded_bytes(const FolderVisitor *visitor) {
    return (uint64_t)visitor->allowance * BYTES_PER_ENTRY;
}

bool folder_visits_have_earned_odex(FolderVisits *visits, uint32_t app, uint64_t jars_bytes) {
    FolderVisitor *visitor = find_visitor(visits, app);
    if (!visitor || !visitor->allowance) return false;
    uint32_t needed_count = (uint32_t)MIN(jars_bytes / loaded_bytes(visitor), UINT32_MAX);
    if (visitor->launch_count >= needed_count) return true;
    visitor->pause_left = needed_count - visitor->launch_count - 1;
    return false;
}

/* A byte of image saves about as much time as a byte of class file takes. A launch now and then must do without all the
 * same, since the next image comes from its profile. */
bool folder_visits_give_up_image(FolderVisits *visits, uint32_t app, uint64_t image_bytes) {
    FolderVisitor *visitor = find_visitor(visits, app);
    return !visitor || image_bytes <= loaded_bytes(visitor) || visitor->imageless_count++ % IMAGELESS_PERIOD == 0;
}
