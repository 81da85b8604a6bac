/* What an app's odex knows of each place on its class path. It is the odex's `extra`: this header, then the texts. */
#pragma once

#include "dex/odex.h"

typedef enum {
    PLACE_CLASSES, /* all its classes are in the odex, or listed there as excluded */
    PLACE_FOLDER,
    PLACE_OPAQUE, /* only the class library can say what it holds, or what comes after it */
    PLACE_BROKEN, /* DEX that cannot be used, and nothing else could read */
} PlaceKind;

/* Texts are offsets from the start of the table, to terminated bytes; 0 is none. */
typedef struct {
    uint32_t kind; /* PlaceKind */
    uint32_t is_given;
    uint32_t dex_end;                  /* its DEX files are those from the place before's dex_end up to this */
    uint32_t path;                     /* as it was given, so perhaps relative */
    uint32_t main_class;               /* only when running it takes nothing else from the manifest */
    uint32_t problem;                  /* of a broken one */
    uint32_t manifest, manifest_bytes; /* only when it describes packages */
} Place;

typedef struct {
    uint32_t count;
    Place places[];
} ClassPathTable;

/* A class that some access check refuses. The others' slots would let it through, so it gets its own. */
enum { ODEX_CLASS_HAS_OWN_SLOTS = ODEX_CLASS_EXCLUDED << 1 };

static inline const ClassPathTable *class_path_table(const Odex *odex) {
    return (const ClassPathTable *)odex->extra.bytes;
}

static inline const char *class_path_text(const ClassPathTable *table, uint32_t offset) {
    return offset ? (const char *)table + offset : NULL;
}
