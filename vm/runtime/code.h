/* Compiled code as the runtime sees it: what the compiler hands over, and the code's life after that.
 *
 * Code is position-independent and never patched. Every call that it makes, but for a leaf call, returns to a *site*,
 * which says where the frame's references are and what the interpreter's frames would hold.
 *
 * No test for an exception follows a call. A stub that is about to return with one pending unwinds instead. It returns
 * to a site that `catches`, deoptimises at one that a handler covers, and otherwise pops the frame and goes on. */
#pragma once

#include "base/buffer.h"
#include "runtime/class.h"
#include "runtime/profile.h"

#define NO_OSR_PC UINT32_MAX

typedef struct Code Code;

/* Sites, as the compiler describes them */

typedef enum __attribute__((packed)) {
    SITE_CALL,       /* of a method. No register is live */
    SITE_SLOW_CALL,  /* through a stub that saves every register */
    SITE_DEOPTIMIZE, /* likewise, and it never returns */
} SiteKind;

typedef enum __attribute__((packed)) {
    SITE_VALUE_DEAD,
    SITE_VALUE_REGISTER, /* `number` as in compiler/target.h */
    SITE_VALUE_STACK,    /* `number` is the offset from the frame pointer */
    SITE_VALUE_CONSTANT, /* `number` is its bits: for a reference, null or an object that never moves */
    SITE_VALUE_ROOT,     /* `number` is the MetadataId of one of the code's roots */
    SITE_VALUE_VIRTUAL,  /* `number` is a place in the site's `objects` */
} SiteValueKind;

typedef enum __attribute__((packed)) { SITE_NARROW, SITE_WIDE, SITE_REF, SITE_POINTER } SiteValueType;

typedef struct {
    SiteValueKind kind;
    SiteValueType type;
    int64_t number;
} SiteValue;

typedef struct {
    Method *method;
    uint32_t pc_units;
    const SiteValue *registers; /* as many as the method has. A wide value's second is dead */
} SiteFrame;

typedef struct {
    uint32_t offset_bytes;
    uint8_t size_shift;
    SiteValue value;
} SiteField;

typedef struct {
    Class *class;
    int32_t length;
    uint32_t lock_count;
    uint32_t field_count;
    const SiteField *fields;
} SiteObject;

typedef struct {
    uint32_t return_offset;
    SiteKind kind;
    Failure failure;
    bool catches;
    bool resumes_after;       /* the innermost frame goes on after its instruction, with the call's result */
    bool has_floating_result; /* of a SITE_CALL: a float or a double */
    uint32_t frame_count, root_count, object_count;
    const SiteFrame *frames; /* innermost first */
    const SiteValue *roots;  /* each register and slot that holds a live reference or pointer, once */
    const SiteObject *objects;
} SiteDescription;

/* Assumptions */

typedef enum __attribute__((packed)) {
    ASSUME_NOT_OVERRIDDEN,   /* `method`, of a class, has no override in any loaded class */
    ASSUME_NO_SUBCLASS,      /* of `class` */
    ASSUME_SOLE_IMPLEMENTOR, /* class_sole_implementor(`class`) stays as it is */
    ASSUME_SAME_TARGET,      /* no CallSite of `class` is given a new target */
    ASSUME_SAME_VALUE,       /* nothing goes behind the language's back to write the static `field` */
} AssumptionKind;

typedef struct {
    AssumptionKind kind;
    union {
        Method *method;
        Class *class;
        Field *field;
    };
} Assumption;

static inline Class *assumption_class(Assumption assumption) {
    if (assumption.kind == ASSUME_SAME_VALUE) return assumption.field->class;
    return assumption.kind == ASSUME_NOT_OVERRIDDEN ? assumption.method->class : assumption.class;
}

bool assumption_holds(Assumption assumption);
/* For an interface or an abstract class: the one class of which all its instances are instances, or NULL. */
Class *class_sole_implementor(const Class *class);

/* Installing */

/* A zeroed draft is an empty one. */
typedef struct {
    Method *method;
    uint32_t osr_pc_units;
    bool is_ahead_of_time;
    Buffer instructions;  /* entered at their start, which will be aligned to 32 bytes. Constants may follow them */
    uint32_t frame_bytes; /* from the frame pointer down to the stack pointer, at every site */
    struct SiteWriter *sites;
    const Assumption *assumptions;
    uint32_t assumption_count;
    Ref *roots;
    uint32_t root_count;
} CodeDraft;

typedef enum {
    CODE_INSTALLED,
    CODE_IS_STALE, /* an assumption broke meanwhile, so it is worth compiling again */
    CODE_REFUSED,  /* the method is too large or odd, or there is no room for code */
} CodeOutcome;

/* Gives the draft its slots in metadata, which the caller fills just before code_install, with no safepoint between.
 * They hold the code's constant objects, and the mirror of each unloadable class that it names. They are strong only
 * while the code is running: when one of the objects dies, the code is dropped. */
void code_draft_reserve_roots(CodeDraft *draft, uint32_t count);
/* Copies the description. Needs no Thread. */
void code_draft_add_site(CodeDraft *draft, const SiteDescription *site);
/* Copies the draft into the code space, and frees what it holds. Unless the code is for on-stack replacement, it
 * becomes the method's entry point. */
CodeOutcome code_install(Thread *self, CodeDraft *draft, Code **code);
