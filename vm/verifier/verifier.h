/* Type-checks the methods of a DEX class. The interpreter and the collector trust whatever passes.
 *
 * Where the JVM is laxer than ART, the JVM's rule holds, so whoever runs the code must cope with these:
 *   - any int may be stored or returned as a boolean, byte, char or short;
 *   - any object may be passed where an interface is declared, so invoke-interface checks its receiver;
 *   - aput-object checks its element, and monitor-exit its owner, at run time;
 *   - a field or method is checked as its reference describes it. Linking checks that it exists, is accessible, and
 *     is static exactly if the instruction is.
 *
 * A class from Android's tools has ART's rules where those are the laxer: see docs/android.md.
 *
 * A handler is checked only against the instructions marked FLOW_THROWS and the branches that have a try of their own,
 * so no other may enter one.
 * The verifier needs no running VM and keeps no state between calls. */
#pragma once

#include "base/error.h"
#include "dex/dex_file.h"

/* The runtime's record of a loaded class. It must stay valid, and in place, until verify_class returns. */
typedef void VerifierClass;

/* A field or method, as a reference to it spells it. */
typedef struct {
    const char *name;
    const char *descriptor; /* "I" for a field, "(I)V" for a method */
} VerifierMember;

/* What the verifier asks about classes. It loads one only to compare two different names, as HotSpot does. */
typedef struct {
    void *context;
    /* Loads a class, never an array, through the verified class's loader; its own descriptor gives the class itself.
     * Returns NULL with the runtime's exception pending. May collect. */
    VerifierClass *(*resolve)(void *context, const char *descriptor);
    bool (*is_interface)(const VerifierClass *class);
    /* NULL for java.lang.Object. */
    VerifierClass *(*superclass)(const VerifierClass *class);
    const char *(*descriptor)(const VerifierClass *class);
    /* Whether the member that `holder` declares or inherits is protected, and declared in another run-time package
     * than the verified class. False if there is no such member. */
    bool (*is_protected_elsewhere)(void *context, const VerifierClass *holder, VerifierMember member);
    /* Optional. Whether `resolve` gave a stand-in for a class that it lacks, which is then taken to fit anywhere. */
    bool (*is_missing)(const VerifierClass *class);
} VerifierHierarchy;

typedef enum {
    VERIFY_PASSED,
    VERIFY_REJECTED,   /* `error` is an ERROR_VERIFY that names the class, method, pc and cause */
    VERIFY_UNRESOLVED, /* `resolve` failed, and its exception is still pending */
} VerifyResult;

MUST_CHECK VerifyResult verify_class(const DexFile *dex, const DexClassDef *class_def,
                                     const VerifierHierarchy *hierarchy, Error *error);
