#include "zygote/request.h"

#include <sys/resource.h>
#include <sys/stat.h>

const char *request_read_text(Reader *reader) {
    size_t length = strnlen((const char *)reader->bytes + reader->position, reader_remaining(reader));
    return (const char *)reader_take(reader, length + 1);
}

Texts request_read_texts(Reader *reader, Arena *arena) {
    Texts texts = {0};
    uint32_t count = reader_u32(reader);
    if (count > MIN(reader_remaining(reader), WIRE_MAXIMUM_TEXTS)) reader->failed = true;
    if (reader->failed) return texts;
    VECTOR_RESERVE_IN(arena, &texts, count);
    while (texts.count < count) {
        const char *text = request_read_text(reader);
        if (!text) break;
        VECTOR_PUSH_IN(arena, &texts, text);
    }
    return texts;
}

void request_write_texts(Buffer *buffer, const Texts *texts) {
    buffer_append_u32(buffer, (uint32_t)texts->count);
    VECTOR_FOR_EACH (text, texts) buffer_append(buffer, *text, strlen(*text) + 1);
}

bool request_decode(Bytes bytes, Arena *arena, Request *request) {
    Reader reader = reader_over(bytes);
    uint32_t kind = reader_u32(&reader);
    *request = (Request){.bytes = bytes,
                         .wants_result = kind & WIRE_WANTS_RESULT,
                         .wants_receipt = kind & WIRE_WANTS_RECEIPT,
                         .wants_pid = kind & WIRE_WANTS_PID,
                         .wants_trace = kind & WIRE_WANTS_TRACE,
                         .only_compiles = kind & WIRE_ONLY_COMPILES,
                         .filter = (kind & WIRE_FILTER_BITS) >> WIRE_FILTER_SHIFT};
    kind &= ~(uint32_t)(WIRE_WANTS_RESULT | WIRE_WANTS_RECEIPT | WIRE_WANTS_PID | WIRE_WANTS_TRACE |
                        WIRE_ONLY_COMPILES | WIRE_FILTER_BITS);
    request->kind = kind;
    if (kind == REQUEST_RUN) {
        request->umask = reader_u32(&reader);
        for (int i = 0; i < WIRE_LIMIT_COUNT; i++) request->soft_limits[i] = reader_u64(&reader);
        request->affinity = reader_take(&reader, WIRE_AFFINITY_BYTES);
        request->arguments = request_read_texts(&reader, arena);
        request->environment = request_read_texts(&reader, arena);
    }
    if (kind == REQUEST_QUESTION) request->question = request_read_text(&reader);
    return kind <= REQUEST_RETIRE && !reader.failed && !reader_remaining(&reader);
}

void request_replace_arguments(Request *request, Texts arguments, Arena *arena) {
    SCOPED_BUFFER(bytes);
    buffer_append(&bytes, request->bytes.bytes,
                  (size_t)(request->affinity + WIRE_AFFINITY_BYTES - request->bytes.bytes));
    size_t affinity_offset = bytes.count - WIRE_AFFINITY_BYTES;
    request_write_texts(&bytes, &arguments);
    request_write_texts(&bytes, &request->environment);
    request->bytes = (Bytes){arena_copy(arena, bytes.items, bytes.count), bytes.count};
    request->affinity = request->bytes.bytes + affinity_offset;
    request->arguments = arguments;
}

Request request_new(Texts arguments, Texts environment, Arena *arena) {
    SCOPED_BUFFER(bytes);
    buffer_append_u32(&bytes, REQUEST_RUN);
    buffer_append_u32(&bytes, S_IWGRP | S_IWOTH);
    for (int resource = 0; resource < WIRE_LIMIT_COUNT; resource++) {
        struct rlimit limit = {0};
        getrlimit(resource, &limit);
        buffer_append_u64(&bytes, limit.rlim_cur);
    }
    for (int i = 0; i < WIRE_AFFINITY_BYTES; i++) buffer_append_u8(&bytes, UINT8_MAX);
    request_write_texts(&bytes, &arguments);
    request_write_texts(&bytes, &environment);
    Request request;
    CHECK(request_decode((Bytes){arena_copy(arena, bytes.items, bytes.count), bytes.count}, arena, &request));
    return request;
}

Texts request_copy_locale(const Texts *environment, Arena *arena) {
    Texts locale = {0};
    VECTOR_FOR_EACH (variable, environment) {
        if (request_is_locale_variable(*variable)) VECTOR_PUSH_IN(arena, &locale, arena_format(arena, "%s", *variable));
    }
    VECTOR_PUSH_IN(arena, &locale, NULL);
    locale.count--;
    return locale;
}

bool request_has_locale(const Texts *environment, const Texts *locale) {
    const char **next = locale->items;
    VECTOR_FOR_EACH (variable, environment) {
        if (request_is_locale_variable(*variable) && !(*next && text_equals(*next++, *variable))) return false;
    }
    return !*next;
}
