#include "libcore/preload/preload_list.h"

#include "base/byte_order_mark.h"
#include "base/file.h"
#include "dex/descriptor.h"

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
    texts_split(&lines, arena, byte_order_mark_skip(start), strchr(start, '\n') ? '\n' : '\r');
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

bool preload_list_has(const Texts *patterns, const char *descriptor) {
    VECTOR_FOR_EACH (pattern, patterns) {
        if (strncmp(descriptor, *pattern, strlen(*pattern)) == 0) return true;
    }
    return false;
}
