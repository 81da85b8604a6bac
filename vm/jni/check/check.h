/* -Xcheck:jni: each function of the JNI table looks at its arguments first. What would corrupt the VM ends the process,
 * and what is only careless gets a warning, on standard output in HotSpot's words and with the function's name. */
#pragma once

/* Before any native code runs on another thread. */
void jni_check_calls(void);
