#include "zygote/system/parcel.h"

#include "base/file.h"
#include "zygote/channel.h"
#include "zygote/system/refusal.h"

#include <unistd.h>

enum { PARCEL_CONNECTION = REQUEST_DESCRIPTOR_COUNT, PARCEL_DESCRIPTOR_COUNT };

int parcel_pack(const Client *client, Error *error) {
    int ends[2];
    if (!channel_new(ends, error)) return -1;
    AUTO_CLOSE int sending_end = ends[1];
    Message message = {.payload = buffer_bytes(&client->received), .descriptor_count = PARCEL_DESCRIPTOR_COUNT};
    memcpy(message.descriptors, client->descriptors, sizeof client->descriptors);
    message.descriptors[PARCEL_CONNECTION] = client->connection.descriptor;
    if (channel_send(sending_end, &message)) return ends[0];
    error_set_errno(error, "the zygote cannot pass the request on");
    close(ends[0]);
    return -1;
}

static MessageSpace space;

static void release_payload(Message *message) {
    if (message->payload.bytes != space.bytes) file_unmap(&message->payload);
}

static bool unpack(int parcel, Message *message) {
    bool is_whole = channel_receive(parcel, &space, message) && message->descriptor_count == PARCEL_DESCRIPTOR_COUNT;
    close(parcel);
    if (is_whole) return true;
    for (int i = 0; i < message->descriptor_count; i++) close(message->descriptors[i]);
    release_payload(message);
    return false;
}

bool parcel_open(int parcel, ClientHandlers *handlers, uid_t launcher) {
    Message message;
    if (!unpack(parcel, &message)) return false;
    client_resume(handlers, message.descriptors[PARCEL_CONNECTION], launcher, message.payload, message.descriptors);
    release_payload(&message);
    return true;
}

void parcel_refuse(int parcel, const char *cause) {
    Message message;
    if (!unpack(parcel, &message)) return;
    for (int i = 0; i < REQUEST_DESCRIPTOR_COUNT; i++) close(message.descriptors[i]);
    refusal_send(message.descriptors[PARCEL_CONNECTION], cause);
    close(message.descriptors[PARCEL_CONNECTION]);
    release_payload(&message);
}
