#include "libcore/preload/preload_audit.h"

#include "base/memory.h"
#include "dex/descriptor.h"
#include "jni/binding.h"
#include "libcore/boot/image_record.h"
#include "libcore/native_libraries.h"
#include "libcore/preload/preload_list.h"
#include "libcore/preload/preload_trial.h"
#include "libcore/repair_steps.h"
#include "libcore/repairs.h"
#include "runtime/class_loading.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/loader.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/stack.h"
#include "runtime/string.h"

#include <libgen.h>
#include <poll.h>

typedef enum {
    HARMLESS,
    SETS_UP,
    OPENS_FILE,
    LOOKS_AT_FILES,
    ALLOCATES,
    FREES,
    READS_SYSTEM_PROPERTY, /* if the receiver is System's */
    READS_NAMED_PROPERTY,
    READS_PROPERTY,
    READS_DEFAULT, /* asked for afresh at each use, so only an initialiser is taken to keep it */
    SEARCHES_CLASS_PATH,
    IS_RESTRICTED,
    IS_REFUSED, /* in a trial */
} Effect;

typedef struct {
    const char *class, *method, *descriptor;
    Effect effect;
    const char *detail;
} Rule;

static const Rule native_rules[] = {
#define NATIVE_RULE(class, method, effect) {class, method, NULL, effect, NULL},
#include "libcore/jdk17/preload_rules.def"
};

static const Rule watch_rules[] = {
#define WATCH(...) {__VA_ARGS__},
#include "libcore/jdk17/preload_rules.def"
};

static const Rule trial_rules[] = {
#define TRIAL_WATCH(class, method, deed) {class, method, NULL, IS_REFUSED, deed},
#include "libcore/jdk17/preload_rules.def"
};

static const Rule trial_classes[] = {
#define TRIAL_CLASS(class, deed) {"L" class ";", NULL, NULL, IS_REFUSED, deed},
#include "libcore/jdk17/preload_rules.def"
};

static const char *const fixed_property_prefixes[] = {
#define FIXED_PROPERTY(prefix) prefix,
#include "libcore/jdk17/preload_rules.def"
};

/* A watched method is made a direct native for the time being. */
typedef struct {
    Method *method;
    Method real;
    const Rule *rule;
} Watch;

enum { WATCHED_DESCRIPTORS = 64 };

static struct {
    Arena arena;
    const char *jdk_files, *inputs;
    const Texts *reset;
    VECTOR(Watch) watches;
    VECTOR(const Class *) initializing;
    Texts allocators;                                   /* who made each block of native memory that is not yet freed */
    const char *descriptor_owners[WATCHED_DESCRIPTORS]; /* NULL if closed, and "" if open from the start */
    Texts faults;
    TrialFault *on_trial_fault; /* NULL outside a trial */
    const char *real_jdk_files;
} audit;

static const char *internal_name(const Class *class) {
    return arena_copy_text(&audit.arena, class->descriptor + 1, strlen(class->descriptor) - 2);
}

static const Class *initializing_class(void) {
    return audit.initializing.count ? audit.initializing.items[audit.initializing.count - 1] : NULL;
}

static const char *culprit(void) {
    if (initializing_class()) return class_name(&audit.arena, initializing_class());
    return audit.on_trial_fault ? LOADING_FAULT : "the boot or the warm-up";
}

static void add_fault(const char *who, const char *deed) {
    if (audit.on_trial_fault) audit.on_trial_fault(who, deed);
    const char *fault = arena_format(&audit.arena, "%s %s", who, deed);
    VECTOR_FOR_EACH (earlier, &audit.faults) {
        if (text_equals(*earlier, fault)) return;
    }
    VECTOR_PUSH_IN(&audit.arena, &audit.faults, fault);
}

#define FAULT(...) add_fault(culprit(), arena_format(&audit.arena, __VA_ARGS__))

/* Of the method in the top frame, passing over those that only fetch a property for someone else. */
static const char *caller_name(Thread *self) {
    static const char *const carriers[] = {"getProperty",           "getBoolean",   "getInteger",       "getLong",
                                           "privilegedGetProperty", "doPrivileged", "executePrivileged"};
    StackWalk walk = stack_walk_start(self);
    for (stack_walk_next(&walk); stack_walk_next(&walk);) {
        const Class *class = walk.method->class;
        bool is_carrier = text_after(class->descriptor, "Lsun/security/action/");
        for (size_t i = 0; i < COUNT_OF(carriers); i++) is_carrier |= text_equals(walk.method->name, carriers[i]);
        if (!is_carrier || class == known_class(CLASS_STATIC_PROPERTY)) return internal_name(class);
    }
    return "the VM";
}

static bool is_fixed(const char *property) {
    for (size_t i = 0; i < COUNT_OF(fixed_property_prefixes); i++) {
        if (text_after(property, fixed_property_prefixes[i])) return true;
    }
    return false;
}

