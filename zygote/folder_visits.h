/* Which launches are worth listing the class path's folders for, to find an odex with copies of them. Listing takes
 * time for each entry, and saves time only for each class that the app loads, so it is for an app that has loaded
 * enough and comes again. Nothing here decides what a launch runs: a wrong guess costs only time. */
#pragma once

#include "cache/store_lookup.h"

enum { FOLDER_VISITOR_LIMIT = 64 };

typedef struct {
    uint32_t app;                         /* 0 if the place is free */
    uint32_t allowance, failed_allowance; /* of entries */
    uint32_t last_link;                   /* the hash of the name that the last listing led to, or 0 */
    uint32_t pause, pause_left;           /* in launches, while listing would be in vain */
    uint32_t launch_count;                /* since the folders were last seen to change */
    uint32_t imageless_count;             /* those of them that found the odex, but no image of it */
    uint64_t last_visit;
} FolderVisitor;

/* Zeroed at first. */
typedef struct {
    FolderVisitor visitors[FOLDER_VISITOR_LIMIT];
    uint64_t visit_count;
} FolderVisits;

/* Tells the app of a finished lookup from others; 0 if it has no folder that could be copied. */
uint32_t folder_visits_name_app(const StoreLookup *lookup);
/* The app says that it has translated class files of this size from the folders themselves. */
void folder_visits_note_loads(FolderVisits *visits, uint32_t app, uint32_t size_bytes);
/* For each launch: how many entries may be listed for it. 0 if none. */
uint32_t folder_visits_admit(FolderVisits *visits, uint32_t app);
/* The folders had more entries than that. */
void folder_visits_note_failure(FolderVisits *visits, uint32_t app, uint32_t allowance);
/* Returns false if the folders have changed since the last listing, and so may well do again before an odex is used. */
bool folder_visits_note_listing(FolderVisits *visits, uint32_t app, const StoreName *link);
/* An odex with the folders is missing, and would have jars of this size translated again. Returns whether the launches
 * have spent as much on the folders. If not, there is no listing until they have. */
bool folder_visits_have_earned_odex(FolderVisits *visits, uint32_t app, uint64_t jars_bytes);
/* That odex has no image yet, and the launch could have one of this size without it. Returns whether to take the odex.
 */
bool folder_visits_give_up_image(FolderVisits *visits, uint32_t app, uint64_t image_bytes);
