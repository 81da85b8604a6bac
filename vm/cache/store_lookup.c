#include "cache/store_lookup.h"

#include "base/file.h"
#include "base/memory.h"
#include "cache/jar_note.h"
#include "cache/store_images.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each job reads one more level of Class-Path. Past these limits the class library is left to find the classes. */
enum { JOB_LIMIT = 64, REFERENCE_LIMIT = 16384, DEPTH_LIMIT = 64 };

/* One pass over the class path, in the order in which URLClassPath searches it. */
typedef struct {
    StoreLookup *lookup;
    Texts places;   /* each with its PlaceMark */
    Texts unread;   /* the jars whose Class-Path is not known */
    HashTable seen; /* paths, and the device and inode of each file */
    SHA2_CTX hash, unread_hash, shape_hash;
    uint64_t size_bytes;
    uint32_t reference_count;
    bool has_folder, has_dex, is_too_large;
} Walk;

typedef struct {
    StoreName name;
    Bytes text; /* followed by a terminator */
} Note;

static bool is_same_text(const void *entry, const void *text) {
    return text_equals(entry, text);
}

static bool is_first_visit(Walk *walk, const char *path) {
    if (hash_table_find(&walk->seen, hash_text(path), is_same_text, path)) return false;
    hash_table_add(&walk->seen, walk->lookup->arena, hash_text(path), (void *)path);
    return true;
}

const char *store_lookup_resolve_links(const StoreLookup *lookup, const char *path, struct stat *status) {
    AUTO_CLOSE int descriptor = openat(lookup->directory, path, O_PATH | O_CLOEXEC);
    if (descriptor < 0 || fstat(descriptor, status) != 0) return NULL;
    char real[PATH_MAX];
    ssize_t length = readlink(arena_format(lookup->arena, "/proc/self/fd/%d", descriptor), real, sizeof real);
    if (length < 0 && lookup->directory == AT_FDCWD && realpath(path, real)) length = (ssize_t)strlen(real);
    return length > 0 && *real == '/' ? arena_copy_text(lookup->arena, real, (size_t)length) : NULL;
}

/* As a URL is resolved: "." and ".." go by the text, whatever links there are. `jar` is absolute. */
static const char *resolve_reference(Arena *arena, const char *jar, const char *reference) {
    if (*reference == '/') return reference;
    Texts given = {0}, kept = {0};
    texts_split(&given, arena, arena_format(arena, "%.*s/%s", (int)(strrchr(jar, '/') - jar), jar, reference), '/');
    VECTOR_FOR_EACH (name, &given) {
        bool is_up = text_equals(*name, "..");
        if (is_up && kept.count > 1) kept.count--;
        if (!is_up && !text_equals(*name, ".")) {
            VECTOR_PUSH_IN(arena, &kept, *name);
        } else if (name == &given.items[given.count - 1]) {
            VECTOR_PUSH_IN(arena, &kept, "");
        }
    }
    return texts_join(&kept, arena, '/');
}

static void add_place(Walk *walk, PlaceMark mark, const char *path) {
    const char *place = arena_format(walk->lookup->arena, "%c%s", mark, path);
    VECTOR_PUSH_IN(walk->lookup->arena, &walk->places, place);
    store_hash_text(&walk->hash, place);
}

static void visit_linked(Walk *walk, const char *path, uint32_t depth);

static bool is_note_named(const void *note, const void *name) {
    return text_equals(((const Note *)note)->name.text, name);
}

static void take_job_output(StoreLookup *lookup) {
    CLEANUP(file_unmap) Bytes output = {0};
    Error error;
    if (lookup->has_job_output && file_map_descriptor(lookup->job.output, "a job's output", &output, &error)) {
        Reader reader = reader_over(output);
        VECTOR_FOR_EACH (name, &lookup->unread) {
            Note note = {.name = *name};
            if (!store_job_read_note(&reader, &note.text)) break;
            note.text.bytes = (uint8_t *)arena_copy_text(lookup->arena, (const char *)note.text.bytes, note.text.size);
            hash_table_add(&lookup->notes, lookup->arena, hash_text(name->text),
                           arena_copy(lookup->arena, &note, sizeof note));
        }
    }
    lookup->unread.count = 0;
    store_lookup_cancel(lookup);
}

