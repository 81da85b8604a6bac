#include "bench/html.h"

#include "base/buffer.h"
#include "bench/wording.h"

const char *html_escape(const char *text, Arena *arena) {
    SCOPED_BUFFER(escaped);
    for (text = wording_visible(text, arena); *text; text++) {
        buffer_format(&escaped, strchr("&<>\"'", *text) ? "&#%d;" : "%c", *text);
    }
    return arena_format(arena, "%s", buffer_text(&escaped));
}
