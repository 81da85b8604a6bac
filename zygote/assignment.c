#include "zygote/assignment.h"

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
    request_write_texts(buffer, &assignment->notes);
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
    assignment->notes = request_read_texts(&reader, arena);
    return !reader.failed && request_decode(request, arena, &assignment->request);
}
