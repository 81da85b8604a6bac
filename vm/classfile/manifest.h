/* What roe needs of a jar's manifest. It reads lines as java.util.jar.Manifest does. */
#pragma once

#include "base/reader.h"
#include "base/texts.h"

#define MANIFEST_CLASS_PATH_LIMIT_BYTES (512 * KIB)

/* A zeroed Manifest is that of a jar with none. */
typedef struct {
    const char *main_class; /* or NULL */
    Texts class_path;       /* each a path, relative to the jar's folder or absolute; a folder ends with '/' */
    bool is_multi_release;
    bool describes_packages; /* it gives titles or versions, or seals */
    bool instructs_launcher; /* Add-Opens, Add-Exports or Launcher-Agent-Class */
    bool is_irregular;       /* malformed, or its Class-Path is more than files: only the class library can judge it */
} Manifest;

Manifest manifest_parse(Bytes text, Arena *arena);
