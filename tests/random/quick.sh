#!/bin/bash
# A few random programs, in the modes that CI can afford.

exec "$(dirname "$0")/run" --mode -Xint --mode default --mode --gc-stress 1 500
