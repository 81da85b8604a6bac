/* A memmove that racing threads cannot see tear an element, which the Java memory model forbids, and which for a
 * reference would corrupt the heap. libc promises no such thing. */
#pragma once

#include "base/macros.h"

#include <string.h>

enum { ELEMENTS_CHUNK_BYTES = 32 };

/* One load, then one store. The barrier keeps the compiler from making a loop of these into a call of memmove. */
static ALWAYS_INLINE void elements_move_piece(uint8_t *to, const uint8_t *from, size_t size_bytes) {
    uint8_t piece[ELEMENTS_CHUNK_BYTES];
    memcpy(piece, from, size_bytes);
    memcpy(to, piece, size_bytes);
    __asm__ volatile("" ::: "memory");
}

/* Both ranges start and end at multiples of the elements' size, whatever that is. They may overlap. */
static inline void elements_move(uint8_t *to, const uint8_t *from, size_t size_bytes) {
    if (((uintptr_t)to | (uintptr_t)from | size_bytes) & 1) {
        memmove(to, from, size_bytes); /* the elements can only be bytes */
    } else if ((uintptr_t)to - (uintptr_t)from >= size_bytes) {
        size_t done = 0;
        for (; size_bytes - done >= ELEMENTS_CHUNK_BYTES; done += ELEMENTS_CHUNK_BYTES) {
            elements_move_piece(to + done, from + done, ELEMENTS_CHUNK_BYTES);
        }
#pragma GCC unroll 4
        for (size_t piece = ELEMENTS_CHUNK_BYTES / 2; piece > 1; piece /= 2) {
            if (size_bytes & piece) elements_move_piece(to + done, from + done, piece);
            done += size_bytes & piece;
        }
    } else {
        size_t left = size_bytes;
        while (left >= ELEMENTS_CHUNK_BYTES) {
            left -= ELEMENTS_CHUNK_BYTES;
            elements_move_piece(to + left, from + left, ELEMENTS_CHUNK_BYTES);
        }
#pragma GCC unroll 4
        for (size_t piece = ELEMENTS_CHUNK_BYTES / 2; piece > 1; piece /= 2) {
            left -= size_bytes & piece;
            if (size_bytes & piece) elements_move_piece(to + left, from + left, piece);
        }
    }
}
