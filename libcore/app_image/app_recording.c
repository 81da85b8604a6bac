#include "libcore/app_image/app_recording.h"

#include "cache/app_image_file.h"
#include "cache/app_profile.h"
#include "cache/store_images.h"
#include "dex/instruction.h"
#include "libcore/app_image/app_image.h"
#include "libcore/class_path/class_path_jars.h"
#include "libcore/class_path/class_path_packages.h"
#include "libcore/system/process.h"
#include "runtime/class.h"
#include "runtime/dex_unit.h"
#include "runtime/link_log.h"
#include "runtime/loader.h"
#include "runtime/profile/record.h"
#include "runtime/profile_file.h"
#include "runtime/string.h"

#include <pthread.h>

/* Mapping an image costs as much as loading about this many classes. The bar doubles with each generation, since some
 * of what a run finds may never fit in an image. */
enum { WORTHWHILE_CLASS_COUNT = 8, STRINGS_PER_CLASS = 16, METHOD_WEIGHT = 4, FULL_PROFILE_GENERATIONS = 4 };

static pthread_mutex_t sending = PTHREAD_MUTEX_INITIALIZER;
static Bytes app_odex;
static size_t needed_novelty, sent_novelty;
static bool wants_everything;
/* These are under the runtime lock. */
static Arena arena;
static Texts contested;
static VECTOR(uint32_t) early_strings; /* the hashes of those that fitting the VM to the launch has interned */
static bool is_image_unfit;            /* it has one of those classes or strings */

/* A server may be killed, and other launches need not wait for its end. */
static void send_while_running(void) {
    app_recording_send(false);
}

static void note_early_string(uint32_t hash) {
    VECTOR_PUSH_IN(&arena, &early_strings, hash);
}

void app_recording_start(const Odex *odex, uint32_t generation) {
    if (!process_request()->take_profile || generation >= GENERATION_LIMIT) return;
    if (odex) app_odex = odex->bytes;
    needed_novelty = (size_t)WORTHWHILE_CLASS_COUNT << generation;
    interned_strings_visit_hashes(note_early_string);
    link_log.is_on = true;
    profile_start_recording();
    wants_everything = process_request()->wants_full_profile && generation < FULL_PROFILE_GENERATIONS;
    if (wants_everything) profile_note_real_work();
    profile_on_idle = send_while_running;
}

void app_recording_stop(void) {
    link_log.is_on = false;
}

void app_recording_ask_for_image(void) {
    is_image_unfit = true;
}

void app_recording_note_contested(const char *descriptor) {
    if (!link_log.is_on) return;
    bool is_in_image = app_image_find_class(descriptor);
    RUNTIME_LOCK_SCOPE();
    is_image_unfit |= is_in_image;
    VECTOR_FOR_EACH (earlier, &contested) {
        if (text_equals(*earlier, descriptor)) return;
    }
    VECTOR_PUSH_IN(&arena, &contested, arena_format(&arena, "%s", descriptor));
}

static size_t offset_in(Bytes odex, const DexUnit *unit) {
    return (uintptr_t)unit->dex.bytes - (uintptr_t)odex.bytes;
}

static bool is_in(Bytes odex, const DexUnit *unit) {
    return offset_in(odex, unit) < odex.size;
}

static bool could_be_in_image(const LinkEvent *event) {
    const DexUnit *unit = event->kind == LINKED_CLASS    ? class_element(event->class)->unit
                          : event->kind == LINKED_STRING ? event->unit
                                                         : event->caller->unit;
    return !unit || is_in(VM->boot_odex.bytes, unit) || is_in(app_odex, unit) || class_path_jars_include(unit->origin);
}

static size_t measure_novelty(void) {
    size_t weight = 0;
    RUNTIME_LOCK_SCOPE();
    VECTOR_FOR_EACH (event, &link_log.events) {
        if (could_be_in_image(event)) weight += event->kind == LINKED_STRING ? 1 : STRINGS_PER_CLASS;
    }
    bool is_anything_new = wants_everything && (weight || profile_count_uncompiled());
    /* Such a failure would come back in every launch. It is too cheap to be worth an app's first image, though. */
    const AppImage *image = app_image_in_use();
    bool needs_mending = (image ? image->compiled_count : wants_everything) && profile_has_lesson(weight > 0);
    return weight / STRINGS_PER_CLASS + (is_image_unfit || is_anything_new || needs_mending ? needed_novelty : 0);
}

