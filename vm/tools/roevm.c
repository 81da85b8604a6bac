/* roevm: the VM started cold, with no zygote and no sandbox. It stands in for `java`. */
#include "base/paths.h"
#include "libcore/launch.h"

#include <unistd.h>

int main(__attribute__((unused)) int argument_count, char **arguments) {
    static Arena arena; /* lasts as long as the process */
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
    launch_run(self, &(AppRequest){.options = &options, .odex_descriptor = -1});
}
