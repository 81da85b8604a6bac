/* Each way in which a launch is asked for, down to its parsed options. The first byte tells them apart:
 *
 *   a digit   Android's form of a request
 *   {         an installed app's record
 *   -         an argument file, which is also the value of JAVA_TOOL_OPTIONS
 *   else      roe's own request, after its header */
#include "zygote/request.h"

#include "base/argument_file.h"
#include "launcher/run_options.h"
#include "tests/fuzz/support/folder.h"
#include "tests/fuzz/support/fuzz.h"
#include "zygote/installed/command_line.h"
#include "zygote/system/android_request.h"

#include <jansson.h>

static void touch_texts(const Texts *texts) {
    VECTOR_FOR_EACH (text, texts) fuzz_touch_text(*text);
}

static void parse_options(Texts arguments, bool is_expanded, Texts environment, Arena *arena) {
    const char *const *bare_word = run_options_find_bare_word(arguments);
    CHECK(!bare_word || (bare_word >= arguments.items && bare_word < arguments.items + arguments.count));
    RunOptions options;
    Error error;
    if (!run_options_parse(arguments, is_expanded, &environment, arena, &options, &error)) return;
    fuzz_touch_text(run_options_app_name(&options));
    touch_texts(&options.expanded_arguments);
    touch_texts(&options.java.class_path);
    touch_texts(&options.java.vm_arguments);
    VECTOR_FOR_EACH (property, &options.java.properties) {
        fuzz_touch_text(property->name);
        fuzz_touch_text(property->value);
    }
}

static void read_own_request(Bytes input, Arena *arena) {
    Request request;
    if (!request_decode(input, arena, &request)) return;
    fuzz_touch_text(request.question);
    if (request.kind != REQUEST_RUN) return;
    parse_options(request.arguments, true, request.environment, arena);
    request_replace_arguments(&request, request.arguments, arena);
    CHECK(request.bytes.size == input.size && memcmp(request.bytes.bytes, input.bytes, input.size) == 0);
}

static void read_android_requests(Bytes input, Arena *arena) {
    Reader reader = reader_over(input);
    for (Texts words = {0}; android_request_split(&reader, arena, &words) == FRAMING_WHOLE; words = (Texts){0}) {
        AndroidRequest request;
        Error error;
        if (!android_request_parse(words, &(Identity){.uid = 1000, .gid = 1000}, arena, &request, &error)) continue;
        if (request.kind != ANDROID_SPAWN) continue;
        parse_options(request.arguments, true, (Texts){0}, arena);
        /* No word of this form may be taken for a grant. */
        RunOptions options;
        if (!run_options_parse(request.arguments, true, &(Texts){0}, arena, &options, &error)) continue;
        CHECK(!options.allow_all && !options.allow_net && !options.allow_exec);
        CHECK(!options.readable.count && !options.writable.count && !options.variables.count);
    }
}

static void read_record(Bytes input, Arena *arena) {
    fuzz_folder_write("app/" INSTALLED_RECORD_FILE, input);
    InstalledApp app;
    Error error;
    if (installed_app_read(fuzz_folder(), "app", arena, &app, &error) != INSTALLED_FOUND) return;
    json_auto_t *rewritten = installed_app_to_json(&app);
    CHECK(rewritten);
    app = installed_app_copy(&app, arena);
    app.folder = app.data_folder = "app"; /* the real one has a random name, and runs must repeat */
    parse_options(installed_command_line(&app, (Texts){0}, (Texts){0}, arena), true, (Texts){0}, arena);
}

static void read_argument_file(Bytes input, Arena *arena) {
    fuzz_folder_write("lib/arguments.jar", input); /* so named that a wildcard has something to find */
    Error error;
    CHECK(argument_file_read("lib/arguments.jar", arena, &(Texts){0}, &error) || memchr(input.bytes, 0, input.size));
    char *variable =
        arena_format(arena, "JAVA_TOOL_OPTIONS=%s", arena_copy_text(arena, (void *)input.bytes, input.size));
    parse_options(texts_over((char *[]){"@lib/arguments.jar", "@lib/arguments.jar", "@@Main", NULL}), false, (Texts){0},
                  arena);
    parse_options(texts_over((char *[]){"--allow-all", "Main", NULL}), true, texts_over((char *[]){variable, NULL}),
                  arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    SCOPED_ARENA(arena);
    Bytes input = {bytes, size_bytes};
    if (size_bytes && android_request_begins_with(*bytes)) {
        read_android_requests(input, &arena);
    } else if (fuzz_starts_with(input, "{")) {
        read_record(input, &arena);
    } else if (fuzz_starts_with(input, "-")) {
        read_argument_file(input, &arena);
    } else {
        read_own_request(input, &arena);
    }
    return 0;
}
