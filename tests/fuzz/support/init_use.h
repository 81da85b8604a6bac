/* What the targets that hold an Init share. */
#pragma once

#include "init/init.h"

/* init itself never does. */
void init_use_free(Init *init);
/* mk/87-fuzz.mk links each call by which init could change anything to this, which aborts. */
NO_RETURN void forbidden_call(void);
