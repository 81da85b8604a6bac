/* Modules and run-time packages, as linking needs them. Java code checks `opens`. The runtime lock guards all of it,
 * and each function here takes that lock itself and never collects. Package names use '/'. */
#pragma once

#include "base/vector.h"
#include "runtime/types.h"

/* Modules are named by serial numbers, because one that is read or exported to may be unloaded. */
typedef VECTOR(uint32_t) ModuleSet;

struct Module {
    Ref object; /* its java.lang.Module; 0 only early in the boot */
    uint32_t serial;
    const char *name;               /* NULL for an unnamed module */
    const char *version, *location; /* may be NULL */
    Loader *loader;
    ModuleSet reads;
    bool is_open; /* exports everything */
    bool reads_all_unnamed;
};

/* One for each loader and package name, so classes are in the same run-time package when they share this record. */
struct Package {
    const char *name;
    Module *module;
    ModuleSet exported_to;
    bool is_exported_to_all, is_exported_to_all_unnamed;
    bool has_classes; /* one of its classes has been defined */
};

/* The record of a java.lang.Module, or NULL for a named one that has not been defined. */
Module *module_of_object(Object *object);

typedef struct {
    const char *name, *version, *location;
    const char *const *packages;
    size_t package_count;
    bool is_open;
} ModuleDefinition;

/* Module.defineModule0. Defining java.base also fills in Class.module for the classes loaded so far.
 * Returns the package that the loader already has, in which case nothing is defined, or else NULL. */
const Package *module_define(Object *object, Loader *loader, const ModuleDefinition *definition);
void module_set_boot_unnamed(Object *object);
/* `to` is NULL for all unnamed modules. */
void module_add_reads(Module *from, const Module *to);
void package_export_to(Package *package, const Module *to);

bool module_can_read(const Module *from, const Module *to);
bool package_is_exported_to(const Package *package, const Module *to);

/* `name` is `length` bytes long. */
Package *package_find(const Loader *loader, const char *name, size_t length);
/* The length of the package's name in a class descriptor, where it starts after the 'L'. */
size_t package_name_length(const char *descriptor);

/* These two are for the loader's own use, with the lock held. */
Module *module_new(Loader *loader, const char *name);
/* Makes the package, in `module`, if the loader has none of that name. */
Package *package_of_descriptor(Loader *loader, const char *descriptor, Module *module);
