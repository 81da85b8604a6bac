#include "zygote/system/handover.h"

#include "zygote/channel.h"

enum { HANDOVER_VERSION = 1 };

bool handover_send(int channel, const Handover *handover) {
    const Identity *identity = &handover->identity;
    SCOPED_BUFFER(packet);
    const uint32_t numbers[] = {HANDOVER_VERSION, handover->kind, handover->launcher,
                                identity->uid,    identity->gid,  (uint32_t)identity->groups.count};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) buffer_append_u32(&packet, numbers[i]);
    VECTOR_FOR_EACH (group, &identity->groups) buffer_append_u32(&packet, *group);
    if (handover->text) buffer_append_text(&packet, handover->text);
    buffer_append_u8(&packet, 0);
    return send_with_descriptors(channel, &(struct iovec){packet.items, packet.count}, 1, handover->descriptors,
                                 handover->descriptor_count, 0);
}

static int descriptor_count_of(HandoverKind kind) {
    return kind == HANDOVER_SURVEY ? SURVEY_DESCRIPTOR_COUNT : kind == HANDOVER_CONNECTION || kind == HANDOVER_PARCEL;
}

bool handover_receive(int channel, Arena *arena, Handover *handover) {
    static MessageSpace space;
    *handover = (Handover){0};
    ssize_t got = receive_with_descriptors(channel, &(struct iovec){&space, sizeof space}, 1, handover->descriptors,
                                           &handover->descriptor_count, COUNT_OF(handover->descriptors));
    if (got <= 0) return false;
    Reader reader = reader_over((Bytes){space.bytes, (size_t)got});
    uint32_t version = reader_u32(&reader), kind = reader_u32(&reader);
    if (version != HANDOVER_VERSION || kind > HANDOVER_RELEASED) return false;
    Identity *identity = &handover->identity;
    handover->kind = kind;
    handover->launcher = reader_u32(&reader);
    identity->uid = reader_u32(&reader);
    identity->gid = reader_u32(&reader);
    uint32_t count = reader_u32(&reader);
    if (count > IDENTITY_MAXIMUM_GROUPS) return false;
    while (identity->groups.count < count) VECTOR_PUSH_IN(arena, &identity->groups, reader_u32(&reader));
    identity_sort_groups(identity);
    size_t text_bytes = reader_remaining(&reader);
    if (reader.failed || !text_bytes) return false;
    if (text_bytes > 1)
        handover->text = arena_copy_text(arena, (const char *)reader_take(&reader, text_bytes), text_bytes - 1);
    return handover->descriptor_count == descriptor_count_of(handover->kind);
}
