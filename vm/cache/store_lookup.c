#include "cache/store_lookup.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/program.h"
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
    SHA2_CTX hash, unread_hash;
    uint32_t reference_count;
    bool has_folder, is_too_large;
} Walk;

static bool is_same_text(const void *entry, const void *text) {
    return text_equals(entry, text);
}

static bool is_first_visit(Walk *walk, const char *path) {
    if (hash_table_find(&walk->seen, hash_text(path), is_same_text, path)) return false;
    hash_table_add(&walk->seen, walk->lookup->arena, hash_text(path), (void *)path);
    return true;
}

/* Gives the path with links resolved, and the status of that same file, even if a link changes meanwhile. */
static const char *resolve_links(const StoreLookup *lookup, const char *path, struct stat *status) {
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

static bool is_record_named(const void *record, const void *name) {
    return text_equals(((const ManifestRecord *)record)->name.text, name);
}

static void take_job_output(StoreLookup *lookup) {
    Bytes output;
    Error error;
    if (lookup->has_job_output && file_map_descriptor(lookup->job_output, "a job's output", &output, &error)) {
        Reader reader = reader_over(output);
        for (const uint8_t *start;
             reader_remaining(&reader) && (start = reader_take(&reader, sizeof(ManifestRecord)));) {
            ManifestRecord record;
            memcpy(&record, start, sizeof record);
            if (!reader_take(&reader, record.size_bytes)) break;
            hash_table_add(&lookup->manifests, lookup->arena, hash_text(record.name.text),
                           arena_copy_text(lookup->arena, (const char *)start, sizeof record + record.size_bytes));
        }
        file_unmap(&output);
    }
    store_lookup_cancel(lookup);
}

static bool find_references(const StoreLookup *lookup, const StoreName *name, Bytes *references) {
    const ManifestRecord *record =
        hash_table_find(&lookup->manifests, hash_text(name->text), is_record_named, name->text);
    if (record) *references = (Bytes){(const uint8_t *)(record + 1), record->size_bytes};
    return record || store_read_file(lookup->store, name, lookup->arena, references);
}

static void visit_file(Walk *walk, PlaceMark mark, const char *path, const struct stat *status, uint32_t depth) {
    StoreLookup *lookup = walk->lookup;
    bool is_new = is_first_visit(walk, arena_format(lookup->arena, "%lx:%lx", status->st_dev, status->st_ino));
    if (is_new) {
        add_place(walk, mark, path);
        store_hash_identity(&walk->hash, status);
    } else if (mark == PLACE_GIVEN_FILE) {
        add_place(walk, PLACE_GIVEN_AGAIN, path);
    }
    StoreName name = store_jar_name(lookup->store, status);
    Bytes references;
    if (!find_references(lookup, &name, &references)) {
        if (!is_new) return;
        VECTOR_PUSH_IN(lookup->arena, &walk->unread, walk->places.items[walk->places.count - 1]);
        store_hash_text(&walk->unread_hash, name.text);
        return;
    }
    /* The class library resolves links in what it is given, but not in what a manifest names. */
    struct stat unused;
    const char *base = references.size && mark == PLACE_GIVEN_FILE ? resolve_links(lookup, path, &unused) : path;
    const char *reference = (const char *)references.bytes, *end = reference + references.size;
    for (; base && reference < end && !walk->is_too_large; reference += strlen(reference) + 1) {
        visit_linked(walk, resolve_reference(lookup->arena, base, reference), depth + 1);
    }
}

static void visit_linked(Walk *walk, const char *path, uint32_t depth) {
    StoreLookup *lookup = walk->lookup;
    walk->is_too_large |= depth > DEPTH_LIMIT || ++walk->reference_count > REFERENCE_LIMIT;
    if (walk->is_too_large || !is_first_visit(walk, path)) return;
    struct stat status;
    const char *real = lookup->may_follow ? resolve_links(lookup, path, &status) : NULL;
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
    add_place(walk, PLACE_SOURCE_FILE, options->app);
    store_hash_identity(&walk->hash, &status);
}

static bool plan_job(StoreLookup *lookup, const char *task, const Texts *places, StoreName missing) {
    /* A job that has been tried did not work, and the app can do without. */
    if (text_equals(missing.text, lookup->last_missing.text) || ++lookup->job_count > JOB_LIMIT ||
        store_has_recent_failure(lookup->store, &missing)) {
        return false;
    }
    lookup->last_missing = missing;
    const Store *store = lookup->store;
    const char *const head[] = {store->job_program,
                                task,
                                lookup->confines_jobs ? "confined" : "unconfined",
                                store->cache,
                                store->java_home,
                                lookup->last_missing.text};
    lookup->job = (Texts){0};
    for (size_t i = 0; i < COUNT_OF(head); i++) VECTOR_PUSH_IN(lookup->arena, &lookup->job, head[i]);
    VECTOR_FOR_EACH (place, places) VECTOR_PUSH_IN(lookup->arena, &lookup->job, *place);
    VECTOR_PUSH_IN(lookup->arena, &lookup->job, NULL);
    return true;
}

/* Unrelated programs in folders have neither an odex nor, often, a name to tell them apart. One of the JDK's tools is
 * the same from any folder. */
static const char *name_app_in_folder(const StoreLookup *lookup) {
    const JavaOptions *options = lookup->options;
    if (!options->app) return NULL;
    char *file = arena_format(lookup->arena, "%s", options->app);
    for (char *dot = file; (dot = strchr(dot, '.'));) *dot = '/';
    VECTOR_FOR_EACH (folder, &options->class_path) {
        const char *path = arena_format(lookup->arena, "%s/%s.class", *folder, file);
        struct stat status;
        if ((options->app_kind == JAVA_APP_CLASS_FILE || faccessat(lookup->directory, path, F_OK, 0) == 0) &&
            fstatat(lookup->directory, *folder, &status, 0) == 0) {
            return arena_format(lookup->arena, "%s %lx:%lx", options->app, status.st_dev, status.st_ino);
        }
    }
    return options->app;
}

static void name_image(StoreLookup *lookup, StoreName odex, const char *app) {
    if (*odex.text) lookup->image_key = store_image_key(lookup->store, &odex, app);
}

int store_lookup_open_image(const StoreLookup *lookup) {
    if (!*lookup->image_key.text) return -1;
    StoreName name = store_image_name(&lookup->image_key);
    int own = store_open_file(lookup->store, &name);
    if (own >= 0 || lookup->odex < 0) return own;
    StoreName common = store_image_key(lookup->store, &name, NULL);
    name = store_image_name(&common);
    return store_open_file(lookup->store, &name);
}

bool store_lookup_step(StoreLookup *lookup) {
    Walk walk = {.lookup = lookup, .hash = lookup->store->stamp, .unread_hash = lookup->store->stamp};
    take_job_output(lookup);
    lookup->odex = -1;
    lookup->followed = lookup->refused = (Texts){0};
    VECTOR_FOR_EACH (path, &lookup->options->class_path) {
        struct stat status;
        if (fstatat(lookup->directory, *path, &status, 0) != 0) continue;
        walk.has_folder |= S_ISDIR(status.st_mode);
        if (S_ISREG(status.st_mode)) visit_file(&walk, PLACE_GIVEN_FILE, *path, &status, 0);
    }
    if (lookup->options->app_kind == JAVA_APP_SOURCE) visit_source(&walk);
    lookup->places = walk.places;
    if (walk.places.count == 0) name_image(lookup, store_name_for_no_odex(lookup->store), name_app_in_folder(lookup));
    if (walk.places.count == 0 || walk.is_too_large) return true;
    if (walk.unread.count) return !plan_job(lookup, "manifests", &walk.unread, store_name(walk.unread_hash, ""));
    if (lookup->wants_only_places) return true;
    StoreName name = store_name(walk.hash, ".path");
    lookup->odex = store_open_file(lookup->store, &name);
    if (lookup->odex >= 0) name_image(lookup, store_follow_link(lookup->store, &name), lookup->options->app);
    const char *task =
        lookup->checked_main ? arena_format(lookup->arena, CHECKED_TASK_PREFIX "%s", lookup->checked_main) : "odex";
    return lookup->odex >= 0 || !plan_job(lookup, task, &walk.places, name);
}

void store_lookup_cancel(StoreLookup *lookup) {
    if (lookup->has_job_output) close(lookup->job_output);
    lookup->has_job_output = false;
}

pid_t store_lookup_start_job(StoreLookup *lookup, int messages) {
    AUTO_CLOSE int directory = openat(lookup->directory, ".", O_PATH | O_CLOEXEC);
    lookup->job_output = memfd_create("manifests", MFD_CLOEXEC);
    lookup->has_job_output = lookup->job_output >= 0;
    const int descriptors[] = {-1, lookup->job_output, messages, directory};
    Error error;
    return program_start(&(Program){lookup->job.items, NULL, descriptors, COUNT_OF(descriptors)}, &error);
}

void store_lookup_wait(StoreLookup *lookup, int messages) {
    while (!store_lookup_step(lookup)) {
        pid_t job = store_lookup_start_job(lookup, messages);
        if (job > 0) TEMP_FAILURE_RETRY(waitpid(job, NULL, 0));
    }
}
