#include "zygote/system/android_request.h"

#include "base/buffer.h"

#include <sys/socket.h>

enum { RUNTIME_FLAG_DEBUGGER = 1, RUNTIME_FLAG_ASSERTIONS = 4, RUNTIME_FLAG_SAFE_MODE = 8 };

static const struct {
    const char *prefix;
    AndroidRequestKind kind;
} queries[] = {{"--get-pid", ANDROID_GET_PID},
               {"--query-abi-list", ANDROID_QUERY_ABI_LIST},
               {"--preload-default", ANDROID_PRELOAD},
               {"--boot-completed", ANDROID_ANNOUNCEMENT},
               {"--usap-pool-enabled=", ANDROID_ANNOUNCEMENT}};

/* They describe a device or its packages. */
static const char *const idle_flags[] = {"--package-name=", "--app-data-dir=",    "--target-sdk-version=",
                                         "--seinfo=",       "--instruction-set=", "--mount-external-"};

/* Digits alone, and not the value that stands for no id. */
static bool parse_number(const char *text, uint32_t *number) {
    char *end;
    unsigned long long value = strtoull(text, &end, 10);
    *number = (uint32_t)value;
    return android_request_begins_with((uint8_t)*text) && !*end && value < UINT32_MAX;
}

static const char *take_line(Reader *reader, Arena *arena, Framing *framing) {
    const uint8_t *start = reader->bytes + reader->position, *end = memchr(start, '\n', reader_remaining(reader));
    size_t length = end ? (size_t)(end - start) : 0;
    *framing = !end ? FRAMING_PARTIAL : memchr(start, 0, length) ? FRAMING_MALFORMED : FRAMING_WHOLE;
    if (*framing != FRAMING_WHOLE) return NULL;
    return arena_copy_text(arena, (const char *)reader_take(reader, length + 1), length);
}

Framing android_request_split(Reader *reader, Arena *arena, Texts *words) {
    if (!reader_remaining(reader)) return FRAMING_PARTIAL;
    size_t window_bytes = MIN(reader_remaining(reader), ANDROID_MAXIMUM_REQUEST_BYTES);
    Reader window = reader_over((Bytes){reader->bytes + reader->position, window_bytes});
    Framing framing;
    uint32_t count = 0;
    const char *line = take_line(&window, arena, &framing);
    if (line && (!parse_number(line, &count) || !count || count > ANDROID_MAXIMUM_REQUEST_BYTES))
        return FRAMING_MALFORMED;
    while (words->count < count && (line = take_line(&window, arena, &framing))) VECTOR_PUSH_IN(arena, words, line);
    if (framing == FRAMING_WHOLE) reader_seek(reader, reader->position + window.position);
    return framing == FRAMING_PARTIAL && window_bytes == ANDROID_MAXIMUM_REQUEST_BYTES ? FRAMING_MALFORMED : framing;
}

typedef struct {
    AndroidRequest *request;
    Arena *arena;
    Error *error;
    bool has_runtime_args, has_uid, has_gid, has_groups, has_name;
} Parser;

static bool note_once(const Parser *parser, bool *is_given, const char *flag) {
    if (*is_given) return error_set(parser->error, "%.*s is given twice", (int)strcspn(flag, "="), flag);
    return *is_given = true;
}

static bool take_number(const Parser *parser, const char *flag, const char *text, uint32_t *number) {
    return parse_number(text, number) || error_set(parser->error, "%s does not give a number", flag);
}

static bool take_groups(const Parser *parser, const char *flag, const char *list) {
    Identity *identity = &parser->request->identity;
    Texts pieces = {0};
    if (*list) texts_split(&pieces, parser->arena, list, ',');
    if (pieces.count > IDENTITY_MAXIMUM_GROUPS)
        return error_set(parser->error, "--setgroups has more than %d groups", IDENTITY_MAXIMUM_GROUPS);
    VECTOR_FOR_EACH (piece, &pieces) {
        gid_t group;
        if (!take_number(parser, flag, *piece, &group)) return false;
        VECTOR_PUSH_IN(parser->arena, &identity->groups, group);
    }
    identity_sort_groups(identity);
    return true;
}