static bool find_note(const StoreLookup *lookup, const StoreName *name, Bytes *text) {
    const Note *note = hash_table_find(&lookup->notes, hash_text(name->text), is_note_named, name->text);
    if (note) *text = note->text;
    return note || store_read_file(lookup->store, name, lookup->arena, text);
}

static void add_file(Walk *walk, PlaceMark mark, const char *path, const struct stat *status) {
    add_place(walk, mark, path);
    store_hash_identity(&walk->hash, status);
    store_hash_shape(&walk->shape_hash, walk->places.items[walk->places.count - 1], status);
    walk->size_bytes += (uint64_t)status->st_size;
}

static void visit_file(Walk *walk, PlaceMark mark, const char *path, const struct stat *status, uint32_t depth) {
    StoreLookup *lookup = walk->lookup;
    bool is_new = is_first_visit(walk, arena_format(lookup->arena, "%lx:%lx", status->st_dev, status->st_ino));
    if (is_new) {
        add_file(walk, mark, path, status);
    } else if (mark == PLACE_GIVEN_FILE) {
        add_place(walk, PLACE_GIVEN_AGAIN, path);
    }
    StoreName name = store_jar_name(lookup->store, status);
    Bytes note;
    if (!find_note(lookup, &name, &note)) {
        if (!is_new) return;
        VECTOR_PUSH_IN(lookup->arena, &walk->unread, walk->places.items[walk->places.count - 1]);
        VECTOR_PUSH_IN(lookup->arena, &lookup->unread, name);
        store_hash_text(&walk->unread_hash, name.text);
        return;
    }
    walk->has_dex |= jar_note_says_dex(note);
    const char *reference = (const char *)note.bytes + jar_note_says_dex(note);
    const char *end = (const char *)note.bytes + note.size;
    /* The class library resolves links in what it is given, but not in what a manifest names. */
    struct stat unused;
    const char *base =
        reference < end && mark == PLACE_GIVEN_FILE ? store_lookup_resolve_links(lookup, path, &unused) : path;
    for (; base && reference < end && !walk->is_too_large; reference += strlen(reference) + 1) {
        visit_linked(walk, resolve_reference(lookup->arena, base, reference), depth + 1);
    }
}

static void visit_linked(Walk *walk, const char *path, uint32_t depth) {
    StoreLookup *lookup = walk->lookup;
    walk->is_too_large |= depth > DEPTH_LIMIT || ++walk->reference_count > REFERENCE_LIMIT;
    if (walk->is_too_large || !is_first_visit(walk, path)) return;
    struct stat status;
    const char *real = lookup->may_follow ? store_lookup_resolve_links(lookup, path, &status) : NULL;
    if (lookup->may_follow ? !real : stat(path, &status) != 0) return;
    bool is_folder = text_ends_with(path, "/");
    if (!(is_folder ? S_ISDIR(status.st_mode) : S_ISREG(status.st_mode))) return;
    if (real) {
        bool is_allowed = lookup->may_follow(lookup->context, real);
        if (is_first_visit(walk, arena_format(lookup->arena, "real %s", real))) {
            VECTOR_PUSH_IN(lookup->arena, is_allowed ? &lookup->followed : &lookup->refused, real);
        }
        if (!is_allowed) return;
    }
    if (is_folder) {
        walk->has_folder = true;
        add_place(walk, PLACE_LINKED_FOLDER, path);
    } else {
        visit_file(walk, PLACE_LINKED_FILE, path, &status, depth);
    }
}

/* The key covers neither folders nor options, so where javac would see those, the app compiles for itself. */
static void visit_source(Walk *walk) {
    const JavaOptions *options = walk->lookup->options;
    struct stat status;
    if (walk->has_folder || options->changes_modules || options->boot_places.count || options->enable_preview ||
        fstatat(walk->lookup->directory, options->app, &status, 0) != 0 || !S_ISREG(status.st_mode)) {
        return;
    }
    add_file(walk, PLACE_SOURCE_FILE, options->app, &status);
}

