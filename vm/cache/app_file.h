/* Turns one file or folder of a class path into DEX. Whatever is out of the ordinary is left to the class library,
 * which then gives the app exactly the result, or the error, that `java` would. Any thread may translate a file. */
#pragma once

#include "cache/app_odex.h"
#include "cache/class_path_table.h"
#include "classfile/translate.h"

typedef struct {
    Arena arena;
    DexBuffers buffers;
    size_t budget_bytes; /* how much more may be unpacked */

    PlaceKind kind;
    VECTOR(Bytes) dex_files; /* one may be the input itself */
    Texts excluded;          /* descriptors */
    bool is_dex, is_signed, has_manifest, has_services, has_activity;
    const char *main_class, *problem; /* these three are as in Place */
    Bytes manifest;
    VECTOR(uint64_t) checksums; /* as in Place */
} AppFile;

/* `file` is zeroed. */
void app_file_translate(const AppInput *input, TranslationScope scope, AppFile *file);
void app_file_free(AppFile *file);
