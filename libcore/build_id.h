/* Names this build of the VM. The programs that hold one share it, and `make` generates it from what they link. */
#pragma once

/* A SHA-256, in hexadecimal. */
extern const char build_id[65];
