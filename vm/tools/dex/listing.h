/* DEX as text for people, in smali's notation where it has one. */
#pragma once

#include "dex/dex_file.h"

/* Prints a file's version and the sizes of its tables. */
void listing_print_summary(const char *name, const DexFile *dex);
/* Prints a class and its members, and with `is_full` their annotations and code too. */
void listing_print_class(const DexFile *dex, const DexClassDef *class_def, bool is_full);
