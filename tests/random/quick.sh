#!/bin/bash
# A few random programs, in the modes that CI can afford.

exec "$(dirname "$0")/run" --mode -Xint --mode default --mode --gc-stress --mode '--jit-eager --check-ir' 1 500
