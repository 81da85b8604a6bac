#include "zygote/template/title.h"

#include "base/memory.h"

#include <sys/prctl.h>

static char *space;
static size_t space_bytes;

char **title_take_over(int count, char **arguments) {
    static Arena arena;
    char **copy = ARENA_ARRAY(&arena, char *, (size_t)count + 1);
    for (int i = 0; i < count; i++) copy[i] = arena_copy_text(&arena, arguments[i], strlen(arguments[i]));
    space = arguments[0];
    space_bytes = (size_t)(strchr(arguments[count - 1], 0) + 1 - space);
    return copy;
}

void title_set(const char *title, const char *short_title) {
    prctl(PR_SET_NAME, short_title);
    size_t length = strnlen(title, space_bytes - 2);
    memcpy(space, title, length);
    space[length] = 0;
    space[space_bytes - 1] = ' '; /* with no terminator there, the kernel stops at the first */
}

/* The short one has 15 bytes, which a class's package would fill. */
void title_set_for_app(const RunOptions *options, bool is_its_zygote) {
    const char *name = run_options_app_name(options), *dot = strrchr(name, '.');
    if (is_its_zygote) {
        AUTO_FREE char *title = memory_format("roe-app-zygote %s", name);
        title_set(title, "roe-app-zygote");
        return;
    }
    bool is_class = name == options->java.app && options->java.app_kind == JAVA_APP_MAIN_CLASS;
    title_set(name, is_class && dot ? dot + 1 : name);
}
