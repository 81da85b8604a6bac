/* What `roe preloaded-classes` reads: a trace, a log of -verbose:class, or a list. The input is given as two runs. */
#include "libcore/preload/preload_list.h"
#include "tests/fuzz/support/folder.h"
#include "tests/fuzz/support/fuzz.h"
#include "tools/lists/class_uses.h"

/* The list that is made of the records must name this very class, and no other. It holds only the JDK's, in whose
 * names there is no blank and no #. */
static void check_name_reads_back(const char *pattern, Arena *arena) {
    if (strpbrk(pattern, " \t\r\n#")) return;
    SCOPED_BUFFER(text);
    buffer_format(&text, "[initialize]\n%s\n", preload_list_name(arena, pattern));
    PreloadList list = {0};
    Error error;
    CHECK(preload_list_parse(&text, "list", arena, &list, &error));
    CHECK(list.initialized.count == 1 && text_equals(list.initialized.items[0], pattern));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    fuzz_folder_write("record", (Bytes){bytes, size_bytes});
    ClassUses uses = {0};
    Error error;
    if (class_uses_add_record(&uses, "record", &error)) {
        CHECK(class_uses_add_record(&uses, "record", &error));
        VECTOR_FOR_EACH (use, &uses.used) {
            CHECK((*use)->used.count == 2 && (*use)->initialized.count % 2 == 0);
            check_name_reads_back((*use)->name, &uses.arena);
        }
    }
    arena_free(&uses.arena);
    return 0;
}