static void note_read(const char *property, const char *reader) {
    struct ImageRecord *record = VM->image;
    ReadVerdict verdict = repairs_judge_read(property, reader);
    if (verdict == READ_IS_REFUSED) FAULT("keeps the property %s (read by %s)", property, reader);
    if (verdict == READ_CONSUMES && audit.on_trial_fault && !is_fixed(property))
        FAULT("reads the property %s, which an app may set", property);
    if (verdict != READ_CONSUMES || image_consumed_property(record, property)) return;
    hash_table_add(&record->consumed_properties, &record->arena, hash_text(property),
                   arena_copy_text(&record->arena, property, strlen(property)));
}

/* The JDK's `lib` also has settings, such as its certificates, and links to those in /etc. */
static bool is_fixed_file(const char *path) {
    AUTO_FREE char *resolved = realpath(path, NULL);
    const char *name = resolved ? text_after(resolved, audit.real_jdk_files) : NULL;
    return name && !text_after(name, "security/") && !text_ends_with(name, ".properties");
}

static void note_file(const char *path) {
    bool is_allowed = audit.on_trial_fault ? is_fixed_file(path)
                                           : text_after(path, audit.jdk_files) || text_after(path, audit.inputs);
    if (!is_allowed) FAULT("reads the file %s", path);
}

static void note_restricted_call(Thread *self, const Rule *rule) {
    const char *caller = caller_name(self);
    if (strstr(rule->detail, arena_format(&audit.arena, " %s ", caller))) return;
    FAULT("calls %s.%s (from %s)", rule->class, rule->method, caller);
}

static const char *text_argument(const uint32_t *arguments, size_t word) {
    return arguments[word] ? string_to_utf8(&audit.arena, argument_object(arguments, word)) : "";
}

static bool is_app_class_path(const Object *path) {
    return VM->app_loader &&
           path == object_get_object(loader_object(VM->app_loader), FIELD_APP_CLASS_LOADER_CLASS_PATH);
}

static void apply_rule(Thread *self, const Rule *rule, const uint32_t *arguments) {
    if (rule->effect == ALLOCATES) VECTOR_PUSH_IN(&audit.arena, &audit.allocators, culprit());
    if (rule->effect == FREES && audit.allocators.count) audit.allocators.count--;
    if (initializing_class() && preload_list_has(audit.reset, initializing_class()->descriptor)) return;
    switch (rule->effect) {
    case OPENS_FILE: note_file(text_argument(arguments, 1)); break;
    case LOOKS_AT_FILES:
        if (audit.on_trial_fault) FAULT("looks at the file system (from %s)", caller_name(self));
        break;
    case READS_SYSTEM_PROPERTY:
        if (argument_object(arguments, 0) == object_get_object(known_statics(CLASS_SYSTEM), FIELD_SYSTEM_PROPERTIES)) {
            note_read(text_argument(arguments, 1), caller_name(self));
        }
        break;
    case READS_NAMED_PROPERTY: note_read(text_argument(arguments, 0), caller_name(self)); break;
    case READS_PROPERTY: note_read(rule->detail, caller_name(self)); break;
    case READS_DEFAULT:
        if (initializing_class()) note_read(rule->detail, internal_name(initializing_class()));
        break;
    case SEARCHES_CLASS_PATH:
        if (is_app_class_path(argument_object(arguments, 0))) FAULT("searches the app's class path");
        break;
    case IS_RESTRICTED: note_restricted_call(self, rule); break;
    case IS_REFUSED: FAULT("%s", rule->detail); break;
    default: break;
    }
}

static void observe_jni_call(Thread *self, Method *method, void *function) {
    const char *class = internal_name(method->class);
    for (const Rule *rule = native_rules; rule < native_rules + COUNT_OF(native_rules); rule++) {
        if (!text_equals(rule->class, class) || (rule->method && !text_equals(rule->method, method->name))) continue;
        if (rule->effect == SETS_UP) native_libraries_remember_setup(method, function);
        apply_rule(self, rule, self->top_frame->registers);
        return;
    }
    FAULT("calls the native method %s.%s", class, method->name);
}

/* Watching methods */

NATIVE(run_watched) {
    Method *method = self->top_frame->method;
    const Watch *watch = audit.watches.items;
    while (watch->method != method) watch++;
    apply_rule(self, watch->rule, arguments);
    /* In place, since a stack trace that the image keeps must not name a copy. */
    Method watched = *method;
    *method = watch->real;
    Value result = native_call_replaced(self, method);
    *method = watched;
    return result;
}

/* No class has this name: the row only gives the function an index. */
NATIVE_METHODS(watcher_row) = {{"roe/Audit", "watch", NULL, run_watched}};

