#include "cache/store_images.h"

#include "base/file.h"
#include "base/hash_table.h"
#include "base/program.h"
#include "base/texts.h"

#include <stdio.h>

enum { BUILD_LENGTH = sizeof "-01234567" - 1, KEY_LENGTH = STORE_HASH_LENGTH + BUILD_LENGTH + sizeof "01234567" - 1 };

StoreName store_name_for_no_odex(const Store *store) {
    return store->stamp_name;
}

/* An app image fits one boot image, so zygotes with different lists keep theirs apart. */
static StoreName build_name(const Store *store) {
    if (!store->stored_list) return store->stamp_name;
    SHA2_CTX hash = store->stamp;
    store_hash_text(&hash, basename(store->stored_list));
    return store_name(hash, "");
}

StoreName store_image_key(const Store *store, const StoreName *odex, const char *app) {
    char suffix[KEY_LENGTH - STORE_HASH_LENGTH + 1];
    snprintf(suffix, sizeof suffix, "-%.8s%08x", build_name(store).text, app ? hash_text(app) | 1 : 0);
    return store_rename(*odex, suffix);
}

bool store_is_image_key(const Store *store, const char *name) {
    size_t length = strlen(name);
    return length >= KEY_LENGTH && length < sizeof(StoreName) && name[STORE_HASH_LENGTH] == '-' &&
           memcmp(name + STORE_HASH_LENGTH + 1, build_name(store).text, BUILD_LENGTH - 1) == 0;
}

StoreName store_image_name(const StoreName *key) {
    StoreName name = *key;
    snprintf(name.text + KEY_LENGTH, sizeof name.text - KEY_LENGTH, ".image");
    return name;
}

StoreName store_run_name(const StoreName *key, unsigned number) {
    StoreName name = *key;
    snprintf(name.text + KEY_LENGTH, sizeof name.text - KEY_LENGTH, ".%u.run", number % WAITING_RUN_LIMIT);
    return name;
}

int store_add_run(const Store *store, const StoreName *key, Bytes profile) {
    store_trim_sometimes(store, key);
    for (unsigned number = 0;; number++) {
        StoreName name = store_run_name(key, number);
        AUTO_CLOSE int taken = store_open_file(store, &name);
        if (taken < 0 || number == WAITING_RUN_LIMIT - 1)
            return store_write_hint(store, &name, profile) ? (int)number : -1;
    }
}

pid_t store_start_image_job(const Store *store, const ImageJob *job) {
    SCOPED_ARENA(arena);
    const char *const arguments[] = {store->image_job_program,
                                     job->is_confined ? "confined" : "unconfined",
                                     store->cache,
                                     store->java_home,
                                     arena_format(&arena, "%d", job->pace),
                                     compile_filter_name(job->filter),
                                     job->prefix,
                                     store->stored_list, /* or the end */
                                     NULL};
    const int descriptors[] = {job->runs, -1, job->messages};
    Error error;
    return program_start(&(Program){arguments, NULL, descriptors, COUNT_OF(descriptors)}, &error);
}
