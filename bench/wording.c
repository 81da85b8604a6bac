#include "bench/wording.h"

#include "base/buffer.h"

#include <math.h>
#include <wchar.h>
#include <wctype.h>

const char *wording_number(double value, Arena *arena) {
    if (isnan(value)) return "-";
    return arena_format(arena, "%.*f", value >= 99.95 ? 0 : value >= 9.995 ? 1 : value >= 0.9995 ? 2 : 3, value);
}

const char *wording_count(double count, Arena *arena) {
    return isnan(count) ? "-" : arena_format(arena, "%.0f", count);
}

const char *wording_size(double size_bytes, Arena *arena) {
    if (isnan(size_bytes)) return "-";
    if (size_bytes < 1000 * KIB) return arena_format(arena, "%.0f KiB", size_bytes / KIB);
    return arena_format(arena, "%s MiB", wording_number(size_bytes / MIB, arena));
}

const char *wording_interval(Estimate estimate, const char *dash, Arena *arena) {
    if (isnan(estimate.low)) return "";
    return arena_format(arena, "%s%s%s", wording_number(estimate.low, arena), dash,
                        wording_number(estimate.high, arena));
}

static bool sets_direction(wchar_t character) {
    return (character >= 0x202a && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
}

const char *wording_visible(const char *text, Arena *arena) {
    SCOPED_BUFFER(shown);
    for (const char *end = strchr(text, 0); text < end;) {
        wchar_t character;
        ssize_t length = (ssize_t)mbrtowc(&character, text, (size_t)(end - text), &(mbstate_t){0});
        if (length > 0 && iswprint((wint_t)character) && !sets_direction(character)) {
            buffer_append(&shown, text, (size_t)length);
            text += length;
        } else {
            buffer_format(&shown, "\\x%02x", (uint8_t)*text++);
        }
    }
    return arena_format(arena, "%s", buffer_text(&shown));
}