static void watch_methods(Class *class, const Rule *rule) {
    for (Method *method = class->methods; method < class->methods + class->method_count; method++) {
        if (!text_equals(method->name, rule->method) ||
            (rule->descriptor && !text_equals(method_descriptor(&audit.arena, method), rule->descriptor))) {
            continue;
        }
        VECTOR_PUSH_IN(&audit.arena, &audit.watches, (Watch){method, *method, rule});
        native_bind_method(method, watcher_row);
    }
}

static void watch_all(Thread *self, const Rule *rules, size_t rule_count) {
    for (const Rule *rule = rules; rule < rules + rule_count; rule++) {
        size_t count = audit.watches.count;
        Class *class =
            class_find_without_loader(self, VM->boot_loader, arena_format(&audit.arena, "L%s;", rule->class));
        if (class) watch_methods(class, rule);
        if (audit.watches.count == count) FAULT("cannot be watched: this JDK has no %s.%s", rule->class, rule->method);
    }
}

static void start_watching(Thread *self) {
    VM->image = vm_allocate_persistent(1, sizeof *VM->image);
    VM->image->arena.is_metadata = true;
    watch_all(self, watch_rules, COUNT_OF(watch_rules));
}

/* Descriptors that were not open at the last look are put down to `owner`. */
static void look_at_descriptors(const char *owner) {
    struct pollfd descriptors[WATCHED_DESCRIPTORS];
    for (int i = 0; i < WATCHED_DESCRIPTORS; i++) descriptors[i] = (struct pollfd){.fd = i};
    CHECK(poll(descriptors, WATCHED_DESCRIPTORS, 0) >= 0);
    for (int i = 0; i < WATCHED_DESCRIPTORS; i++) {
        const char **known = &audit.descriptor_owners[i];
        *known = descriptors[i].revents & POLLNVAL ? NULL : *known ? *known : owner;
    }
}

void preload_audit_judge_class(const char *descriptor) {
    const char *deed = preload_list_has(audit.reset, descriptor) ? "reads settings that differ between apps" : NULL;
    for (const Rule *rule = trial_classes; rule < trial_classes + COUNT_OF(trial_classes); rule++) {
        if (text_equals(descriptor, rule->class)) deed = rule->detail;
    }
    if (deed) add_fault(descriptor_to_class_name(&audit.arena, descriptor), deed);
}

static void observe_initializer(Thread *self, Class *class, bool has_ended) {
    if (!VM->image) start_watching(self);
    look_at_descriptors(culprit());
    if (!has_ended) {
        VECTOR_PUSH_IN(&audit.arena, &audit.initializing, class);
        if (audit.on_trial_fault) preload_audit_judge_class(class->descriptor);
        return;
    }
    /* Even if its caller catches that, the class would be broken for every app. */
    Error thrown;
    if (audit.on_trial_fault && exception_is_pending(self) && !exception_to_error(self, &thrown))
        FAULT("throws %s", thrown.message);
    audit.initializing.count--;
}

void preload_audit_begin(const char *java_home, const char *inputs, const Texts *reset) {
    audit.jdk_files = arena_format(&audit.arena, "%s/lib/", java_home);
    audit.inputs = inputs;
    audit.reset = reset;
    look_at_descriptors("");
    class_initialization_observer = observe_initializer;
    jni_call_observer = observe_jni_call;
}

void preload_audit_stop(void) {
    class_initialization_observer = NULL;
    jni_call_observer = NULL;
    VECTOR_FOR_EACH (watch, &audit.watches) *watch->method = watch->real;
}

void preload_audit_begin_trial(Thread *self, TrialFault *on_fault) {
    AUTO_FREE char *modules = realpath(arena_format(&audit.arena, "%smodules", audit.jdk_files), NULL);
    CHECK(modules);
    audit.real_jdk_files = arena_format(&audit.arena, "%s/", dirname(modules));
    memset(audit.descriptor_owners, 0, sizeof audit.descriptor_owners);
    look_at_descriptors("");
    audit.allocators.count = 0;
    audit.on_trial_fault = on_fault;
    watch_all(self, trial_rules, COUNT_OF(trial_rules));
}

void preload_audit_find_leftovers(void) {
    look_at_descriptors(culprit());
    for (int i = 0; i < WATCHED_DESCRIPTORS; i++) {
        const char *owner = audit.descriptor_owners[i];
        if (owner && *owner) add_fault(owner, "keeps a file open");
    }
    VECTOR_FOR_EACH (owner, &audit.allocators) add_fault(*owner, "keeps native memory");
}

bool preload_audit_end(Error *error) {
    preload_audit_stop();
    preload_audit_find_leftovers();
    VECTOR_FOR_EACH (fault, &audit.faults) report("cannot preload: %s", *fault);
    return audit.faults.count == 0 || error_set(error, "no repair would keep that from reaching every app");
}
