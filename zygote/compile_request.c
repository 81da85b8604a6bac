#include "zygote/compile_request.h"

#include <fcntl.h>
#include <unistd.h>

/* The JDK has no class outside a package, so such a name must be that of a file. */
static bool names_nothing(const CacheQuery *query) {
    const JavaOptions *options = query->options;
    if (options->app_kind != JAVA_APP_MAIN_CLASS || text_equals(options->app, WIRE_ANY_MAIN_CLASS) ||
        strchr(options->app, '.')) {
        return false;
    }
    VECTOR_FOR_EACH (folder, &options->class_path) {
        const char *file = arena_format(query->arena, "%s/%s.class", *folder, options->app);
        if (faccessat(query->directory, file, F_OK, 0) == 0) return false;
    }
    return true;
}

/* A launch passes over a place that is missing, but here there would be nothing left to compile. */
static bool check_class_path(const CacheQuery *query, Error *error) {
    if (query->entry >= 0) return true;
    VECTOR_FOR_EACH (path, &query->options->class_path) {
        if (faccessat(query->directory, *path, F_OK, 0) != 0) return error_set_errno(error, "%s", *path);
    }
    return !names_nothing(query) ||
           error_set(error, "there is no installed app or class named %s", query->options->app);
}

bool compile_request_understand(const Client *client, const CacheQuery *query, ImageOrder *order, Error *error) {
    if (!query->options->app) return error_set(error, "no app or main class was given");
    if (!check_class_path(query, error)) return false;
    if (!*query->image_key.text) return error_set(error, "the cache cannot take this class path");
    if (client->request.filter && client->launcher != geteuid() && client->launcher != 0)
        return error_set(error, "only root may choose the filter of an app in the system zygote");
    order->prefix = query->image_key;
    order->filter = client->request.filter;
    /* All the apps on a class path with an odex are compiled together. Those with none have nothing in common. */
    bool names_no_app = text_equals(query->options->app, WIRE_ANY_MAIN_CLASS);
    if (query->entry >= 0 || names_no_app) order->prefix.text[STORE_HASH_LENGTH] = '\0';
    if (query->entry < 0 && names_no_app) order->filter = FILTER_UNCHANGED;
    return true;
}
