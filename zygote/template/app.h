/* The life of a template's child: it prepares, waits, takes one request and becomes that app. */
#pragma once

#include "launcher/wire.h"
#include "libcore/launch.h"
#include "zygote/setup.h"

#include <sched.h>
#include <sys/resource.h>

/* What every child has from its template. */
typedef struct {
    Thread *self;
    ZygoteSetup setup;
    bool is_confined;
    pid_t supervisor;
    struct rlimit limits[WIRE_LIMIT_COUNT];
    cpu_set_t affinity;
} Heritage;

/* Notes the template's limits and affinity, and closes each descriptor that no app is to have. */
void app_record_inheritance(Heritage *heritage);
/* `temporary_folder` is for the child to create, and NULL if it has none. */
NO_RETURN void app_main(const Heritage *heritage, const char *temporary_folder, bool rehearses);
