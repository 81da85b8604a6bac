/* An rc file with its imports, and init's saved properties. It only parses and checks, as `roe-init --check` does:
 * mk/87-fuzz.mk links each call by which init could change anything to abort. */
#include "init/parser.h"
#include "init/properties.h"
#include "tests/fuzz/support/folder.h"
#include "tests/fuzz/support/fuzz.h"
#include "tests/fuzz/support/init_use.h"

/* A form feed divides the main file from one that it can import, as "more" or "more/other.rc". */
static void read_rc_files(Init *init, Bytes input) {
    const uint8_t *divider = memchr(input.bytes, '\f', input.size);
    size_t main_bytes = divider ? (size_t)(divider - input.bytes) : input.size;
    fuzz_folder_write("main.rc", (Bytes){input.bytes, main_bytes});
    fuzz_folder_write("more/other.rc", (Bytes){input.bytes + main_bytes, input.size - main_bytes});
    property_store(init, "ro.roe.bin", "more");
    if (!parser_read(init, "main.rc")) return;
    VECTOR_FOR_EACH (service, &init->services) {
        Texts expanded;
        Error error;
        CHECK((*service)->arguments.count > 0);
        if (!properties_expand_all(init, &(*service)->arguments, &init->arena, &expanded, &error)) continue;
        VECTOR_FOR_EACH (word, &expanded) fuzz_touch_text(*word);
    }
}

static void read_saved_properties(Init *init, Bytes input) {
    Error error;
    fuzz_folder_write(init->saved_properties_path, input);
    if (!properties_load_saved(init, &error)) return;
    VECTOR_FOR_EACH (property, &init->properties) CHECK(property_get(init, property->name) == property->value);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    Bytes input = {bytes, size_bytes};
    Init init = {.socket_folder = "sockets", .saved_properties_path = "properties"};
    if (fuzz_starts_with(input, "roe properties")) {
        read_saved_properties(&init, input);
    } else {
        read_rc_files(&init, input);
    }
    init_use_free(&init);
    return 0;
}