static bool take_runtime_flags(const Parser *parser, const char *flag, const char *text) {
    uint32_t bits;
    if (!take_number(parser, flag, text, &bits)) return false;
    if (bits & RUNTIME_FLAG_ASSERTIONS) VECTOR_PUSH_IN(parser->arena, &parser->request->arguments, "-ea");
    if (bits & RUNTIME_FLAG_SAFE_MODE) VECTOR_PUSH_IN(parser->arena, &parser->request->arguments, "-Xint");
    return !(bits & RUNTIME_FLAG_DEBUGGER) ||
           error_set(parser->error, "%s asks for a debugger, and roe has none", flag);
}

static bool take_flag(Parser *parser, const char *flag) {
    AndroidRequest *request = parser->request;
    const char *value = strchr(flag, '=') ? strchr(flag, '=') + 1 : "";
    if (text_equals(flag, "--runtime-args")) return parser->has_runtime_args = true;
    if (text_after(flag, "--setuid="))
        return note_once(parser, &parser->has_uid, flag) && take_number(parser, flag, value, &request->identity.uid);
    if (text_after(flag, "--setgid="))
        return note_once(parser, &parser->has_gid, flag) && take_number(parser, flag, value, &request->identity.gid);
    if (text_after(flag, "--setgroups="))
        return note_once(parser, &parser->has_groups, flag) && take_groups(parser, flag, value);
    if (text_after(flag, "--runtime-flags=")) return take_runtime_flags(parser, flag, value);
    if (text_after(flag, "--nice-name=")) {
        request->name = value;
        VECTOR_PUSH_IN(parser->arena, &request->arguments, flag);
        return note_once(parser, &parser->has_name, flag);
    }
    if (text_after(flag, "--rlimit=")) {
        VECTOR_PUSH_IN(parser->arena, &request->arguments, flag);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(idle_flags); i++) {
        if (text_after(flag, idle_flags[i])) return true;
    }
    return error_set(parser->error, "%s is not supported", flag);
}

bool android_request_parse(Texts words, const Identity *caller, Arena *arena, AndroidRequest *request, Error *error) {
    *request = (AndroidRequest){.identity = {.uid = caller->uid, .gid = caller->gid}};
    Parser parser = {.request = request, .arena = arena, .error = error};
    size_t next = 0;
    while (next < words.count && text_after(words.items[next], "--")) {
        const char *flag = words.items[next++];
        if (text_equals(flag, "--")) break;
        for (size_t i = 0; i < COUNT_OF(queries); i++) {
            if (!text_after(flag, queries[i].prefix)) continue;
            request->kind = queries[i].kind;
            return true;
        }
        if (!take_flag(&parser, flag)) return false;
    }
    if (!parser.has_runtime_args) return error_set(error, "--runtime-args is missing");
    const char *class_name = next < words.count ? words.items[next] : "";
    /* To `roe run` anything else would be an option or a file. */
    if (!*class_name || *class_name == '-' || *class_name == '@' || strchr(class_name, '/'))
        return error_set(error, "'%s' is not the name of a class", class_name);
    if (!request->name) request->name = class_name;
    if (!parser.has_groups && request->identity.uid == caller->uid) request->identity.groups = caller->groups;
    while (next < words.count) VECTOR_PUSH_IN(arena, &request->arguments, words.items[next++]);
    return true;
}

static bool reply(int connection, uint32_t number, const char *rest, size_t rest_bytes) {
    SCOPED_BUFFER(bytes);
    buffer_append(&bytes, &(uint32_t){htobe32(number)}, sizeof number);
    buffer_append(&bytes, rest, rest_bytes);
    return send(connection, bytes.items, bytes.count, MSG_NOSIGNAL | MSG_DONTWAIT) == (ssize_t)bytes.count;
}

bool android_reply_with_pid(int connection, pid_t pid) {
    static const char used_wrapper = false;
    return reply(connection, (uint32_t)pid, &used_wrapper, 1);
}

bool android_reply_with_number(int connection, uint32_t number) {
    return reply(connection, number, NULL, 0);
}

bool android_reply_with_text(int connection, const char *text) {
    return reply(connection, (uint32_t)strlen(text), text, strlen(text));
}
