/* The boot odex: every class of every module of the JDK, as DEX. Each DEX file's origin is its module's name, and
 * java.base comes first. The same inputs give the same bytes. */
#pragma once

#include "base/buffer.h"
#include "dex/odex.h"

/* A folder of class files to add to a module. They replace the JDK's classes of the same names. */
typedef struct {
    const char *module, *folder;
} ModulePatch;

/* Fills the empty buffer `odex`, using all cores. */
MUST_CHECK bool boot_odex_build(const char *java_home, const ModulePatch *patches, size_t patch_count, Buffer *odex,
                                Error *error);

/* The key of an odex built from this JDK, as it is now. It costs one stat. */
MUST_CHECK bool boot_odex_key(const char *java_home, uint8_t key[ODEX_KEY_BYTES], Error *error);