/* The literal is then the very string that the app made, which one from an image could not be. */
static void write_if_contested(Buffer *output, const char *literal) {
    uint32_t hash = interned_strings_hash(literal);
    if (link_log_has_interned(hash)) app_profile_write_entry(output, ENTRY_CONTESTED_STRING, &hash, 1, NULL);
}

static void write_string(Buffer *output, const DexUnit *unit, uint32_t index) {
    bool is_app = is_in(app_odex, unit);
    if (link_log.interned.count) write_if_contested(output, dex_string(&unit->dex, index));
    if (is_app || is_in(VM->boot_odex.bytes, unit)) {
        uint32_t numbers[] = {(uint32_t)offset_in(is_app ? app_odex : VM->boot_odex.bytes, unit), index};
        app_profile_write_entry(output, is_app ? ENTRY_APP_STRING : ENTRY_JDK_STRING, numbers, COUNT_OF(numbers), NULL);
        return;
    }
    SCOPED_BUFFER(body);
    const char *texts[] = {dex_string(&unit->dex, index), dex_class_descriptor(&unit->dex, unit->dex.class_defs)};
    for (size_t i = 0; i < COUNT_OF(texts); i++) buffer_append(&body, texts[i], strlen(texts[i]) + 1);
    app_profile_write_bytes(output, ENTRY_APP_LITERAL, buffer_bytes(&body));
}

/* By its place, which is the same whether the class was translated alone or for an odex. */
static void write_call_site(Buffer *output, const Method *caller, uint32_t index) {
    const DexCode *code = method_code(caller);
    for (uint32_t pc = 0; code && pc < code->insns_size; pc += instruction_size_units(code->insns + pc)) {
        if (opcode_info[code->insns[pc] & UINT8_MAX].pool != DEX_CALL_SITES || code->insns[pc + 1] != index) continue;
        uint32_t numbers[] = {pc, (uint32_t)(caller - caller->class->methods)};
        app_profile_write_entry(output, ENTRY_CALL_SITE, numbers, COUNT_OF(numbers), caller->class->descriptor);
        return;
    }
}

static void write_event(Buffer *output, const LinkEvent *event) {
    switch (event->kind) {
    case LINKED_CLASS: app_profile_write_entry(output, ENTRY_CLASS, NULL, 0, event->class->descriptor); break;
    case LINKED_STRING: write_string(output, event->unit, event->index); break;
    case LINKED_CALL_SITE: write_call_site(output, event->caller, event->index); break;
    }
}

static void write_links(Buffer *output) {
    RUNTIME_LOCK_SCOPE();
    VECTOR_FOR_EACH (name, packages_watched()) app_profile_write_entry(output, ENTRY_WATCHED_PACKAGE, NULL, 0, *name);
    VECTOR_FOR_EACH (name, &contested) app_profile_write_entry(output, ENTRY_CONTESTED_CLASS, NULL, 0, *name);
    VECTOR_FOR_EACH (hash, &early_strings) app_profile_write_entry(output, ENTRY_CONTESTED_STRING, hash, 1, NULL);
    VECTOR_FOR_EACH (event, &link_log.events) {
        if (could_be_in_image(event)) write_event(output, event);
    }
}

void app_recording_send(bool is_exiting) {
    if (!link_log.is_on) return;
    pthread_mutex_lock(&sending);
    size_t novelty = measure_novelty() + (size_t)METHOD_WEIGHT * profile_novelty();
    if (novelty >= needed_novelty + (is_exiting ? sent_novelty : 2 * sent_novelty)) {
        sent_novelty = novelty;
        SCOPED_BUFFER(profile);
        SCOPED_BUFFER(methods);
        write_links(&profile);
        profile_write(&methods);
        app_profile_write_bytes(&profile, ENTRY_METHODS, buffer_bytes(&methods));
        process_request()->take_profile((Bytes){profile.items, MIN(profile.count, PROFILE_LIMIT_BYTES)}, is_exiting);
    }
    pthread_mutex_unlock(&sending);
}
