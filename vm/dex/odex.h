/* The odex: the DEX files of the JDK or of a class path, with an index of their classes and the results of
 * verifying and optimising them. It is mapped at launch and used in place. docs/dex.md draws the layout.
 *
 * An odex is trusted: roe wrote it, from DEX that it made or checked. Opening looks at the header and the bounds,
 * and odex_is_intact at every byte. Odex and OdexDex hold only pointers into the mapping. */
#pragma once

#include "dex/dex_file.h"

enum { ODEX_VERSION = 1, ODEX_KEY_BYTES = 32 };

enum {
    ODEX_CLASS_VERIFIED = 1 << 0,
    ODEX_CLASS_EXCLUDED = 1 << 1, /* leave it to the Java class loader */
};

/* Byte offsets within an object. 0 means unresolved, or that the access needs the slow path. */
typedef struct {
    uint16_t get_offset, put_offset;
} InstanceFieldSlot;

/* In the boot odex, the origin of Android's classes. It is no module. */
#define ODEX_ANDROID_ORIGIN "android"

typedef struct OdexEntry OdexEntry;
typedef struct OdexBucket OdexBucket;

typedef struct Odex {
    Bytes bytes;
    const uint8_t *key; /* ODEX_KEY_BYTES */
    Bytes extra;        /* the cache's own, aligned to 8 */
    uint32_t dex_count, bucket_count;
    const OdexEntry *entries;
    const OdexBucket *buckets;
} Odex;

/* One DEX file of an odex. The three tables start as zeros. An optimising pass fills them in, through an Odex opened
 * over writable bytes, and then calls odex_seal. Otherwise they are read-only. */
typedef struct {
    DexFile file;
    const char *origin;             /* a module's name or a class-path entry */
    uint8_t *class_flags;           /* by class def: ODEX_CLASS_ bits */
    InstanceFieldSlot *field_slots; /* by field index */
    uint16_t *vtable_slots;         /* by method index: the vtable index + 1, or 0 */
} OdexDex;

typedef struct {
    uint32_t dex_number;
    uint32_t class_def_index; /* DEX_NO_INDEX for one of OdexInput's `excluded` */
    uint8_t flags;            /* ODEX_CLASS_ bits */
} OdexClass;

/* In constant time. `bytes` is aligned to 8. The caller compares the key. */
MUST_CHECK bool odex_open(Bytes bytes, Odex *odex, Error *error);
/* Whether the checksum of the whole file holds. */
bool odex_is_intact(const Odex *odex);
uint32_t odex_checksum(const Odex *odex);
/* Sets the checksum after the tables were changed. */
void odex_seal(const Odex *odex);

void odex_dex(const Odex *odex, uint32_t dex_number, OdexDex *dex);
/* The same as OdexDex's, without touching the DEX file. */
const char *odex_origin(const Odex *odex, uint32_t dex_number);
/* Finds the first definition of a class. */
bool odex_find_class(const Odex *odex, const char *descriptor, OdexClass *found);

typedef struct {
    Bytes dex; /* made by our writer, or checked; it may have no classes. A container's parts come in order */
    const char *origin;
    /* Descriptors of classes that the origin has but the DEX lacks, such as those that failed to translate. They are
     * found as ODEX_CLASS_EXCLUDED, and so hide any later definition. */
    const char *const *excluded;
    uint32_t excluded_count;
} OdexInput;

/* Writes a sealed odex into `output`, which is empty. Fails past 4 GiB or 65,535 inputs. */
MUST_CHECK bool odex_write(const OdexInput *inputs, size_t input_count, const uint8_t key[ODEX_KEY_BYTES], Bytes extra,
                           Buffer *output, Error *error);
