#include "zygote/installed/record.h"

#include "base/file.h"
#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <jansson.h>

bool installed_name_is_valid(const char *name) {
    size_t length = strnlen(name, INSTALLED_NAME_LIMIT_BYTES + 1);
    if (length == 0 || length > INSTALLED_NAME_LIMIT_BYTES || strchr(".-+", *name)) return false;
    bool is_ascii = true;
    for (const uint8_t *at = (const uint8_t *)name; *at; at++) {
        bool is_letter = (*at | ' ') >= 'a' && (*at | ' ') <= 'z', is_digit = *at >= '0' && *at <= '9';
        if (*at < 0x80 && !is_letter && !is_digit && !strchr("._-+", *at)) return false;
        if (*at == 0xc2 && at[1] <= 0xa0) return false; /* the second set of controls, and the no-break space */
        is_ascii &= *at < 0x80;
    }
    if (is_ascii) return true;
    json_auto_t *as_text = json_string(name);
    return as_text != NULL;
}

InstalledApp installed_app_at(const char *store, const char *name, Arena *arena) {
    const char *folder = arena_format(arena, "%s/%s", store, name);
    return (InstalledApp){.name = folder + strlen(store) + 1,
                          .folder = folder,
                          .data_folder = arena_format(arena, "%s/data", folder),
                          .cache_folder = arena_format(arena, "%s/cache", folder)};
}

static void copy_text(const char **text, Arena *arena) {
    if (*text) *text = arena_copy_text(arena, *text, strlen(*text));
}

InstalledApp installed_app_copy(const InstalledApp *app, Arena *arena) {
    InstalledApp copy = *app;
    copy.launchers = (Launchers){0};
    const char **texts[] = {
        &copy.name, &copy.folder,     &copy.data_folder, &copy.cache_folder,    &copy.code,
        &copy.file, &copy.main_class, &copy.module,      &copy.preload.warm_up, &copy.preload.time_limit};
    for (size_t i = 0; i < COUNT_OF(texts); i++) copy_text(texts[i], arena);
    Texts *lists[] = {&copy.options, &copy.class_path, &copy.module_path, &copy.arguments};
    for (size_t i = 0; i < COUNT_OF(lists); i++) *lists[i] = texts_copy(lists[i], arena);
    return copy;
}

/* Reading. A member that is absent is empty, and one that is unknown is passed over. */

static bool read_text(const json_t *value, Arena *arena, const char **text) {
    if (json_is_string(value)) *text = arena_copy_text(arena, json_string_value(value), json_string_length(value));
    return !value || json_is_string(value);
}

static bool read_texts(const json_t *list, Arena *arena, Texts *texts) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        VECTOR_PUSH_IN(arena, texts, NULL);
        if (!read_text(json_array_get(list, i), arena, &texts->items[i])) return false;
    }
    return !list || json_is_array(list);
}

static bool read_id(const json_t *value, uint32_t *id) {
    *id = (uint32_t)json_integer_value(value);
    return !value || (json_is_integer(value) && *id == json_integer_value(value) && *id != UINT32_MAX);
}

static bool read_ids(const json_t *list, Arena *arena, Ids *ids) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        VECTOR_PUSH_IN(arena, ids, 0);
        if (!read_id(json_array_get(list, i), &ids->items[i])) return false;
    }
    return !list || json_is_array(list);
}

static bool read_flag(const json_t *value, bool *flag) {
    *flag = json_is_true(value);
    return !value || json_is_boolean(value);
}

static bool read_preload(const json_t *value, Arena *arena, PreloadOptions *preload) {
    preload->is_wanted = value != NULL;
    return (!value || json_is_object(value)) &&
           read_flag(json_object_get(value, "class_list"), &preload->has_class_list) &&
           read_text(json_object_get(value, "warm_up"), arena, &preload->warm_up) &&
           read_text(json_object_get(value, "time_limit"), arena, &preload->time_limit);
}

static bool read_members(const json_t *record, Arena *arena, InstalledApp *app) {
    const json_t *launchers = json_object_get(record, "launchers");
    return read_text(json_object_get(record, "code"), arena, &app->code) && app->code &&
           text_after(app->code, INSTALLED_CODE_PREFIX) && installed_name_is_valid(app->code) &&
           read_texts(json_object_get(record, "options"), arena, &app->options) &&
           read_texts(json_object_get(record, "class_path"), arena, &app->class_path) &&
           read_texts(json_object_get(record, "module_path"), arena, &app->module_path) &&
           read_text(json_object_get(record, "file"), arena, &app->file) &&
           read_text(json_object_get(record, "main_class"), arena, &app->main_class) &&
           read_text(json_object_get(record, "module"), arena, &app->module) &&
           !!app->file + !!app->main_class + !!app->module == 1 &&
           read_texts(json_object_get(record, "arguments"), arena, &app->arguments) &&
           read_flag(json_object_get(record, "persistent"), &app->is_persistent) &&
           read_preload(json_object_get(record, "preload"), arena, &app->preload) &&
           read_id(json_object_get(record, "uid"), &app->uid) &&
           read_flag(json_object_get(launchers, "everyone"), &app->launchers.is_everyone) &&
           read_ids(json_object_get(launchers, "users"), arena, &app->launchers.users) &&
           read_ids(json_object_get(launchers, "groups"), arena, &app->launchers.groups);
}

