/* The steps of making an app image that load classes and fill slots. A step that fails leaves its part to the launch.
 */
#pragma once

#include "cache/app_profile.h"
#include "libcore/app_image/app_image_record.h"

typedef VECTOR(Class *) Classes;

typedef struct {
    Classes of_app;        /* those of the odex that are linked */
    Classes of_call_sites; /* the hidden ones that linking made */
} LinkedClasses;

/* `odex` may be NULL. With `takes_all`, the whole of it is linked, and not only what the profile lists. */
LinkedClasses app_image_link(Thread *self, const Odex *odex, const AppProfile *profile, bool takes_all);
/* Resolves the strings that a method names. */
void app_image_link_strings(Thread *self, Method *method);
