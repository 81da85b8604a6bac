/* The order of the runs. Each stage goes in rounds, and each round takes the ways in a new random order, so that
 * neither a busy spell nor the way that ran before favours one of them. */
#pragma once

#include "bench/laboratory.h"
#include "bench/results.h"

/* Fills the samples of each series. A way that fails is left out from then on, and is no error. */
MUST_CHECK bool experiment_run(Results *results, Laboratory *laboratory, Error *error);
