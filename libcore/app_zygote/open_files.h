/* The descriptors that an app's preloading has left open. A fork shares each with its offset, so only these may stay:
 *
 * - a file of the app's code or of the JDK that is open for reading, which each child opens anew;
 * - the random devices, which have no offset;
 * - the placeholder, a socket with no peer, that libnio puts in place of a channel while it closes it. The zygote
 *   closes that, and each launch makes another. */
#pragma once

#include "base/error.h"
#include "base/texts.h"

typedef enum { OPEN_CODE, OPEN_RANDOM_DEVICE, OPEN_PLACEHOLDER, OPEN_REFUSED } OpenKind;

typedef struct {
    int descriptor;
    OpenKind kind;
    const char *path; /* as /proc has it */
} OpenFile;

typedef struct {
    Arena arena;
    VECTOR(OpenFile) all;
} OpenFiles;

/* All but the standard streams and the zygote's channel. `code` has files and folders, with links resolved. */
void open_files_survey(OpenFiles *files, const Texts *code);
/* NULL if it is not among them. */
OpenFile *open_files_find(const OpenFiles *files, int descriptor);
/* Fails if a file is mapped so that one child's writes would reach the others. */
MUST_CHECK bool open_files_check_mappings(Error *error);
void open_files_close_placeholder(const OpenFiles *files);
/* In a child. */
MUST_CHECK bool open_files_reopen(const OpenFiles *files, Error *error);
