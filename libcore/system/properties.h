/* The system properties that the VM supplies, as opposed to those that libjava reads from the platform. */
#pragma once

#include "base/java_options.h"

typedef struct {
    const char *name, *value;
    bool is_given; /* by an option */
} LaunchProperty;

typedef VECTOR(LaunchProperty) PropertyList;

/* HotSpot's own properties (java.vm.*, java.home, the library paths), then java.class.path, sun.java.command and the
 * -D and module options of `options`, which is NULL for a boot that has no app yet. No name occurs twice. Values are
 * in the platform's charset. java.library.path follows this process's LD_LIBRARY_PATH. */
PropertyList properties_compute(Arena *arena, const char *java_home, const JavaOptions *options);
/* What SystemProps$Raw.vmProperties returns when next called. The list must last until then. */
void properties_set_for_boot(PropertyList list);

/* The main class that runs a FILE.java, which is its first argument. */
#define SOURCE_LAUNCHER "jdk.compiler/com.sun.tools.javac.launcher.Main"
