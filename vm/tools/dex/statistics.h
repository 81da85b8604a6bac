/* `roe dex --stats`: the class files and their DEX, side by side. */
#pragma once

#include "tools/dex/inputs.h"

/* Instructions include move-result, but neither nop nor payloads. Bytes are before compression. */
void statistics_print(const Inputs *inputs, const DexBuffers *files, double seconds);