static bool plan_job(StoreLookup *lookup, const char *task, const Texts *places, StoreName missing) {
    /* A job that has been tried did not work, and the app can do without. */
    if (text_equals(missing.text, lookup->job.missing.text) || ++lookup->job_count > JOB_LIMIT ||
        store_has_recent_failure(lookup->store, &missing)) {
        return false;
    }
    lookup->job = (StoreJob){task, missing, *places, lookup->confines_jobs, lookup->directory, -1, -1};
    return true;
}

bool store_lookup_find_main_class(const StoreLookup *lookup, const char *folder, struct stat *status) {
    char *path = arena_format(lookup->arena, "%s/%s.class", folder, lookup->options->app);
    char *name = path + strlen(folder), *end = name + strlen("/") + strlen(lookup->options->app);
    for (char *dot = name; (dot = strchr(dot, '.')) < end;) *dot = '/';
    return fstatat(lookup->directory, path, status, 0) == 0;
}

/* Unrelated programs in folders have neither an odex nor, often, a name to tell them apart. One of the JDK's tools is
 * the same from any folder. */
static const char *name_app_in_folder(const StoreLookup *lookup) {
    const JavaOptions *options = lookup->options;
    if (!options->app) return NULL;
    VECTOR_FOR_EACH (folder, &lookup->folders) {
        struct stat unused;
        if (options->app_kind == JAVA_APP_CLASS_FILE || store_lookup_find_main_class(lookup, folder->path, &unused))
            return arena_format(lookup->arena, "%s %lx:%lx", options->app, folder->status.st_dev,
                                folder->status.st_ino);
    }
    return options->app;
}

static void name_image(StoreLookup *lookup, StoreName odex, const char *app) {
    if (*odex.text) lookup->image_key = store_image_key(lookup->store, &odex, app);
}

int store_lookup_open_image(const StoreLookup *lookup) {
    if (!*lookup->image_key.text || lookup->order.size) return -1;
    StoreName name = store_image_name(&lookup->image_key);
    int own = store_open_file(lookup->store, &name);
    if (own >= 0 || lookup->odex < 0) return own;
    StoreName common = store_image_key(lookup->store, &name, NULL);
    name = store_image_name(&common);
    return store_open_file(lookup->store, &name);
}

/* Checking DEX takes the whole of it anyway, and javac does not run in the app. */
static bool may_do_without_odex(const Walk *walk) {
    const StoreLookup *lookup = walk->lookup;
    return lookup->unwaited_bytes && walk->size_bytes <= lookup->unwaited_bytes && !walk->has_dex &&
           lookup->options->app_kind != JAVA_APP_SOURCE;
}

/* As store_lookup_step. */
static bool settle_miss(const Walk *walk, StoreName name) {
    StoreLookup *lookup = walk->lookup;
    Bytes order = {0};
    if (may_do_without_odex(walk)) order = store_order_new(&walk->places, lookup->directory, lookup->arena);
    if (!order.size) {
        const char *main = lookup->checked_main;
        const char *task = main ? arena_format(lookup->arena, CHECKED_TASK_PREFIX "%s", main) : ODEX_TASK;
        return !plan_job(lookup, task, &walk->places, name);
    }
    /* Files that were only touched or copied have an odex, and perhaps an image, which hashing them finds quickly. */
    lookup->shape = store_name(walk->shape_hash, ".like");
    if (store_has_file(lookup->store, &lookup->shape) && plan_job(lookup, LINK_TASK, &walk->places, name)) return false;
    if (store_has_recent_failure(lookup->store, &name)) return true;
    lookup->order = order;
    name_image(lookup, name, lookup->options->app);
    return true;
}

