#include "base/help.h"

#include "base/file.h"
#include "base/paths.h"

#define USAGE_HEADING "\nUsage:\n  "

static bool read_page(const char *page, Buffer *text, Error *error) {
    SCOPED_ARENA(arena);
    const char *folder = paths_private_folder(&arena, error);
    return folder && file_read(arena_format(&arena, "%s/help/%s.txt", folder, page), text, error);
}

static bool passes_words_on(const char *page) {
    SCOPED_BUFFER(text);
    Error error;
    return !read_page(page, &text, &error) || strstr(buffer_text(&text), "[ARG...]");
}

bool help_is_wanted(const char *page, Texts words) {
    VECTOR_FOR_EACH (word, &words) {
        if (text_equals(*word, "--")) break;
        if (help_is_option(*word)) return word == words.items || !passes_words_on(page);
    }
    return false;
}

int help_print(const char *page, FILE *stream) {
    SCOPED_BUFFER(text);
    Error error;
    if (read_page(page, &text, &error)) {
        if (fputs(buffer_text(&text), stream) >= 0 && fflush(stream) == 0) return EXIT_SUCCESS;
        error_set_errno(&error, "cannot write the help");
    }
    report("%s", error.message);
    return EXIT_ROE_FAILED;
}

bool help_refuse_usage(const char *command, Error *error) {
    SCOPED_ARENA(arena);
    SCOPED_BUFFER(text);
    if (!read_page(arena_format(&arena, "roe-%s", command), &text, error)) return false;
    const char *heading = strstr(buffer_text(&text), USAGE_HEADING);
    const char *usage = heading ? heading + strlen(USAGE_HEADING) : "";
    return error_set(error, "usage: %.*s (`roe %s --help` says more)", (int)strcspn(usage, "\n"), usage, command);
}
