/* Finding a class path's odex from `stat` alone, for the supervisor and for roevm. It parses none of the app's files.
 * When something is missing it says which job would make it; the caller runs that, and looks again.
 * A launch that need not wait for the odex gets an order for it instead. */
#pragma once

#include "base/hash_table.h"
#include "base/java_options.h"
#include "cache/store_jobs.h"

/* How a job's arguments, and an odex's key, say what a path is: by a character in front of it. */
typedef enum {
    PLACE_GIVEN_FILE = 'g',
    PLACE_GIVEN_AGAIN = 'a', /* a file that came earlier, perhaps by another name, so it adds no class */
    PLACE_LINKED_FILE = 'l', /* named by a manifest */
    PLACE_LINKED_FOLDER = 'f',
    PLACE_COPIED_FOLDER = 'c', /* a given one whose class files are in the odex: see store_folder_lookup.h */
    PLACE_SOURCE_FILE = 's',   /* to be compiled against the others, which it follows */
} PlaceMark;

static inline bool place_mark_is_file(PlaceMark mark) {
    return mark != PLACE_GIVEN_AGAIN && mark != PLACE_LINKED_FOLDER && mark != PLACE_COPIED_FOLDER;
}

/* For StoreLookup.checked_main, in place of a class's name. */
#define CHECK_OWN_MAIN "/own" /* the one that the first file names */
#define CHECK_NO_MAIN "/none"
/* The job that checks an app writes this to standard error for each percent of its work. */
enum { APP_PROGRESS_MARK = '\1' };

/* A folder that the class path itself names. It has no place in a lookup's answer. */
typedef struct {
    const char *path;
    struct stat status;
    size_t earlier_place_count;
} GivenFolder;

typedef struct {
    const Store *store;
    const JavaOptions *options;
    int directory; /* for relative paths; a real descriptor, or AT_FDCWD */
    /* Whether a Class-Path entry may be used, given its path with links resolved. NULL allows all. */
    bool (*may_follow)(void *context, const char *path);
    void *context;
    bool confines_jobs;
    bool wants_only_places;
    uint64_t unwaited_bytes; /* jars of up to this size together run without waiting for their odex */
    const char
        *checked_main; /* if not NULL, the job that makes the odex refuses a faulty app: see libcore/odex/check.h */
    Arena *arena;

    /* The answer. */
    int odex;                /* a read-only descriptor, which the caller closes; or -1 */
    Texts places;            /* each with its PlaceMark */
    Texts followed, refused; /* the Class-Path entries that exist, with links resolved */
    StoreName image_key;     /* see store_images.h; empty if the class path can have no app image */
    Bytes order;             /* if the odex is left for later: see store_jobs.h. image_key then has the link's hash */
    StoreName shape;         /* with an order: the same for any copy of the class path that has its paths and sizes */
    VECTOR(GivenFolder) folders;
    SHA2_CTX places_hash; /* which names the link to their odex */
    uint64_t size_bytes;  /* of their files together */

    StoreJob job;             /* the lookup's own */
    VECTOR(StoreName) unread; /* the notes that the job is to give */
    uint32_t job_count;
    bool has_job_output, knows_all_places, has_dex;
    HashTable notes; /* those that jobs have given */
} StoreLookup;

/* Returns true when the answer is final, and false when store_lookup_start_job should come first. */
MUST_CHECK bool store_lookup_step(StoreLookup *lookup);
/* Returns the job's pid, or -1. Its messages go to `messages`, a descriptor or -1. */
MUST_CHECK pid_t store_lookup_start_job(StoreLookup *lookup, int messages);
/* Once the answer is final: a read-only descriptor of the app image, which the caller closes; or -1. */
int store_lookup_open_image(const StoreLookup *lookup);
/* Once the answer is final: AppRequest.places. */
Texts store_lookup_uncached_places(const StoreLookup *lookup);
/* For an answer with an order: starts making the odex at once. Returns the job's pid, or -1. */
MUST_CHECK pid_t store_lookup_start_order(const StoreLookup *lookup, int messages);
/* Once the answer is final: whether an odex could have copies of its folders too. */
bool store_lookup_may_copy_folders(const StoreLookup *lookup);
/* The final answer for the same app with these places, whose odex `link` would lead to. It waits for no job. */
StoreLookup store_lookup_for_link(const StoreLookup *lookup, const Texts *places, const StoreName *link);
/* Whether the folder has a file for the main class. */
bool store_lookup_find_main_class(const StoreLookup *lookup, const char *folder, struct stat *status);
/* Gives the path with links resolved, and the status of that same file, even if a link changes meanwhile; or NULL. */
const char *store_lookup_resolve_links(const StoreLookup *lookup, const char *path, struct stat *status);
/* Ends a lookup whose answer is not final. Its job goes on. */
void store_lookup_cancel(StoreLookup *lookup);
/* Steps and waits for each job, until the answer is final. */
void store_lookup_wait(StoreLookup *lookup, int messages);
