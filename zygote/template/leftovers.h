/* The few small files that an app leaves in its temporary folder. The app removes those itself as it exits, since the
 * supervisor would first wait for the process to be gone, and then start another to do it. What stays is still the
 * supervisor's to remove. */
#pragma once

/* From now on, creating a path in this folder is noted. */
void leftovers_watch(const char *temporary_folder);
void leftovers_note_creation(const char *path);
/* No other thread is using files. This makes no system call unless something was noted. */
void leftovers_remove(void);
