#include "zygote/template/holdings.h"

#include <fcntl.h>

static _Atomic bool may_exist;

void holdings_start(void) {
    if (may_exist) may_exist = false; /* a store would copy the page */
}

void holdings_note_mapping(int descriptor) {
    if ((fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY) may_exist = true;
}

void holdings_note_lingering(void) {
    may_exist = true;
}

bool holdings_may_exist(void) {
    return may_exist;
}
