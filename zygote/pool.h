/* The templates, one for each configuration, and the children that each has forked ahead of demand.
 * A configuration is whether the app is confined, and its caller's locale variables, which the JDK reads once in a
 * process. A template is started when a launch first needs it, and again if it has died. */
#pragma once

#include "zygote/claim.h"
#include "zygote/setup.h"

typedef struct Pool Pool;

Pool *pool_new(Children *children, const ZygoteSetup *setup);
/* Starts the template that a claim will need, so that it boots while the cache is filled. */
void pool_expect(Pool *pool, bool is_confined, const Texts *environment);
void pool_claim(Pool *pool, bool is_confined, const Texts *environment, Claim *claim);
/* A launch has ended, so this is a good time to fork. */
void pool_refill_soon(Pool *pool);
/* Appends a line for each template. */
void pool_describe(const Pool *pool, Buffer *text);
/* Kills the templates and their waiting children. No claim is queued. */
void pool_close(Pool *pool);
