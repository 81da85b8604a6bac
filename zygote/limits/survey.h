/* One count of what an app keeps outside its address space: the files in the folders that it can write, and what its
 * descriptors hold. The app chooses how much there is to count, so the work is done in bounded steps. No link is
 * followed. */
#pragma once

#include "base/texts.h"
#include "zygote/limits/census.h"

#include <sys/stat.h>

typedef struct Survey Survey;

typedef struct {
    Texts roots;            /* absolute paths of files and folders; they must outlive the survey */
    VECTOR(int) given;      /* descriptors of files that the app got from roe or its caller, which are not charged */
    bool includes_mappings; /* look for deleted files that only a mapping keeps */
} SurveyPlan;

typedef struct {
    uint64_t disk_bytes;        /* each entry costs its blocks, and at least 4 KiB */
    uint64_t buffer_bytes;      /* what its pipes and Unix sockets could hold */
    uint64_t memory_file_bytes; /* of its memfds */
    uint32_t hidden_count;      /* folders that are closed to us, or too deep */
} SurveyTotals;

/* Whether holding such a file open may cost an app anything: it is deleted, a pipe or a socket. */
static inline bool survey_counts_descriptor(const struct stat *status) {
    return (S_ISREG(status->st_mode) && !status->st_nlink) || S_ISFIFO(status->st_mode) || S_ISSOCK(status->st_mode);
}

/* `threads` has one of each of the app's processes. */
Survey *survey_new(const SurveyPlan *plan, const Pids *threads);
/* Works for about a millisecond. Returns whether the count is complete. */
bool survey_step(Survey *survey);
/* So far. */
SurveyTotals survey_totals(const Survey *survey);
void survey_free(Survey *survey);
