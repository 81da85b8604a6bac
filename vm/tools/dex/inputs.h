/* What `roe dex` is given: class files, folders and jars, as the classes and resources that a class path of them would
 * offer. A class goes by the name that it gives itself, wherever it lies, unless it may be one that an executable jar
 * loads for itself. Neither list depends on the order within a folder or a jar. */
#pragma once

#include "classfile/jar.h"
#include "classfile/translate.h"

#include <sys/stat.h>

/* For all the class files together, and for all the resources. */
#define INPUTS_LIMIT_BYTES GIB

typedef struct {
    const char *name;  /* such as "java/lang/String" */
    const char *place; /* for messages */
    Bytes contents;
    size_t rank; /* of two with one name, the lower is kept */
} InputClass;

typedef struct {
    const char *name; /* a folder's ends with '/' */
    const char *path; /* of the file, or of its jar */
    Jar *jar;         /* or NULL */
    const JarEntry *entry;
    size_t rank;
} InputResource;

typedef struct {
    Jar jar;
    Bytes mapping;
} InputJar;

/* Set the first three fields and zero the rest. */
typedef struct {
    bool is_quiet;             /* about classes that hide different ones */
    bool keeps_resources;      /* the output has room for them */
    const struct stat *output; /* a file that is no input, even in an input folder; or NULL */

    Arena arena;
    VECTOR(InputClass) classes;      /* by name, one of each */
    VECTOR(InputResource) resources; /* by name and then by rank */
    VECTOR(InputJar *) jars;
    size_t class_bytes;
} Inputs;

MUST_CHECK bool inputs_read(Inputs *inputs, const Texts *paths, Error *error);
/* Replaces the buffer's contents. */
MUST_CHECK bool inputs_read_resource(const InputResource *resource, Buffer *contents, Error *error);
/* Appends the DEX files. The classes with the names in `first` lead the first file. */
MUST_CHECK bool inputs_translate(const Inputs *inputs, const Texts *first, TranslateOptions options, DexBuffers *files,
                                 Error *error);
void inputs_free(Inputs *inputs);

/* "classes.dex" for 0, "classes2.dex" for 1, and so on. */
const char *multidex_entry_name(size_t index, Arena *arena);
