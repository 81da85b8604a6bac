/* DEX files for tests, made by our writer. */
#pragma once

#include "dex/writer.h"

#define SAMPLE_CLASS "Lsample/Outer$Inner;"

/* A class with no members. */
DexClassSpec dex_sample_plain_class(DexWriter *writer, const char *descriptor, const char *superclass);
/* Fails the test unless the class is added. */
void dex_sample_add(DexWriter *writer, const DexClassSpec *spec);
/* Adds SAMPLE_CLASS, which has something of everything that the writer takes. */
void dex_sample_add_full_class(DexWriter *writer);
/* Finishes and frees the writer, and opens the result with every check. */
DexFile dex_sample_finish(DexWriter *writer, Buffer *bytes);
/* Appends all that the accessors say of a file. */
void dex_sample_describe(const DexFile *file, Buffer *text);
