#include "libcore/preload_list.h"

#include "base/file.h"
#include "dex/descriptor.h"
#include "runtime/class_loading.h"
#include "runtime/exception.h"

static const char *pattern_of(Arena *arena, const char *name) {
    char *descriptor = descriptor_from_class_name(arena, name);
    descriptor[strcspn(descriptor, "*")] = 0;
    return descriptor;
}

bool preload_list_read(const char *path, Arena *arena, PreloadList *list, Error *error) {
    SCOPED_BUFFER(contents);
    if (!file_read(path, &contents, error)) return false;
    Texts lines = {0}, *section = NULL;
    texts_split(&lines, arena, buffer_text(&contents), '\n');
    for (size_t i = 0; i < lines.count; i++) {
        char *line = arena_copy_text(arena, lines.items[i], strcspn(lines.items[i], "#"));
        for (const char *word; (word = strtok_r(line, " \t\r", &line));) {
            if (text_equals(word, "[initialize]")) {
                section = &list->initialized;
            } else if (text_equals(word, "[load]")) {
                section = &list->loaded;
            } else if (text_equals(word, "[reset]")) {
                section = &list->reset;
            } else if (!section || word[0] == '[') {
                return error_set(error, "%s:%zu: expected [initialize], [load] or [reset], not %s", path, i + 1, word);
            } else {
                VECTOR_PUSH_IN(arena, section, pattern_of(arena, word));
            }
        }
    }
    return true;
}

bool preload_list_has(const Texts *patterns, const char *descriptor) {
    VECTOR_FOR_EACH (pattern, patterns) {
        if (strncmp(descriptor, *pattern, strlen(*pattern)) == 0) return true;
    }
    return false;
}

/* The application loader finds the classes of every module. */
static bool load(Thread *self, const char *descriptor, bool initializes) {
    Class *class = class_find_without_loader(self, VM->app_loader, descriptor);
    if (!class) return !exception_is_pending(self);
    return initializes ? class_initialize(self, class) : class_link(self, class);
}

bool preload_list_load(Thread *self, const Texts *patterns, bool initializes) {
    for (uint32_t number = 0; number < VM->boot_odex.dex_count; number++) {
        OdexDex dex;
        odex_dex(&VM->boot_odex, number, &dex);
        for (uint32_t i = 0; i < dex.file.class_def_count; i++) {
            const char *descriptor = dex_class_descriptor(&dex.file, &dex.file.class_defs[i]);
            if (preload_list_has(patterns, descriptor) && !load(self, descriptor, initializes)) return false;
        }
    }
    return true;
}
