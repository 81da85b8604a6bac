/* An app image, as a launch uses it: a layer over the boot image, with the classes that the app's earlier runs loaded.
 * They are linked, and what their code names is resolved, but none is initialised.
 *
 *   metadata   at APP_METADATA_BASE: the classes, and the AppImage record with patches for the boot image's metadata
 *   heap       after the boot image's objects: their mirrors, interned strings, and lambdas that capture nothing
 *   code       the app's layer of runtime/code/layer.h
 *
 * It points into the app's odex, which is therefore mapped at APP_ODEX_BASE. */
#pragma once

#include "cache/app_image_file.h"
#include "libcore/app_image/app_image_record.h"

/* Maps the image, if this process has not yet, and changes nothing else. Returns NULL if it is not for this boot image
 * and odex. */
const AppImage *app_image_map(int descriptor, const AppImageHeader *header, const Odex *odex);
/* Makes the mapped image part of the VM, unless something that this process has done already conflicts with it: then
 * it says what. There is one thread, and none of the app's classes has been loaded. */
MUST_CHECK const char *app_image_adopt(const AppImageHeader *header);

/* One of the app's classes in the adopted image, or NULL. Takes the runtime lock. */
Class *app_image_find_class(const char *descriptor);
/* NULL unless one was adopted. */
AppImage *app_image_in_use(void);
