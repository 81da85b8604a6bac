/* roevm: the VM started cold, with no zygote and no sandbox. It stands in for `java`. */
#include "libcore/cold_start.h"

#include <stdio.h>
#include <unistd.h>

static const char usage[] =
    "usage: roevm [OPTION...] -cp PATH MAIN [ARG...]\n"
    "       roevm [OPTION...] APP [ARG...]\n"
    "\n"
    "Runs a Java or DEX program with no zygote and no sandbox. APP is a .jar, .dex, .apk, .class or .java\n"
    "file. The options are java's and dalvikvm's, such as -Dname=value, -Xmx64m, -Xss1m, -Xint, -ea,\n"
    "-verbose:gc, -Xcheck:jni and -showversion.\n";

int main(int argument_count, char **arguments) {
    if (argument_count > 1 && (text_equals(arguments[1], "-help") || text_equals(arguments[1], "--help") ||
                               text_equals(arguments[1], "-h"))) {
        return fputs(usage, stdout) < 0 ? EXIT_ROE_FAILED : EXIT_SUCCESS;
    }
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
