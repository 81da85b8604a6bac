/* One line of a batch, from its JSON to its launch. docs/batch.md has the members. */
#pragma once

#include "base/reader.h"
#include "launcher/batch_paths.h"
#include "launcher/include/roe.h"

#include <jansson.h>

/* What the jobs of a batch share. */
typedef struct {
    const RoeClient *client;
    Texts environment;
    int directory; /* the one that the batch was started in */
    int input;     /* where the lines come from, which no job may write over */
    BatchPaths paths;
} BatchContext;

/* Returns the running job, or NULL. Either way `id` gets a new reference, if the line has one that can be read. */
MUST_CHECK RoeJob *batch_job_launch(BatchContext *context, Bytes line, json_t **id, Error *error);
