#include "libcore/preload/preload_list.h"

#include "base/file.h"
#include "dex/descriptor.h"
#include "runtime/class_loading.h"
#include "runtime/exception.h"
#include "runtime/loader.h"
#include "runtime/module.h"

#define REPLACE_WORD "[replace]"

static const struct {
    const char *heading;
    size_t offset_bytes;
} sections[] = {
    {"[initialize]", offsetof(PreloadList, initialized)},
    {"[load]", offsetof(PreloadList, loaded)},
    {"[reset]", offsetof(PreloadList, reset)},
};

static Texts *section_of(const PreloadList *list, size_t index) {
    return (Texts *)((char *)list + sections[index].offset_bytes);
}

/* Text */

static bool take_heading(PreloadList *list, const char *word, Texts **section, Error *error) {
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        if (!text_equals(word, sections[i].heading)) continue;
        *section = section_of(list, i);
        return true;
    }
    list->replaces_built_in = true;
    return text_equals(word, REPLACE_WORD) ||
           error_set(error, "expected [initialize], [load] or " REPLACE_WORD ", not %s", word);
}

static bool take_name(PreloadList *list, const char *word, Texts *section, Arena *arena, Error *error) {
    char *descriptor = descriptor_from_class_name(arena, word), *star = strchr(descriptor, '*');
    if (!descriptor_is_field_type(descriptor) || (star && !text_equals(star, "*;")))
        return error_set(error, "%s is not the name of a class", word);
    if (star) *star = 0;
    /* Android's lists have array classes, which need only their elements. */
    const char *element = descriptor + strspn(descriptor, "[");
    if (*element == 'L') VECTOR_PUSH_IN(arena, element == descriptor ? section : &list->loaded, element);
    return true;
}

bool preload_list_parse(Buffer *text, const char *name, Arena *arena, PreloadList *list, Error *error) {
    const char *start = buffer_text(text);
    if (strlen(start) != text->count) return error_set(error, "%s is not text in UTF-8", name);
    Texts lines = {0}, *section = &list->initialized;
    texts_split(&lines, arena, text_after(start, "\xef\xbb\xbf") ?: start, strchr(start, '\n') ? '\n' : '\r');
    for (size_t i = 0; i < lines.count; i++) {
        char *line = arena_copy_text(arena, lines.items[i], strcspn(lines.items[i], "#"));
        for (const char *word; (word = strtok_r(line, " \t\r", &line));) {
            bool is_taken = *word == '[' && text_ends_with(word, "]") ? take_heading(list, word, &section, error)
                                                                      : take_name(list, word, section, arena, error);
            if (!is_taken) return error_prefix(error, "%s:%zu", name, i + 1);
        }
    }
    return true;
}

bool preload_list_read(const char *path, Arena *arena, PreloadList *list, Error *error) {
    SCOPED_BUFFER(text);
    return file_read(path, &text, error) && preload_list_parse(&text, path, arena, list, error);
}

const char *preload_list_name(Arena *arena, const char *pattern) {
    return descriptor_to_class_name(arena,
                                    text_ends_with(pattern, ";") ? pattern : arena_format(arena, "%s*;", pattern));
}

void preload_list_format(const PreloadList *list, Buffer *text) {
    SCOPED_ARENA(arena);
    if (list->replaces_built_in) buffer_append_text(text, REPLACE_WORD "\n");
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        const Texts *section = section_of(list, i);
        if (section->count) buffer_format(text, "%s\n", sections[i].heading);
        VECTOR_FOR_EACH (pattern, section) buffer_format(text, "%s\n", preload_list_name(&arena, *pattern));
    }
}

/* Classes */

bool preload_list_has(const Texts *patterns, const char *descriptor) {
    VECTOR_FOR_EACH (pattern, patterns) {
        if (strncmp(descriptor, *pattern, strlen(*pattern)) == 0) return true;
    }
    return false;
}

bool preload_is_of_jdk(const char *descriptor) {
    const Module *module = jdk_module_of_class(VM->app_loader, descriptor);
    OdexClass found;
    return module && odex_find_class(&VM->boot_odex, descriptor, &found) &&
           text_equals(odex_origin(&VM->boot_odex, found.dex_number), module->name);
}

static void find_classes(const Texts *patterns, Texts *descriptors, Arena *arena) {
    for (uint32_t number = 0; number < VM->boot_odex.dex_count; number++) {
        OdexDex dex;
        odex_dex(&VM->boot_odex, number, &dex);
        for (uint32_t i = 0; i < dex.file.class_def_count; i++) {
            const char *descriptor = dex_class_descriptor(&dex.file, &dex.file.class_defs[i]);
            if (preload_list_has(patterns, descriptor) && preload_is_of_jdk(descriptor))
                VECTOR_PUSH_IN(arena, descriptors, descriptor);
        }
    }
}

void preload_list_expand(const char *pattern, Texts *descriptors, Arena *arena) {
    if (!text_ends_with(pattern, ";")) {
        find_classes(&(Texts){.items = &pattern, .count = 1}, descriptors, arena);
        return;
    }
    if (preload_is_of_jdk(pattern)) VECTOR_PUSH_IN(arena, descriptors, pattern);
}

/* The application loader finds the classes of every module. */
bool preload_class(Thread *self, const char *descriptor, bool initializes) {
    Class *class = class_find_without_loader(self, VM->app_loader, descriptor);
    if (!class) return !exception_is_pending(self);
    return initializes ? class_initialize(self, class) : class_link(self, class);
}

bool preload_list_load(Thread *self, const Texts *patterns, bool initializes) {
    SCOPED_ARENA(arena);
    Texts descriptors = {0};
    find_classes(patterns, &descriptors, &arena);
    VECTOR_FOR_EACH (descriptor, &descriptors) {
        if (!preload_class(self, *descriptor, initializes)) return false;
    }
    return true;
}
