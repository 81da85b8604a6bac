/* Loads the application loader's classes in the VM, from the app's odex or jars and from folders, in class-path order.
 * Where that cannot be sure of giving what the class library would, it finds nothing, and the class library takes over.
 */
#pragma once

#include "libcore/launch.h"

/* Takes the request's odex and app image into use, and closes their descriptors. Fails if the class path has a DEX file
 * that cannot be run. */
MUST_CHECK bool class_path_attach(const AppRequest *request, Error *error);
/* The URL of the place whose path a class's DexUnit has as its `origin`. May collect. */
Object *class_path_url(Thread *self, const char *origin);
/* The main class of the class path's first file, if running it needs nothing else from the manifest; or NULL. */
const char *class_path_main_class(void);
/* Whether that file is known to be a jar with a manifest. */
bool class_path_has_manifest(void);
/* Whether that file is an app for Android's UI. */
bool class_path_has_activity(void);
/* What the cache made of the app's source file; empty if nothing. */
Bytes class_path_compiled_source(void);
/* False only if it is certain that no place on the class path has anything under META-INF/services. */
bool class_path_may_have_services(void);
