/* Reading ZIP archives from memory. */
#include "base/file.h"
#include "base/memory.h"
#include "classfile/jar.h"
#include "tests/unit/support/unit.h"

#include <minizip/zip.h>
#include <sys/mman.h>

#define MANIFEST "META-INF/MANIFEST.MF"

/* `entries` is names and contents by turns, and ends with NULL. */
static void write_archive(const char *const *entries, Buffer *bytes) {
    AUTO_CLOSE int descriptor = memfd_create("archive", 0);
    AUTO_FREE char *path = memory_format("/proc/self/fd/%d", descriptor);
    zipFile archive = zipOpen(path, APPEND_STATUS_CREATE);
    for (; *entries; entries += 2) {
        ck_assert_int_eq(zipOpenNewFileInZip(archive, entries[0], NULL, NULL, 0, NULL, 0, NULL, Z_DEFLATED, 1), ZIP_OK);
        ck_assert_int_eq(zipWriteInFileInZip(archive, entries[1], (unsigned)strlen(entries[1])), ZIP_OK);
    }
    ck_assert_int_eq(zipClose(archive, NULL), ZIP_OK);
    ck_assert(file_read_descriptor(descriptor, bytes));
}

START_TEST(entries_and_the_manifest_are_found) {
    SCOPED_BUFFER(bytes);
    buffer_append_text(&bytes, "#!/bin/sh\n");
    write_archive((const char *[]){"a", "first", "meta-inf/manifest.mf", "Main-Class: App\n", "a", "later", NULL},
                  &bytes);
    SCOPED_JAR(jar);
    SCOPED_BUFFER(contents);
    Error error;
    ck_assert(jar_open(buffer_bytes(&bytes), &jar, &error));
    ck_assert_uint_eq(jar.entries.count, 2);
    ck_assert_pstr_eq(jar.manifest.main_class, "App");
    ck_assert_ptr_null(jar_find(&jar, "A"));
    ck_assert(jar_read(&jar, jar_find(&jar, "a"), &contents, &error));
    ck_assert_str_eq(buffer_text(&contents), "later");
}
END_TEST

START_TEST(an_empty_archive_opens_and_a_cut_one_does_not) {
    SCOPED_BUFFER(bytes);
    write_archive((const char *[]){NULL}, &bytes);
    SCOPED_JAR(empty);
    SCOPED_JAR(cut);
    Error error;
    ck_assert(jar_open(buffer_bytes(&bytes), &empty, &error));
    ck_assert_uint_eq(empty.entries.count, 0);
    bytes.count--;
    ck_assert(!jar_open(buffer_bytes(&bytes), &cut, &error));
    ck_assert(!zip_has_end_record(buffer_bytes(&bytes)));
}
END_TEST

START_TEST(an_index_replaces_the_class_path) {
    const char *index =
        _i ? "JarIndex-Version: 1.0\n\nown.jar\np\n\nother.jar\nq\n" : "JarIndex-Version: 1.0\n\nown.jar\np\n";
    SCOPED_BUFFER(bytes);
    write_archive((const char *[]){MANIFEST, "Class-Path: other.jar\n", "META-INF/INDEX.LIST", index, NULL}, &bytes);
    SCOPED_JAR(jar);
    Error error;
    ck_assert(jar_open(buffer_bytes(&bytes), &jar, &error));
    ck_assert_int_eq(jar.manifest.is_irregular, _i);
    ck_assert(_i || jar.manifest.class_path.count == 0);
}
END_TEST

START_TEST(damage_anywhere_never_gives_other_bytes) {
    static const char text[] = "some text, some text, and some more text";
    SCOPED_BUFFER(bytes);
    write_archive((const char *[]){"entry", text, NULL}, &bytes);
    size_t refused_count = 0;
    for (size_t bit = 0; bit < bytes.count * 8; bit++) {
        bytes.items[bit / 8] ^= 1 << bit % 8;
        SCOPED_JAR(jar);
        SCOPED_BUFFER(contents);
        Error error;
        const JarEntry *entry = jar_open(buffer_bytes(&bytes), &jar, &error) ? jar_find(&jar, "entry") : NULL;
        if (entry && entry->size_bytes < MIB && jar_read(&jar, entry, &contents, &error)) {
            ck_assert_str_eq(buffer_text(&contents), text);
        } else {
            refused_count++;
        }
        bytes.items[bit / 8] ^= 1 << bit % 8;
    }
    ck_assert_uint_gt(refused_count, 0);
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_test(tests, entries_and_the_manifest_are_found);
    tcase_add_test(tests, an_empty_archive_opens_and_a_cut_one_does_not);
    tcase_add_loop_test(tests, an_index_replaces_the_class_path, 0, 2);
    tcase_add_test(tests, damage_anywhere_never_gives_other_bytes);
}
