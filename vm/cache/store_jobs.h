/* Starting the jobs that read a class path's files, and keeping the orders for those that nobody waits for. */
#pragma once

#include "base/texts.h"
#include "cache/store_files.h"

#include <sys/types.h>

#define ODEX_TASK "odex"
#define PATIENT_TASK "patient" /* the same at a low priority, as a part of the job that starts it */
#define LINK_TASK "link"       /* only finds the odex of the same contents, if there is one */
/* Starts the task of a job that checks, and is followed by StoreLookup.checked_main. */
#define CHECKED_TASK_PREFIX "checked:"

typedef struct {
    const char *task;  /* NULL for reading manifests */
    StoreName missing; /* the link that a task is to make */
    Texts places;      /* each with its PlaceMark */
    bool is_confined;
    int directory;        /* for relative paths; a real descriptor, or AT_FDCWD */
    int output, messages; /* descriptors, or -1 */
} StoreJob;

/* Returns its pid, or -1. */
MUST_CHECK pid_t store_start_job(const Store *store, const StoreJob *job);
/* Reading manifests writes each place's size and then its note: see cache/jar_note.h. Returns false after the last. */
MUST_CHECK bool store_job_read_note(Reader *output, Bytes *note);
/* Starts roe-folder-job. Returns its pid, or -1. */
MUST_CHECK pid_t store_start_folder_job(const Store *store, const Texts *folders, int directory, size_t allowance,
                                        int output);

/* An order is the path of a directory and then the places, each with its terminator. Returns an empty one if the
 * directory is needed and has no path by which a later job could reach it. */
Bytes store_order_new(const Texts *places, int directory, Arena *arena);

static inline bool store_is_order(const StoreName *name) {
    return text_ends_with(name->text, ".order");
}

/* Waits for a job to make what HASH.order asks for, if that exists, and removes it. `name` starts with the hash. */
void store_carry_out_order(const Store *store, const StoreName *name, const char *task, bool is_confined);
