#include "init/properties.h"

#include "base/file.h"
#include "base/memory.h"
#include "init/actions.h"
#include "init/services.h"
#include "init/sockets.h"
#include "init/values.h"

#include <errno.h>
#include <libgen.h>
#include <unistd.h>

enum { VALUE_LIMIT_BYTES = 4096, PROPERTY_LIMIT = 65536 };

/* The saved file is this, and then each name and value, all with their terminators. */
static const char saved_header[] = "roe properties 1";

static Property *find(const Init *init, const char *name) {
    VECTOR_FOR_EACH (property, &init->properties) {
        if (text_equals(property->name, name)) return property;
    }
    return NULL;
}

const char *property_get(const Init *init, const char *name) {
    const Property *property = find(init, name);
    return property ? property->value : "";
}

void property_store(Init *init, const char *name, const char *value) {
    char *copy = memory_format("%s", value);
    Property *property = find(init, name);
    if (property) {
        free(property->value);
        property->value = copy;
    } else {
        VECTOR_PUSH(&init->properties, (Property){memory_format("%s", name), copy});
    }
    init->has_changed = true;
    actions_note_property(init, name, copy);
}

static void append_text(Buffer *buffer, const char *text) {
    buffer_append(buffer, text, strlen(text) + 1);
}

/* Saves before the property changes, so that a failure leaves memory and disk agreeing. */
static bool save_with(const Init *init, const char *name, const char *value, Error *error) {
    SCOPED_BUFFER(contents);
    append_text(&contents, saved_header);
    VECTOR_FOR_EACH (property, &init->properties) {
        if (!text_after(property->name, "persist.") || text_equals(property->name, name)) continue;
        append_text(&contents, property->name);
        append_text(&contents, property->value);
    }
    append_text(&contents, name);
    append_text(&contents, value);
    AUTO_FREE char *folder = memory_format("%s", init->saved_properties_path);
    return folder_make_with_parents(dirname(folder), error) &&
           file_replace(init->saved_properties_path, buffer_bytes(&contents), error);
}

bool properties_load_saved(Init *init, Error *error) {
    const char *path = init->saved_properties_path;
    if (access(path, F_OK) != 0 && errno == ENOENT) return true;
    SCOPED_BUFFER(contents);
    if (!file_read(path, &contents, error)) return false;
    const char *at = buffer_text(&contents), *end = at + contents.count;
    if (!text_equals(at, saved_header))
        return error_set(error, "%s is not a file of properties that this release can read", path);
    for (at += sizeof saved_header; at < end;) {
        const char *value = at + strlen(at) + 1;
        if (value >= end) return error_set(error, "%s is cut short", path);
        property_store(init, at, value);
        at = value + strlen(value) + 1;
    }
    return true;
}

bool property_set(Init *init, const char *name, const char *value, Error *error) {
    if (!value_name(name, "property", error)) return false;
    const char *verb = text_after(name, "ctl.");
    if (verb) return services_control(init, verb, value, error);
    if (text_after(name, "init.svc.")) return error_set(error, "%s shows a service's state, and cannot be set", name);
    if (text_after(name, "ro.") && find(init, name)) return error_set(error, "%s is read-only, and already set", name);
    if (strlen(name) + strlen(value) > VALUE_LIMIT_BYTES) {
        return error_set(error, "a property's name and value may have %d bytes together", VALUE_LIMIT_BYTES);
    }
    if (init->properties.count >= PROPERTY_LIMIT && !find(init, name)) {
        return error_set(error, "there may be at most %d properties", PROPERTY_LIMIT);
    }
    if (text_after(name, "persist.") && !save_with(init, name, value, error)) return false;
    property_store(init, name, value);
    return true;
}

/* `reference` is what stood between the braces. */
static const char *look_up(const Init *init, char *reference, Error *error) {
    char *fallback = strstr(reference, ":-");
    if (fallback) *fallback = '\0';
    if (!value_name(reference, "property", error)) return NULL;
    const char *value = init ? property_get(init, reference) : reference;
    if (*value || fallback) return *value ? value : fallback + strlen(":-");
    error_set(error, "property %s is empty, and ${%s} gives no default", reference, reference);
    return NULL;
}

const char *properties_expand(const Init *init, const char *text, Arena *arena, Error *error) {
    SCOPED_BUFFER(expanded);
    for (const char *dollar; (dollar = strchr(text, '$'));) {
        buffer_append(&expanded, text, (size_t)(dollar - text));
        if (dollar[1] == '$') {
            buffer_append_u8(&expanded, '$');
            text = dollar + 2;
            continue;
        }
        const char *closing = dollar[1] == '{' ? strchr(dollar, '}') : NULL;
        if (!closing) {
            error_set(error, "'%.40s': write ${name} for a property, or $$ for a dollar sign", dollar);
            return NULL;
        }
        const char *value = look_up(init, arena_copy_text(arena, dollar + 2, (size_t)(closing - dollar) - 2), error);
        if (!value) return NULL;
        buffer_append_text(&expanded, value);
        text = closing + 1;
    }
    return arena_format(arena, "%s%s", buffer_text(&expanded), text);
}

bool properties_expand_all(const Init *init, const Texts *words, Arena *arena, Texts *expanded, Error *error) {
    *expanded = (Texts){0};
    VECTOR_FOR_EACH (word, words) {
        const char *text = properties_expand(init, *word, arena, error);
        if (!text) return false;
        VECTOR_PUSH_IN(arena, expanded, text);
    }
    return true;
}
