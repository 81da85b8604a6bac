/* Making the odex of a class path. This is what reads an app's files, so it runs in a confined job, or in the app. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "cache/store_lookup.h"
#include "classfile/jar.h"
#include "dex/odex.h"

typedef struct {
    PlaceMark mark;
    const char *path;
    /* Aligned to 8. Of a source file, what it compiled to; of a copied folder, store_folder_copy's. */
    Bytes contents;
    /* In place of the contents: an open jar, whose class files the launch will read for itself. */
    const Jar *jar;
} AppInput;

typedef enum { TRANSLATE_ALL, TRANSLATE_ONLY_DEX } TranslationScope;

/* Translates the inputs into an odex whose tables are still empty. */
MUST_CHECK bool app_odex_translate(const AppInput *inputs, size_t count, TranslationScope scope, Buffer *odex,
                                   Error *error);
