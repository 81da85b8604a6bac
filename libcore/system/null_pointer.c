/* NullPointerException's message. It needs the class file, which only a class that was translated in this process still
 * has. That of any other is read again, from the JDK or from its jar. */
#include "classfile/jimage.h"
#include "classfile/null_message.h"
#include "dex/attributes.h"
#include "dex/descriptor.h"
#include "libcore/class_path/class_place.h"
#include "libcore/native_libraries.h"
#include "libcore/system/process.h"
#include "runtime/backtrace.h"
#include "runtime/dex_unit.h"
#include "runtime/natives.h"
#include "runtime/string.h"

#include <pthread.h>

typedef struct {
    BacktraceEntry site;
    char text[];
} Message;

/* Some programs log the same exception without end. Classes that can be unloaded are left out. */
static HashTable known_messages;
static Arena known_arena;
static pthread_mutex_t known_lock = PTHREAD_MUTEX_INITIALIZER;

static bool is_for_site(const void *message, const void *site) {
    return memcmp(&((const Message *)message)->site, site, sizeof(BacktraceEntry)) == 0;
}

/* Adds `text` unless it is NULL. Returns what is known. */
static const char *look_up(BacktraceEntry site, const char *text) {
    uint32_t hash = hash_bytes(&site, sizeof site);
    pthread_mutex_lock(&known_lock);
    Message *message = hash_table_find(&known_messages, hash, is_for_site, &site);
    if (!message && text) {
        message = arena_allocate(&known_arena, 1, sizeof *message + strlen(text) + 1);
        message->site = site;
        memcpy(message->text, text, strlen(text) + 1);
        hash_table_add(&known_messages, &known_arena, hash, message);
    }
    pthread_mutex_unlock(&known_lock);
    return message ? message->text : NULL;
}

static Bytes read_from_jdk(const Class *class) {
    SCOPED_ARENA(arena);
    const char *path = arena_format(&arena, "/%s/%s.class", class->unit->origin,
                                    descriptor_to_internal_name(&arena, class->descriptor));
    Jimage image;
    JimageResource resource;
    Error ignored;
    bool is_found =
        jimage_open(native_libraries_jdk_modules(), &image, &ignored) && jimage_find(&image, path, &resource);
    return is_found ? resource.contents : (Bytes){0};
}

/* Empty if there is none. */
static Bytes find_class_file(const Class *class, Buffer *storage) {
    if (class->unit->class_file.size || !class->unit->origin) return class->unit->class_file;
    if (class->is_from_jdk) return read_from_jdk(class);
    if (!dex_class_notes(class_dex(class), class->definition).major_version) return (Bytes){0};
    CLEANUP(class_place_close) ClassPlace place = {.path = class->unit->origin, .is_multi_release = true};
    return class_place_read(&place, class->descriptor, storage) ? buffer_bytes(storage) : (Bytes){0};
}

NATIVE(get_extended_message) {
    BacktraceEntry top;
    if (process_options()->omit_code_details || !backtrace_find_thrower(argument_object(arguments, 0), &top)) {
        return NO_VALUE;
    }
    const Method *method = metadata_at(top.method);
    NullSite site = {&method->unit->dex, method->method_index, method_code(method), top.pc_units};
    if (!site.code || !null_site_has_message(&site)) return NO_VALUE;
    const char *text = look_up(top, NULL);
    SCOPED_BUFFER(message);
    if (!text) {
        SCOPED_BUFFER(storage);
        thread_leave_vm(self); /* the exception keeps the class loaded */
        null_site_describe(&site, find_class_file(method->class, &storage), &message);
        thread_enter_vm(self);
        text = buffer_text(&message);
        if (!method->class->layout.is_unloadable) look_up(top, text);
    }
    return value_object(string_from_utf8(self, text));
}

NATIVE_METHODS(null_pointer_natives) = {
    {"java/lang/NullPointerException", "getExtendedNPEMessage", NULL, get_extended_message},
};
