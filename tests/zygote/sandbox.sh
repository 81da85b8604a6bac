#!/bin/bash
# The sandbox, for the user who runs the tests, with all that this kernel's Landlock has.
source "$(dirname "$0")/common.bash"
source "$HERE/sandbox_cases.bash"
run_tests "$@"
