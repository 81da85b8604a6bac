/* Reads the JDK's lib/modules in place. Any bytes are safe to open. Everything returned points into them. */
#pragma once

#include "base/error.h"
#include "base/reader.h"

typedef struct {
    uint32_t resource_count;
    Bytes redirects, offsets, locations, strings, contents;
} Jimage;

/* Its path is /module/folder/base.extension. Any part but the base may be empty. */
typedef struct {
    const char *module, *folder, *base, *extension;
    Bytes contents;
    bool is_compressed; /* by jlink --compress; `contents` is then still compressed */
} JimageResource;

MUST_CHECK bool jimage_open(Bytes bytes, Jimage *image, Error *error);
/* `index` is below resource_count; the order means nothing. Returns false if the entry is damaged. */
MUST_CHECK bool jimage_resource(const Jimage *image, uint32_t index, JimageResource *resource);
/* `path` is such as "/java.base/java/lang/Object.class". */
MUST_CHECK bool jimage_find(const Jimage *image, const char *path, JimageResource *resource);
