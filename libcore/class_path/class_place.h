/* Reads class files from a jar or a folder, for what the cache does not cover. Not thread-safe. */
#pragma once

#include "classfile/jar.h"

/* Only `path` is set at first. The rest is filled in on first use, after which the record must stay in place. */
typedef struct {
    const char *path;
    bool is_multi_release; /* whether a jar that says so of itself is read as one */
    bool is_looked_at, is_jar;
    Bytes mapping;
    Jar jar;
} ClassPlace;

/* Fills the empty buffer. What cannot be read is not there. */
MUST_CHECK bool class_place_read(ClassPlace *place, const char *descriptor, Buffer *class_file);
void class_place_close(ClassPlace *place);
