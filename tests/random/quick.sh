#!/bin/bash
# As many random programs as CI can afford, in every mode.

exec "$(dirname "$0")/run" 1 200