bool store_lookup_step(StoreLookup *lookup) {
    const Store *store = lookup->store;
    Walk walk = {.lookup = lookup, .hash = store->stamp, .unread_hash = store->stamp, .shape_hash = store->stamp};
    take_job_output(lookup);
    lookup->odex = -1;
    lookup->followed = lookup->refused = (Texts){0};
    lookup->folders.count = 0;
    VECTOR_FOR_EACH (path, &lookup->options->class_path) {
        struct stat status;
        if (fstatat(lookup->directory, *path, &status, 0) != 0) continue;
        walk.has_folder |= S_ISDIR(status.st_mode);
        if (S_ISDIR(status.st_mode))
            VECTOR_PUSH_IN(lookup->arena, &lookup->folders, (GivenFolder){*path, status, walk.places.count});
        if (S_ISREG(status.st_mode)) visit_file(&walk, PLACE_GIVEN_FILE, *path, &status, 0);
    }
    if (lookup->options->app_kind == JAVA_APP_SOURCE) visit_source(&walk);
    lookup->places = walk.places;
    lookup->places_hash = walk.hash;
    lookup->size_bytes = walk.size_bytes;
    lookup->has_dex = walk.has_dex;
    lookup->knows_all_places = !walk.is_too_large && !walk.unread.count;
    if (walk.places.count == 0) name_image(lookup, store_name_for_no_odex(lookup->store), name_app_in_folder(lookup));
    if (walk.places.count == 0 || walk.is_too_large) return true;
    if (walk.unread.count) return !plan_job(lookup, NULL, &walk.unread, store_name(walk.unread_hash, ""));
    if (lookup->wants_only_places) return true;
    StoreName name = store_name(walk.hash, ".path");
    int odex = store_open_file(store, &name);
    if (odex < 0) return settle_miss(&walk, name);
    /* A note has been lost, which this job stores again. */
    if (lookup->notes.count && plan_job(lookup, LINK_TASK, &walk.places, name)) {
        close(odex);
        return false;
    }
    lookup->odex = odex;
    name_image(lookup, store_follow_link(store, &name), lookup->options->app);
    return true;
}

/* With other modules, or beside DEX, the odex would not be used as it is for jars. */
bool store_lookup_may_copy_folders(const StoreLookup *lookup) {
    const JavaOptions *options = lookup->options;
    return lookup->folders.count && lookup->knows_all_places && !lookup->has_dex && options->app &&
           options->app_kind == JAVA_APP_MAIN_CLASS && !options->module_path.count && !options->boot_places.count;
}

StoreLookup store_lookup_for_link(const StoreLookup *lookup, const Texts *places, const StoreName *link) {
    StoreLookup other = *lookup;
    other.places = *places;
    other.order = (Bytes){0};
    other.odex = store_open_file(other.store, link);
    other.image_key = (StoreName){0};
    name_image(&other, other.odex >= 0 ? store_follow_link(other.store, link) : *link, other.options->app);
    if (other.odex < 0 && !store_has_recent_failure(other.store, link))
        other.order = store_order_new(places, other.directory, other.arena);
    return other;
}

Texts store_lookup_uncached_places(const StoreLookup *lookup) {
    return lookup->odex < 0 && lookup->knows_all_places ? lookup->places : (Texts){0};
}

void store_lookup_cancel(StoreLookup *lookup) {
    if (lookup->has_job_output) close(lookup->job.output);
    lookup->has_job_output = false;
}

pid_t store_lookup_start_job(StoreLookup *lookup, int messages) {
    lookup->job.output = lookup->job.task ? -1 : memfd_create("notes", MFD_CLOEXEC);
    lookup->job.messages = messages;
    lookup->has_job_output = lookup->job.output >= 0;
    return store_start_job(lookup->store, &lookup->job);
}

pid_t store_lookup_start_order(const StoreLookup *lookup, int messages) {
    StoreName link = store_rename(lookup->image_key, ".path");
    StoreJob job = {ODEX_TASK, link, lookup->places, lookup->confines_jobs, lookup->directory, -1, messages};
    return store_start_job(lookup->store, &job);
}

void store_lookup_wait(StoreLookup *lookup, int messages) {
    while (!store_lookup_step(lookup)) {
        pid_t job = store_lookup_start_job(lookup, messages);
        if (job > 0) TEMP_FAILURE_RETRY(waitpid(job, NULL, 0));
    }
}
