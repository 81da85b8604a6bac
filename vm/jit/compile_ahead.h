/* Compiling many methods for an image, on all the cores that this process may use. */
#pragma once

#include "compiler/compiler.h"

/* A layer has been begun, and no Java is running. The code lies very nearly in the order of the requests. Returns how
 * many were not refused. */
uint32_t compile_ahead(Thread *self, const CompileRequest *requests, size_t count);
