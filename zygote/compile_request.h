/* What a `roe compile` request asks of the image jobs, once the cache has answered for its class path. */
#pragma once

#include "zygote/cache_jobs.h"
#include "zygote/client.h"

/* Sets the order's prefix and filter. */
MUST_CHECK bool compile_request_understand(const Client *client, const CacheQuery *query, ImageOrder *order,
                                           Error *error);
