#include "zygote/system/log.h"

#include "base/file.h"
#include "base/texts.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

static int log_descriptor = STDERR_FILENO;

void log_make_private(void) {
    log_descriptor = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    dup2(STDOUT_FILENO, STDERR_FILENO); /* to /dev/null */
}

static void append_visibly(Buffer *line, Bytes text) {
    for (size_t i = 0; i < text.size; i++) {
        uint8_t byte = text.bytes[i];
        if (text_byte_is_control(byte)) {
            buffer_format(line, "\\x%02x", byte);
        } else {
            buffer_append_u8(line, byte);
        }
    }
}

void log_line(const char *source, Bytes text) {
    SCOPED_BUFFER(line);
    append_visibly(&line, (Bytes){(const uint8_t *)source, strlen(source)});
    buffer_append_text(&line, ": ");
    append_visibly(&line, text);
    buffer_append_u8(&line, '\n');
    bool is_written = file_write_all(log_descriptor, line.items, line.count);
    (void)is_written; /* there is nowhere else to say so */
}

void log_report(const char *format, ...) {
    char text[2 * sizeof(Error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    log_line("roe", (Bytes){(const uint8_t *)text, strlen(text)});
}
