/* Names the Java method in which compiled code has crashed. */
#pragma once

/* From now on a fault in compiled code names its method on standard error before it ends the process. A handler that is
 * there already stays. */
void code_name_crashes(void);
