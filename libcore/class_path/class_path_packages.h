/* The java.lang.Package objects of the classes that the VM loads from the class path by itself.
 *
 * The class library defines a package, from its first class's manifest, before it defines that class. Few programs ever
 * look, so here that waits until one does, or until a class from another place must be checked against the seal. */
#pragma once

#include "base/error.h"
#include "base/reader.h"
#include "base/texts.h"
#include "runtime/types.h"

/* One place on the class path. It lasts as long as the process. */
typedef struct {
    const char *path; /* with its links resolved at the launch, unless a manifest names it */
    bool is_folder;
    Bytes manifest_text; /* empty unless it describes packages */
    Ref *manifest;       /* NULL until needed: a root, for its java.util.jar.Manifest */
} PackageSource;

/* For the image's builder: has the class library's ways of looking at packages come here first. */
MUST_CHECK bool packages_watch(Thread *self, Error *error);

/* A class is about to be defined from `source`. May collect and throw. */
MUST_CHECK bool packages_note_class(Thread *self, PackageSource *source, const char *descriptor);
/* The app image has classes of this package, whose name has slashes. */
void packages_note_image(PackageSource *source, const char *name);
/* The packages that the app has seen to be undefined, and that were defined later. The caller holds the runtime lock.
 */
const Texts *packages_watched(void);
