/* The JDK's own native libraries, and its `modules` file.
 *
 * An image cannot hold what these libraries keep in C variables. So the metadata lists the libraries that were loaded,
 * each with the methods that set it up, and a process that maps the image opens a library and runs those again when
 * it first needs a symbol. The handle that Java holds for such a library is its place in that list. */
#pragma once

#include "base/error.h"
#include "base/reader.h"
#include "runtime/types.h"

/* Call before any Java runs, after vm_bootstrap or after mapping an image. `java_home` has its links resolved. */
MUST_CHECK bool native_libraries_start(Thread *self, const char *java_home, Error *error);
/* The `modules` file, which that has mapped. */
Bytes native_libraries_jdk_modules(void);

/* dlopen, dlsym and dlclose, for handles of either kind. The first two may collect, and may throw in returning NULL. */
MUST_CHECK void *native_library_open(Thread *self, const char *path, Error *error);
MUST_CHECK void *native_library_find(Thread *self, void *handle, const char *name);
void native_library_close(void *handle);

/* For the image's builder: the static `method`, whose C function this is, sets its library up. It has no parameters. */
void native_libraries_remember_setup(Method *method, const void *function);
/* For a template: opens and sets up every library that the image lists. May collect. */
MUST_CHECK bool native_libraries_open_all(Thread *self);
/* Unloads the libraries, so that the next VM of this process finds their variables fresh. */
void native_libraries_stop(void);

/* Whether one has been opened that could start threads of which the VM knows nothing. */
bool native_libraries_may_have_threads(void);
