#include "classfile/manifest.h"

#include "base/buffer.h"

#include <ctype.h>
#include <strings.h>

enum { LINE_LIMIT_BYTES = 512, NAME_LIMIT_BYTES = 70 };

/* A last line with no line end does not count, as in the class library. */
static bool next_line(Reader *reader, Bytes *line) {
    const uint8_t *start = reader->bytes + reader->position;
    for (size_t length = 0; reader_remaining(reader); length++) {
        uint8_t byte = reader_u8(reader);
        if (byte != '\r' && byte != '\n') continue;
        if (byte == '\r' && reader_remaining(reader) && reader->bytes[reader->position] == '\n') reader_u8(reader);
        *line = (Bytes){start, length};
        return true;
    }
    return false;
}

static char *decode_percent_escapes(Arena *arena, const char *text) {
    char *decoded = ARENA_ARRAY(arena, char, strlen(text) + 1);
    for (char *out = decoded; *text; out++) {
        if (*text != '%') {
            *out = *text++;
            continue;
        }
        if (!isxdigit((unsigned char)text[1]) || !isxdigit((unsigned char)text[2])) return NULL;
        *out = (char)strtol((char[]){text[1], text[2], '\0'}, NULL, 16);
        if (!*out) return NULL;
        text += 3;
    }
    return decoded;
}

static void add_class_path(Manifest *manifest, char *value, Arena *arena) {
    manifest->class_path.count = 0;
    if (strlen(value) > MANIFEST_CLASS_PATH_LIMIT_BYTES) {
        manifest->is_irregular = true;
        return;
    }
    for (char *rest = NULL, *url = strtok_r(value, " \t\f", &rest); url; url = strtok_r(NULL, " \t\f", &rest)) {
        if (strncasecmp(url, "file:", strlen("file:")) == 0) url += strlen("file:");
        if (text_after(url, "///")) url += strlen("//");
        bool is_plain = *url && !strpbrk(url, "#?") && url[strcspn(url, ":/")] != ':' && !text_after(url, "//");
        const char *path = is_plain ? decode_percent_escapes(arena, url) : NULL;
        if (path) {
            VECTOR_PUSH_IN(arena, &manifest->class_path, path);
        } else {
            manifest->is_irregular = true;
        }
    }
}

static bool starts_with_any(const char *name, const char *const *prefixes) {
    for (; *prefixes; prefixes++) {
        if (strncasecmp(name, *prefixes, strlen(*prefixes)) == 0) return true;
    }
    return false;
}

static void take_attribute(Manifest *manifest, char *attribute, bool is_main, Arena *arena) {
    size_t name_length = strspn(attribute, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_");
    if (!name_length || name_length > NAME_LIMIT_BYTES || !text_after(attribute + name_length, ": ")) {
        manifest->is_irregular = true;
        return;
    }
    char *value = attribute + name_length + strlen(": ");
    manifest->describes_packages |=
        starts_with_any(attribute, (const char *[]){"Specification-", "Implementation-", "Sealed:", NULL});
    if (!is_main) return;
    manifest->instructs_launcher |=
        starts_with_any(attribute, (const char *[]){"Add-Opens:", "Add-Exports:", "Launcher-Agent-Class:", NULL});
    attribute[name_length] = '\0';
    if (strcasecmp(attribute, "Main-Class") == 0) manifest->main_class = arena_copy_text(arena, value, strlen(value));
    if (strcasecmp(attribute, "Multi-Release") == 0) manifest->is_multi_release = strcasecmp(value, "true") == 0;
    if (strcasecmp(attribute, "Class-Path") == 0) add_class_path(manifest, value, arena);
}

Manifest manifest_parse(Bytes text, Arena *arena) {
    Manifest manifest = {0};
    Reader reader = reader_over(text);
    SCOPED_BUFFER(attribute);
    bool is_main = true, starts_section = false;
    for (Bytes line; next_line(&reader, &line);) {
        manifest.is_irregular |= memchr(line.bytes, '\0', line.size) != NULL;
        manifest.is_irregular |= line.size >= LINE_LIMIT_BYTES - 1;
        if (line.size && line.bytes[0] == ' ' && attribute.count) {
            buffer_append(&attribute, line.bytes + 1, line.size - 1);
            continue;
        }
        if (attribute.count) take_attribute(&manifest, buffer_text(&attribute), is_main, arena);
        attribute.count = 0;
        buffer_append(&attribute, line.bytes, line.size);
        if (line.size && starts_section)
            manifest.is_irregular |= strncasecmp(buffer_text(&attribute), "Name: ", strlen("Name: ")) != 0;
        starts_section = line.size == 0;
        is_main &= !starts_section;
    }
    if (attribute.count) take_attribute(&manifest, buffer_text(&attribute), is_main, arena);
    return manifest;
}
