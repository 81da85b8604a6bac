#include "cache/store_folder_lookup.h"

#include "base/file.h"
#include "cache/store_folder.h"

#include <sys/mman.h>
#include <unistd.h>

pid_t store_folder_lookup_start(FolderLookup *lookup, const StoreLookup *first,
                                bool (*may_copy)(void *context, const char *path), size_t allowance) {
    *lookup = (FolderLookup){.first = first, .output = -1};
    Texts paths = {0};
    VECTOR_FOR_EACH (folder, &first->folders) {
        /* The link's name has this inode, so the answer holds for no other folder that the path may come to mean. */
        const char *real = store_lookup_resolve_links(first, folder->path, &folder->status);
        if (!real || !may_copy(first->context, real)) continue;
        VECTOR_PUSH_IN(first->arena, &lookup->chosen, folder);
        VECTOR_PUSH_IN(first->arena, &paths, folder->path);
    }
    if (paths.count) lookup->output = memfd_create("digests", MFD_CLOEXEC);
    if (lookup->output < 0) return -1;
    pid_t job = store_start_folder_job(first->store, &paths, first->directory, allowance, lookup->output);
    if (job < 0) store_folder_lookup_cancel(lookup);
    return job;
}

void store_folder_lookup_cancel(FolderLookup *lookup) {
    if (lookup->first) file_close(&lookup->output);
}

/* Returns the places with the folders among them, and adds those to the hash. */
static Texts add_folders(const FolderLookup *lookup, const StoreName *digests, SHA2_CTX *hash) {
    const StoreLookup *first = lookup->first;
    Texts places = {0};
    size_t taken = 0;
    for (size_t i = 0; i < lookup->chosen.count; i++) {
        const GivenFolder *folder = lookup->chosen.items[i];
        if (!*digests[i].text) continue;
        while (taken < folder->earlier_place_count) VECTOR_PUSH_IN(first->arena, &places, first->places.items[taken++]);
        const char *place = arena_format(first->arena, "%c%s", PLACE_COPIED_FOLDER, folder->path);
        store_folder_hash(hash, places.count, place, &folder->status, &digests[i]);
        VECTOR_PUSH_IN(first->arena, &places, place);
    }
    while (taken < first->places.count) VECTOR_PUSH_IN(first->arena, &places, first->places.items[taken++]);
    return places;
}

bool store_folder_lookup_finish(FolderLookup *lookup) {
    const StoreLookup *first = lookup->first;
    StoreName *digests = ARENA_ARRAY(first->arena, StoreName, lookup->chosen.count);
    size_t size_bytes = lookup->chosen.count * sizeof *digests;
    bool is_listed = pread(lookup->output, digests, size_bytes, 0) == (ssize_t)size_bytes;
    store_folder_lookup_cancel(lookup);
    if (!is_listed) return false;
    SHA2_CTX hash = first->places_hash;
    Texts places = add_folders(lookup, digests, &hash);
    if (places.count == first->places.count) return false;
    lookup->link = store_name(hash, ".path");
    lookup->second = store_lookup_for_link(first, &places, &lookup->link);
    return true;
}
