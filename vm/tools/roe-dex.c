/* roe-dex dex|dump ARGUMENT...: what `roe` becomes for those two commands. */
#include "base/texts.h"
#include "tools/dex/commands.h"

#include <malloc.h>
#include <stdio.h>

int main(int count, char **arguments) {
    bool is_dex = count > 1 && text_equals(arguments[1], "dex");
    if (!is_dex && (count < 2 || !text_equals(arguments[1], "dump"))) {
        report("roe-dex is for roe's own use");
        return EXIT_ROE_FAILED;
    }
    /* Each method's arena would otherwise go back to the kernel, only to be faulted in again for the next. */
    mallopt(M_TRIM_THRESHOLD, 64 * MIB);
    mallopt(M_MMAP_THRESHOLD, 16 * MIB);
    Error error = {0};
    int status = (is_dex ? dex_command : dump_command)(count - 1, arguments + 1, &error);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        error_set_errno(&error, "cannot write to standard output");
        status = EXIT_FAILURE;
    }
    if (status != EXIT_SUCCESS && error.message[0]) report("%s", error.message);
    return status;
}
