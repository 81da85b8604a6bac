/* A jar: a ZIP archive whose entries are found by name, and its manifest. Any bytes are safe to pass. Once it is open,
 * any thread may use it. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "base/hash_table.h"
#include "classfile/manifest.h"
#include "classfile/zip.h"

#define JAR_VERSIONS_FOLDER "META-INF/versions/"

/* No entry that we unpack may be larger. */
#define JAR_ENTRY_LIMIT_BYTES (256 * MIB)
enum { JAR_ENTRY_COUNT_LIMIT = 1000000 };
/* An archive's code may unpack to this many times the archive's size and the first allowance, and all its entries to as
 * many times and the second. So a small one cannot ask for any amount of work. Real ones about triple. */
enum { JAR_UNPACKING_FACTOR = 20 };
#define JAR_CODE_ALLOWANCE_BYTES (8 * MIB)
#define JAR_ALLOWANCE_BYTES GIB
/* The class library's own limit. */
enum { JAR_MANIFEST_LIMIT_BYTES = 16000000 };
/* The folders of a multi-release jar that count. */
enum { JAR_OLDEST_RELEASE = 8, JAR_NEWEST_RELEASE = 17 };

typedef ZipEntry JarEntry;

typedef struct {
    Arena arena;
    ZipSource source;
    VECTOR(JarEntry *) entries; /* in the archive's order; of two with one name, the later, as in the class library */
    HashTable by_name;
    Bytes manifest_text; /* empty if there is none */
    Manifest manifest;
} Jar;

/* The Jar must be closed even if this fails. The bytes, or the descriptor, stay the caller's. */
MUST_CHECK bool jar_open(Bytes bytes, Jar *jar, Error *error);
MUST_CHECK bool jar_open_source(ZipSource source, Jar *jar, Error *error);
void jar_close(Jar *jar);
/* For one who will read every entry: tells from the directory alone whether they unpack to too much. */
MUST_CHECK bool jar_check_unpacked_size(const Jar *jar, Error *error);
const JarEntry *jar_find(const Jar *jar, const char *name);
/* The same as Java 17 does it, for a name outside META-INF: in a multi-release jar, the newest version. */
const JarEntry *jar_find_newest(const Jar *jar, const char *name);
/* The name under which Java 17 finds the entry. NULL if, in a multi-release jar, another takes its place or it is for
 * another release. */
const char *jar_lookup_name(const Jar *jar, const JarEntry *entry, Arena *arena);
/* Replaces the buffer's contents. Checks the size and the CRC. */
MUST_CHECK bool jar_read(const Jar *jar, const JarEntry *entry, Buffer *contents, Error *error);

#define SCOPED_JAR(name) CLEANUP(jar_close) Jar name = {0}
