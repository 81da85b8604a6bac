/* Android's form of a request. */
#include "tests/unit/support/unit.h"
#include "zygote/system/android_request.h"

static const char sample[] = "7\n--runtime-args\n--setuid=5\n--setgroups=9,8\n--nice-name=a b\nMain\n--setgid=1\n\n";
static const Identity caller = {.uid = 1000, .gid = 1001};

START_TEST(a_request_is_whole_only_at_its_last_byte) {
    for (size_t size_bytes = 0; size_bytes < sizeof sample; size_bytes++) {
        SCOPED_ARENA(arena);
        Texts words = {0};
        Reader reader = reader_over((Bytes){(const uint8_t *)sample, size_bytes});
        bool is_whole = size_bytes == strlen(sample);
        ck_assert_int_eq(android_request_split(&reader, &arena, &words), is_whole ? FRAMING_WHOLE : FRAMING_PARTIAL);
        ck_assert_uint_eq(reader.position, is_whole ? size_bytes : 0);
    }
}
END_TEST

static bool read_request(const char *text, size_t size_bytes, Arena *arena, AndroidRequest *request) {
    Texts words = {0};
    Reader reader = reader_over((Bytes){(const uint8_t *)text, size_bytes});
    Error error;
    return android_request_split(&reader, arena, &words) == FRAMING_WHOLE &&
           android_request_parse(words, &caller, arena, request, &error);
}

START_TEST(what_follows_the_class_is_the_apps) {
    SCOPED_ARENA(arena);
    AndroidRequest request = {0};
    ck_assert(read_request(sample, strlen(sample), &arena, &request));
    ck_assert(identity_equals(&request.identity, &(Identity){5, caller.gid, {(gid_t[]){8, 9}, 2, 0}}));
    ck_assert_str_eq(texts_join(&request.arguments, &arena, '|'), "--nice-name=a b|Main|--setgid=1|");
}
END_TEST

START_TEST(no_damage_puts_another_option_before_the_class) {
    static const char alphabet[] = "\n\n--=,@/0a";
    unsigned seed = 1;
    for (int round = 0; round < 20000; round++) {
        char text[sizeof sample];
        memcpy(text, sample, sizeof sample);
        for (int i = 0; i <= round % 3; i++)
            text[(size_t)rand_r(&seed) % strlen(sample)] = alphabet[(size_t)rand_r(&seed) % sizeof alphabet];
        SCOPED_ARENA(arena);
        AndroidRequest request;
        if (!read_request(text, strlen(sample), &arena, &request)) continue;
        const char **word = request.arguments.items;
        if (text_after(*word, "--nice-name=")) word++;
        ck_assert(**word && **word != '-' && **word != '@');
    }
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_test(tests, a_request_is_whole_only_at_its_last_byte);
    tcase_add_test(tests, what_follows_the_class_is_the_apps);
    tcase_add_test(tests, no_damage_puts_another_option_before_the_class);
}
