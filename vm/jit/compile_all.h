/* --compile-all, a mode for testing: each method is compiled before its first call, on the thread that calls it. */
#pragma once

#include "runtime/types.h"

/* Compilations are numbered from 1, and only those from `first` to `last` are made. There is one thread. */
void compile_all_start(Thread *self, uint64_t first, uint64_t last);
