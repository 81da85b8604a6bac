/* The jars of a class path that has no odex. The launch reads their directories, and then each class as it loads.
 * In the odex's place stands one that has the table of places, and no class but those that came as DEX. */
#pragma once

#include "classfile/jar.h"
#include "dex/odex.h"

/* `places` are a StoreLookup's. Returns false if there are none. The jars stay open for good. */
MUST_CHECK bool class_path_jars_open(const Texts *places, Odex *odex);
/* Where not even the places are known: the jars are left to the class library, but DEX must still be indexed. */
MUST_CHECK bool class_path_jars_index_dex(const Texts *class_path, Odex *odex);
/* The open jar of that place in the table, or NULL. `origin` is the one that its classes will have. */
const Jar *class_path_jars_take(size_t place_number, const char *origin);

/* Whether a DexUnit's origin is one of those jars. */
bool class_path_jars_include(const char *origin);
bool class_path_jars_have_class(const char *descriptor);
const char *class_path_jars_name_entry(Arena *scratch, const char *descriptor);
/* Either is false for a class that an odex would leave out. The second costs a translation. */
MUST_CHECK bool class_path_jars_read(const Jar *jar, const JarEntry *entry, const char *descriptor, Buffer *class_file);
bool class_path_jars_can_translate(Bytes class_file);
