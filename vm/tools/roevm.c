/* roevm: the VM started cold, with no zygote and no sandbox. It stands in for `java`. */
#include "base/help.h"
#include "libcore/cold_start.h"

#include <stdio.h>
#include <unistd.h>

#define PAGE "programs/roevm"

int main(int argument_count, char **arguments) {
    if (argument_count > 1 && help_is_wanted(PAGE, texts_over(arguments + 1))) return help_print(PAGE, stdout);
    static Arena arena; /* lasts as long as the process */
    Texts environment = texts_over(environ);
    JavaCommandLine line = {.arguments = texts_over(arguments + 1), .environment = &environment};
    JavaOptions options;
    AppRequest app;
    Error error;
    bool is_parsed = java_options_parse(&line, &arena, &options, &error);
    Thread *self = is_parsed ? cold_start(&options, &arena, &app, &error) : NULL;
    if (!self) {
        report("%s", error.message);
        return EXIT_ROE_FAILED;
    }
    launch_run(self, &app);
}
