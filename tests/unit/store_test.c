/* The files of the cache. */
#include "base/file.h"
#include "cache/store_files.h"
#include "tests/unit/support/unit.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static Arena arena;
static Store store;
static Error error;

static StoreName name_of(int number, const char *suffix) {
    SHA2_CTX hash = store.stamp;
    store_hash_text(&hash, arena_format(&arena, "%d", number));
    return store_name(hash, suffix);
}

static const char *path_of(const StoreName *name) {
    return arena_format(&arena, "%s/%s", store.folder, name->text);
}

static void write_text(const StoreName *name, const char *text) {
    ck_assert(store_write_file(&store, name, (Bytes){(const uint8_t *)text, strlen(text)}, &error));
}

static const char *read_text(const StoreName *name) {
    Bytes contents;
    return store_read_file(&store, name, &arena, &contents) ? (const char *)contents.bytes : NULL;
}

static void make_store(void) {
    store = (Store){.folder = mkdtemp(arena_format(&arena, "/tmp/roe-store.XXXXXX"))};
    ck_assert_ptr_nonnull(store.folder);
    SHA256Init(&store.stamp);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_store(void) {
    nftw(store.folder, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
    arena_free(&arena);
}

START_TEST(a_file_is_read_by_its_name_or_a_link_until_it_is_changed) {
    StoreName name = name_of(1, ".odex"), link = name_of(2, ".path");
    ck_assert_ptr_null(read_text(&name));
    write_text(&name, "contents");
    ck_assert(store_link(&store, &link, &name, &error));
    ck_assert_pstr_eq(read_text(&link), "contents");

    ck_assert_int_eq(chmod(path_of(&name), S_IRWXU), 0);
    AUTO_CLOSE int descriptor = open(path_of(&name), O_WRONLY);
    ck_assert(file_write_all(descriptor, "C", 1));
    ck_assert_ptr_null(read_text(&name));
    ck_assert_int_eq(store_open_file(&store, &link), -1);
    write_text(&name, "");
    ck_assert_pstr_eq(read_text(&link), "");
}
END_TEST

START_TEST(a_failure_is_remembered_for_its_name_alone) {
    StoreName failed = name_of(1, ".path"), other = name_of(2, ".path"), marker = store_rename(failed, ".fail");
    write_text(&marker, "");
    ck_assert(store_has_recent_failure(&store, &failed));
    ck_assert(!store_has_recent_failure(&store, &other));
}
END_TEST

START_TEST(trimming_keeps_the_recently_used_and_the_lock) {
    enum { FILE_COUNT = 16 }; /* each counts as 16 KiB */
    StoreName first = name_of(0, ".jar");
    AUTO_CLOSE int turn = store_take_turn(&store, &first, true, &error);
    for (int i = 0; i < FILE_COUNT; i++) {
        StoreName name = name_of(i, ".jar");
        write_text(&name, "");
        struct timespec times[] = {{.tv_sec = time(NULL) + 1 + i}, {.tv_nsec = UTIME_OMIT}};
        ck_assert_int_eq(utimensat(AT_FDCWD, path_of(&name), times, 0), 0);
    }
    store_trim(&store, 256 * KIB);
    ck_assert_ptr_nonnull(read_text(&first));
    store_trim(&store, 128 * KIB);
    for (int i = 0; i < FILE_COUNT; i++) {
        StoreName name = name_of(i, ".jar");
        ck_assert_int_eq(read_text(&name) != NULL, i >= FILE_COUNT - 6);
    }
    struct stat lock;
    ck_assert_int_eq(fstat(turn, &lock), 0);
    ck_assert_uint_eq(lock.st_nlink, 1);
}
END_TEST

START_TEST(a_turn_holds_up_only_those_who_want_the_same_name) {
    StoreName wanted = name_of(1, ".path"), other = name_of(2, ".path");
    int turn = store_take_turn(&store, &wanted, true, &error);
    AUTO_CLOSE int other_turn = store_take_turn(&store, &other, true, &error);
    ck_assert(turn >= 0 && other_turn >= 0);
    pid_t waiter = fork();
    if (waiter == 0) {
        close(turn);
        _exit(store_take_turn(&store, &wanted, true, &error) >= 0 && read_text(&wanted) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    usleep(20000);
    write_text(&wanted, "made");
    close(turn);
    int status = -1;
    ck_assert_int_eq(waitpid(waiter, &status, 0), waiter);
    ck_assert_int_eq(status, 0);
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, make_store, remove_store);
    tcase_add_test(tests, a_file_is_read_by_its_name_or_a_link_until_it_is_changed);
    tcase_add_test(tests, a_failure_is_remembered_for_its_name_alone);
    tcase_add_test(tests, trimming_keeps_the_recently_used_and_the_lock);
    tcase_add_test(tests, a_turn_holds_up_only_those_who_want_the_same_name);
}
