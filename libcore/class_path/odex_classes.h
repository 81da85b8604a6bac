/* Defining classes from the app's odex, and deciding how far to trust what was worked out ahead of time.
 *
 * The odex's verification, access checks, field offsets and vtable indexes hold while each of its names means the
 * odex's own class. Once a folder or defineClass supplies another, its classes are checked and linked as any other. */
#pragma once

#include "dex/odex.h"
#include "runtime/types.h"

/* Maps an odex privately and writable, for good: where an app image expects it, if it is for one. */
MUST_CHECK bool odex_classes_map(int descriptor, bool is_for_image, Odex *mapped);
/* The odex is writable, and lasts as long as the process. `image_units` are an app image's, or NULL. */
void odex_classes_attach(const Odex *attached, DexUnit **image_units);
/* By DEX number, the unit whose slots its classes share, once one of them is defined. */
DexUnit *const *odex_classes_shared_units(void);
bool odex_classes_is_shared(const DexUnit *unit);
/* At most what a unit for the file takes. */
size_t odex_classes_slots_bytes(const DexFile *dex);
/* Whether the folder has a class file for a class of the DEX files from `dex_start` on. Reads only their packages. */
bool odex_classes_are_hidden_by(const char *folder, uint32_t dex_start);
/* Forgets what was worked out ahead of time. */
void odex_classes_distrust(void);
/* The application loader is given a class file for this class. May collect. */
void odex_classes_note_definition(const char *descriptor);

/* NULL with no exception pending leaves the class to the class library, which never happens if `is_dex`. May collect.
 */
Class *odex_classes_define(Thread *self, const OdexClass *found, const char *origin, bool is_dex);
/* For the first security manager: from now on a member is used only once this run has resolved its class. The caller
 * has stopped the world, and holds the runtime lock. */
void odex_classes_forget_guarded(void);
