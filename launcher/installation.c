#include "launcher/installation.h"

#include "launcher/short_text.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Empty in roe's own programs, which lie in their installation. packaging/set-library-prefix fills it in libroe alone,
 * and again when that is installed, so that nothing installed looks in the checkout. */
__attribute__((section("roe_prefix"), used)) static char prefix[PATH_MAX];

static bool try_folder(const char *base, const char *rest, char *private_folder) {
    ShortText path;
    short_text_set(&path, base);
    short_text_add(&path, rest);
    if (path.is_cut || !realpath(path.text, private_folder)) return false;
    short_text_set(&path, private_folder);
    short_text_add(&path, "/roe-command");
    return access(path.text, X_OK) == 0;
}

/* The file is in the installation's bin, lib or lib/roe. */
static bool try_beside(const char *file, char *private_folder) {
    char folder[PATH_MAX];
    if (!realpath(file, folder)) return false;
    *strrchr(folder, '/') = 0;
    return try_folder(folder, "", private_folder) || try_folder(folder, "/../lib/roe", private_folder);
}

/* The loader has no name for the main program. */
static const char *own_file(void) {
    Dl_info symbol;
    struct link_map *object;
    bool is_known = dladdr1((void *)own_file, &symbol, (void **)&object, RTLD_DL_LINKMAP);
    return is_known && object->l_name[0] ? object->l_name : "/proc/self/exe";
}

static bool try_search_path(char *private_folder) {
    for (const char *next = secure_getenv("PATH"); next && *next;) {
        int length = (int)strcspn(next, ":");
        char program[PATH_MAX];
        snprintf(program, sizeof program, "%.*s/roe", length, next);
        if (*next == '/' && try_beside(program, private_folder)) return true;
        next += length + (next[length] == ':');
    }
    return false;
}

bool installation_find(const char *given, char private_folder[PATH_MAX], Error *error) {
    if (given)
        return try_folder(given, "/lib/roe", private_folder) || error_set(error, "roe is not installed in %s", given);
    return try_beside(own_file(), private_folder) || (*prefix && try_folder(prefix, "/lib/roe", private_folder)) ||
           try_search_path(private_folder) ||
           error_set(error, "cannot find roe: put it on PATH, or give roe_open the folder that it is installed in");
}
