/* Lets a sandbox learn which environment variables an app looks for in vain. */
#pragma once

/* If set, it is called on the thread that asked, outside the VM. */
extern void (*environment_on_missing)(const char *name);
