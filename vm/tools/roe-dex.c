/* roe-dex dex|dump ARGUMENT...: what `roe` becomes for those two commands. */
#include "base/texts.h"
#include "tools/dex/commands.h"

#include <stdio.h>

int main(int count, char **arguments) {
    bool is_dex = count > 1 && text_equals(arguments[1], "dex");
    if (!is_dex && (count < 2 || !text_equals(arguments[1], "dump"))) {
        report("roe-dex is for roe's own use");
        return EXIT_ROE_FAILED;
    }
    Error error = {0};
    int status = (is_dex ? dex_command : dump_command)(count - 1, arguments + 1, &error);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        error_set_errno(&error, "cannot write to standard output");
        status = EXIT_FAILURE;
    }
    if (status != EXIT_SUCCESS && error.message[0]) report("%s", error.message);
    return status;
}
