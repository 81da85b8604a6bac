#include "zygote/assignment.h"

void assignment_withhold_variables(Assignment *assignment, const RunOptions *options, Arena *arena) {
    Request *request = &assignment->request;
    Texts given = request->environment;
    request->environment = (Texts){0};
    VECTOR_FOR_EACH (variable, &given) {
        size_t name_length = strnlen(*variable, strcspn(*variable, "=") + 1);
        bool is_granted = grants_allow_variable(options, *variable);
        VECTOR_PUSH_IN(arena, &request->environment,
                       is_granted ? *variable : arena_copy_text(arena, *variable, name_length));
    }
    request_replace_arguments(request, request->arguments, arena);
}

static void write_optional_text(Buffer *buffer, const char *text) {
    buffer_append(buffer, text ? text : "", (text ? strlen(text) : 0) + 1);
}

static const char *read_optional_text(Reader *reader) {
    const char *text = request_read_text(reader);
    return text && *text ? text : NULL;
}

void assignment_encode(const Assignment *assignment, Buffer *buffer) {
    buffer_append_u32(buffer, (uint32_t)assignment->request.bytes.size);
    buffer_append(buffer, assignment->request.bytes.bytes, assignment->request.bytes.size);
    request_write_texts(buffer, &assignment->grants.readable);
    request_write_texts(buffer, &assignment->grants.writable);
    buffer_append_u8(buffer, assignment->grants.net);
    buffer_append_u8(buffer, assignment->grants.exec);
    buffer_append_u8(buffer, assignment->relays_to_terminal);
    buffer_append_u8(buffer, assignment->has_odex);
    buffer_append_u8(buffer, assignment->has_app_image);
    buffer_append_u8(buffer, assignment->is_recorded);
    request_write_texts(buffer, &assignment->places);
    buffer_append_u8(buffer, assignment->wants_full_profile);
    request_write_texts(buffer, &assignment->notes);
    write_optional_text(buffer, assignment->temporary_folder);
    buffer_append_u8(buffer, assignment->preload.is_wanted);
    write_optional_text(buffer, assignment->preload.class_list);
    write_optional_text(buffer, assignment->preload.warm_up);
    request_write_texts(buffer, &assignment->preload.code);
}

bool assignment_decode(Bytes bytes, Arena *arena, Assignment *assignment) {
    Reader reader = reader_over(bytes);
    Bytes request = {.size = reader_u32(&reader)};
    request.bytes = reader_take(&reader, request.size);
    assignment->grants.readable = request_read_texts(&reader, arena);
    assignment->grants.writable = request_read_texts(&reader, arena);
    assignment->grants.net = reader_u8(&reader);
    assignment->grants.exec = reader_u8(&reader);
    assignment->relays_to_terminal = reader_u8(&reader);
    assignment->has_odex = reader_u8(&reader);
    assignment->has_app_image = reader_u8(&reader);
    assignment->is_recorded = reader_u8(&reader);
    assignment->places = request_read_texts(&reader, arena);
    assignment->wants_full_profile = reader_u8(&reader);
    assignment->notes = request_read_texts(&reader, arena);
    assignment->temporary_folder = read_optional_text(&reader);
    assignment->preload.is_wanted = reader_u8(&reader);
    assignment->preload.class_list = read_optional_text(&reader);
    assignment->preload.warm_up = read_optional_text(&reader);
    assignment->preload.code = request_read_texts(&reader, arena);
    return !reader.failed && request_decode(request, arena, &assignment->request);
}
