#include "cache/store_lookup.h"

#include "base/file.h"
#include "base/hash_table.h"
#include "base/memory.h"
#include "base/program.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each job reads one more level of Class-Path. Past these limits the class library is left to find the classes. */
enum { JOB_LIMIT = 64, PLACE_LIMIT = 8192, DEPTH_LIMIT = 64 };

/* One pass over the class path, in the order in which URLClassPath searches it. */
typedef struct {
    StoreLookup *lookup;
    Texts places; /* each with its PlaceMark */
    Texts unread; /* the jars whose Class-Path is not known */
    HashTable seen;
    SHA2_CTX hash, unread_hash;
    bool is_too_large;
} Walk;

static bool is_same_text(const void *entry, const void *text) {
    return text_equals(entry, text);
}

static bool is_first_visit(Walk *walk, const char *path) {
    if (hash_table_find(&walk->seen, hash_text(path), is_same_text, path)) return false;
    hash_table_add(&walk->seen, walk->lookup->arena, hash_text(path), (void *)path);
    return true;
}

static const char *resolve_links(const StoreLookup *lookup, const char *path) {
    if (*path != '/' && lookup->directory != AT_FDCWD) {
        path = arena_format(lookup->arena, "/proc/self/fd/%d/%s", lookup->directory, path);
    }
    AUTO_FREE char *real = realpath(path, NULL);
    return real ? arena_format(lookup->arena, "%s", real) : NULL;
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

static void visit_file(Walk *walk, PlaceMark mark, const char *path, const struct stat *status, uint32_t depth) {
    StoreLookup *lookup = walk->lookup;
    add_place(walk, mark, path);
    store_hash_identity(&walk->hash, status);
    StoreName name = store_jar_name(lookup->store, status);
    AUTO_CLOSE int descriptor = store_open_file(lookup->store, &name);
    SCOPED_BUFFER(references);
    if (descriptor < 0 || !file_read_descriptor(descriptor, &references)) {
        VECTOR_PUSH_IN(lookup->arena, &walk->unread, walk->places.items[walk->places.count - 1]);
        store_hash_text(&walk->unread_hash, name.text);
        return;
    }
    /* The class library resolves links in what it is given, but not in what a manifest names. */
    const char *base = references.count && mark == PLACE_GIVEN_FILE ? resolve_links(lookup, path) : path;
    const char *start = buffer_text(&references);
    for (const char *reference = start; base && reference < start + references.count;
         reference += strlen(reference) + 1) {
        visit_linked(walk, resolve_reference(lookup->arena, base, arena_format(lookup->arena, "%s", reference)),
                     depth + 1);
    }
}

static void visit_linked(Walk *walk, const char *path, uint32_t depth) {
    StoreLookup *lookup = walk->lookup;
    walk->is_too_large |= depth > DEPTH_LIMIT || walk->seen.count > PLACE_LIMIT;
    struct stat status;
    bool is_folder = text_ends_with(path, "/");
    if (walk->is_too_large || !is_first_visit(walk, path) || stat(path, &status) != 0) return;
    if (!(is_folder ? S_ISDIR(status.st_mode) : S_ISREG(status.st_mode))) return;
    if (lookup->may_follow) {
        const char *real = resolve_links(lookup, path);
        bool is_allowed = real && lookup->may_follow(lookup->context, real);
        if (real) VECTOR_PUSH_IN(lookup->arena, is_allowed ? &lookup->followed : &lookup->refused, real);
        if (!is_allowed) return;
    }
    if (is_folder) {
        add_place(walk, PLACE_LINKED_FOLDER, path);
    } else {
        visit_file(walk, PLACE_LINKED_FILE, path, &status, depth);
    }
}

static bool plan_job(StoreLookup *lookup, const char *task, const Texts *places, StoreName missing) {
    /* A job that has been tried did not work, and the app can do without. */
    if (text_equals(missing.text, lookup->last_missing.text) || ++lookup->job_count > JOB_LIMIT) return false;
    lookup->last_missing = missing;
    const Store *store = lookup->store;
    const char *const head[] = {store->job_program, task, lookup->confines_jobs ? "confined" : "unconfined",
                                store->cache, store->java_home};
    lookup->job = (Texts){0};
    for (size_t i = 0; i < COUNT_OF(head); i++) VECTOR_PUSH_IN(lookup->arena, &lookup->job, head[i]);
    VECTOR_FOR_EACH (place, places) VECTOR_PUSH_IN(lookup->arena, &lookup->job, *place);
    VECTOR_PUSH_IN(lookup->arena, &lookup->job, NULL);
    return true;
}

bool store_lookup_step(StoreLookup *lookup) {
    Walk walk = {.lookup = lookup, .hash = lookup->store->stamp, .unread_hash = lookup->store->stamp};
    lookup->odex = -1;
    lookup->followed = lookup->refused = (Texts){0};
    VECTOR_FOR_EACH (path, lookup->class_path) {
        struct stat status;
        if (fstatat(lookup->directory, *path, &status, 0) == 0 && S_ISREG(status.st_mode) &&
            is_first_visit(&walk, *path)) {
            visit_file(&walk, PLACE_GIVEN_FILE, *path, &status, 0);
        }
    }
    if (walk.places.count == 0 || walk.is_too_large) return true;
    if (walk.unread.count) return !plan_job(lookup, "manifests", &walk.unread, store_name(walk.unread_hash, ""));
    StoreName name = store_name(walk.hash, ".path");
    lookup->odex = store_open_file(lookup->store, &name);
    return lookup->odex >= 0 || !plan_job(lookup, "odex", &walk.places, name);
}

pid_t store_lookup_start_job(const StoreLookup *lookup, int messages) {
    AUTO_CLOSE int directory = openat(lookup->directory, ".", O_PATH | O_CLOEXEC);
    const int descriptors[] = {-1, -1, messages, directory};
    Error error;
    return program_start(&(Program){lookup->job.items, NULL, descriptors, COUNT_OF(descriptors)}, &error);
}

void store_lookup_wait(StoreLookup *lookup, int messages) {
    while (!store_lookup_step(lookup)) {
        pid_t job = store_lookup_start_job(lookup, messages);
        if (job > 0) TEMP_FAILURE_RETRY(waitpid(job, NULL, 0));
    }
}
