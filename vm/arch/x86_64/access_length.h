/* Measures an instruction that reads or writes data, as roe's compiler, a C compiler or libc would have written it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

size_t access_length_bytes(const uint8_t *instruction);
