/* roevm: the VM started cold, with no zygote and no sandbox. It stands in for `java`. */
#include "base/paths.h"
#include "cache/store_lookup.h"
#include "libcore/launch.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

/* Jars run without a cache, so a failure here is only a miss. */
static int find_odex(const JavaOptions *options, const Texts *environment, const char *java_home, Arena *arena) {
    Error error;
    UserFolders folders;
    Store store;
    const char *private_folder = paths_private_folder(arena, &error);
    if (!private_folder || !paths_user_folders(environment, arena, &folders, &error) ||
        !store_open(&store, folders.cache, private_folder, java_home, arena, &error)) {
        return -1;
    }
    StoreLookup lookup = {.store = &store, .options = options, .directory = AT_FDCWD, .arena = arena};
    store_lookup_wait(&lookup, -1);
    return lookup.odex;
}

/* As java does. */
static void raise_descriptor_limit(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

int main(__attribute__((unused)) int argument_count, char **arguments) {
    static Arena arena; /* lasts as long as the process */
    raise_descriptor_limit();
    Texts environment = texts_over(environ);
    JavaCommandLine line = {.arguments = texts_over(arguments + 1), .environment = &environment};
    JavaOptions options;
    Error error;
    BootRequest boot = {0};
    if (java_options_parse(&line, &arena, &options, &error)) {
        boot.java_home = paths_find_jdk(&environment, &arena, &error);
    }
    Thread *self = boot.java_home ? launch_boot(&boot, &error) : NULL;
    if (!self) {
        report("%s", error.message);
        return EXIT_ROE_FAILED;
    }
    int odex = find_odex(&options, &environment, boot.java_home, &arena);
    launch_run(self, &(AppRequest){.options = &options, .odex_descriptor = odex});
}
