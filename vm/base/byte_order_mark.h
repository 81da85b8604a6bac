/* Passes over the mark with which some editors start a UTF-8 file, if it is there. */
#pragma once

#include "base/reader.h"
#include "base/texts.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static inline const char *byte_order_mark_skip(const char *text) {
    return text_after(text, BYTE_ORDER_MARK) ?: text;
}

static inline Bytes byte_order_mark_skip_in(Bytes text) {
    size_t mark_bytes = strlen(BYTE_ORDER_MARK);
    bool has_mark = text.size >= mark_bytes && memcmp(text.bytes, BYTE_ORDER_MARK, mark_bytes) == 0;
    return has_mark ? (Bytes){text.bytes + mark_bytes, text.size - mark_bytes} : text;
}
