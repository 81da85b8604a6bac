/* A launcher's request, decoded: launcher/wire.h has the format. It points into the bytes that it came from. */
#pragma once

#include "base/buffer.h"
#include "base/compile_filter.h"
#include "base/texts.h"
#include "launcher/wire.h"

typedef struct {
    Bytes bytes; /* all that follows the header */
    RequestKind kind;
    bool wants_result, wants_receipt, wants_pid, wants_trace;
    bool only_compiles;
    CompileFilter filter;
    uint32_t umask;
    uint64_t soft_limits[WIRE_LIMIT_COUNT];
    const uint8_t *affinity;
    Texts arguments, environment;
    const char *question;
} Request;

/* Returns false if the bytes are malformed. */
MUST_CHECK bool request_decode(Bytes bytes, Arena *arena, Request *request);

/* Of a run request. Its bytes are made anew, in the arena, with the environment that it now has. */
void request_replace_arguments(Request *request, Texts arguments, Arena *arena);

/* A run request of the supervisor's own, with the soft limits that it has and every processor. */
Request request_new(Texts arguments, Texts environment, Arena *arena);

/* Whether NAME=VALUE sets LANG or one of LC_*. */
static inline bool request_is_locale_variable(const char *variable) {
    return text_after(variable, "LANG=") || text_after(variable, "LC_");
}

/* Those variables of an environment, in its order, and followed by NULL. */
Texts request_copy_locale(const Texts *environment, Arena *arena);
/* Whether it would give `locale`. */
bool request_has_locale(const Texts *environment, const Texts *locale);

/* NULL if the bytes end first. */
const char *request_read_text(Reader *reader);
/* A list of texts in the wire's form. */
Texts request_read_texts(Reader *reader, Arena *arena);
void request_write_texts(Buffer *buffer, const Texts *texts);
