/* A whole launch of roe's own stand-in for an app, with no supervisor and no caller. */
#pragma once

#include "zygote/template/app.h"

/* In a plain fork of the template, which it ends. The status is 0 if all went as a launch should. */
NO_RETURN void stand_in_launch(const Heritage *templates);
