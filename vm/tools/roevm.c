/* roevm: the VM started cold, with no zygote and no sandbox. It stands in for `java`. */
#include "base/help.h"
#include "base/launch_inputs.h"
#include "launcher/cold_trace.h"
#include "launcher/trace_options.h"
#include "libcore/cold_start.h"

#include <stdio.h>
#include <unistd.h>

static OptionResult take_option(void *trace, const char *option, ArgumentCursor *cursor, Error *error) {
    if (help_is_option(option)) _exit(help_print("programs/roevm", stdout));
    return trace_options_take(trace, option, cursor, error);
}

int main(int argument_count, char **arguments) {
    static Arena arena; /* lasts as long as the process */
    Texts environment = texts_over(environ);
    Texts expanded = {0};
    TraceOptions trace = {0};
    JavaCommandLine line = {.arguments = texts_over(arguments + MIN(argument_count, 1)),
                            .environment = &environment,
                            .expanded = &expanded,
                            .take_option = take_option,
                            .context = &trace};
    JavaOptions options;
    AppRequest app;
    Error error;
    bool is_ready = java_options_parse(&line, &arena, &options, &error) &&
                    launch_inputs_spare(&options, "trace", trace.path, &error) &&
                    (!trace_options_are_on(&trace) || cold_trace_begin(expanded, &arena, &error));
    Thread *self = is_ready ? cold_start(&options, &arena, &app, &error) : NULL;
    if (!self) {
        report("%s", error.message);
        cold_trace_end(EXIT_ROE_FAILED);
        return EXIT_ROE_FAILED;
    }
    app.on_exit = cold_trace_end;
    launch_run(self, &app);
}
