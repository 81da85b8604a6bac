#include "cache/app_profile.h"

#include "dex/descriptor.h"

static void write_head(Buffer *output, ProfileEntryKind kind, size_t size_bytes) {
    buffer_append_u8(output, (uint8_t)kind);
    buffer_append_u32(output, (uint32_t)size_bytes);
}

void app_profile_write_entry(Buffer *output, ProfileEntryKind kind, const uint32_t *numbers, size_t count,
                             const char *text) {
    size_t text_bytes = text ? strlen(text) + 1 : 0;
    write_head(output, kind, count * sizeof *numbers + text_bytes);
    for (size_t i = 0; i < count; i++) buffer_append_u32(output, numbers[i]);
    buffer_append(output, text, text_bytes);
}

void app_profile_write_bytes(Buffer *output, ProfileEntryKind kind, Bytes body) {
    write_head(output, kind, body.size);
    buffer_append(output, body.bytes, body.size);
}

static bool is_same_entry(const void *entry, const void *key) {
    const ProfileEntry *first = entry, *second = key;
    return first->kind == second->kind && first->body.size == second->body.size &&
           memcmp(first->body.bytes, second->body.bytes, first->body.size) == 0;
}

static bool has_entry(const AppProfile *profile, const ProfileEntry *entry) {
    return hash_table_find(&profile->seen, hash_bytes(entry->body.bytes, entry->body.size), is_same_entry, entry);
}

void app_profile_merge(AppProfile *profile, Bytes bytes) {
    for (Reader reader = reader_over(bytes); reader_remaining(&reader);) {
        ProfileEntry entry = {.kind = reader_u8(&reader)};
        entry.body.size = reader_u32(&reader);
        entry.body.bytes = reader_take(&reader, entry.body.size);
        if (reader.failed || entry.kind > ENTRY_METHODS) return;
        if (has_entry(profile, &entry)) continue;
        ProfileEntry *kept = arena_copy(&profile->arena, &entry, sizeof entry);
        VECTOR_PUSH_IN(&profile->arena, &profile->entries, kept);
        hash_table_add(&profile->seen, &profile->arena, hash_bytes(entry.body.bytes, entry.body.size), kept);
    }
}

bool app_profile_has_text(const AppProfile *profile, ProfileEntryKind kind, const char *text) {
    return has_entry(profile, &(ProfileEntry){kind, {(const uint8_t *)text, strlen(text) + 1}});
}

bool app_profile_has_number(const AppProfile *profile, ProfileEntryKind kind, uint32_t number) {
    return has_entry(profile, &(ProfileEntry){kind, {(const uint8_t *)&number, sizeof number}});
}

const char *app_profile_read_descriptor(Reader *reader) {
    size_t size_bytes = reader_remaining(reader);
    const char *text = (const char *)reader_take(reader, size_bytes);
    bool is_text = text && strnlen(text, size_bytes) + 1 == size_bytes;
    return is_text && (*text == 'L' || *text == '[') && descriptor_is_field_type(text) ? text : NULL;
}
