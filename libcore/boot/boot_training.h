/* Runs the programs of libcore/training, to learn what the boot image should compile. Each runs in a fork of the
 * image's builder, so it leaves nothing behind but its report. */
#pragma once

#include "base/error.h"
#include "runtime/profile_file.h"

typedef struct {
    const char *java_home;
    const char *inputs;  /* the folder of training.jar. Without that file there is no training, and so no code */
    const char *scratch; /* where a folder for the programs' files can be made */
} TrainingFolders;

/* For a VM that has booted and has one thread. Loads the JDK's classes that the programs used, takes over their
 * profiles, and lists the methods in the order in which they first ran. A launch's come first. May collect. */
MUST_CHECK bool boot_training_run(Thread *self, const TrainingFolders *folders, Arena *arena, ProfiledMethods *ran,
                                  Error *error);
/* In place of that: loads only the classes that a waiting child does. An app image is of no use to a process that has
 * loaded one of its classes already. May collect. */
MUST_CHECK bool boot_training_rehearse(Thread *self, const char *java_home, Error *error);
