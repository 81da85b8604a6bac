#include "libcore/class_path/class_path_links.h"

#include "libcore/system/platform_string.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

static Arena lasting;
static Texts given, real; /* of the elements that have been followed */
static size_t asked_count;

static const char *follow(const char *path) {
    char found[PATH_MAX];
    return realpath(path, found) ? arena_copy_text(&lasting, found, strlen(found)) : errno == ENOENT ? NULL : path;
}

Texts class_path_links_follow(const char *text, Arena *arena) {
    given = real = (Texts){0};
    asked_count = 0;
    texts_split(&given, &lasting, text, ':');
    Texts marked = {0};
    VECTOR_FOR_EACH (element, &given) {
        if (!**element) *element = ".";
        const char *path = follow(*element);
        VECTOR_PUSH_IN(&lasting, &real, path);
        struct stat status;
        if (!path || path == *element || !platform_text_is_ascii(path) || stat(path, &status) != 0) continue;
        VECTOR_PUSH_IN(arena, &marked, S_ISDIR(status.st_mode) ? arena_format(arena, "%s/", path) : path);
    }
    return marked.count == given.count ? marked : (Texts){0};
}

const char *class_path_links_find(const char *path) {
    bool is_next = asked_count < real.count && text_equals(given.items[asked_count], path);
    return is_next ? real.items[asked_count++] : follow(path);
}
