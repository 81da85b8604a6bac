/* What an app's odex knows of each place on its class path. It is the odex's `extra`: this header, then the texts. */
#pragma once

#include "base/hash_table.h"
#include "dex/odex.h"

#include <zlib.h>

typedef enum {
    PLACE_CLASSES, /* its classes are all in the odex, or listed there as excluded; or its AppInput had a jar */
    PLACE_FOLDER,  /* the odex may have some of its classes, as they were before the launch */
    PLACE_OPAQUE,  /* only the class library can say what it holds, or leads to; later jars are left to it too */
    PLACE_BROKEN,  /* DEX that cannot be used, and nothing else could read */
} PlaceKind;

/* Texts are offsets from the start of the table, to terminated bytes; 0 is none. */
typedef struct {
    uint32_t kind; /* PlaceKind */
    bool is_given, has_manifest, has_services;
    bool is_dex;                        /* so the class library cannot read it */
    bool is_signed;                     /* so its classes are left to the class library */
    bool has_activity;                  /* so it is an app for Android's UI */
    uint32_t dex_end;                   /* its DEX files are those from the place before's dex_end up to this */
    uint32_t path;                      /* as it was given, so perhaps relative */
    uint32_t main_class;                /* only when running it takes nothing else from the manifest */
    uint32_t problem;                   /* of a broken one */
    uint32_t manifest, manifest_bytes;  /* only when it describes packages */
    uint32_t checksums, checksum_count; /* of a folder's class files that were translated, in ascending order */
} Place;

/* `name` is the class's, with slashes. */
static inline uint64_t class_file_checksum(Bytes name, Bytes class_file) {
    return (uint64_t)hash_bytes(name.bytes, name.size) << 32 | crc32_z(0, class_file.bytes, class_file.size);
}

/* They need not be aligned. */
static inline int class_file_checksums_compare(const void *left, const void *right) {
    return memcmp(left, right, sizeof(uint64_t));
}

typedef struct {
    uint32_t count;
    uint32_t has_signed_jar;
    uint32_t compiled_source, compiled_source_bytes; /* see libcore/class_path/source_program.h */
    Place places[];
} ClassPathTable;

#define NEEDS_ANDROID_UI "is an app of activities: it needs Android's UI and Binder, which roe does not have"

/* Every access that the class makes was found legal, so it may share resolution slots with the rest of its DEX file.
 * Any other class needs slots of its own, or what its neighbours have resolved would let it through unchecked. */
enum { ODEX_CLASS_SHARES_SLOTS = ODEX_CLASS_EXCLUDED << 1 };

/* The odex's index also has each folder that leads to a class, such as "Lorg/" and "Lorg/h2/", as an excluded name. */

static inline const ClassPathTable *class_path_table(const Odex *odex) {
    return (const ClassPathTable *)odex->extra.bytes;
}

static inline const char *class_path_text(const ClassPathTable *table, uint32_t offset) {
    return offset ? (const char *)table + offset : NULL;
}

/* Whether it is a DEX or APK app's, which sees Android's classes. */
static inline bool class_path_has_dex(const ClassPathTable *table) {
    for (uint32_t i = 0; i < table->count; i++) {
        if (table->places[i].is_dex) return true;
    }
    return false;
}

static inline const Place *class_path_place_of(const ClassPathTable *table, uint32_t dex_number) {
    const Place *place = table->places;
    while (dex_number >= place->dex_end) place++;
    return place;
}