InstalledState installed_app_read(const char *store, const char *name, Arena *arena, InstalledApp *app, Error *error) {
    if (!installed_name_is_valid(name)) return INSTALLED_ABSENT;
    *app = installed_app_at(store, name, arena);
    const char *path = arena_format(arena, "%s/" INSTALLED_RECORD_FILE, app->folder);
    AUTO_CLOSE int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0 && (errno == ENOENT || errno == ENOTDIR)) return INSTALLED_ABSENT;
    SCOPED_BUFFER(text);
    if (file < 0 || !file_read_descriptor(file, &text)) {
        error_set_errno(error, "cannot read the record of %s, %s", name, path);
        return INSTALLED_DAMAGED;
    }
    json_auto_t *record = json_loadb((const char *)text.items, text.count, 0, NULL);
    json_int_t format = json_integer_value(json_object_get(record, "format"));
    if (format > INSTALLED_FORMAT) {
        error_set(error, "%s was installed by a newer roe: its record has format %lld, and this one reads up to %d",
                  name, format, INSTALLED_FORMAT);
        return INSTALLED_TOO_NEW;
    }
    if (format >= 1 && read_members(record, arena, app)) return INSTALLED_FOUND;
    *app = installed_app_at(store, name, arena);
    error_set(error, "the record of %s, %s, is damaged: installing the app again keeps its data", name, path);
    return INSTALLED_DAMAGED;
}

/* Writing. Jansson gives NULL for what is not UTF-8, and so then for all that holds it. */

static json_t *pack_texts(const Texts *texts) {
    json_auto_t *list = json_array();
    VECTOR_FOR_EACH (text, texts) {
        if (json_array_append_new(list, json_string(*text)) != 0) return NULL;
    }
    return json_incref(list);
}

static json_t *pack_ids(const Ids *ids) {
    json_t *list = json_array();
    VECTOR_FOR_EACH (id, ids) json_array_append_new(list, json_integer(*id));
    return list;
}

json_t *installed_app_to_json(const InstalledApp *app) {
    const char *kind = app->file ? "file" : app->module ? "module" : "main_class";
    const char *main = app->file ? app->file : app->module ? app->module : app->main_class;
    json_t *record = json_pack("{si ss so so so ss so sb}", "format", INSTALLED_FORMAT, "code", app->code, "options",
                               pack_texts(&app->options), "class_path", pack_texts(&app->class_path), "module_path",
                               pack_texts(&app->module_path), kind, main, "arguments", pack_texts(&app->arguments),
                               "persistent", app->is_persistent);
    const PreloadOptions *preload = &app->preload;
    if (record && preload->is_wanted) {
        json_t *member = json_pack("{sb ss* ss*}", "class_list", preload->has_class_list, "warm_up", preload->warm_up,
                                   "time_limit", preload->time_limit);
        if (json_object_set_new(record, "preload", member) != 0) {
            json_decref(record);
            return NULL;
        }
    }
    if (!record || !app->uid) return record;
    const Launchers *launchers = &app->launchers;
    json_object_update_new(record, json_pack("{sI s{sb so so}}", "uid", (json_int_t)app->uid, "launchers", "everyone",
                                             launchers->is_everyone, "users", pack_ids(&launchers->users), "groups",
                                             pack_ids(&launchers->groups)));
    return record;
}

bool installed_app_write(const InstalledApp *app, Error *error) {
    json_auto_t *record = installed_app_to_json(app);
    if (!record) return error_set(error, "its paths, options and arguments must be UTF-8");
    AUTO_FREE char *dump = json_dumps(record, JSON_INDENT(2));
    AUTO_FREE char *text = memory_format("%s\n", dump);
    AUTO_FREE char *path = memory_format("%s/" INSTALLED_RECORD_FILE, app->folder);
    return file_replace(path, (Bytes){(const uint8_t *)text, strlen(text)}, error);
}

static int is_name(const struct dirent *entry) {
    return installed_name_is_valid(entry->d_name);
}

Texts installed_names(const char *store, Arena *arena) {
    Texts names = {0};
    struct dirent **entries = NULL;
    int count = scandir(store, &entries, is_name, alphasort);
    for (int i = 0; i < count; i++) {
        VECTOR_PUSH_IN(arena, &names, arena_format(arena, "%s", entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return names;
}

static bool has_id(const Ids *ids, uint32_t wanted) {
    VECTOR_FOR_EACH (id, ids) {
        if (*id == wanted) return true;
    }
    return false;
}

bool installed_app_admits(const InstalledApp *app, uid_t uid, const gid_t *groups, size_t group_count) {
    bool is_admitted = uid == 0 || app->launchers.is_everyone || has_id(&app->launchers.users, uid);
    for (size_t i = 0; i < group_count; i++) is_admitted |= has_id(&app->launchers.groups, groups[i]);
    return is_admitted;
}
