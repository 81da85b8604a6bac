/* What must be known of a class path's file before its app can start: its note. That is the entries of its Class-Path,
 * each with its terminator, after an empty one if the file holds DEX. A file that is no jar has no entries. */
#pragma once

#include "classfile/jar.h"

#define JAR_NOTE_LIMIT_BYTES (2 * MANIFEST_CLASS_PATH_LIMIT_BYTES)

bool jar_note_is_bare_dex(const char *path, Bytes contents);
bool jar_note_is_archive_of_dex(const char *path, const Jar *jar);
/* This parses the file, so it is for a confined job. */
void jar_note_write(const char *path, Bytes contents, Buffer *note);

static inline bool jar_note_says_dex(Bytes note) {
    return note.size && !note.bytes[0];
}
