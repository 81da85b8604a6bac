/* Checksums of bytes, with the CPU's vector instructions where it has them. Each continues from an earlier value. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* These two are as zlib's. */
uint32_t checksum_crc32(uint32_t checksum, const uint8_t *bytes, size_t size_bytes);
uint32_t checksum_adler32(uint32_t checksum, const uint8_t *bytes, size_t size_bytes);
/* It takes and gives the bare remainder, which is the checksum's complement. */
uint32_t checksum_crc32c(uint32_t remainder, const uint8_t *bytes, size_t size_bytes);
