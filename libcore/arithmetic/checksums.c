/* CRC32, CRC32C and Adler32. Their public methods have checked the ranges. */
#include "arch/x86_64/checksums.h"

#include "libcore/arithmetic/ranges.h"

typedef uint32_t Checksum(uint32_t value, const uint8_t *bytes, size_t size_bytes);

/* (value, array, start, ...) */
static Value sum_array(Thread *self, Checksum *checksum, const uint32_t *arguments, int64_t size_bytes) {
    if (!argument_has_range(arguments, 1, size_bytes)) return value_int(argument_int(arguments, 0));
    uint32_t value = arguments[0];
    for (int64_t done = 0; done < size_bytes; done += SLICE_BYTES) {
        if (done) thread_poll(self);
        value = checksum(value, argument_bytes(arguments, 1) + done, (size_t)MIN(size_bytes - done, SLICE_BYTES));
    }
    return value_int((int32_t)value);
}

/* (value, address, start, ...) */
static Value sum_memory(Thread *self, Checksum *checksum, const uint32_t *arguments, int64_t size_bytes) {
    const uint8_t *bytes = (const uint8_t *)argument_long(arguments, 1) + argument_int(arguments, 3);
    uint32_t value = arguments[0];
    for (int64_t done = 0; done < size_bytes; done += SLICE_BYTES) {
        if (done) thread_poll(self);
        value = checksum(value, bytes + done, (size_t)MIN(size_bytes - done, SLICE_BYTES));
    }
    return value_int((int32_t)value);
}

NATIVE(crc32_byte) {
    return value_int((int32_t)checksum_crc32(arguments[0], &(uint8_t){(uint8_t)arguments[1]}, 1));
}

NATIVE(crc32_array) {
    return sum_array(self, checksum_crc32, arguments, argument_int(arguments, 3));
}

NATIVE(crc32_memory) {
    return sum_memory(self, checksum_crc32, arguments, argument_int(arguments, 4));
}

NATIVE(adler32_byte) {
    return value_int((int32_t)checksum_adler32(arguments[0], &(uint8_t){(uint8_t)arguments[1]}, 1));
}

NATIVE(adler32_array) {
    return sum_array(self, checksum_adler32, arguments, argument_int(arguments, 3));
}

NATIVE(adler32_memory) {
    return sum_memory(self, checksum_adler32, arguments, argument_int(arguments, 4));
}

/* These two are given an end, and not a length. */

NATIVE(crc32c_array) {
    return sum_array(self, checksum_crc32c, arguments,
                     (int64_t)argument_int(arguments, 3) - argument_int(arguments, 2));
}

NATIVE(crc32c_memory) {
    return sum_memory(self, checksum_crc32c, arguments,
                      (int64_t)argument_int(arguments, 4) - argument_int(arguments, 3));
}

NATIVE_METHODS(rows) = {
    {"java/util/zip/CRC32", "update", "(II)I", crc32_byte},
    {"java/util/zip/CRC32", "updateBytes0", NULL, crc32_array},
    {"java/util/zip/CRC32", "updateByteBuffer0", NULL, crc32_memory},
    {"java/util/zip/Adler32", "update", "(II)I", adler32_byte},
    {"java/util/zip/Adler32", "updateBytes", NULL, adler32_array},
    {"java/util/zip/Adler32", "updateByteBuffer", NULL, adler32_memory},
    {"java/util/zip/CRC32C", "updateBytes", NULL, crc32c_array},
    {"java/util/zip/CRC32C", "updateDirectByteBuffer", NULL, crc32c_memory},
};
