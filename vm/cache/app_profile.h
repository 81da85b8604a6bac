/* An app's profile: what its runs have loaded, linked and executed. It is a list of entries, each
 *
 *   u8 ProfileEntryKind | u32 size | body
 *
 * The app writes it, so it is only a hint: an entry may be malformed, or name anything. */
#pragma once

#include "base/buffer.h"
#include "base/hash_table.h"

typedef enum {
    ENTRY_CLASS,       /* its descriptor */
    ENTRY_JDK_STRING,  /* u32 the DEX file's offset in the boot odex | u32 string index */
    ENTRY_APP_STRING,  /* likewise, in the app's odex */
    ENTRY_APP_LITERAL, /* from a run with no odex: the string, with its terminator | its class's descriptor */
    ENTRY_CALL_SITE,   /* u32 the instruction's pc | u32 the method's place in its class | that class's descriptor */
    ENTRY_WATCHED_PACKAGE,  /* the name of one that the app saw to be undefined, and then defined */
    ENTRY_CONTESTED_CLASS,  /* the descriptor of one in the odex that the app tried to define itself */
    ENTRY_CONTESTED_STRING, /* u32 the hash of a literal whose text was interned before the literal was needed */
    ENTRY_METHODS,          /* see runtime/profile_file.h */
} ProfileEntryKind;

typedef struct {
    ProfileEntryKind kind;
    Bytes body;
} ProfileEntry;

/* A zeroed one is empty. */
typedef struct {
    Arena arena;
    VECTOR(ProfileEntry *) entries; /* in order of first appearance, each once */
    HashTable seen;
} AppProfile;

/* The entry's body is `numbers`, and then `text` with its terminator unless that is NULL. */
void app_profile_write_entry(Buffer *output, ProfileEntryKind kind, const uint32_t *numbers, size_t count,
                             const char *text);
void app_profile_write_bytes(Buffer *output, ProfileEntryKind kind, Bytes body);
/* Adds the entries up to the first damage. They point into `bytes`. */
void app_profile_merge(AppProfile *profile, Bytes bytes);
bool app_profile_has_text(const AppProfile *profile, ProfileEntryKind kind, const char *text);
bool app_profile_has_number(const AppProfile *profile, ProfileEntryKind kind, uint32_t number);
/* The rest of an entry, if that is a class's or an array's descriptor; or NULL. */
const char *app_profile_read_descriptor(Reader *reader);
